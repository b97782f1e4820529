"""A print that was left in a right answer costs no marks, or the message points to it."""

import ast
import unittest
from dataclasses import replace
from pathlib import Path

from exercises._kata.course import Course
from exercises._kata.running.queue import solution
from exercises._kata.tests.toy import RunsAnswers, run_answers

COURSE = Course(Path(__file__).resolve().parents[4])
ABOUT_HUGE_INTS = ["01_parser", "09_error_codes"]


def with_prints(source):
    """The source, with each function printing its arguments first."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            names = [each.arg for each in node.args.args + node.args.kwonlyargs]
            shown = ", ".join(name for name in names if name != "self")  # it may be half built
            node.body.insert(0, ast.parse(f"print({shown})").body[0])
    return ast.unparse(tree).encode("utf-8")


def printing_solution(exercise):
    answer = solution(exercise)
    return replace(answer, files={name: with_prints(code) for name, code in answer.files.items()})


@unittest.skipIf(COURSE.is_handout, "a handout has no solutions")
class Prints(RunsAnswers):
    def test_a_right_answer_keeps_full_marks(self):
        exercises = [e for e in COURSE.exercises if e.part == 1 and e.name not in ABOUT_HUGE_INTS]
        results = run_answers(map(printing_solution, exercises))
        for exercise, result in zip(exercises, results, strict=True):
            with self.subTest(exercise.name):
                self.assertEqual([task.message for task in result.tasks if not task.passed], [])

    def test_where_huge_ints_are_the_subject_each_failure_names_the_print(self):
        for exercise in COURSE.select(ABOUT_HUGE_INTS):
            answer = printing_solution(exercise)
            [(name, source)] = answer.files.items()
            lines = enumerate(source.splitlines(), start=1)
            numbers = "|".join(str(number) for number, line in lines if b"print(" in line)
            [result] = run_answers([answer])
            messages = [task.message for task in result.tasks if not task.passed]
            self.assertTrue(messages)
            for message in messages:
                self.assertRegex(message, rf"Your print \({name}, line ({numbers})\) crashed")

    def test_a_print_is_not_blamed_for_a_message_that_crashes(self):
        answer = solution(COURSE.find("01_parser"))
        source = answer.files["task_parser.py"].replace(b"{type(priority).__name__}", b"{priority}")
        source = source.replace(
            b"    task_id, priority,", b"    print(index)\n    task_id, priority,"
        )
        [result] = run_answers([replace(answer, files={"task_parser.py": source}, only_task=3)])
        self.assertIn("Do not turn unchecked input into text", result.tasks[0].message)

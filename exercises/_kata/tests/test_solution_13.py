"""What our solution to exercise 13 must do, beyond what is marked, and what mistakes are told."""

import copy
import runpy
import subprocess
import sys
import unittest
from collections import deque
from dataclasses import replace
from pathlib import Path

from exercises._kata.course import Course, read_toml
from exercises._kata.running.queue import solution
from exercises._kata.testing.variants import apply_edits
from exercises._kata.tests.toy import RunsAnswers, run_answers, slow

ROOT = Path(__file__).resolve().parents[3]
STARTER = ROOT / "exercises" / "13_prompt_flow"
SOLUTION = ROOT / "solutions" / "13_prompt_flow"

# How a listed mistake's name begins, a task, part of the rule, and part of the clue.
# None means that there must be no clue.
DIAGNOSES = [
    ("each layer is a tuple", 1, "a list of layers", None),
    ("the edges point the wrong way", 1, "after its last source", None),
    ("a repeated edge releases", 1, "were released", "without the repeated edges"),
    ("every call adds to the same list", 1, "must return a result", None),
    ("a problem holds the edge", 2, "is an int or None", None),
    ("a step that only starts with __", 3, "are refused", None),
    ("a placeholder cannot have a fallback", 4, "the fallback is inserted", None),
    ("an index counts from 1", 4, "as in task 3", "Mend task 3 first"),
    ("each layer is a tuple", 5, "task 1 describes", "Mend task 1 first"),
    ("None is inserted as null", 5, "task 4 describes", "Mend task 4 first"),
    ("the rendered inputs are stored", 5, "must not change", None),
    ("the outputs are given to the finished", 5, "has the form", None),
    ("the outputs are kept in a global", 5, "and nothing else", None),
    ("a wave starts although", 6, "nothing more starts", "paused at a 'wave' event"),
]


def with_mistake(beginning, task):
    mistakes = read_toml(SOLUTION / "mistakes.toml")["mistake"]
    mistake = next(each for each in mistakes if each["name"].startswith(beginning))
    answer, file = solution(Course(ROOT).find("13_prompt_flow")), mistake.get("file", "waves.py")
    source = apply_edits((SOLUTION / file).read_text(encoding="utf-8"), mistake["edits"])
    return replace(answer, files={**answer.files, file: source.encode("utf-8")}, only_task=task)


class Diagnoses(RunsAnswers):
    @slow
    def test_each_mistake_is_told_its_own_rule(self):
        results = run_answers([with_mistake(name, task) for name, task, _, _ in DIAGNOSES])
        for (name, task, rule, clue), result in zip(DIAGNOSES, results, strict=True):
            with self.subTest(mistake=name, task=task):
                [verdict] = result.tasks
                self.assertIn(rule, verdict.rule)
                if clue is None:
                    self.assertNotIn("clue:", verdict.message)
                else:
                    self.assertIn(clue, " ".join(verdict.message.split()))


class LongIndexes(unittest.TestCase):
    def setUp(self):
        names = runpy.run_path(str(SOLUTION / "templates.py"))
        self.lookup, self.render, self.missing = names["lookup"], names["render"], names["MISSING"]

    def test_any_number_of_leading_zeros_changes_nothing(self):
        for count in [1, 18, 19, 5000, 100_000]:
            with self.subTest(zeros=count):
                zeros = "0" * count
                self.assertEqual(self.lookup([7], zeros), 7)
                self.assertEqual(self.lookup(range(20), zeros + "10"), 10)
                self.assertIs(self.lookup([7], zeros + "1"), self.missing)
                self.assertEqual(self.render("{{ a[" + zeros + "1] }}", {"a": [7, 8]}), "8")

    def test_a_long_index_is_found_in_a_sequence_that_long(self):
        for size in [2 * 10**18, 10**30]:
            with self.subTest(size=size):
                self.assertEqual(self.lookup(range(size), "5"), 5)
                self.assertEqual(self.lookup(range(size), str(size - 1)), size - 1)
                self.assertIs(self.lookup(range(size), str(size)), self.missing)

    def test_a_long_index_past_the_end_is_missing(self):
        for data in [[7], (7,), deque([7]), range(7)]:
            for count in [19, 20, 4300, 4301, 200_000]:
                with self.subTest(data=data, digits=count):
                    self.assertIs(self.lookup(data, "9" * count), self.missing)


class SuppliedError(unittest.TestCase):
    def setUp(self):
        names = runpy.run_path(str(SOLUTION / "waves.py"))
        self.problem, self.error = names["Problem"], names["GraphError"]

    def test_the_message_names_ten_problems_and_counts_the_rest(self):
        problems = [self.problem("unknown_source", "x", edge) for edge in range(11)]
        ten = "; ".join(f"unknown source in edges[{edge}]: x" for edge in range(10))
        self.assertEqual(str(self.error(problems[:10])), ten)
        self.assertEqual(str(self.error(problems)), ten + "; and 1 more")

    def test_a_copy_has_the_same_problems(self):
        problems = [self.problem("duplicate_id", "a")]
        copied = copy.copy(self.error(iter(problems)))
        self.assertEqual(copied.args, (problems,))
        self.assertEqual(str(copied), "duplicate id: a")


class BuiltInDemo(unittest.TestCase):
    def test_an_argument_is_refused(self):
        for folder in [STARTER, SOLUTION]:
            with self.subTest(folder=folder):
                command = [sys.executable, "-B", str(folder / "wave_runner.py"), "my.json"]
                done = subprocess.run(command, capture_output=True, encoding="utf-8")
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                [line] = done.stderr.splitlines()
                self.assertIn("demo.py", line)

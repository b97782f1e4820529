"""Every way in which an answer can misbehave."""

import ast
import sys
import threading
import unittest
from dataclasses import replace
from unittest import mock

from exercises._kata.results import Answer, Cause, Status
from exercises._kata.running.queue import my_answer
from exercises._kata.running.scoring import score
from exercises._kata.tests.toy import (
    RIGHT,
    STARTER,
    ToyCourse,
    answer,
    run_answers,
    shared_processes,
    slow,
    write,
)


class Scoring(ToyCourse):
    shares_results = False

    def fails_alone(self, double, *parts, top=""):
        """Task 1 fails with a message that has these parts, and task 2 is still scored."""
        first, second = self.score(answer(double, top=top))
        self.assertEqual((first.score, second.score), (0, 3), first.message)
        for part in parts:
            self.assertIn(part, first.message)
        return first

    def test_a_right_answer_scores_and_a_starter_does_not(self):
        self.assertEqual([task.score for task in self.score(RIGHT)], [2, 3])
        self.assertEqual([task.status for task in self.score(STARTER)], [Status.NOT_STARTED] * 2)

    def test_a_wrong_answer_is_shown_the_call_the_result_and_the_rule(self):
        self.fails_alone("return n", "double(2)", "returned: 2", "expected: 4", "Twice as much.")

    def test_an_endless_loop_names_its_line(self):
        self.fails_alone("while True: pass", "still running", "sums.py, line 3", "double(2)")

    @slow
    def test_an_endless_loop_inside_c_code_names_its_line(self):
        source = answer("sum(itertools.repeat(0))", top="import itertools")
        looping = Answer(self.sums, {"sums.py": source.encode("utf-8")})
        shared_processes().workspace.prepare(self.sums)
        first, second = score(shared_processes(), looping, last_try=True).tasks  # one wait, not two
        self.assertEqual((first.score, second.score), (0, 3), first.message)
        self.assertIn("sums.py, line 3", first.message)

    def test_waiting_for_ever_names_its_line(self):
        self.fails_alone("queue.Queue().get()", "waiting", "sums.py, line 3", top="import queue")

    def test_a_run_that_stalls_once_is_tried_again(self):
        self.let_answers_write_here()
        mark = self.scratch / "stalled"
        source = answer(
            "if not mark.exists(): mark.touch(); time.sleep(600)\n    return 2 * n",
            top=f"import pathlib, time; mark = pathlib.Path({str(mark)!r})",
        )
        self.assertEqual([task.score for task in self.score(source)], [2, 3])

    def test_leaving_early_is_no_pass(self):
        for double, cause in [
            ("exit()", "exit()"),
            ("sys.exit(0)", "exit()"),
            ("os._exit(0)", "too early"),
            ("print('OK', flush=True); os._exit(0)", "too early"),
            ("""os.write(1, b'{"status": "passed"}\\n'); os._exit(0)""", "too early"),
            ("raise unittest.SkipTest", "SkipTest"),
            ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ]:
            with self.subTest(double):
                self.fails_alone(double, cause, top="import os, sys, unittest")

    def test_leaving_while_loading_is_no_pass(self):
        for top in ["exit()", "import os; os._exit(0)", "import unittest; raise unittest.SkipTest"]:
            with self.subTest(top):
                self.assertEqual([task.score for task in self.score(answer(top=top))], [0, 0])

    def test_a_failed_or_skipped_subtest_is_no_pass(self):
        path = self.sums.folder / "test_sums.py"
        tests = path.read_text(encoding="utf-8")
        write(path, tests.replace("Call(sums.double,", "with self.subTest(): (sums.double)(1) #"))
        self.assertTrue(self.score(RIGHT)[0].passed)
        self.fails_alone("raise ValueError('oops')", "oops")
        self.fails_alone("raise unittest.SkipTest", "skip", top="import unittest")

    def test_inherited_tests_are_run(self):
        path = self.sums.folder / "test_sums.py"
        third = "class Task3Again(Task1Double):\n    title = 'Again'\n    points = 1\n"
        write(path, path.read_text(encoding="utf-8") + third)
        self.sums = replace(self.sums)
        self.assertEqual([task.score for task in self.score(RIGHT)], [2, 3, 1])
        self.assertEqual([task.score for task in self.score(answer("return 0"))], [0, 3, 0])

    @slow
    def test_running_out_of_time_on_a_busy_machine_is_marked_as_such(self):
        # Sleeping stands in for the other programs that have the processor.
        busy = "while True: end = time.process_time() + 0.01; time.sleep(0.02); spin(end)"
        top = "import time\ndef spin(end):\n    while time.process_time() < end: pass"
        self.assertIs(self.fails_alone(busy, "still running", top=top).cause, Cause.CROWDED)

    def test_a_task_with_no_tests_is_an_error(self):
        path = self.sums.folder / "test_sums.py"
        write(path, path.read_text(encoding="utf-8").replace("def test_halve", "def tset_halve"))
        for command in ["check", "verify"]:
            status, printed = self.kata(command, "sums")
            self.assertEqual(status, 2)
            self.assertIn("Task2Halve has no tests", printed)

    def test_no_worker_thread_parses_source(self):
        threads, parse = set(), ast.parse

        def watched(*arguments):
            threads.add(threading.current_thread())
            return parse(*arguments)

        with mock.patch("ast.parse", watched):
            self.score(RIGHT)
        self.assertEqual(threads, {threading.main_thread()})

    def test_input_fails_at_once(self):
        self.fails_alone("return input('n? ')", "input()", "sums.py, line 3")

    def test_printing_changes_no_score_and_is_shown_capped(self):
        flood = "print('x' * 10**7); print('the end'); return "
        self.assertTrue(self.score(answer(flood + "2 * n"))[0].passed)
        failure = self.fails_alone(flood + "n")
        self.assertLess(len(failure.output), 2100)
        self.assertTrue(failure.output.rstrip().endswith("the end"))

    @unittest.skipUnless(sys.platform == "linux", "other systems may not enforce the limit")
    def test_eating_memory_is_stopped(self):
        self.fails_alone("return [bytes(10**8) for _ in range(20)]", "out of memory")

    def test_a_thread_left_running_does_not_hold_up_the_run(self):
        top = "import threading; threading.Thread(target=threading.Event().wait).start()"
        self.assertEqual([task.score for task in self.score(answer(top=top))], [2, 3])

    def test_a_syntax_error_gives_file_line_and_cause(self):
        for task in self.score(answer("return (2 * n")):
            self.assertRegex(task.message, r"^sums.py, line 3: SyntaxError: .*never closed")
            self.assertNotIn("_kata", task.message)

    def test_a_missing_function_is_named(self):
        first, second = self.score(RIGHT.replace("double", "twice"))
        self.assertRegex(first.message, r"^sums.py has no 'double'[^\n]*$")
        self.assertTrue(second.passed)

    def test_an_exception_gives_its_line_and_no_runner_frames(self):
        failure = self.fails_alone("return 1 / 0", "ZeroDivisionError", "sums.py, line 3")
        self.assertNotIn("_kata", failure.message)

    def test_files_beside_the_answer_are_ignored(self):
        for name in ["heapq.py", "scheduler.py", "sitecustomize.py", "test_mine.py"]:
            write(self.sums.folder / name, "raise SystemExit")
        write(self.sums.folder / "sums.py", answer(top="import heapq, scheduler"))
        self.assertEqual(run_answers([my_answer(self.sums)])[0].score, 5)

    def test_an_answer_is_decoded_as_python_would(self):
        accented = answer(top="# café")
        for name, source in {
            "BOM and CRLF": accented.replace("\n", "\r\n").encode("utf-8-sig"),
            "coding line": ("# coding: cp1252\n" + accented).encode("cp1252"),
            "tabs, spaces, no newline": accented.replace("    ", "\t").replace("\n", " \n").strip(),
        }.items():
            with self.subTest(name):
                self.assertEqual([task.score for task in self.score(source)], [2, 3])
        self.assertIn("Save it as UTF-8", self.score(RIGHT.encode("utf-16"))[0].message)

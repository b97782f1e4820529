"""What our solution to exercise 13 must do, beyond what a learner's answer is marked on."""

import copy
import runpy
import subprocess
import sys
import unittest
from collections import deque
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
STARTER = ROOT / "exercises" / "13_prompt_flow"
SOLUTION = ROOT / "solutions" / "13_prompt_flow"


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

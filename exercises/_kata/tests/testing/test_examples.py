"""Tests in the plain shape: what a failing assertion says, and which failure is shown."""

import subprocess
import sys

from exercises._kata.results import Cause
from exercises._kata.tests.toy import RIGHT, ROOT, STARTER, ToyCourse, answer, write

TESTS = """\
import unittest

import sums

from exercises._kata.testing import ExerciseTask, Typed, watched
from exercises._kata.testing.growth import near_linear

double, halve = watched(sums, "double"), watched(sums, "halve")


class Task1Double(ExerciseTask):
    title = "Double"
    points = 2

    def test_first(self):
        {}

    def test_two_becomes_four(self):
        self.assertEqual(double(2), 4)


class Task2Halve(ExerciseTask):
    title = "Halve"
    points = 3
    needs = 1

    def test_text_is_refused(self):
        with self.assertRaises(TypeError):
            halve("8")
        self.assertGreater(halve(8), 3)


if __name__ == "__main__":
    unittest.main()
"""


class WithPlainTests(ToyCourse):
    def results(self, source, first_test="pass"):
        write(self.sums.folder / "test_sums.py", TESTS.format(first_test))
        return self.score(source)


class Assertions(WithPlainTests):
    def test_the_right_answer_passes(self):
        self.assertEqual([each.passed for each in self.results(RIGHT)], [True, True])

    def test_a_wrong_result_shows_the_call_and_can_be_replayed(self):
        first, second = self.results(answer("return 4.0", "return 0"))
        lines = ["This call:", "double(2)", "returned: 4.0", "expected: 4"]
        self.assertEqual(first.message.split("\n")[:4], lines)
        self.assertIn("'two becomes four' must hold", first.rule)
        self.assertRegex(second.message, r"halve\('8'\)\nreturned: 0\nexpected: raise TypeError")
        self.assertEqual((first.call_number, second.call_number), (1, 1))

    def test_an_error_and_another_assertion_are_told_as_they_are(self):
        first, second = self.results(answer("return n[0]", "return n // 4"))
        self.assertRegex(first.message, "(?s)raised: +TypeError.*line 3.*must return a result")
        self.assertRegex(second.message, r"(?s)halve.8.*Greater.*found:\s+2 not greater than 3")

    def test_a_test_that_trips_over_a_result_shows_the_call_and_is_still_in_doubt(self):
        first = self.results(answer("return None"), "self.assertEqual(double(3) + 1, 7)")[0]
        self.assertRegex(first.message, r"(?s)double\(3\)\nreturned: None.*raised\s+TypeError")
        self.assertEqual((first.call_number, first.is_outside), (1, True))

    def test_of_several_calls_the_one_that_the_failing_line_is_about_is_shown(self):
        wrong_for_5 = answer("return 0 if n == 5 else 2 * n")
        for test in [
            "self.assertEqual(ten, 10)",
            "self.assertGreater(ten + 1, 10)",
            "self.assertEqual(1 / ten, 0.1)",
            "self.assertGreater(double(5), twelve - 3)",
        ]:
            with self.subTest(test):
                self.setUp()  # a course reads its tests only once
                calls = "ten = double(5); twelve = double(6)\n        "
                first = self.results(wrong_for_5, calls + test)[0]
                self.assertEqual(first.example, "double(5)")
                self.assertIn(f"`{test}`", " ".join(first.message.split()))

    def test_if_that_cannot_be_told_the_message_says_so(self):
        test = "total = double(5) + double(6)\n        self.assertEqual(total, 22)"
        first = self.results(answer("return 1 if n == 5 else 2 * n"), test)[0]
        self.assertIn("may be in an earlier one", " ".join(first.message.split()))

    def test_a_watched_function_keeps_its_name(self):
        first = self.results(RIGHT, "self.assertRaises(ValueError, double, 1)")[0]
        self.assertRegex(first.message, r"not raised\s+by\s+double")

    def test_a_plain_input_is_shown_before_an_odd_one(self):
        odd = 'self.assertEqual(double(Typed("10**400")), 2 * 10**400)'
        self.assertEqual(self.results(answer("return 0"), odd)[0].example, "double(2)")
        only_odd = self.results(answer("return min(2 * n, 99)"), odd)[0]
        self.assertEqual(only_odd.example, "double(10**400)")

    def test_a_task_that_needs_a_failing_one_says_so(self):
        self.results(RIGHT)
        write(self.sums.folder / "sums.py", answer("return 0", "return 0"))
        printed = self.kata("check", "sums")[1]
        self.assertIn("2. Halve (builds on task 1, which does not pass yet)", printed)

    def test_a_starter_fails_each_task_once_under_plain_python(self):
        self.results(STARTER)
        start = f"import runpy, sys; sys.path[:0] = ['.', {str(ROOT)!r}]"
        command = [
            sys.executable,
            "-Bc",
            f"{start}; runpy.run_module('test_sums', None, '__main__', 1)",
        ]
        done = subprocess.run(command, cwd=self.sums.folder, capture_output=True, encoding="utf-8")
        self.assertEqual((done.returncode, done.stderr.count("\nFailure: not started")), (1, 2))


class Slips(WithPlainTests):
    def test_each_usual_slip_gets_its_own_clue(self):
        top = (
            "import heapq; from scheduler import Task; task = Task('a', 0, ()); by_id = {'a': task}"
        )
        for body, clue in {
            "task.id": "task.task_id",
            "task['id']": "task.task_id",
            "{'id': 1}[id]": "Without quotes",
            "{'id': 1}.id": 'read it with ["id"]',
            "own = by_id; [each.priority for each in own]": "own.values()",
            "ready = heapq.heapify([1]); heapq.heappop(ready)": "sets ready to None",
            "ready = heapq.heapify([1]); return ready or []": "sets ready to None",
        }.items():
            with self.subTest(body):
                message = self.results(answer(body, top=top))[0].message
                self.assertIn(clue, " ".join(message.partition("clue:")[2].split()))

    def test_a_similar_error_gets_none(self):
        unused = "import heapq; _ = heapq.heapify([1]); return []"
        for body in ["ready = None; ready[0]", "'text'.priority", "{}['id']", unused]:
            self.assertNotIn("clue:", self.results(answer(body))[0].message)


class BuiltInWork(WithPlainTests):
    def is_near_linear(self, step):
        body = "todo, seen = list(range(n)), set(); everything = set(todo)"
        body += f"\n    for item in range(n): {step}; seen.add(item)\n    return 2 * n"
        cost = 'near_linear(sums.double, int, "numbers", "")'
        first = self.results(answer(body, top="import heapq"), cost)[0]
        self.assertIn(first.cause, [None, Cause.WRONG])
        self.assertRegex(first.message, "^$|Most steps came from sums.py, line 4")
        return first.passed

    def test_going_through_a_whole_collection_each_round_is_quadratic(self):
        steps = ["min(todo)", "heapq.heapify(todo)", "todo.sort()", "item in todo", "todo[1:]"]
        steps += ["todo.index(item)", "everything - seen", "seen | {item}", "[*seen]", "set(seen)"]
        self.assertEqual(list(filter(self.is_near_linear, steps)), [])

    def test_looking_at_one_item_is_not(self):
        steps = ["min(item, 1)", "heapq.heappop(todo)", "0 in todo", "item in seen", "todo[:1]"]
        steps += ["{item} - seen", "seen |= {item}", "len(todo)", "todo.pop(0)", "{item} & seen"]
        self.assertEqual(list(filter(self.is_near_linear, steps)), steps)

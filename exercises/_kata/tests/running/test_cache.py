"""What is run once, what is run again, and that the cache is never needed."""

import contextlib
import sqlite3
import sys
from dataclasses import replace
from unittest import mock

from exercises._kata import package
from exercises._kata.results import Answer
from exercises._kata.running import cache
from exercises._kata.running.queue import Queue
from exercises._kata.tests.toy import ToyCourse, write


class Cache(ToyCourse):
    shares_results = False

    def setUp(self):
        super().setUp()
        self.store = self.root / ".kata/results.sqlite3"
        self.file = self.sums.folder / "sums.py"
        write(self.file, self.counted(halve="return 0"))

    def runs_in(self, *arguments):
        before = self.runs()
        status, printed = self.kata(*arguments)
        self.assertIn(status, [0, 1], printed)
        return self.runs() - before

    def test_only_a_named_check_runs_a_known_answer(self):
        first = self.kata("check")
        self.assertEqual((self.kata("check"), self.runs()), (first, 1))
        for command in ["hint", "progress"]:
            self.assertEqual(self.runs_in(command), 0)
        self.assertEqual(self.runs_in("check", "sums"), 1)

    def test_a_change_to_any_file_in_the_key_causes_a_rerun(self):
        write(self.sums.folder / "given_help.py", "")
        self.kata("check")
        names = ["sums.py", "test_sums.py", "given_help.py"]
        for path in [*(self.sums.folder / name for name in names), self.root / "scheduler.py"]:
            with self.subTest(path.name):
                write(path, path.read_bytes() + b"# changed\n")
                self.assertEqual([self.runs_in("check"), self.runs_in("check")], [1, 0])

    def test_so_does_a_change_to_the_runner(self):
        self.install_runner()
        self.enterContext(mock.patch.object(package, "FOLDER", self.root / package.PLACE))
        self.enterContext(
            mock.patch.object(cache, "_runner_digest", cache._runner_digest.__wrapped__)
        )
        self.kata("check")
        for name in ["graphs.py", "testing/rules.py", "running/child/limits.py", "results.py"]:
            with self.subTest(name):
                write(package.FOLDER / name, (package.FOLDER / name).read_bytes() + b"# changed\n")
                self.assertEqual([self.runs_in("check"), self.runs_in("check")], [1, 0])

    def test_so_does_another_seed_or_python(self):
        answer = Answer(self.sums, {"sums.py": self.file.read_bytes()})
        with Queue(self.store) as queue:
            for each in [answer, answer, replace(answer, seed=1)]:
                queue.result(each)
            self.assertEqual(self.runs(), 2)
            with mock.patch.object(sys, "version", "3.99"):
                queue.result(answer)
            self.assertEqual(self.runs(), 3)

    def test_a_result_that_load_can_cause_is_not_kept(self):
        for double in [
            "import time; time.sleep(600)",
            "import os; os._exit(9)",
            'raise RuntimeError("can\'t start new thread")',
            "raise OSError(__import__('errno').ENOSPC, 'No space left on device')",
            "return 2 * n\nraise MemoryError",  # while it is imported
        ]:
            with self.subTest(double):
                write(self.file, self.counted(double))
                self.kata("check")
                self.assertGreater(self.runs_in("check"), 0)

    def test_identical_answers_run_once_even_with_no_file(self):
        answer = Answer(self.sums, {"sums.py": self.file.read_bytes()})
        with Queue() as queue:
            scores = [result.score for result in queue.results([answer] * 20)]
            self.assertEqual((scores, queue.result(answer).score), ([2] * 20, 2))
        self.assertEqual(self.runs(), 1)

    def test_a_damaged_store_is_replaced(self):
        right = self.kata("check")
        whole = self.store.read_bytes()
        self.assertIn(b'"failed"', whole)
        for damaged in [b"junk" * 999, whole[:5000], whole.replace(b'"failed"', b'"passed"')]:
            write(self.store, damaged)
            self.assertEqual(self.kata("check"), right)
            self.assertEqual(self.runs_in("check"), 0)

    def test_a_locked_store_is_left_alone(self):
        right = self.kata("check")
        with contextlib.closing(sqlite3.connect(self.store)) as other:
            other.execute("BEGIN EXCLUSIVE")
            self.assertEqual((self.kata("check"), self.runs()), (right, 2))
        self.assertEqual(self.runs_in("check"), 0)

    def test_a_store_that_cannot_be_written(self):
        write(self.store.parent, "a file where the folder should be")
        right = self.kata("check")
        self.assertIn("2 of 5", right[1])
        self.store.parent.unlink()
        self.kata("check", "extra")
        before, connect = self.store.read_bytes(), sqlite3.connect

        def read_only(path, **options):  # not chmod, which does not stop root
            return connect(f"{path.as_uri()}?mode=ro", uri=True, **options)

        with mock.patch("sqlite3.connect", read_only):
            self.assertEqual(self.kata("check"), right)
        self.assertEqual(self.store.read_bytes(), before)

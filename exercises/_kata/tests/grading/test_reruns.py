"""Grading again, after a change or an interruption."""

import os
import shutil
import signal
import subprocess
import unittest
from unittest import mock

from exercises._kata.tests.grading.classroom import Classroom
from exercises._kata.tests.toy import RIGHT, answer, slow, wait_until, write


class Reruns(Classroom):
    def test_only_what_changed_is_run(self):
        same = self.counted()
        self.submit({"ann/sums.py": same, "bob/sums.py": same, "cy/sums.py": self.counted("pass")})
        first = self.grade()
        self.assertEqual((self.grade(), self.runs()), (first, 2))
        self.submit({"cy/sums.py": self.counted("return n + n")})
        self.assertEqual((self.marks()[2], self.runs()), (("cy", "5"), 3))

    def test_a_store_in_a_submission_is_not_read(self):
        self.submit({"ann/sums.py": self.counted(), "bob/sums.py": RIGHT})
        self.grade()
        for place in ["", "ann", "ann/.kata"]:
            write(self.folder / place / ".results.sqlite3", self.store.read_bytes())
        shutil.rmtree(self.out)
        self.grade()
        self.assertEqual(self.runs(), 2)

    def test_the_gradebook_is_written_although_nobody_reads_the_output(self):
        self.submit({"ann/sums.py": RIGHT})
        for arguments in [["grade", self.folder, "--out", self.out], ["trace"]]:
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            with subprocess.Popen(
                self.command(*arguments), stdin=subprocess.PIPE, **pipes
            ) as child:
                child.stdout.close()
                self.assertEqual((child.stderr.read(), child.wait()), (b"", 0))
        self.assertIn(b"ann", (self.out / "grades.csv").read_bytes())

    def test_what_an_earlier_release_left_is_removed(self):
        self.submit({"ann/sums.py": RIGHT})
        write(self.out / ".unfinished-x/feedback/001_ann.txt", "")
        self.grade()
        self.assertEqual(list(self.out.glob(".unfinished-*")), [])


@unittest.skipIf(os.name == "nt", "sends signals")
class Interruptions(Classroom):
    shares_processes = False

    def start_and_hold(self):
        """Start grading, and return when ann is stored and bob's answer is running."""
        mark, self.go = self.scratch / "started", self.scratch / "go"
        hold = f"open({str(mark)!r}, 'w')\nwhile not os.path.exists({str(self.go)!r}): pass"
        self.submit(
            {"ann/sums.py": self.counted(), "bob/sums.py": answer(top=f"import os; {hold}")}
        )
        self.temporary = self.scratch / "temporary"
        self.temporary.mkdir()
        self.variables = {"TMPDIR": str(self.temporary)}
        write(self.out / "grades.csv", "old")

        def default_signals():
            for number in [signal.SIGINT, signal.SIGHUP]:
                signal.signal(number, signal.SIG_DFL)

        grader = subprocess.Popen(
            self.command("grade", self.folder, "--out", self.out, "--force", "--jobs", 1),
            env=os.environ | self.variables,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=default_signals,
        )
        self.addCleanup(grader.wait)
        self.addCleanup(grader.kill)
        self.assertTrue(wait_until(lambda: mark.exists() and self.store.exists()))
        self.assertTrue(wait_until(lambda: self.store.read_bytes().count(b'"title": "Halve"') > 1))
        return grader

    def leftovers(self):
        return [*self.out.glob(".unfinished-*"), *self.temporary.iterdir()]

    def stops_and_resumes(self, number, status):
        grader = self.start_and_hold()
        grader.send_signal(number)
        self.assertEqual(grader.wait(), status)
        self.assertEqual((self.out / "grades.csv").read_bytes(), b"old")
        self.assertEqual(bool(self.leftovers()), number == signal.SIGKILL)
        self.go.touch()
        self.enterContext(mock.patch("tempfile.tempdir", str(self.temporary)))
        self.assertEqual((self.marks(), self.runs()), ([("ann", "5"), ("bob", "5")], 1))
        self.assertEqual(self.leftovers(), [])

    def test_ctrl_c(self):
        self.stops_and_resumes(signal.SIGINT, 130)

    @slow
    def test_sigterm(self):
        self.stops_and_resumes(signal.SIGTERM, 143)

    @slow
    def test_a_closed_terminal(self):
        self.stops_and_resumes(signal.SIGHUP, 129)

    def test_a_kill(self):
        self.stops_and_resumes(signal.SIGKILL, -9)

    def test_a_second_run_is_refused_and_leaves_the_first_ones_folders_alone(self):
        grader = self.start_and_hold()
        grader.send_signal(signal.SIGSTOP)
        folders = self.leftovers()
        self.go.touch()
        self.enterContext(mock.patch("tempfile.tempdir", str(self.temporary)))
        status, printed = self.kata("grade", self.folder, "--out", self.out, "--force")
        self.assertEqual((status, self.leftovers(), len(folders)), (2, folders, 3))
        self.assertIn("another `grade` is writing", printed)

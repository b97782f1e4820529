"""The learner's commands."""

import json
import os
import re
import shutil
import signal
import subprocess
import unittest
from pathlib import Path
from unittest import mock

from exercises._kata.running.processes import Cancelled
from exercises._kata.running.queue import Queue
from exercises._kata.tests.toy import RIGHT, ROOT, ToyCourse, answer, slow, wait_until, write


class Check(ToyCourse):
    def test_every_form_of_a_name(self):
        for name in ["01", "1", "sums", "01_sums", f"{self.sums.folder}{os.sep}"]:
            status, printed = self.kata("check", name)
            self.assertEqual(status, 1)
            self.assertIn("01_sums: 0 of 5 points", printed)

    def test_no_name_means_the_first_unfinished(self):
        write(self.sums.folder / "sums.py", RIGHT)
        self.assertIn("Next (optional): 02_extra", self.kata("check")[1])
        write(self.extra.folder / "extra.py", RIGHT)
        self.assertEqual(self.kata("check")[0], 0)

    def test_json_and_seed(self):
        write(self.sums.folder / "sums.py", answer("return 4"))
        for seed, scores in [(0, [2, 3]), (5, [0, 3])]:
            [result] = json.loads(self.kata("check", "sums", "--json", "--seed", seed)[1])
            self.assertEqual([task["score"] for task in result["tasks"]], scores)

    def test_a_deleted_answer_is_named(self):
        (self.sums.folder / "sums.py").unlink()
        status, printed = self.kata("check")
        self.assertEqual(status, 1)
        self.assertIn("no sums.py", printed)

    def test_output_suits_a_cp1252_console_and_cannot_steer_it(self):
        write(self.sums.folder / "sums.py", answer(r"print('任务 é \x1b[2J')"))
        status, printed = self.started("check", encoding="cp1252")
        self.assertEqual(status, 1)
        self.assertIn(r"\u4efb\u52a1 é \x1b[2J", printed)

    @slow
    def test_nothing_but_the_store_and_a_backup_is_written_into_the_checkout(self):
        self.install_runner()
        before = sorted(self.root.rglob("*"))
        write(self.sums.folder / "sums.py", answer(top="open('litter', 'w')"))
        for command in ["check", "hint", "progress", "trace"]:
            self.started(command)
        new = set(self.root.rglob("*")) - set(before)
        kept = [".kata/results.sqlite3", ".backups/01_sums/checked/1/sums.py"]
        self.assertEqual(set(filter(Path.is_file, new)), {self.root / name for name in kept})

    def test_a_wrong_call_gets_one_line_and_status_2(self):
        for arguments, cause in [
            (["check", "fifi"], "'fifi'.*01_sums"),
            (["check", "--seed", "x"], "--seed"),
            (["chek"], "chek"),
            (["hint", "sums", "4"], "1, 2 or 3"),
            (["run", "absent.py"], "absent.py"),
        ]:
            with self.subTest(arguments):
                status, printed = self.kata(*arguments)
                self.assertEqual(status, 2)
                self.assertRegex(printed, rf"\Aerror: .*{cause}.*\n\Z")


class Guidance(ToyCourse):
    def ticked(self):
        return re.findall(r"\[x\] (\d)", self.kata("progress")[1])

    def test_hints_follow_the_first_failing_task(self):
        self.assertIn("Add.", self.kata("hint")[1])
        write(self.sums.folder / "sums.py", answer(halve="return 0"))
        self.assertIn("Divide.", self.kata("hint", "sums", "3")[1])
        write(self.sums.folder / "sums.py", RIGHT)
        self.assertIn("no hint is needed", self.kata("hint", "sums")[1])

    def test_progress_ticks_only_what_tests_show(self):
        self.assertEqual(self.ticked(), ["1"])
        write(self.sums.folder / "sums.py", RIGHT)
        write(self.extra.folder / "extra.py", RIGHT)
        self.assertEqual(self.ticked(), ["1", "2", "3", "4"])
        write(self.sums.folder / "sums.py", answer(halve="return 0"))
        write(self.root / "scheduler.py", "class ScheduleInputError(Exception): ...")
        self.assertEqual(self.ticked(), ["2", "4"])

    @unittest.skipIf(os.name == "nt", "sends SIGINT")
    @slow
    def test_watch_survives_bad_saves_moves_on_and_leaves_on_ctrl_c(self):
        log, file = self.scratch / "log", self.sums.folder / "sums.py"
        with log.open("wb") as output:
            watcher = subprocess.Popen(
                self.command("check", "--watch"),
                stdout=output,
                stderr=output,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        self.addCleanup(watcher.wait)
        self.addCleanup(watcher.kill)

        def shows(text):
            self.assertTrue(wait_until(lambda: text in log.read_text(encoding="utf-8")), text)

        shows("Next: 01_sums")
        write(file, "def double(")
        shows("SyntaxError")
        write(file, answer("while True: pass"))
        shows("still running")
        write(file.with_suffix(".tmp"), RIGHT)
        file.with_suffix(".tmp").replace(file)
        shows("Next (optional): 02_extra")
        watcher.send_signal(signal.SIGINT)
        shows("Stopped watching.")
        self.assertNotIn("Traceback", log.read_text(encoding="utf-8"))


class HalfSavedFile(ToyCourse):
    def test_watch_checks_again_after_a_check_that_it_cancelled(self):
        write(self.sums.folder / "sums.py", RIGHT)
        real, outcomes = Queue.result, [Cancelled]

        def cancelled_once(queue, answer):
            if outcomes:
                raise outcomes.pop()
            return real(queue, answer)

        pauses = [None] * 2 + [KeyboardInterrupt]  # one before each check, and no waiting
        with (
            mock.patch.object(Queue, "result", cancelled_once),
            mock.patch("time.sleep", side_effect=pauses),
        ):
            self.assertIn("01_sums: 5 of 5", self.kata("check", "--watch")[1])


class Surroundings(ToyCourse):
    @slow
    def test_a_scratch_file_with_a_standard_name_does_no_harm(self):
        for name in ["queue.py", "heapq.py", "exercises/json.py", "pathlib.py"]:
            write(self.root / name, "raise SystemExit('the scratch file ran')")
        shutil.copy(ROOT / "test_scheduler.py", self.root)
        self.assertIn("[x] 1.", self.started("progress")[1])
        for command in [["trace"], ["run", self.root / "scheduler.py"]]:
            self.assertIn("execution order", self.started(*command)[1])

    @slow
    def test_a_learners_command_imports_nothing_of_the_teachers(self):
        self.variables = {"PYTHONPROFILEIMPORTTIME": "1"}
        write(self.sums.folder / "sums.py", RIGHT)
        for command in [["--help"], ["hint"], ["pack", "a.zip"], ["trace"]]:
            printed = self.started(*command)[1]
            self.assertIn("_kata.cli", printed)
            self.assertNotRegex(printed, r"_kata\.(grading|authoring|exam)")

    @unittest.skipIf(os.name == "nt", "a name cannot hold a colon")
    def test_run_works_in_a_folder_with_a_colon_and_shows_only_the_files_own_lines(self):
        self.root = self.root.rename(self.scratch / "CS 101: kata")
        write(self.scratch / "beside.py", "")
        write(self.scratch / "mine.py", "import scheduler, beside\nprint(__name__, os)")
        status, printed = self.started("run", "mine.py")
        self.assertEqual((status, printed.count("File ")), (1, 1))
        self.assertRegex(printed, r"(?s)mine.py\", line 2.*NameError")

    @unittest.skipIf(os.name == "nt", "sends SIGTERM")
    def test_run_ends_its_file_when_it_is_ended(self):
        write(self.scratch / "mine.py", "import time; print(1, flush=True); time.sleep(600)")
        command = self.command("run", self.scratch / "mine.py")
        with subprocess.Popen(command, stdout=subprocess.PIPE) as runner:
            runner.stdout.readline()
            runner.terminate()
            self.assertEqual(runner.communicate(timeout=60)[0], b"")  # the file has let go of it


class ProjectTests(ToyCourse):
    @slow
    def test_they_judge_the_course_and_not_the_answers(self):
        write(self.root / "exercises/_kata/tests/__init__.py", "")
        write(self.root / "exercises/_kata/tests/test_toy.py", "from test_scheduler import *")
        write(self.sums.folder / "sums.py", "half written(")
        status, printed = self.started()
        self.assertEqual(status, 0, printed)
        self.assertIn("not your answers", printed)
        write(self.sums.solution / "sums.py", answer("return 0"))
        self.assertEqual(self.started()[0], 1)

"""The learner's commands, as whole processes."""

import json
import os
import re
import signal
import subprocess
import unittest

from exercises._kata.tests.toy import RIGHT, ToyCourse, answer, wait_until, write


class Check(ToyCourse):
    def test_every_form_of_a_name(self):
        for name in ["01", "1", "sums", "01_sums", f"{self.sums.folder}{os.sep}"]:
            status, printed = self.kata("check", name)
            self.assertEqual(status, 1)
            self.assertIn("01_sums: 0 of 5 points", printed)

    def test_no_name_means_the_first_unfinished(self):
        write(self.sums.folder / "sums.py", RIGHT)
        self.assertIn("02_extra: 0 of 5", self.kata("check")[1])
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
        status, printed = self.kata("check", encoding="cp1252")
        self.assertEqual(status, 1)
        self.assertIn(r"\u4efb\u52a1 é \x1b[2J", printed)

    def test_nothing_but_the_store_is_written_into_the_checkout(self):
        before = sorted(self.root.rglob("*"))
        write(self.sums.folder / "sums.py", answer(top="open('litter', 'w')"))
        for command in ["check", "hint", "progress", "trace"]:
            self.kata(command)
        new = set(self.root.rglob("*")) - set(before)
        self.assertEqual(new, {self.root / ".kata", self.root / ".kata/results.sqlite3"})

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

        shows("not started")
        write(file, "def double(")
        shows("SyntaxError")
        write(file, answer("while True: pass"))
        shows("still running")
        write(file.with_suffix(".tmp"), RIGHT)
        file.with_suffix(".tmp").replace(file)
        shows("02_extra: 0 of 5")
        watcher.send_signal(signal.SIGINT)
        shows("Stopped watching.")
        self.assertNotIn("Traceback", log.read_text(encoding="utf-8"))


class ProjectTests(ToyCourse):
    def test_they_judge_the_course_and_not_the_answers(self):
        write(self.root / "exercises/_kata/tests/__init__.py", "")
        write(self.root / "exercises/_kata/tests/test_toy.py", "from test_scheduler import *")
        write(self.sums.folder / "sums.py", "half written(")
        status, printed = self.kata()
        self.assertEqual(status, 0, printed)
        self.assertIn("not your answers", printed)
        write(self.sums.solution / "sums.py", answer("return 0"))
        self.assertEqual(self.kata()[0], 1)

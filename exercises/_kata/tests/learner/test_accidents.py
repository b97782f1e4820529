"""Ordinary accidents cost a right answer nothing, or are named for what they are."""

import shutil
import zipfile

from exercises._kata.tests.toy import RIGHT, STARTER, ToyCourse, answer, slow, write

WRAPPERS = [
    "sys.stdout = io.TextIOWrapper(sys.stdout.detach(), encoding='utf-8')",
    "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')",
    "sys.stdout = codecs.getwriter('utf-8')(sys.stdout.buffer)",
    "sys.stdout = open(sys.stdout.fileno(), 'w', encoding='utf-8', buffering=1)",
    "sys.stdout = os.fdopen(1, 'w', 1)",
    "sys.stderr = io.TextIOWrapper(sys.stderr.detach()); sys.stdout.reconfigure(encoding='utf-8')",
    "sys.stdin = io.TextIOWrapper(sys.stdin.buffer); sys.stdin.read()",
    "sys.stdout.buffer.raw.write(b'a'); sys.stdout.isatty(), sys.stdout.name, sys.stdout.mode",
    "sys.stderr.close(); sys.stdout = sys.__stdout__",
    "import faulthandler; faulthandler.enable()",
]


class Streams(ToyCourse):
    def test_what_works_on_real_streams_works_here(self):
        # As some exercises do, load the answer again before each call.
        path = self.sums.folder / "test_sums.py"
        tests = path.read_text(encoding="utf-8").replace("Call(sums.", "Call(fresh_copy(sums).")
        write(path, "from exercises._kata.testing.variants import fresh_copy\n" + tests)
        for wrapper in WRAPPERS:
            with self.subTest(wrapper):
                top = f"import codecs, gc, io, os, sys; {wrapper}"
                printing = "gc.collect(); print('ab', flush=True); return "
                tasks = self.score(answer(printing + "2 * n", printing + "n // 2", top))
                self.assertEqual([task.score for task in tasks], [2, 3], tasks)

    def test_output_through_a_wrapper_is_still_shown(self):
        failure, _ = self.score(answer("print('任务')", top=f"import io, sys; {WRAPPERS[0]}"))
        self.assertEqual(failure.output.strip(), "任务")

    def test_what_goes_to_stderr_is_shown_although_stdout_is_gone(self):
        top = "import sys; sys.stdout = None"
        failure, _ = self.score(answer("print('hi', file=sys.stderr)", top=top))
        self.assertEqual(failure.output.strip(), "hi")


class Loading(ToyCourse):
    def test_importing_the_runner_or_the_tests_fails(self):
        for line in [
            "import test_sums",
            "from exercises._kata.testing import rules",
            "from exercises import _kata",
            "__import__('exercises._kata.graphs')",
            "import importlib; importlib.import_module('test_sums')",
            "try: import test_sums\nexcept BaseException: pass",
        ]:
            with self.subTest(line):
                for task in self.score(answer(top=line)):
                    self.assertIn("may not import the runner or the tests", task.message)
        first, second = self.score(answer("import test_sums; return 2 * n"))
        self.assertEqual(("sums.py, line 3" in first.message, second.score), (True, 3))

    def test_an_import_that_never_runs_or_of_given_code_is_fine(self):
        write(self.sums.folder / "given_help.py", "import exercises._kata.graphs")
        source = answer(top="import given_help") + "if __name__ == '__main__': import test_sums"
        self.assertEqual([task.score for task in self.score(source)], [2, 3])

    def test_unguarded_demo_code_is_named(self):
        for demo in ["print(double(None))", "n = input()", "while True: double(1)"]:
            with self.subTest(demo):
                message = self.score(RIGHT + demo)[0].message
                self.assertRegex(message, '(?s)sums.py, line 7.*if __name__ == "__main__"')
        self.assertNotIn("__main__", self.score(answer(top="from os import nothing"))[0].message)

    def test_a_backslash_is_not_blamed_on_the_encoding(self):
        for text in [r'"C:\Users\me"', r'"C:\temp\"']:
            message = self.score(answer(top=f"PATH = {text}  # café"))[0].message
            self.assertRegex(message, "^sums.py, line 1: .*backslash")
            self.assertNotIn("UTF-8", message)
        self.assertIn("UTF-8", self.score(answer(top="A = 'café'").encode("cp1252"))[0].message)

    @slow
    def test_a_fault_in_the_scheduler_gives_its_file_and_line(self):
        write(self.sums.folder / "sums.py", answer(top="import scheduler"))
        for source in ["\ndef broken(:\n", "\nundefined_name\n"]:
            write(self.root / "scheduler.py", source)
            for command in ["check", "trace"]:
                with self.subTest(source=source, command=command):
                    printed = self.started(command)[1]
                    self.assertRegex(printed, "(?s)scheduler.py, line 2.*reset scheduler")
                    self.assertNotRegex(printed, "Traceback|sums.py")


class Copy(ToyCourse):
    def test_a_changed_scheduler_is_reported_and_can_be_undone(self):
        self.kata("handout", "kata.zip")
        with zipfile.ZipFile(self.scratch / "kata.zip") as archive:
            archive.extractall(self.scratch / "copy")
        for root in [self.root, self.scratch / "copy"]:
            core = root / "scheduler.py"
            original = core.read_bytes()
            write(root / "exercises/01_sums/sums.py", RIGHT)
            write(core, b"# my own remark\n" + original)
            self.assertNotIn("Warning", self.kata("check", root=root)[1])
            write(core, original + b"EXTRA = 1\n")
            for command in [["check"], ["progress"], ["pack", "out.zip", "--force"]]:
                printed = self.kata(*command, root=root)[1]
                self.assertRegex(printed, "(?s)changed scheduler.py. Grading ignores.*reset sched")
            self.assertEqual(self.kata("reset", "scheduler", root=root)[0], 0)
            self.assertEqual(core.read_bytes(), original)
            self.assertIn(b"EXTRA", (root / ".backups/scheduler/1/scheduler.py").read_bytes())

    def test_a_misnamed_answer_is_named(self):
        write(self.sums.folder / "sums.py.txt", RIGHT)
        for command in [["check"], ["pack", "out.zip"]]:
            write(self.sums.folder / "sums.py", STARTER)
            self.assertIn("sums.py.txt", self.kata(*command)[1])
            (self.sums.folder / "sums.py").unlink()
            printed = self.kata(*command)[1]
            self.assertEqual(("sums.py.txt" in printed, "reset" in printed), (True, False))

    def test_a_copied_exercise_is_an_error_that_names_both(self):
        shutil.copytree(self.sums.folder, self.root / "exercises/01_sums_old")
        write(self.scratch / "class/ann/sums.py", RIGHT)
        status, printed = self.kata("grade", "class", "--out", "out")
        self.assertEqual(status, 2)
        self.assertRegex(printed, "01_sums and .*01_sums_old .*sums.py")

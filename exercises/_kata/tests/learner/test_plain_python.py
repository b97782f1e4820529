"""What a learner does beside the commands: running files, editing tests, unzipping a handout."""

import shutil
import subprocess
import sys

from exercises._kata.course import Course
from exercises._kata.tests.toy import RIGHT, ROOT, STARTER, ToyCourse, answer, write


class PlainPython(ToyCourse):
    def run_file(self, *arguments):
        return subprocess.run([sys.executable, "-B", *arguments], capture_output=True, input=b"")

    def test_a_file_in_an_exercises_folder_imports_the_core(self):
        shutil.copy(ROOT / "exercises/04_fifo/scheduler.py", self.sums.folder)
        write(self.sums.folder / "mine.py", "from scheduler import schedule; print(schedule([]))")
        self.assertEqual(self.run_file(self.sums.folder / "mine.py").stdout.strip(), b"[]")

    def test_each_exercise_that_uses_the_core_can_and_each_test_file_runs_its_tests(self):
        loader = (ROOT / "exercises/04_fifo/scheduler.py").read_bytes()
        for exercise in Course(ROOT).exercises:
            if b"from scheduler" in b"".join(exercise.read_answer(exercise.solution).values()):
                self.assertEqual((exercise.folder / "scheduler.py").read_bytes(), loader)
            for name, source in exercise.sources.items():
                self.assertTrue("/test_" not in name or b"unittest.main()" in source, name)

    def test_the_demo_refuses_an_argument(self):
        done = self.run_file(ROOT / "scheduler.py", "some.json")
        self.assertEqual((done.returncode, b"reads no file" in done.stderr), (1, True))


class Accidents(ToyCourse):
    def check(self, source, *arguments):
        write(self.sums.folder / "sums.py", source)
        return self.kata(*arguments or ["check", "sums"])[1]

    def test_an_edited_test_is_named_by_check_and_by_pack(self):
        self.assertNotIn("Warning", self.check(RIGHT))
        tests = self.sums.folder / "test_sums.py"
        write(tests, tests.read_bytes().replace(b"points = 3", b"points = 1"))
        for command in [["check"], ["pack", "a.zip"]]:
            self.assertIn("changed exercises/01_sums/test_sums.py", self.check(RIGHT, *command))

    def test_an_answer_that_was_checked_outlives_a_handout_and_the_next_attempt(self):
        self.check(RIGHT)
        self.assertRegex(self.check(STARTER, "progress"), "last answer is in .*checked.1")
        self.check(answer("return 0"))
        self.assertEqual(
            (self.root / ".backups/01_sums/checked/1/sums.py").read_bytes(), RIGHT.encode()
        )
        self.kata("reset", "sums")
        self.assertNotIn("last answer", self.kata("check")[1])

    def test_an_endless_loop_is_reported_at_once_with_its_first_output(self):
        printed = self.check(answer("import itertools\n    for n in itertools.count(): print(n)"))
        self.assertRegex(printed, "(?s)0 of 5 points so far.*not run +0/3.*printed:\r?\n0\r?\n1")
        self.assertIn("3 of 5 points", self.kata("pack", "a.zip")[1])

    def test_a_loop_behind_another_failure_is_named_too(self):
        printed = self.check(answer("return 0", "while True: pass"))
        self.assertRegex(printed, "(?s)Task 1.*Task 2 was stopped: your code was still running")

    def test_a_debugger_is_called_by_its_name(self):
        self.assertIn("breakpoint() was skipped", self.check(answer("breakpoint()")))
        self.assertIn("started the debugger", self.check(answer("import pdb; pdb.set_trace()")))

    def test_a_lone_number_also_gets_the_command_for_that_hint(self):
        self.assertRegex(self.check(answer("return 0"), "hint", "2"), "02_extra.\n.*hint sums 2")

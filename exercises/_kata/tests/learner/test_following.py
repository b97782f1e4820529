"""A `check` that follows the learner, and the warm-up."""

import os
import time
import zipfile
from unittest import mock

from exercises._kata.course import Course
from exercises._kata.learner.route import in_turn
from exercises._kata.tests.toy import RIGHT, STARTER, ToyCourse, answer, write

WRONG = answer("return 0", "return 0")
MORE_TESTS = """
    def test_more(self):
        Call(sums.halve, 6).expect(3, "Half as much.")

    def test_most(self):
        Call(sums.halve, 2).expect(1, "Half as much.")
"""


class WithWarmUp(ToyCourse):
    def setUp(self):
        super().setUp()
        self.add_exercise("00_warm", part=0, checklist="")
        self.add_exercise("03_last", part=1, checklist="")
        for exercise in Course(self.root).exercises:
            exercise.record_starters()
        self.clock = time.time()

    def edit(self, **sources):
        """Save each answer, a minute after the one before."""
        for name, source in sources.items():
            path = Course(self.root).find(name).folder / f"{name}.py"
            write(path, source)
            self.clock += 60
            os.utime(path, (self.clock, self.clock))


class Following(WithWarmUp):
    def test_the_last_edited_comes_first_and_the_warm_up_only_for_a_beginner(self):
        for edits, expected in [
            ({}, "warm sums extra last"),
            ({"last": STARTER + "# only a comment"}, "warm sums extra last"),
            ({"warm": WRONG}, "warm sums extra last"),
            ({"extra": WRONG}, "extra sums last"),
            ({"last": WRONG, "sums": WRONG}, "sums last extra"),
            ({"warm": WRONG}, "sums last extra"),
        ]:
            self.edit(**edits)
            found = [exercise.short_name for exercise in in_turn(Course(self.root))]
            self.assertEqual(found, expected.split(), edits)

    def test_someone_who_is_stuck_can_go_on_and_is_brought_back(self):
        self.edit(sums=WRONG, last=WRONG)
        self.assertRegex(self.kata("check")[1], r"\A03_last: 0 of 5")
        self.assertRegex(self.kata("hint")[1], r"\A03_last, task 1")
        self.assertIn("check last", self.kata("progress")[1])
        self.edit(last=RIGHT)
        status, printed = self.kata("check")
        self.assertEqual(status, 1)
        self.assertRegex(printed, r"(?s)\A03_last: 5 of 5.*01_sums: 0 of 5")
        self.assertNotIn("finished the kata", printed)

    def test_watch_follows_a_save_in_another_exercise(self):
        self.edit(sums=WRONG)
        saves = iter([{}, {"last": WRONG}, {}])

        def pause(seconds):
            if (edits := next(saves, None)) is None:
                raise KeyboardInterrupt
            self.edit(**edits)

        with mock.patch("exercises._kata.learner.watch.time", wraps=time, sleep=pause):
            printed = self.kata("check", "--watch")[1]
        self.assertRegex(printed, r"(?s)01_sums: 0 of 5.*03_last: 0 of 5")

    def test_success_is_said_and_the_next_lesson_is_named(self):
        write(self.sums.folder / "lesson_adding.md", "")
        self.edit(warm=RIGHT)
        status, printed = self.kata("check")
        self.assertEqual(status, 1)
        self.assertRegex(printed, r"(?s)\A00_warm: 5 of 5.*Next: 01_sums.*lesson_adding.md")
        self.assertNotIn("0 of", printed)

    def test_the_kata_is_finished_without_the_warm_up_and_the_optional_parts(self):
        self.edit(sums=RIGHT, last=RIGHT)
        for command in [["check"], ["check", "last"], ["progress"]]:
            self.assertIn("10 of 10 points. You have finished the kata!", self.kata(*command)[1])
        self.edit(extra=RIGHT)
        self.assertEqual(self.kata("check")[0], 0)

    def test_half_of_the_kata_is_not_called_finished(self):
        self.kata("handout", "week1.zip", "--only", "sums")
        with zipfile.ZipFile(self.scratch / "week1.zip") as archive:
            archive.extractall(self.scratch / "copy")
        write(self.scratch / "copy/exercises/01_sums/sums.py", RIGHT)
        status, printed = self.kata("check", root=self.scratch / "copy")
        self.assertEqual((status, "finished the kata" in printed), (0, False))


class OneTask(ToyCourse):
    def test_any_task_is_explained_and_has_hints(self):
        write(self.sums.folder / "sums.py", WRONG)
        status, printed = self.kata("check", "--task", 2)
        self.assertEqual(status, 1)
        self.assertRegex(printed, r"(?s)halve\(8\).*hint sums --task 2.*replay sums --task 2\n\Z")
        self.assertRegex(self.kata("hint", "--task", 2)[1], r"(?s)Cut\..*hint sums 2 --task 2")
        write(self.sums.folder / "sums.py", answer("return 0"))
        status, printed = self.kata("check", "sums", "--task", 2)
        self.assertEqual((status, "finished" in printed), (0, False))
        self.assertRegex(printed, r"(?s)one task only: 3 of 3.*Task 2 passed")
        for command in ["check", "hint", "replay"]:
            for number in [0, 3]:
                status, printed = self.kata(command, "sums", "--task", number)
                self.assertEqual((status, "has tasks 1 to 2" in printed), (2, True))

    def test_a_failure_counts_the_tests_that_passed_first(self):
        tests = self.sums.folder / "test_sums.py"
        write(tests, tests.read_text(encoding="utf-8") + MORE_TESTS)
        write(self.sums.folder / "sums.py", answer(halve="return 4"))
        self.assertIn("Task 2 (1 of its 3 tests passed first)", self.kata("check")[1])

    def test_an_answer_below_the_raise_is_told_to_delete_it(self):
        below, bare = self.score(
            answer("raise NotImplementedError\n    return 2 * n", "raise NotImplementedError")
        )
        self.assertIn("line 3 never runs", below.message)
        self.assertIn("Delete this line: raise NotImplementedError", below.message)
        self.assertNotIn("Delete", bare.message)

    def test_the_yield_in_a_generators_starter_is_no_answer(self):
        top = "def gap():\n    raise NotImplementedError\n    yield 1"
        self.assertNotIn("Delete", self.score(answer("return next(gap())", top=top))[0].message)


class WarmUp(WithWarmUp):
    def test_it_is_in_every_handout_that_has_the_next_exercise(self):
        for flags, is_there in [
            ([], True),
            (["--all"], True),
            (["--only", "1"], True),
            (["--only", "0"], True),
            (["--only", "3"], False),
        ]:
            printed = self.kata("handout", "out.zip", "--force", *flags)[1]
            with zipfile.ZipFile(self.scratch / "out.zip") as archive:
                found = "exercises/00_warm/warm.py" in archive.namelist()
            self.assertEqual((found, "00_warm" in printed), (is_there, is_there), flags)

    def test_it_counts_only_where_it_is_named(self):
        self.edit(warm=RIGHT, sums=RIGHT)
        (self.scratch / "class").mkdir()
        self.assertIn("These files get 5 of 5", self.kata("pack", "class/ann.zip")[1])
        self.assertIn("These files get 10 of 10", self.kata("pack", "both.zip", "0", "1")[1])
        for flags, total in [([], "5 of 10"), (["--all"], "5 of 15"), (["--only", 0], "5 of 5")]:
            self.kata("grade", "class", "--out", "out", "--force", *flags)
            [feedback] = (self.scratch / "out/feedback").iterdir()
            self.assertIn(f"ann: {total} points", feedback.read_text(encoding="utf-8"))

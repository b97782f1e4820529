"""`pack` zips what `grade` needs, and shows the score that `grade` gives."""

import contextlib
import csv
import io
import shutil
import zipfile

from exercises._kata.course import ANSWER_SIZE, Course, UsageError
from exercises._kata.learner.pack import pack
from exercises._kata.tests.toy import RIGHT, STARTER, ToyCourse, answer, write

SUMS, EXTRA = "exercises/01_sums/sums.py", "exercises/02_extra/extra.py"


class Pack(ToyCourse):
    def packed(self, *names, force=False):
        out = self.scratch / "class/ann.zip"
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            self.assertEqual(pack(Course(self.root), out, list(names), force), 0)
        self.printed = printed.getvalue()
        with zipfile.ZipFile(out) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def refused(self, cause, *names, out="out.zip", force=False):
        with self.assertRaisesRegex(UsageError, cause):
            pack(Course(self.root), self.scratch / out, list(names), force)
        self.assertFalse((self.scratch / "out.zip").exists())

    def test_grade_gives_the_score_shown_with_no_note(self):
        work = answer(halve="return 0").replace("\n", "\r\n").encode("utf-8-sig")
        write(self.root / SUMS, work)
        write(self.sums.folder / "notes.py", RIGHT)
        self.assertEqual(self.packed(), {SUMS: work})
        self.assertIn("These files get 2 of 5 points", self.printed)
        self.assertIn("not packed: 02_extra", self.printed)
        self.kata("grade", "class", "--out", "marks")
        with (self.scratch / "marks/grades.csv").open(encoding="utf-8-sig", newline="") as file:
            [row] = csv.DictReader(file)
        self.assertEqual((row["student"], row["total"], row["notes"]), ("ann", "2", ""))

    def test_names_choose_the_exercises(self):
        write(self.root / SUMS, RIGHT)
        self.assertEqual(list(self.packed("sums", "extra")), [SUMS, EXTRA])
        self.assertIn("Packed, but not started: 02_extra", self.printed)
        write(self.root / EXTRA, RIGHT)
        self.assertEqual(list(self.packed("extra", force=True)), [EXTRA])

    def test_one_changed_file_brings_its_whole_exercise(self):
        write(self.sums.folder / "exercise.toml", 'part = 1\nanswers = ["sums.py", "more.py"]')
        write(self.sums.folder / "more.py", "# TODO\n")
        write(self.sums.folder / ".starter/more.txt", "# TODO\n")
        write(self.root / SUMS, RIGHT)
        self.assertEqual(set(self.packed()), {SUMS, "exercises/01_sums/more.py"})
        (self.sums.folder / "more.py").unlink()
        self.refused("01_sums/more.py is missing")

    def test_a_file_with_no_known_starter_is_packed(self):
        shutil.rmtree(self.root / "solutions")
        shutil.rmtree(self.sums.folder / ".starter")
        self.assertEqual(list(self.packed()), [SUMS])

    def test_no_work_is_refused(self):
        write(self.root / SUMS, STARTER.replace("\n", "\r\n"))
        self.refused("nothing to pack")
        write(self.root / EXTRA, RIGHT)
        self.refused("nothing to pack", "sums")

    def test_a_file_too_large_to_grade_is_refused(self):
        write(self.root / SUMS, RIGHT.ljust(ANSWER_SIZE + 1, "#"))
        self.refused("over 1 MB")

    def test_nothing_is_overwritten(self):
        write(self.root / SUMS, RIGHT)
        write(self.scratch / "old.zip", "last week")
        self.refused("--force", out="old.zip")
        self.refused("must end in .zip", out=self.root / SUMS, force=True)
        self.assertEqual((self.scratch / "old.zip").read_bytes(), b"last week")
        self.assertEqual((self.root / SUMS).read_bytes(), RIGHT.encode("utf-8"))

    def test_a_changed_core_gets_a_warning(self):
        self.kata("handout", "week.zip")
        self.root = self.scratch / "copy"
        shutil.unpack_archive(self.scratch / "week.zip", self.root)
        write(self.root / SUMS, RIGHT)
        self.packed()
        self.assertNotIn("scheduler.py", self.printed)
        core = self.root / "scheduler.py"
        write(core, core.read_bytes() + b"HELPER = 1\n")
        self.packed(force=True)
        self.assertIn("you have changed scheduler.py", self.printed)

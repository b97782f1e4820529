"""Grading again loses nothing that a person wrote, and changes no mark unseen."""

import json
import zipfile
from pathlib import Path
from unittest import mock

from exercises._kata.grading.output.folder import Destination
from exercises._kata.tests.grading.classroom import CANVAS, Week
from exercises._kata.tests.toy import RIGHT, answer, write

HALF = answer(halve="return 0")


class Kept(Week):
    def kept(self):
        paths = [path for path in self.out.glob("kept/**/*") if path.is_file()]
        return {path.relative_to(self.out).as_posix(): path.read_bytes() for path in paths}

    def test_force_keeps_what_grade_did_not_write(self):
        self.submit({"a_101_9001_sums.py": RIGHT})
        names = ["feedback/101_ann.txt", "graded/mine.py", "import.csv"]
        for name in [*names, "grades.csv"]:
            write(self.out / name, "mine")
        self.grade()
        self.assertRegex(self.printed, "Moved to .*kept.1, .*: grades.csv")
        (self.folder / "a_101_9001_sums.py").rename(self.folder / "b_102_9001_sums.py")
        self.grade()
        self.assertNotIn("Moved", self.printed)
        self.assertEqual([(self.out / name).read_bytes() for name in names], [b"mine"] * 3)
        self.assertEqual(list(self.out.glob("*/001_a*")), [])

        write(self.out / "graded/001_b_102/sums.py", "a repair")
        self.grade(*self.assign('column = "HW 2"', CANVAS))
        expected = {"kept/1/grades.csv": b"mine", "kept/2/import.csv": b"mine"}
        self.assertEqual(self.kept(), expected | {"kept/2/graded/001_b_102/sums.py": b"a repair"})
        self.assertIn("To grade a repair, add it as a later download", self.printed)

    def test_a_record_in_the_first_format_proves_nothing(self):
        self.submit({"ann/sums.py": RIGHT})
        for name in ["feedback/009_zed.txt", "grades.csv"]:
            write(self.out / name, "old")
        write(self.out / ".written.json", json.dumps(["feedback/009_zed.txt", "grades.csv"]))
        self.grade()
        self.assertEqual(set(self.kept()), {"kept/1/grades.csv", "kept/1/feedback/009_zed.txt"})

    def test_a_move_that_fails_undoes_the_others(self):
        write(self.out / "grades.csv", "old")
        destination, rename = Destination(self.out, force=True), Path.rename

        def refuse_the_report(source, target):
            if target == self.out / "report.html":
                raise PermissionError
            return rename(source, target)

        with destination.draft() as draft, mock.patch.object(Path, "rename", refuse_the_report):
            for name in ["grades.csv", "feedback/001_a.txt", "report.html"]:
                write(draft / name, "new")
            self.assertRaises(PermissionError, destination.publish, draft, [], lambda: True)
        left = {path: path.read_bytes() for path in self.out.rglob("[!.]*") if path.is_file()}
        self.assertEqual(left, {self.out / "grades.csv": b"old"})

    def test_a_line_that_is_saved_at_the_last_moment_is_read(self):
        self.submit({"ann/sums.py": HALF})
        self.grade()
        file, saves, publish = self.out / "decisions.csv", ["ann,2\n"], Destination.publish
        write(file, "student,points\n")

        def save_first(*arguments):
            write(file, file.read_bytes() + (saves.pop() if saves else "").encode())
            return publish(*arguments)

        with mock.patch.object(Destination, "publish", save_first):
            self.assertEqual(self.finals("--adjustments", file), {"ann": "4"})
        self.assertIn("saved during the run", self.printed)

    def test_the_teachers_lines_and_their_ties_are_in_place_at_every_moment(self):
        """So a kill can come at any of them."""
        self.submit({"ann/sums.py": HALF})
        self.grade()
        file, moments = self.out / "decisions.csv", []
        write(file, "student,points,reason\nann,2,an hour of marking\n")

        def watched(move):
            def look_and_move(source, target):
                moments.append(b"an hour" in file.read_bytes() and results.exists())
                return move(source, target)

            return look_and_move

        results = self.out / "results.json"
        with mock.patch.multiple(Path, rename=watched(Path.rename), replace=watched(Path.replace)):
            self.grade("--adjustments", file)
            self.grade("--adjustments", file)  # now the old file is the same as the new one
        self.assertEqual(set(moments), {True})

    def test_no_output_is_made_in_a_private_temporary_folder(self):
        """On Windows, it would keep that folder's permissions."""
        with Destination(self.out, force=True).draft() as draft:
            self.assertEqual(
                (draft.parent, draft.stat().st_mode), (self.out, self.out.stat().st_mode)
            )


class Changes(Week):
    def test_a_regrade_lists_the_marks_that_differ(self):
        self.submit({"101/sums.py": HALF, "102/sums.py": RIGHT, "zed/sums.py": RIGHT})
        self.grade()
        self.assertNotIn("differ from", self.printed)
        self.submit({"101/sums.py": RIGHT})
        (self.folder / "zed").rename(self.folder / "103")
        self.grade(*self.assign("", "student,student_id\nAnn,101\nBo,102\nCy,103\n"))
        changes = "3\n  Ann 101: 2 -> 5\n  Cy 103: no row -> 5\n  zed: 5 -> no row\n"
        self.assertIn(f"Marks that differ from the last run: {changes}", self.printed)

    def test_replacing_a_mark_in_the_roster_is_said_and_counted(self):
        roster = "Student,ID,Section,HW 1 (76)\nPoints Possible,,,15\n"
        for number, old in enumerate(["0", "15.00", "", "complete", "7"], start=101):
            self.submit({f"{number}/sums.py": RIGHT})
            roster += f"s{number},{number},A,{old}\n"
        self.grade(*self.assign("", roster))
        self.assertIn("2 marks for 'HW 1 (76)'", self.printed)
        self.grade(*self.assign("", roster, "student,seen\n101,yes\n104,yes\n105,yes\n"))
        self.assertIn("5 marks for 'HW 1 (76)'", self.printed)
        self.assertIn("It replaces 3 different marks", self.printed)
        self.assertIn("replaces the mark 0 with 15", self.notes()["s101"])
        keep = self.notes()["s105"].split()[-2]
        self.grade(*self.assign("", roster, f"student,points\n105,{keep}\n"))
        self.assertEqual((self.imported()[-1][3], self.notes()["s105"]), ("7", ""))

    def test_both_sides_are_told_if_pack_showed_more(self):
        write(self.sums.folder / "sums.py", answer("return 4"))
        self.kata("pack", "class/ann.zip")
        self.assertEqual(self.grade()[0]["notes"], "")
        self.assertRegex(self.grade("--seed", 1)[0]["notes"], "showed the student 5 .* gives 3")
        feedback = (self.out / "feedback/001_ann.txt").read_text(encoding="utf-8")
        self.assertRegex(feedback, "showed you 5 points.* The seed or the tests differ")
        with zipfile.ZipFile(self.folder / "ann.zip", "r") as archive:
            [name], comment = archive.namelist(), archive.comment
        with zipfile.ZipFile(self.folder / "ann.zip", "w") as archive:
            archive.writestr(name, HALF)  # pack never saw this file
            archive.comment = comment
        self.assertEqual(self.grade()[0]["notes"], "")

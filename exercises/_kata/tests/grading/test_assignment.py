"""A whole assignment: from a download and a roster to what the platform takes back."""

import csv
import io
import json
import re
import zipfile
from pathlib import Path
from unittest import mock

from exercises._kata.grading.output.folder import Destination
from exercises._kata.tests.grading.classroom import Classroom
from exercises._kata.tests.toy import RIGHT, STARTER, answer, write

HALF = answer(halve="return 0")
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (76),HW 2 (77),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Lee, Ann",101,2026001,alee,Lab A,4.00,,80
"Wu, Bo",102,2026002,bwu,Lab A,3.00,1.00,60
"Away, Cy",103,2026003,caway,Lab B,,8.50,0
"Ill, Di",104,2026004,dill,Lab B,,EX,0
"Text, Ed",105,2026005,etext,Lab B,,2.00,0
"""
MOODLE = """\
Identifier,Full name,Group,Grade,Maximum grade,Grade can be changed,Last modified (grade),\
Feedback comments
Participant 501,Ann Lee,Team 1,,100.00,Yes,-,"- Well done,
Ann"
Participant 502,Bo Wu,Team 1,3.00,100.00,Yes,"Sunday, 1 March 2026, 10:00 AM",
Participant 42,Cy Away,Team 2,50.00,100.00,Yes,-,Keep this
Participant 504,=Di,Default group,,100.00,No,-,
"""


def as_excel_saves(text):
    """A byte order mark, semicolons, decimal commas, blank rows and other letter case."""
    header, *rows = csv.reader(io.StringIO(text))
    rows = [[re.sub(r"^(-?\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]
    header = [cell if "(7" in cell else cell.upper() for cell in header]
    saved = io.StringIO()
    csv.writer(saved, delimiter=";").writerows([header, [], *rows, [""] * len(header)])
    return saved.getvalue().encode("utf-8-sig")


class Week(Classroom):
    def assign(self, settings="", roster=None, adjustments=None):
        for name, content in {"roster": roster, "adjustments": adjustments}.items():
            if content is not None:
                write(self.scratch / f"week/{name}.csv", content)
                settings = f'{name} = "{name}.csv"\n{settings}'
        write(self.scratch / "week/assignment.toml", settings)
        return ["--assignment", "week/assignment.toml"]

    def finals(self, *options):
        return {row["student"]: row["final"] for row in self.grade(*options)}

    def imported(self):
        with (self.out / "import.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file))

    def feedback(self):
        with zipfile.ZipFile(self.out / "feedback.zip") as archive:
            return {name: archive.read(name).decode("utf-8") for name in archive.namelist()}

    def refused(self, options, cause):
        status, printed = self.kata("grade", self.folder, "--out", self.out, *options)
        self.assertEqual(status, 2, printed)
        self.assertRegex(printed, rf"\Aerror: .*{cause}.*\n\Z")
        self.assertEqual((self.out.exists(), self.runs()), (False, 0))


class Platforms(Week):
    def test_canvas(self):
        self.submit({"leeann_LATE_101_9001_sums.py": RIGHT, "leeann_101_9000_notes.pdf": ""})
        self.submit({"wubo_102_9002_sums.py": HALF, "illdi_104_9004_sums.py": RIGHT})
        self.submit({"texted_105_text.html": "", "guest_999_9009_sums.py": RIGHT})
        adjustments = "student,points,reason\nbwu,0.5,Good test\nBo Wu,-0.25,\n"
        settings = 'column = "hw 2"\nlate_penalty = 10\n[weights]\nsums = 2'
        for save in [str, as_excel_saves]:
            rows = self.grade(*self.assign(settings, save(CANVAS), save(adjustments)))
            self.assertEqual(list(rows[0])[-4:], ["notes", "adjustment", "final", "final_max"])
            notes = {row["student"]: row["notes"] for row in rows}
            self.assertIn("no submission", notes["Away, Cy"])
            self.assertIn("matches nobody", notes["guest"])
            self.assertIn("excused", notes["Ill, Di"])
            self.assertRegex(notes["Text, Ed"], "nothing was graded.*feedback.zip cannot reach")
            self.assertEqual((len(notes), notes["Lee, Ann"], notes["Wu, Bo"]), (6, "", ""))
            # The three required columns, in order. No other assignment and no unknown column.
            # No line for anyone without a new mark, so no blank cell. 9 and 4.25 of 10, out of 20.
            self.assertEqual(
                self.imported(),
                [
                    ["Student", "ID", "Section", "HW 2 (77)"],
                    ["    Points Possible", "", "", "20.00"],
                    ["Lee, Ann", "101", "Lab A", "18"],
                    ["Wu, Bo", "102", "Lab A", "8.5"],
                ],
            )
        # Each name has a user id, then the id of a file of that user's.
        feedback = self.feedback()
        names = ["guest_999_9009", "illdi_104_9004", "leeann_101_9001", "wubo_102_9002"]
        self.assertEqual(sorted(feedback), [f"{name}_feedback.txt" for name in names])
        self.assertRegex(feedback["wubo_102_9002_feedback.txt"], r"4.25 of 10(?s:.*)Good test")
        self.assertIn("Late: -1 points", feedback["leeann_101_9001_feedback.txt"])

    def test_canvas_groups_and_anonymous_names(self):
        self.submit({"team_1_103_9003_sums.py": RIGHT, "anon_aB3x9_9001_sums.py": HALF})
        roster = "student,student_id,group\nAnn,103,Team_1\nBo,104,Team_1\nCy,105,\n"
        finals = self.finals(*self.assign("", roster, "student,points,reason\nBo,-1,Absent\n"))
        self.assertEqual(finals, {"Ann": "5", "anon_aB3x9": "2", "Bo": "4", "Cy": "0"})
        feedback = self.feedback()
        self.assertEqual(
            list(feedback), ["team_1_103_9003_feedback.txt", "anon_aB3x9_9001_feedback.txt"]
        )
        self.assertNotRegex(feedback["team_1_103_9003_feedback.txt"], "Absent|Final")
        self.assertFalse((self.out / "import.csv").exists())

    def test_moodle(self):
        # 42 is the group's number, and by chance another person's too.
        self.submit({"Team 1_42_assignsubmission_file/sums.py": HALF})
        self.submit({"Default group_assignsubmission_file_sums.py": RIGHT})
        adjustments = "student,points\nTeam 1,1\n502,9\n"
        for save in [str, as_excel_saves]:
            rows = self.grade(*self.assign("", save(MOODLE), save(adjustments)))
            self.assertEqual([row["final"] for row in rows], ["5", "3", "12", "0"])
            self.assertIn("locked", rows[0]["notes"])
            header, *lines = self.imported()
            wanted = ["Identifier", "Grade", "Last modified (grade)", "Feedback comments"]
            # Dates and comments are as they were, no grade is out of range, and Cy is left alone.
            self.assertEqual(
                [[line[header.index(column)] for column in wanted] for line in lines],
                [
                    ["Participant 504", "100", "-", ""],
                    ["Participant 501", "60", "-", "- Well done,\nAnn"],
                    ["Participant 502", "100", "Sunday, 1 March 2026, 10:00 AM", ""],
                ],
            )
            self.assertEqual(lines[0][1], "'=Di")
        self.assertEqual(list(self.feedback()), ["Team 1_42_assignsubmission_file/feedback.txt"])

    def test_moodle_individuals(self):
        names = ["Participant_501", "Bo_Wu_502"]
        self.submit({f"{name}_assignsubmission_file/sums.py": RIGHT for name in names})
        write(self.scratch / "sheet.csv", MOODLE)
        self.assertNotIn("final", self.grade("--roster", "sheet.csv")[0])
        marks = [(line[0], line[3]) for line in self.imported()[1:]]
        self.assertEqual(marks, [("Participant 501", "100"), ("Participant 502", "100")])
        folders = [name.partition("_assign")[0] for name in self.feedback()]
        self.assertEqual(folders, ["Participant_501", "Bo Wu_502"])

    def test_a_name_matches_only_if_it_is_unique(self):
        self.submit({f"{name}/sums.py": RIGHT for name in ["Ann Lee", "wu bo", "007", "3", "4"]})
        self.submit({"0004/sums.py": HALF})
        roster = "student,student_id\nAnn Lee,1\nAnn Lee,2\nBo Wu,9\nCy,7\nDi,4\n"
        rows = self.grade(*self.assign("", roster))
        found = [
            (row["student"], row["student_id"], row["total"], row["notes"][:16]) for row in rows
        ]
        self.assertEqual(
            found,
            [
                ("3", "", "5", "matches nobody o"),
                ("Ann Lee", "", "5", "not matched to t"),
                ("Ann Lee", "1", "0", "on the roster, b"),
                ("Ann Lee", "2", "0", "on the roster, b"),
                ("Bo Wu", "9", "5", ""),
                ("Cy", "7", "5", ""),
                ("Di", "4", "2", "has several subm"),
                ("Di", "4", "5", "has several subm"),
            ],
        )


class Settings(Week):
    def test_a_new_adjustment_or_weight_runs_nothing(self):
        self.submit({"ann/sums.py": self.counted()})
        self.assertEqual(self.finals(*self.assign()), {"ann": "5"})
        settings = "late_penalty = 50\n[weights]\nsums = 1.5"
        options = self.assign(settings, None, "student,points,late\nann,1.0E+00,yes\n")
        self.assertEqual((self.finals(*options), self.runs()), ({"ann": "4.75"}, 1))

    def test_use_chooses_a_file_and_lateness_follows_it(self):
        self.submit({"a_101_9001_sums.py": RIGHT, "a_LATE_101_9002_sums-1.py": HALF})
        self.submit({"b_102_9003_sums.py": STARTER})
        self.refused(self.assign("", None, "student,use\n101,x.py\n"), "line 2.*9001_sums.py")
        row, _ = self.grade(*self.assign("", None, "student,use\n101,sums.py\n"))
        self.assertEqual((row["total"], row["late"]), ("5", ""))
        self.assertEqual((self.out / "graded/001_a_101/sums.py").read_bytes(), RIGHT.encode())
        info = (self.out / "graded/info.csv").read_text(encoding="utf-8")
        self.assertEqual(info, "filename,full_name,label\n001_a_101/sums.py,a,sums.py\n")

    def test_a_flag_wins_and_the_handout_has_no_seed(self):
        self.submit({"ann/sums.py": RIGHT})
        options = self.assign('exercises = ["extra"]\nseed = 987654321\nroster = "later.csv"')
        self.assertEqual(self.kata("handout", "kata.zip", *options)[0], 0)
        with zipfile.ZipFile(self.scratch / "kata.zip") as archive:
            self.assertIn("exercises/02_extra/extra.py", archive.namelist())
            self.assertNotIn(b"987654321", b"".join(map(archive.read, archive.namelist())))
        write(self.scratch / "list.csv", "student,student_id\nann,1\n")
        [row] = self.grade(*options, "--only", "sums", "--seed", 0, "--roster", "list.csv")
        self.assertEqual((row["01_sums"], row["student_id"]), ("5", "1"))
        self.assertIn("seed 0", self.printed)

    def test_what_pack_makes_is_graded_with_no_note(self):
        write(self.sums.folder / "sums.py", HALF)
        self.assertIn("2 of 5 points", self.kata("pack", "class/ann.zip")[1])
        self.assertEqual([(row["total"], row["notes"]) for row in self.grade()], [("2", "")])

    def test_the_autograder_uses_the_weights(self):
        self.kata("autograder", "a.zip", *self.assign("[weights]\nsums = 1.5"))
        with zipfile.ZipFile(self.scratch / "a.zip") as archive:
            archive.extractall(self.scratch / "source")
        write(self.scratch / "submission/sums.py", HALF)
        self.kata("gradescope", self.scratch, root=self.scratch / "source")
        tests = json.loads((self.scratch / "results/results.json").read_bytes())["tests"]
        self.assertEqual([(t["score"], t["max_score"]) for t in tests], [(3, 3), (0, 4.5)])

    def test_each_bad_setting_is_named_before_anything_runs(self):
        self.submit({"ann_101_1_sums.py": self.counted(), "ann_102_2_sums.py": RIGHT})
        for arguments, cause in [
            (["sede = 1"], "sede: no such key"),
            (["seed = true"], "seed: True"),
            (['exercises = "sums"'], "exercises: 'sums'"),
            (['layout = "canvass"'], "layout: 'canvass'"),
            (["late_penalty = 101"], "late_penalty: 101"),
            (["[weights]\nsums = nan"], "weights: sums: nan"),
            (["[weights]\nseed = 1"], "move seed above"),
            (['exercises = ["sums"]\n[weights]\nextra = 2'], "02_extra is not one of"),
            (['roster = "absent.csv"'], "absent.csv"),
            (["", CANVAS], "several assignments.*'HW 1 .76.'"),
            (['column = "HW 9"', CANVAS], "no assignment 'HW 9'"),
            (["", "Kennung,Bewertung\n1,2\n"], "translated"),
            (["", "student,student_id\nJosé,1\n".encode("cp1252")], "CSV UTF-8"),
            (["", "student,student_id\nAnn,2.03E+06\n"], "spreadsheet has changed"),
            (["", "student,student_id\nAnn,1\nBo,1\n"], "line 3.*twice"),
            (["", None, "student,points\nzed,1\n"], "line 2: no student"),
            (["", None, "student,points\nann,1\n"], "several rows: ann 101, ann 102"),
            (["", None, "student,pionts\n101,1\n"], "'pionts'"),
            (["", None, "student,points\n101,1,5\n"], "under no header"),
            (["", None, "student;points\n101;1,000\n"], "thousands or decimals"),
            (["", None, "student,late\n101,maybe\n"], "yes or no"),
            (["", None, 'student,reason\n101,"Good\n102,Bad\n'], "quotation mark"),
        ]:
            with self.subTest(cause):
                self.refused(self.assign(*arguments), cause)


class Replacing(Week):
    def test_force_keeps_what_grade_did_not_write(self):
        self.submit({"a_101_9001_sums.py": RIGHT})
        mine = [self.out / name for name in ["feedback/mine.txt", "graded/mine.py", "import.csv"]]
        for path in mine:
            write(path, "mine")
        self.grade()
        (self.folder / "a_101_9001_sums.py").rename(self.folder / "b_102_9001_sums.py")
        self.grade()
        self.assertEqual([path.read_bytes() for path in mine], [b"mine"] * 3)
        self.assertEqual(list(self.out.glob("*/001_a*")), [])

        before = (self.out / "grades.csv").read_bytes()
        options = self.assign('column = "HW 2"', CANVAS)
        status, printed = self.kata("grade", self.folder, "--out", self.out, "--force", *options)
        self.assertEqual((status, "import.csv was not written by" in printed), (2, True))
        self.assertEqual((self.out / "grades.csv").read_bytes(), before)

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
            self.assertRaises(PermissionError, destination.publish, draft)
        left = [path for path in self.out.rglob("[!.]*") if path.is_file()]
        self.assertEqual([path.read_bytes() for path in left], [b"old"])

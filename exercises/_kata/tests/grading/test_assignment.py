"""A whole assignment: from a download and a roster to what the platform takes back."""

import json
import re
import shutil
import zipfile

from exercises._kata.tests.grading.classroom import CANVAS, MOODLE, Week, as_excel_saves, zipped
from exercises._kata.tests.toy import RIGHT, STARTER, answer, write

HALF = answer(halve="return 0")


class Platforms(Week):
    def test_canvas(self):
        self.submit({"leeann_LATE_101_9001_sums.py": RIGHT, "leeann_101_9000_notes.pdf": ""})
        self.submit({"wubo_102_9002_sums.py": HALF, "illdi_104_9004_sums.py": RIGHT})
        self.submit({"texted_105_text.html": "", "guest_999_9009_sums.py": RIGHT})
        adjustments = "student,points,reason,seen\nbwu,0.5,Good test\nBo Wu,-0.25,,yes\n"
        settings = 'column = "hw 2"\nlate_penalty = 10\n[weights]\nsums = 2'
        for save in [str, as_excel_saves]:
            shutil.rmtree(self.out, ignore_errors=True)
            rows = self.grade(*self.assign(settings, save(CANVAS), save(adjustments)))
            self.assertEqual(list(rows[0])[-4:], ["notes", "adjustment", "final", "final_max"])
            notes = {row["student"]: row["notes"] for row in rows}
            self.assertIn("no submission", notes["Away, Cy"])
            self.assertIn("matches nobody", notes["guest"])
            self.assertIn("excused", notes["Ill, Di"])
            self.assertRegex(notes["Text, Ed"], "nothing was graded.*feedback.zip cannot reach")
            old = "1.00" if save is str else "1,00"
            replaces = f"import.csv replaces the mark {old} with 8.5. "
            replaces += "To keep it, the adjustment would be -3.75 points"
            self.assertEqual((len(notes), notes["Lee, Ann"], notes["Wu, Bo"]), (6, "", replaces))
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
        self.assertRegex(
            feedback["wubo_102_9002_feedback.txt"],
            r"Canvas: 8.5 of 20\n.*4.25 of 10(?s:.*)Good test",
        )
        self.assertIn("Late, 10%: -1 points", feedback["leeann_101_9001_feedback.txt"])

    def test_canvas_groups_and_anonymous_names(self):
        self.submit({"team_1_103_9003_sums.py": RIGHT, "anon_aB3x9_9001_sums.py": HALF})
        roster = "student,student_id,group\nAnn,103,Team_1\nBo,104,Team_1\nCy,105,\n"
        finals = self.finals(*self.assign("", roster, "student,points,reason\nBo,-1,Absent\n"))
        self.assertEqual(finals, {"Ann": "5", "anon_aB3x9": "2", "Bo": "4", "Cy": "0"})
        feedback = self.feedback()
        self.assertEqual(
            list(feedback), ["team_1_103_9003_feedback.txt", "anon_aB3x9_9001_feedback.txt"]
        )
        self.assertNotRegex(feedback["team_1_103_9003_feedback.txt"], "Absent|Final|Ann|Bo")
        self.assertFalse((self.out / "import.csv").exists())

    def test_moodle(self):
        # 42 is the group's number, and by chance another person's too.
        self.submit({"Team 1_42_assignsubmission_file/sums.py": HALF})
        self.submit({"Default group_assignsubmission_file_sums.py": RIGHT})
        adjustments = "student,points,seen\nTeam 1,1\n502,9,yes\n"
        for save in [str, as_excel_saves]:
            shutil.rmtree(self.out, ignore_errors=True)
            rows = self.grade(*self.assign("", save(MOODLE), save(adjustments)))
            self.assertEqual([row["final"] for row in rows], ["5", "3", "12", "0"])
            self.assertIn("locked", rows[0]["notes"])
            # No comment is written back, dates are as they were, no grade is out of range, and Cy
            # is left alone.
            self.assertEqual(
                self.imported(),
                [
                    ["Identifier", "Grade", "Last modified (grade)"],
                    ["Participant 504", "100", "-"],
                    ["Participant 501", "60", "-"],
                    ["Participant 502", "100", "Sunday, 1 March 2026, 10:00 AM"],
                ],
            )
        self.assertEqual(list(self.feedback()), ["Team 1_42_assignsubmission_file/feedback.txt"])

    def test_moodle_individuals(self):
        names = ["Participant_501", "Bo_Wu_502"]
        self.submit({f"{name}_assignsubmission_file/sums.py": RIGHT for name in names})
        write(self.scratch / "sheet.csv", MOODLE.replace("Team 1,3.00", "Team 1,"))
        self.assertNotIn("final", self.grade("--roster", "sheet.csv")[0])
        marks = [(line[0], line[1]) for line in self.imported()[1:]]
        self.assertEqual(marks, [("Participant 501", "100"), ("Participant 502", "100")])
        folders = [name.partition("_assign")[0] for name in self.feedback()]
        self.assertEqual(folders, ["Participant_501", "Bo Wu_502"])

    def test_moodles_status_tells_lateness_and_drafts(self):
        statuses = ["Submitted for grading - 2 days 3 hours late", "Draft (not submitted)"]
        statuses += ["Submitted for grading - 5 mins early - Graded"]
        sheet = (
            "Identifier,Full name,Status,Grade,Maximum grade,Last modified (grade),Online text\n"
        )
        for number, status in enumerate(statuses):
            self.submit({f"s{number}_{number}_assignsubmission_file/sums.py": RIGHT})
            sheet += f"Participant {number},s{number},{status},,100.000,-,{'x' * 150_000}\n"
        self.grade(*self.assign("late_penalty = 20", sheet))
        self.assertEqual([line[1] for line in self.imported()[1:]], ["80", "100", "100"])
        self.assertEqual(
            ["draft" in notes for notes in self.notes().values()], [False, True, False]
        )
        self.assertRegex(self.printed, "Warning: Moodle will apply the course's own late policy")
        foreign = sheet.replace("Submitted", "Abgegeben")
        self.grade(*self.assign("late_penalty = 20", foreign))
        self.assertRegex(self.notes()["s0"], "not in English, 'Abgegeben")
        self.assertEqual([line[0][-1] for line in self.imported()[1:]], ["1"])
        told = "student,late,seen\n0,yes,\n(everyone),,yes\n"
        self.grade(*self.assign("late_penalty = 20", foreign, told))
        self.assertEqual([line[1] for line in self.imported()[1:]], ["80", "100", "100"])

    def test_canvas_feedback_has_the_type_of_the_upload(self):
        self.submit({"a_101_9001_hw2.zip": zipped({"sums.py": RIGHT}), "b_102_9002_a.pdf": ""})
        self.grade()
        with zipfile.ZipFile(self.out / "feedback.zip") as archive:
            self.assertEqual(archive.namelist(), ["a_101_9001_feedback.zip"])
            with zipfile.ZipFile(archive.open("a_101_9001_feedback.zip")) as inner:
                self.assertIn(b"5 of 5", inner.read("feedback.txt"))
        self.assertIn("cannot reach", self.notes()["b"])

    def test_what_canvas_will_do_is_said(self):
        self.submit({"red_101_9001_sums.py": RIGHT})
        roster = "Student,ID,Section,group,Final Grade (7)\nPoints Possible,,,,100.000\n"
        roster += 'Ann,101,A,Red,\nBo,102,A,Red,\n"Student, Test",999,A,,\n'
        self.grade(*self.assign("late_penalty = 10", roster, "student,points,seen\nBo,1,yes\n"))
        self.assertEqual(list(self.notes()), ["Ann", "Bo"])
        self.assertRegex(self.notes()["Ann"], "^the members of Red .* the last one's")
        self.assertIn("6 is above the maximum of 5", self.notes()["Bo"])
        self.assertEqual(self.imported()[2:], [])
        self.assertRegex(self.printed, "(?s)will skip the column 'Final Grade.*own late policy")

    def test_folders_named_by_id_never_get_a_groups_mark_in_silence(self):
        self.submit({"1/sums.py": RIGHT, "2/sums.py": HALF})
        roster = "Student,ID,Section,group,HW (7)\nPoints Possible,,,,5\n"
        roster += "Ann,1,A,1,\nBo,2,A,1,\nCy,3,A,2,\n"
        self.assertEqual(self.finals(*self.assign("", roster)), {"Ann": "5", "Bo": "2", "Cy": "0"})
        self.assertEqual(self.imported()[2:], [])
        self.assertIn("fits both Bo 2 and the group 2", self.notes()["Bo"])
        for decided, marks in [("1/,,yes\n2/,,yes", "52"), ("1/,group,\n2/,group,", "552")]:
            self.grade(*self.assign("", roster, f"student,use,seen\n{decided}\n"))
            self.assertEqual([line[3] for line in self.imported()[2:]], list(marks))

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
                ("3", "", "5", "3/ matches nobod"),
                ("Ann Lee", "", "5", "Ann Lee/ is not "),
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
        _, printed = self.kata(
            "autograder", "a.zip", *self.assign("late_penalty = 5\n[weights]\nsums = 0.7")
        )
        self.assertIn("late_penalty has no effect in the autograder", printed)
        with zipfile.ZipFile(self.scratch / "a.zip") as archive:
            archive.extractall(self.scratch / "source")
        write(self.scratch / "submission/sums.py", answer("return 0"))
        self.kata("gradescope", self.scratch, root=self.scratch / "source")
        tests = json.loads((self.scratch / "results/results.json").read_bytes())["tests"]
        self.assertEqual([(t["score"], t["max_score"]) for t in tests], [(0, 1.4), (2.1, 2.1)])

    def test_a_setting_that_cannot_take_effect_is_named(self):
        self.submit({"ann/sums.py": RIGHT})
        write(self.scratch / "week/adjustments.csv", "student,points\nann,1\n")
        self.grade(*self.assign('late_penalty = 5\ncolumn = "HW"'))
        named = re.findall(r"Warning: \W*(\w+)", self.printed)
        self.assertEqual(named, ["week", "late_penalty", "column"])
        self.assertIn("No adjustments were read", self.printed)
        self.assertEqual(self.finals("--adjustments", "week/adjustments.csv"), {"ann": "6"})
        self.assertRegex(self.printed, r"Adjustments: 1 line from week.adjustments.csv")

    def test_an_edited_scheduler_gets_a_warning(self):
        self.submit({"ann/sums.py": RIGHT})
        write(self.root / "scheduler.py", (self.root / "scheduler.py").read_bytes() + b"A = 1\n")
        for command in ["grade class --out out", "handout a.zip", "autograder b.zip"]:
            self.assertIn("Warning: scheduler.py has been edited", self.kata(*command.split())[1])

    def test_each_bad_setting_is_named_before_anything_runs(self):
        self.submit({"ann_101_1_sums.py": self.counted(), "ann_102_2_sums.py": RIGHT})
        self.add_exercise("08_checklist", part=2, checklist="")
        essay = 'exercises = ["checklist"]\nwritten_points = 4'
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
            (["", None, "student,written\n101,1\n"], "needs `written_points`"),
            ([essay, None, "student,written\n101,4.5\n"], "from 0 to 4"),
            ([essay, None, "student,written\n101,1\n0101,2\n"], "line 2 and .*line 3.*one total"),
            (["", None, "student,late\n101,yes\n101,no\n"], "line 2 and .*line 3 disagree"),
            (["", None, "student,points\n(everyone),1\n"], "only written, seen and reason"),
            (["written_points = 4"], "none of these exercises has written answers"),
            (['adjustments = "absent.csv"'], "there is no file .*absent.csv"),
            (["written_points = -1"], "written_points: -1"),
            (["", None, "student,seen\n101,x\n"], "yes or no"),
            (["", None, "student,use\nann_101_1_sums.py,Zed\n"], "'Zed' fits nobody"),
            (["", None, "student,late\n101,maybe\n"], "yes or no"),
            (["", None, 'student,reason\n101,"Good\n102,Bad\n'], "quotation mark"),
        ]:
            with self.subTest(cause):
                self.refused(self.assign(*arguments), cause)

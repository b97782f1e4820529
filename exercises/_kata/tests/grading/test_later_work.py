"""Several downloads: resubmissions, work that came by email, and the teacher's repairs."""

from exercises._kata.tests.grading.classroom import CANVAS, Week, zipped
from exercises._kata.tests.toy import RIGHT, STARTER, answer, write

HALF = answer(halve="return 0")


class LaterWork(Week):
    def rows(self, *options):
        return {row["student"]: (row["total"], row["late"]) for row in self.grade(*options)}

    def test_real_work_replaces_one_answer_and_the_others_stay(self):
        for who in ["a_101", "b_102", "c_103", "d_104"]:
            self.submit({f"{who}_1{who[2:]}_sums.py": HALF, f"{who}_2{who[2:]}_extra.py": RIGHT})
        second = {"a_LATE_101_9001_sums-1.py": RIGHT, "b_LATE_102_9002_sums.py": HALF}
        second |= {"c_LATE_103_9003_sums.py": STARTER, "c_LATE_103_9004_extra.py": ""}
        self.send_later("second", second | {"d_105_9005_sums.py": RIGHT})
        found = [(r["student_id"], r["total"], r["late"]) for r in self.grade("--all")]
        expected = [("101", "10", "yes"), ("102", "7", ""), ("103", "7", ""), ("104", "7", "")]
        self.assertEqual(found, [*expected, ("105", "5", "")])  # a namesake is someone else
        self.assertRegex(self.notes()["a"], "^second/a_LATE.* replaces the earlier a_101_1101")
        self.assertEqual(self.notes()["b"], "")
        self.assertIn("a_101_9001_feedback.txt", self.feedback())

    def test_a_repair_makes_nobody_late_and_nobody_punctual(self):
        self.submit({"leeann_101_9001_sums.py": "def double(", "wubo_LATE_102_9002_sums.py": HALF})
        self.submit({"awaycy_LATE_103_9003_work.rar": ""})
        repairs = dict.fromkeys(["101/sums.py", "Wu Bo/sums.py", "103/sums.py"], RIGHT)
        self.send_later("fixes", repairs)
        self.assertEqual(list(self.rows().values()), [("5", "yes"), ("5", ""), ("5", "yes")])
        self.assertIn("Read fixes as folders: 3 students", self.printed)
        self.assertIn("Nothing left to decide", self.printed)

    def test_emailed_work_finds_its_student_on_the_roster(self):
        self.submit({"leeann_101_9001_sums.py": RIGHT})
        write(self.scratch / "caway.zip", zipped({"sums.py": HALF}))
        self.later = ["caway.zip"]
        rows = self.rows(*self.assign('column = "HW 2"\nlayout = "canvas"', CANVAS))
        self.assertEqual((len(rows), rows["Away, Cy"]), (5, ("2", "")))

    def test_a_repair_under_a_mistyped_id_is_a_decision(self):
        self.submit({"a_101_9001_sums.py": HALF})
        self.send_later("fixes", {"110/sums.py": RIGHT})
        self.assertEqual(self.rows(), {"110": ("5", ""), "a": ("2", "")})
        self.assertIn("Open decisions: 1", self.printed)
        options = self.assign("", None, "student,use\nfixes/110/,101\n")
        self.assertEqual(self.rows(*options), {"a": ("5", "")})

    def test_a_repair_for_one_member_of_a_group_is_a_decision(self):
        self.submit({"red_101_9001_sums.py": HALF})
        self.send_later("fixes", {"101/sums.py": RIGHT})
        roster = "student,student_id,group\nAnn,101,Red\nBo,102,Red\n"
        self.assertEqual(self.finals(*self.assign("", roster)), {"Ann": "5", "Bo": "2"})
        self.assertIn("not for the rest of the group Red", self.notes()["Ann"])
        options = self.assign("", roster, "student,use\nfixes/101/,group\n")
        self.assertEqual(self.finals(*options), {"Ann": "5", "Bo": "5"})

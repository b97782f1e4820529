"""A roster and the names in a download go in. Who sent each submission comes out."""

import tempfile
import unittest
from pathlib import Path

from exercises._kata.course import Course
from exercises._kata.grading.download.submissions import open_download
from exercises._kata.grading.roster.matching import match
from exercises._kata.grading.roster.people import read_roster
from exercises._kata.tests.grading.classroom import zipped
from exercises._kata.tests.toy import ROOT, write

COURSE = Course(ROOT)
PLAIN = """\
student,student_id,email,group
Ann Lee,1001,alee,
"Wu, Bo",1002,bwu,Red
José Núñez,0007,1001,Red
Cy Oak,1004,,
Cy Oak,1005,,
Di O'Neil,1,,2
Ed Fox,2,,1
Fay Ray,3,,Ann & Bob
Gus Orr,4,,Lab 2.1
Hal Day,5,,Lab 21
Ida May,6,,R&D
Jo Nix,8,,R.D.
"""
MOODLE = """\
Identifier,Full name,Group,Grade,Maximum grade,Last modified (grade)
Participant 501,Ann Lee,Team 1,,10,-
Participant 42,Bo Wu,,,10,-
"""
TIME = "attempt_2026-03-01-10-00-00"
# The roster, a name in the download, the ids that it is matched with, and the note on that.
CASES = [
    (PLAIN, "1001/", ["1001"], None),
    (PLAIN, "7/", ["0007"], None),
    (PLAIN, "bwu/", ["1002"], None),
    (PLAIN, "lee ann/", ["1001"], None),
    (PLAIN, "Bo Wu/", ["1002"], None),
    (PLAIN, "jose nunez/", ["0007"], None),
    (PLAIN, "Red/", ["0007", "1002"], None),
    (PLAIN, "Cy Oak/", [], "name_not_unique"),
    (PLAIN, "Zed/", [], "not_on_roster"),
    (PLAIN, "oakcy_1005_9001_", ["1005"], None),
    (PLAIN, "blue_1001_9001_", ["1001"], "other_name"),
    (PLAIN, f"HW_1001_{TIME}_", ["0007"], "no_receipt"),  # Blackboard gives the school's id
    (PLAIN, "Bo Wu_1001_assignsubmission_file/", ["1002"], None),  # Moodle's number is no user id
    (PLAIN, "1/", ["1"], "person_or_group"),
    (PLAIN, "Di O#039;Neil_77_assignsubmission_file/", ["1"], None),
    (PLAIN, "Ann amp; Bob_77_assignsubmission_file/", ["3"], None),
    (PLAIN, "nezjos_7_9001_", ["0007"], None),
    (PLAIN, "lab21_4_9001_", ["4"], None),  # the sender tells the two groups apart
    (PLAIN, "lab21_5_9001_", ["5"], None),
    (PLAIN, "rd/", [], "name_not_unique"),
    (PLAIN.replace("student_id", "Student Id"), "1001/", ["1001"], None),
    (MOODLE, "Participant_501_assignsubmission_file/", ["501"], None),
    (MOODLE, "Team 1_42_assignsubmission_file/", ["501"], None),
    (MOODLE, "Bo Wu_77_assignsubmission_file/", ["42"], "matched_by_name"),
]


class Matching(unittest.TestCase):
    def matched(self, roster, names):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        write(scratch / "roster.csv", roster)
        write(scratch / "class.zip", zipped({f"{name}fifo.py": "" for name in names}))
        with open_download(scratch / "class.zip", COURSE) as download:
            students = match([download], read_roster(scratch / "roster.csv", None), [])
        return [student for student in students if student.submissions]

    def test_each_way_to_name_a_student(self):
        for roster, name, ids, kind in CASES:
            with self.subTest(name):
                students = self.matched(roster, [name])
                self.assertEqual([each.who.student_id for each in students if each.person], ids)
                kinds = [note.kind for note in students[0].submissions[0].notes]
                is_alone = ids in (["0007"], ["1002"])  # one member of Red, and no other
                self.assertEqual(kinds, [kind] * bool(kind) + ["one_member"] * is_alone)

    def test_two_submissions_of_one_person_are_both_kept(self):
        students = self.matched(PLAIN, ["7/", "007/"])
        self.assertEqual([bool(each.rival_of) for each in students], [True, True])

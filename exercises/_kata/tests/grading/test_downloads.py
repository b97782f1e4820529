"""Downloads that are easy to misread. Each gives the right files, or says what is wrong."""

import json

from exercises._kata.course import Course, UsageError
from exercises._kata.grading.assignment import Assignment
from exercises._kata.grading.grade import read_class
from exercises._kata.grading.last_run import LastRun
from exercises._kata.grading.notes import texts
from exercises._kata.grading.output.feedback import feedback_text
from exercises._kata.tests.grading.classroom import Classroom, zipped
from exercises._kata.tests.toy import RIGHT, ROOT, STARTER, answer, printed_by, write

HALF = answer(halve="return 0")
UUID = "0b1e5f52-7c1d-4a53-9d53-6f0a3c9e8b77"
TIME = "attempt_2026-03-01-10-00-00"
METADATA = """\
---
submission_1:
  :submitters:
  - :name: Ann O'Lee
    :sid: '2026001'
    :email: ann@example.org
  :history:
  - :id: 9
    :submitters:
    - :name: Someone Else
submission_2:
  :submitters:
  - :name: 'Bob: the second'
    :sid: '2026002'
  - :name: "Zo\\u00EB"
    :sid:
submission_3:
  :submitters:
  - :name: Cy
"""


class Downloads(Classroom):
    def download(self, files):
        write(self.scratch / "class.zip", zipped(files))
        return self.scratch / "class.zip"

    def read(self, files, layout=None):
        """The rows, with their early notes. Nothing is run."""
        assignment = Assignment([self.sums], layout=layout)
        arguments = Course(self.root), assignment, [self.download(files)], LastRun()
        book, self.printed = printed_by(read_class, *arguments)
        return book.rows

    def rows(self, files, layout=None):
        """Each student's name and id, and the file that would be graded."""
        rows = self.read(files, layout)
        return [(row.student.who.name, row.student.who.student_id, graded(row)) for row in rows]

    def refusal(self, files):
        with self.assertRaises(UsageError) as caught:
            self.read(files)
        return str(caught.exception)

    def expect(self, files, expected):
        """`expected` has each student's graded file, and a pattern for their notes."""
        rows = self.read(files)
        self.assertEqual([row.student.who.name for row in rows], sorted(expected))
        for row in rows:
            with self.subTest(row.student.who.name):
                source, note = expected[row.student.who.name]
                self.assertEqual(graded(row), source, noted(row))
                self.assertRegex(noted(row), note)
        return rows


def graded(row):
    found = row.answers.files.get("sums.py")
    return found and found.content.decode("utf-8")


def noted(row):
    return " | ".join(texts(row.notes, "teacher"))


class Answers(Downloads):
    def test_rival_files(self):
        files = {"a/sums.py": STARTER, "a/sums_mine.py": RIGHT}
        files |= {"b/sums.py": HALF, "b/sums_v2.py": RIGHT}
        files |= {"c/sums.py": "# by Cy\n" + STARTER.replace("\n", "\r\n")}
        files |= {"d/week2/sums.py": STARTER, "d/week2 (1)/sums.py": RIGHT}
        files |= {"e/one.py": HALF, "e/two.py": RIGHT}
        files |= {"f/sums.py": "", "f/work.py": RIGHT}
        expected = {
            "a": (RIGHT, "graded sums_mine.py as sums.py"),
            "b": (HALF, "provisionally.*sums.py, sums_v2.py"),
            "c": (files["c/sums.py"], "only the starter was handed in: sums.py"),
            "d": (RIGHT, "untouched starter week2/sums.py"),
            "e": (None, "not graded.*one.py, two.py"),
            "f": (RIGHT, "work.py, sums.py"),
        }
        rows = self.expect(files, expected)
        self.assertIn("You handed in only the starter", feedback_text(rows[2], None))

    def test_odd_names_are_graded_or_named(self):
        graded = [
            "01_sums.py",
            "sums.py.txt",
            "sums 2.py",
            "sums（1）.py",
            "Solutions/sums.py",
            "a",
        ]
        notebook = json.dumps({"cells": [{"source": RIGHT}]})
        others = {"sums.ipynb": notebook, "hw.rar": "Rar!", "report.md": f"```\n{RIGHT}```"}
        files, expected = {}, {}
        for number, name in enumerate([*graded, *others]):
            files[f"s{number}/{name}"] = others.get(name, RIGHT)
            expected[f"s{number}"] = (None if name in others else RIGHT, name)
        self.expect(files, expected)

    def test_the_courses_files_and_other_answers_are_no_candidates(self):
        names = ["solutions/01_sums/sums.py", "test_sums.py", "scheduler.py", "extra.py"]
        names += ["exercises/07_later/later.py", ".kata/sums.py"]
        files = {f"s{number}/{name}": RIGHT for number, name in enumerate(names)}
        self.expect(files, {name[:2]: (None, "missing: sums.py") for name in files})

    def test_only_a_changed_scheduler_gets_a_note(self):
        core = (ROOT / "scheduler.py").read_bytes()
        files = {"a/sums.py": RIGHT, "a/scheduler.py": b"# read on Monday\n" + core}
        files |= {"b/sums.py": RIGHT, "b/scheduler.py": core + b"LIMIT = 1\n"}
        self.expect(files, {"a": (RIGHT, "^$"), "b": (RIGHT, "scheduler.py was changed")})

    def test_no_file_is_run_to_identify_it_or_in_a_dry_run(self):
        source = self.download({"a/x.py": self.counted(), "b/sums.py": STARTER, "list.csv": ""})
        before = sorted(self.scratch.rglob("*"))
        status, printed = self.kata("grade", source, "--dry-run", "--out", self.out)
        self.assertEqual((status, sorted(self.scratch.rglob("*"))), (0, before))
        for part in [
            "Read as folders: 2 students",
            "sums.py: x.py",
            "only the starter",
            "list.csv",
        ]:
            self.assertIn(part, printed)


class Layouts(Downloads):
    def test_canvas_rivals_and_lateness(self):
        files = {"a_101_9001_sums.py": RIGHT, "a_LATE_101_9002_sums (1).py": STARTER}
        files |= {"b_102_9003_sums.py": RIGHT, "b_LATE_102_9004_sums-1.py": HALF}
        files |= {"c_103_9005_sums.py": RIGHT, "c_LATE_103_9006_notes.pdf": ""}
        expected = {
            "a": (RIGHT, "starter"),
            "b": (HALF, "9004_sums-1.py, b_102_9003"),
            "c": (RIGHT, "^$"),
        }
        self.assertEqual([row.late for row in self.expect(files, expected)], [False, True, False])
        self.assertIn("Read as Canvas: 3 students", self.printed)

    def test_canvas_names(self):
        names = ["team_1_103_9003_sums.py", "team_2_LATE_104_9004_sums.py", "team_3_107_text.html"]
        names += [f"ann_101_9001_sums-{UUID}.py", "bob_102_9002_2023002_sums.py"]
        names += ["LATE_anon_aB3x9_9005_sums.py", "anon_12345_9006_01_sums.py"]
        self.assertEqual(
            self.rows({name: RIGHT if name.endswith(".py") else "<p>" for name in names}),
            [("ann", "101", RIGHT), ("anon_12345", "12345", RIGHT), ("anon_aB3x9", "aB3x9", RIGHT)]
            + [("bob", "102", RIGHT), ("team_1", "103", RIGHT), ("team_2", "104", RIGHT)]
            + [("team_3", "107", None)],
        )

    def test_moodle(self):
        names = ["Default group_assignsubmission_file_sums.py"]
        names += ["Team 1_42_assignsubmission_file_hw_1_2_sums.py"]
        expected = [("Default group", "", RIGHT), ("Team 1", "42", RIGHT)]
        self.assertEqual(self.rows(dict.fromkeys(names, RIGHT)), expected)

    def test_blackboard(self):
        files = {f"HW_2_2026001_{TIME}.txt": "Name: Ann Lee (2026001)\r\nAssignment: HW_2"}
        files |= {f"HW_2_b_wu_{TIME}.txt": "姓名：Bo (Bob) Wu (b_wu)"}
        files |= {f"HW_2_{who}_{TIME}_sums.py": RIGHT for who in ["2026001", "b_wu", "=c_d"]}
        expected = [
            ("=c_d", "=c_d", RIGHT),
            ("Ann Lee", "2026001", RIGHT),
            ("Bo (Bob) Wu", "b_wu", RIGHT),
        ]
        self.assertEqual(self.rows(files), expected)

    def test_brightspace_keeps_namesakes_apart(self):
        files = {"index.html": "", "1-5 - Ann Lee - Wu - Mar 1, 2026 926 PM/sums.py": RIGHT}
        files |= {"2-5 - Ann Lee - Wu - Mar 2, 2026 1026 AM/sums.py": HALF}
        self.assertEqual(
            self.rows(files), [("Ann Lee - Wu", "", RIGHT), ("Ann Lee - Wu", "", HALF)]
        )
        self.assertNotIn("index.html", self.printed)

    def test_brightspaces_flat_names_and_second_uploads(self):
        files = {"1-5 - Ann Lee - Wu - Mar 1, 2026 926 PM - my - sums.py": RIGHT}
        files |= {"2-5 - Bo - Mar 1, 2026 126 PM/sums.py": RIGHT}
        files |= {"2-5 - Bo - Mar 1, 2026 1230 PM/sums.py": HALF}
        files |= {"3-5 - Cy - Feb 9, 2026 900 AM - sums.py": HALF}
        files |= {"3-5 - Cy - Apr 1, 2026 900 AM - sums.py": RIGHT}
        expected = {
            "Ann Lee - Wu": (RIGHT, "my - sums.py"),
            "Bo": (RIGHT, "126 PM.* provisionally"),
        }
        self.expect(files, expected | {"Cy": (RIGHT, "Apr.* provisionally")})

    def test_two_downloads_in_one_folder(self):
        first = zipped({"a_101_9001_sums.py": HALF, "b_102_9002_sums.py": RIGHT})
        files = {"first.zip": first, "second.zip": zipped({"a_101_9003_sums.py": RIGHT})}
        self.assertRegex(self.refusal(files), "first.zip looks like a Canvas download.*Name each")

    def test_gradescope(self):
        files = {"submission_metadata.yml": METADATA, "submission_1/sums.py": RIGHT}
        files |= {"submission_2/sums.py": HALF, "submission_4/sums.py": RIGHT}
        self.assertEqual(
            self.rows({f"assignment_77_export/{name}": files[name] for name in files}),
            [
                ("Ann O'Lee", "2026001", RIGHT),
                ("Bob: the second", "2026002", HALF),
                ("Cy", "", None),
            ]
            + [("submission_4", "", RIGHT), ("Zoë", "", HALF)],
        )
        self.grade(source=self.download(files))
        self.assertEqual(len(list(self.out.glob("graded/*/sums.py"))), 3)  # the group's once

    def test_backslashes_in_a_name_and_between_folders(self):
        files = {"NORTH\\s1/sums.py": RIGHT, "NORTH\\s2/sums.py": HALF}
        self.assertEqual(self.rows(files), [("NORTH\\s1", "", RIGHT), ("NORTH\\s2", "", HALF)])
        files = {"s1\\sums.py": RIGHT, "s2\\sums.py": HALF}
        self.assertEqual(self.rows(files), [("s1", "", RIGHT), ("s2", "", HALF)])

    def test_zips_that_only_look_like_canvas(self):
        files = {f"hw_1_202300{n}_s{n}.zip": zipped({"sums.py": RIGHT}) for n in [2, 3]}
        self.assertRegex(self.refusal(files), "'hw' .* hw_1_2023002_s2.zip.*--layout folders")
        expected = [("hw_1_2023002_s2", "", RIGHT), ("hw_1_2023003_s3", "", RIGHT)]
        self.assertEqual(self.rows(files, "folders"), expected)
        self.assertEqual(self.rows(files, "canvas"), [("hw", "1", RIGHT)])

    def test_sections(self):
        files = {f"section{name}/sums.py": RIGHT for name in ["A/s1", "A/s2", "B/s3"]}
        self.assertRegex(self.refusal(files), "'sectionA' looks like several people: s1, s2")
        rows = self.read(files | {"zed/sums.py": RIGHT})
        self.assertIn("one person's: s1, s2", noted(rows[0]))

    def test_two_layouts(self):
        files = {"a_101_9001_sums.py": RIGHT, "B_5_assignsubmission_file/sums.py": RIGHT}
        self.assertRegex(self.refusal(files), "moodle .*B_5.* canvas .*a_101.*--layout")
        self.assertEqual(self.rows(files, "moodle"), [("B", "5", RIGHT)])
        self.assertIn("Not placed, and so not graded: a_101_9001_sums.py", self.printed)

    def test_a_folder_added_to_a_platforms_download(self):
        files = {f"{name}_sums.py": RIGHT for name in ["a_101_9001", "b_102_9002"]}
        files |= {"zed/sums.py": RIGHT, "rubric/marks.txt": ""}
        self.expect(
            files, {"a": (RIGHT, "^$"), "b": (RIGHT, "^$"), "zed": (RIGHT, "check whose it is")}
        )
        self.assertIn("rubric/marks.txt", self.printed)

    def test_one_students_folders_are_not_taken_for_students(self):
        files = {"ann/week2/sums.py": STARTER, "ann/week2 (1)/sums.py": RIGHT}
        self.assertEqual(self.rows(files), [("ann", "", RIGHT)])
        self.assertEqual(self.rows({"class/ann/mine.py": RIGHT}), [("ann", "", RIGHT)])

"""Weeks with a history, through the whole command: examples for each rule of the guide."""

import shutil
import sys
import unittest
from pathlib import Path

from exercises._kata.grading.csv_files import write_csv
from exercises._kata.grading.platforms.canvas import TOTAL
from exercises._kata.tests.grading.classroom import read_csv, zipped
from exercises._kata.tests.grading.test_decisions import ESSAY, HALF, SETTINGS, Deciding
from exercises._kata.tests.toy import RIGHT, STARTER, answer, write

BROKEN = "def double("
ANN, BOB = "leeann_101_9001_sums.py", "raybob_102_9002_sums.py"


def canvas(most=5, marks=("", ""), group=""):
    roster = f"Student,ID,Section,group,HW (7)\nPoints Possible,,,,{most}\n"
    return f'{roster}"Lee, Ann",101,A,{group},{marks[0]}\n"Ray, Bob",102,A,{group},{marks[1]}\n'


class History(Deciding):
    def start(self, files, settings="", roster=None):
        self.submit(files)
        self.options = self.assign(settings, roster or canvas())
        self.grade(*self.options)

    def sent(self):
        """Grade again, and return what Canvas gets."""
        self.regrade()
        return {line[1]: line[3] for line in self.imported()[2:]}

    def save(self, lines, path):
        write_csv(path, [lines[0], *(line.values() for line in lines)])

    def add(self, **cells):
        blank = dict.fromkeys(["student", "name", "question", "points", "written"], "")
        blank |= dict.fromkeys(["late", "use", "seen", "reason", "task"], "")
        self.save([*read_csv(self.file), blank | cells], self.file)

    def reply(self, question, **cells):
        lines = read_csv(self.file)
        place = max(n for n, line in enumerate(lines) if question in line["question"])
        lines[place] |= cells
        self.save(lines, self.file)

    def asked(self):
        return [(line["student"], line["question"].split("?")[0]) for line in self.open_lines()]


class Order(History):
    def test_a_members_written_mark_beats_the_groups_in_any_order(self):
        self.start({"red_102_9001_checklist.py": ESSAY}, SETTINGS, canvas(20, group="Red"))
        self.reply("written answers", written="9")
        self.add(student="101", written="2")
        self.assertEqual(self.sent(), {})
        self.reply("for each member", seen="yes")
        self.assertEqual(self.sent(), {"101": "7", "102": "14"})
        self.save(read_csv(self.file)[::-1], self.file)
        self.assertEqual(self.sent(), {"101": "7", "102": "14"})

    def test_the_choice_among_todays_files_counts_in_any_order(self):
        self.start({ANN: BROKEN, "leeann_101_9002_sums_v2.py": HALF})
        self.reply("Which file", use="sums_v2.py")
        self.assertEqual(self.sent(), {"101": "2"})
        self.send_later("fixes", {"101/sums.py": RIGHT})
        self.assertEqual(self.sent(), {})
        self.reply("Which file", use="fixes/101/sums.py")
        self.assertEqual(self.sent(), {"101": "5"})
        self.save(read_csv(self.file)[::-1], self.file)
        self.assertEqual(self.sent(), {"101": "5"})


class Uploads(History):
    def test_a_second_download_does_not_undo_a_repair(self):
        self.send_later("fixes", {"101/sums.py": RIGHT})
        self.start({ANN: BROKEN})
        self.send_later("second", {ANN: BROKEN, BOB: RIGHT})
        self.assertEqual(self.sent(), {"101": "5", "102": "5"})
        self.send_later("third", {"leeann_LATE_101_9003_hw.zip": zipped({"sums.py": BROKEN})})
        self.assertEqual((self.sent(), self.asked()), ({"101": "5", "102": "5"}, []))

    def test_a_repair_does_not_hide_a_resubmission(self):
        self.send_later("fixes", {"101/sums.py": HALF})
        self.start({ANN: BROKEN, BOB: RIGHT})
        (self.folder / ANN).unlink()
        self.submit({"leeann_101_9003_sums.py": RIGHT})
        for _ in range(2):
            self.assertEqual(self.sent(), {"102": "5"})
        self.reply("Which file", use="sums.py")
        self.assertEqual(self.sent(), {"101": "5", "102": "5"})

    def test_the_platforms_order_beats_the_commands(self):
        self.send_later("earlier", {ANN: HALF})
        self.start({"leeann_101_9003_sums.py": RIGHT})
        self.assertEqual(self.sent(), {"101": "5"})

    def test_a_student_may_go_back_to_an_earlier_file(self):
        name = "Ann_1_assignsubmission_file/sums.py"
        self.submit({name: RIGHT})
        self.send_later("second", {name: HALF})
        self.send_later("third", {name: RIGHT})
        self.assertEqual(self.marks(), [("Ann", "5")])

    def test_a_late_file_that_changes_nothing_makes_nobody_late(self):
        late = zipped({"sums.py": f"# Sorry\n{RIGHT}", "extra.py": STARTER})
        self.send_later("second", {"leeann_LATE_101_9003_hw.zip": late})
        self.start({ANN: RIGHT}, 'exercises = ["sums", "extra"]\nlate_penalty = 50', canvas(10))
        self.assertEqual(self.sent(), {"101": "5"})

    def test_nor_does_it_in_moodles_worksheet(self):
        sheet = "Identifier,Full name,Status,Grade,Maximum grade,Last modified (grade)\n"
        sheet += "Participant 1,Ann,Submitted for grading{},,5,-\n"
        self.submit({"Ann_1_assignsubmission_file/sums.py": RIGHT})
        for status in ["", " - 2 days late", " - 2 days late"]:
            options = self.assign("late_penalty = 50", sheet.format(status))
            self.assertEqual(self.finals(*options), {"Ann": "5"})


class Ties(History):
    def test_an_appeal_and_a_resubmission_do_not_add_up(self):
        self.start({ANN: BROKEN, BOB: RIGHT})
        self.add(student="101", points="3", reason="appeal")
        self.assertEqual(self.sent()["101"], "3")
        self.send_later("second", {"leeann_101_9003_sums-1.py": RIGHT})
        self.assertEqual(self.sent(), {"102": "5"})
        self.reply("still count", points="0")
        self.assertEqual((self.sent()["101"], self.asked()), ("5", []))
        self.assertNotIn("appeal", self.feedback()["leeann_101_9003_feedback.txt"])

    def test_a_line_is_remembered_while_its_file_is_left_out(self):
        self.start({ANN: BROKEN})
        write(self.scratch / "mine.csv", "student,points\n101,3\n")
        self.grade(*self.options, "--adjustments", "mine.csv")
        self.send_later("second", {"leeann_101_9003_sums-1.py": HALF})
        self.grade(*self.options)
        self.grade(*self.options, "--adjustments", "mine.csv")
        self.assertIn("the work has changed since", self.notes()["Lee, Ann"])

    def test_a_line_with_no_code_is_about_the_report_that_was_read(self):
        self.start({"leeann_101_9001_checklist.py": ESSAY}, SETTINGS, canvas(20))
        write(self.file, "student,written\n101,0\n")
        better = ESSAY.replace("Heaps", "A full answer")
        self.send_later("second", {"leeann_101_9003_checklist.py": better})
        self.assertEqual(self.sent(), {})
        self.assertIn("have changed since you gave them 0", self.notes()["Lee, Ann"])


class Answers(History):
    def test_seen_does_not_close_a_question_that_needs_a_mark(self):
        self.start({"leeann_101_9001_checklist.py": ESSAY}, SETTINGS, canvas(20))
        self.reply("written answers", seen="yes")
        self.assertEqual(self.sent(), {})
        self.assertRegex(self.printed, "Refused: the line for 101 with seen = yes.* needs written")
        self.reply("written answers", written="7")
        self.assertEqual(self.sent(), {"101": "12"})

    def test_points_beside_another_question_are_never_counted(self):
        self.start({"leeann_101_9001_hw.zip": zipped({"a.py": RIGHT, "b.py": HALF})})
        self.reply("Which file", points="3", seen="yes")
        self.assertEqual(self.sent(), {})
        self.send_later("fixes", {"101/sums.py": RIGHT})
        self.assertEqual(self.sent(), {"101": "5"})
        self.assertRegex(self.printed, "Refused: .*points = 3.* takes no number under points")

    def test_no_work_in_an_archive_still_needs_a_mark(self):
        self.start({"leeann_101_9001_work.rar": "", BOB: RIGHT})
        self.reply("could not be graded", seen="yes")
        self.sent()
        self.assertEqual(self.asked(), [("101", "What does a student with no work get")])

    def test_a_mark_above_the_maximum_is_asked_about_once(self):
        self.start({ANN: RIGHT, BOB: RIGHT})
        self.add(student="101", points="1")
        self.assertEqual(self.sent(), {"102": "5"})
        self.reply("above the maximum", seen="yes")
        for _ in range(2):
            self.assertEqual((self.sent()["101"], self.asked()), ("6", []))

    def test_whatever_keeps_a_mark_out_is_asked_about(self):
        self.start({ANN: RIGHT, BOB: RIGHT}, "[weights]\nsums = 0")
        self.assertEqual({title for _, title in self.asked()}, {"May the platform get no mark"})


class NotTheStudents(History):
    def break_a_test(self):
        tests = self.sums.folder / "test_sums.py"
        write(tests, tests.read_bytes() + b"\n    def test_hidden(self):\n        misspelt()\n")

    def test_a_test_that_fails_on_the_solution_stops_each_command(self):
        self.submit({ANN: RIGHT})
        self.break_a_test()
        for command in ["grade class --out out", "handout a.zip", "autograder a.zip"]:
            status, printed = self.kata(*command.split())
            self.assertEqual(status, 2)
            self.assertIn("test_sums.Task2Halve.test_hidden fails on the solution", printed)
        self.assertEqual([*self.scratch.glob("a.zip"), *self.out.glob("[!.]*")], [])

    def test_without_solutions_an_error_outside_the_answer_is_a_question(self):
        self.break_a_test()
        shutil.rmtree(self.root / "solutions")
        self.start({ANN: RIGHT, BOB: answer(halve="misspelt()")})
        self.assertEqual(self.sent(), {"102": "2"})
        self.assertIn("test_hidden may be wrong", self.notes()["Lee, Ann"])

    @unittest.skipIf(sys.platform == "win32", "a killed process looks like one that ended itself")
    def test_a_process_that_is_killed_twice_is_a_question(self):
        self.start({ANN: answer(top="import signal; signal.raise_signal(9)"), BOB: RIGHT})
        self.assertEqual(self.asked(), [("101", "Is this failure the student's")])

    def test_an_edited_core_is_one_question_for_the_class(self):
        write(self.root / "scheduler.py", (self.root / "scheduler.py").read_bytes() + b"A = 1\n")
        self.start({ANN: RIGHT, BOB: RIGHT})
        self.assertEqual((self.sent(), [who for who, _ in self.asked()]), ({}, ["(everyone)"]))
        self.reply("scheduler.py", seen="yes")
        self.assertEqual(len(self.sent()), 2)


class WrittenZero(History):
    def test_any_sign_of_text_is_asked_about_with_a_link(self):
        blank = ESSAY.replace("Heaps", "")
        signs = {"checklist.py": f"{blank}# The heap holds the ready tasks\n"}
        files = {f"a/{name}": text for name, text in signs.items()}
        files |= {"b/checklist.py": f"{blank}SECOND = 'The heap holds the ready tasks'\n"}
        files |= {"c/checklist.py": blank, "c/answers.pdf": "%PDF", "d/checklist.py": blank}
        files |= {"e/checklist.py": blank, "e/text.html": "<script>", "f/sums.py": RIGHT}
        self.submit(files)
        self.options = self.assign(SETTINGS)
        self.grade(*self.options)
        self.assertEqual([who for who, _ in self.asked()], [*"abce", "(everyone)"])
        report = (self.out / "report.html").read_text(encoding="utf-8")
        for link, content in {"003_c/1.pdf": b"%PDF", "005_e/1.txt": b"<script>"}.items():
            self.assertIn(f'href="graded/{link}"', report)
            self.assertEqual((self.out / "graded" / link).read_bytes(), content)
        self.decide(written="0")
        self.assertEqual([who for who, _ in self.asked()], [*"abce"])
        feedback = (self.out / "feedback/004_d.txt").read_text(encoding="utf-8")
        self.assertIn("get 0, because none were found", feedback)

    def test_handout_refuses_written_points_with_nothing_to_write(self):
        status, printed = self.kata("handout", "a.zip", *self.assign("written_points = 5"))
        self.assertEqual((status, "has written answers" in printed), (2, True))


class Feedback(History):
    def test_the_groups_file_has_nothing_of_one_members_own(self):
        self.send_later("email", {"101/sums_resit.py": HALF})
        self.start({"red_102_9001_sums.py": RIGHT}, roster=canvas(group="Red"))
        self.assertIn("not for the rest of the group Red: Ray, Bob", self.notes()["Lee, Ann"])
        self.reply("Whose work", seen="yes")
        self.sent()
        [text] = self.feedback().values()
        self.assertRegex(text, "^Red: 5 of 5")
        self.assertNotRegex(text, "resit|Ann|Bob")
        self.assertRegex(self.printed, "cannot reach these.*: Lee, Ann 101\n")

    def test_work_that_was_sent_for_another_gets_no_reply(self):
        self.start({ANN: HALF})
        self.add(student=ANN, use="102")
        self.add(student="101", points="0", reason="Ann's own")
        self.regrade()
        self.assertEqual(self.feedback(), {})
        self.assertIn("Ray, Bob 102", (self.out / "report.html").read_text(encoding="utf-8"))
        self.assertRegex(self.printed, "cannot reach these.*Ray, Bob 102")


class Canvas(History):
    def test_its_own_penalty_is_not_taken_for_a_changed_mark(self):
        self.start({"leeann_LATE_101_9001_sums.py": RIGHT, BOB: RIGHT})
        self.options = self.assign("", canvas(marks=["4.50", "5"]))
        self.assertEqual((self.sent(), self.asked()), ({"101": "5", "102": "5"}, []))
        self.add(student="101", points="-1")
        self.sent()
        self.assertIn("Do not adjust it to the old mark", self.open_lines()[0]["question"])

    def test_not_assigned_is_like_excused_and_extra_credit_is_not_scaled(self):
        self.start({ANN: HALF}, roster=canvas("0.00", marks=["", "N/A"]))
        self.assertEqual((self.sent(), self.asked()), ({"101": "2"}, []))

    def test_only_a_totals_title_is_skipped(self):
        titles = [
            "Concurrent dispatcher - 10 points",
            "final score",
            "Final Score",
            "Override Grade",
        ]
        self.assertEqual([bool(TOTAL.search(each)) for each in titles], [False, False, True, True])


class FirstFormat(History):
    """first_format/ is what the first release of decisions.csv left, with nothing to decide."""

    def setUp(self):
        super().setUp()
        files = {"1/one.py": HALF, "1/two.py": RIGHT, "2/sums.py": HALF, "2/sums_v2.py": RIGHT}
        files |= {"3/sums.py": RIGHT, "03/sums.py": HALF, "guest/sums.py": RIGHT, "5/work.rar": ""}
        files |= {f"{who}/sums.py": HALF for who in ["6", "7", "Red"]}
        for who in {name.split("/")[0] for name in files}:
            files[f"{who}/checklist.py"] = ESSAY
        self.submit(files)
        roster = "Student,ID,Section,group,HW (7)\nPoints Possible,,,,40\n"
        for number in range(1, 13):
            roster += f"s{number},{number},A,{'Red' * (number > 10)},{'9' * (number == 6)}\n"
        self.options = self.assign(f"{SETTINGS}late_penalty = 50", roster)

    def open_the_old_folder(self):
        self.send_later("email", {"10/sums.py": HALF, "10/checklist.py": ESSAY})
        shutil.copytree(Path(__file__).with_name("first_format"), self.out)
        return {line[1]: line[3] for line in self.imported()[2:]}

    def test_it_gives_the_same_marks_and_no_question(self):
        before = self.open_the_old_folder()
        for _ in range(2):
            self.assertEqual((self.sent(), len(before)), (before, 11))
            self.assertIn("Nothing left to decide", self.printed)

    def test_its_lines_are_tied_to_the_work_at_once_and_later(self):
        self.open_the_old_folder()
        for student in ["7", "5"]:
            self.send_later(f"for{student}", {f"{student}/sums.py": RIGHT})
            self.assertNotIn(student, self.sent())
            self.assertIn("the work has changed since", self.notes()[f"s{student}"])

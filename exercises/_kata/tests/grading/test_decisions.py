"""decisions.csv, filled in as a teacher would, until nothing is left to decide."""

import ast
import csv
import io
import re
import string
import unittest

from exercises._kata.grading.notes import WORDING
from exercises._kata.package import runner_files
from exercises._kata.tests.grading.classroom import Week, as_excel_saves, read_csv
from exercises._kata.tests.toy import IN_FULL, RIGHT, answer, write

HALF = answer(halve="return 0")
ESSAY = answer(top="EXPLANATIONS = 'Heaps'\ndef explain(): ...")
SETTINGS = 'exercises = ["sums", "checklist"]\nwritten_points = 10\n'
REASON = '=HYPERLINK("x");+1, "as agreed"\nin class'
# For each kind of student: their files, the roster's mark, what the teacher writes on each of
# their lines, and the mark that is then imported. "{}" stands for the student's id.
KINDS = [
    ({"{}/sums.py": RIGHT}, "", [], "5"),
    ({"{}/sums.py": answer("input()")}, "", [], "3"),
    ({"{}/odd name.py": RIGHT}, "5.00", [], "5"),
    ({"{}/one.py": HALF, "{}/two.py": RIGHT}, "", [{"use": "two.py"}], "5"),
    ({"{}/sums.py": HALF, "{}/sums_v2.py": RIGHT}, "", [{"seen": "yes"}], "2"),
    ({"{}/sums.py": RIGHT, "0{}/sums.py": HALF}, "", [{"use": "0{}/"}], "2"),
    ({"guest{}/sums.py": RIGHT}, "", [{"use": "{}"}, {}], "5"),
    ({"{}/work.rar": ""}, "", [{"points": "2.5", "reason": REASON}, {"written": "0"}], "2.5"),
    ({}, "", [{"points": "0"}], "0"),
    ({"{}/test_sums.py": ""}, "", [{"seen": "yes"}], None),
    ({}, "EX", [], None),
    ({"{}/checklist.py": ESSAY}, "", [{"written": "7.5"}], "12.5"),
]


class Deciding(Week):
    def setUp(self):
        super().setUp()
        self.add_exercise("08_checklist", part=2, checklist="")
        write(self.root / "exercises/08_checklist/.starter/checklist.txt", "def explain(): ...")
        self.file = self.out / "decisions.csv"

    def open_lines(self):
        filled = ["points", "written", "late", "use", "seen", "reason"]
        return [line for line in read_csv(self.file) if not any(map(line.get, filled))]

    def save(self, lines, path):
        """As Excel does, which also turns a cell of digits into a number."""
        text = io.StringIO()
        writer = csv.DictWriter(text, list(lines[0]))
        writer.writeheader()
        for line in lines:
            label = line["student"]
            writer.writerow(
                line | {"student": f"{float(label):.11G}" if label.isdigit() else label}
            )
        write(path, as_excel_saves(text.getvalue()))

    def decide(self, **cells):
        """Fill in the last line where the file lies, and grade again."""
        *earlier, last = read_csv(self.file)
        self.save([*earlier, last | cells], self.file)
        return self.regrade()

    def regrade(self):
        return self.finals(*self.options, "--adjustments", self.file)


class WholeClass(Deciding):
    def test_a_class_of_200_with_every_kind_of_decision(self):
        roster = "Student,ID,Section,HW (7)\nPoints Possible,,,20\n"
        to_write, expected = {}, {}
        for number in range(200 if IN_FULL else 2 * len(KINDS)):
            files, old, lines, mark = KINDS[number % len(KINDS)]
            user = str(202600000000 + number if number % 2 else 1000 + number)
            roster += f"=Oak {number},{user},A,{old}\n"
            self.submit({name.format(user): content for name, content in files.items()})
            to_write[user] = [{k: v.format(user) for k, v in line.items()} for line in lines]
            expected |= {user: mark} if mark else {}
        self.grade(*self.assign(SETTINGS, roster))
        lines = read_csv(self.file)
        self.assertIn(f"Open decisions: {len(lines)}.", self.printed)
        asked = list(
            dict.fromkeys(re.search(r"\[(\w+) \w+\]$", line["question"])[1] for line in lines)
        )
        self.assertEqual(
            asked, ["whose", "submission", "file", "elsewhere", "absent", "essay", "blank"]
        )
        to_write["(everyone)"] = [{"written": "0"}]
        who = [re.search(r"\d+|\(everyone\)", line["student"])[0] for line in lines]
        lines = [line | to_write[user].pop(0) for user, line in zip(who, lines, strict=True)]
        self.assertFalse(any(to_write.values()))

        self.save(lines, self.scratch / "saved.csv")
        self.grade(*self.assign(SETTINGS, roster), "--adjustments", "saved.csv")
        self.assertIn("Nothing left to decide", self.printed)
        self.assertEqual({line[1]: line[3] for line in self.imported()[2:]}, expected)
        self.assertEqual(self.open_lines(), [])
        cells = [cell for line in read_csv(self.file) for cell in (line["name"], line["reason"])]
        self.assertEqual([cell for cell in cells if re.search(r"(^|;)[=+]", cell)], [])
        self.assertIn("'=Oak 3", cells)

        # The file that `grade` wrote is as good as the one that was read, and is not changed again.
        before = self.file.read_bytes()
        self.grade(*self.assign(SETTINGS, roster), "--adjustments", self.file)
        self.assertIn("Marks that differ from the last run: 0", self.printed)
        self.assertEqual(self.file.read_bytes(), before)
        feedback = [path.read_text(encoding="utf-8") for path in self.out.glob("feedback/*")]
        self.assertIn(f"teacher: 2.5 points. {REASON}", "".join(feedback))
        self.assertNotRegex("".join(feedback), "adjustments|the student|import.csv|grade again")


class FactsThatChange(Deciding):
    def setUp(self):
        super().setUp()
        self.options = self.assign("", "student,student_id\nAnn,1\n")

    def test_a_choice_is_asked_again_when_another_file_arrives(self):
        self.submit({"1/one.py": HALF, "1/two.py": RIGHT})
        self.grade(*self.options)
        self.assertEqual((self.decide(use="one.py"), self.open_lines()), ({"Ann": "2"}, []))
        self.send_later("second", {"1/sums.py": answer("return 0")})
        self.assertEqual((self.regrade(), len(self.open_lines())), ({"Ann": "2"}, 1))
        self.assertEqual(self.decide(use="second/1/sums.py"), {"Ann": "3"})
        self.assertEqual(len(read_csv(self.file)), 2)

    def test_so_is_one_that_was_written_without_its_question(self):
        self.submit({"1/sums.py": HALF, "1/two.py": RIGHT})
        write(self.scratch / "mine.csv", "student,seen\nAnn,yes\n")
        for files, count in [({}, 0), ({"1/three.py": answer("return 0")}, 1), ({}, 1)]:
            self.submit(files)
            self.grade(*self.options, "--adjustments", "mine.csv")
            self.assertEqual(len(self.open_lines()), count)

    def test_points_for_no_work_are_asked_about_when_work_arrives(self):
        self.submit({"1/notes.txt": ""})
        self.grade(*self.options)
        self.assertEqual(self.decide(points="3"), {"Ann": "3"})
        self.send_later("second", {"1/sums.py": RIGHT})
        self.regrade()
        self.assertIn("these points: 3 in decisions.csv", self.open_lines()[0]["question"])
        self.assertEqual(self.decide(seen="yes"), {"Ann": "8"})
        self.assertIn("above the maximum", self.open_lines()[0]["question"])
        self.assertEqual((self.decide(seen="yes"), self.open_lines()), ({"Ann": "8"}, []))

    def test_a_new_essay_gets_a_new_mark(self):
        self.options = self.assign(SETTINGS, "student,student_id\nAnn,1\n")
        self.submit({"1/checklist.py": ESSAY})
        self.grade(*self.options)
        self.assertEqual(self.decide(written="2"), {"Ann": "7"})
        self.send_later("second", {"1/checklist.py": ESSAY.replace("Heaps", "Min-heaps")})
        self.regrade()
        self.assertEqual(self.decide(written="9"), {"Ann": "14"})

    def test_a_group_is_asked_once(self):
        self.options = self.assign(SETTINGS, "student,student_id,group\nAnn,1,Red\nBo,2,Red\n")
        self.submit({"Red/checklist.py": ESSAY})
        self.grade(*self.options)
        self.assertEqual([line["name"] for line in self.open_lines()], ["Ann, Bo"])
        self.assertEqual(self.decide(written="2"), {"Ann": "7", "Bo": "7"})
        self.assertIn("The new decisions.csv has all the lines", self.printed)

    def test_an_absent_student_whose_id_and_name_are_both_shared_can_be_decided(self):
        sheet = "Identifier,Full name,Group,Grade,Maximum grade,Last modified (grade)\n"
        sheet += "Participant 1,Ann,Red,,20,-\nParticipant 2,Ann,Red,,20,-\n"
        self.options = self.assign(SETTINGS, sheet)
        self.submit({"Blue_1_assignsubmission_file/sums.py": RIGHT})
        self.grade(*self.options)
        self.save([line | {"points": "3"} for line in self.open_lines()[1:2]], self.file)
        self.regrade()
        self.assertEqual([line[:2] for line in self.imported()[1:]], [["Participant 1", "3"]])

    def test_lines_that_were_filled_in_are_never_passed_over(self):
        self.submit({"1/notes.txt": ""})
        self.grade(*self.options)
        self.save([self.open_lines()[0] | {"points": "3"}], self.file)
        for _ in range(2):  # the second time, `grade` itself has written the file
            before = self.file.read_bytes()
            status, printed = self.kata("grade", "class", "--out", "out", "--force", *self.options)
            self.assertEqual((status, self.file.read_bytes()), (2, before))
            self.assertRegex(printed, r"line \d is filled in.* --adjustments out.decisions.csv")
            self.assertEqual(self.regrade(), {"Ann": "3"})


class Wording(unittest.TestCase):
    def test_each_note_in_the_code_has_words_and_gives_them_their_facts(self):
        sources = [text for name, text in runner_files().items() if name.endswith(".py")]
        nodes = [
            node for source in sources if b"note(" in source for node in ast.walk(ast.parse(source))
        ]
        for node in nodes:
            match node:
                case ast.Call(ast.Name("note"), [ast.Constant(kind)], keywords):
                    words = "".join(
                        WORDING["notes"][kind].get(r, "") for r in ["teacher", "student"]
                    )
                    needed = {name for _, name, _, _ in string.Formatter().parse(words) if name}
                    given = {keyword.arg for keyword in keywords}
                    self.assertTrue(None in given or needed <= given, kind)  # None is **facts
        literals = {node.value for node in nodes if isinstance(node, ast.Constant)}
        self.assertLessEqual(set(WORDING["notes"]), literals)

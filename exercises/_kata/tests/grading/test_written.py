"""Written answers: reading them, and what they add to the mark."""

import unittest

from exercises._kata.course import Course
from exercises._kata.grading.written import Gap, prompts, written_answer
from exercises._kata.tests.grading.classroom import Week
from exercises._kata.tests.toy import RIGHT, ROOT, answer

CHECKLIST = Course(ROOT).find("checklist")


class WrittenAnswers(unittest.TestCase):
    def test_each_way_to_have_no_answer_is_told_apart(self):
        starter = CHECKLIST.starter("checklist.py")
        for source, expected in [
            (None, Gap.NO_FILE),
            (starter, Gap.UNTOUCHED),
            (starter.replace(b"\n", b"\r\n"), Gap.UNTOUCHED),
            (b"EXPLANATIONS = ' '", Gap.UNTOUCHED),
            (b"# 1. In a comment", Gap.NO_VARIABLE),
            (b"EXPLANATIONS = 'It's broken'", Gap.UNPARSEABLE),
            (b"EXPLANATIONS = input()", Gap.NOT_TEXT),
            (b"EXPLANATIONS = 'a'" + b" + 'a'" * 1500, Gap.NOT_TEXT),
            ("EXPLANATIONS = 'a'".encode("utf-16"), Gap.UNPARSEABLE),
            (b"EXPLANATIONS = '''\nOne\n'''.strip()\nEXPLANATIONS += ' more'", "One more"),
            (b"A = '1. '\nEXPLANATIONS = textwrap.dedent(A + f'Heaps')", "1. Heaps"),
            (b"def f(:\nEXPLANATIONS = ('One '\n  'two')\nif\nEXPLANATIONS += '!'\n'", "One two!"),
            (b"EXPLANATIONS = 'a'\n" + b"EXPLANATIONS += EXPLANATIONS\n" * 99, "a" * 20_000),
            (starter + b"EXPLANATIONS: str = 'Later'\nOTHER = 'No'", "Later"),
            ("\ufeffEXPLANATIONS = '''\n  1. é\n  2. b\n'''".encode(), "1. é\n2. b"),
        ]:
            with self.subTest(source=source and source[-40:]):
                self.assertEqual(written_answer(source, starter), expected)

    def test_each_of_the_courses_prompts_has_two_marks(self):
        questions, marks = prompts(CHECKLIST)
        self.assertEqual((list(questions), list(marks)), (list("12345"), list("12345")))
        self.assertEqual([len(each) for each in marks.values()], [2] * 5)
        self.assertTrue(all(question.endswith("?") for question in questions.values()))


class Marks(Week):
    def test_they_raise_the_maximum_and_an_unmarked_one_waits(self):
        self.add_exercise("08_checklist", part=2, checklist="")
        sheet = "Identifier,Full name,Grade,Maximum grade,Last modified (grade)\n"
        for number in range(1, 7):
            source = answer(top=f"EXPLANATIONS = 'Essay {number}'") if number < 6 else RIGHT
            self.submit({f"s{number}_{number}_assignsubmission_file/checklist.py": source})
            sheet += f"Participant {number},s{number},,30,-\n"
        settings = 'exercises = ["checklist"]\nwritten_points = 10\nlate_penalty = 50'
        marks = "student,written,late\n1,0,\n2,3,\n3,8,\n4,8,yes\n(everyone),0,\n"
        rows = self.grade(*self.assign(settings, sheet, marks))
        found = [(row["final"], row["final_max"], row["written"]) for row in rows[2:]]
        self.assertEqual(
            found, [("13", "15", "8"), ("6.5", "15", "8"), ("5", "15", ""), ("5", "15", "0")]
        )
        imported = {line[0][-1]: line[1] for line in self.imported()[1:]}
        self.assertEqual(imported, {"1": "10", "2": "16", "3": "26", "4": "13", "6": "10"})
        self.assertEqual(self.notes()["s5"], "the written answers are not marked yet")

        self.send_later("fixes", {"s3/checklist.py": answer(top="EXPLANATIONS = 'Better'")})
        self.send_later("more", {"s2/checklist.py": answer(top="EXPLANATIONS = 'Essay 2'  # same")})
        self.grade(*self.assign(settings, sheet, marks))
        self.assertIn("have changed since you gave them 8", self.notes()["s3"])
        self.assertEqual([line[0][-1] for line in self.imported()[1:]], list("1246"))

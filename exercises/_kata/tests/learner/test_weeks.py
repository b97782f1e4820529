"""One week's handout, unzipped over the last week's, leaves one working course."""

import zipfile

from exercises._kata.tests.toy import RIGHT, ToyCourse, write

ROUTE = """\
| 1 | [01_sums](01_sums/README.md) (open-book) | sums |
| 2 | [02_extra](02_extra/README.md) | more |
"""


class Weeks(ToyCourse):
    def setUp(self):
        super().setUp()
        self.add_exercise("02_extra", part=2, checklist="3 = [1]\n4 = [1]")  # 01 shows 2 and 3
        write(self.root / "exercises/README.md", ROUTE)
        self.copy = self.scratch / "copy"

    def receive(self, name):
        self.assertEqual(self.kata("handout", f"{name}.zip", "--only", name)[0], 0)
        with zipfile.ZipFile(self.scratch / f"{name}.zip") as archive:
            archive.extractall(self.copy)

    def progress(self):
        return self.kata("progress", root=self.copy)[1]

    def test_answers_and_the_checklist_survive(self):
        self.receive("sums")
        self.assertIn("to do: 01_sums task 2; not handed out yet: 02_extra", self.progress())
        write(self.copy / "exercises/01_sums/sums.py", RIGHT)
        printed = self.progress()
        self.assertIn("[x] 2.", printed)
        for item in [3, 4]:
            self.assertRegex(printed, rf"\[ \] {item}\..*\n +not handed out yet: 02_extra\n")

        self.receive("extra")
        printed = self.progress()
        self.assertRegex(printed, r"(?s)Part 1 \(required\): 5 of 5.*Part 2 \(optional\): 0 of 5")
        self.assertIn("[x] 2.", printed)
        self.assertRegex(printed, r"\[ \] 3\..*\n +to do: 02_extra task 1\n")
        write(self.copy / "exercises/02_extra/extra.py", RIGHT)
        self.assertIn("[x] 3.", self.progress())

    def test_the_route_links_just_the_exercises_that_have_come(self):
        guide = self.copy / "exercises/README.md"
        self.receive("sums")
        self.progress()
        self.assertIn("| 2 | 02_extra | more |", guide.read_text(encoding="utf-8"))
        self.receive("extra")
        self.assertIn("| 1 | 01_sums (open-book) | sums |", guide.read_text(encoding="utf-8"))
        self.progress()
        self.assertEqual(guide.read_text(encoding="utf-8"), ROUTE)

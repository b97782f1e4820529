"""Grade a class of 200 with the real command, and open its report.html in Chromium."""

import base64
import csv
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from browser import BrowserTest

ROOT = Path(__file__).resolve().parents[1]
NAME = "<img src=x onerror=alert(1)> & <i>Eve"
PRINTED = "</pre><script>alert(2)</script><i>printed"
WRITTEN = "</p><iframe src=x></iframe><i>written &amp; <!--"
COMMENT = "# </code><i>we wrote this together"
PRINTS = f"def broken_invariant(*args, **state):\n    print({PRINTED!r})\n    return 9\n"


def answer(number):
    """Few answers differ, and identical answers run only once."""
    solution = (ROOT / "solutions/08_checklist/checklist.py").read_text(encoding="utf-8")
    if number == 0:
        text = f"{WRITTEN}\n\x1b[2J\u202e\n{'W' * 50_000}"
        return f"{solution}\nEXPLANATIONS = {text!r}\n{PRINTS}"
    if number <= 2:
        return f"{solution.replace('return', 'return ')}\n{COMMENT}\n"
    if number <= 20:
        return (ROOT / "exercises/08_checklist/checklist.py").read_text(encoding="utf-8")
    return f"{solution}\nEXPLANATIONS = '1. The heap holds the ready tasks.'\n"


def grade_a_class(folder):
    """The roster has 200 students, and the last five handed nothing in."""
    people = [(f"Student {number}" if number else NAME, 1000 + number) for number in range(200)]
    people[77] = ("Oak, Kai", 1077)
    with (folder / "roster.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("student", "student_id"), *people])
    for number, (_, student_id) in enumerate(people[:195]):
        path = folder / "class" / str(student_id) / "checklist.py"
        path.parent.mkdir(parents=True)
        path.write_text(answer(number), encoding="utf-8")
    command = [sys.executable, "-B", ROOT / "exercises", "grade", "class", "--out", "out"]
    (folder / "week.toml").write_text("written_points = 10\n", encoding="utf-8")
    command += ["--only", "checklist", "--roster", "roster.csv", "--assignment", "week.toml"]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return folder / "out/report.html"


class ReportPage(BrowserTest):
    @classmethod
    def setUpClass(cls):
        cls.report = grade_a_class(Path(cls.enterClassContext(tempfile.TemporaryDirectory())))
        super().setUpClass()

    def test_the_sections_come_in_order_and_each_has_a_link(self):
        self.open(self.report)
        names = ["decisions", "students", "marks", "tasks", "teach", "written", "identical"]
        self.assertEqual([each.get_attribute("id") for each in self.find("section")], names)
        links = [each.get_dom_attribute("href") for each in self.find("nav a")]
        self.assertEqual(links, [f"#{name}" for name in names])

    def test_the_whole_class_is_counted(self):
        self.open(self.report)
        self.assertEqual(len(self.find(".decisions tbody tr")), 3 + 174 + 1 + 5)  # 1 for all blanks
        self.assertEqual(len(self.find(".students > tbody")), 200)
        self.assertEqual(sum(map(int, self.texts(".spread td:nth-child(2)"))), 195)
        self.assertEqual(self.texts(".tasks tr:nth-child(2) td")[1:5], ["176", "1", "18", "0"])
        self.assertEqual(len(self.find("article")), 1 + 174)

    def test_what_students_wrote_stays_text(self):
        self.open(self.report)
        self.assertEqual(self.find("img, script, iframe, i"), [])
        self.assertIn(NAME, self.texts("article bdi"))
        self.assertIn(PRINTED, self.texts("#teach pre")[0])
        self.assertIn(f"{WRITTEN}\n\\x1b[2J\\u202e\nWWW", "".join(self.texts(".prose")))
        self.assertIn(COMMENT, self.texts("#identical code"))

    def test_the_rubric_stays_beside_the_answers(self):
        self.open(self.report, width=640)  # half of a laptop's screen
        script = """
            const answer = document.querySelectorAll("article")[100];
            answer.scrollIntoView();
            return [document.querySelector("aside"), answer].map(e => e.getBoundingClientRect());
        """
        rubric, written = self.browser.execute_script(script)
        self.assertLess(rubric["right"], written["left"])
        self.assertTrue(0 <= rubric["top"] < 100, rubric)
        self.assertIn("Only ready tasks compete", self.texts("aside")[0])

    def test_a_students_notes_are_in_sight_in_half_a_window_and_on_a_phone(self):
        for width in [640, 380]:
            with self.subTest(width=width):
                self.open(self.report, width)
                self.browser.execute_script("location.hash = 'row50'")
                self.assert_in_sight("#row50 :is(bdi, b, .waiting, .links > a, summary)")

    def test_the_spread_says_how_many_marks_are_not_final(self):
        self.open(self.report)
        self.assertIn("do not include the written answers yet: 195.", self.texts("#marks p")[0])

    def test_the_browsers_search_finds_a_student_in_three_ways(self):
        self.open(self.report)
        script = """
            getSelection().collapse(document.querySelector("#students"));
            return find(arguments[0]) && getSelection().anchorNode.parentElement.closest("[id]").id;
        """
        found = [
            self.browser.execute_script(script, text) for text in ["Kai Oak", "Oak, Kai", "1077"]
        ]
        self.assertTrue(found[0])
        self.assertEqual(found, [found[0]] * 3)

    def test_no_printed_text_is_under_9_points(self):
        self.open(self.report, 680, "print")
        script = """
            const all = [...document.querySelectorAll("body *")];
            return Math.min(...all.map(each => parseFloat(getComputedStyle(each).fontSize)));
        """
        self.assertGreaterEqual(self.browser.execute_script(script), 12)  # pixels

    def test_it_fits_a_desk_a_phone_and_paper(self):
        for width, media in [(1200, "screen"), (380, "screen"), (680, "print")]:
            with self.subTest(width=width, media=media):
                self.open(self.report, width, media)
                self.assert_fits_the_window()
        self.assertTrue(base64.b64decode(self.browser.print_page()).startswith(b"%PDF"))


def grade_part_1(folder):
    """Four students, each with a listed mistake. The second run adds the column of changes."""
    roster = "Student,ID,Section,Homework 2 (77)\nPoints Possible,,,100\n"
    for number in range(4):
        roster += f'"Montgomery-Featherstone, Alexandra {number}",{101 + number},A,\n'
        for place, solution in enumerate(sorted(ROOT.glob("solutions/0[1-8]_*"))):
            settings = ROOT / "exercises" / solution.name / "exercise.toml"
            [name] = tomllib.loads(settings.read_text(encoding="utf-8"))["answers"]
            source = (solution / name).read_text(encoding="utf-8")
            mistakes = tomllib.loads((solution / "mistakes.toml").read_text(encoding="utf-8"))
            for old, new in mistakes["mistake"][0]["edits"] if place == 2 + number else []:
                source = source.replace(old, new)
            path = folder / "class" / str(101 + number) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{source}\nEXPLANATIONS = 'Mine, {number}'\n", encoding="utf-8")
    marks = "student,written,late,points\n101,9,yes,1.25\n102,8\n103,7\n104,6\n"
    settings = 'roster = "roster.csv"\nwritten_points = 10\nlate_penalty = 10\n'
    for name, text in {"roster.csv": roster, "mine.csv": marks, "week.toml": settings}.items():
        (folder / name).write_text(text, encoding="utf-8")
    command = [sys.executable, "-B", ROOT / "exercises", "grade", "class", "--out", "out"]
    for more in [[], ["--force", "--adjustments", "mine.csv"]]:
        more += ["--assignment", "week.toml"]
        subprocess.run(command + more, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return folder / "out/report.html"


class AllOfPart1(BrowserTest):
    @classmethod
    def setUpClass(cls):
        cls.report = grade_part_1(Path(cls.enterClassContext(tempfile.TemporaryDirectory())))
        super().setUpClass()

    def test_every_number_and_every_failure_fits_a_laptop_and_a_phone(self):
        for width in [1280, 390]:
            with self.subTest(width=width):
                self.open(self.report, width)
                self.browser.execute_script("location.hash = 'row1'")
                self.assert_in_sight("#row1 td[title]:not(:empty)")
                self.find("#row1 summary")[0].click()
                self.assertIn("rule:", self.texts("#row1 .sum pre")[0])
                self.assert_fits_the_window()

    def test_each_column_says_what_it_is_out_of(self):
        self.open(self.report, 1280)
        most = self.texts(".students > thead small")
        self.assertEqual(most, ["of 90", *["of 10"] * 9, "", "", "of 100", ""])

    def test_the_students_print_on_the_first_sheet_of_a_few(self):
        self.open(self.report, 680, "print")  # A4, less its margins
        self.assert_fits_the_window()
        self.assertLess(self.find("#marks")[0].rect["y"], 1009)
        a4 = {"paperWidth": 8.27, "paperHeight": 11.69}
        pdf = base64.b64decode(self.browser.execute_cdp_cmd("Page.printToPDF", a4)["data"])
        self.assertIn(len(re.findall(rb"/Type /Page\b", pdf)), range(1, 7))

    def test_it_follows_a_dark_theme_and_says_how_to_change_a_settled_mark(self):
        self.open(self.report)
        dark = {"features": [{"name": "prefers-color-scheme", "value": "dark"}]}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", dark)
        colour = self.find("html")[0].value_of_css_property("background-color")
        self.assertEqual(colour, "rgba(16, 19, 26, 1)")
        text = self.texts("#decisions")[0]
        self.assertRegex(text, "(?s)Nothing left to decide.*To change any mark")

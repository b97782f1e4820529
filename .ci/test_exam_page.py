"""Print the papers of a class of 30, with long names and long answers, in Chromium."""

import base64
import csv
import re
import tempfile
from pathlib import Path

from browser import ROOT, BrowserTest, kata

FIFO = (ROOT / "solutions/04_fifo/fifo.py").read_text(encoding="utf-8")
LONG_NAME = "de la Cruz Montgomery-Featherstonehaugh y Villanueva, María Alexandra Guadalupe Zoë"
ODD = "</script><img src=x>"
PADDING = "".join(f"    spare_{n} = {n}  # no use\n" for n in range(38)) + f"    odd = {ODD!r}\n"
SPILLING = """
return [...document.querySelectorAll(".side, section, .picture, .parts, .below, header")]
  .filter((box) => box.scrollHeight > box.offsetHeight + 2 || box.scrollWidth > box.offsetWidth + 2)
  .map((box) => box.textContent);
"""


def examine_a_class(folder):
    """Every third answer is 60 lines long, and the last three students handed nothing in."""
    names = [f"{LONG_NAME} {n}" if n % 2 else f"Student {n}" for n in range(29)] + [ODD]
    with (folder / "roster.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("student_id", "student"), *enumerate(names, start=100)])
    for number in range(27):
        path = folder / "class" / str(100 + number) / "fifo.py"
        path.parent.mkdir(parents=True)
        long = FIFO.replace("    while ready:", f"{PADDING}    while ready:")
        path.write_text(FIFO if number % 3 else long, encoding="utf-8")
    roster = ["--roster", folder / "roster.csv"]
    kata("grade", folder / "class", "--only", "04", *roster, "--out", folder / "marks")
    kata("exam", *roster, "--marks", folder / "marks", "--out", folder, "--seed", "30")


class Papers(BrowserTest):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        examine_a_class(cls.folder)
        super().setUpClass()

    def pages(self):
        options = {"preferCSSPageSize": True}
        pdf = base64.b64decode(self.browser.execute_cdp_cmd("Page.printToPDF", options)["data"])
        return len(re.findall(rb"/Type /Page\b", pdf))

    def test_each_student_has_two_sides_and_nothing_spills(self):
        self.open(self.folder / "papers.html", 794, "print")
        self.assertGreaterEqual(len(self.find(".side:nth-of-type(2) .listing div")), 60)
        self.assertEqual(self.browser.execute_script(SPILLING), [])
        self.assertEqual(self.pages(), 60)

    def test_papers_without_code_have_two_sides_too(self):
        kata("exam", "--copies", "3", "--out", self.folder / "copies")
        self.open(self.folder / "copies/papers.html", 794, "print")
        self.assertEqual((self.pages(), self.find(".own")), (6, []))

    def test_names_and_code_stay_text(self):
        self.open(self.folder / "papers.html")
        self.assertIn(ODD, self.texts(".who")[-1])
        self.assertIn(ODD, self.texts(".listing")[0])
        self.assertEqual(self.find("img"), [])
        self.open(self.folder / "key.html")
        self.assertIn(ODD, self.texts("h2")[-1])

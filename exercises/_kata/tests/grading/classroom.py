"""A toy course with a class to grade."""

import csv
import io
import re
import zipfile

from exercises._kata.tests.toy import ToyCourse, write


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            info = zipfile.ZipInfo()
            info.filename = name  # as it is: on Windows, ZipInfo(name) would turn \ into /
            archive.writestr(info, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()


class Classroom(ToyCourse):
    def setUp(self):
        super().setUp()
        self.folder, self.out = self.scratch / "class", self.scratch / "out"
        self.later = []  # more downloads
        self.store = self.out / ".results.sqlite3"

    def submit(self, files):
        for name, content in files.items():
            write(self.folder / name, content)

    def send_later(self, name, files):
        self.later.append(self.scratch / name)
        for path, content in files.items():
            write(self.scratch / name / path, content)

    def grade(self, *options, source=None):
        arguments = [
            "grade",
            source or self.folder,
            *self.later,
            "--out",
            self.out,
            "--force",
            *options,
        ]
        status, self.printed = self.kata(*arguments)
        self.assertEqual(status, 0, self.printed)
        return read_csv(self.out / "grades.csv")

    def marks(self, *options, source=None):
        return [(row["student"], row["total"]) for row in self.grade(*options, source=source)]


CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (76),HW 2 (77),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Lee, Ann",101,2026001,alee,Lab A,4.00,,80
"Wu, Bo",102,2026002,bwu,Lab A,3.00,1.00,60
"Away, Cy",103,2026003,caway,Lab B,,8.50,0
"Ill, Di",104,2026004,dill,Lab B,,EX,0
"Text, Ed",105,2026005,etext,Lab B,,2.00,0
"""
MOODLE = """\
Identifier,Full name,Group,Grade,Maximum grade,Grade can be changed,Last modified (grade),\
Feedback comments
Participant 501,Ann Lee,Team 1,,100.00,Yes,-,"- Well done,
Ann"
Participant 502,Bo Wu,Team 1,3.00,100.00,Yes,"Sunday, 1 March 2026, 10:00 AM",
Participant 42,Cy Away,Team 2,50.00,100.00,Yes,-,Keep this
Participant 504,=Di,Default group,,100.00,No,-,
"""


def as_excel_saves(text):
    """A byte order mark, semicolons, decimal commas, blank rows and other letter case."""
    header, *rows = csv.reader(io.StringIO(text))
    rows = [[re.sub(r"^(-?\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]
    header = [cell if "(7" in cell else cell.upper() for cell in header]
    saved = io.StringIO()
    csv.writer(saved, delimiter=";").writerows([header, [], *rows, [""] * len(header)])
    return saved.getvalue().encode("utf-8-sig")


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Week(Classroom):
    def assign(self, settings="", roster=None, adjustments=None):
        for name, content in {"roster": roster, "adjustments": adjustments}.items():
            if content is not None:
                write(self.scratch / f"week/{name}.csv", content)
                settings = f'{name} = "{name}.csv"\n{settings}'
        write(self.scratch / "week/assignment.toml", settings)
        return ["--assignment", "week/assignment.toml"]

    def finals(self, *options):
        return {row["student"]: row["final"] for row in self.grade(*options)}

    def notes(self):
        return {row["student"]: row["notes"] for row in read_csv(self.out / "grades.csv")}

    def imported(self):
        with (self.out / "import.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file))

    def feedback(self):
        with zipfile.ZipFile(self.out / "feedback.zip") as archive:
            return {name: archive.read(name).decode("utf-8") for name in archive.namelist()}

    def refused(self, options, cause):
        status, printed = self.kata("grade", self.folder, "--out", self.out, *options)
        self.assertEqual(status, 2, printed)
        self.assertRegex(printed, rf"\Aerror: .*{cause}.*\n\Z")
        self.assertEqual((self.out.exists(), self.runs()), (False, 0))

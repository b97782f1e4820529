"""A toy course with a class to grade."""

import csv
import io
import zipfile

from exercises._kata.tests.toy import ToyCourse, write


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            info = zipfile.ZipInfo()
            info.filename = name  # as it is: on Windows, ZipInfo(name) would turn \ into /
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


class Classroom(ToyCourse):
    def setUp(self):
        super().setUp()
        self.folder, self.out = self.scratch / "class", self.scratch / "out"
        self.store = self.out / ".results.sqlite3"

    def submit(self, files):
        for name, content in files.items():
            write(self.folder / name, content)

    def grade(self, *options, source=None):
        arguments = ["grade", source or self.folder, "--out", self.out, "--force", *options]
        status, self.printed = self.kata(*arguments)
        self.assertEqual(status, 0, self.printed)
        with (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as sheet:
            return list(csv.DictReader(sheet))

    def marks(self, *options, source=None):
        return [(row["student"], row["total"]) for row in self.grade(*options, source=source)]

"""Grading a class: every layout, and everything that can be wrong with a submission."""

import hashlib
import json
import os
import unittest

from exercises._kata.tests.grading.classroom import Classroom, zipped
from exercises._kata.tests.toy import RIGHT, STARTER, answer, slow, write

HALF = answer(halve="return 0")
CLASS = {"ann": RIGHT, "bob": HALF, "cy": STARTER}


def folders(name, number, source):
    return {f"{name}/work/SUMS (1).py": source}


def repositories(name, number, source):
    return {
        f"wrapper/{name}/exercises/01_sums/sums.py": source,
        f"wrapper/{name}/solutions/01_sums/sums.py": RIGHT,
        f"wrapper/{name}/.backup/01_sums/sums.py": RIGHT,
        f"wrapper/{name}/sums.py": STARTER if source == STARTER else RIGHT,
    }


def one_zip_each(name, number, source):
    return {f"{name}.zip": zipped({r"kata\sums.py": source, "__MACOSX/kata/sums.py": "litter"})}


def canvas(name, number, source):
    return {f"{name}_{number}_99_sums.py": "earlier(", f"{name}_{number}_100_sums-1.py": source}


def canvas_zips(name, number, source):
    return {f"{name}_LATE_{number}_7_01_sums.zip": zipped({"sums.py": source})}


def moodle(name, number, source):
    return {f"{name}_{number}_assignsubmission_file{'_' * (number % 2)}/sums.py": source}


def moodle_zips(name, number, source):
    return {f"{name}_{number}_assignsubmission_file/work.zip": zipped({"sums.py": source})}


class Grading(Classroom):
    def test_every_layout_zipped_or_not_gets_the_same_marks(self):
        for layout in [
            folders,
            repositories,
            one_zip_each,
            canvas,
            canvas_zips,
            moodle,
            moodle_zips,
        ]:
            files = {"__MACOSX/._litter": "", ".DS_Store": ""}
            for number, (name, source) in enumerate(CLASS.items()):
                files |= layout(name, number, source)
            self.folder = self.scratch / layout.__name__
            self.submit(files)
            write(self.scratch / "class.zip", zipped(files))
            for source in [self.folder, self.scratch / "class.zip"]:
                with self.subTest(layout=layout.__name__, source=source.name):
                    marks = self.marks(source=source)
                    self.assertEqual(marks, [("ann", "5"), ("bob", "2"), ("cy", "0")])

    def test_one_student_is_not_taken_for_a_wrapping_folder(self):
        self.submit({"ann/README.md": ""})
        self.assertEqual(self.marks(), [("ann", "0")])
        self.submit({"ann/exercises/01_sums/sums.py": RIGHT})
        self.assertEqual(self.marks(), [("ann", "5")])
        self.assertEqual(self.marks(source=self.folder / "ann"), [("ann", "5")])

    def test_the_three_outputs(self):
        memorised = answer("return 4")
        self.submit({"pat_LATE_1_5_sums.py": memorised, "pat_2_6_sums.py": RIGHT})
        late, punctual = self.grade("--seed", 3, "--all")
        expected = {"student": "pat", "student_id": "1", "late": "yes", "01_sums": "3"}
        expected |= {"02_extra": "0", "total": "3", "max": "10"}
        expected["notes"] = "missing: extra.py. Received: sums.py"
        self.assertEqual(list(late.items()), list(expected.items()))
        self.assertEqual((punctual["student_id"], punctual["late"]), ("2", ""))
        self.assertRegex(self.printed, "1 of 2 +01_sums task 1: Double")

        record = json.loads((self.out / "results.json").read_bytes())["students"][0]
        write(self.sums.folder / "sums.py", memorised)
        checked = json.loads(self.kata("check", "sums", "--seed", 3, "--json")[1])
        self.assertEqual(record["exercises"][:1], checked)
        feedback = (self.out / record["feedback"]).read_text(encoding="utf-8")
        digest = hashlib.sha256(memorised.encode()).hexdigest()
        for part in [digest, "check 01_sums --seed 3", "double(5)"]:
            self.assertIn(part, feedback)

    def test_names_survive_and_never_become_formulas(self):
        names = ["=1+1", "Jose\u0301", "O'Neil, Pat", "王芳", "a;@b", "A;_b"]
        self.submit({f"{name}/sums.py": RIGHT for name in names})
        expected = ["'=1+1", "a;'@b", "A;_b", "José", "O'Neil, Pat", "王芳"]
        self.assertEqual(self.marks(), [(name, "5") for name in expected])
        self.assertTrue((self.out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf"))
        self.assertEqual(len(list((self.out / "feedback").iterdir())), len(names))

    @slow
    def test_every_kind_of_trouble_gets_a_row_and_a_note(self):
        self.submit(
            {
                "asks/sums.py": answer("input()"),
                "beside/sums.py": answer(top="import heapq, scheduler"),
                "beside/heapq.py": "raise SystemExit",
                "beside/scheduler.py": "raise SystemExit",
                "beside/test_sums.py": "raise SystemExit",
                "blank/sums.py": "",
                "bom/sums.py": RIGHT.replace("\n", "\r\n").encode("utf-8-sig"),
                "bomb.zip": zipped({"sums.py": RIGHT, "zeros": bytes(201 * 2**20)}),
                "corrupt.zip": b"PK\x03\x04 and no more",
                "crowded.zip": zipped(dict.fromkeys(map(str, range(20_001)), "")),
                "damaged.zip": zipped({"sums.py": RIGHT}).replace(b"sums.py", b"sums.py\xff", 1),
                "escape.zip": zipped({"../../sums.py": RIGHT}),
                "exits/sums.py": answer("import os; os._exit(0)"),
                "fine/sums.py": RIGHT,
                "fine/copy/sums.py": RIGHT.replace("\n", "\r\n"),
                "huge/sums.py": RIGHT + "#" * 2**20,
                "loops/sums.py": answer("while True: pass"),
                "nested.zip": zipped({"inner.zip": zipped({"sums.py": RIGHT})}),
                "prints/sums.py": answer(top="print('OK' * 10**6)"),
                "stray.rar": "",
                "syntax/sums.py": "def double(",
                "thread/sums.py": answer(top="import threading; threading.Timer(600, int).start()"),
                "two/sums.py": RIGHT,
                "two/sums (1).py": HALF,
                "utf16/sums.py": RIGHT.encode("utf-16"),
                "vandal/sums.py": answer(
                    top="open('../../scheduler.py', 'w'); open('test_sums.py', 'w')"
                ),
            }
        )
        (self.folder / "empty").mkdir()
        expected = {
            "asks": ("3", "called input"),
            "beside": ("5", "scheduler.py was changed"),
            "blank": ("0", "is empty"),
            "bom": ("5", "^$"),
            "bomb": ("0", "expands past the limit"),
            "corrupt": ("0", "cannot read corrupt.zip"),
            "crowded": ("0", "20,000 files"),
            "damaged": ("0", "cannot read damaged.zip"),
            "empty": ("0", "missing: sums.py"),
            "escape": ("0", "points outside"),
            "exits": ("3", "too early"),
            "fine": ("5", "^$"),
            "huge": ("0", "larger than the limit"),
            "loops": ("3", "still running"),
            "nested": ("0", "zip in a zip"),
            "prints": ("5", "^$"),
            "stray.rar": ("0", "loose file"),
            "syntax": ("0", "line 1: SyntaxError"),
            "thread": ("5", "^$"),
            "two": ("0", "differ"),
            "utf16": ("0", "UTF-8"),
            "vandal": ("5", "^$"),
        }
        before = sorted(self.scratch.rglob("*"))
        rows = self.grade("--jobs", 16)
        self.assertEqual([row["student"] for row in rows], list(expected))
        for row in rows:
            with self.subTest(row["student"]):
                total, note = expected[row["student"]]
                self.assertEqual(row["total"], total)
                self.assertRegex(row["notes"], note)
        after = [path for path in self.scratch.rglob("*") if not path.is_relative_to(self.out)]
        self.assertEqual(sorted(after), before)
        self.store.unlink()
        gradebook = (self.out / "grades.csv").read_bytes()
        self.variables = {"KATA_NO_FORK": "1"}
        status, _ = self.started("grade", self.folder, "--out", self.out, "--force", "--jobs", 1)
        self.assertEqual((status, (self.out / "grades.csv").read_bytes()), (0, gradebook))

    @unittest.skipIf(os.name == "nt", "making links needs special rights")
    def test_links_and_pipes_are_not_read(self):
        self.submit({"ann/notes.txt": "", "cy/notes.txt": ""})
        (self.folder / "ann/sums.py").symlink_to(self.sums.solution / "sums.py")
        (self.folder / "bob").symlink_to(self.sums.solution)
        os.mkfifo(self.folder / "cy/sums.py")
        for row, cause in zip(self.grade(), ["link", "link", "ordinary file"], strict=True):
            self.assertEqual(row["total"], "0")
            self.assertIn(cause, row["notes"])

    def test_a_gradebook_is_kept_unless_forced(self):
        self.submit({"ann/sums.py": RIGHT})
        write(self.out / "grades.csv", "edited by hand")
        write(self.out / "my notes.txt", "mine")
        status, printed = self.kata("grade", self.folder, "--out", self.out)
        self.assertEqual((status, "--force" in printed), (2, True))
        self.assertEqual((self.out / "grades.csv").read_bytes(), b"edited by hand")
        self.assertEqual(self.marks(), [("ann", "5")])
        self.assertEqual((self.out / "my notes.txt").read_bytes(), b"mine")

    def test_wrong_calls_write_nothing(self):
        self.folder.mkdir()
        write(self.scratch / "bad.zip", "no zip")
        write(self.scratch / "old.zip", zipped({"JosX/sums.py": ""}).replace(b"JosX", b"Jos\x82"))
        for arguments, cause in [
            (["absent", "--out", self.out], "there is no"),
            ([self.folder, "--out", self.out], "no submissions"),
            (["bad.zip", "--out", self.out], "as a zip"),
            (["old.zip", "--out", self.out], "not UTF-8"),
            ([self.folder, "--out", self.folder / "out"], "outside the submissions"),
            ([self.folder, "--out", self.out, "--jobs", 0], "--jobs"),
        ]:
            status, printed = self.kata("grade", *arguments)
            self.assertEqual(status, 2)
            self.assertRegex(printed, rf"\Aerror: .*{cause}.*\n\Z")
            self.assertFalse(self.out.exists())

"""The handout and the autograder, unpacked and used as their receivers would."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
import tomllib
import unittest
import zipfile
from decimal import Decimal
from unittest import mock

from exercises._kata.authoring.bundles import autograder
from exercises._kata.course import Course
from exercises._kata.grading.assignment import Assignment
from exercises._kata.tests.toy import RIGHT, ROOT, STARTER, ToyCourse, answer, slow, write

GUIDE = """\
Read [the core](scheduler.py#top), not [the extra](exercises/02_extra/README.md): `f[0](x)`.

<!-- not in the handout -->
Teachers have [their own page](solutions/README.md).
<!-- end -->

| [sums](exercises/01_sums/) |
| [extra](exercises/02_extra/README.md) |
"""


class Bundles(ToyCourse):
    def unpack(self, command, *options, into="copy"):
        status, printed = self.kata(command, "out.zip", "--force", *options)
        self.assertEqual(status, 0, printed)
        with zipfile.ZipFile(self.scratch / "out.zip") as archive:
            archive.extractall(self.scratch / into)
            self.modes = {info.filename: info.external_attr >> 16 for info in archive.infolist()}
        return self.scratch / into

    @slow
    def test_a_handout_works_alone_and_holds_only_what_is_listed(self):
        write(self.sums.folder / "my_answer.py", RIGHT)
        shutil.copy(ROOT / "test_scheduler.py", self.root)
        copy = self.unpack("handout")
        self.assertNotRegex(" ".join(self.modes), "solutions|my_answer|/tests/|02_extra")
        self.assertEqual(self.modes["run_tests.sh"], 0o100755)
        self.assertIn("Ran 24 tests", self.started(root=copy)[1])
        self.assertIn("Add.", self.kata("hint", root=copy)[1])
        self.assertIn("Part 1 (required): 0 of 5", self.kata("progress", root=copy)[1])
        write(copy / "exercises/01_sums/sums.py", RIGHT)
        self.assertEqual(self.started("check", root=copy)[0], 0)

    def test_a_handout_never_holds_the_seed(self):
        for folder in [self.root, self.root / "exercises", self.sums.folder]:
            write(folder / "week.toml", "seed = 918273645\n")
        self.kata("check", "sums", "--seed", 918273645)
        copy = self.unpack("handout")
        for name in self.modes:
            self.assertNotIn(b"918273645", (copy / name).read_bytes(), name)

    def test_every_file_of_the_runner_goes_out_however_deep_it_lies(self):
        names = {f"exercises/_kata/new/deep/page.{kind}" for kind in ["py", "html", "css", "js"]}
        for name in [*names, "exercises/_kata/tests/test_secret.py", "exercises/_kata/my.docx"]:
            write(self.root / name, "")
        self.started("handout", "out.zip")
        with zipfile.ZipFile(self.scratch / "out.zip") as archive:
            self.assertLessEqual(names, set(archive.namelist()))
            self.assertNotRegex(" ".join(archive.namelist()), "secret|docx|pycache")

    def test_a_write_that_fails_leaves_the_old_zip(self):
        write(self.sums.folder / "sums.py", RIGHT)
        write(self.scratch / "zips/out.zip", "last week")
        with mock.patch("zipfile.ZipFile.writestr", side_effect=OSError("disk full")):
            for command in [["pack"], ["handout", "--only", "extra", "--force"]]:
                result = self.kata(*command, "--force", "zips/out.zip")
                self.assertEqual(result, (2, "error: disk full\n"))
        left = [path.read_bytes() for path in (self.scratch / "zips").iterdir()]
        self.assertEqual(left, [b"last week"])

    def test_an_autograder_has_the_weights_of_its_own_exercises(self):
        out = self.scratch / "out.zip"
        weights = {"01_sums": Decimal("0.1"), "02_extra": Decimal(2)}
        with contextlib.redirect_stdout(io.StringIO()):
            autograder(Course(self.root), Assignment([self.sums], weights=weights), out, False)
        with zipfile.ZipFile(out) as archive:
            table = tomllib.loads(archive.read("marking.toml").decode("utf-8"), parse_float=Decimal)
        self.assertEqual(table, {"weights": {"01_sums": Decimal("0.1")}, "tasks": {}})

    def test_only_and_all(self):
        self.unpack("handout", "--only", "extra")
        self.assertNotIn("exercises/01_sums/sums.py", self.modes)
        self.assertIn("exercises/02_extra/extra.py", self.modes)
        self.unpack("handout", "--all")
        self.assertIn("exercises/01_sums/sums.py", self.modes)

    def test_a_handout_has_no_dead_links(self):
        write(self.root / "README.md", GUIDE)
        self.assertEqual(
            (self.unpack("handout") / "README.md").read_text(encoding="utf-8"),
            "Read [the core](scheduler.py#top), not the extra: `f[0](x)`.\n\n"
            "| [sums](exercises/01_sums/) |\n| extra |\n",
        )

    def test_a_marked_passage_with_no_end_is_refused(self):
        write(self.root / "README.md", GUIDE.replace("<!-- end -->", ""))
        status, printed = self.kata("handout", "out.zip")
        self.assertEqual(status, 2)
        self.assertIn("README.md: a <!-- not in the handout --> has no <!-- end -->", printed)

    def test_a_touched_starter_is_refused_although_it_scores_nothing(self):
        write(self.sums.folder / "sums.py", STARTER + "# the trick is 2 * n\n")
        status, printed = self.kata("handout", "out.zip")
        self.assertEqual((status, "01_sums/sums.py" in printed), (2, True))
        self.assertFalse((self.scratch / "out.zip").exists())
        self.assertEqual(self.kata("verify", "sums", "--seeds", 1)[0], 1)
        self.assertEqual(self.kata("verify", "--record", "sums", "--seeds", 1)[0], 0)
        self.unpack("handout")

    def test_a_partly_solved_starter_cannot_be_recorded(self):
        write(self.sums.folder / "sums.py", answer(halve="raise NotImplementedError"))
        self.assertEqual(self.kata("verify", "--record", "sums", "--seeds", 1)[0], 1)
        self.assertEqual(self.kata("handout", "out.zip")[0], 2)

    def test_a_windows_checkout_is_no_change(self):
        write(self.sums.folder / "sums.py", STARTER.replace("\n", "\r\n").encode("utf-8-sig"))
        self.unpack("handout")

    def test_an_existing_zip_is_kept(self):
        write(self.scratch / "out.zip", "the submissions")
        for command in ["handout", "autograder"]:
            self.assertEqual(self.kata(command, "out.zip")[0], 2)
        self.assertEqual((self.scratch / "out.zip").read_bytes(), b"the submissions")

    @unittest.skipIf(os.name == "nt", "needs sh")
    def test_the_autograder_grades_an_empty_and_a_real_submission(self):
        source = self.unpack("autograder", "--seed", 4, into="autograder/source")
        home = source.parent
        self.assertEqual([self.modes["setup.sh"], self.modes["run_autograder"]], [0o100755] * 2)
        self.assertNotRegex(" ".join(self.modes), "solutions|/sums.py")
        (home / "submission").mkdir()

        def results():
            environment = os.environ | {"AUTOGRADER": str(home), "PYTHON": sys.executable}
            subprocess.run(["sh", source / "run_autograder"], env=environment, check=True)
            return json.loads((home / "results/results.json").read_bytes())["tests"]

        self.assertEqual([(t["status"], t["score"]) for t in results()], [("failed", 0)] * 2)
        write(home / "submission/kata/sums.py", answer("return 4"))
        first, second = results()
        self.assertIn("double(6)", first["output"])
        expected = {"name": "01_sums task 2: Halve", "score": 3, "max_score": 3}
        expected |= {"status": "passed", "visibility": "visible"}
        self.assertLessEqual(expected.items(), second.items())

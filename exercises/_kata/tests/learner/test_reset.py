"""`reset` brings the starter back, and loses nothing."""

import shutil
import zipfile

from exercises._kata.tests.grading.classroom import Classroom
from exercises._kata.tests.toy import RIGHT, STARTER, write


class Reset(Classroom):
    def test_in_a_handout_every_answer_is_kept_and_none_is_graded(self):
        self.kata("handout", "kata.zip")
        copy = self.folder / "ann"
        with zipfile.ZipFile(self.scratch / "kata.zip") as archive:
            archive.extractall(copy)
        file = copy / "exercises/01_sums/sums.py"
        for source in [RIGHT, STARTER, "second("]:
            write(file, source)
            self.assertEqual(self.kata("reset", "sums", root=copy)[0], 0)
            self.assertEqual(file.read_bytes(), STARTER.encode())
        kept = [path.read_bytes() for path in sorted(copy.glob(".backups/01_sums/*/sums.py"))]
        self.assertEqual(kept, [RIGHT.encode(), b"second("])
        self.assertEqual(self.marks(), [("ann", "0")])

    def test_a_deleted_answer_comes_back(self):
        (self.sums.folder / "sums.py").unlink()
        self.assertIn("reset sums", self.kata("check")[1])
        self.kata("reset", "sums")
        self.assertIn("not started", self.kata("check", "sums")[1])

    def test_with_no_starter_the_answer_stays(self):
        shutil.rmtree(self.sums.folder / ".starter")
        write(self.sums.folder / "sums.py", RIGHT)
        self.assertEqual(self.kata("reset", "sums")[0], 2)
        self.assertEqual((self.sums.folder / "sums.py").read_bytes(), RIGHT.encode())

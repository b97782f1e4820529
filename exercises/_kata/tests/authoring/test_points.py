"""Points are whole numbers, and the same in the README as in the tests."""

from exercises._kata.tests.toy import README, TESTS, ToyCourse, write


class Points(ToyCourse):
    def test_anything_but_a_whole_number_is_named(self):
        for value in ["1.5", "2.0", "True", "'2'", "-1", "None", "1 + 1"]:
            with self.subTest(value):
                tests = TESTS.format(name="sums").replace("points = 3", f"points = {value}")
                write(self.sums.folder / "test_sums.py", tests)
                status, printed = self.kata("check", "sums")
                self.assertEqual(status, 2)
                self.assertIn(f"Task2Halve has `points = {value}`", printed)

    def test_handout_refuses_points_that_disagree(self):
        for heading, complaint in [
            ("### 2. Halve (4 points)", "task 2 has 4 points in README.md, but 3 in the tests"),
            ("", "task 2 has no points in README.md, but 3 in the tests"),
            (
                "### 2. Halve (3 points)\n### 3. Gone (1 point)",
                "task 3 has 1 points in README.md, but none in the tests",
            ),
        ]:
            with self.subTest(heading):
                readme = README.replace("### 2. Halve (3 points)", heading)
                write(self.sums.folder / "README.md", readme)
                status, printed = self.kata("handout", "out.zip")
                self.assertEqual(status, 2)
                self.assertIn(f"01_sums: {complaint}", printed)
                self.assertFalse((self.scratch / "out.zip").exists())
        self.assertIn(complaint, self.kata("verify", "sums", "--seeds", 1)[1])

    def test_a_reworded_title_does_not_stop_a_handout(self):
        write(self.sums.folder / "README.md", README.replace("Halve", "Cut (in two)"))
        self.assertEqual(self.kata("handout", "out.zip")[0], 0)

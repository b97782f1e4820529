"""`verify` passes a sound course, and names each kind of flaw in an unsound one."""

from exercises._kata.tests.toy import RIGHT, ToyCourse, answer, write

EXAMPLE = "```pycon\n>>> from sums import double\n>>> double(5)\n10\n```\n"


class Verify(ToyCourse):
    def edit(self, path, old, new):
        text = path.read_text(encoding="utf-8")
        self.assertIn(old, text)
        write(path, text.replace(old, new))

    def finds(self, flaw, names=("sums", "--seeds", "1")):
        status, printed = self.kata("verify", *names)
        self.assertEqual(status, 1, printed)
        self.assertIn(flaw, printed)

    def test_a_sound_course(self):
        self.edit(self.sums.folder / "README.md", "### 2", f"{EXAMPLE}\n### 2")
        self.assertEqual(self.kata("verify"), (0, "01_sums: ok\n02_extra: ok\nguides: ok\n"))

    def test_a_passing_starter(self):
        write(self.sums.folder / "sums.py", answer(halve="raise NotImplementedError"))
        self.finds("on the starter, task 1 is passed")

    def test_a_starter_with_another_signature(self):
        self.edit(self.sums.folder / "sums.py", "halve(n)", "halve(number)")
        self.finds("def halve(number)")

    def test_a_solution_that_fails_under_another_seed(self):
        write(self.sums.solution / "sums.py", answer("return 2 * n if n != 3 else 0"))
        self.finds("the solution fails task 1, seed 1", names=["sums"])

    def test_a_failing_alternative(self):
        write(self.sums.solution / "alternatives/odd/sums.py", RIGHT.replace("//", "%"))
        self.finds("the alternative odd fails task 2")

    def test_an_uncaught_mistake(self):
        self.edit(self.sums.solution / "mistakes.toml", "task = 1", "task = 2")
        self.finds("task 2 does not catch the mistake 'triples'")

    def test_a_mistake_that_one_seed_misses(self):
        self.edit(self.sums.solution / "mistakes.toml", "3 * n", "12")
        self.finds("task 1 does not catch the mistake 'triples', seed 4", names=["sums"])

    def test_under_another_seed_another_test_may_catch_the_mistake(self):
        tests = self.sums.folder / "test_sums.py"
        other = "    def test_ten(self):\n        Call(sums.double, 10).expect(20, 'Twice.')\n"
        self.edit(tests, "\n\nclass Task2", f"\n{other}\n\nclass Task2")
        self.edit(self.sums.solution / "mistakes.toml", "3 * n", "12")
        self.assertEqual(self.kata("verify", "--record", "sums"), (0, "01_sums: ok\n"))

    def test_a_stale_edit(self):
        self.edit(self.sums.solution / "sums.py", "2 * n", "n + n")
        self.finds("'triples' is stale")

    def test_an_edit_that_only_breaks_the_file(self):
        self.edit(self.sums.solution / "mistakes.toml", "3 * n", "3 * m")
        self.finds("broken edit")

    def test_an_error_with_a_similar_name_is_a_real_mistake(self):
        self.edit(self.sums.solution / "mistakes.toml", "3 * n", "'DuplicateNameError'")
        self.assertEqual(self.kata("verify", "sums", "--seeds", 1), (0, "01_sums: ok\n"))

    def test_a_missing_hint(self):
        self.edit(self.sums.folder / "hints.md", "3. Divide.", "")
        self.finds("three numbered hints under '## Task 2'")

    def test_wrong_points_in_the_readme(self):
        self.edit(self.sums.folder / "README.md", "(3 points)", "(4 points)")
        self.finds("lacks the heading")

    def test_a_wrong_python_example(self):
        self.edit(self.sums.folder / "README.md", "### 2", f"{EXAMPLE.replace('10', '11')}\n### 2")
        self.finds("an example is wrong")

    def test_record_saves_a_changed_scheduler_unless_something_is_wrong(self):
        core, copy = self.root / "scheduler.py", self.root / "exercises/_kata/scheduler.txt"
        write(core, core.read_bytes() + b"LIMIT = 1\n")
        self.finds("scheduler.py: FAILED", names=["--seeds", "1"])
        write(self.extra.folder / "hints.md", "")
        self.assertEqual(self.kata("verify", "--record", "extra", "--seeds", 1)[0], 1)
        self.assertNotIn(b"LIMIT", copy.read_bytes())
        self.assertIn(
            "scheduler.py: recorded", self.kata("verify", "--record", "sums", "--seeds", 1)[1]
        )
        self.assertEqual(copy.read_bytes(), core.read_bytes())

    def test_a_wrong_command_example(self):
        self.install_runner()
        write(self.root / "README.md", "```console\n$ ./run_tests.sh trace a:0\n...\norder: b\n```")
        self.finds("really prints", names=["--seeds", "1"])

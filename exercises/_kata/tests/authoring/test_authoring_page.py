"""The example in solutions/authoring.md is a whole exercise, and a sound one."""

import re
import shutil

from exercises._kata.tests.toy import ROOT, ToyCourse, slow, write

PAGE = (ROOT / "solutions/authoring.md").read_text(encoding="utf-8")
SHOWN_FILE = re.compile(r"^### `(\S+)`\n\n(`{3,})\w+\n(.*?)^\2$", re.M | re.S)


class AuthoringPage(ToyCourse):
    @slow
    def test_its_exercise_can_be_added_verified_and_solved(self):
        for path, _, content in SHOWN_FILE.findall(PAGE):
            write(self.root / path, content)
        command = re.search(r"^\./run_tests\.sh (verify --record .*)", PAGE, re.M)[1]
        self.assertEqual(self.kata(*command.split()), (0, "20_first_tasks: ok\n"))
        self.assertEqual(self.kata("handout", "out.zip", "--only", "first_tasks")[0], 0)
        solution = self.root / "solutions/20_first_tasks/first_tasks.py"
        shutil.copy(solution, self.root / "exercises/20_first_tasks")
        self.assertIn("10 of 10 points", self.kata("check", "first_tasks")[1])

    def test_verify_runs_its_examples(self):
        self.install_runner()
        write(self.root / "solutions/authoring.md", PAGE)
        verify = ["verify", "--seeds", 1]
        self.assertEqual(self.kata(*verify), (0, "01_sums: ok\n02_extra: ok\nguides: ok\n"))
        write(self.root / "solutions/authoring.md", PAGE.replace("returned: []", "returned: 7"))
        self.assertIn("solutions/authoring.md: an example is wrong", self.kata(*verify)[1])

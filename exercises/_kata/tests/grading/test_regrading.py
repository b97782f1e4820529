"""An unfair task, an appeal, and two people who mark."""

import json
import zipfile

from exercises._kata.tests.grading.test_decisions import ESSAY, HALF, SETTINGS
from exercises._kata.tests.grading.test_rules import ANN, BOB, History, canvas
from exercises._kata.tests.toy import RIGHT, STARTER, answer, write


class UnfairTasks(History):
    def test_a_dropped_task_leaves_the_maximum_and_nothing_is_run_again(self):
        self.start({ANN: self.counted(halve="return 0"), BOB: answer("return 0")})
        self.options = self.assign('[tasks]\n"sums.2" = "drop"', canvas())
        self.assertEqual((self.sent(), self.runs()), ({"101": "5", "102": "0"}, 1))
        self.assertIn("Lee, Ann 101: 2 -> 5\n  Ray, Bob 102: 3 -> 0", self.printed)
        self.assertIn(
            "Task 2: This task is dropped", self.feedback()["raybob_102_9002_feedback.txt"]
        )

    def test_an_awarded_task_needs_work_for_its_exercise(self):
        self.start({ANN: HALF, BOB: STARTER}, '[tasks]\nsums.2 = "award"')
        self.assertEqual(self.sent(), {"101": "5", "102": "0"})

    def test_the_autograder_follows_both(self):
        self.kata(
            "autograder", "a.zip", *self.assign('[tasks]\n"1.1" = "award"\n"sums.2" = "drop"')
        )
        with zipfile.ZipFile(self.scratch / "a.zip") as archive:
            archive.extractall(self.scratch / "source")
        write(self.scratch / "submission/sums.py", answer("return 0"))
        self.kata("gradescope", self.scratch, root=self.scratch / "source")
        tests = json.loads((self.scratch / "results/results.json").read_bytes())["tests"]
        self.assertEqual([(t["score"], t["max_score"]) for t in tests], [(2, 2), (0, 0)])

    def test_what_does_not_exist_is_refused_with_what_does(self):
        self.submit({ANN: RIGHT})
        for arguments, cause in [
            (['[tasks]\n"sums.3" = "drop"'], "01_sums has sums.1, sums.2"),
            (['[tasks]\n"sum.1" = "drop"'], "The exercises are sums, extra"),
            (['[tasks]\n"sums.1" = "skip"'], 'either "drop" or "award"'),
            (["", None, "student,points,task\n101,1,extra.1\n"], "line 2.*The exercises are sums"),
            (["", None, "student,points,task\n101,4,sums.2\n"], "line 2.*from 0 to 3"),
        ]:
            with self.subTest(cause):
                self.refused(self.assign(*arguments), cause)


class Appeals(History):
    def test_weights_and_lateness_apply_and_new_work_is_asked_about(self):
        settings = "late_penalty = 50\n[weights]\nsums = 2"
        self.start({"leeann_LATE_101_9001_sums.py": HALF, BOB: RIGHT}, settings, canvas(10))
        self.add(student="101", points="1.5", task="sums.2")
        self.assertEqual(self.sent()["101"], "3.5")
        self.send_later("second", {"leeann_LATE_101_9003_sums.py": RIGHT})
        self.assertEqual(self.sent(), {"102": "10"})
        self.reply("this task score", points="3")
        self.assertEqual(self.sent()["101"], "5")


class TwoMarkers(History):
    def setUp(self):
        super().setUp()
        files = {name.replace("sums", "checklist"): ESSAY for name in [ANN, BOB]}
        self.start(files, SETTINGS, canvas(20))

    def mark(self, *texts):
        files = [self.scratch / f"marker{number}.csv" for number in range(len(texts))]
        saved = [f"student,written,points,reason\n{text}".encode() for text in texts]
        for file, content in zip(files, saved, strict=True):
            write(file, content)
        flags = [word for file in files for word in ["--adjustments", file]]
        status, printed = self.kata(
            "grade", "class", "--out", "out", "--force", *self.options, *flags
        )
        self.assertEqual([file.read_bytes() for file in files], saved)
        return printed if status else [line[3] for line in self.imported()[2:]]

    def test_the_files_are_read_as_one_and_a_line_in_both_counts_once(self):
        marks = self.mark("101,7\n101,,1,neat\n", "102,4\nAnn Lee,,1,neat\n101,,2,tests\n")
        self.assertEqual(marks, ["15", "9"])
        self.assertIn("marker1.csv</p>", (self.out / "report.html").read_text(encoding="utf-8"))

    def test_marks_that_disagree_name_both_files_and_lines(self):
        for first, second in [("101,7", "Ann Lee,6"), ("101,,1,neat", "101,,2,neat")]:
            printed = self.mark(first, f"102,4\n{second}")
            self.assertRegex(printed, "marker0.csv, line 2 and .*marker1.csv, line 3 disagree")

    def test_the_key_may_be_a_list(self):
        write(self.scratch / "week/a.csv", "student,written\n101,7\n")
        write(self.scratch / "week/b.csv", "student,written\n102,4\n")
        options = self.assign(f'adjustments = ["a.csv", "b.csv"]\n{SETTINGS}', canvas(20))
        self.assertEqual(list(self.finals(*options).values()), ["12", "9"])

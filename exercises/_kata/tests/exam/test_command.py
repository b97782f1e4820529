"""`exam`, from a roster and a marks folder to its three files."""

import hashlib
import json
import re

from exercises._kata.tests.exam.test_own_code import FIFO
from exercises._kata.tests.grading.classroom import CANVAS, MOODLE, Week, as_excel_saves, read_csv
from exercises._kata.tests.toy import ROOT, write


class Exam(Week):
    def exam(self, *options, status=0):
        found, self.printed = self.kata("exam", "--out", self.scratch / "exam", *options, root=ROOT)
        self.assertEqual(found, status, self.printed)

    def roster(self, content):
        write(self.scratch / "roster.csv", content)
        return ["--roster", self.scratch / "roster.csv"]

    def read(self, name):
        return (self.scratch / "exam" / name).read_text(encoding="utf-8")

    def papers(self):
        return json.loads(
            re.search('type="application/json">(.*?)</script>', self.read("papers.html"))[1]
        )["papers"]

    def owners(self):
        listings = ["\n".join(paper["questions"][3]["code"]) for paper in self.papers()]
        return [set(re.findall(r"ready_(\w+)", code)) for code in listings]

    def test_any_roster_gives_its_names_without_a_choice_of_column(self):
        for roster, count in [(CANVAS, 5), (as_excel_saves(CANVAS), 5), (MOODLE, 4)]:
            self.exam(*self.roster(roster), "--force")
            self.assertEqual(len(self.papers()), count)
            self.assertIn("Ann", self.papers()[0]["name"])

    def test_the_seed_is_on_the_key_alone_and_repeats_the_exam(self):
        self.exam("--copies", 3)
        first, [seed] = self.read("papers.html"), re.findall(r"--seed (\d+)", self.read("key.html"))
        self.assertNotIn(seed, first + self.printed + self.read("key.csv"))
        self.exam("--copies", 3, "--force")
        self.assertNotEqual(self.read("papers.html"), first)
        self.exam("--copies", 3, "--force", "--seed", seed)
        self.assertEqual(self.read("papers.html"), first)

    def test_an_exam_is_replaced_only_if_asked_and_even_then_is_kept(self):
        self.exam("--copies", 1)
        key = self.read("key.html")
        self.exam("--copies", 2, status=2)
        self.assertEqual(self.read("key.html"), key)
        self.exam("--copies", 2, "--force")
        [kept] = self.scratch.glob("exam/kept/*/key.html")
        self.assertEqual(kept.read_text(encoding="utf-8"), key)

    def test_names_stay_text(self):
        self.exam(*self.roster("student,student_id\n=1+1</script><img>$seed,\n"))
        self.assertNotIn("<img", self.read("papers.html") + self.read("key.html"))
        self.assertEqual(self.papers()[0]["name"], "=1+1</script><img>$seed")
        [first, *_] = read_csv(self.scratch / "exam/key.csv")
        self.assertEqual(list(first), ["student", "question", "answer"])
        self.assertEqual(first["student"], "'=1+1</script><img>$seed")

    def test_each_student_is_asked_about_their_own_or_their_groups_code(self):
        roster = self.roster(
            "student,student_id,group\nAnn Lee,1,\nAnn Lee,2,\nBo,3,Owls\nCy,4,Owls\nDi,5,\n"
        )
        self.submit(
            {f"{who}/fifo.py": FIFO.replace("ready", f"ready_{who}") for who in [1, 2, "Owls"]}
        )
        write(self.scratch / "week.toml", 'exercises = ["04"]\nroster = "roster.csv"\nseed = 7\n')
        options = ["--assignment", self.scratch / "week.toml", "--out", self.out]
        status, printed = self.kata("grade", self.folder, *options, root=ROOT)
        self.assertEqual(status, 0, printed)

        self.exam(*roster, "--marks", self.out, "--seed", 7, status=2)
        self.assertIn("the assignment's seed", self.printed)
        self.exam(*roster, "--marks", self.out)
        self.assertEqual(self.owners(), [{"1"}, {"2"}, {"Owls"}, {"Owls"}, set()])
        notes = [
            row["student"]
            for row in read_csv(self.scratch / "exam/key.csv")
            if row["question"] == "note"
        ]
        self.assertEqual(notes, ["Di 5"])

        # What the page is given is what it prints: no key is among these.
        given = {name for paper in self.papers() for each in paper["questions"] for name in each}
        printed = {"labels", "layout", "round", "order", "file", "code", "call", "tasks"}
        self.assertEqual(given, printed | {"name", "line", "counted"})

    def test_a_group_is_found_in_a_marks_folder_of_the_first_format(self):
        """There, only the feedback says which files were graded, and only one member has them."""
        source = FIFO.replace("ready", "ready_Owls").encode("utf-8")
        write(self.out / "graded/001_Bo_3/fifo.py", source)
        students = []
        for name, number in [("Bo", "3"), ("Cy", "4")]:
            feedback = f"feedback/00{len(students) + 1}_{name}_{number}.txt"
            digest = hashlib.sha256(source).hexdigest()
            write(self.out / feedback, f"Graded: fifo.py, SHA-256 {digest}\n")
            students += [{"student": name, "student_id": number, "total": 9, "feedback": feedback}]
        write(self.out / "results.json", json.dumps({"seed": 0, "students": students}))
        self.exam(*self.roster("student,student_id\nBo,3\nCy,4\n"), "--marks", self.out)
        self.assertEqual(self.owners(), [{"Owls"}, {"Owls"}])

    def test_a_folder_that_grade_did_not_write_is_refused(self):
        self.exam(*self.roster(CANVAS), "--marks", self.scratch, status=2)
        self.assertIn("has no results.json", self.printed)

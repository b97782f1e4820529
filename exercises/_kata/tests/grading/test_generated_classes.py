"""Classes made from every layout and every kind of clutter, with known owners and answers."""

import random
import tempfile
import unittest
from pathlib import Path

from exercises._kata.course import Course
from exercises._kata.grading.download.answers import collect
from exercises._kata.grading.download.recognise import Recogniser
from exercises._kata.grading.download.submissions import open_download
from exercises._kata.grading.notes import texts
from exercises._kata.grading.platforms import PLATFORMS
from exercises._kata.tests.grading.classroom import zipped
from exercises._kata.tests.toy import IN_FULL, ROOT, write

CLASSES = 600 if IN_FULL else 42
COURSE = Course(ROOT)
NAMES = ["ann", "ann", "bo-wu", "josé", "王芳", "o'neil", "team_1", "lab_2_3", "late", "x y"]
ODD = ["04_{}.py", "{}.py.txt", "{} 2.py", "{}（1）.py", "{}_mine.py", "homework {}", "{} (1).py"]
ODD += ["{}-3.py", "{}-0b1e5f52-7c1d-4a53-9d53-6f0a3c9e8b77.py", "2023002_{}.py"]
CORE = (ROOT / "scheduler.py").read_bytes()
CLUTTER = {"scheduler.py": CORE, "core copy.py": CORE, "report.pdf": b"%PDF\0", "hw.rar": b"Rar!"}
CLUTTER |= {"notes.txt": b"def is a word", "test_mine.py": b"def schedule_fifo(): ..."}


def solution(exercise):
    [source] = exercise.read_answer(exercise.solution).values()
    return source


def work(rng, exercises, who):
    """A student's files, the answers that they mean, and those that have a real rival."""
    files = dict(rng.sample(sorted(CLUTTER.items()), rng.randint(1, 3)))
    meant, rivalled = {}, set()
    for exercise in exercises:
        [name] = exercise.answer_files
        mine = solution(exercise) + f"# {who}\n".encode()
        odd, starter = rng.choice(ODD).format(name[:-3]), exercise.starter(name)
        kind, sent = rng.choice(
            [
                ("sent", {name: mine}),
                ("sent", {odd: mine}),
                ("sent", {name: starter, odd: mine}),
                ("sent", {name: mine, odd: starter}),
                ("sent", {name: mine, odd: mine}),
                ("rival", {name: mine + b"# a draft", odd: mine}),
                ("rival", {name: mine, odd: mine + b"# a draft"}),
                ("none", {name: starter}),
                ("none", {}),
            ]
        )
        files |= sent
        meant[name] = None if kind == "none" else mine
        if kind == "rival":
            rivalled.add(name)
    # An answer to an exercise that is not assigned, which defines much the same as 01's.
    files["week 9.py"] = solution(COURSE.find("error_codes"))
    files["first_scheduler.py"] = solution(COURSE.find("first_scheduler"))  # nor is the warm-up
    return files, meant, rivalled


def packed(rng, files):
    """The files as they are, or in a zip with what a whole folder brings."""
    if rng.random() < 0.6:
        return files
    top = rng.choice(["", "kata/", "week2 (1)/", "kata\\"])
    inside = {top + name: content for name, content in files.items()}
    inside |= {
        "__MACOSX/fifo.py": "litter",
        f"{top}solutions/04_fifo/fifo.py": "def check_fifo(): 0",
    }
    return {"work.zip": zipped(inside)}


def upload(rng, layout, name, number, files):
    """Return (the name and id that the row should have, the download's files for it)."""
    user = str(1000 + number)
    if layout == "folders":
        if list(files) == ["work.zip"] and rng.random() < 0.5:
            return (name + user, ""), {f"{name}{user}.zip": files["work.zip"]}
        row, prefix = (name + user, ""), f"{name}{user}/"
    elif layout == "canvas":
        name, late = name.replace(" ", ""), rng.choice(["", "", "LATE_"])
        row, prefix = (name, user), f"{name}_{late}{user}_"
        if rng.random() < 0.1:
            row, prefix = (f"anon_a{user}", f"a{user}"), f"{late}anon_a{user}_"
        ids = rng.sample(range(90000 + 100 * number, 90099 + 100 * number), len(files))
        return row, {f"{prefix}{n}_{file}": files[file] for n, file in zip(ids, files, strict=True)}
    elif layout == "moodle":
        name = name.replace("_", " ")
        row = (name, user)
        prefix = f"{name}_{user}_assignsubmission_file{rng.choice(['/', '_/', '_'])}"
    elif layout == "blackboard":
        row, prefix = (name, f"u_{user}"), f"HW_2_u_{user}_attempt_2026-03-01-10-00-00"
        receipt = {f"{prefix}.txt": f"Name: {name} (u_{user})\n"}
        return row, receipt | {f"{prefix}_{file}": files[file] for file in files}
    elif layout == "brightspace":
        row, prefix = (f"{name} {user}", ""), f"{user}-5 - {name} {user} - Mar 1, 2026 926 PM/"
    else:
        row, prefix = (name, user), f"submission_{user}/"
    return row, {prefix + file: content for file, content in files.items()}


def make_class(rng, layout, exercises):
    files, students = {}, {}
    for number in range(rng.randint(1, 6)):
        own, meant, rivalled = work(rng, exercises, number)
        row, sent = upload(rng, layout, rng.choice(NAMES), number, packed(rng, own))
        files |= sent
        students[row] = (meant, rivalled)
    if layout == "brightspace":
        files["index.html"] = ""
    if layout == "gradescope":
        entry = "submission_{1}:\n  :submitters:\n  - :name: {0}\n    :sid: '{1}'\n"
        files["submission_metadata.yml"] = "".join(entry.format(*row) for row in students)
    strays = rng.sample(["class list.csv", "README.txt"], rng.randint(0, 2))
    files |= dict.fromkeys([*strays, ".DS_Store", "__MACOSX/x"], "")
    wrapper = rng.choice(["", "download/", "a/b/"])
    return {wrapper + name: content for name, content in files.items()}, students, strays


class GeneratedClasses(unittest.TestCase):
    def test_nobody_is_lost_or_merged_and_no_wrong_file_is_chosen_in_silence(self):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        known = Recogniser(COURSE)
        for seed in range(CLASSES):
            rng = random.Random(seed)
            layout = list(PLATFORMS)[seed % len(PLATFORMS)]
            exercises = rng.sample([each for each in COURSE.exercises if each.part == 1], 2)
            files, students, strays = make_class(rng, layout, exercises)
            source = scratch / (str(seed) if seed % 7 == 0 else "class.zip")
            for name, content in files.items() if seed % 7 == 0 else [("", zipped(files))]:
                write(source / name, content)
            with self.subTest(seed=seed), open_download(source, COURSE) as download:
                rows = [(each.who.name, each.who.student_id) for each in download.submissions]
                self.assertEqual((download.platform.name, sorted(rows)), (layout, sorted(students)))
                self.assertEqual(download.not_placed, sorted(strays))
                for row, sent in zip(rows, download.submissions, strict=True):
                    self.judge(collect([sent], exercises, known), *students[row])

    def judge(self, submission, meant, rivalled):
        notes = " ".join(texts(submission.notes, "teacher"))
        others = [each for each in submission.notes if "received" not in each.facts]
        self.assertNotIn("first_scheduler", " ".join(texts(others, "teacher")))
        for name, content in meant.items():
            if name in rivalled:
                self.assertRegex(notes, f"these differ: [^|]*{name[:-3]}")
            elif content is None:
                self.assertNotIn(name, submission.work)
                self.assertRegex(notes, f"(missing|only the starter).*{name}")
            else:
                self.assertEqual(submission.files[name].content, content)

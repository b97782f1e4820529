"""Play a history through grading's own stages, with made-up results, beside the model."""

import functools
import hashlib
import io
import json
import random
import re
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from exercises._kata.course import Course, Exercise, UsageError
from exercises._kata.grading.adjustments import COLUMNS, FILLED_IN, tied_lines
from exercises._kata.grading.assignment import Assignment
from exercises._kata.grading.csv_files import Line, Table, as_number
from exercises._kata.grading.download.recognise import Recogniser, defined_in
from exercises._kata.grading.download.submissions import download_of
from exercises._kata.grading.last_run import LastRun, last_run_of
from exercises._kata.grading.marks import Gradebook
from exercises._kata.grading.output.feedback import attachments
from exercises._kata.grading.output.gradebook import decision_lines, import_lines, results_of
from exercises._kata.grading.platforms import PLATFORMS
from exercises._kata.grading.records import File
from exercises._kata.grading.report import summary
from exercises._kata.grading.review.gradebook import finished, with_rows
from exercises._kata.results import Result, Status, TaskResult
from exercises._kata.tests.grading.week_model import (
    LATE_PENALTY,
    MEMBERS,
    NAMES,
    TEAM,
    Decision,
    Model,
    Upload,
    Work,
)
from exercises._kata.tests.toy import ROOT

COURSE = Course(ROOT)


class Checklist(Exercise):
    """Exercise 08, without reading its starter again for every row."""

    starter = functools.cache(Exercise.starter)


EXERCISE, KNOWN = Checklist(ROOT, "08_checklist"), Recogniser(COURSE)
FUNCTION = min(defined_in(EXERCISE.starter("checklist.py"))).decode("ascii")
FILE, OTHER_FILE, MOST = Path("decisions.csv"), Path("colleague.csv"), 20
SETTINGS = Assignment(
    [EXERCISE], late_penalty=Decimal(LATE_PENALTY), written_points=Decimal(10), file=Path("w.toml")
)
EVENTS = ["resubmit", "add_line", "settle"] * 4 + ["upload", "answer", "repair"] * 2
EVENTS += ["download", "send_again", "download_over", "download_first", "answer_wrongly"]
EVENTS += ["reorder", "delete_questions", "form_group", "reassign"]
EVENTS += ["appeal", "appeal", "rule_on_a_task", "second_marker"]


def source(work):
    lines = [f"def {FUNCTION}(): {work.number}", f"PASSES = {work.passes}"]
    return "\n".join([*lines, f"EXPLANATIONS = {work.essay!r}\n"]).encode("ascii")


def path_of(upload):
    if not upload.file_id:
        return f"{upload.sender}/checklist.py"
    name, user = ("team", MEMBERS[0]) if upload.sender == TEAM else (NAMES[upload.sender], "")
    name, late = re.sub(r"\W", "", name).lower(), "LATE_" if upload.is_late else ""
    return f"{name}_{late}{user or upload.sender}_{upload.file_id}_checklist.py"


@functools.lru_cache(1000)
def read_download(name, uploads, number):
    contents = {tuple(path_of(each).split("/")): source(each.work) for each in uploads}
    files = [File(parts, functools.partial(io.BytesIO, text)) for parts, text in contents.items()]
    return download_of(files, name, COURSE, "canvas" if uploads[0].file_id else "folders", number)


@functools.cache
def roster(has_group):
    rows = [{"student": "Points Possible", "hw (7)": str(MOST)}]
    for student, name in NAMES.items():
        group = TEAM if has_group and student in MEMBERS else ""
        rows.append({"student": name, "id": student, "group": group})
    table = Table(Path("roster.csv"), {"hw (7)": "HW (7)"}, [Line("", row) for row in rows])
    return PLATFORMS["canvas"].roster(table, None)


def made_up_result(row):
    content = row.answers.to(EXERCISE).get("checklist.py", b"PASSES = 0")
    passes = int(re.search(rb"PASSES = (\d+)", content)[1])
    tasks = [
        TaskResult(task, Status.PASSED if task.number <= passes else Status.FAILED)
        for task in EXERCISE.tasks
    ]
    return Result(EXERCISE, 0, tuple(tasks))


class Week:
    """Each event is a method that takes a source of chance. It does nothing if it cannot happen."""

    def __init__(self):
        self.model = Model([task.points for task in EXERCISE.tasks])
        self.canvas = {}  # each sender's present upload
        self.command = []  # the name and the uploads of each download
        self.has_group = False
        self.lines = []  # of decisions.csv
        self.other_lines = []  # of a colleague's file, which `grade` never writes
        self.last = LastRun()
        self.questions = []  # the open decisions that the teacher can see, each with its line
        self.shown = None  # the model as it was at that report
        self.is_provisional = False  # that report asks which file counts, so that comes first
        self.clock = 0
        self.reasons = {}  # with the students whom each is for

    def tick(self):
        self.clock += 1
        return self.clock

    # ---- What students do

    def upload(self, rng):
        sender = rng.choice([TEAM, TEAM, "101", "103"] if self.has_group else list(NAMES))
        if TEAM not in self.canvas or sender not in MEMBERS:
            work = Work(self.tick(), rng.randint(0, 5), rng.choice(["", "Heaps", "Heaps", "Ties"]))
            self.canvas[sender] = Upload(sender, work, 9000 + self.clock, rng.random() < 0.3)
            for member in MEMBERS if sender == TEAM else []:
                self.canvas.pop(member, None)

    def send_again(self, rng):
        known = [each for download in self.model.downloads for each in download]
        if same := [e for e in self.canvas.values() if e in known and e not in self.model.given_to]:
            upload = rng.choice(same)
            self.canvas[upload.sender] = upload._replace(file_id=9000 + self.tick(), is_late=True)

    # ---- What the teacher does with files

    def download(self, rng, place=None):
        if self.canvas:
            uploads = tuple(self.canvas.values())
            self.model.downloads.append(uploads)
            self.command.insert(place or len(self.command), (f"d{self.tick()}", uploads))

    def resubmit(self, rng):
        rng.choice([self.upload, self.upload, self.upload, self.send_again])(rng)
        rng.choice([self.download, self.download, self.download_over, self.download_first])(rng)

    def download_first(self, rng):
        """The new download is named before earlier ones, and before the repairs."""
        self.download(rng, place=1)

    def download_over(self, rng):
        """The new download replaces the only other one."""
        on_canvas = [each for each in self.model.downloads if each[0].file_id]
        names_files = any(
            line["use"] or ".py" in line["student"] for line in self.lines + self.other_lines
        )
        old_works = {upload.work for download in on_canvas for upload in download}
        is_repeat = any(each.work in old_works and each.is_late for each in self.canvas.values())
        if len(on_canvas) == 1 and not names_files and not is_repeat and not self.has_group:
            self.model.downloads[0] = tuple(self.canvas.values())
            self.command[0] = self.command[0][0], self.model.downloads[0]

    def repair(self, rng):
        """The teacher repairs only what the report has shown, and what nothing newer awaits."""
        uploads = [each for each in self.canvas.values() if self.was_shown(each)]
        if uploads := [each for each in uploads if each not in self.model.given_to]:
            old = rng.choice(uploads)
            sender = rng.choice([TEAM, TEAM, "101"]) if old.sender == TEAM else old.sender
            repair = (Upload(sender, Work(self.tick(), 5, old.work.essay)),)
            self.model.downloads.append(repair)
            self.command.append((f"fixes{self.clock}", repair))

    def was_shown(self, upload):
        return self.shown and any(upload in download for download in self.shown.downloads)

    def form_group(self, rng):
        self.has_group = True

    # ---- What the teacher writes

    def decide(self, kind, value, students):
        look = self.shown.essay if kind == "written" else self.shown.state
        self.model.decisions.append(Decision(kind, value, {each: look(each) for each in students}))

    def write(self, **cells):
        self.lines.append(dict.fromkeys(COLUMNS, "") | cells)
        return self.lines[-1]

    def add_line(self, rng, task=0):
        if self.shown is None or self.is_provisional:
            return
        has_team = any(each.sender == TEAM for each in self.shown.uploads(MEMBERS[0]))
        students = MEMBERS if has_team and rng.random() < 0.3 else [rng.choice(list(NAMES))]
        label = TEAM if students[1:] else rng.choice([students[0], NAMES[students[0]]])
        kind, value = rng.choice([("points", 5), ("points", -1), ("written", 3), ("late", False)])
        value = rng.choice([value, not value]) if kind == "late" else value + rng.randint(0, 1)
        cell = {True: "yes", False: "no"}[value] if kind == "late" else str(value)
        self.reasons[reason := f"reason{self.tick()}."] = students
        if task:
            kind, value = f"task {task}", rng.randint(0, 2)
            self.write(student=label, reason=reason, task=f"checklist.{task}", points=str(value))
        else:
            self.write(student=label, reason=reason, **{kind: cell})
        self.decide(kind, value, students)
        for decision, _ in self.questions if kind == "points" else []:
            if decision.note.decision == "arrived":
                self.decide("replaced", None, set(students) & set(students_of(decision)))

    def appeal(self, rng):
        self.add_line(rng, task=rng.choice([1, 5]))

    def rule_on_a_task(self, rng):
        self.model.rulings[rng.choice([1, 2, 5])] = rng.choice(["drop", "award"])

    def second_marker(self, rng):
        """A colleague's file has copies of some lines, and has taken over some others."""
        if not self.other_lines and not self.questions:
            self.other_lines = [dict(line) for line in self.lines if rng.random() < 0.7]
            self.lines = [e for e in self.lines if e not in self.other_lines or rng.random() < 0.5]

    def reassign(self, rng):
        """One student has uploaded for another, who has no work of their own."""
        uploads = [each for each in self.canvas.values() if self.was_shown(each)]
        uploads = [each for each in uploads if each in self.command[0][1] and each.sender == "101"]
        if uploads and not self.has_group and not self.model.uploads("103"):
            works = [each.work for each in self.model.uploads("101")]
            if works.count(uploads[0].work) == 1 and "103" not in self.canvas:
                self.write(student=path_of(uploads[0]), use="103")
                self.model.given_to[uploads[0]] = ("103",)

    def answer(self, rng):
        if self.questions:
            decision, line = self.questions.pop(rng.randrange(len(self.questions)))
            line.update(dict.fromkeys(FILLED_IN, "") | self.answer_to(decision, rng))

    def answer_to(self, decision, rng):
        note, students, number = decision.note, students_of(decision), rng.choice([0, 2, 7])
        match note.decision:
            case "essay":
                self.decide("written", number, MEMBERS if decision.label == TEAM else students)
                return {"written": str(number)}
            case "appeal":
                self.decide(f"task {note.facts['task'][-1]}", 1, students)
                return {"points": "1"}
            case "blank":
                self.decide("blank", None, NAMES)
                return rng.choice([{"written": "0"}, {"seen": "yes"}])
            case "file":
                wanted = source(self.shown.graded(students[0]).work)
                return {
                    "use": next(p for p, text in note.facts["contents"].items() if text == wanted)
                }
            case "absent" | "arrived" if (
                "seen" not in note.wording["columns"] or rng.random() < 0.6
            ):
                self.decide("points", number, students)
                self.decide("replaced", None, students if note.decision == "arrived" else [])
                return {"points": str(number)}
        self.decide({"arrived": "kept"}.get(note.decision, note.decision), None, students)
        return {"seen": "yes"}

    def answer_wrongly(self, rng):
        """The model records nothing, since such a line must change nothing."""
        for decision, line in self.questions:
            if decision.note.decision == "essay" and line["question"]:
                line.update(rng.choice([{"seen": "yes"}, {"points": "4", "written": "9"}]))
                return

    def settle(self, rng):
        while self.questions:
            self.answer(rng)

    def reorder(self, rng):
        self.lines.sort(key=lambda line: line["student"], reverse=rng.random() < 0.5)

    def delete_questions(self, rng):
        """Only where a line without its question still has one meaning."""
        filled = [line for line in self.lines if is_filled(line)]
        if all(line["written"] and not line["points"] for line in filled):
            self.lines, self.questions = filled, []
            for line in filled:
                line["question"] = ""

    # ---- `grade`

    def graded(self, lines):
        tasks = {f"checklist.{number}": ruling for number, ruling in self.model.rulings.items()}
        settings, adjustments = replace(SETTINGS, tasks=tasks), []
        files = [(FILE, lines), (OTHER_FILE, self.other_lines)]
        for file, own in files if lines is self.lines else files[::-1]:
            filled = [
                Line(f"{file}, line {n}", line) for n, line in enumerate(own, 2) if is_filled(line)
            ]
            adjustments += tied_lines(filled, file, settings, self.last)
        downloads = [read_download(*each, number) for number, each in enumerate(self.command)]
        book = Gradebook(settings, downloads, roster(self.has_group), adjustments, self.last)
        book = with_rows(book, KNOWN, [])
        rows = [replace(row, results=[made_up_result(row)]) for row in book.rows]
        return finished(replace(book, rows=rows))

    def publish(self, book):
        self.last = last_run_of(json.loads(json.dumps(results_of(book))), Path())
        (_, *table), numbers = decision_lines(book, FILE)
        self.lines = [dict(zip(COLUMNS, cells, strict=True)) for cells in table]
        self.questions = [
            (d, self.lines[n - 2]) for d, n in zip(book.decisions, numbers, strict=True)
        ]
        on_files = [each for each in self.questions if is_on_files(each[0])]
        self.questions, self.is_provisional = on_files or self.questions, bool(on_files)
        self.shown = replace(
            self.model, downloads=list(self.model.downloads), given_to=dict(self.model.given_to)
        )


def is_filled(line):
    return any(line[column] for column in FILLED_IN)


def students_of(decision):
    return list(dict.fromkeys(row.student.who.student_id for row in decision.rows))


def marks_in(book):
    return {line[1]: line[3] for line in import_lines(book)[2:]}


def check(week, book):
    """Raise AssertionError, with the number of the rule that the finished outputs break."""
    model, marks = week.model, marks_in(book)
    filled = [line for line in week.lines if is_filled(line)]
    other = week.graded(filled[::-1]) if filled[1:] or week.other_lines else book
    asked = [{(each.label, each.note.code) for each in one.decisions} for one in [book, other]]
    require(marks_in(other) == marks and asked[0] == asked[1], "1: the order of the lines matters")
    for student, mark in marks.items():
        expected = model.mark(student)
        require(expected is not None, f"3, 4: {student} has {mark}, but must wait")
        scaled = as_number(Decimal(expected) * MOST / model.maximum())
        require(mark == scaled, f"1-4: {student} has {mark}, not {scaled}")
        require(
            expected <= model.maximum() or model.current("above", student),
            f"5: {mark} was not asked",
        )
    for each in book.decisions:
        for student in students_of(each) if each.note.decision in ("essay", "arrived") else []:
            is_clear = not any(student in students_of(d) for d in book.decisions if is_on_files(d))
            require(model.mark(student) is None or not is_clear, f"3: {student} is asked in vain")
    if "Nothing left to decide." in summary.status(book):
        for student in NAMES.keys() - marks.keys():
            require(model.current("absent", student), f"5: {student} has no mark")
    if len({marks.get(each) for each in MEMBERS}) > 1 and model.uploads(MEMBERS[0]):
        is_team = any(each.sender == TEAM for each in model.uploads(MEMBERS[0]))
        require(not is_team or model.made("group", MEMBERS[0]), "8: Canvas would flatten the marks")
    for name, content in attachments(book).items():
        readers = MEMBERS if name.startswith("team") else (name.split("_")[1],)
        check_feedback(week, set(readers), content.decode("utf-8"))


def check_feedback(week, readers, text):
    for student, name in NAMES.items():
        require(name not in text or readers == {student}, f"8: {readers} read the name {name}")
    for reason, students in week.reasons.items():
        require(reason not in text or readers <= set(students), f"8: {readers} read {reason}")
    for download in week.model.downloads:
        for upload in download:
            is_shown = hashlib.sha256(source(upload.work)).hexdigest() in text
            require(not is_shown or readers <= set(week.model.owners(upload)), "8: another's file")


def is_on_files(decision):
    return decision.note.decision in ("file", "submission")


def require(holds, rule):
    if not holds:
        raise AssertionError(f"rule {rule}")


def history_of(seed):
    """Each step is an event, a seed for its details, and whether the teacher then grades."""
    rng = random.Random(seed)
    start = ["form_group"] * (rng.random() < 0.4) + ["upload"] * 3 + ["download", "settle"]
    steps = [(event, rng.randrange(1000), True) for event in start]
    events = rng.choices(EVENTS, k=rng.randint(3, 9))
    return steps + [(event, rng.randrange(1000), rng.random() < 0.7) for event in events]


def play(history):
    """Check the rules after every step, whether or not the teacher sees that run's report.

    Return the last gradebook.
    """
    week, book = Week(), None
    for event, seed, is_published in history:
        getattr(week, event)(random.Random(seed))
        if not week.command or event in (
            "upload",
            "send_again",
        ):  # the teacher's files are the same
            continue
        try:
            book = week.graded(week.lines)
        except UsageError as error:
            is_named = re.match(r"\S+ line \d+ and \S+ line \d+ disagree", str(error))
            is_real = week.model.has_conflict() or week.model.has_conflict_on_other_work()
            require(is_named and is_real, f"1: refused in vain: {error}")
            break
        require(not week.model.has_conflict(), "1: one of two lines has won")
        check(week, book)
        if is_published:
            week.publish(book)
    return book

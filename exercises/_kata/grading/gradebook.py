"""Grade a class, and write grades.csv, results.json and feedback/ all at once or not at all."""

import csv
import hashlib
import itertools
import json
import re
import shutil
import signal
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from exercises._kata.course import Course, Exercise, UsageError
from exercises._kata.grading.download import Download, open_download
from exercises._kata.grading.layouts import LAYOUTS, Student
from exercises._kata.grading.recognise import Recogniser
from exercises._kata.grading.submissions import Submission, collect
from exercises._kata.results import Result, Status
from exercises._kata.running.queue import Queue
from exercises._kata.running.scoring import Answer
from exercises._kata.running.scratch import LOCK, STOP_SIGNALS, scratch_folder
from exercises._kata.testing.errors import Cause
from exercises._kata.text import explanation, harmless, say, scores

OUTPUTS = ["grades.csv", "results.json", "feedback"]
STORE = ".results.sqlite3"
DRAFT = ".unfinished-"


@dataclass(frozen=True)
class Row:
    student: Student
    submission: Submission
    results: list[Result]

    @property
    def totals(self) -> tuple[int, int]:
        return sum(r.score for r in self.results), sum(r.max_score for r in self.results)

    @property
    def notes(self) -> list[str]:
        notes = self.student.notes + self.submission.notes
        for result in self.results:
            if stopped := [task for task in result.tasks if task.status is Status.STOPPED]:
                first = stopped[0]
                # Not the message of a loop: the line that it was on is a matter of luck.
                why = (
                    first.message.partition("\n")[0]
                    if first.cause is Cause.NOT_LOADED
                    else first.rule
                )
                names = self.submission.answer(result.exercise)
                paths = ", ".join(self.submission.files[name].path for name in names)
                remedy = f"If that is an accident, fix {paths} and grade again"
                notes.append(f"{result.exercise.name}: {why.rstrip('.')}. {remedy}")
        return notes


def grade(
    course: Course,
    exercises: list[Exercise],
    submissions: Path,
    out: Path,
    *,
    seed: int,
    jobs: int | None,
    force: bool,
    layout: str | None = None,
) -> int:
    _check_destination(submissions.resolve(), out.resolve(), force)
    with open_download(submissions, course, layout) as download:
        _introduce(download)
        out.mkdir(parents=True, exist_ok=True)
        for old in out.glob(f"{DRAFT}*"):
            if not (old / LOCK).exists() and (old / "feedback").is_dir():
                shutil.rmtree(old, ignore_errors=True)  # from a release that had no lock
        with scratch_folder(out, DRAFT) as draft, Queue(out / STORE, fork=True, jobs=jobs) as queue:
            rows = _rows(download.students, exercises, seed, queue, Recogniser(course))
            summary = _write(draft, rows, exercises, seed)
            _publish(draft, out)
    say(harmless(f"\nWrote {out / 'grades.csv'}, results.json and feedback.\n{summary}"))
    return 0


def dry_run(
    course: Course, exercises: list[Exercise], submissions: Path, layout: str | None
) -> int:
    """Show what `grade` would grade. Nothing is run or written."""
    known = Recogniser(course)
    with open_download(submissions, course, layout) as download:
        _introduce(download)
        for student in download.students:
            submission = collect(student.entries, exercises, known)
            who = f"{student.name} {student.student_id}".strip()
            lines = [f"\n{who}{' (late)' if submission.late else ''}"]
            lines += [f"  {name}: {found.path}" for name, found in submission.files.items()]
            lines += [f"  Note: {note}" for note in student.notes + submission.notes]
            say(harmless("\n".join(lines)))
    return 0


def _introduce(download: Download) -> None:
    count = len(download.students)
    say(f"Read as {LAYOUTS[download.layout].title}: {count} student{'' if count == 1 else 's'}")
    for path in download.not_placed:
        say(harmless(f"Not placed, and so not graded: {path}"))


def _check_destination(submissions: Path, out: Path, force: bool) -> None:
    if out.is_relative_to(submissions) or submissions.is_relative_to(out / "feedback"):
        raise UsageError("--out must lie outside the submissions, which are never changed")
    for path in [out / name for name in OUTPUTS]:
        if path.exists() and not force:
            raise UsageError(f"{path} exists; choose another --out, or give --force to replace it")
        if path.is_file():
            path.open("ab").close()  # if Excel has it locked, say so now and not at the end


def _rows(
    students: list[Student], exercises: list[Exercise], seed: int, queue: Queue, known: Recogniser
) -> Iterator[Row]:
    say(f"Grading {len(students)} students with seed {seed}.")
    # Files are read only as the queue needs them, so that memory does not grow with the class.
    ahead, behind = itertools.tee(
        collect(student.entries, exercises, known) for student in students
    )
    results = queue.results(Answer(e, each.answer(e), seed) for each in ahead for e in exercises)
    for number, student in enumerate(students, start=1):
        yield Row(student, next(behind), [next(results) for _ in exercises])
        if number % 10 == 0 or number == len(students):
            say(f"  {number} of {len(students)}")


def _write(folder: Path, rows: Iterable[Row], exercises: list[Exercise], seed: int) -> str:
    """Write the three outputs row by row, and return a summary of the class."""
    failures: Counter[str] = Counter()
    noted = 0
    (folder / "feedback").mkdir()
    with (
        # Excel reads UTF-8 only after a byte order mark.
        (folder / "grades.csv").open("w", encoding="utf-8-sig", newline="") as sheet,
        (folder / "results.json").open("w", encoding="utf-8") as details,
    ):
        table = csv.writer(sheet)
        names = [exercise.name for exercise in exercises]
        table.writerow(["student", "student_id", "late", *names, "total", "max", "notes"])
        details.write(f'{{"format": 1, "seed": {seed}, "students": [')
        for number, row in enumerate(rows, start=1):
            # The number keeps two names apart, and keeps a name such as CON legal on Windows.
            label = re.sub(r"\W+", "_", f"{row.student.name[:50]} {row.student.student_id[:20]}")
            feedback = f"feedback/{number:03}_{label.strip('_')}.txt"
            (folder / feedback).write_text(_feedback(row), encoding="utf-8")
            table.writerow(_cells(row))
            details.write(("," if number > 1 else "") + "\n" + json.dumps(_record(row, feedback)))
            noted += bool(row.notes)
            failures.update(
                f"{result.exercise.name} task {each.task.number}: {each.task.title}"
                for result in row.results
                for each in result.tasks
                if each.status not in (Status.PASSED, Status.MISSING)
            )
        details.write("\n]}\n")
    worst = [f"{count:>5}  {task}" for task, count in failures.most_common(5)] or ["  none"]
    return "\n".join([f"Rows with a note to read: {noted}", "Tasks most often failed:", *worst])


def _publish(draft: Path, out: Path) -> None:
    # Never half old and half new.
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in STOP_SIGNALS}
    try:
        for name in OUTPUTS:
            if name == "feedback" and (out / name).exists():
                (out / name).rename(draft / "replaced")
            (draft / name).replace(out / name)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _cells(row: Row) -> list[str | int]:
    student = row.student
    who = [
        _as_text(student.name),
        _as_text(student.student_id),
        "yes" if row.submission.late else "",
    ]
    return [*who, *(r.score for r in row.results), *row.totals, _as_text(" | ".join(row.notes))]


def _as_text(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula. In some countries `;` starts a cell."""
    return re.sub(r"(^|;)(?=[ \"]*[=+\-@])", r"\1'", " ".join(harmless(text).split()))[:2000]


def _record(row: Row, feedback: str) -> dict[str, object]:
    total, most = row.totals
    return {
        "student": row.student.name,
        "student_id": row.student.student_id,
        "late": row.submission.late,
        "total": total,
        "max": most,
        "notes": row.notes,
        "feedback": feedback,
        "exercises": [result.as_json() for result in row.results],
    }


def _feedback(row: Row) -> str:
    total, most = row.totals
    who = f"{row.student.name} {row.student.student_id}".strip()
    lines = [f"{who}: {total} of {most} points", *(f"Note: {note}" for note in row.notes)]
    for result in row.results:
        exercise = result.exercise
        lines += ["", scores(result)]
        for name, content in row.submission.answer(exercise).items():
            digest = hashlib.sha256(content).hexdigest()
            lines.append(f"Graded: {row.submission.files[name].path}, SHA-256 {digest}")
        lines.append(f"To reproduce: ./run_tests.sh check {exercise.name} --seed {result.seed}")
        shown = set()
        for each in result.tasks:
            if not each.passed and each.message not in shown:
                shown.add(each.message)
                lines += ["", f"Task {each.task.number}: {explanation(each)}"]
    return harmless("\n".join(lines)) + "\n"

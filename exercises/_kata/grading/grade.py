"""`grade`: from a download to everything in `--out`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from exercises._kata.course import Course, UsageError
from exercises._kata.grading.assignment import Assignment
from exercises._kata.grading.download.answers import Answers, collect
from exercises._kata.grading.download.recognise import Recogniser
from exercises._kata.grading.download.submissions import Download, open_download
from exercises._kata.grading.marks import Row
from exercises._kata.grading.output.folder import CACHE, Destination
from exercises._kata.grading.output.gradebook import write_gradebook
from exercises._kata.grading.output.uploads import write_feedback_zip, write_import
from exercises._kata.grading.platforms.base import Roster
from exercises._kata.grading.report.html import page
from exercises._kata.grading.report.summary import Tally, summary
from exercises._kata.grading.review import reviewed, with_early_notes
from exercises._kata.grading.roster.adjustments import adjusted
from exercises._kata.grading.roster.matching import Student, match
from exercises._kata.grading.roster.people import read_roster
from exercises._kata.results import Answer
from exercises._kata.running.queue import Queue
from exercises._kata.text import harmless, say


def grade(
    course: Course, assignment: Assignment, source: Path, out: Path, jobs: int | None, force: bool
) -> int:
    """Run the answers, finish every row, and only then write the outputs."""
    inputs = [source, assignment.file, assignment.roster, assignment.adjustments]
    destination = Destination(out, force)
    destination.check(source, [path for path in inputs if path])
    download, roster, rows = read_class(course, assignment, source)
    with destination.draft() as draft:
        say(f"Grading {len(rows)} students with seed {assignment.seed}.")
        with Queue(out / CACHE, fork=True, jobs=jobs) as queue:
            rows = [reviewed(row, download.platform, roster) for row in _scored(rows, queue)]
        tally = Tally(assignment.exercises, rows)
        write_gradebook(draft, rows, assignment, download)
        if roster and roster.platform.takes_marks:
            write_import(draft / "import.csv", rows, roster)
        if download.platform.takes_feedback:
            write_feedback_zip(draft / "feedback.zip", rows)
        (draft / "report.html").write_text(page(course, rows, tally, download), encoding="utf-8")
        first, *middle, last = destination.publish(draft)
    say(harmless(f"\nWrote {out / first}, {', '.join(middle)} and {last}.\n{summary(rows, tally)}"))
    return 0


def dry_run(course: Course, assignment: Assignment, source: Path) -> int:
    """Show what `grade` would grade. Nothing is run or written."""
    _, _, rows = read_class(course, assignment, source)
    for row in map(with_early_notes, rows):
        lines = [f"\n{row.student.who}" + (" (late)" if row.late else "")]
        lines += [f"  {name}: {found.path}" for name, found in row.answers.files.items()]
        lines += [f"  Note: {note.for_teacher}" for note in row.notes]
        say(harmless("\n".join(lines)))
    return 0


def read_class(
    course: Course, assignment: Assignment, source: Path
) -> tuple[Download, Roster | None, list[Row]]:
    """The rows have no results yet. Every mistake in the teacher's own files is found here."""
    known = Recogniser(course)
    roster = read_roster(assignment.roster, assignment.column) if assignment.roster else None
    with open_download(source, course, assignment.layout) as download:
        students = match(download, roster)
        if assignment.adjustments:
            students = adjusted(students, assignment.adjustments)
        rows = [Row(assignment, each, _answers(each, assignment, known), []) for each in students]
    count = len(download.submissions)
    say(f"Read as {download.platform.title}: {count} student{'' if count == 1 else 's'}")
    for path in download.not_placed:
        say(harmless(f"Not placed, and so not graded: {path}"))
    return download, roster, rows


def _answers(student: Student, assignment: Assignment, known: Recogniser) -> Answers:
    use = student.adjustment.use
    if student.submission:
        return collect(student.submission.files, assignment.exercises, known, use)
    if use:
        raise UsageError(f"{next(iter(use.values()))}: {student.who.name} handed in no file to use")
    return Answers()


def _scored(rows: list[Row], queue: Queue) -> Iterator[Row]:
    exercises, seed = rows[0].assignment.exercises, rows[0].assignment.seed
    results = queue.results(Answer(e, row.answers.to(e), seed) for row in rows for e in exercises)
    for number, row in enumerate(rows, start=1):
        yield replace(row, results=[next(results) for _ in exercises])
        if number % 10 == 0 or number == len(rows):
            say(f"  {number} of {len(rows)}")

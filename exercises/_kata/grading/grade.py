"""`grade`: from a download to everything in `--out`."""

import contextlib
import itertools
from collections.abc import Iterator
from pathlib import Path

from exercises._kata.course import Course, UsageError
from exercises._kata.grading.adjustments import adjust
from exercises._kata.grading.assignment import Assignment
from exercises._kata.grading.destination import STORE, Destination
from exercises._kata.grading.download import Download, open_download
from exercises._kata.grading.layouts import LAYOUTS
from exercises._kata.grading.marks import Row
from exercises._kata.grading.outputs import write_gradebook
from exercises._kata.grading.recognise import Recogniser
from exercises._kata.grading.report import ClassReport
from exercises._kata.grading.roster import Roster, read_roster
from exercises._kata.grading.seats import Seat, make_seats
from exercises._kata.grading.submissions import Submission, collect
from exercises._kata.grading.uploads import FeedbackZip, ImportSheet
from exercises._kata.running.queue import Queue
from exercises._kata.running.scoring import Answer
from exercises._kata.text import harmless, say


def grade(
    course: Course, assignment: Assignment, source: Path, out: Path, jobs: int | None, force: bool
) -> int:
    inputs = [source, assignment.file, assignment.roster, assignment.adjustments]
    destination = Destination(out, force)
    destination.check(source, [path for path in inputs if path])
    known = Recogniser(course)
    with (
        _open_class(course, assignment, source, known) as (download, roster, seats),
        destination.draft() as draft,
        Queue(out / STORE, fork=True, jobs=jobs) as queue,
    ):
        say(f"Grading {len(seats)} students with seed {assignment.seed}.")
        report = ClassReport(course, assignment, download)
        sheet, feedback = ImportSheet(roster), FeedbackZip(download.layout, seats)

        def rows() -> Iterator[Row]:
            for row in _rows(assignment, seats, queue, known):
                # These two come first, since each may add a note to the row.
                sheet.add(row)
                feedback.add(row)
                report.add(row)
                yield row

        write_gradebook(draft, rows(), assignment, download)
        sheet.write(draft / "import.csv")
        feedback.write(draft / "feedback.zip")
        (draft / "report.html").write_text(report.html(), encoding="utf-8")
        first, *middle, last = destination.publish(draft)
    say(harmless(f"\nWrote {out / first}, {', '.join(middle)} and {last}.\n{report.summary()}"))
    return 0


def dry_run(course: Course, assignment: Assignment, source: Path) -> int:
    """Show what `grade` would grade. Nothing is run or written."""
    known = Recogniser(course)
    with _open_class(course, assignment, source, known) as (_, _, seats):
        for seat in seats:
            row = Row(assignment, seat, _collect(seat, assignment, known), results=[])
            lines = [f"\n{seat.name} {seat.student_id}".rstrip() + (" (late)" if row.late else "")]
            lines += [f"  {name}: {found.path}" for name, found in row.submission.files.items()]
            lines += [f"  Note: {note}" for note in row.notes]
            say(harmless("\n".join(lines)))
    return 0


@contextlib.contextmanager
def _open_class(
    course: Course, assignment: Assignment, source: Path, known: Recogniser
) -> Iterator[tuple[Download, Roster | None, list[Seat]]]:
    """Every mistake in the teacher's own files is found here, before anything runs."""
    roster = read_roster(assignment.roster, assignment.column) if assignment.roster else None
    with open_download(source, course, assignment.layout) as download:
        seats = make_seats(download, roster)
        if assignment.adjustments:
            adjust(seats, assignment.adjustments)
        for seat in seats:
            if seat.adjustment.use:
                _collect(seat, assignment, known)
        count = len(download.students)
        say(f"Read as {LAYOUTS[download.layout].title}: {count} student{'' if count == 1 else 's'}")
        for path in download.not_placed:
            say(harmless(f"Not placed, and so not graded: {path}"))
        yield download, roster, seats


def _collect(seat: Seat, assignment: Assignment, known: Recogniser) -> Submission:
    use = seat.adjustment.use
    if seat.student is None and use:
        raise UsageError(f"{next(iter(use.values()))}: {seat.name} handed in no file to use")
    if seat.student is None:
        return Submission()
    return collect(seat.student.entries, assignment.exercises, known, use)


def _rows(
    assignment: Assignment, seats: list[Seat], queue: Queue, known: Recogniser
) -> Iterator[Row]:
    exercises, seed = assignment.exercises, assignment.seed
    # Files are read only as the queue needs them, so that memory does not grow with the class.
    ahead, behind = itertools.tee(_collect(seat, assignment, known) for seat in seats)
    results = queue.results(Answer(e, each.answer(e), seed) for each in ahead for e in exercises)
    for number, seat in enumerate(seats, start=1):
        yield Row(assignment, seat, next(behind), [next(results) for _ in exercises])
        if number % 10 == 0 or number == len(seats):
            say(f"  {number} of {len(seats)}")

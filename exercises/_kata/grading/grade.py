"""`grade`: from the downloads to everything in `--out`."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from exercises._kata.course import Course
from exercises._kata.grading.assignment import Assignment
from exercises._kata.grading.download.answers import collect
from exercises._kata.grading.download.recognise import Recogniser
from exercises._kata.grading.download.submissions import open_download
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.notes import texts
from exercises._kata.grading.output.decisions import check_unread, write_decisions
from exercises._kata.grading.output.feedback import write_feedback
from exercises._kata.grading.output.folder import CACHE, DECISIONS, OUTPUTS, Destination
from exercises._kata.grading.output.gradebook import read_last_run, write_gradebook
from exercises._kata.grading.report import summary
from exercises._kata.grading.report.html import page
from exercises._kata.grading.review.gradebook import finished, on_the_core, on_the_settings
from exercises._kata.grading.review.rows import early_notes
from exercises._kata.grading.roster.adjustments import read_adjustments
from exercises._kata.grading.roster.matching import match
from exercises._kata.grading.roster.people import read_roster
from exercises._kata.results import Answer
from exercises._kata.running.queue import Queue
from exercises._kata.text import counted, harmless, launcher, quoted_for_shell, say, some


def grade(
    course: Course,
    assignment: Assignment,
    sources: list[Path],
    out: Path,
    jobs: int | None,
    force: bool,
    typed: Sequence[str] = (),
) -> int:
    """Run the answers, finish every row, and only then write. `typed` is the command's words."""
    adjustments = assignment.adjustments
    in_place = adjustments is not None and adjustments.resolve() == (out / DECISIONS).resolve()
    inputs = [assignment.file, assignment.roster, None if in_place else adjustments]
    destination = Destination(out, force)
    destination.check(sources, [path for path in inputs if path])
    if not in_place and not destination.is_as_written(DECISIONS):
        check_unread(out / DECISIONS, adjustments)
    last_marks, answered = read_last_run(out)
    book = read_class(course, assignment, sources, answered)
    with destination.draft() as draft:
        say(f"Grading {counted(len(book.rows), 'student')} with seed {assignment.seed}.")
        with Queue(out / CACHE, fork=True, jobs=jobs) as queue:
            book = finished(replace(book, rows=list(_scored(book, queue))), last_marks)
        write_gradebook(draft, book)
        write_feedback(draft, book)
        write_decisions(draft / DECISIONS, book)
        more = [] if adjustments else ["--adjustments", str(out / DECISIONS)]
        command = _command(course, [*typed, *more, *([] if force else ["--force"])])
        report = page(book, adjustments or out / DECISIONS, command)
        (draft / "report.html").write_text(report, encoding="utf-8")
        written = [name for name in OUTPUTS if (draft / name).exists()]
        kept = destination.publish(draft, [DECISIONS] if in_place else [])
    lines = [f"\nWrote {out / written[0]}, {', '.join(written[1:-1])} and {written[-1]}."]
    lines += _on_kept(out, kept, in_place) + summary.changes(book) + summary.most_failed(book)
    lines += summary.status(book)
    if book.decisions:
        lines.append(f"Before you publish any mark, open {out / 'report.html'}.")
    say(harmless("\n".join(lines)))
    return 0


def dry_run(course: Course, assignment: Assignment, sources: list[Path]) -> int:
    """Show what `grade` would grade. Nothing is run or written."""
    for row in read_class(course, assignment, sources, {}).rows:
        lines = [f"\n{row.student.who}" + (" (late)" if row.late else "")]
        lines += [f"  {name}: {found.path}" for name, found in row.answers.files.items()]
        lines += [f"  Note: {text}" for text in texts(early_notes(row), "teacher")]
        say(harmless("\n".join(lines)))
    return 0


def read_class(
    course: Course, assignment: Assignment, sources: list[Path], answered: dict[str, list[str]]
) -> Gradebook:
    """The rows have no results yet. Every mistake in the teacher's own files is found here."""
    known = Recogniser(course)
    roster = read_roster(assignment.roster, assignment.column) if assignment.roster else None
    adjustments = []
    if path := assignment.adjustments:
        adjustments = read_adjustments(path, assignment.written_points, answered)
    with contextlib.ExitStack() as opened:
        downloads = [
            opened.enter_context(open_download(source, course, assignment.layout, number))
            for number, source in enumerate(sources)
        ]
        rows = []
        for number, student in enumerate(match(downloads, roster, adjustments), start=1):
            answers = collect(student.submissions, assignment.exercises, known, student.use)
            rows.append(Row(assignment, number, student, answers))
    warnings = on_the_core(course) + on_the_settings(assignment, downloads, roster)
    book = Gradebook(assignment, downloads, roster, adjustments, rows, warnings)
    lines = []
    for each in downloads:
        name = f" {each.name}" if downloads[1:] else ""
        students = counted(len(each.submissions), "student")
        lines.append(f"Read{name} as {each.platform.title}: {students}")
    lines += [f"Not placed, and so not graded: {path}" for path in book.not_placed]
    lines += [summary.on_adjustments(book), *(f"Warning: {t}" for t in texts(warnings, "teacher"))]
    say(harmless("\n".join(lines)))
    return book


def _scored(book: Gradebook, queue: Queue) -> Iterator[Row]:
    exercises, seed, rows = book.assignment.exercises, book.assignment.seed, book.rows
    results = queue.results(Answer(e, row.answers.to(e), seed) for row in rows for e in exercises)
    for number, row in enumerate(rows, start=1):
        yield replace(row, results=[next(results) for _ in exercises])
        if number % 10 == 0 or number == len(rows):
            say(f"  {number} of {len(rows)}")


def _command(course: Course, words: list[str]) -> str:
    """A command that works from the present folder."""
    quoted = " ".join(map(quoted_for_shell, words))
    if Path.cwd() == course.root:
        return f"{launcher()} {quoted}"
    shell, script = ("&", "run_tests.ps1") if os.name == "nt" else ("sh", "run_tests.sh")
    return f"{shell} {quoted_for_shell(str(course.root / script))} {quoted}"


def _on_kept(out: Path, kept: list[Path], in_place: bool) -> list[str]:
    if not kept:
        return []
    folder = out.joinpath(*kept[0].relative_to(out).parts[:2])
    names = [path.relative_to(folder).as_posix() for path in kept]
    lines = [f"Moved to {folder}, since you may have written in them: {some(names)}."]
    if in_place:
        lines.append(f"The new {DECISIONS} has all the lines that you filled in.")
    if any(name.startswith("graded/") for name in names):
        lines.append(
            "A file in graded/ is only a copy. To grade a repair, add it as a later download."
        )
    return lines

"""`grade`: from the downloads to everything in `--out`."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from exercises._kata.course import Course
from exercises._kata.grading.adjustments import filled_lines, tied_lines
from exercises._kata.grading.assignment import Assignment
from exercises._kata.grading.csv_files import write_csv
from exercises._kata.grading.download.recognise import Recogniser
from exercises._kata.grading.download.submissions import open_download
from exercises._kata.grading.last_run import RESULTS, LastRun, read_last_run
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.notes import texts
from exercises._kata.grading.output.feedback import write_feedback
from exercises._kata.grading.output.folder import DECISIONS, OUTPUTS, Destination, Outdated, digest
from exercises._kata.grading.output.gradebook import check_unread, decision_lines, write_gradebook
from exercises._kata.grading.report import summary
from exercises._kata.grading.report.html import page
from exercises._kata.grading.review.gradebook import finished, on_the_core, with_rows
from exercises._kata.grading.roster.people import read_roster
from exercises._kata.grading.self_check import check_solutions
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
    files, decisions = assignment.adjustments, out / DECISIONS
    in_place = next((path for path in files if path.resolve() == decisions.resolve()), None)
    inputs = [assignment.file, assignment.roster, *(path for path in files if path != in_place)]
    destination = Destination(out, force)
    destination.check(sources, [path for path in inputs if path])
    more = [] if "--adjustments" in " ".join(typed) else list(files)  # a flag wins over the key
    flags = [] if in_place else [w for path in [*more, decisions] for w in ["--adjustments", path]]
    command = _command(course, [*typed, *map(str, flags), *([] if force else ["--force"])])
    carried = in_place or (files[0] if len(files) == 1 else None)

    def saved() -> list[str]:
        return [digest(path) for path in [*files, decisions, out / RESULTS]]

    while True:
        as_read = saved()
        if not in_place and not destination.is_as_written(DECISIONS):
            check_unread(decisions, files)
        last = read_last_run([out, *(path.parent for path in files if path.name == DECISIONS)])
        book = read_class(course, assignment, sources, last)
        with destination.draft() as draft, contextlib.suppress(Outdated):
            say(f"Grading {counted(len(book.rows), 'student')} with seed {assignment.seed}.")
            with Queue(destination.cache, fork=True, jobs=jobs) as queue:
                check_solutions(assignment, queue)
                book = finished(replace(book, rows=list(_scored(book, queue))))
            write_gradebook(draft, book)
            write_feedback(draft, book)
            table, numbers = decision_lines(book, carried)
            write_csv(draft / DECISIONS, table, for_excel=True)
            (draft / "report.html").write_text(page(book, numbers, command), encoding="utf-8")
            written = [name for name in OUTPUTS if (draft / name).exists()]
            teachers = [DECISIONS] if in_place else []
            kept = destination.publish(draft, teachers, lambda: saved() == as_read)  # noqa: B023
            break
        say("Your adjustments were saved during the run, so they are read again.")
    lines = [f"\nWrote {out / written[0]}, {', '.join(written[1:-1])} and {written[-1]}."]
    lines += _on_kept(out, kept, bool(in_place)) + summary.changes(book) + summary.most_failed(book)
    lines += summary.alerts(book) + summary.status(book)
    if book.decisions:
        lines.append(f"Before you publish any mark, open {out / 'report.html'}.")
    say(harmless("\n".join(lines)))
    return 0


def dry_run(course: Course, assignment: Assignment, sources: list[Path], out: Path | None) -> int:
    """Show what `grade` would grade. Nothing is run or written."""
    for row in read_class(course, assignment, sources, read_last_run([out] if out else [])).rows:
        lines = [f"\n{row.student.who}" + (" (late)" if row.late else "")]
        lines += [f"  {name}: {found.path}" for name, found in row.answers.files.items()]
        lines += [f"  Note: {text}" for text in texts(row.notes, "teacher")]
        say(harmless("\n".join(lines)))
    return 0


def read_class(
    course: Course, assignment: Assignment, sources: list[Path], last: LastRun
) -> Gradebook:
    """The rows have no results yet. Every mistake in the teacher's own files is found here."""
    roster = read_roster(assignment.roster, assignment.column) if assignment.roster else None
    adjustments = []
    for path in assignment.adjustments:
        adjustments += tied_lines(filled_lines(path), path, assignment, last)
    with contextlib.ExitStack() as opened:
        downloads = [
            opened.enter_context(open_download(source, course, assignment.layout, number))
            for number, source in enumerate(sources)
        ]
        book = Gradebook(assignment, downloads, roster, adjustments, last)
        book = with_rows(book, Recogniser(course), on_the_core(course))
    lines = []
    for each in downloads:
        name = f" {each.name}" if downloads[1:] else ""
        students = counted(len(each.submissions), "student")
        lines.append(f"Read{name} as {each.platform.title}: {students}")
    lines += [f"Not placed, and so not graded: {path}" for path in book.not_placed]
    lines.append(summary.on_adjustments(book))
    lines += [f"Warning: {text}" for text in texts(on_the_core(course) + book.warnings, "teacher")]
    say(harmless("\n".join(lines)))
    return book


def _scored(book: Gradebook, queue: Queue) -> Iterator[Row]:
    exercises, seed, rows = book.assignment.exercises, book.assignment.seed, book.rows
    rivals = {row: _rivals(row) for row in rows}
    own = {row: [Answer(each, row.answers.to(each), seed) for each in exercises] for row in rows}
    results = queue.results(answer for row in rows for answer in [*own[row], *rivals[row].values()])
    for number, row in enumerate(rows, start=1):
        scored = [next(results) for _ in exercises]
        yield replace(row, results=scored, rivals={key: next(results) for key in rivals[row]})
        if number % 10 == 0 or number == len(rows):
            say(f"  {number} of {len(rows)}")


def _rivals(row: Row) -> dict[tuple[str, str], Answer]:
    """Each file that the teacher is asked to choose among, so that the report can score it."""
    answers = {}
    for facts in [each.facts for each in row.questions if each.decision == "file"]:
        [exercise] = [e for e in row.assignment.exercises if facts["name"] in e.answer_files]
        for path, content in facts["contents"].items():
            files = row.answers.to(exercise) | {facts["name"]: content}
            answers[facts["name"], path] = Answer(exercise, files, row.assignment.seed)
    return answers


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
        advice = "To grade a repair, add it as a later download."
        lines.append(f"A file in graded/ is only a copy. {advice}")
    return lines

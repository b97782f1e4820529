"""Count how a class did, and sum it up in the lines that the terminal and the page share."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from exercises._kata.course import Exercise
from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.notes import texts
from exercises._kata.results import Status, TaskResult
from exercises._kata.text import counted


@dataclass(frozen=True)
class Attempt:
    """How one submission did on one task."""

    row: Row
    exercise: Exercise
    result: TaskResult

    @property
    def label(self) -> str:
        return f"{self.exercise.name} task {self.result.task.number}: {self.result.task.title}"

    @property
    def status(self) -> Status:
        """A stopped task counts as failed. But a bug in an untouched starter is not a mistake."""
        if self.result.status not in (Status.FAILED, Status.STOPPED):
            return self.result.status
        return Status.FAILED if self.row.answers.has_work(self.exercise) else Status.NOT_STARTED


def attempts(book: Gradebook) -> Iterator[Attempt]:
    """A group's work counts once, and students who handed nothing in are left out."""
    for first, *_ in book.by_work:
        for result in first.results:
            yield from (Attempt(first, result.exercise, each) for each in result.tasks)


def on_adjustments(book: Gradebook) -> str:
    if files := book.assignment.adjustments:
        counts = Counter(each.file for each in book.adjustments)
        parts = [f"{counted(counts[path], 'line')} from {path}" for path in files]
        return f"Adjustments: {', '.join(parts)}."
    return "No adjustments were read."


def alerts(book: Gradebook) -> list[str]:
    """The lines and the answers that were refused, and whom feedback.zip does not reach."""
    refused = [each for row in book.rows for each in row.notes if each.kind == "refused"]
    lines = [f"Refused: {text}" for text in texts(refused, "teacher")]
    for row in book.rows:
        tried = [each for each in row.notes if each.kind == "tried"]
        lines += [f"{row.student.who}: {text}" for text in texts(tried, "teacher")[:1]]
    unreached = [str(row.student.who) for row in book.rows if not row.reply]
    if book.has_feedback_zip and unreached:
        names = "; ".join(dict.fromkeys(unreached))
        lines.append(f"feedback.zip cannot reach these, so send their files yourself: {names}")
    return lines


def status(book: Gradebook) -> list[str]:
    """What is ready for the platform, and what still waits."""
    rows, lines = book.rows, []
    if unmarked := sum(not row.has_mark for row in rows):
        lines.append(f"Rows with no mark, because nothing was graded: {unmarked} of {len(rows)}.")
    if book.roster and book.takes_marks:
        marks = counted(sum(row.imported is not None for row in rows), "mark")
        column = f" for {book.roster.title!r}" if book.roster.title else ""
        notes = [each for row in rows if row.imported is not None for each in row.notes]
        replaced = sum(each.decision == "replace" for each in notes)
        lines.append(f"import.csv has {marks}{column}, of {len(book.roster.people)} on the roster.")
        lines += [f"It replaces {counted(replaced, 'different mark')}."] if replaced else []
    waiting = len(book.decisions)
    return [*lines, f"Open decisions: {waiting}." if waiting else "Nothing left to decide."]


def change(row: Row, book: Gradebook) -> str:
    """How what the platform gets differs from the last run's, or "" if it does not."""
    old, new = row.last and row.last.final, row.final
    marks = [row.last_mark, row.imported] if book.takes_marks else [old, new]
    before, now = (as_number(mark) if isinstance(mark, Decimal) else "no mark" for mark in marks)
    return "" if before == now else f"{before if row.last else 'no row'} -> {now}"


def changes(book: Gradebook) -> list[str]:
    if not book.last.rows:
        return []
    lines = [f"  {row.student.who}: {text}" for row in book.rows if (text := change(row, book))]
    present = {row.last for row in book.rows}
    for each in book.last.rows:
        mark = each.imported if book.takes_marks and each.is_scaled else each.final
        if each not in present and mark is not None:
            lines.append(f"  {each.who}: {as_number(mark)} -> no row")
    return [f"Marks that differ from the last run: {len(lines)}", *lines]


def most_failed(book: Gradebook) -> list[str]:
    tasks: dict[str, Counter[Status]] = defaultdict(Counter)
    for each in attempts(book):
        tasks[each.label][each.status] += 1
    lines = []
    for label, counts in sorted(tasks.items(), key=lambda task: -task[1][Status.FAILED])[:5]:
        failed, not_started = counts[Status.FAILED], counts[Status.NOT_STARTED]
        more = f" ({not_started} more did not start it)" if not_started else ""
        lines += [f"{failed:>5} of {counts.total()}  {label}{more}"] if failed else []
    return ["Tasks most often failed:", *(lines or ["  none"])]

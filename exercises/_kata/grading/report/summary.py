"""The few lines about a class that both the terminal and the top of the page show."""

from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.report.tally import Tally
from exercises._kata.results import Status
from exercises._kata.text import counted


def on_adjustments(book: Gradebook) -> str:
    if path := book.assignment.adjustments:
        return f"Adjustments: {counted(len(book.adjustments), 'line')} from {path}."
    return "No adjustments were read."


def status(book: Gradebook) -> list[str]:
    """What is ready for the platform, and what still waits."""
    rows, lines = book.rows, []
    if unmarked := sum(not row.has_mark for row in rows):
        lines.append(f"Rows with no mark, because nothing was graded: {unmarked} of {len(rows)}.")
    if book.roster and book.roster.platform.takes_marks:
        marks = counted(sum(row.imported is not None for row in rows), "mark")
        column = f" for {book.roster.title!r}" if book.roster.title else ""
        replaced = sum(each.decision == "replace" for row in rows for each in row.notes)
        lines.append(f"import.csv has {marks}{column}, of {len(book.roster.people)} on the roster.")
        lines += [f"It replaces {counted(replaced, 'different mark')}."] if replaced else []
    waiting = len(book.decisions)
    return [*lines, f"Open decisions: {waiting}." if waiting else "Nothing left to decide."]


def change(row: Row) -> str:
    """How the mark differs from the last run's, or "" if it does not."""
    old = "no row" if row.last_mark is None else as_number(row.last_mark)
    return "" if old == as_number(row.final) else f"{old} -> {as_number(row.final)}"


def changes(book: Gradebook) -> list[str]:
    if not book.is_regrade:
        return []
    lines = [f"  {row.student.who}: {change(row)}" for row in book.rows if change(row)]
    lines += [f"  {who}: {as_number(mark)} -> no row" for who, mark in book.gone]
    return [f"Marks that differ from the last run: {len(lines)}", *lines]


def most_failed(tally: Tally) -> list[str]:
    lines = []
    for counts in tally.most_failed()[:5]:
        failed, not_started = counts.statuses[Status.FAILED], counts.statuses[Status.NOT_STARTED]
        more = f" ({not_started} more did not start it)" if not_started else ""
        lines.append(f"{failed:>5} of {tally.submissions}  {counts.label}{more}")
    return ["Tasks most often failed:", *(lines or ["  none"])]

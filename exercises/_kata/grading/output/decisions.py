"""decisions.csv has the teacher's adjustments, and then a blank line for each open decision."""

import re
from collections import defaultdict
from pathlib import Path

from exercises._kata.course import UsageError
from exercises._kata.grading.adjustments import COLUMNS, Adjustment, filled_lines, key_of
from exercises._kata.grading.csv_files import as_text, guarded
from exercises._kata.grading.marks import Decision, Gradebook
from exercises._kata.testing.errors import shorten
from exercises._kata.text import some


def check_unread(decisions: Path, adjustments: list[Path]) -> None:
    """Refuse to go on if the teacher has filled in lines that would not be read."""
    read = {key_of(line) for path in adjustments for line in filled_lines(path)}
    for line in filled_lines(decisions) if decisions.is_file() else []:
        if key_of(line) not in read:
            flags = " ".join(f"--adjustments {path}" for path in [*adjustments, decisions])
            raise UsageError(f"{line.where} is filled in, but would not be read. Give {flags}")


def decision_lines(book: Gradebook, carried: Path | None) -> tuple[list[list[str]], list[int]]:
    """The file's lines, with those of `carried` first; and the number of each open decision's."""
    names = defaultdict(list)
    for row in book.rows:
        for line in row.lines:
            names[line.line.where].append(row.student.who.name)
    filled = [each for each in book.adjustments if each.file == carried]
    lines = [_filled(each, names[each.line.where]) for each in filled]
    # A refused line is mended where it stands, so that its number is not left behind unread.
    places = {(each.student, each.code): number for number, each in enumerate(filled)}
    numbers = []
    for decision in book.decisions:
        numbers.append(2 + places.get((decision.label, decision.note.code), len(lines)))
        lines += [_blank(decision)] if numbers[-1] == 2 + len(lines) else []
    cells = [[line.get(column, "") for column in COLUMNS] for line in lines]
    return [COLUMNS, *cells], numbers


def _filled(adjustment: Adjustment, names: list[str]) -> dict[str, str]:
    cells = {column: guarded(adjustment.line[column]) for column in COLUMNS}
    numbers = {column: adjustment.line[column] for column in ["points", "written"]}
    return cells | numbers | _who(adjustment.student, names)


def _blank(decision: Decision) -> dict[str, str]:
    note = decision.note
    facts = shorten(note.for_reader("teacher"), 1000)
    question = f"{note.title} ({facts}) {note.how.replace('`', '')} [{note.code}]"
    task = note.facts["task"] if note.decision == "appeal" else ""
    names = [row.student.who.name for row in decision.rows]
    return _who(decision.label, names) | {"question": as_text(question), "task": task}


def _who(label: str, names: list[str]) -> dict[str, str]:
    """A spreadsheet changes 007, mar21 and a very long number, unless they start with a '."""
    is_safe = re.fullmatch(r"[1-9]\d{0,10}|[^\d']*|[^'].*(/|\.[A-Za-z]+)", label)
    student = guarded(label if is_safe else f"'{label}")
    return {"student": student, "name": as_text(some(list(dict.fromkeys(names))))}

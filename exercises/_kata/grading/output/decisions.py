"""Write decisions.csv: the teacher's adjustments, and then a blank line for each open decision."""

import re
from pathlib import Path

from exercises._kata.course import UsageError
from exercises._kata.grading.csv_files import as_text, guarded, write_csv
from exercises._kata.grading.marks import Decision, Gradebook
from exercises._kata.grading.notes import DECISIONS
from exercises._kata.grading.roster.adjustments import COLUMNS, Adjustment, filled_lines, key_of
from exercises._kata.testing.errors import shorten
from exercises._kata.text import some


def check_unread(decisions: Path, adjustments: Path | None) -> None:
    """Refuse to go on if the teacher has filled in lines that would not be read."""
    if not decisions.is_file():
        return
    read = set(map(key_of, filled_lines(adjustments))) if adjustments else set()
    for line in filled_lines(decisions):
        if key_of(line) not in read:
            how = f"Save it as {adjustments}" if adjustments else f"Give --adjustments {decisions}"
            raise UsageError(
                f"{line.where} is filled in, but that file is not the adjustments. "
                f"{how}; or, if you do not want its lines, delete it"
            )


def write_decisions(path: Path, book: Gradebook) -> None:
    names: dict[Adjustment, list[str]] = {line: [] for line in book.adjustments}
    for row in book.rows:
        for line in row.student.adjustments:
            names[line].append(row.student.who.name)
    lines = [_filled(line, names[line]) for line in book.adjustments]
    lines += map(_blank, book.decisions)
    cells = [[line.get(column, "") for column in COLUMNS] for line in lines]
    write_csv(path, [COLUMNS, *cells], for_excel=True)


def _filled(adjustment: Adjustment, names: list[str]) -> dict[str, str]:
    cells = {column: guarded(adjustment.line[column]) for column in COLUMNS}
    numbers = {column: adjustment.line[column] for column in ["points", "written"]}
    return cells | numbers | _who(adjustment.student, names)


def _blank(decision: Decision) -> dict[str, str]:
    note = decision.note
    kind = DECISIONS[note.decision]
    facts = shorten(note.for_reader("teacher"), 1000)
    question = f"{kind['title']} ({facts}) {kind['how'].replace('`', '')} [{note.code}]"
    names = [row.student.who.name for row in decision.rows]
    return _who(decision.label, names) | {"question": as_text(question)}


def _who(label: str, names: list[str]) -> dict[str, str]:
    """A spreadsheet changes 007, mar21 and a very long number, unless they start with a '."""
    is_safe = re.fullmatch(r"[1-9]\d{0,10}|[^\d']*|[^'].*(/|\.[A-Za-z]+)", label)
    student = guarded(label if is_safe else f"'{label}")
    return {"student": student, "name": as_text(some(list(dict.fromkeys(names))))}

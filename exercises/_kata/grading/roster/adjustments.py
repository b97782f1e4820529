"""Read the teacher's own corrections and decisions. The file is never changed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from exercises._kata.course import UsageError
from exercises._kata.grading.csv_files import Line, as_number, read_table, unguarded
from exercises._kata.grading.notes import DECISIONS, Note

COLUMNS = ["student", "name", "question", "points", "written", "late", "use", "seen", "reason"]
FILLED_IN = COLUMNS[3:]  # `name` and `question` are only for reading
WANTED = f"adjustments need the header student, and any of {', '.join(FILLED_IN)}, in English"
ANSWERS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}
CODE = re.compile(r"\[(\w+ [0-9a-f]{6})\]$")  # ends each question in decisions.csv


@dataclass(frozen=True, eq=False)
class Adjustment:
    """One line that the teacher has filled in."""

    line: Line
    student: str
    points: Decimal | None
    written: Decimal | None
    late: bool | None
    use: str
    seen: bool
    reason: str
    codes: list[str] | None  # the decisions that it is about; None means all of its student's

    def settles(self, note: Note) -> bool:
        if not note.decision or (self.codes is not None and note.code not in self.codes):
            return False
        return self.seen or any(self.line[column] for column in DECISIONS[note.decision]["columns"])


def filled_lines(path: Path) -> list[Line]:
    """The lines that say something. A question that is still blank is left out."""
    table = read_table(path, lambda keys: "student" in keys, WANTED)
    for column, header in table.headers.items():
        if column not in COLUMNS:
            raise UsageError(f"{path}: no column can be called {header!r}; {WANTED}")
    return [line for line in table.lines if any(line[column] for column in FILLED_IN)]


def key_of(line: Line) -> str:
    """The same for two lines that say the same, however a spreadsheet has saved them."""
    cells = [_student(line), *(unguarded(line[column]) for column in FILLED_IN)]
    return "|".join(cells).replace(",", ".").casefold()


def read_adjustments(
    path: Path, written_points: Decimal, answered: Mapping[str, list[str]]
) -> list[Adjustment]:
    """`answered` has the decisions of the lines that name none, as the last run recorded them."""
    adjustments = []
    for line in filled_lines(path):
        points, written = (line.number(name) if line[name] else None for name in FILLED_IN[:2])
        if written is not None and not written_points:
            problem = "a mark under written needs `written_points` in the assignment file"
            raise UsageError(f"{line.where}: {problem}")
        if written is not None and not 0 <= written <= written_points:
            problem = f"written must be from 0 to {as_number(written_points)}, not {written}"
            raise UsageError(f"{line.where}: {problem}")
        late, seen = _yes_or_no(line, "late"), bool(_yes_or_no(line, "seen"))
        use, reason = unguarded(line["use"]), unguarded(line["reason"])
        codes = CODE.findall(line["question"]) or answered.get(key_of(line))
        adjustments.append(
            Adjustment(line, _student(line), points, written, late, use, seen, reason, codes)
        )
    return adjustments


def _student(line: Line) -> str:
    """decisions.csv puts a ' before an id that a spreadsheet would turn into a number or a date."""
    return unguarded(line["student"]).removeprefix("'")


def _yes_or_no(line: Line, column: str) -> bool | None:
    if line[column] and line[column].casefold() not in ANSWERS:
        raise UsageError(f"{line.where}: {column} must be yes or no, not {line[column]!r}")
    return ANSWERS.get(line[column].casefold())

"""Read the teacher's own corrections, and give each to its seat. The file is never changed."""

from pathlib import Path

from exercises._kata.course import UsageError
from exercises._kata.grading.seats import Adjustment, Index, Seat
from exercises._kata.grading.tables import Line, as_number, read_table
from exercises._kata.text import some

COLUMNS = ["student", "points", "late", "use", "reason"]
WANTED = "adjustments need the header student, and any of points, late, use and reason, in English"
ANSWERS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}


def adjust(seats: list[Seat], path: Path) -> None:
    table = read_table(path, lambda keys: "student" in keys, WANTED)
    for column, header in table.headers.items():
        if column not in COLUMNS:
            raise UsageError(f"{path}: no column can be called {header!r}; {WANTED}")
    by_id, by_name = Index(seats, lambda seat: seat.ids), Index(seats, lambda seat: seat.names)
    for line in table.lines:
        who = line["student"]
        found = list(dict.fromkeys(by_id.find(who) + by_name.find(who))) if who else []
        if not found:
            raise UsageError(f"{line.where}: no student has the id or name {who!r}")
        is_one_group = all(
            seat.is_group_work and seat.student is found[0].student for seat in found
        )
        names_the_group = is_one_group and not Index(found, lambda seat: [seat.name]).find(who)
        if len(found) > 1 and not names_the_group:
            people = some([f"{seat.name} {seat.student_id}".strip() for seat in found])
            raise UsageError(f"{line.where}: {who!r} matches several rows: {people}; give an id")
        for seat in found:
            _add(seat.adjustment, line)


def _add(adjustment: Adjustment, line: Line) -> None:
    """A student may have several lines: one for each written answer, say."""
    reason = line["reason"]
    if line["points"]:
        points = line.number("points")
        adjustment.points = (adjustment.points or 0) + points
        reason = f"{'+' if points >= 0 else ''}{as_number(points)} points. {reason}".strip()
    if line["late"]:
        late = ANSWERS.get(line["late"].casefold())
        if late is None:
            raise UsageError(f"{line.where}: late must be yes or no, not {line['late']!r}")
        if adjustment.late not in (None, late):
            raise UsageError(f"{line.where}: an earlier line says the opposite under late")
        adjustment.late = late
    if line["use"]:
        adjustment.use[line["use"]] = line.where
    if reason:
        adjustment.reasons.append(reason)

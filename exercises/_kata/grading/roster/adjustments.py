"""Read the teacher's own corrections, and give each to its student. The file is never changed."""

from dataclasses import replace
from pathlib import Path

from exercises._kata.course import UsageError
from exercises._kata.grading.csv_files import Line, as_number, read_table
from exercises._kata.grading.names import Index
from exercises._kata.grading.roster.matching import Adjustment, Student
from exercises._kata.text import some

COLUMNS = ["student", "points", "late", "use", "reason"]
WANTED = "adjustments need the header student, and any of points, late, use and reason, in English"
ANSWERS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}


def adjusted(students: list[Student], path: Path) -> list[Student]:
    table = read_table(path, lambda keys: "student" in keys, WANTED)
    for column, header in table.headers.items():
        if column not in COLUMNS:
            raise UsageError(f"{path}: no column can be called {header!r}; {WANTED}")
    by_id, by_name = Index(students, lambda s: s.ids), Index(students, lambda s: s.names)
    adjustments = {student: Adjustment() for student in students}
    for line in table.lines:
        who = line["student"]
        found = list(dict.fromkeys(by_id.find(who) + by_name.find(who))) if who else []
        if not found:
            raise UsageError(f"{line.where}: no student has the id or name {who!r}")
        is_one_group = all(
            each.is_group_work and each.submission is found[0].submission for each in found
        )
        names_the_group = is_one_group and not Index(found, lambda s: [s.who.name]).find(who)
        if len(found) > 1 and not names_the_group:
            people = some([str(student.who) for student in found])
            raise UsageError(f"{line.where}: {who!r} matches several rows: {people}; give an id")
        for student in found:
            adjustments[student] = _with_line(adjustments[student], line)
    return [replace(student, adjustment=adjustments[student]) for student in students]


def _with_line(earlier: Adjustment, line: Line) -> Adjustment:
    """A student may have several lines: one for each written answer, say."""
    points, late, reason = earlier.points, earlier.late, line["reason"]
    if line["points"]:
        more = line.number("points")
        points = (points or 0) + more
        reason = f"{'+' if more >= 0 else ''}{as_number(more)} points. {reason}".strip()
    if line["late"]:
        late = ANSWERS.get(line["late"].casefold())
        if late is None:
            raise UsageError(f"{line.where}: late must be yes or no, not {line['late']!r}")
        if earlier.late not in (None, late):
            raise UsageError(f"{line.where}: an earlier line says the opposite under late")
    use = earlier.use | ({line["use"]: line.where} if line["use"] else {})
    return Adjustment(points, late, use, earlier.reasons + ([reason] if reason else []))

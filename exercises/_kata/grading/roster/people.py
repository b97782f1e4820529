"""Read a class list: Canvas's gradebook export, Moodle's grading worksheet, or a plain CSV."""

import re
from collections.abc import Collection
from pathlib import Path

from exercises._kata.course import UsageError
from exercises._kata.grading.csv_files import read_table
from exercises._kata.grading.platforms import PLATFORMS
from exercises._kata.grading.platforms.base import Platform, Roster

WANTED = (
    "a roster needs the headers Student, ID and Section (Canvas); or Identifier, Grade and "
    "Last modified (grade) (Moodle); or student and student_id. If the headers are translated, "
    "set the platform's language to English, both to download the roster and to upload the marks"
)


def read_roster(path: Path, column: str | None) -> Roster:
    """`column` is the assignment's title, for a roster that has several."""
    table = read_table(path, lambda keys: bool(_platforms(keys)), WANTED)
    roster = _platforms(table.headers)[0].roster(table, column)
    if not roster.people:
        raise UsageError(f"{path} lists no students")
    seen = set()
    for person in roster.people:
        number, where = person.who.student_id, person.line.where
        if re.fullmatch(r"\d[.,]\d+E\+\d+|\d+[.,]0+|\d{1,3}([., ]\d{3})+", number):
            raise UsageError(f"{where}: a spreadsheet has changed the id {number}; export it again")
        if number in seen:
            raise UsageError(f"{where}: the id {number} is listed twice")
        if not number and not person.who.name:
            raise UsageError(f"{where}: this row has no name and no id")
        if number:
            seen.add(number)
    return roster


def _platforms(keys: Collection[str]) -> list[Platform]:
    return [platform for platform in PLATFORMS.values() if platform.is_roster(keys)]

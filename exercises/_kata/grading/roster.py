"""Read a class list: Canvas's gradebook export, Moodle's grading worksheet, or a plain CSV."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from exercises._kata.course import UsageError
from exercises._kata.grading.tables import Line, Table, key, read_table
from exercises._kata.text import some

OTHER_IDS = ["sis user id", "sis login id", "integration id", "id number", "username"]
OTHER_IDS += ["email address", "email"]
WANTED = (
    "a roster needs the headers Student, ID and Section (Canvas); or Identifier, Grade and "
    "Last modified (grade) (Moodle); or student and student_id. If the headers are translated, "
    "set the platform's language to English, both to download the roster and to upload the marks"
)


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    student_id: str
    line: Line
    maximum: Decimal | None = None  # what the platform marks this assignment out of

    @property
    def other_ids(self) -> list[str]:
        return [self.line[column] for column in OTHER_IDS if self.line[column]]

    @property
    def group(self) -> str:
        return self.line["group"]


@dataclass(frozen=True)
class Roster:
    platform: str  # canvas, moodle, or empty for a plain list
    people: list[Person]
    headers: dict[str, str]
    column: str = ""  # the key of the column that holds this assignment's marks


def read_roster(path: Path, column: str | None) -> Roster:
    table = read_table(path, lambda keys: _platform(keys) is not None, WANTED)
    match _platform(table.headers):
        case "canvas":
            roster = _canvas(path, table, column)
        case "moodle":
            roster = Roster("moodle", list(map(_participant, table.lines)), table.headers, "grade")
        case _:
            people = [Person(line["student"], line["student_id"], line) for line in table.lines]
            roster = Roster("", people, table.headers)
    if not roster.people:
        raise UsageError(f"{path} lists no students")
    seen = set()
    for person in roster.people:
        number, where = person.student_id, person.line.where
        if re.fullmatch(r"\d[.,]\d+E\+\d+|\d+[.,]0+|\d{1,3}([., ]\d{3})+", number):
            raise UsageError(f"{where}: a spreadsheet has changed the id {number}; export it again")
        if number in seen:
            raise UsageError(f"{where}: the id {number} is listed twice")
        if not number and not person.name:
            raise UsageError(f"{where}: this row has no name and no id")
        if number:
            seen.add(number)
    return roster


def _platform(keys: Collection[str]) -> str | None:
    if {"identifier", "grade", "last modified (grade)"} <= set(keys):
        return "moodle"
    if {"id", "section"} <= set(keys) and ("student" in keys or "lastname" in keys):
        return "canvas"
    return "" if {"student", "student_id"} <= set(keys) else None


def _canvas(path: Path, table: Table, wanted: str | None) -> Roster:
    column = _assignment_column(path, table, wanted)
    people = []
    maximum = None
    for line in table.lines:
        name = line["student"] or ", ".join(filter(None, [line["lastname"], line["firstname"]]))
        if line["id"]:
            people.append((name, line))
        elif key(name) == "points possible":
            maximum = line.number(column)
        elif name:
            raise UsageError(f"{line.where}: {name!r} has no ID")
    if not maximum or maximum < 0:
        title = table.headers[column]
        raise UsageError(f"{path} has no Points Possible for {title!r}; set them, and export again")
    listed = [Person(name, line["id"], line, maximum) for name, line in people]
    return Roster("canvas", listed, table.headers, column)


def _assignment_column(path: Path, table: Table, wanted: str | None) -> str:
    """Canvas heads an assignment's column with its title and its id: `Homework 2 (77)`."""
    matches = [re.fullmatch(r"(.*?) ?\((\d+)\)", column) for column in table.headers]
    assignments = [found for found in matches if found]
    chosen = [found for found in assignments if not wanted or key(wanted) in found.group(0, 1)]
    if len(chosen) == 1:
        return chosen[0][0]
    if not assignments:
        raise UsageError(f"{path} has no assignment; make it in Canvas, then export again")
    titles = some([repr(table.headers[found[0]]) for found in chosen or assignments], 20)
    problem = "has several assignments" if chosen else f"has no assignment {wanted!r}"
    raise UsageError(f"{path} {problem}; set `column` (or --column) to one of {titles}")


def _participant(line: Line) -> Person:
    found = re.search(r"\d+$", line["identifier"])
    if not found:
        raise UsageError(f"{line.where}: {line['identifier']!r} is not like 'Participant 501'")
    if not line["maximum grade"]:
        raise UsageError(f"{line.where}: no Maximum grade; set the grade's type to Point in Moodle")
    return Person(line["full name"], found[0], line, line.number("maximum grade"))

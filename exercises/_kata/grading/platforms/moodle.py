"""Moodle: `Ann Lee_501_assignsubmission_file/fifo.py`, and its grading worksheet."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal

from exercises._kata.course import UsageError
from exercises._kata.grading.csv_files import Line, Table, as_number, as_text
from exercises._kata.grading.notes import Kind, Note
from exercises._kata.grading.platforms.base import Claim, Person, Platform, Roster, Tops
from exercises._kata.grading.records import Identity, Submission

NAME = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
# Moodle compares headers exactly, and a spreadsheet's user may have changed their letter case.
HEADERS = ["Identifier", "Grade", "Last modified (grade)", "Feedback comments"]
DEFAULT_GROUP = Kind("Moodle's group for students who are in no group")
CAPPED = Kind(
    "Moodle takes no mark above its maximum, so import.csv has the maximum", is_private=True
)
LOCKED = Kind(
    "this grade is locked in Moodle, which will skip it; unlock it first", is_private=True
)


class Moodle(Platform):
    name, title = "moodle", "Moodle"
    takes_marks = takes_feedback = True

    def claims(self, tops: Tops) -> dict[str, Claim]:
        claims = {}
        for name in tops:
            if found := NAME.fullmatch(name):
                owner = Identity(found["name"], found["id"] or "")
                note = None if found["id"] else DEFAULT_GROUP()
                claims[name] = Claim((owner,), found["file"], note=note)
        return claims

    def shares_ids_with(self, other: Platform, has_groups: bool) -> bool:
        """Moodle numbers the participants of each assignment anew. A group's number is neither."""
        return other is self and not has_groups

    def is_roster(self, columns: Collection[str]) -> bool:
        return {"identifier", "grade", "last modified (grade)"} <= set(columns)

    def roster(self, table: Table, column: str | None) -> Roster:
        return Roster(self, [_participant(line) for line in table.lines], headers=table.headers)

    def fit_mark(self, person: Person, mark: Decimal) -> tuple[Decimal, list[Note]]:
        notes = []
        if person.maximum is not None and mark > person.maximum:
            mark = person.maximum
            notes.append(CAPPED())
        if person.line["grade can be changed"].casefold() == "no":
            notes.append(LOCKED())
        return mark, notes

    def import_lines(self, roster: Roster, marks: Mapping[Person, Decimal]) -> list[list[str]]:
        """The worksheet's own lines. Each keeps its comment, since a blank one would erase it."""
        columns = dict(roster.headers or {})
        headers = columns | {header.casefold(): header for header in HEADERS}
        lines = [[headers[column] for column in columns]]
        for person, mark in marks.items():
            cells = {column: person.line[column] for column in columns}
            cells = {name: text if text == "-" else as_text(text) for name, text in cells.items()}
            if "feedback comments" in cells:
                cells["feedback comments"] = person.line.cells.get("feedback comments", "")
            lines.append(list((cells | {"grade": as_number(mark)}).values()))
        return lines

    def feedback_name(self, submission: Submission, graded: list[int]) -> str | None:
        """The number picks the reader. The name is not checked, but may hold no underscore."""
        who = submission.who
        name = who.name.replace("\\", "").replace("_", " ").lstrip(".~ ") or "Participant"
        if not who.student_id:
            return None
        return f"{name}_{who.student_id}_assignsubmission_file/feedback.txt"


def _participant(line: Line) -> Person:
    found = re.search(r"\d+$", line["identifier"])
    if not found:
        raise UsageError(f"{line.where}: {line['identifier']!r} is not like 'Participant 501'")
    if not line["maximum grade"]:
        raise UsageError(f"{line.where}: no Maximum grade; set the grade's type to Point in Moodle")
    who = Identity(line["full name"], found[0])
    return Person(who, line, line.number("maximum grade"), alias=line["identifier"])

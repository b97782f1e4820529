"""Moodle: `Ann Lee_501_assignsubmission_file/fifo.py`, and its grading worksheet."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal

from exercises._kata.course import UsageError
from exercises._kata.grading.csv_files import Line, Table, as_number, as_text
from exercises._kata.grading.notes import Note, note
from exercises._kata.grading.platforms.base import Claim, Person, Platform, Roster, Submission, Tops
from exercises._kata.grading.records import Identity

NAME = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
HEADERS = ["Identifier", "Grade", "Last modified (grade)"]
STATUSES = ("submitted", "draft", "no submission", "reopened")  # each may go on: "- 2 days late"


class Moodle(Platform):
    name, title = "moodle", "Moodle"
    has_late_policy = takes_marks = takes_feedback = True

    def claims(self, tops: Tops) -> dict[str, Claim]:
        claims = {}
        for name in tops:
            if found := NAME.fullmatch(name):
                owner = Identity(found["name"], found["id"] or "")
                doubt = None if found["id"] else note("default_group")
                claims[name] = Claim((owner,), found["file"], note=doubt)
        return claims

    def shares_ids_with(self, other: Platform, has_groups: bool) -> bool:
        """Moodle numbers the participants of each assignment anew. A group's number is neither."""
        return other is self and not has_groups

    def is_roster(self, columns: Collection[str]) -> bool:
        return all(header.casefold() in columns for header in HEADERS)

    def roster(self, table: Table, column: str | None) -> Roster:
        tells_lateness = any(line["status"] for line in table.lines)
        return Roster(self, list(map(_participant, table.lines)), tells_lateness=tells_lateness)

    def fit_mark(self, person: Person, mark: Decimal) -> tuple[Decimal, list[Note]]:
        notes = []
        if person.maximum is not None and mark > person.maximum:
            mark = person.maximum
            notes.append(note("capped"))
        if person.line["grade can be changed"].casefold() == "no":
            notes.append(note("locked"))
        return mark, notes

    def import_lines(self, roster: Roster, marks: Mapping[Person, Decimal]) -> list[list[str]]:
        """No other column: a comment would come back without its formatting, and replace it."""
        lines = [HEADERS]
        for person, mark in marks.items():
            date = person.line["last modified (grade)"]
            date = date if date == "-" else as_text(date)
            lines.append([as_text(person.line["identifier"]), as_number(mark), date])
        return lines

    def feedback_name(self, submission: Submission, graded: list[int]) -> str | None:
        """The number picks the reader. The name is not checked, but may hold no underscore."""
        who = submission.who
        name = who.name.replace("\\", "").replace("_", " ").lstrip(".~ ") or "Participant"
        path = f"{name}_{who.student_id}_assignsubmission_file/feedback.txt"
        return path if who.student_id else None


def _participant(line: Line) -> Person:
    found = re.search(r"\d+$", line["identifier"])
    if not found:
        raise UsageError(f"{line.where}: {line['identifier']!r} is not like 'Participant 501'")
    if not line["maximum grade"]:
        raise UsageError(f"{line.where}: no Maximum grade; set the grade's type to Point in Moodle")
    status = line["status"].casefold()
    is_late = re.search(r"\d \w+ late\b", status) is not None
    return Person(
        Identity(line["full name"], found[0]),
        line,
        maximum=line.number("maximum grade", has_decimals=True),
        mark=line["grade"],
        is_late=is_late if is_late or status.startswith("submitted") else None,
        unread_status="" if status.startswith(STATUSES) else line["status"][:80],
        note=note("draft") if status.startswith("draft") else None,
        alias=line["identifier"],
    )

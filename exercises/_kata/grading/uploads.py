"""What goes back to Canvas or Moodle: the marks, and the feedback."""

import csv
import io
import zipfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from exercises._kata.grading.feedback import feedback_text
from exercises._kata.grading.layouts import Student
from exercises._kata.grading.marks import Row
from exercises._kata.grading.roster import Person, Roster
from exercises._kata.grading.seats import Seat
from exercises._kata.grading.tables import as_number, as_text

# Moodle compares headers exactly, and a spreadsheet's user may have changed their letter case.
MOODLE_HEADERS = ["Identifier", "Grade", "Last modified (grade)", "Feedback comments"]


class ImportSheet:
    """Only students with a new mark get a line, since a blank cell would clear an old one."""

    def __init__(self, roster: Roster | None) -> None:
        self._roster = roster if roster and roster.platform else None
        self._marks: dict[Person, str] = {}

    def add(self, row: Row) -> None:
        person, notes = row.seat.person, row.seat.notes
        if self._roster is None or person is None or person.maximum is None:
            return
        if reason := _why_left_out(row, person.line[self._roster.column]):
            notes.append(f"left out of import.csv: {reason}")
            return
        mark = row.final * person.maximum / row.final_max
        if mark > person.maximum and self._roster.platform == "moodle":
            mark = person.maximum
            notes.append("Moodle takes no mark above its maximum, so import.csv has the maximum")
        if person.line["grade can be changed"].casefold() == "no":
            notes.append("this grade is locked in Moodle, which will skip it; unlock it first")
        self._marks[person] = as_number(mark)

    def write(self, path: Path) -> None:
        if self._roster is not None:
            lines = self._canvas if self._roster.platform == "canvas" else self._moodle
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(lines(self._roster))

    def _canvas(self, roster: Roster) -> list[list[str]]:
        """No other column: Canvas would change that assignment too, or offer to make it."""
        lines = [["Student", "ID", "Section", roster.headers[roster.column]]]
        lines.append(["    Points Possible", "", "", str(roster.people[0].maximum)])
        for person, mark in self._marks.items():
            cells = [person.name, person.student_id, person.line["section"]]
            lines.append([*map(as_text, cells), mark])
        return lines

    def _moodle(self, roster: Roster) -> list[list[str]]:
        """The worksheet's own lines. Each keeps its comment, since a blank one would erase it."""
        headers = roster.headers | {header.casefold(): header for header in MOODLE_HEADERS}
        lines = [[headers[column] for column in roster.headers]]
        for person, mark in self._marks.items():
            cells = {column: person.line[column] for column in roster.headers}
            cells = {
                column: text if text == "-" else as_text(text) for column, text in cells.items()
            }
            if "feedback comments" in cells:
                cells["feedback comments"] = person.line.cells.get("feedback comments", "")
            lines.append(list((cells | {"grade": mark}).values()))
        return lines


def _why_left_out(row: Row, old_mark: str) -> str:
    if row.seat.is_contested:
        return "it is not clear which submission counts"
    if not row.has_mark:
        return "nothing was graded. For a mark of 0, add an adjustment of 0 points"
    if old_mark.upper() == "EX":
        return "the student is excused"
    return "" if row.final_max else "the assignment is worth no points"


class FeedbackZip:
    """One file for each submission, under the name by which the platform finds its student."""

    def __init__(self, layout: str, seats: list[Seat]) -> None:
        self._layout = layout
        self._buffer = io.BytesIO()
        self._archive = zipfile.ZipFile(self._buffer, "w", zipfile.ZIP_DEFLATED)
        self._members: dict[Student | None, list[Seat]] = defaultdict(list)
        for seat in seats:
            self._members[seat.student].append(seat)

    def add(self, row: Row) -> None:
        student = row.seat.student
        if self._layout not in ("canvas", "moodle") or student is None:
            return
        members = self._members[student]
        if (name := self._name(student, row)) is None:
            row.seat.notes.append("feedback.zip cannot reach this student; send the file yourself")
        elif not row.seat.is_group_work:
            self._archive.writestr(name, feedback_text(row))
        elif row.seat is members[0]:
            # The whole group reads it, so it shows no adjustment that is one member's own.
            alike = all(seat.adjustment == row.seat.adjustment for seat in members)
            group = replace(row, seat=Seat(student, adjustment=row.seat.adjustment))
            self._archive.writestr(name, feedback_text(group, with_final=alike))

    def write(self, path: Path) -> None:
        self._archive.close()
        if self._layout in ("canvas", "moodle"):
            path.write_bytes(self._buffer.getvalue())

    def _name(self, student: Student, row: Row) -> str | None:
        if not student.student_id:
            return None
        name = student.name.replace("\\", "")
        if self._layout == "moodle":
            name = name.replace("_", " ").lstrip(".~ ") or "Participant"
            return f"{name}_{student.student_id}_assignsubmission_file/feedback.txt"
        # Canvas wants the id of a file that the student uploaded. A text or a link has none.
        entries = [found.entry for found in row.submission.files.values()] + student.entries
        file_id = next((entry.version for entry in entries if entry.version), None)
        who = name if name == f"anon_{student.student_id}" else f"{name}_{student.student_id}"
        return f"{who}_{file_id}_feedback.txt" if file_id else None

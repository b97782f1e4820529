"""What goes back to the platform: the marks, and the feedback."""

import csv
import zipfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from exercises._kata.grading.marks import Row
from exercises._kata.grading.output.feedback import feedback_text
from exercises._kata.grading.platforms.base import Roster


def write_import(path: Path, rows: list[Row], roster: Roster) -> None:
    """Only students with a new mark get a line, since a blank cell would clear an old one."""
    marks = {
        row.student.person: row.imported
        for row in rows
        if row.student.person and row.imported is not None
    }
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(roster.platform.import_lines(roster, marks))


def write_feedback_zip(path: Path, rows: list[Row]) -> None:
    """One file for each submission, under the name by which the platform finds its student."""
    readers = defaultdict(list)
    for row in rows:
        if row.feedback_name:
            readers[row.feedback_name].append(row)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, members in readers.items():
            archive.writestr(name, _shared_text(members))


def _shared_text(members: list[Row]) -> str:
    """A whole group reads one file, so it shows nothing that is one member's own."""
    first = members[0]
    if not first.student.is_group_work:
        return feedback_text(first)
    alike = all(row.student.adjustment == first.student.adjustment for row in members)
    group = replace(first.student, person=None, is_group_work=False)
    return feedback_text(replace(first, student=group), with_final=alike)

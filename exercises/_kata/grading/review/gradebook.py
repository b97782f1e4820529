"""Finish the gradebook: compare its rows with the last run's, and list the open decisions."""

from collections import defaultdict
from dataclasses import replace
from decimal import Decimal

from exercises._kata.course import Course
from exercises._kata.grading.assignment import Assignment
from exercises._kata.grading.download.submissions import Download
from exercises._kata.grading.marks import Decision, Gradebook, Row
from exercises._kata.grading.names import Index
from exercises._kata.grading.notes import DECISIONS, Note, note
from exercises._kata.grading.platforms.base import Roster
from exercises._kata.grading.records import Identity
from exercises._kata.grading.review.rows import reviewed
from exercises._kata.grading.roster.students import Directory
from exercises._kata.text import undo_core


def on_the_core(course: Course) -> list[Note]:
    return [note("edited_core", undo=undo_core())] if course.core_is_changed else []


def on_the_settings(
    assignment: Assignment, downloads: list[Download], roster: Roster | None
) -> list[Note]:
    """A warning for each setting that will not do what the teacher expects."""
    warnings = list(roster.warnings) if roster else []
    if assignment.file:
        beside = assignment.file.with_name("adjustments.csv")
        given = assignment.adjustments
        if beside.is_file() and not (given and beside.samefile(given)):
            warnings.append(note("unused_adjustments", path=beside))
    if assignment.late_penalty:
        if not any(each.platform.tells_lateness for each in downloads):
            warnings += [] if roster and roster.tells_lateness else [note("nobody_is_late")]
        if roster and roster.platform.has_late_policy:
            warnings.append(note("two_penalties"))
    if assignment.column and not (roster and roster.title):
        warnings.append(note("unused_column"))
    if assignment.written_points and not assignment.essay_exercise:
        warnings.append(note("no_essays"))
    return warnings


def finished(book: Gradebook, last_marks: list[tuple[Identity, Decimal]]) -> Gradebook:
    """`book` has the results. Return it with every note, decision and change."""
    rows = [reviewed(row, book.roster) for row in book.rows]
    if book.roster and book.roster.platform.marks_groups_as_one:
        rows = _with_group_notes(rows)
    left = dict(enumerate(last_marks))
    earlier = Index(left, lambda n: [last_marks[n][0].student_id or last_marks[n][0].name])
    for place, row in enumerate(rows):
        labels = row.student.ids + row.student.names
        if found := [n for label in labels for n in earlier.find(label) if n in left]:
            rows[place] = replace(row, last_mark=left.pop(found[0])[1])
    return replace(book, rows=rows, decisions=_open_decisions(rows), gone=list(left.values()))


def _with_group_notes(rows: list[Row]) -> list[Row]:
    marks = defaultdict(set)
    for row in rows:
        marks[row.student.group].add(row.imported)
    return [
        replace(row, notes=[*row.notes, note("group_marks_differ", group=row.student.group)])
        if row.student.group and len(marks[row.student.group]) > 1
        else row
        for row in rows
    ]


def _open_decisions(rows: list[Row]) -> list[Decision]:
    """Each question once, however many rows wait on it, in the order of DECISIONS."""
    directory = Directory([row.student for row in rows])
    decisions: dict[object, Decision] = {}
    for row in rows:
        student = row.student
        for each in [each for each in row.notes if each.is_open]:
            sent = student.submissions
            if each.decision == "whose":
                label = each.facts["place"]
            elif DECISIONS[each.decision].get("shared") and (
                student.group or student.rival_of or sent[0].owners[1:]
            ):
                label = sent[0].places[0]
            else:
                label = directory.label_of(student)
            decisions.setdefault((label, each.code), Decision(each, [], label)).rows.append(row)
    return sorted(decisions.values(), key=lambda each: list(DECISIONS).index(each.note.decision))

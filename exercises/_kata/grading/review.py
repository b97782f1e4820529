"""Finish a row: gather all its notes, and work out what goes back to the platform."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from exercises._kata.grading import notes
from exercises._kata.grading.marks import Row
from exercises._kata.grading.notes import Note
from exercises._kata.grading.platforms.base import Platform, Roster
from exercises._kata.results import Cause, Status


def with_early_notes(row: Row) -> Row:
    """The row with the notes that are known before anything has run."""
    sent = row.student.submission
    return replace(
        row, notes=[*(sent.notes if sent else []), *row.answers.notes, *row.student.notes]
    )


def reviewed(row: Row, platform: Platform, roster: Roster | None) -> Row:
    """The row as every output shows it. `platform` is the download's."""
    sent = row.student.submission
    found = [*(sent.notes if sent else []), *row.answers.notes, *_stops(row)]
    if row.weighted - row.penalty + row.adjustment < 0:
        found.append(notes.BELOW_ZERO())
    imported, on_import = _imported(row, roster)
    found += row.student.notes + on_import
    name = None
    if sent and platform.takes_feedback:
        graded = [each.entry.version for each in row.answers.files.values()]
        if (name := platform.feedback_name(sent, graded)) is None:
            found.append(notes.OUT_OF_REACH())
    return replace(row, notes=found, imported=imported, feedback_name=name)


def _stops(row: Row) -> Iterator[Note]:
    for result in row.results:
        if first := next((task for task in result.tasks if task.status is Status.STOPPED), None):
            # Not the message of a loop: the line that it was on is a matter of luck.
            why = first.message.split("\n")[0] if first.cause is Cause.NOT_LOADED else first.rule
            paths = [row.answers.files[name].path for name in row.answers.to(result.exercise)]
            yield notes.STOPPED(exercise=result.exercise.name, why=why.rstrip("."), paths=paths)


def _imported(row: Row, roster: Roster | None) -> tuple[Decimal | None, list[Note]]:
    """The mark for import.csv. With None, the student gets no line, which changes nothing."""
    person = row.student.person
    if roster is None or person is None or person.maximum is None:
        return None, []
    if row.student.is_contested:
        return None, [notes.UNCLEAR()]
    if not row.has_mark:
        return None, [notes.NOTHING_GRADED()]
    if person.is_excused:
        return None, [notes.EXCUSED()]
    if not row.final_max:
        return None, [notes.WORTH_NOTHING()]
    return roster.platform.fit_mark(person, row.final * person.maximum / row.final_max)

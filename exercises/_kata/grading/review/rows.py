"""Finish one row: gather its notes, apply the teacher's decisions, and scale the mark."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal, InvalidOperation

from exercises._kata.grading.adjustments import FILLED_IN, Adjustment
from exercises._kata.grading.assignment import RULINGS
from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.marks import Row
from exercises._kata.grading.notes import Note, note
from exercises._kata.grading.platforms.base import Person, Roster
from exercises._kata.grading.review.adjusting import (
    with_appeals,
    with_lateness,
    with_points,
    with_written_mark,
)
from exercises._kata.results import Cause, Status
from exercises._kata.zips import packed_score


def before_running(row: Row) -> Row:
    """The row with all that is known before any answer has run."""
    student, person = row.student, row.student.person
    notes = [each for sent in student.submissions for each in sent.notes]
    notes += student.notes + row.answers.notes + ([person.note] if person and person.note else [])
    codes = [f"work {row.work}", *student.codes, *row.answers.codes]
    row = replace(row, codes=codes).noting(*notes)
    row = with_written_mark(with_appeals(with_points(with_lateness(row))))
    may_have_work = any(each.decision in ("file", "elsewhere") for each in row.questions)
    if row.answers.files or may_have_work or (person and person.is_excused):
        return row
    if not student.submissions:
        return row.noting(note("absent"))
    if row.has_mark and any(each.decision == "elsewhere" for each in row.notes):  # marked by hand
        return row
    return row.noting(note("nothing_graded", received=row.answers.received))


def reviewed(row: Row, roster: Roster | None) -> Row:
    """The row with its mark. While any question about it is open, import.csv does not get that."""
    row = row.noting(*_on_results(row))
    if row.earned - row.penalty + row.adjustment < 0:
        row = row.noting(note("below_zero"))
    if row.final > row.final_max and not row.questions:
        marks = {"mark": as_number(row.final), "maximum": as_number(row.final_max)}
        row = row.noting(note("above_maximum", **marks))
    person = row.student.person
    if roster and person and person.is_excused:
        row = row.noting(note("excused"))
    elif roster and person and row.has_mark and not row.questions and (scale := row.scale):
        mark, notes = roster.platform.fit_mark(person, row.final * scale)
        row = row.noting(*notes, *_on_replacing(row, person, mark, roster))
        row = replace(row, imported=None if row.questions else mark)
    return row


def _on_results(row: Row) -> Iterator[Note]:
    for result in row.results:
        name, files = result.exercise.name, row.answers.to(result.exercise)
        stopped = [each for each in result.tasks if each.status is Status.STOPPED]
        if first := next((each for each in stopped if each.cause is not Cause.REFUSED), None):
            # Not the message of a loop: the line that it was on is a matter of luck.
            yield note("stopped", exercise=name, why=first.rule.rstrip("."))
        for each in result.tasks:
            if each.cause is Cause.REFUSED:
                yield note("tried", exercise=name, what=each.message.partition("\n")[0])
            if row.assignment.ruling(result.exercise, each.task):
                continue
            task = f"{name} task {each.task.number}"
            if each.cause in (Cause.KILLED, Cause.MACHINE, Cause.WAITED):
                yield note("machine_failed", task=task, why=each.rule, evidence=name)
            elif each.is_outside and not result.exercise.has_solution:
                why = each.message.partition("\n")[0]
                yield note("test_failed", task=task, test=each.test, why=why, evidence=name)
        comments = "\n".join(row.answers.files[file].entry.packed for file in files)
        if (packed := packed_score(comments, name, files)) > result.score:
            yield note("packed_more", exercise=name, packed=packed, score=result.score)


def _on_replacing(row: Row, person: Person, mark: Decimal, roster: Roster) -> list[Note]:
    if person.mark in ("", "-"):
        return []
    facts = {"old": person.mark, "new": as_number(mark)}
    try:
        old = Decimal(person.mark.replace(",", "."))
        if as_number(old) == as_number(mark):
            return []
        keep = old / (row.scale or 1) - (row.earned - row.penalty + row.adjustment)
    except InvalidOperation:
        return [note("replaces_text", **facts)]
    facts = {"keep": as_number(keep) if keep == round(keep, 2) else f"{keep:.4f}"} | facts
    files = [file for sent in row.student.submissions for file in sent.files]
    if not roster.platform.has_late_policy or not (person.is_late or any(f.late for f in files)):
        return [note("replaces_mark", **facts)]
    # The roster's mark may have the platform's own penalty taken off, and ours must not.
    was_sent = row.last_mark is not None and as_number(row.last_mark) == as_number(mark)
    kind = "after_penalty" if was_sent and 0 < old < mark else "replaces_late_mark"
    return [note(kind, platform=roster.platform.title, evidence=facts, **facts)]


def refusals(row: Row) -> Iterator[Note]:
    """Say why for each line that does not answer the question that it is meant for."""
    for line in row.lines:
        ruling = RULINGS.get(row.assignment.tasks.get(line.task, ""))
        if why := line.refusal or ruling:
            yield _refused(line, why)
            continue
        for each in row.questions:
            is_beside = line.code and each.code.startswith(line.code)
            is_meant = is_beside or (line.seen and not line.code and line.covers(each.code))
            if is_meant and not (each.is_personal and line.reach > 1):
                yield _refused(line, f"“{each.title}” needs {' or '.join(each.columns)}")


def _refused(line: Adjustment, why: str) -> Note:
    cells = [f"{name} = {line.line[name]}" for name in FILLED_IN if line.line[name]]
    return note("refused", student=line.student, cells=cells, file=line.file.name, why=why)

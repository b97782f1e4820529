"""Finish one row: gather its notes, apply the teacher's decisions, and scale the mark."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal, InvalidOperation

from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.marks import Row
from exercises._kata.grading.notes import Note, note
from exercises._kata.grading.platforms.base import Roster
from exercises._kata.grading.written import FILE, Gap
from exercises._kata.results import Status
from exercises._kata.source import fingerprint
from exercises._kata.zips import packed_score


def early_notes(row: Row) -> list[Note]:
    """The notes that are known before anything has run."""
    student, person = row.student, row.student.person
    notes = [each for sent in student.submissions for each in sent.notes]
    notes += student.notes + row.answers.notes + ([person.note] if person and person.note else [])
    if row.answers.files:
        for each in student.adjustments:
            past = set(each.codes or []) - {other.code for other in notes}
            if each.points and {code.split()[0] for code in past} & {"absent", "elsewhere"}:
                notes.append(note("work_arrived", points=as_number(each.points)))
    elif person and person.is_excused:
        return notes
    elif not student.submissions:
        notes.append(note("absent"))
    elif not any(each.decision in ("file", "elsewhere") for each in notes):
        notes.append(note("nothing_graded", received=row.answers.received))
    return notes


def reviewed(row: Row, roster: Roster | None) -> Row:
    """The row as every output shows it."""
    written, on_essay = _written(row)
    row = replace(row, written=written)
    notes = [*early_notes(row), *_on_results(row), *on_essay]
    if row.earned - row.penalty + row.adjustment < 0:
        notes.append(note("below_zero"))
    imported, on_import = _imported(row, _settled(notes, row), roster)
    name, on_feedback = _feedback_name(row)
    notes = _settled(notes + on_import + on_feedback, row)
    return replace(row, notes=notes, imported=imported, feedback_name=name)


def _settled(notes: list[Note], row: Row) -> list[Note]:
    lines = row.student.adjustments
    return [replace(each, is_settled=any(line.settles(each) for line in lines)) for each in notes]


def _written(row: Row) -> tuple[Decimal | None, list[Note]]:
    """The mark for the written answers. A mark that was given for another text does not count."""
    if not row.assignment.written_points:
        return Decimal(), []
    given = [each for each in row.student.adjustments if each.written is not None]
    essay = row.essay
    if essay in (Gap.NO_FILE, Gap.UNTOUCHED, Gap.NO_VARIABLE):
        unseen = [note("no_essay")] if essay is Gap.NO_VARIABLE and not given else []
        return given[-1].written if given else Decimal(), unseen
    evidence = essay if isinstance(essay, str) else fingerprint(row.answers.files[FILE].content)
    marked = note("essay_marked", evidence=evidence)
    if valid := [each for each in given if each.settles(marked)]:
        return valid[-1].written, [marked]
    if given:
        return None, [note("essay_changed", mark=given[-1].written, evidence=evidence)]
    return None, [note("essay_not_marked", evidence=evidence)]


def _on_results(row: Row) -> Iterator[Note]:
    for result in row.results:
        name, files = result.exercise.name, row.answers.to(result.exercise)
        if first := next((task for task in result.tasks if task.status is Status.STOPPED), None):
            # Not the message of a loop: the line that it was on is a matter of luck.
            yield note("stopped", exercise=name, why=first.rule.rstrip("."))
        comments = "\n".join(row.answers.files[file].entry.packed for file in files)
        if (packed := packed_score(comments, name, files)) > result.score:
            yield note("packed_more", exercise=name, packed=packed, score=result.score)


def _imported(
    row: Row, notes: list[Note], roster: Roster | None
) -> tuple[Decimal | None, list[Note]]:
    """The mark for import.csv. With None, the student gets no line, which changes nothing."""
    person = row.student.person
    if roster is None or person is None or person.maximum is None:
        return None, []
    if person.is_excused or not row.final_max:
        return None, [note("excused" if person.is_excused else "worth_nothing")]
    may_be_a_groups = any(each.kind == "person_or_group" and each.is_open for each in notes)
    if row.student.rival_of or may_be_a_groups or row.written is None or not row.has_mark:
        return None, []  # another note says why
    scale = person.maximum / row.final_max
    mark, on_platform = roster.platform.fit_mark(person, row.final * scale)
    if person.mark in ("", "-"):
        return mark, on_platform
    facts = {"old": person.mark, "new": as_number(mark)}
    try:
        old = Decimal(person.mark.replace(",", "."))
        if as_number(old) == as_number(mark):
            return mark, on_platform
        keep = old / scale - (row.earned - row.penalty + row.adjustment)
    except (InvalidOperation, ZeroDivisionError):
        return mark, [*on_platform, note("replaces_text", **facts)]
    exactly = as_number(keep) if keep == round(keep, 2) else f"{keep:.4f}"
    return mark, [*on_platform, note("replaces_mark", keep=exactly, **facts)]


def _feedback_name(row: Row) -> tuple[str | None, list[Note]]:
    """The feedback's name in feedback.zip. It goes with the student's latest upload."""
    graded = [each.entry.version for each in row.answers.files.values()]
    uploads = [each for each in row.student.submissions if each.platform.takes_feedback]
    for sent in reversed(uploads):
        if name := sent.platform.feedback_name(sent, graded):
            return name, []
    return None, [note("out_of_reach")] if uploads else []

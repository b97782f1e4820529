"""Apply a student's lines to their row. A line that was made on other work is asked again."""

from collections import defaultdict
from dataclasses import replace
from decimal import Decimal

from exercises._kata.course import UsageError
from exercises._kata.grading.adjustments import EVERYONE, Adjustment, agreed, narrowest
from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.marks import Row
from exercises._kata.grading.notes import Note, note
from exercises._kata.grading.written import FILE, NEEDS_READING
from exercises._kata.source import fingerprint


def with_lateness(row: Row) -> Row:
    """A `late` line is about the student, so it stays whatever becomes of the work."""
    person, sent = row.student.person, row.student.submissions
    is_late = row.answers.late or bool(person and person.is_late)
    is_known = any(each.platform.tells_lateness for each in sent)
    is_known = is_known or (person is not None and person.is_late is not None)
    # A platform calls the whole submission late if the same files are sent again.
    punctual = f"punctual {row.work[:6]}"
    if row.answers.work and is_late and row.last and punctual in row.last.codes:
        row, is_late = row.noting(note("sent_again")), False
    if row.answers.work and is_known and not is_late:
        row = replace(row, codes=[*row.codes, punctual])
    if told := narrowest(each for each in row.lines if each.late is not None):
        return replace(row, late=bool(agreed(told, lambda each: each.late, "late").late))
    if sent and person and person.unread_status:
        row = row.noting(note("unread_status", status=person.unread_status, evidence=""))
    return replace(row, late=is_late)


def with_points(row: Row) -> Row:
    lines = [each for each in row.lines if each.points is not None]
    current = [each for each in lines if each.covers(f"work {row.work}")]
    outdated = [each for each in lines if each not in current]
    if any(each.points for each in outdated):
        total = sum({each.gist: each.points or Decimal() for each in outdated}.values(), Decimal())
        given = sorted({f"{each.points} in {each.file.name}" for each in outdated})
        # If one of them has replaced another, `seen` could mean either.
        is_twice = any(code.startswith("arrived") for each in outdated for code in each.codes)
        kind = "work_changed_again" if is_twice else "work_changed"
        row = row.noting(note(kind, given=given, evidence={"points": as_number(total)}))
        if not is_twice and any(each.seen and each.settles(row.notes[-1]) for each in row.lines):
            current = lines
    return replace(row, points=_each_once(current))


def _each_once(lines: list[Adjustment]) -> list[Adjustment]:
    """Points add up. But a question has one answer, and a line that two files hold counts once."""
    counted = []
    for code in sorted({each.code for each in lines} - {""}):
        answers = narrowest(each for each in lines if each.code == code)
        counted.append(agreed(answers, lambda each: each.points, "points"))
    plain: dict[tuple[int, str], dict[str, list[Adjustment]]] = defaultdict(dict)
    for each in sorted(lines, key=lambda each: each.points or 0):
        if not each.code:
            plain[each.reach, each.reason].setdefault(str(each.file), []).append(each)
    for key in sorted(plain):
        first, *others = (own for _, own in sorted(plain[key].items()))
        for other in others:
            if [each.points for each in other] != [each.points for each in first]:
                places = " and ".join(each.line.where for each in first + other)
                problem = "make them agree or, if both count, give them different reasons"
                raise UsageError(f"{places} disagree on points; {problem}")
        counted += first
    return counted


def with_appeals(row: Row) -> Row:
    appeals = {}
    for task in sorted({each.task for each in row.lines} - {"", *row.assignment.tasks}):
        lines = narrowest(each for each in row.lines if each.task == task)
        if current := [each for each in lines if each.covers(f"work {row.work}")]:
            appeals[task] = agreed(current, lambda each: each.score, f"the score of {task}")
        else:
            scores = sorted({str(each.score) for each in lines})
            row = row.noting(note("appeal_outdated", task=task, scores=scores, evidence=task))
    return replace(row, appeals=appeals)


def with_written_mark(row: Row) -> Row:
    if not row.assignment.written_points:
        return replace(row, written=Decimal())
    evidence: object
    if (essay := row.essay) in NEEDS_READING:
        evidence = row.answers.files[FILE].fingerprint
    elif isinstance(essay, str):
        evidence = essay
    else:
        evidence = sorted(set(map(fingerprint, row.documents.values())))
    question = note("essay_not_marked", evidence=evidence)
    row = replace(row, codes=[*row.codes, question.code])
    given = [each for each in row.lines if each.written is not None]
    own = narrowest(each for each in given if each.student != EVERYONE)
    if current := [each for each in own if each.covers(question.code)]:
        return _marked(row, current)
    if own:
        marks = sorted({as_number(each.written or Decimal()) for each in own})
        changed = note("essay_changed", marks=marks, evidence=evidence)
        return row.noting(replace(changed, is_personal=own[0].reach == 1))
    if row.documents:
        return row.noting(note("essay_elsewhere", paths=list(row.documents), evidence=evidence))
    if evidence:
        return row.noting(question)
    return _blank(row, given) if row.answers.files else replace(row, written=Decimal())


def _blank(row: Row, given: list[Adjustment]) -> Row:
    """With no sign of any text, one line settles the mark for all such students."""
    question: Note = note("essay_blank", evidence="")
    lines = [each for each in given if each.covers(question.code)]
    row = replace(row, codes=[*row.codes, question.code])
    if lines or any(each.settles(question) for each in row.lines):
        row = _marked(row, lines) if lines else replace(row, written=Decimal())
        return row.noting(note("essay_was_blank", mark=as_number(row.written or Decimal())))
    return row.noting(question)


def _marked(row: Row, lines: list[Adjustment]) -> Row:
    line = agreed(lines, lambda each: each.written, "the written mark, which is one total")
    return replace(row, written=line.written, written_by=line)


def with_first_format_upgraded(row: Row) -> Row:
    """The first format tied no line to the work. Tie them now, if the graded files are the same."""
    is_same = row.last is not None and f"work {row.work}".startswith(tuple(row.last.codes))
    asked = {each.code for each in row.answers.notes}
    lines = []
    for line in row.lines:
        kinds = {code.split()[0] for code in line.codes - asked if " " in code}
        codes = line.codes | ({"essay"} if "essay" not in kinds else set())
        if not is_same:
            codes = frozenset(code for code in codes if code.startswith(("essay ", "file ")))
        elif not (
            row.answers.files and kinds & {"absent", "elsewhere"}
        ):  # for work that came later
            codes |= {"work"}
        lines.append(line if line.student == EVERYONE else replace(line, codes=codes))
    return replace(row, lines=lines)

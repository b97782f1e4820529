"""Finish one row: gather its notes, apply the teacher's lines, and scale the mark.

A line that was made on other work is asked again.
"""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal, InvalidOperation

from exercises._kata.course import UsageError
from exercises._kata.grading.adjustments import EVERYONE, FILLED_IN, Adjustment, agreed, narrowest
from exercises._kata.grading.assignment import RULINGS
from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.marks import Row
from exercises._kata.grading.notes import Note, note
from exercises._kata.grading.platforms.base import Person, Roster
from exercises._kata.grading.records import grouped
from exercises._kata.grading.written import FILE, NEEDS_READING
from exercises._kata.results import Cause, Status
from exercises._kata.source import fingerprint
from exercises._kata.zips import packed_score


def before_running(row: Row) -> Row:
    """The row with all that is known before any answer has run."""
    student, person = row.student, row.student.person
    notes = [each for sent in student.submissions for each in sent.notes]
    notes += student.notes + row.answers.notes + ([person.note] if person and person.note else [])
    codes = [f"work {row.work}", *student.codes, *row.answers.codes]
    row = replace(row, codes=codes).noting(*notes)
    row = _with_written_mark(_with_appeals(_with_points(_with_lateness(row))))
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
    if row.final > row.assignment.final_max and not row.questions:
        marks = {"mark": as_number(row.final), "maximum": as_number(row.assignment.final_max)}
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
                title, columns = each.wording["title"], " or ".join(each.wording["columns"])
                yield _refused(line, f"“{title}” needs {columns}")


def _refused(line: Adjustment, why: str) -> Note:
    cells = [f"{name} = {line.line[name]}" for name in FILLED_IN if line.line[name]]
    return note("refused", student=line.student, cells=cells, file=line.file.name, why=why)


def _with_lateness(row: Row) -> Row:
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


def _with_points(row: Row) -> Row:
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
    plain = sorted((each for each in lines if not each.code), key=lambda each: each.points or 0)
    for _, alike in sorted(grouped(plain, lambda each: (each.reach, each.reason)).items()):
        first, *others = (own for _, own in sorted(grouped(alike, lambda e: str(e.file)).items()))
        for other in others:
            if [each.points for each in other] != [each.points for each in first]:
                places = " and ".join(each.line.where for each in first + other)
                problem = "make them agree or, if both count, give them different reasons"
                raise UsageError(f"{places} disagree on points; {problem}")
        counted += first
    return counted


def _with_appeals(row: Row) -> Row:
    appeals = {}
    for task in sorted({each.task for each in row.lines} - {"", *row.assignment.tasks}):
        lines = narrowest(each for each in row.lines if each.task == task)
        if current := [each for each in lines if each.covers(f"work {row.work}")]:
            appeals[task] = agreed(current, lambda each: each.score, f"the score of {task}")
        else:
            scores = sorted({str(each.score) for each in lines})
            row = row.noting(note("appeal_outdated", task=task, scores=scores, evidence=task))
    return replace(row, appeals=appeals)


def _with_written_mark(row: Row) -> Row:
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


def upgraded(row: Row) -> Row:
    """The first format tied no line to the work. Tie them now, if the graded files are the same."""
    is_same = row.last is not None and f"work {row.work}".startswith(tuple(row.last.codes))
    asked = {each.code for each in row.answers.notes}
    lines = []
    for line in row.lines:
        kinds = {code.split()[0] for code in line.codes - asked if " " in code}
        codes = line.codes | ({"essay"} if "essay" not in kinds else set())
        if not is_same:
            codes = frozenset(code for code in codes if code.startswith(("essay ", "file ")))
        elif not (row.answers.files and kinds & {"absent", "elsewhere"}):  # work came later
            codes |= {"work"}
        lines.append(line if line.student == EVERYONE else replace(line, codes=codes))
    return replace(row, lines=lines)

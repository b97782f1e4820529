"""Make the gradebook's rows, settle what concerns several rows, and list the open decisions."""

from dataclasses import replace

from exercises._kata.course import Course
from exercises._kata.grading.adjustments import EVERYONE
from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.download.answers import collect, documents
from exercises._kata.grading.download.recognise import Recogniser
from exercises._kata.grading.last_run import LastRow
from exercises._kata.grading.marks import Decision, Gradebook, Row
from exercises._kata.grading.names import Index
from exercises._kata.grading.notes import DECISIONS, Note, note
from exercises._kata.grading.records import grouped
from exercises._kata.grading.review.rows import before_running, refusals, reviewed, upgraded
from exercises._kata.grading.roster.matching import match
from exercises._kata.grading.roster.students import Directory
from exercises._kata.grading.written import NEEDS_READING, Gap
from exercises._kata.source import fingerprint
from exercises._kata.text import undo_core


def on_the_core(course: Course) -> list[Note]:
    core = fingerprint((course.root / "scheduler.py").read_bytes())
    return [note("edited_core", undo=undo_core(), evidence=core)] if course.core_is_changed else []


def _on_the_settings(book: Gradebook) -> list[Note]:
    """A warning for each setting that will not do what the teacher expects."""
    assignment, roster = book.assignment, book.roster
    warnings = list(roster.warnings) if roster else []
    if assignment.file:
        beside = assignment.file.with_name("adjustments.csv")
        if beside.is_file() and not any(map(beside.samefile, assignment.adjustments)):
            warnings.append(note("unused_adjustments", path=beside))
    if assignment.late_penalty:
        if not any(each.platform.tells_lateness for each in book.downloads):
            warnings += [] if roster and roster.tells_lateness else [note("nobody_is_late")]
        if roster and roster.platform.has_late_policy:
            warnings.append(note("two_penalties", platform=roster.platform.title))
    if assignment.column and not (roster and roster.title):
        warnings.append(note("unused_column"))
    return warnings


def with_rows(book: Gradebook, known: Recogniser, for_all: list[Note]) -> Gradebook:
    """The book with a row for everyone. Its downloads must still be open."""
    assignment, rows = book.assignment, []
    earlier = Index(book.last.rows, lambda row: [row.who.student_id or row.who.name])
    taken: set[LastRow | None] = set()
    for number, student in enumerate(match(book.downloads, book.roster, book.adjustments), start=1):
        found = [row for label in student.ids + student.names for row in earlier.find(label)]
        taken.add(last := next((row for row in found if row not in taken), None))
        sent, codes = student.submissions, last.codes if last and last.labels else []
        answers = collect(sent, assignment.exercises, known, student.choices, codes)
        row = Row(assignment, number, student, answers, student.adjustments, last)
        has_no_text = isinstance(row.essay, Gap) and row.essay not in NEEDS_READING
        if assignment.written_points and assignment.essay_exercise and has_no_text:
            row = replace(row, documents=documents(sent, assignment.essay_exercise))
        if book.last.answered is not None:
            row = upgraded(row)
        rows.append(before_running(row).noting(*(for_all if answers.files else [])))
    return replace(book, rows=rows, warnings=_on_the_settings(book))


def finished(book: Gradebook) -> Gradebook:
    """`book` has the results. Return it with every mark, note and decision."""
    rows = [reviewed(row, book.roster) for row in book.rows]
    if book.roster and book.takes_marks:
        rows = list(map(_accounted_for, rows))
        if book.roster.platform.marks_groups_as_one:
            rows = _with_groups_as_one(rows)
    rows = [_with_reply(row.noting(*refusals(row))) for row in rows]
    return replace(book, rows=rows, decisions=_open_decisions(rows))


def _accounted_for(row: Row) -> Row:
    """Everyone on the roster has a mark to import, is excused, is left out on purpose, or waits.

    The other notes should see to that. This looks only at the outcome, so it holds without them.
    """
    person = row.student.person
    if person is None or person.is_excused or row.imported is not None or row.questions:
        return row
    is_left_out = not row.has_mark and any(each.decision == "absent" for each in row.notes)
    return row if is_left_out else row.noting(note("no_mark"))


def _with_groups_as_one(rows: list[Row]) -> list[Row]:
    """The platform would give the last member's mark to all of them."""
    listed = [row for row in rows if row.student.person and not row.student.person.is_excused]
    in_groups = [row for row in listed if row.student.group]
    changed: dict[Row, Row] = {}
    for group, members in grouped(in_groups, lambda row: row.student.group).items():
        marks = ["none" if row.imported is None else as_number(row.imported) for row in members]
        if any(row.questions for row in members):
            doubt = note("waits_for_group", group=group)
            changed |= {row: row.noting(doubt) for row in members if not row.questions}
        elif len(set(marks)) > 1:
            evidence = [marks, [row.work for row in members]]
            doubt = note("group_marks_differ", group=group, marks=marks, evidence=evidence)
            changed |= {row: row.noting(doubt) for row in members}
            if not any(changed[row].questions for row in members):
                continue
        changed |= {row: replace(changed[row], imported=None) for row in members if row in changed}
    return [changed.get(row, row) for row in rows]


def _with_reply(row: Row) -> Row:
    """Feedback goes with the student's latest upload whose readers may see all of it."""
    sent = row.student.submissions
    uploads = [each for each in sent if each.platform.takes_feedback]
    has_own_line = any(line.reach == 1 and (line.use or line.reason) for line in row.lines)
    has_own_part = not all(each.is_shared for each in sent) or (has_own_line and row.student.group)
    is_in_doubt = any(each.decision in ("whose", "submission") for each in row.questions)
    has_anothers_file = any(each.is_assigned and not each.group for each in uploads)
    graded = [each.entry.version for each in row.answers.files.values()]
    for each in [] if has_anothers_file or (is_in_doubt and row.student.person) else uploads[::-1]:
        is_private = not (each.is_assigned or each.is_lent or (each.is_shared and has_own_part))
        if is_private and (name := each.platform.feedback_name(each, graded)):
            return replace(row, reply=(each, name))
    return row.noting(note("out_of_reach")) if uploads else row


def _open_decisions(rows: list[Row]) -> list[Decision]:
    """Each question once, however many rows wait on it, in the order of DECISIONS."""
    directory = Directory([row.student for row in rows])
    decisions: dict[object, Decision] = {}
    for row in rows:
        student = row.student
        for each in row.questions:
            asked = None if each.is_personal else each.wording.get("asked")
            shared = [s for s in student.submissions if s.group or s.owners[1:] or student.rival_of]
            is_all_shared = shared == student.submissions  # or the question may be on their own
            if each.decision == "whose":
                label = each.facts["place"]
            elif asked == "everyone":
                label = EVERYONE
            elif asked == "group" and shared and (is_all_shared or each.decision == "group"):
                label = directory.label_of_group(student) or shared[0].places[0]
            else:
                label = directory.label_of(student)
            waiting = decisions.setdefault((label, each.code), Decision(each, [], label)).rows
            waiting += [] if row in waiting[-1:] else [row]
    return sorted(decisions.values(), key=lambda each: list(DECISIONS).index(each.note.decision))

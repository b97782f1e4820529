"""What each student is told: in feedback/, and in feedback.zip for the platform."""

import hashlib
from collections import defaultdict
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from exercises._kata.grading.adjustments import EVERYONE
from exercises._kata.grading.assignment import RULINGS, task_name
from exercises._kata.grading.csv_files import as_number, exactly
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.notes import texts
from exercises._kata.grading.platforms.base import Roster, Submission
from exercises._kata.grading.records import grouped
from exercises._kata.results import Result
from exercises._kata.text import explanation, harmless, scores
from exercises._kata.zips import zipped


def write_feedback(folder: Path, book: Gradebook) -> None:
    (folder / "feedback").mkdir()
    for row in book.rows:
        (folder / row.feedback_path).write_text(feedback_text(row, book.roster), encoding="utf-8")
    if book.has_feedback_zip:
        (folder / "feedback.zip").write_bytes(zipped(attachments(book)))


def attachments(book: Gradebook) -> dict[str, bytes]:
    holders = defaultdict(list)  # the rows that are marked on each upload
    for row in book.rows:
        for sent in row.student.submissions:
            holders[sent.download, sent.places[-1]].append(row)
    files = {}
    for row in book.rows:
        if row.reply and row.reply[1] not in files:
            sent, name = row.reply
            text = _attachment(row, sent, holders[sent.download, sent.places[-1]], book.roster)
            files[name] = zipped({"feedback.txt": text}) if name.endswith(".zip") else text
    return files


def _attachment(row: Row, sent: Submission, members: list[Row], roster: Roster | None) -> bytes:
    """A whole group reads one file. It gives the mark only if they would all be told the same."""
    if not sent.is_shared:
        return feedback_text(row, roster).encode("utf-8")
    group = sent.group or sent.who.name
    alike = bool(sent.group) and len({feedback_text(each, roster, group) for each in members}) == 1
    return feedback_text(row, roster, group, with_mark=alike).encode("utf-8")


def feedback_text(row: Row, roster: Roster | None, group: str = "", with_mark: bool = True) -> str:
    """With `group`, the text is headed with that name, because all its members will read it."""
    total, most = row.totals
    lines = [f"{group or row.student.who}: {total} of {most} points from the tests"]
    elsewhere = "Your own mark is in the course's gradebook."
    lines += mark_lines(row, roster) if with_mark else [elsewhere]
    notes = row.notes if with_mark else row.answers.notes  # the others may be one member's
    lines += [f"Note: {text}" for text in texts(notes, "student")]
    for result in row.results if row.student.submissions else []:
        exercise = result.exercise
        lines += ["", scores(result)]
        for name, content in row.answers.to(exercise).items():
            digest = hashlib.sha256(content).hexdigest()
            lines.append(f"Graded: {row.answers.files[name].path}, SHA-256 {digest}")
        lines.append(f"To reproduce: ./run_tests.sh check {exercise.name} --seed {result.seed}")
        lines += rulings(row, result)
        for title, text in failures(result):
            lines += ["", f"{title}: {text}"]
    return harmless("\n".join(lines)) + "\n"


def failures(result: Result) -> list[tuple[str, str]]:
    """Each different failure, with the tasks that had it."""
    found = []
    for alike in grouped(result.tasks, lambda each: each.message).values():
        if failed := [each for each in alike if not each.passed]:
            numbers = ", ".join(str(each.task.number) for each in failed)
            found.append((f"Task {numbers}", explanation(failed[0])))
    return found


def rulings(row: Row, result: Result) -> list[str]:
    found = {task: row.assignment.ruling(result.exercise, task) for task in result.exercise.tasks}
    return [f"Task {task.number}: {RULINGS[ruling]}" for task, ruling in found.items() if ruling]


class Step(NamedTuple):
    label: str
    points: Decimal
    remarks: list[str] = []
    files: list[Path] = []  # the adjustments that it comes from
    result: Result | None = None


def steps(row: Row) -> list[Step]:
    """The points of these add up to the final mark."""
    assignment, found = row.assignment, []
    for result in row.results:
        exercise, remarks, files = result.exercise, rulings(row, result), []
        for task in exercise.tasks:
            if appeal := row.appeals.get(task_name(exercise, task)):
                score = f"{exactly(appeal.score or Decimal())} of {task.points} on appeal"
                remarks.append(f"Task {task.number} gets {score}. {appeal.reason}".strip())
                files.append(appeal.file)
        weight = assignment.weight(exercise)
        label = f"{exercise.name}, {exactly(row.score(result))} of {assignment.maximum(exercise)}"
        label += "" if weight == 1 else f", times {weight}"
        found.append(Step(label, weight * row.score(result), remarks, files, result))
    if assignment.written_points and row.written is not None:
        label = f"Written answers, of {exactly(assignment.written_points)}"
        found.append(Step(label, row.written, [], [row.written_by.file] if row.written_by else []))
    if row.penalty:
        found.append(Step(f"Late, {assignment.late_penalty}%", -row.penalty))
    for each in row.points:
        reasons = [each.reason] if each.reason else []
        found.append(Step("From your teacher", each.points or Decimal(), reasons, [each.file]))
    if (total := sum(step.points for step in found)) < 0:
        found.append(Step("A mark is never below 0", Decimal(-total)))
    return found


def mark_lines(row: Row, roster: Roster | None) -> list[str]:
    """The mark as the platform will show it, and each step that leads to it from the tests."""
    assignment, person, lines = row.assignment, row.student.person, []
    if roster and person and person.maximum is not None and row.imported is not None:
        mark = f"{as_number(row.imported)} of {as_number(person.maximum)}"
        lines.append(f"Your mark in {roster.platform.title}: {mark}")
        if row.late and roster.platform.has_late_policy:
            lines[-1] += ", before any late penalty that it takes itself"
    if not assignment.has_final_mark or not row.has_mark:
        return lines
    title = "Mark so far" if row.questions else "Final mark"
    lines.append(f"{title}: {as_number(row.final)} of {as_number(row.assignment.final_max)}")
    for step in steps(row):
        remarks = " ".join(step.remarks)
        lines.append(f"  {step.label}: {exactly(step.points)} points. {remarks}".rstrip())
    return lines + [f"  From your teacher: {reason}" for reason in _other_reasons(row)]


def _other_reasons(row: Row) -> list[str]:
    """Those of the lines that count, apart from those that `steps` gives."""
    reasons = set()
    for line in row.lines:
        if line.points is not None or line.task:
            counts = False
        elif line.written is not None:
            counts = line.written == row.written and any(map(line.covers, row.codes))
        else:
            is_timeless = line.student != EVERYONE and not (line.seen or line.use)
            counts = is_timeless or line.late is not None or any(map(line.covers, row.codes))
        reasons |= {line.reason} if counts and not line.refusal else set()
    return sorted(reasons - {""})

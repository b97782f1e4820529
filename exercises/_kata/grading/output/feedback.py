"""What each student is told: in feedback/, and in feedback.zip for the platform."""

import hashlib
from collections import defaultdict
from pathlib import Path

from exercises._kata.grading.adjustments import EVERYONE
from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.notes import texts
from exercises._kata.grading.platforms.base import Roster, Submission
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
    if with_mark:
        lines += mark_lines(row, roster)
    else:
        lines.append("Your own mark is in the course's gradebook.")
    notes = row.notes if with_mark else row.answers.notes  # the others may be one member's
    lines += [f"Note: {text}" for text in texts(notes, "student")]
    for result in row.results if row.student.submissions else []:
        exercise = result.exercise
        lines += ["", scores(result)]
        for name, content in row.answers.to(exercise).items():
            digest = hashlib.sha256(content).hexdigest()
            lines.append(f"Graded: {row.answers.files[name].path}, SHA-256 {digest}")
        lines.append(f"To reproduce: ./run_tests.sh check {exercise.name} --seed {result.seed}")
        shown = set()
        for each in result.tasks:
            if not each.passed and each.message not in shown:
                shown.add(each.message)
                lines += ["", f"Task {each.task.number}: {explanation(each)}"]
    return harmless("\n".join(lines)) + "\n"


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
    lines.append(f"{title}: {as_number(row.final)} of {as_number(row.final_max)}")
    for exercise in assignment.exercises:
        if assignment.weight(exercise) != 1:
            lines.append(f"  {exercise.name} has the weight {assignment.weight(exercise)}.")
    if assignment.written_points and row.written is not None:
        most = as_number(assignment.written_points)
        lines.append(f"  Written answers: {as_number(row.written)} of {most}.")
    if row.penalty:
        lines.append(f"  Late: -{as_number(row.penalty)} points ({assignment.late_penalty}%).")
    for each in row.points:
        if each.points:
            points = f"{'+' if each.points > 0 else ''}{as_number(each.points)} points"
            lines.append(f"  From your teacher: {points}. {each.reason}".rstrip())
    return lines + [f"  From your teacher: {reason}" for reason in _other_reasons(row)]


def _other_reasons(row: Row) -> list[str]:
    """Those of the lines that count, apart from the reasons for points."""
    reasons = set()
    for line in row.lines:
        if line.points is not None:
            counts = line in row.points and not line.points
        elif line.written is not None:
            counts = line.written == row.written and any(map(line.covers, row.codes))
        else:
            is_timeless = line.student != EVERYONE and not (line.seen or line.use)
            counts = is_timeless or line.late is not None or any(map(line.covers, row.codes))
        reasons |= {line.reason} if counts and not line.refusal else set()
    return sorted(reasons - {""})

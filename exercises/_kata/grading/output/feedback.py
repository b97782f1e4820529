"""What each student is told: in feedback/, and in feedback.zip for the platform."""

import hashlib
from collections import defaultdict
from pathlib import Path

from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.notes import texts
from exercises._kata.grading.platforms.base import Roster
from exercises._kata.text import explanation, harmless, scores
from exercises._kata.zips import zipped


def write_feedback(folder: Path, book: Gradebook) -> None:
    (folder / "feedback").mkdir()
    readers = defaultdict(list)
    for row in book.rows:
        (folder / row.feedback_path).write_text(feedback_text(row, book.roster), encoding="utf-8")
        if row.feedback_name:
            readers[row.feedback_name].append(row)
    if any(download.platform.takes_feedback for download in book.downloads):
        files = {name: _attachment(name, rows, book.roster) for name, rows in readers.items()}
        (folder / "feedback.zip").write_bytes(zipped(files))


def _attachment(name: str, members: list[Row], roster: Roster | None) -> bytes:
    """A whole group reads one file. It gives the mark only if that is the same for them all."""
    first = members[0]
    alike = all(mark_lines(row, roster) == mark_lines(first, roster) for row in members)
    text = feedback_text(first, roster, first.student.group, with_mark=alike).encode("utf-8")
    return zipped({"feedback.txt": text}) if name.endswith(".zip") else text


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
    if roster and person and person.maximum and row.imported is not None:
        mark = f"{as_number(row.imported)} of {as_number(person.maximum)}"
        lines.append(f"Your mark in {roster.platform.title}: {mark}")
        if row.late and roster.platform.has_late_policy:
            lines[-1] += ", before any late penalty that it takes itself"
    if not assignment.has_final_mark or not row.has_mark:
        return lines
    title = "Mark so far" if row.written is None else "Final mark"
    lines.append(f"{title}: {as_number(row.final)} of {as_number(row.final_max)}")
    for exercise in assignment.exercises:
        if assignment.weight(exercise) != 1:
            lines.append(f"  {exercise.name} has the weight {assignment.weight(exercise)}.")
    if assignment.written_points and row.written is not None:
        most = as_number(assignment.written_points)
        lines.append(f"  Written answers: {as_number(row.written)} of {most}.")
    if row.penalty:
        lines.append(f"  Late: -{as_number(row.penalty)} points ({assignment.late_penalty}%).")
    for each in row.student.adjustments:
        if each.points:
            points = f"{'+' if each.points > 0 else ''}{as_number(each.points)} points"
            lines.append(f"  From your teacher: {points}. {each.reason}".rstrip())
        elif each.reason:
            lines.append(f"  From your teacher: {each.reason}")
    return lines

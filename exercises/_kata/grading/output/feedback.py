"""What one student is told."""

import hashlib

from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.marks import Row
from exercises._kata.text import explanation, harmless, scores


def feedback_text(row: Row, with_final: bool = True) -> str:
    total, most = row.totals
    lines = [f"{row.student.who}: {total} of {most} points"]
    if row.assignment.file and with_final:
        lines += _final(row)
    if row.student.submission is None:
        lines.append("Note: no submission was found")
    lines += [f"Note: {note.for_student}" for note in row.notes if note.for_student]
    for result in row.results:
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


def _final(row: Row) -> list[str]:
    """The final mark, and each step that leads to it from the tests' points."""
    assignment = row.assignment
    lines = [f"Final mark: {as_number(row.final)} of {as_number(row.final_max)}"]
    for exercise in assignment.exercises:
        if assignment.weight(exercise) != 1:
            lines.append(f"  {exercise.name} has the weight {assignment.weight(exercise)}.")
    if row.penalty:
        lines.append(f"  Late: -{as_number(row.penalty)} points ({assignment.late_penalty}%).")
    return lines + [f"  From your teacher: {reason}" for reason in row.student.adjustment.reasons]

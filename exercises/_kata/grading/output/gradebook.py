"""Write grades.csv, results.json, feedback/ and graded/."""

import csv
import json
import re
from pathlib import Path

from exercises._kata.grading.assignment import Assignment
from exercises._kata.grading.csv_files import as_number, as_text
from exercises._kata.grading.download.submissions import Download
from exercises._kata.grading.marks import Row
from exercises._kata.grading.output.feedback import feedback_text


def write_gradebook(
    folder: Path, rows: list[Row], assignment: Assignment, download: Download
) -> None:
    (folder / "feedback").mkdir()
    (folder / "graded").mkdir()
    with (
        # Excel reads UTF-8 only after a byte order mark.
        (folder / "grades.csv").open("w", encoding="utf-8-sig", newline="") as sheet,
        (folder / "results.json").open("w", encoding="utf-8") as details,
        (folder / "graded/info.csv").open("w", encoding="utf-8", newline="") as info,
    ):
        table, for_dolos = csv.writer(sheet), csv.writer(info)
        names = [exercise.name for exercise in assignment.exercises]
        header = ["student", "student_id", "late", *names, "total", "max", "notes"]
        table.writerow(header + (["adjustment", "final", "final_max"] if assignment.file else []))
        for_dolos.writerow(["filename", "full_name", "label"])
        details.write(f'{{"format": 1, "seed": {assignment.seed}, "students": [')
        compared = set()
        for number, row in enumerate(rows, start=1):
            label = _label(number, row)
            feedback = f"feedback/{label}.txt"
            (folder / feedback).write_text(feedback_text(row), encoding="utf-8")
            table.writerow(_cells(row))
            details.write(("," if number > 1 else "") + "\n" + json.dumps(_record(row, feedback)))
            sent = row.student.submission
            if sent and sent.owners not in compared:  # a group's files would match themselves
                compared.add(sent.owners)
                for_dolos.writerows(_copy_graded(folder / "graded" / label, row))
        rest = {"layout": download.platform.name, "not_placed": download.not_placed}
        details.write(f"\n], {json.dumps(rest).removeprefix('{')}\n")


def _label(number: int, row: Row) -> str:
    """The number keeps two names apart, and keeps a name such as CON legal on Windows."""
    who = re.sub(r"\W+", "_", f"{row.student.who.name[:50]} {row.student.who.student_id[:20]}")
    return f"{number:03}_{who.strip('_')}"


def _notes(row: Row) -> list[str]:
    return [note.for_teacher for note in row.notes]


def _finals(row: Row) -> dict[str, str]:
    marks = {"adjustment": row.adjustment, "final": row.final, "final_max": row.final_max}
    return {name: as_number(mark) for name, mark in marks.items()} if row.assignment.file else {}


def _cells(row: Row) -> list[str | int]:
    who = [
        as_text(row.student.who.name),
        as_text(row.student.who.student_id),
        "yes" if row.late else "",
    ]
    scores = [result.score for result in row.results]
    return [*who, *scores, *row.totals, as_text(" | ".join(_notes(row))), *_finals(row).values()]


def _record(row: Row, feedback: str) -> dict[str, object]:
    total, most = row.totals
    return {
        "student": row.student.who.name,
        "student_id": row.student.who.student_id,
        "late": row.late,
        "total": total,
        "max": most,
        "notes": _notes(row),
        "feedback": feedback,
        "exercises": [result.as_json() for result in row.results],
        **{name: float(mark) for name, mark in _finals(row).items()},
    }


def _copy_graded(folder: Path, row: Row) -> list[list[str]]:
    """Return the lines for Dolos. They leave out untouched starters, which are all alike."""
    lines = []
    for name, found in row.answers.files.items():
        folder.mkdir(exist_ok=True)
        (folder / name).write_bytes(found.content)
        if name not in row.answers.starters:
            lines.append([f"{folder.name}/{name}", as_text(row.student.who.name), name])
    return lines

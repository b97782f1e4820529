"""Write grades.csv, results.json, feedback/ and graded/."""

import json
import re
import sys
from decimal import Decimal
from pathlib import Path

from exercises._kata.grading.csv_files import as_number, as_text, write_csv
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.notes import texts
from exercises._kata.grading.output.feedback import feedback_text


def write_gradebook(folder: Path, book: Gradebook) -> None:
    (folder / "feedback").mkdir()
    (folder / "graded").mkdir()
    feedback, graded = feedback_paths(book), graded_paths(book)
    for row in book.rows:
        (folder / feedback[row]).write_text(feedback_text(row, book.roster), encoding="utf-8")
    for_dolos = [["filename", "full_name", "label"]]
    for first, *_ in book.by_work:  # a group's files would match themselves
        for name, path in graded[first].items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_bytes(first.answers.files[name].content)
            for_dolos.append([path.removeprefix("graded/"), as_text(first.student.who.name), name])
    write_csv(folder / "graded/info.csv", for_dolos)

    names = [exercise.name for exercise in book.assignment.exercises]
    header = ["student", "student_id", "late", *names, "total", "max", "notes"]
    lines = [header + list(_finals(book.rows[0])), *map(_cells, book.rows)]
    write_csv(folder / "grades.csv", lines, for_excel=True)
    results = {
        "format": 1,
        "seed": book.assignment.seed,
        "students": [_record(row, feedback[row]) for row in book.rows],
        "layout": book.downloads[0].platform.name,
        "not_placed": book.not_placed,
        "warnings": texts(book.warnings, "teacher"),
        "answered": _answered(book),
    }
    with (folder / "results.json").open("w", encoding="utf-8") as file:
        json.dump(results, file, indent=1)


def feedback_paths(book: Gradebook) -> dict[Row, str]:
    return {row: f"feedback/{label}.txt" for row, label in _labels(book).items()}


def graded_paths(book: Gradebook) -> dict[Row, dict[str, str]]:
    """Where each row's files are copied. Starters are left out: they would all look like copies."""
    labels = _labels(book)
    paths: dict[Row, dict[str, str]] = {}
    for members in book.by_work:
        answers, folder = members[0].answers, f"graded/{labels[members[0]]}"
        files = {name: f"{folder}/{name}" for name in answers.files if name not in answers.starters}
        paths |= dict.fromkeys(members, files)
    return paths


def _labels(book: Gradebook) -> dict[Row, str]:
    """The number keeps two names apart, and keeps a name such as CON legal on Windows."""
    labels, encoding = {}, sys.getfilesystemencoding()  # an old locale's has only ASCII
    for number, row in enumerate(book.rows, start=1):
        who = re.sub(r"\W+", "_", f"{row.student.who.name[:50]} {row.student.who.student_id[:20]}")
        who = who.encode(encoding, "ignore").decode(encoding)
        labels[row] = f"{number:03}_{who.strip('_')}"
    return labels


def _finals(row: Row) -> dict[str, str]:
    marks: dict[str, Decimal | None] = {}
    if row.assignment.has_final_mark:
        marks = {"adjustment": row.adjustment, "final": row.final, "final_max": row.final_max}
    if row.assignment.written_points:
        marks["written"] = row.written
    return {name: "" if mark is None else as_number(mark) for name, mark in marks.items()}


def _cells(row: Row) -> list[str]:
    who, notes = row.student.who, " | ".join(texts(row.notes, "teacher"))
    cells = [as_text(who.name), as_text(who.student_id), "yes" if row.late else ""]
    cells += map(str, [*(result.score for result in row.results), *row.totals])
    return [*cells, as_text(notes), *_finals(row).values()]


def _record(row: Row, feedback: str) -> dict[str, object]:
    total, most = row.totals
    return {
        "student": row.student.who.name,
        "student_id": row.student.who.student_id,
        "late": row.late,
        "total": total,
        "max": most,
        "notes": texts(row.notes, "teacher"),
        "feedback": feedback,
        "exercises": [result.as_json() for result in row.results],
        **{name: float(mark) if mark else None for name, mark in _finals(row).items()},
    }


def _answered(book: Gradebook) -> dict[str, list[str]]:
    """The decisions that each line is about, so that it cannot settle a later one unseen."""
    answered = {line.key: list(line.codes or []) for line in book.adjustments}
    for row in book.rows:
        for line in [line for line in row.student.adjustments if line.codes is None]:
            answered[line.key] += [each.code for each in row.notes if line.settles(each)]
    return answered

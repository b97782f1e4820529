"""Write grades.csv, results.json, import.csv and graded/, and read the last run's results."""

import json
from decimal import Decimal
from pathlib import Path

from exercises._kata.grading.csv_files import as_number, as_text, write_csv
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.notes import texts
from exercises._kata.grading.records import Identity
from exercises._kata.grading.roster.adjustments import key_of


def write_gradebook(folder: Path, book: Gradebook) -> None:
    (folder / "graded").mkdir()
    for_dolos = [["filename", "full_name", "label"]]
    for first, *_ in book.by_work:  # a group's files would match themselves
        for name, path in graded_paths(first).items():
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
        "students": [_record(row) for row in book.rows],
        "layout": book.downloads[0].platform.name,
        "not_placed": book.not_placed,
        "warnings": texts(book.warnings, "teacher"),
        "answered": _answered(book),
    }
    with (folder / "results.json").open("w", encoding="utf-8") as file:
        json.dump(results, file, indent=1)

    if book.roster and book.roster.platform.takes_marks:
        # Only students with a new mark get a line, since a blank cell would clear an old one.
        marks = {
            row.student.person: row.imported
            for row in book.rows
            if row.student.person and row.imported is not None
        }
        write_csv(folder / "import.csv", book.roster.platform.import_lines(book.roster, marks))


def read_last_run(out: Path) -> tuple[list[tuple[Identity, Decimal]], dict[str, list[str]]]:
    """Its marks, and what `_answered` gave. Both are empty if `grade` wrote no results here."""
    try:
        results = json.loads((out / "results.json").read_bytes())
        marks = []
        for row in results["students"]:
            mark = Decimal(str(row.get("final", row["total"])))
            marks.append((Identity(row["student"], row["student_id"]), mark))
        return marks, results.get("answered", {})
    except (OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
        return [], {}


def graded_paths(row: Row) -> dict[str, str]:
    """Where the row's files are copied. Starters are left out: they would all look like copies."""
    return {name: f"graded/{row.label}/{name}" for name in row.answers.work}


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


def _record(row: Row) -> dict[str, object]:
    total, most = row.totals
    return {
        "student": row.student.who.name,
        "student_id": row.student.who.student_id,
        "late": row.late,
        "total": total,
        "max": most,
        "notes": texts(row.notes, "teacher"),
        "feedback": row.feedback_path,
        "exercises": [result.as_json() for result in row.results],
        **{name: float(mark) if mark else None for name, mark in _finals(row).items()},
    }


def _answered(book: Gradebook) -> dict[str, list[str]]:
    """The decisions that each line is about, so that it cannot settle a later one unseen."""
    answered = {key_of(each.line): list(each.codes or []) for each in book.adjustments}
    for row in book.rows:
        for each in [each for each in row.student.adjustments if each.codes is None]:
            answered[key_of(each.line)] += [note.code for note in row.notes if each.settles(note)]
    return answered

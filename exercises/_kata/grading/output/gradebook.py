"""Write grades.csv, results.json, import.csv and graded/."""

import json
from collections import defaultdict
from decimal import Decimal
from pathlib import Path
from typing import Any

from exercises._kata.grading.adjustments import EVERYONE
from exercises._kata.grading.csv_files import as_number, as_text, write_csv
from exercises._kata.grading.last_run import RESULTS
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.notes import texts


def write_gradebook(folder: Path, book: Gradebook) -> None:
    (folder / "graded").mkdir()
    for_dolos = [["filename", "full_name", "label"]]
    for first, *_ in book.by_work:  # a group's files would match themselves
        for name, path in book.copies(first).items():
            (folder / path).parent.mkdir(exist_ok=True)
            if name in first.answers.work:
                (folder / path).write_bytes(first.answers.files[name].content)
                for_dolos.append(
                    [path.removeprefix("graded/"), as_text(first.student.who.name), name]
                )
            else:
                (folder / path).write_bytes(first.documents[name])
    write_csv(folder / "graded/info.csv", for_dolos)

    names = [exercise.name for exercise in book.assignment.exercises]
    header = ["student", "student_id", "late", *names, "total", "max", "notes"]
    lines = [header + list(_finals(book.rows[0])), *map(_cells, book.rows)]
    write_csv(folder / "grades.csv", lines, for_excel=True)
    with (folder / RESULTS).open("w", encoding="utf-8") as file:
        json.dump(results_of(book), file, indent=1)
    if lines := import_lines(book):
        write_csv(folder / "import.csv", lines)


def import_lines(book: Gradebook) -> list[list[str]]:
    """Only students with a new mark get a line, since a blank cell would clear an old one."""
    if not book.roster or not book.takes_marks:
        return []
    marks = {
        row.student.person: row.imported
        for row in book.rows
        if row.student.person and row.imported is not None
    }
    return book.roster.platform.import_lines(book.roster, marks)


def results_of(book: Gradebook) -> dict[str, Any]:
    return {
        "format": 1,
        "seed": book.assignment.seed,
        "students": [_record(row, book) for row in book.rows],
        "layout": book.downloads[0].platform.name,
        "not_placed": book.not_placed,
        "warnings": texts(book.warnings, "teacher"),
        "ties": _ties(book),
    }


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


def _record(row: Row, book: Gradebook) -> dict[str, object]:
    total, most = row.totals
    student = row.student
    imported = None if row.imported is None else float(as_number(row.imported))
    labels = [EVERYONE, *student.ids, *student.names, *student.group_names, *student.places]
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
        **({"imported": imported} if book.takes_marks else {}),
        "labels": list(dict.fromkeys([*labels, str(student.who)])),
        "codes": sorted(set(row.codes)),
    }


def _ties(book: Gradebook) -> dict[str, list[list[str]]]:
    """The codes that each line is tied to, so that it cannot settle anything later unseen."""
    covered: dict[tuple[str, int], set[str]] = defaultdict(set)
    for row in book.rows:
        for line in row.lines:
            covered[line.gist, line.slot] |= {*filter(line.covers, row.codes), *line.codes}
    # A mark is remembered while its line is away, in case a file was only forgotten this time.
    ties = {gist: list(slots) for gist, slots in book.last.ties.items() if gist.startswith("mark")}
    for (gist, slot), codes in sorted(covered.items()):
        slots = ties.setdefault(gist, [])
        slots += [[]] * (slot + 1 - len(slots))
        # The start of a code has done its work, and must not cover a later one.
        starts = {code[:end] for code in codes for end in range(len(code))}
        slots[slot] = sorted(code for code in codes - starts if " " in code)
    return ties

"""Write grades.csv, results.json, import.csv, graded/ and the lines of decisions.csv."""

import json
import re
from collections import defaultdict
from decimal import Decimal
from pathlib import Path
from typing import Any

from exercises._kata.course import UsageError
from exercises._kata.grading.adjustments import COLUMNS, EVERYONE, Adjustment, filled_lines, key_of
from exercises._kata.grading.csv_files import as_number, as_text, guarded, write_csv
from exercises._kata.grading.last_run import RESULTS
from exercises._kata.grading.marks import Decision, Gradebook, Row
from exercises._kata.grading.notes import texts
from exercises._kata.testing.errors import shorten
from exercises._kata.text import some


def write_gradebook(folder: Path, book: Gradebook) -> None:
    (folder / "graded").mkdir()
    for_dolos = [["filename", "full_name", "label"]]
    for first, *_ in book.by_work:  # a group's files would match themselves
        answers, sender = first.answers, as_text(first.student.who.name)
        for name, path in book.copies(first).items():
            (folder / path).parent.mkdir(exist_ok=True)
            if name in answers.work:
                (folder / path).write_bytes(answers.files[name].content)
                for_dolos.append([path.removeprefix("graded/"), sender, name])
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
    marks = [(row.student.person, row.imported) for row in book.rows]
    new = {person: mark for person, mark in marks if person and mark is not None}
    return book.roster.platform.import_lines(book.roster, new)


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
        most = row.assignment.final_max
        marks = {"adjustment": row.adjustment, "final": row.final, "final_max": most}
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
        "graded": book.copies(row),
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


def check_unread(decisions: Path, adjustments: list[Path]) -> None:
    """Refuse to go on if the teacher has filled in lines that would not be read."""
    read = {key_of(line) for path in adjustments for line in filled_lines(path)}
    for line in filled_lines(decisions) if decisions.is_file() else []:
        if key_of(line) not in read:
            flags = " ".join(f"--adjustments {path}" for path in [*adjustments, decisions])
            raise UsageError(f"{line.where} is filled in, but would not be read. Give {flags}")


def decision_lines(book: Gradebook, carried: Path | None) -> tuple[list[list[str]], list[int]]:
    """The lines of `carried`, then a blank one for each open decision; and those ones' numbers."""
    names = defaultdict(list)
    for row in book.rows:
        for line in row.lines:
            names[line.line.where].append(row.student.who.name)
    filled = [each for each in book.adjustments if each.file == carried]
    lines = [_filled(each, names[each.line.where]) for each in filled]
    # A refused line is mended where it stands, so that its number is not left behind unread.
    places = {(each.student, each.code): number for number, each in enumerate(filled)}
    numbers = []
    for decision in book.decisions:
        numbers.append(2 + places.get((decision.label, decision.note.code), len(lines)))
        lines += [_blank(decision)] if numbers[-1] == 2 + len(lines) else []
    cells = [[line.get(column, "") for column in COLUMNS] for line in lines]
    return [COLUMNS, *cells], numbers


def _filled(adjustment: Adjustment, names: list[str]) -> dict[str, str]:
    cells = {column: guarded(adjustment.line[column]) for column in COLUMNS}
    numbers = {column: adjustment.line[column] for column in ["points", "written"]}
    return cells | numbers | _who(adjustment.student, names)


def _blank(decision: Decision) -> dict[str, str]:
    note = decision.note
    facts = shorten(note.for_reader("teacher"), 1000)
    title, how = note.wording["title"], note.wording["how"].replace("`", "")
    question = f"{title} ({facts}) {how} [{note.code}]"
    task = note.facts["task"] if note.decision == "appeal" else ""
    names = [row.student.who.name for row in decision.rows]
    return _who(decision.label, names) | {"question": as_text(question), "task": task}


def _who(label: str, names: list[str]) -> dict[str, str]:
    """A spreadsheet changes 007, mar21 and a very long number, unless they start with a '."""
    is_safe = re.fullmatch(r"[1-9]\d{0,10}|[^\d']*|[^'].*(/|\.[A-Za-z]+)", label)
    student = guarded(label if is_safe else f"'{label}")
    return {"student": student, "name": as_text(some(list(dict.fromkeys(names))))}

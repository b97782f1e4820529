"""The table of every student: the marks, the notes, and how each mark adds up."""

from pathlib import Path
from urllib.parse import quote

from exercises._kata.grading.csv_files import as_number, exactly
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.notes import texts
from exercises._kata.grading.output.feedback import failures, steps
from exercises._kata.grading.report import summary
from exercises._kata.grading.report.markup import LONGEST, Html, join, name_of, row, tag, with_code
from exercises._kata.testing.errors import shorten


def students(book: Gradebook) -> Html:
    bodies = []
    for each in book.rows:
        cells = _cells(each, book)
        # On a phone there is no row of headers, so each cell carries its own.
        numbers = [tag("td", cell, title=f"{header} {most}") for header, most, cell in cells]
        name = tag("th", name_of(each), _other_way_round(each.student.who.name), scope="row")
        more = tag("td", _notes(each, book), colspan=str(len(cells) + 1))
        rows = tag("tr", name, *numbers), tag("tr", more, kind="more")
        bodies.append(tag("tbody", *rows, id=f"row{each.number}"))
    headers = [tag("th", header, " ", tag("small", most)) for header, most, _ in cells]
    head = tag("thead", tag("tr", tag("th", "Student"), *headers))
    return tag("table", head, *bodies, kind="students")


def _cells(each: Row, book: Gradebook) -> list[tuple[str, str, str]]:
    """Each column's header, what it is out of, and this row's cell."""
    assignment, person = book.assignment, each.student.person
    mark = tag("b", as_number(each.final) if each.has_mark else "none")
    cells: list[tuple[str, str, str]] = [("Mark", f"of {as_number(assignment.final_max)}", mark)]
    for result in each.results:
        exercise, copies = result.exercise, book.copies(each)
        paths = [copies[name] for name in exercise.answer_files if name in each.answers.work]
        score = _score(as_number(each.score(result)), paths)
        cells.append((exercise.name, f"of {assignment.maximum(exercise)}", score))
    if assignment.written_points:
        written = "to do" if each.written is None else as_number(each.written)
        cells.append(("Written", f"of {as_number(assignment.written_points)}", written))
    cells.append(("Late", "", f"-{as_number(each.penalty)}" if each.penalty else "yes" * each.late))
    cells.append(("Adjusted", "", as_number(each.adjustment) if each.adjustment else ""))
    if book.takes_marks and book.roster:
        most = as_number((person or book.roster.people[0]).maximum or assignment.final_max)
        sent = "no" if each.imported is None else as_number(each.imported)
        cells.append(("In import.csv", f"of {most}", sent))
    if book.last.rows:
        cells.append(("Changed", "", summary.change(each, book)))
    return cells


def _other_way_round(name: str) -> Html:
    """Kai Oak is also "Oak, Kai", and the reverse, so that the browser's search finds both."""
    last, comma, first = shorten(name, 100).partition(", ")
    if not comma:
        first, _, last = last.rpartition(" ")
    other = f"{first} {last}" if comma else f"{last}, {first}"
    return tag("small", tag("bdi", other), kind="other") if first else Html()


def _score(score: str, paths: list[str]) -> Html:
    if len(paths) == 1:
        return tag("a", score, href=quote(paths[0]))
    links = [tag("a", Path(path).name, href=quote(path), kind="other") for path in paths]
    return join([score, *links])


def _notes(each: Row, book: Gradebook) -> Html:
    kinds = dict.fromkeys(texts(each.notes, "teacher"), "")
    kinds |= dict.fromkeys(texts(each.questions, "teacher"), "waiting")
    notes = [tag("p", with_code(text), kind=kind) for text, kind in kinds.items()]
    details = tag("details", tag("summary", "How the mark adds up"), _sum(each))
    feedback = tag("a", "Feedback", href=quote(each.feedback_path))
    return join([*notes, tag("div", details if each.has_mark else "", feedback, kind="links")])


def _sum(each: Row) -> Html:
    lines = []
    for step in steps(each):
        remarks = [tag("p", text, kind="remark") for text in step.remarks]
        remarks += [tag("p", f"From {file}", kind="remark") for file in step.files]
        for title, text in failures(step.result) if step.result else []:
            remarks += [tag("p", title), tag("pre", shorten(text, LONGEST))]
        lines.append(row(join([step.label, *remarks]), exactly(step.points)))
    most = exactly(each.assignment.final_max)
    lines.append(row(f"Mark, of {most}", exactly(each.final), kind="total"))
    if each.imported is not None and (person := each.student.person):
        scaled = f"{exactly(each.final)} × {person.maximum} ÷ {most}"
        how = scaled if person.maximum else "not scaled"
        how += ", cut to the maximum" * any(note.kind == "capped" for note in each.notes)
        lines.append(row(f"In import.csv: {how}", as_number(each.imported), kind="total"))
    return tag("table", *lines, kind="sum")

"""Fill in static/report.html: one file with no script, which asks the network for nothing."""

from itertools import groupby
from pathlib import Path
from string import Template
from urllib.parse import quote

from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.marks import Decision, Gradebook, Row
from exercises._kata.grading.notes import DECISIONS, texts
from exercises._kata.grading.output.feedback import mark_lines
from exercises._kata.grading.output.gradebook import document_paths, graded_paths
from exercises._kata.grading.report import charts, identical, summary
from exercises._kata.grading.report.essays import MOST_SHOWN, essays
from exercises._kata.grading.report.markup import Html, join, names, row, table, tag, with_code
from exercises._kata.testing.errors import shorten
from exercises._kata.text import counted

STATIC = Path(__file__).with_name("static")


def page(book: Gradebook, numbers: list[int], command: str) -> str:
    """`numbers` has each open decision's line in decisions.csv, and `command` grades again."""
    assignment = book.assignment
    downloads = ", ".join(f"{each.name} as {each.platform.title}" for each in book.downloads)
    submissions = counted(len(book.by_work), "submission")
    warnings = texts(book.warnings, "teacher")
    warnings += [f"Not placed, and so not graded: {shorten(path)}" for path in book.not_placed]
    warnings += summary.alerts(book)
    parts = {
        "title": f"Class report: {assignment.file.stem}" if assignment.file else "Class report",
        "style": Html((STATIC / "report.css").read_text(encoding="utf-8")),
        "facts": f"{counted(len(book.rows), 'row')} and {submissions}. Read {downloads}. "
        f"Seed {assignment.seed}. {summary.on_adjustments(book)}",
        "status": " ".join(summary.status(book) + summary.changes(book)[:1]),
        "warnings": join(tag("p", with_code(text, len(text)), kind="warning") for text in warnings),
        "if_open": "" if book.decisions else "hidden",
        "folder": str(Path.cwd()),
        "command": command,
        "decisions": _decisions(book, numbers),
        "students": _students(book),
        "spread": charts.spread(book.rows),
        "submissions": submissions,
        "tasks": charts.tasks(book),
        "rules": charts.rules(book),
        "if_written": "" if assignment.essay_exercise else "hidden",
        "written": essays(book, assignment.essay_exercise) if assignment.essay_exercise else "",
        "of_each_other": identical.of_each_other(book),
        "of_a_solution": identical.of_a_solution(book),
        "same_essays": identical.same_essays(book),
    }
    template = Template((STATIC / "report.html").read_text(encoding="utf-8"))
    return template.substitute({name: join([part]) for name, part in parts.items()})


def _decisions(book: Gradebook, numbers: list[int]) -> Html:
    copies = {each: document_paths(members[0]) for members in book.by_work for each in members}
    parts = []
    numbered = zip(numbers, book.decisions, strict=True)
    for name, group in groupby(numbered, key=lambda pair: pair[1].note.decision):
        rows = [_decision(line, each, copies.get(each.rows[0], {})) for line, each in group]
        kind = DECISIONS[name]
        parts.append(tag("h3", f"{kind['title']} ({len(rows)})"))
        parts.append(tag("p", with_code(f"{kind['how']} For example: `{kind['example']}`")))
        parts.append(table(["Line", "Student", "What was found"], rows, "decisions"))
    return join(parts)


def _decision(line: int, decision: Decision, documents: dict[str, str]) -> Html:
    note, anchor = decision.note, f"row{decision.rows[0].number}"
    found = [with_code(note.for_reader("teacher"))]
    if note.how != DECISIONS[note.decision]["how"]:
        found.append(tag("p", with_code(note.how)))
    if note.decision == "essay":
        links = {name: quote(path) for name, path in documents.items()}
        for name, link in (links or {"Read them": f"#essay-{anchor}"}).items():
            found.append(tag("p", tag("a", name, href=link)))
    for path, content in note.facts.get("contents", {}).items():
        source = shorten(content.decode("utf-8-sig", "replace"), MOST_SHOWN)
        found.append(tag("details", tag("summary", path), tag("pre", source)))
    return row(str(line), tag("a", names(decision.rows), href=f"#{anchor}"), join(found))


def _students(book: Gradebook) -> Html:
    graded = {each: graded_paths(members[0]) for members in book.by_work for each in members}
    lines = []
    for each in book.rows:
        name = join([names([each]), _other_way_round(each.student.who.name)])
        mark = tag("b", as_number(each.final) if each.has_mark else "none")
        cells: dict[str, str] = {"Student": name, f"Mark, of {as_number(each.final_max)}": mark}
        for result in each.results:
            paths = [graded.get(each, {}).get(file) for file in result.exercise.answer_files]
            cells[result.exercise.name] = _score(result.score, list(filter(None, paths)))
        if book.assignment.written_points:
            cells["Written"] = "not marked" if each.written is None else as_number(each.written)
        cells["Late"] = f"-{as_number(each.penalty)}" if each.penalty else "yes" * each.late
        cells["Adjusted"] = as_number(each.adjustment) if each.adjustment else ""
        if book.last.rows:
            cells["Changed"] = summary.change(each)
        if book.roster and book.roster.platform.takes_marks:
            cells["In import.csv"] = "no" if each.imported is None else as_number(each.imported)
        cells["Notes"] = _notes(each, book)
        lines.append(row(*cells.values(), id=f"row{each.number}"))
    return tag("div", table(list(cells), lines, "students"), kind="wide")


def _other_way_round(name: str) -> Html:
    """Kai Oak is also "Oak, Kai", and the reverse, so that the browser's search finds both."""
    last, comma, first = shorten(name, 100).partition(", ")
    if not comma:
        first, _, last = last.rpartition(" ")
    other = f"{first} {last}" if comma else f"{last}, {first}"
    return tag("small", tag("bdi", other), kind="other") if first else Html()


def _score(score: int, paths: list[str]) -> Html:
    if len(paths) == 1:
        return tag("a", str(score), href=quote(paths[0]))
    links = [tag("a", Path(path).name, href=quote(path), kind="other") for path in paths]
    return join([str(score), *links])


def _notes(each: Row, book: Gradebook) -> Html:
    waiting = texts([note for note in each.notes if note.is_open], "teacher")
    notes = [
        tag("p", with_code(text), kind="waiting" if text in waiting else "")
        for text in texts(each.notes, "teacher")
    ]
    links = [tag("a", "feedback", href=quote(each.feedback_path))]
    if steps := "\n".join(mark_lines(each, book.roster)):
        links.append(tag("details", tag("summary", "how the mark adds up"), tag("pre", steps)))
    return join([*notes, tag("div", *links, kind="links")])

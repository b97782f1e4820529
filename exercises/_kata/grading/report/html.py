"""Fill in static/report.html: one file with no script, which asks the network for nothing."""

from itertools import groupby
from pathlib import Path
from string import Template
from urllib.parse import quote

from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.download.written import FILE
from exercises._kata.grading.marks import Decision, Gradebook, Row
from exercises._kata.grading.notes import DECISIONS, texts
from exercises._kata.grading.output.feedback import mark_lines
from exercises._kata.grading.output.gradebook import feedback_paths, graded_paths
from exercises._kata.grading.report import charts, identical, summary
from exercises._kata.grading.report.essays import MOST_SHOWN, essays
from exercises._kata.grading.report.markup import (
    LONGEST,
    Html,
    join,
    names,
    row,
    table,
    tag,
    with_code,
)
from exercises._kata.grading.report.tally import Tally
from exercises._kata.testing.errors import shorten
from exercises._kata.text import counted

STATIC = Path(__file__).with_name("static")


def page(book: Gradebook, tally: Tally, save_as: Path, command: str) -> str:
    """`command` grades again, once the teacher has saved the decisions as `save_as`."""
    assignment = book.assignment
    anchors = {each: f"row{number}" for number, each in enumerate(book.rows, start=1)}
    with_essays = [each for each in assignment.exercises if FILE in each.answer_files]
    downloads = ", ".join(f"{each.name} as {each.platform.title}" for each in book.downloads)
    submissions = counted(tally.submissions, "submission")
    warnings = texts(book.warnings, "teacher")
    warnings += [f"Not placed, and so not graded: {shorten(path)}" for path in book.not_placed]
    has_solutions = any(each.solution.is_dir() for each in assignment.exercises)
    parts = {
        "title": f"Class report: {assignment.file.stem}" if assignment.file else "Class report",
        "style": Html((STATIC / "report.css").read_text(encoding="utf-8")),
        "facts": f"{counted(len(book.rows), 'row')} and {submissions}. Read {downloads}. "
        f"Seed {assignment.seed}. {summary.on_adjustments(book)}",
        "status": tag(
            "p", " ".join(summary.status(book) + summary.changes(book)[:1]), kind="status"
        ),
        "warnings": join(tag("p", with_code(text), kind="warning") for text in warnings),
        "if_open": "" if book.decisions else "hidden",
        "save_as": str(save_as),
        "folder": str(Path.cwd()),
        "command": command,
        "decisions": _decisions(book, anchors),
        "students": _students(book, anchors),
        "spread": charts.spread(book.rows),
        "submissions": submissions,
        "tasks": charts.tasks(tally),
        "rules": charts.rules(tally),
        "if_written": "" if with_essays else "hidden",
        "written": join(essays(book, exercise, anchors) for exercise in with_essays),
        "of_each_other": _same(list(identical.of_each_other(book)), "One of the comments"),
        "of_a_solution": _same(identical.of_a_solution(book), "Solution")
        if has_solutions
        else tag("p", "Not compared: this copy of the course has no solutions."),
        "same_essays": _same(list(identical.same_essays(book)), "How they begin"),
    }
    template = Template((STATIC / "report.html").read_text(encoding="utf-8"))
    return template.substitute({name: join([part]) for name, part in parts.items()})


def _decisions(book: Gradebook, anchors: dict[Row, str]) -> Html:
    parts = []
    numbered = enumerate(book.decisions, start=len(book.adjustments) + 2)  # as a spreadsheet does
    for name, group in groupby(numbered, key=lambda pair: pair[1].note.decision):
        kind, rows = DECISIONS[name], [_decision(*pair, anchors) for pair in group]
        parts.append(tag("h3", f"{kind['title']} ({len(rows)})"))
        parts.append(tag("p", with_code(f"{kind['how']} For example: `{kind['example']}`")))
        parts.append(table(["Line", "Student", "What was found"], rows, "decisions"))
    return join(parts)


def _decision(line: int, decision: Decision, anchors: dict[Row, str]) -> Html:
    note, anchor = decision.note, anchors[decision.rows[0]]
    found = [with_code(shorten(note.for_reader("teacher"), LONGEST))]
    if note.decision == "essay":
        found.append(join([". ", tag("a", "Read them", href=f"#essay-{anchor}")]))
    for path, content in note.facts.get("contents", {}).items():
        source = shorten(content.decode("utf-8-sig", "replace"), MOST_SHOWN)
        found.append(tag("details", tag("summary", path), tag("pre", source)))
    return row(str(line), tag("a", names(decision.rows), href=f"#{anchor}"), join(found))


def _students(book: Gradebook, anchors: dict[Row, str]) -> Html:
    feedback, graded = feedback_paths(book), graded_paths(book)
    lines = []
    for each in book.rows:
        cells: dict[str, str] = {
            "Student": join([names([each]), _other_way_round(each.student.who.name)])
        }
        cells[f"Mark, of {as_number(each.final_max)}"] = tag(
            "b", as_number(each.final) if each.has_mark else "none"
        )
        for result in each.results:
            paths = [graded.get(each, {}).get(name) for name in result.exercise.answer_files]
            cells[result.exercise.name] = _score(result.score, list(filter(None, paths)))
        if book.assignment.written_points:
            cells["Written"] = "not marked" if each.written is None else as_number(each.written)
        cells["Late"] = f"-{as_number(each.penalty)}" if each.penalty else "yes" * each.late
        cells["Adjusted"] = as_number(each.adjustment) if each.adjustment else ""
        if book.is_regrade:
            cells["Changed"] = summary.change(each)
        if book.roster and book.roster.platform.takes_marks:
            cells["In import.csv"] = "no" if each.imported is None else as_number(each.imported)
        cells["Notes"] = _notes(each, book, feedback[each])
        lines.append(tag("tr", *(tag("td", cell) for cell in cells.values()), id=anchors[each]))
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


def _notes(each: Row, book: Gradebook, feedback: str) -> Html:
    waiting = texts([note for note in each.notes if note.is_open], "teacher")
    notes = [
        tag("p", with_code(shorten(text, LONGEST)), kind="waiting" if text in waiting else "")
        for text in texts(each.notes, "teacher")
    ]
    steps = "\n".join(mark_lines(each, book.roster))
    why = (
        [tag("details", tag("summary", "how the mark adds up"), tag("pre", steps))] if steps else []
    )
    return join(
        [*notes, tag("div", tag("a", "feedback", href=quote(feedback)), *why, kind="links")]
    )


def _same(found: list[identical.Same], last_header: str) -> Html:
    rows = []
    for same in found:
        owners = join(tag("p", names(members)) for members in same.owners)
        rows.append(row(same.name, owners, tag("code", same.evidence)))
    return table(["File", "Handed in by", last_header], rows, "identical") or tag("p", "None.")

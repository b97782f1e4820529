"""Fill in static/report.html: one file with no script, which asks the network for nothing."""

import re
from itertools import groupby
from pathlib import Path
from string import Template

from exercises._kata.course import Exercise
from exercises._kata.grading.assignment import task_name
from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.marks import Decision, Gradebook, Row
from exercises._kata.grading.notes import DECISIONS, texts
from exercises._kata.grading.report import charts, identical, summary
from exercises._kata.grading.report.markup import Html, files, join, names, table, tag, with_code
from exercises._kata.grading.report.students import students
from exercises._kata.grading.written import FILE, NEEDS_READING, Gap, prompts
from exercises._kata.testing.errors import shorten
from exercises._kata.text import counted, some

STATIC = Path(__file__).with_name("static")
MOST_SHOWN = 8000  # characters; several times what the prompts ask for


def page(book: Gradebook, numbers: list[int], command: str) -> str:
    """`numbers` has each open decision's line in decisions.csv, and `command` grades again."""
    assignment = book.assignment
    downloads = ", ".join(f"{each.name} as {each.platform.title}" for each in book.downloads)
    submissions = counted(len(book.by_work), "submission")
    warnings = texts(book.warnings, "teacher")
    warnings += [f"Not placed, and so not graded: {shorten(path)}" for path in book.not_placed]
    warnings += summary.alerts(book)
    parts = {
        "title": f"Class report: {_name(book)}",
        "style": Html((STATIC / "report.css").read_text(encoding="utf-8")),
        "facts": f"{counted(len(book.rows), 'row')} and {submissions}. Read {downloads}. "
        f"Seed {assignment.seed}. {summary.on_adjustments(book)}",
        "status": " ".join(summary.status(book) + summary.changes(book)[:1]),
        "warnings": join(tag("p", with_code(text, len(text)), kind="warning") for text in warnings),
        "example": book.rows[0].student.who.student_id or book.rows[0].student.who.name,
        "task": task_name(assignment.exercises[0], assignment.exercises[0].tasks[0]),
        "folder": str(Path.cwd()),
        "command": command,
        "decisions": _decisions(book, numbers),
        "students": students(book),
        "spread": charts.spread(book.rows),
        "submissions": submissions,
        "tasks": charts.task_rows(book),
        "rules": charts.rules(book),
        "if_written": "" if assignment.essay_exercise else "hidden",
        "written": _essays(book, assignment.essay_exercise) if assignment.essay_exercise else "",
        "of_each_other": identical.of_each_other(book),
        "of_a_solution": identical.of_a_solution(book),
        "same_essays": identical.same_essays(book),
    }
    template = Template((STATIC / "report.html").read_text(encoding="utf-8"))
    return template.substitute({name: join([part]) for name, part in parts.items()})


def _name(book: Gradebook) -> str:
    """The platform's title, or else what the teacher called the assignment's file or folder."""
    if book.roster and book.roster.title:
        return re.sub(r" ?\(\d+\)$", "", book.roster.title)
    if file := book.assignment.file:
        return file.resolve().parent.name if file.stem.casefold() == "assignment" else file.stem
    return some([each.name for each in book.assignment.exercises], 3)


def _decisions(book: Gradebook, numbers: list[int]) -> Html:
    parts = []
    numbered = zip(numbers, book.decisions, strict=True)
    for name, group in groupby(numbered, key=lambda pair: pair[1].note.decision):
        kind, rows = DECISIONS[name], [_decision(*pair, book) for pair in group]
        parts.append(tag("h3", f"{kind['title']} ({len(rows)})"))
        parts.append(tag("p", with_code(f"{kind['how']} For example: `{kind['example']}`")))
        parts.append(table(["Line", "Student", "What was found"], rows, "decisions"))
    return join(parts)


def _decision(line: int, decision: Decision, book: Gradebook) -> list[str]:
    note, first = decision.note, decision.rows[0]
    found = [with_code(note.for_reader("teacher"))]
    if note.wording["how"] != DECISIONS[note.decision]["how"]:
        found.append(tag("p", with_code(note.wording["how"])))
    if note.decision == "essay":
        link = tag("a", "Read them", href=f"#essay-row{first.number}")
        found.append(join([".", files(book.copies(first), first.documents) or join([" ", link])]))
    for each in decision.rows if note.decision == "submission" else []:
        places = [sent.places[-1] for sent in each.student.submissions]
        place = next(place for place in places if place in note.facts["places"])
        score = f"{place} gets {each.totals[0]} of {each.totals[1]} points from the tests:"
        copies = book.copies(each)
        others = some([path for path in each.answers.received if Path(path).name not in copies])
        found.append(tag("p", score, files(copies, copies), f" {others}"))
    for path, content in note.facts.get("contents", {}).items():
        result = first.rivals[note.facts["name"], path]
        title = f"{path}: {result.score} of {result.max_score} points"
        source = shorten(content.decode("utf-8-sig", "replace"), MOST_SHOWN)
        found.append(tag("details", tag("summary", title), tag("pre", source)))
    return [str(line), names(decision.rows), join(found)]


def _essays(book: Gradebook, exercise: Exercise) -> Html:
    """The written answers, beside their rubric."""
    articles = []
    without: dict[Gap, list[Html]] = {gap: [] for gap in Gap}
    for members in book.by_work:
        essay = members[0].essay
        if isinstance(essay, Gap) and essay not in NEEDS_READING:
            links = files(book.copies(members[0]), dict.fromkeys([FILE, *members[0].documents]))
            without[essay].append(tag("p", names(members), links))
        else:
            articles.append(_article(members, essay))
    text = f"Written answers to {exercise.name}: {len(articles)}. No test reads them. "
    if most := book.assignment.written_points:
        text += f"In decisions.csv, give each a mark from 0 to {most} under `written`."
    else:
        text += "They earn nothing until you put `written_points = 10` in an assignment file."
    gaps = [[gap.value, join(people)] for gap, people in without.items() if people]
    beside = tag("div", _rubric(exercise), tag("div", *articles), kind="beside")
    return join([tag("p", with_code(text)), beside, table(["No answer", "Students"], gaps, "gaps")])


def _rubric(exercise: Exercise) -> Html:
    questions, rubric = prompts(exercise)
    items = []
    for number in questions | rubric:
        marks = tag("ul", *(tag("li", with_code(mark)) for mark in rubric.get(number, [])))
        items.append(tag("li", with_code(questions.get(number, "")), marks, value=number))
    advice = "Each point below earns an equal share of the mark."
    if not rubric:
        advice = f"This copy has no rubric. See solutions/{exercise.name} in the full course."
    remark = tag("p", advice, kind="remark")
    return tag("aside", tag("h3", "Prompts and rubric"), remark, tag("ol", *items))


def _article(members: list[Row], essay: str | Gap) -> Html:
    """A table, because on paper its head repeats the student's name on every sheet."""
    first, most = members[0], members[0].assignment.written_points
    mark = tag("b", "not marked", kind="waiting")
    if most and first.written is not None:
        mark = tag("b", f"{as_number(first.written)} of {as_number(most)}")
    if isinstance(essay, Gap):
        body = [tag("p", f"{essay.value}.", kind="remark")]
    else:
        body = [tag("p", essay[:MOST_SHOWN], kind="prose", dir="auto")]
        if more := len(essay[MOST_SHOWN:]):
            body.append(tag("p", f"The file has {counted(more, 'more character')}.", kind="remark"))
    heading = tag("h3", tag("span", names(members)), " ", mark)
    return tag("article", table([heading], [[join(body)]], "essay"), id=f"essay-row{first.number}")

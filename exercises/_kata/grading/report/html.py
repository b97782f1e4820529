"""Write report.html: one file with no script, which asks the network for nothing."""

import statistics
from collections import Counter
from pathlib import Path

from exercises._kata.course import Course, Exercise
from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.download.submissions import Download
from exercises._kata.grading.download.written import FILE, Gap, Written, prompts, written_answer
from exercises._kata.grading.marks import Row
from exercises._kata.grading.report.identical import Copies, SameFile
from exercises._kata.grading.report.markup import Html, join, row, table, tag, with_code
from exercises._kata.grading.report.summary import BrokenRule, Tally
from exercises._kata.results import Status
from exercises._kata.testing.errors import shorten
from exercises._kata.text import explanation

HEAD = """\
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"""
COLUMNS = {
    Status.PASSED: "Passed",
    Status.FAILED: "Failed",
    Status.NOT_STARTED: "Not started",
    Status.MISSING: "No file",
}
LONGEST = 1500  # characters of one note, rule or failure


def page(course: Course, rows: list[Row], tally: Tally, download: Download) -> str:
    assignment = rows[0].assignment
    sections = {
        "decisions": ("Rows that need a decision", _decisions(rows, download)),
        "marks": ("The spread of marks", _spread(rows)),
        "tasks": ("Each task", _tasks(tally)),
        "teach": ("What to teach again", _rules(tally)),
    }
    for exercise in assignment.exercises:
        if FILE in exercise.answer_files:
            sections["written"] = ("Written answers", _written(tally.members, exercise))
    copies = Copies(assignment.exercises, tally.members)
    sections["identical"] = ("Identical files", _identical(course, copies))

    title = f"Class report: {assignment.file.stem}" if assignment.file else "Class report"
    facts = (
        f"{_count(len(rows), 'row')} and {_count(tally.submissions, 'submission')}, "
        f"read as {download.platform.title}. Seed {assignment.seed}. "
        f"Exercises: {', '.join(exercise.name for exercise in assignment.exercises)}."
    )
    links = [tag("a", heading, href=f"#{name}") for name, (heading, _) in sections.items()]
    body = [tag("header", tag("h1", title), _remark(facts), tag("nav", *links))]
    for name, (heading, content) in sections.items():
        body.append(tag("section", tag("h2", heading), *content, id=name))
    style = (Path(__file__).parent / "static/report.css").read_text(encoding="utf-8")
    head = tag("head", Html(HEAD), tag("title", title), tag("style", Html(style)))
    return f"<!doctype html>\n{tag('html', head, tag('body', *body), lang='en')}\n"


def _decisions(everyone: list[Row], download: Download) -> list[Html]:
    noted = [each for each in everyone if each.notes]
    parts = [tag("p", f"Rows with a note to read: {len(noted)} of {len(everyone)}.")]
    rows = [
        row(
            _names([each]),
            as_number(each.final) if each.has_mark else "none",
            join(tag("p", shorten(note.for_teacher, LONGEST)) for note in each.notes),
        )
        for each in noted
    ]
    if rows:
        parts.append(table(["Student", "Mark", "Notes"], rows, "decisions"))
    if paths := download.not_placed:
        parts.append(tag("h3", "Files that belong to no student, and so were not graded"))
        parts.append(tag("ul", *(tag("li", tag("code", shorten(path))) for path in paths)))
    return parts


def _spread(everyone: list[Row]) -> list[Html]:
    marks, most = [each.final for each in everyone if each.has_mark], everyone[0].final_max
    text = f"Rows with a mark: {len(marks)} of {len(everyone)}. Marks are out of {as_number(most)}."
    if unmarked := len(everyone) - len(marks):
        text += f" Left out here: {_count(unmarked, 'row')} in which nothing was graded."
    if not marks or not most:
        return [tag("p", text)]
    figures = {
        "Lowest": min(marks),
        "Median": statistics.median(marks),
        "Mean": round(statistics.mean(marks), 1),
        "Highest": max(marks),
    }
    tiles = [tag("div", tag("dt", name), tag("dd", as_number(n))) for name, n in figures.items()]
    bands = Counter(min(10, int(10 * mark / most)) for mark in marks)
    rows = [
        row(
            "100% or more" if band == 10 else f"{10 * band}% to under {10 * band + 10}%",
            str(bands[band]),
            tag("div", _piece(bands[band], max(bands.values()), "marks"), kind="bar"),
        )
        for band in range(10, -1, -1)
    ]
    return [tag("p", text), tag("dl", *tiles), table(["Mark", "Rows", ""], rows, "spread")]


def _tasks(tally: Tally) -> list[Html]:
    rows = []
    for counts in tally.tasks.values():
        task, statuses = counts.task, counts.statuses
        if task.number == 1:
            rows.append(tag("tr", tag("th", counts.exercise.name, colspan="6"), kind="exercise"))
        pieces = [_piece(statuses[each], tally.submissions, each.name.lower()) for each in COLUMNS]
        numbers = [str(statuses[each]) for each in COLUMNS]
        rows.append(row(f"{task.number}. {task.title}", *numbers, tag("div", *pieces, kind="bar")))
    headers = [tag("span", name, kind=f"key {each.name.lower()}") for each, name in COLUMNS.items()]
    text = (
        f"Each line adds up to {_count(tally.submissions, 'submission')}. A group's work counts "
        "once, and students who handed nothing in are left out. Failed includes code that did not "
        "load or was stopped. An untouched starter counts as not started."
    )
    return [_remark(text), table(["Task", *headers, ""], rows, "tasks")]


def _rules(tally: Tally) -> list[Html]:
    rules = tally.most_broken()
    if not rules:
        return [tag("p", "No submission broke a rule.")]
    text = (
        "The rule that most submissions broke comes first. A submission counts once for each rule. "
        "A task stops at its first failure, so an answer may break more rules than are counted."
    )
    items = [_rule(rule, tally.submissions) for rule in rules]
    return [_remark(text), tag("ol", *items, kind="rules")]


def _rule(rule: BrokenRule, submissions: int) -> Html:
    places = [
        f"{name} task{'s' if len(numbers) > 1 else ''} {', '.join(map(str, sorted(numbers)))}"
        for name, numbers in sorted(rule.tasks.items())
    ]
    failure = rule.smallest
    shown = explanation(failure)
    if failure.example not in failure.message:
        shown = f"{failure.example}\n{shown}"
    caption = "The smallest failing input" if failure.example else "One such failure"
    if sum(map(len, rule.tasks.values())) == 1:
        where = f"Broken in {rule.smallest_in}. {caption}:"
    else:
        where = f"Broken in {'; '.join(places)}. {caption} is from {rule.smallest_in}."
    details = [
        tag("h3", shorten(rule.text, LONGEST)),
        _remark(where),
        tag("pre", shorten(shown, LONGEST)),
    ]
    count = tag("div", tag("b", str(rule.submissions)), f" of {submissions}", kind="count")
    return tag("li", count, tag("div", *details))


def _written(submissions: list[list[Row]], exercise: Exercise) -> list[Html]:
    questions = prompts(exercise)
    items = []
    for prompt in questions:
        marks = tag("ul", *(tag("li", with_code(mark)) for mark in prompt.marks))
        items.append(tag("li", with_code(prompt.question), marks, value=prompt.number))
    advice = "Give one mark for each point made."
    if not any(prompt.marks for prompt in questions):
        advice = (
            "This copy of the course has no rubric. "
            f"The full course has it in solutions/{exercise.name}/README.md."
        )
    rubric = tag("aside", tag("h3", "Prompts and rubric"), _remark(advice), tag("ol", *items))

    answers = []
    without: dict[Gap, list[Row]] = {gap: [] for gap in Gap}
    for members in submissions:
        answer = written_answer(members[0].answers.to(exercise).get(FILE), exercise.starter(FILE))
        if isinstance(answer, Gap):
            without[answer] += members
        else:
            answers.append(_answer(members, answer))
    gaps = [row(gap.value, _names(people)) for gap, people in without.items() if people]
    text = (
        f"Submissions with written answers to {exercise.name}: {len(answers)} of "
        f"{len(submissions)}. No test reads them. Give their marks in the adjustments file."
    )
    parts = [tag("p", text)]
    if gaps:
        parts.append(table(["Why no answer is shown", "Students"], gaps, "gaps"))
    return [*parts, tag("div", rubric, tag("div", *answers), kind="beside")]


def _answer(people: list[Row], answer: Written) -> Html:
    parts = [tag("h3", _names(people)), tag("p", answer.text, kind="prose", dir="auto")]
    if answer.left_out:
        parts.append(_remark(f"The file has {_count(answer.left_out, 'more character')}."))
    return tag("article", *parts)


def _identical(course: Course, copies: Copies) -> list[Html]:
    def listing(files: list[SameFile], last_header: str) -> Html:
        rows = []
        for same in files:
            owners = join(tag("p", _names(members)) for members in same.owners.values())
            rows.append(row(same.name, owners, tag("code", same.solution or same.comment)))
        headers = ["File", "Handed in by", last_header]
        return table(headers, rows, "identical") if rows else tag("p", "None.")

    parts = [
        _remark(
            "These are facts about files, and they change no mark. They do not say who wrote a "
            "file, or whether working together was allowed. Only line endings and a byte order "
            "mark are ignored, so files that differ in anything else are not listed."
        ),
        tag("h3", "Identical to each other, down to a comment that the course did not supply"),
        _remark(
            "Identical files with no such comment are left out, because right answers to a short "
            "task often match by chance."
        ),
        listing(copies.of_each_other(), "One of the comments"),
        tag("h3", "Identical to a published solution"),
    ]
    if course.is_handout:
        return [*parts, tag("p", "Not compared: this copy of the course has no solutions.")]
    parts.append(_remark("A starter that is filled in correctly can match a short solution."))
    parts.append(listing(copies.of_a_solution(), "Solution"))
    if unknown := copies.without_solution():
        parts.append(tag("p", f"Not compared, since there is no solution: {', '.join(unknown)}."))
    return parts


def _names(people: list[Row]) -> Html:
    parts: list[str] = []
    for who in [each.student.who for each in people]:
        # `bdi` keeps a right-to-left name from moving the text around it.
        parts += [", ", tag("bdi", shorten(who.name, 100))]
        if who.student_id:
            parts += [" ", tag("small", shorten(who.student_id, 100))]
    return join(parts[1:])


def _piece(count: int, whole: int, kind: str) -> Html:
    """One part of a bar."""
    return tag("span", kind=kind, style=f"width: {count / max(1, whole):.2%}")


def _remark(text: str) -> Html:
    return tag("p", text, kind="remark")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

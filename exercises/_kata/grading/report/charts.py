"""The parts of the page that count: the spread of marks, each task, and the broken rules."""

import re
import statistics
from collections import Counter
from collections.abc import Iterator

from exercises._kata.grading.assignment import RULINGS
from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.notes import WORDING
from exercises._kata.grading.records import grouped
from exercises._kata.grading.report.markup import LONGEST, Html, join, names, row, table, tag
from exercises._kata.grading.report.summary import Attempt, attempts
from exercises._kata.results import Cause, Status
from exercises._kata.testing.errors import shorten
from exercises._kata.text import counted, explanation

COLUMNS = [Status.PASSED, Status.FAILED, Status.NOT_STARTED, Status.MISSING]  # as in report.html
CAUSES: dict[Cause | None, str] = {Cause[name]: rule for name, rule in WORDING["causes"].items()}


def spread(everyone: list[Row]) -> Html:
    marks = [each.final for each in everyone if each.has_mark]
    most = everyone[0].assignment.final_max
    text = f"Rows with a mark: {len(marks)} of {len(everyone)}. Marks are out of {as_number(most)}."
    if unmarked := len(everyone) - len(marks):
        text += f" Left out here: {counted(unmarked, 'row')} in which nothing was graded."
    if waiting := sum(each.written is None for each in everyone):
        text += f" Marks that do not include the written answers yet: {waiting}."
    if not marks or not most:
        return tag("p", text)
    median, mean = statistics.median(marks), round(statistics.mean(marks), 1)
    figures = {"Lowest": min(marks), "Median": median, "Mean": mean, "Highest": max(marks)}
    tiles = [tag("div", tag("dt", name), tag("dd", as_number(n))) for name, n in figures.items()]
    bands = Counter(min(10, int(10 * mark / most)) for mark in marks)
    rows = []
    for band in range(10, -1, -1):
        label = "100% or more" if band == 10 else f"{10 * band}% to under {10 * band + 10}%"
        rows.append(row(label, str(bands[band]), _bar({"marks": bands[band]}, max(bands.values()))))
    return join([tag("p", text), tag("dl", *tiles), table(["Mark", "Rows", ""], rows, "spread")])


def task_rows(book: Gradebook) -> Html:
    counts = Counter((each.exercise, each.result.task, each.status) for each in attempts(book))
    rows = []
    for exercise in book.assignment.exercises:
        rows.append(tag("tr", tag("th", exercise.name, colspan="6"), kind="exercise"))
        for task in exercise.tasks:
            numbers = {each.name.lower(): counts[exercise, task, each] for each in COLUMNS}
            bar = _bar(numbers, sum(numbers.values()))
            ruling = RULINGS.get(book.assignment.ruling(exercise, task), "")
            title = join([f"{task.number}. {task.title}", tag("small", ruling, kind="other")])
            rows.append(row(title, *map(str, numbers.values()), bar))
    return join(rows)


def rules(book: Gradebook) -> Html:
    failed = [each for each in attempts(book) if each.status is Status.FAILED]
    broken = grouped(failed, lambda f: CAUSES.get(f.result.cause) or f.result.rule or f.label)
    ranked = sorted(broken, key=lambda rule: (-_students(broken[rule]), rule))
    items = [_rule(rule, broken[rule], len(book.by_work)) for rule in ranked]
    return tag("ol", *items, kind="rules") if items else tag("p", "No submission broke a rule.")


def _students(failures: list[Attempt]) -> int:
    return len({each.row.student.rival_of or each.row.student for each in failures})


def _rule(rule: str, failures: list[Attempt], submissions: int) -> Html:
    smallest = min(failures, key=_size)
    failure = smallest.result
    shown = explanation(failure)
    if failure.example not in failure.message:
        shown = f"{failure.example}\n{shown}"
    # One task to a line, for the board.
    spread_out = re.sub(r"(?<=[})]), (?=\{'|'.*?': Task)", ",\n    ", failure.example)
    shown = shown.replace(failure.example, spread_out)
    caption = "The smallest failing input" if failure.example else "One such failure"
    where = f"Broken in {smallest.label}. {caption}:"
    if any(each.label != smallest.label for each in failures):
        where = f"Broken in {'; '.join(_places(failures))}. {caption} is from {smallest.label}."
    heading, example = tag("h3", shorten(rule, LONGEST)), tag("pre", shorten(shown, LONGEST))
    count = tag("div", tag("b", str(_students(failures))), f" of {submissions}", kind="count")
    who = tag("details", tag("summary", "Who"), names(list(dict.fromkeys(f.row for f in failures))))
    return tag("li", count, tag("div", heading, tag("p", where, kind="remark"), example, who))


def _size(failure: Attempt) -> tuple[bool, int, int]:
    """A failure that names no input comes after all those that do."""
    return not failure.result.example, len(failure.result.example), len(failure.result.message)


def _places(failures: list[Attempt]) -> Iterator[str]:
    for name in sorted({each.exercise.name for each in failures}):
        numbers = {each.result.task.number for each in failures if each.exercise.name == name}
        yield f"{name} task{'s' if len(numbers) > 1 else ''} {', '.join(map(str, sorted(numbers)))}"


def _bar(parts: dict[str, int], whole: int) -> Html:
    """`parts` has a count for each colour's class."""
    widths = {kind: f"width: {count / max(1, whole):.2%}" for kind, count in parts.items()}
    return tag("div", *(tag("span", kind=kind, style=widths[kind]) for kind in parts), kind="bar")

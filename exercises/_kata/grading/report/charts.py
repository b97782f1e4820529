"""The parts of the page that count: the spread of marks, each task, and the broken rules."""

import statistics
from collections import Counter

from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.marks import Row
from exercises._kata.grading.report.markup import LONGEST, Html, join, remark, row, table, tag
from exercises._kata.grading.report.tally import BrokenRule, Tally
from exercises._kata.results import Status
from exercises._kata.testing.errors import shorten
from exercises._kata.text import counted, explanation

COLUMNS = {
    Status.PASSED: "Passed",
    Status.FAILED: "Failed",
    Status.NOT_STARTED: "Not started",
    Status.MISSING: "No file",
}


def spread(everyone: list[Row]) -> Html:
    marks, most = [each.final for each in everyone if each.has_mark], everyone[0].final_max
    text = f"Rows with a mark: {len(marks)} of {len(everyone)}. Marks are out of {as_number(most)}."
    if unmarked := len(everyone) - len(marks):
        text += f" Left out here: {counted(unmarked, 'row')} in which nothing was graded."
    if waiting := sum(each.written is None for each in everyone):
        text += f" Marks that do not include the written answers yet: {waiting}."
    if not marks or not most:
        return tag("p", text)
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
    return join([tag("p", text), tag("dl", *tiles), table(["Mark", "Rows", ""], rows, "spread")])


def tasks(tally: Tally) -> Html:
    rows = []
    for counts in tally.tasks.values():
        task, statuses = counts.task, counts.statuses
        if task.number == 1:
            rows.append(tag("tr", tag("th", counts.exercise.name, colspan="6"), kind="exercise"))
        pieces = [_piece(statuses[each], tally.submissions, each.name.lower()) for each in COLUMNS]
        numbers = [str(statuses[each]) for each in COLUMNS]
        rows.append(row(f"{task.number}. {task.title}", *numbers, tag("div", *pieces, kind="bar")))
    headers = [tag("span", name, kind=f"key {each.name.lower()}") for each, name in COLUMNS.items()]
    return table(["Task", *headers, ""], rows, "tasks")


def rules(tally: Tally) -> Html:
    items = [_rule(rule, tally.submissions) for rule in tally.most_broken()]
    return tag("ol", *items, kind="rules") if items else tag("p", "No submission broke a rule.")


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
        remark(where),
        tag("pre", shorten(shown, LONGEST)),
    ]
    count = tag("div", tag("b", str(len(rule.students))), f" of {submissions}", kind="count")
    return tag("li", count, tag("div", *details))


def _piece(count: int, whole: int, kind: str) -> Html:
    """One part of a bar."""
    return tag("span", kind=kind, style=f"width: {count / max(1, whole):.2%}")

"""The part of the page that shows the written answers beside their rubric."""

from exercises._kata.course import Exercise
from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.report.markup import (
    Html,
    files,
    join,
    names,
    row,
    table,
    tag,
    with_code,
)
from exercises._kata.grading.written import FILE, NEEDS_READING, Gap, prompts
from exercises._kata.text import counted

MOST_SHOWN = 8000  # characters; several times what the prompts ask for


def essays(book: Gradebook, exercise: Exercise) -> Html:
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
    gaps = [row(gap.value, join(people)) for gap, people in without.items() if people]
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
    return tag(
        "article", table([heading], [row(join(body))], "essay"), id=f"essay-row{first.number}"
    )

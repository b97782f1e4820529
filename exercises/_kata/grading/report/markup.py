"""Build HTML in which text stays text: whatever is not already `Html` is escaped."""

import html
import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from exercises._kata.grading.marks import Row
from exercises._kata.testing.errors import shorten
from exercises._kata.text import harmless

# These reverse the text that follows them, so that a page would show what a file does not say.
DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")
LONGEST = 1500  # characters of one note, rule or failure


class Html(str):
    """Finished markup. Adding to it, or formatting it, gives plain text again."""


def join(parts: Iterable[str]) -> Html:
    return Html("".join(part if isinstance(part, Html) else _escaped(part) for part in parts))


def tag(name: str, *children: str, kind: str = "", **attributes: str) -> Html:
    """`kind` is the element's class."""
    if kind:
        attributes["class"] = kind
    settings = "".join(f' {key}="{_escaped(value)}"' for key, value in attributes.items())
    return Html(f"<{name}{settings}>{join(children)}</{name}>")


def row(*cells: str, **attributes: str) -> Html:
    return tag("tr", *(tag("td", cell) for cell in cells), **attributes)


def table(headers: list[str], rows: Sequence[Html | list[str]], kind: str) -> Html:
    """A row is a list of cells, or is finished already. With no rows, there is no table."""
    if not rows:
        return Html()
    head = tag("tr", *(tag("th", header, scope="col") for header in headers))
    body = [each if isinstance(each, Html) else row(*each) for each in rows]
    return tag("table", tag("thead", head), tag("tbody", *body), kind=kind)


def with_code(text: str, limit: int = LONGEST) -> Html:
    """A line of Markdown, with its `code` shown as code."""
    parts = shorten(text, limit).split("`")
    return join(tag("code", part) if index % 2 else part for index, part in enumerate(parts))


def _escaped(text: str) -> str:
    return html.escape(DIRECTION_CONTROLS.sub(lambda found: ascii(found[0])[1:-1], harmless(text)))


def name_of(row: Row) -> Html:
    who = row.student.who
    # `bdi` keeps a right-to-left name from moving the text around it.
    name = tag("bdi", shorten(who.name, 100))
    return join([name, " ", tag("small", shorten(who.student_id, 100))]) if who.student_id else name


def names(rows: list[Row]) -> Html:
    """Each is a link to the student's row."""
    links = [tag("a", name_of(each), href=f"#row{each.number}") for each in rows]
    return join([part for link in links for part in (", ", link)][1:])


def files(copies: dict[str, str], wanted: Iterable[str]) -> Html:
    """A link to the copy of each wanted file."""
    links = [tag("a", name, href=quote(copies[name])) for name in wanted if name in copies]
    return join(part for link in links for part in (" · ", link))

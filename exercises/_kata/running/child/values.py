"""Copy an answer's values as text, for the replay. Looking at a value must not change it."""

import contextlib
import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from exercises._kata.testing.calls import shown
from exercises._kata.testing.errors import shorten

LONGEST = 400  # characters of one value
MOST_DRAWN = 31  # entries of a heap: five rows
BRACKETS: dict[type, Sequence[str]] = {list: "[]", tuple: "()", set: "{}", dict: "{}"}
BRACKETS[deque] = ("deque([", "])")


def text_of(value: object, limit: int = LONGEST) -> str:
    """As `repr`, but cut short, and quick however large a list or dict is."""
    text = ""
    for piece in _pieces(value, depth=6):
        text += piece
        if len(text) > limit:
            break
    return shorten(text, limit)


def _pieces(value: Any, depth: int) -> Iterator[str]:
    if type(value) not in BRACKETS or not value:
        yield re.sub(r" at 0x\w+>", ">", shown(value, LONGEST + 1))
    elif depth == 0:
        yield "..."
    else:
        yield BRACKETS[type(value)][0]
        for place, item in enumerate(value):
            yield ", " if place else ""
            yield from _pieces(item, depth - 1)
            if type(value) is dict:
                yield ": "
                yield from _pieces(value[item], depth - 1)
        yield "," if type(value) is tuple and len(value) == 1 else ""
        yield BRACKETS[type(value)][1]


def heap_of(entries: list[Any]) -> dict[str, Any]:
    """The first entries as text, and the places of those that are smaller than their parent."""
    drawn, too_small = entries[:MOST_DRAWN], []
    for place in range(1, len(drawn)):
        with contextlib.suppress(Exception):  # then heapq cannot compare them either
            if drawn[place] < drawn[(place - 1) // 2]:
                too_small.append(place)
    labels = [text_of(entry, 100) for entry in drawn]
    return {"entries": labels, "size": len(entries), "too_small": too_small}


def graph_of(value: Any) -> list[tuple[str, str, list[str]]]:
    """Each task's id, priority and dependencies, if the value is a small graph. Otherwise []."""
    records = list(value.values()) if type(value) is dict else value
    if type(records) not in (list, tuple) or len(records) > MOST_DRAWN:
        return []
    graph = []
    for record in records:
        fields = record if type(record) is dict else {}
        if type(record).__name__ == "Task":
            fields = {"id": record.task_id, "priority": record.priority}
            fields["depends_on"] = record.depends_on
        name = fields.get("id", fields.get("name"))
        needs = fields.get("depends_on", fields.get("dependencies")) or []
        if type(name) is not str or type(needs) not in (list, tuple):
            return []
        priority = text_of(fields["priority"]) if "priority" in fields else ""
        priority = "..." if len(priority) > 12 else priority  # it must fit in a box
        graph.append((name, priority, [each for each in needs if type(each) is str]))
    return graph

"""The steps that `schedule` should take for a graph. `recorder` checks that it takes them."""

from collections.abc import Iterator
from enum import Enum
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from exercises._kata.graphs import Graph

Entry = tuple[int, str]


class Kind(Enum):
    """A piece of the line of `schedule` that takes such a step, and the same step in words."""

    PARSE = "parse_tasks(", "Check each task, and store it by its id."
    COUNT = "build_graph(", "Count how many tasks each task waits for."
    COLLECT = "ready", "List the tasks that wait for nothing. They are ready."
    HEAPIFY = "heapify(", "Make that list a heap."
    START = "order", "Start with an empty order. Then, while a task is ready:"
    POP = "heappop(", "    Pop the most urgent task from the top of the heap."
    REPAIR = "heappop(", "    Let the heap repair itself."
    APPEND = "order.append(", "    Add the popped task to the order."
    LOWER = "remaining[", "    Lower the count of each task that waits for it."
    PUSH = "heappush(", "    When a count reaches 0, push that task onto the heap."
    RAISE = "raise", "If tasks are left over, report that they are blocked."
    RETURN = "return", "Otherwise, the order is the answer."

    def __init__(self, code: str, words: str) -> None:
        self.code, self.words = code, words


class Step(NamedTuple):
    kind: Kind
    # The three structures that change, after the step. One that is not made yet is None.
    remaining: dict[str, int] | None = None
    ready: list[Entry] | None = None  # the heap's own list, which is not sorted
    order: list[str] | None = None
    round: int = 0
    popped: str = ""  # in this round
    dependent: str = ""  # for LOWER and PUSH
    moved: str = ""  # for REPAIR and PUSH: the task that looks for its place in the heap
    rival: str = ""  # for POP, the task that loses a tie; for PUSH, the task above the new one


def dependents_of(graph: Graph) -> dict[str, list[str]]:
    return {node.id: [each.id for each in graph if node.id in each.depends_on] for node in graph}


def steps_of(graph: Graph) -> Iterator[Step]:
    priority = {node.id: node.priority for node in graph}
    dependents = dependents_of(graph)
    remaining = {node.id: len(node.depends_on) for node in graph}
    ready = [(node.priority, node.id) for node in graph if not node.depends_on]
    order: list[str] = []
    number, popped = 0, ""

    def step(kind: Kind, **tasks: str) -> Step:
        return Step(kind, dict(remaining), list(ready), list(order), number, popped, **tasks)

    yield Step(Kind.PARSE)
    yield Step(Kind.COUNT, dict(remaining))
    yield Step(Kind.COLLECT, dict(remaining), list(ready))
    heapify(ready)
    yield Step(Kind.HEAPIFY, dict(remaining), list(ready))
    yield step(Kind.START)
    while ready:
        number += 1
        _, last = ready[-1]
        smallest, popped = heappop(ready)
        yield step(Kind.POP, rival=ready[0][1] if ready and ready[0][0] == smallest else "")
        if ready:
            yield step(Kind.REPAIR, moved=last)
        order.append(popped)
        yield step(Kind.APPEND)
        for dependent in dependents[popped]:
            remaining[dependent] -= 1
            yield step(Kind.LOWER, dependent=dependent)
            if remaining[dependent] == 0:
                entry = (priority[dependent], dependent)
                heappush(ready, entry)
                above = ready[(ready.index(entry) - 1) // 2][1] if entry != ready[0] else ""
                yield step(Kind.PUSH, dependent=dependent, moved=dependent, rival=above)
    yield Step(Kind.RETURN if len(order) == len(graph) else Kind.RAISE, remaining, ready, order)

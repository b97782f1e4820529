"""The steps that `schedule` should take for a graph. `recorder` checks that it takes them."""

from collections.abc import Iterator
from enum import Enum
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from exercises._kata.graphs import Graph

Entry = tuple[int, str]


class Kind(Enum):
    """Each value is a piece of the line of `schedule` that takes such a step."""

    PARSE = "parse_tasks("
    COUNT = "build_graph("
    COLLECT = "ready"
    HEAPIFY = "heapify("
    START = "order"
    POP = "heappop("
    REPAIR = "heappop"  # the second half of the same call
    APPEND = "order.append("
    LOWER = "remaining["
    PUSH = "heappush("
    RETURN = "return"
    RAISE = "raise"


class State(NamedTuple):
    """The three structures that change. One that is not made yet is None."""

    remaining: dict[str, int] | None = None
    ready: list[Entry] | None = None  # the heap's own list, which is not sorted
    order: list[str] | None = None


class Step(NamedTuple):
    kind: Kind
    state: State  # after the step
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

    def now() -> State:
        return State(dict(remaining), list(ready), list(order))

    yield Step(Kind.PARSE, State())
    yield Step(Kind.COUNT, State(dict(remaining)))
    yield Step(Kind.COLLECT, State(dict(remaining), list(ready)))
    heapify(ready)
    yield Step(Kind.HEAPIFY, State(dict(remaining), list(ready)))
    yield Step(Kind.START, now())
    while ready:
        number = len(order) + 1
        _, last = ready[-1]
        smallest, popped = heappop(ready)
        tied = ready[0][1] if ready and ready[0][0] == smallest else ""
        yield Step(Kind.POP, now(), number, popped, rival=tied)
        if ready:
            yield Step(Kind.REPAIR, now(), number, popped, moved=last)
        order.append(popped)
        yield Step(Kind.APPEND, now(), number, popped)
        for dependent in dependents[popped]:
            remaining[dependent] -= 1
            yield Step(Kind.LOWER, now(), number, popped, dependent)
            if remaining[dependent] == 0:
                entry = (priority[dependent], dependent)
                heappush(ready, entry)
                above = ready[(ready.index(entry) - 1) // 2][1] if entry != ready[0] else ""
                yield Step(Kind.PUSH, now(), number, popped, dependent, dependent, above)
    yield Step(Kind.RETURN if len(order) == len(graph) else Kind.RAISE, now(), len(order))


def blocked_at(end: Step) -> list[str]:
    return sorted(name for name, count in (end.state.remaining or {}).items() if count > 0)


def waits_for(graph: Graph, name: str) -> set[str]:
    """Every task that this one waits for, directly or through other tasks."""
    needs = {node.id: node.depends_on for node in graph}
    found: set[str] = set()
    to_visit = list(needs[name])
    while to_visit:
        other = to_visit.pop()
        if other not in found:
            found.add(other)
            to_visit += needs[other]
    return found


def cycle_members(graph: Graph) -> list[str]:
    return sorted(node.id for node in graph if node.id in waits_for(graph, node.id))

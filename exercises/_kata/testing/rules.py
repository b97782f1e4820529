"""Checkers. Each takes a graph and an answer, and names the first broken rule or returns None.

They are slow on purpose: they follow the definitions, and share no idea with a solution.
"""

from collections.abc import Collection
from typing import Any

from exercises._kata.graphs import Graph, Node


def ready_after(graph: Graph, selected: Collection[str]) -> list[Node]:
    """The tasks that could be selected next, in input order."""
    done = set(selected)
    return [node for node in graph if node.id not in done and done.issuperset(node.depends_on)]


def upstream(graph: Graph) -> dict[str, set[str]]:
    """Everything that each task waits for, directly or not. A cycle's member waits for itself."""
    waits_for = {node.id: set(node.depends_on) for node in graph}
    for middle in waits_for:
        for others in waits_for.values():
            if middle in others:
                others |= waits_for[middle]
    return waits_for


def cycle_members(graph: Graph) -> set[str]:
    return {name for name, others in upstream(graph).items() if name in others}


def stuck(graph: Graph) -> set[str]:
    members = cycle_members(graph)
    return {name for name, others in upstream(graph).items() if others & members}


def is_ids(value: Any, kind: type[Collection[Any]] = list) -> bool:
    return isinstance(value, kind) and all(isinstance(item, str) for item in value)


def dependencies_first(graph: Graph, order: Any) -> str | None:
    if not is_ids(order):
        return "The order must be a list of task ids."
    ids = [node.id for node in graph]
    for name in [*ids, *order]:
        if name not in ids:
            return f"The order may hold only the input's ids, and no task has the id {name!r}."
        if order.count(name) != 1:
            return (
                f"Each task appears exactly once, but {name!r} appears {order.count(name)} times."
            )
    for node in graph:
        for other in node.depends_on:
            if order.index(other) > order.index(node.id):
                return f"{node.id!r} depends on {other!r}, so it must come after it."
    return None


def best_choices(graph: Graph, order: Any, *, fifo: bool = False) -> str | None:
    """A valid order that always takes the most urgent ready task; ties by id, or by input order."""
    if broken := dependencies_first(graph, order):
        return broken
    for step, name in enumerate(order):
        chosen = next(node for node in graph if node.id == name)
        for rival in ready_after(graph, order[:step]):
            if reason := _beats(graph, rival, chosen, fifo):
                when = f"After {order[step - 1]!r}" if step else "At the start"
                return f"{when}, {name!r} was chosen while {rival.id!r} was ready. {reason}"
    return None


def _beats(graph: Graph, rival: Node, chosen: Node, fifo: bool) -> str | None:
    if rival.priority < chosen.priority:
        return f"The smaller priority goes first: {rival.priority} before {chosen.priority}."
    if rival.priority > chosen.priority:
        return None
    if fifo and graph.index(rival) < graph.index(chosen):
        return "A tie goes to the task listed first in the input, whenever it became ready."
    if not fifo and rival.id < chosen.id:
        return "A tie goes to the smaller id, as Python's < compares strings."
    return None

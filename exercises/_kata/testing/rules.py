"""Checkers. Each takes a graph and an answer, and names the first broken rule or returns None.

They follow the definitions, and share no idea with a solution.
"""

import functools
from collections import Counter
from collections.abc import Collection
from typing import Any

from exercises._kata.graphs import Graph, Node
from exercises._kata.testing import clues
from exercises._kata.testing.errors import Broken

MOST_DIAGNOSED = 50  # tasks; explaining a wrong order takes far more work than finding it
AFTER_DEPENDENCIES = "Each task comes after its dependencies."
COMPETES = "A task that has just become ready competes at once with those that were already ready."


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
    waits_for = upstream(graph)
    members = {name for name, others in waits_for.items() if name in others}
    return {name for name, others in waits_for.items() if others & members}


def is_ids(value: Any, kind: type[Collection[Any]] = list) -> bool:
    return isinstance(value, kind) and all(isinstance(item, str) for item in value)


def dependencies_first(graph: Graph, order: Any) -> str | None:
    if not is_ids(order):
        return "The order must be a list of task ids."
    ids = [node.id for node in graph]
    if sorted(order) != sorted(ids):
        name = wrong_member(order, ids) or ""
        if name not in ids:
            rule = "The order may hold only the input's ids"
            return Broken(f"{rule}, and no task has the id {name!r}.", f"{rule}.")
        rule = "Each task appears exactly once"
        return Broken(f"{rule}, but {name!r} appears {order.count(name)} times.", f"{rule}.")
    place = {name: step for step, name in enumerate(order)}
    for node in graph:
        for other in node.depends_on:
            if place[other] > place[node.id]:
                text = f"{node.id!r} depends on {other!r}, so it must come after it."
                return Broken(text, AFTER_DEPENDENCIES)
    return None


def best_choices(
    graph: Graph, order: Any, *, fifo: bool = False, rerun: clues.Rerun | None = None
) -> str | None:
    """A valid order that always takes the most urgent ready task; ties by id, or by input order.

    With `rerun`, the answer's order on a second graph can tell similar mistakes apart.
    """
    broken = dependencies_first(graph, order) or _worse_choice(graph, order, fifo)
    if not isinstance(broken, Broken) or len(graph) > MOST_DIAGNOSED:
        return broken
    is_small = len(order) == len(graph) <= clues.MOST_TRACED
    suspect = clues.suspect_of(graph, order, fifo, rerun) if is_small else None
    if suspect is clues.LAYERS:
        broken = Broken(f"{broken} {COMPETES}", COMPETES)
    expected, clue = repr(accepted_order(graph, fifo=fifo)), suspect.clue if suspect else ""
    command = "" if fifo else clues.trace_command(graph)
    return Broken(broken, broken.rule, expected=expected, clue=clue, command=command)


def accepted_order(graph: Graph, *, fifo: bool = False) -> list[str]:
    """The one order in which `best_choices` finds no fault. It asks the checker about each pair."""

    def compare(rival: Node, chosen: Node) -> int:
        return -1 if _beats(graph, rival, chosen, fifo) else 1

    ranked = sorted(graph, key=functools.cmp_to_key(compare))
    order: list[str] = []
    while ready := ready_after(ranked, order):
        order.append(ready[0].id)
    return order


def _worse_choice(graph: Graph, order: list[str], fifo: bool) -> Broken | None:
    place = {name: step for step, name in enumerate(order)}
    # A task is ready, and passed over, from the step after its last dependency until its own.
    passed_over: list[list[Node]] = [[] for _ in order]
    for node in graph:
        ready_at = max([place[other] + 1 for other in node.depends_on], default=0)
        for step in range(ready_at, place[node.id]):
            passed_over[step].append(node)
    by_id = {node.id: node for node in graph}
    for step, name in enumerate(order):
        chosen = by_id[name]
        for rival in passed_over[step]:
            if reason := _beats(graph, rival, chosen, fifo):
                when = f"After {order[step - 1]!r}" if step else "At the start"
                case = f"{when}, {chosen.id!r} was chosen while {rival.id!r} was ready."
                return Broken(f"{case} {reason}", reason.rule)
    return None


def wrong_member(found: Collection[str], wanted: Collection[str]) -> str | None:
    """The first id that is missing from `found`, is there too often, or does not belong."""
    times, once = Counter(found), Counter(set(wanted))
    return min((name for name in times | once if times[name] != once[name]), default=None)


def _beats(graph: Graph, rival: Node, chosen: Node, fifo: bool) -> Broken | None:
    """Why the rival should have been chosen, if it should."""
    if rival.priority > chosen.priority:
        return None
    if rival.priority < chosen.priority:
        rule = "The smaller priority goes first"
        return Broken(f"{rule}: {rival.priority} before {chosen.priority}.", f"{rule}.")
    if fifo and graph.index(rival) < graph.index(chosen):
        rule = "A tie goes to the task listed first in the input, whenever it became ready."
    elif not fifo and rival.id < chosen.id:
        rule = "A tie goes to the smaller id, as Python's < compares strings."
    else:
        return None
    return Broken(rule, rule)

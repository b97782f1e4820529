"""What the page says about each step, for a reader who has never met a heap."""

from collections.abc import Iterable

from exercises._kata.graphs import Graph
from exercises._kata.pages.steps import Kind, Step, blocked_at, cycle_members


def shown(name: str) -> str:
    """An id, with each invisible character as an escape."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in name)


def quoted(name: str) -> str:
    return f"“{shown(name)}”"


def listed(names: Iterable[str]) -> str:
    *others, last = map(quoted, names)
    return f"{', '.join(others)} and {last}" if others else last


def why(graph: Graph, before: Step, step: Step) -> str:
    match step.kind:
        case Kind.PARSE:
            return (
                "Each task is checked and stored in by_id; an arrow leads to the task that waits, "
                "and a smaller priority is more urgent."
            )
        case Kind.COUNT:
            return (
                "For each task, remaining counts the arrows that come in, and dependents lists "
                "where its own arrows go."
            )
        case Kind.COLLECT if not step.state.ready:
            return "Every task waits for another task, so none is ready."
        case Kind.COLLECT:
            return "Each task that waits for nothing is ready, and is listed as (priority, id)."
        case Kind.HEAPIFY if step.state.ready == before.state.ready:
            return "In a heap, no pair is smaller than the pair above it; this list already is one."
        case Kind.HEAPIFY:
            return (
                "heapify makes the list a heap: it moves pairs until none is smaller than the "
                "pair above it, which puts the smallest on top."
            )
        case Kind.START:
            return "No task is selected yet, so order starts empty; each round will add one task."
        case Kind.POP:
            return _why_popped(before, step)
        case Kind.APPEND:
            if any(step.popped in node.depends_on for node in graph):
                return f"{quoted(step.popped)} joins order, and next we follow each of its arrows."
            return f"{quoted(step.popped)} joins order; no task waits for it, so the round ends."
        case Kind.LOWER:
            count = (step.state.remaining or {})[step.dependent]
            result = "so it is not ready yet" if count else "which makes it ready"
            return (
                f"{quoted(step.dependent)} no longer waits for {quoted(step.popped)}: its count "
                f"falls from {count + 1} to {count}, {result}."
            )
        case Kind.PUSH:
            return _why_pushed(step)
        case Kind.RETURN:
            return "The heap is empty and every task is in order, so order is the answer."
        case Kind.RAISE:
            return _why_stuck(graph, step)


def _why_popped(before: Step, step: Step) -> str:
    (priority, _), *others = sorted(before.state.ready or ())
    leaves = f"{quoted(step.popped)} is popped (taken off the top of the heap)"
    if not others:
        return f"{leaves} because it is the only ready task."
    if tied := [name for other, name in others if other == priority]:
        tie = f"it ties with {listed(tied)} at priority {priority}"
        return f"{leaves}: {tie}, and the smaller id wins."
    return f"{leaves} because its priority, {priority}, is the smallest among the ready tasks."


def _why_pushed(step: Step) -> str:
    names = [name for _, name in step.state.ready or ()]
    index = names.index(step.dependent)
    released = f"{quoted(step.dependent)} is released"
    if len(names) == 1:
        return f"{released}: it enters the empty heap, so it is on top."
    enters = f"{released}: it enters the heap at the end of the list"
    if index == 0:
        return f"{enters}, and climbs to the top because its pair is the smallest."
    moves = "stays there because" if index == len(names) - 1 else "climbs until"
    parent = quoted(names[(index - 1) // 2])
    return f"{enters}, and {moves} the task above it, {parent}, has a smaller pair."


def _why_stuck(graph: Graph, step: Step) -> str:
    members = cycle_members(graph)
    stuck = f"The heap is empty, but {listed(members)} are each on a cycle, so they wait for ever"
    if behind := [name for name in blocked_at(step) if name not in members]:
        verb = "is" if len(behind) == 1 else "are"
        return f"{stuck}; {listed(behind)} {verb} not on a cycle, but blocked behind one."
    return f"{stuck}."

"""What the page says about each step, for a reader who has never met a heap."""

from exercises._kata.graphs import Graph
from exercises._kata.pages.steps import Kind, Step, cycle_members

# The algorithm in words, because its code is the answer to an exercise.
OUTLINE = {
    Kind.PARSE: "Check each task, and store it by its id.",
    Kind.COUNT: "Count how many tasks each task waits for.",
    Kind.COLLECT: "List the tasks that wait for nothing. They are ready.",
    Kind.HEAPIFY: "Make that list a heap.",
    Kind.START: "Start with an empty order. Then, while a task is ready:",
    Kind.POP: "    Pop the most urgent task from the top of the heap.",
    Kind.REPAIR: "    Let the heap repair itself.",
    Kind.APPEND: "    Add the popped task to the order.",
    Kind.LOWER: "    Lower the count of each task that waits for it.",
    Kind.PUSH: "    When a count reaches 0, push that task onto the heap.",
    Kind.RAISE: "If tasks are left over, report that they are blocked.",
    Kind.RETURN: "Otherwise, the order is the answer.",
}


def shown(name: str) -> str:
    """An id, with each invisible character as an escape."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in name)


def quoted(name: str) -> str:
    return f"“{shown(name)}”"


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
                "The list becomes a heap: pairs move until none is smaller than the "
                "pair above it, which puts the smallest on top."
            )
        case Kind.START:
            return "No task is selected yet, so order starts empty; each round will add one task."
        case Kind.POP:
            return _why_popped(before, step)
        case Kind.REPAIR:
            return _why_repaired(step)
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
            return (
                f"The heap is empty, but {quoted(cycle_members(graph)[0])} is on a cycle, so it "
                "waits for ever. Each task that is left is on a cycle, or is blocked behind one."
            )


def _why_popped(before: Step, step: Step) -> str:
    (priority, _), *others = before.state.ready or []
    leaves = f"{quoted(step.popped)} is popped (taken off the top of the heap)"
    if not others:
        return f"{leaves} because it is the only ready task."
    if step.rival:
        tie = f"it ties with {quoted(step.rival)} at priority {priority}"
        return f"{leaves}: {tie}, and the smaller id wins."
    return f"{leaves} because its priority, {priority}, is the smallest among the ready tasks."


def _why_repaired(step: Step) -> str:
    (_, top), *_ = step.state.ready or []
    fills = f"To repair the heap, {quoted(step.moved)} moves from the end of the list to the top"
    if top == step.moved:
        return f"{fills}. It stays there, because no pair under it is smaller."
    return f"{fills}. Then it sinks: it swaps with its smaller child until no child is smaller."


def _why_pushed(step: Step) -> str:
    *others, (_, last) = step.state.ready or []
    released = f"{quoted(step.moved)} is released"
    if not others:
        return f"{released}: it enters the empty heap, so it is on top."
    enters = f"{released}: it enters the heap at the end of the list"
    if not step.rival:
        return f"{enters}, and climbs to the top because its pair is the smallest."
    moves = "stays there because" if step.moved == last else "climbs until"
    return f"{enters}, and {moves} the task above it, {quoted(step.rival)}, has a smaller pair."

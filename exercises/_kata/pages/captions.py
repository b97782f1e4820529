"""What the page says about each step, for a reader who has never met a heap."""

from exercises._kata.graphs import Graph
from exercises._kata.pages.steps import Kind, Step
from exercises._kata.testing.rules import cycle_members


def shown(name: str) -> str:
    """An id, with each invisible character as an escape."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in name)


def quoted(name: str) -> str:
    return f"“{shown(name)}”"


def why(graph: Graph, before: Step, step: Step) -> str:
    popped, moved, rival = quoted(step.popped), quoted(step.moved), quoted(step.rival)
    ready = step.ready or []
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
        case Kind.COLLECT if not ready:
            return "Every task waits for another task, so none is ready."
        case Kind.COLLECT:
            return "Each task that waits for nothing is ready, and is listed as (priority, id)."
        case Kind.HEAPIFY if ready == before.ready:
            return "In a heap, no pair is smaller than the pair above it; this list already is one."
        case Kind.HEAPIFY:
            return (
                "The list becomes a heap: pairs move until none is smaller than the "
                "pair above it, which puts the smallest on top."
            )
        case Kind.START:
            return "No task is selected yet, so order starts empty; each round will add one task."
        case Kind.POP:
            priority, _ = min(before.ready or [])
            pops = f"{popped} is popped (taken off the top of the heap)"
            if not ready:
                return f"{pops} because it is the only ready task."
            if step.rival:
                tie = f"it ties with {rival} at priority {priority}"
                return f"{pops}: {tie}, and the smaller id wins."
            return (
                f"{pops} because its priority, {priority}, is the smallest among the ready tasks."
            )
        case Kind.REPAIR:
            fills = f"To repair the heap, {moved} moves from the end of the list to the top"
            if step.moved == ready[0][1]:
                return f"{fills}. It stays there, because no pair under it is smaller."
            sinks = "it swaps with its smaller child until no child is smaller"
            return f"{fills}. Then it sinks: {sinks}."
        case Kind.APPEND:
            if any(step.popped in node.depends_on for node in graph):
                return f"{popped} joins order, and next we follow each of its arrows."
            return f"{popped} joins order; no task waits for it, so the round ends."
        case Kind.LOWER:
            count = (step.remaining or {})[step.dependent]
            result = "so it is not ready yet" if count else "which makes it ready"
            return (
                f"{quoted(step.dependent)} no longer waits for {popped}: its count "
                f"falls from {count + 1} to {count}, {result}."
            )
        case Kind.PUSH:
            if len(ready) == 1:
                return f"{moved} is released: it enters the empty heap, so it is on top."
            enters = f"{moved} is released: it enters the heap at the end of the list"
            if not step.rival:
                return f"{enters}, and climbs to the top because its pair is the smallest."
            moves = "stays there because" if step.moved == ready[-1][1] else "climbs until"
            return f"{enters}, and {moves} the task above it, {rival}, has a smaller pair."
        case Kind.RETURN:
            return "The heap is empty and every task is in order, so order is the answer."
        case Kind.RAISE:
            return (
                f"The heap is empty, but {quoted(min(cycle_members(graph)))} is on a cycle, so it "
                "waits for ever. Each task that is left is on a cycle, or is blocked behind one."
            )

"""Help a learner from a wrong order to its cause. Nothing here decides a verdict."""

import os
import re

from exercises._kata.graphs import Graph, Node

MOST_TRACED = 12  # a longer command is too much to type or to follow


def trace_command(graph: Graph) -> str:
    """The command that shows the core at work on the graph, or "" if it cannot be typed safely."""
    plain_ids = all(re.fullmatch(r"[A-Za-z0-9]+", node.id) for node in graph)
    if not plain_ids or not 0 < len(graph) <= MOST_TRACED:
        return ""
    words = [f"{name}:{priority}:{'+'.join(needs)}".rstrip(":") for name, priority, needs in graph]
    launcher = r".\run_tests.ps1" if os.name == "nt" else "./run_tests.sh"
    return f"{launcher} trace {' '.join(words)}"


def wrong_choice(graph: Graph, before: list[str], chosen: Node, rival: Node, fifo: bool) -> str:
    """A likely reason why, after the ids in `before`, `chosen` was taken instead of `rival`.

    Several mistakes can give one order, so a clue states a fact and then asks a question.
    """
    if ready_at(rival, before) > ready_at(chosen, before):
        return (
            f"{rival.id!r} became ready later than {chosen.id!r}. Do you work layer by layer, "
            "finishing all the ready tasks before you look for new ones? Or does a newly ready "
            "task go to the back, as with append instead of heappush?"
        )
    for other in _waiting_for(graph, chosen):
        if other.priority < chosen.priority and other.priority <= rival.priority:
            return (
                f"Does {chosen.id!r} inherit the priority of {other.id!r}, which waits for it? "
                "Only a task's own priority counts."
            )
    for other in graph:
        if other.id in chosen.depends_on and other.priority <= rival.priority < chosen.priority:
            return (
                f"Does {chosen.id!r} inherit the priority of {other.id!r}, which it depends on? "
                "Only a task's own priority counts."
            )
    if rival.priority < chosen.priority and str(rival.priority) > str(chosen.priority):
        return f"Do you compare priorities as text? '{chosen.priority}' < '{rival.priority}'."
    first, second = graph.index(rival), graph.index(chosen)
    if fifo and first < second and str(first) > str(second):
        return f"Do you compare positions as text? '{second}' < '{first}'."
    return (
        "If you use a heap: its list is not sorted. Start it with heapify, add with heappush "
        "and take with heappop. Each entry is a tuple that begins with the priority."
    )


def ready_at(node: Node, before: list[str]) -> int:
    """How many of the ids in `before` had been selected when the node became ready."""
    return max((before.index(name) + 1 for name in node.depends_on), default=0)


def _waiting_for(graph: Graph, node: Node) -> list[Node]:
    """The node, and then every task that depends on it, directly or not."""
    found = [node]
    for each in found:  # the list grows as we go through it
        found += [other for other in graph if each.id in other.depends_on and other not in found]
    return found

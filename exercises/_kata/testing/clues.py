"""Find the cause of a wrong order, by making well-known mistakes. This decides no verdict."""

import functools
import heapq
import os
import re
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any, NamedTuple

from exercises._kata.graphs import Graph, Node, graph_of
from exercises._kata.testing.growth import probe

MOST_TRACED = 12  # a longer command is too much to type or to follow
# On a small graph, many mistakes give the same order. On this one, each gives its own.
TELLTALE = graph_of("m:10 k:2:d Z:2 p:9 a:0:p+Z e:11:Z d:2 c:2:Z b:2:Z n:3:b h:2 y:2 g:9:d f:1")
Rerun = Callable[[Graph], object]  # runs the answer on a graph, and returns its order


class Suspect(NamedTuple):
    """A scheduler with one mistake. See `_simulate` for what `key` knows about a task."""

    mistake: str
    key: Callable[[Any], object] = lambda t: (t.priority, t.tie)
    heapify: Callable[[Any], object] = heapq.heapify
    push: Callable[[Any, Any], object] = heapq.heappush
    pop: Callable[[Any], Any] = heapq.heappop
    waits_for: Callable[[Any], bool] = all  # of its dependencies

    @property
    def clue(self) -> str:
        return f"You get exactly this order if you {self.mistake}."


LAYERS = Suspect("work layer by layer: you look for newly ready tasks only when no task is ready")
BY_TIME = "break ties by the time at which each task joined the ready tasks"
SUSPECTS = [
    LAYERS,
    Suspect("release a task after the first of its dependencies, not after all", waits_for=any),
    Suspect("do not call heapify on the list that you start with", heapify=lambda heap: None),
    Suspect("add to a heap with append, not with heappush", push=list.append),
    Suspect("take from a heap with pop(0), not with heappop", pop=lambda heap: heap.pop(0)),
    Suspect(BY_TIME, lambda t: (t.priority, t.pushes)),
    Suspect(BY_TIME, lambda t: (t.priority, t.pops, t.tie)),
    Suspect("break ties by id, as a heap of (priority, id) pairs does", lambda t: t.priority),
    Suspect("ignore case in ids. In Python, 'Z' < 'a'", lambda t: (t.priority, t.id.lower())),
    Suspect("compare positions as text, where '10' < '2'", lambda t: (t.priority, str(t.tie))),
    Suspect("compare priorities as text, where '10' < '2'", lambda t: (str(t.priority), t.tie)),
    Suspect("take the largest priority first", lambda t: (-t.priority, t.tie)),
    Suspect("give a task the priority of the one that released it", lambda t: (t.parent, t.tie)),
    Suspect("give a task the priority of one that waits for it", lambda t: (_urgency(t), t.tie)),
]


def trace_command(graph: Graph) -> str:
    """The command that shows the core at work on the graph, or "" if it cannot be typed safely."""
    plain_ids = all(re.fullmatch(r"[A-Za-z0-9]+", node.id) for node in graph)
    if not plain_ids or not 0 < len(graph) <= MOST_TRACED:
        return ""
    words = [f"{name}:{priority}:{'+'.join(needs)}".rstrip(":") for name, priority, needs in graph]
    launcher = r".\run_tests.ps1" if os.name == "nt" else "./run_tests.sh"
    return f"{launcher} trace {' '.join(words)}"


def suspect_of(graph: Graph, order: list[str], fifo: bool, rerun: Rerun | None) -> Suspect | None:
    """The only mistake that gives this order, and also the order that `rerun` gives on TELLTALE."""
    has_edges = any(node.depends_on for node in graph)  # the answer may not handle any yet
    candidates = _suspects_on_telltale(rerun, fifo, has_edges) if rerun else SUSPECTS
    found = [suspect for suspect in candidates if _gives(suspect, graph, fifo, order)]
    return found[0] if len({suspect.mistake for suspect in found}) == 1 else None


@functools.cache
def _suspects_on_telltale(rerun: Rerun, fifo: bool, has_edges: bool) -> list[Suspect]:
    graph = TELLTALE if has_edges else [node._replace(depends_on=()) for node in TELLTALE]
    order = probe(rerun, graph)
    is_whole = isinstance(order, list) and len(order) == len(graph)
    return [suspect for suspect in SUSPECTS if is_whole and _gives(suspect, graph, fifo, order)]


def _gives(suspect: Suspect, graph: Graph, fifo: bool, order: list[str]) -> bool:
    return all(a == b for a, b in zip(order, _simulate(suspect, graph, fifo), strict=False))


def _simulate(suspect: Suspect, graph: Graph, fifo: bool) -> Iterator[str]:
    heap: list[tuple[object, Node]] = []
    pushed: set[str] = set()
    popped: dict[str, int] = {}  # with their priorities
    for pops in range(len(graph)):
        for place, node in enumerate([] if suspect is LAYERS and heap else graph):
            met = [name in popped for name in node.depends_on]
            if node.id not in pushed and (not met or suspect.waits_for(met)):
                task = SimpleNamespace(**node._asdict(), pops=pops, pushes=len(pushed))
                task.graph, task.tie = graph, place if fifo else node.id
                task.parent = list(popped.values())[-1] if popped else node.priority
                push = suspect.push if popped else list.append
                push(heap, (suspect.key(task), node))
                pushed.add(node.id)
        if not popped:
            suspect.heapify(heap)
        _, chosen = suspect.pop(heap)
        popped[chosen.id] = chosen.priority
        yield chosen.id


def _urgency(task: Any) -> Any:
    """The smallest priority of the task and of all that waits for it, directly or not."""
    found = [task]
    for each in found:  # the list grows as we go through it
        found += [node for node in task.graph if each.id in node.depends_on and node not in found]
    return min(each.priority for each in found)

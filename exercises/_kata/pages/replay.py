"""The page of `replay`: the learner's own source, and the steps that one call took through it."""

import ast
import contextlib
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from exercises._kata.course import Course
from exercises._kata.graphs import Node
from exercises._kata.pages.captions import shown
from exercises._kata.pages.graph_layout import layout
from exercises._kata.pages.html import publish
from exercises._kata.pages.trace import MOST_ARROWS_DRAWN, MOST_TASKS_DRAWN
from exercises._kata.results import Answer, Cause, TaskResult
from exercises._kata.source import fingerprint, parsed
from exercises._kata.testing.rules import AFTER_DEPENDENCIES, ready_after
from exercises._kata.text import harmless

Step = dict[str, Any]  # as running/child/recorder.py writes it
NEVER_ENDED = (Cause.OUT_OF_TIME, Cause.CROWDED, Cause.ENDLESS, Cause.OUT_OF_MEMORY)


def replay_page(
    course: Course, answer: Answer, steps: list[Step], outcome: TaskResult, out: Path | None
) -> int:
    graph = [Node(*node) for node in steps[0]["graph"]]
    needs = {node.id: node.depends_on for node in graph}
    is_small = len(graph) <= MOST_TASKS_DRAWN and sum(map(len, needs.values())) <= MOST_ARROWS_DRAWN
    task = f", task {outcome.task.number}" if outcome.tests else ""
    data = {
        "title": f"Your code: {answer.exercise.name}{task}",
        "sources": {name: decode_source(text).split("\n") for name, text in answer.files.items()},
        "call": harmless(outcome.example),
        "loops": {name: _loops(text) for name, text in answer.files.items()},
        "steps": steps,
        "digest": fingerprint(repr([answer.files, outcome.example]).encode("utf-8")),
        "wasStopped": outcome.cause in NEVER_ENDED,
        "outcome": harmless(outcome.message),
        "wrong": first_wrong_id(steps, graph, outcome),
    }
    if graph and is_small and len(needs) == len(graph):  # not if two tasks have one id
        nodes = [{"id": n.id, "name": shown(n.id), "priority": n.priority} for n in graph]
        data["graph"] = {"layout": layout(needs), "nodes": nodes}
    return publish(course, "replay.html", ["replay.html", "replay.css", "replay.js"], data, out)


def _loops(source: bytes) -> list[tuple[int, int | None]]:
    nodes = ast.walk(tree) if (tree := parsed(source)) else []
    loops = [node for node in nodes if isinstance(node, ast.While | ast.For)]
    return [(loop.lineno, loop.end_lineno) for loop in loops]


def first_wrong_id(
    steps: list[Step], graph: list[Node], outcome: TaskResult
) -> dict[str, Any] | None:
    """If the call returned a wrong order: its first wrong id, and the step that put it there."""
    steps = [step for step in steps if step["kind"] != "later"]
    order = steps[-1].get("order", []) if steps[-1]["kind"] == "return" else []
    if (place := _first_wrong_place(order, graph, outcome)) is None:
        return None
    start = repr(order[: place + 1]).removesuffix("]")
    # Go back for as long as that very list begins so, whatever the learner calls it.
    entered = len(steps) - 1
    for number in reversed(range(len(steps))):
        variables = [v["parts"] for frame in steps[number]["stack"] for v in frame["variables"]]
        for parts in [parts for parts in variables if parts[0] == steps[-1]["list"]]:
            if not "".join(map(str, parts[1:])).startswith(start):
                return {"id": order[place], "place": place, "step": entered}
            entered = number
    return {"id": order[place], "place": place, "step": entered}


def _first_wrong_place(order: list[str], graph: list[Node], outcome: TaskResult) -> int | None:
    """An id is blamed for its place only if the order is all that the failed rule can be about."""
    if outcome.rule == AFTER_DEPENDENCIES and graph:
        ready = ([node.id for node in ready_after(graph, order[:n])] for n in range(len(order)))
        return next((place for place, ids in enumerate(ready) if order[place] not in ids), None)
    with contextlib.suppress(ValueError, SyntaxError, TypeError, LookupError):  # it may be words
        right = ast.literal_eval(outcome.expected)
        right = right[0] if isinstance(right, tuple) else right
        if isinstance(right, list) and sorted(right) == sorted(order):
            return next((place for place, name in enumerate(order) if name != right[place]), None)
    return None

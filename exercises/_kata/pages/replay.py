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
from exercises._kata.results import Answer, TaskResult
from exercises._kata.testing.rules import ready_after, stuck
from exercises._kata.text import harmless

Step = dict[str, Any]  # as running/child/recorder.py writes it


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
        "steps": [step for step in steps if not step["is_too_many"]],
        "isCut": steps[-1]["is_too_many"],
        "outcome": harmless(outcome.message),
        "wrong": first_wrong_id(steps, graph, outcome.expected) if outcome.tests else None,
    }
    if graph and is_small and len(needs) == len(graph):  # not if two tasks have one id
        nodes = [{"id": n.id, "name": shown(n.id), "priority": n.priority} for n in graph]
        data["graph"] = {"layout": layout(needs), "nodes": nodes}
    return publish(course, "replay.html", ["replay.html", "replay.css", "replay.js"], data, out)


def first_wrong_id(steps: list[Step], graph: list[Node], expected: str) -> dict[str, Any] | None:
    """If the call returned a wrong order: its first wrong id, and the step that put it there."""
    order = steps[-1].get("order", [])
    place = _first_wrong_place(order, graph, expected)
    if place is None or steps[-1]["is_too_many"]:
        return None
    start = repr(order[: place + 1]).removesuffix("]")
    # Go back for as long as that very list begins so, whatever the learner calls it.
    entered = len(steps) - 1
    for number in reversed(range(len(steps))):
        variables = [each for frame in steps[number]["stack"] for each in frame["variables"]]
        for text in [each["text"] for each in variables if each["list"] == steps[-1]["list"]]:
            if not text.startswith(start):
                return {"id": order[place], "place": place, "step": entered}
            entered = number
    return {"id": order[place], "place": place, "step": entered}


def _first_wrong_place(order: list[str], graph: list[Node], expected: str) -> int | None:
    right = None
    with contextlib.suppress(ValueError, SyntaxError):  # it may be words, such as "raise ..."
        right = ast.literal_eval(expected)
    if isinstance(right, tuple) and right:
        right = right[0]
    if isinstance(right, list) and all(isinstance(name, str) for name in right):
        wrong = (n for n, name in enumerate(order) if [name] != right[n : n + 1])
        return next(wrong, None)
    if expected or set(order) != {node.id for node in graph} or not _has_an_order(graph):
        return None
    # Several orders are right, so the first wrong id is the first that was not ready.
    for place, name in enumerate(order):
        if name not in [node.id for node in ready_after(graph, order[:place])]:
            return place
    return None


def _has_an_order(graph: list[Node]) -> bool:
    ids = {node.id for node in graph}
    return all(ids.issuperset(node.depends_on) for node in graph) and not stuck(graph)

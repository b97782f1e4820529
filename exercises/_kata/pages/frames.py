"""Turn a run into what the page shows: the drawings, and one frame for each step.

The page knows a task by its index in the graph. An id is only ever text to show.
"""

import re
from dataclasses import asdict
from typing import Any
from unicodedata import east_asian_width

from exercises._kata.graphs import Graph
from exercises._kata.pages.captions import shown, why
from exercises._kata.pages.graph_layout import arrows_of, draw
from exercises._kata.pages.recorder import Run
from exercises._kata.pages.steps import Kind, Step, cycle_members, dependents_of, waits_for

Json = dict[str, Any]
LONGEST_LABEL = 12  # columns
COLUMN, BOX_HEIGHT = 11, 58  # in the drawing's units, to suit the fonts in page.css


def scene(run: Run) -> Json:
    tasks = [
        {
            "id": shown(node.id),
            "label": _label(shown(node.id), f"…{number}"),
            "priority": _label(str(node.priority), "…"),
        }
        for number, node in enumerate(run.graph, start=1)
    ]
    label = max(_columns(task["label"]) for task in tasks)
    priority = max(len(task["priority"]) for task in tasks)
    box = (max(96, COLUMN * (label + priority + 3) + 16), BOX_HEIGHT)
    fullest = max(len(step.state.ready or ()) for step in run.steps)
    return {
        "tasks": tasks,
        "box": box,
        "drawings": [asdict(draw(run.graph, box, downwards)) for downwards in (False, True)],
        "heapColumns": _heap_columns(fullest),
        "heapBoxWidth": COLUMN * max(label, priority, 3) + 14,
        "source": _code(run),
        "frames": [_frame(run, number) for number in range(len(run.steps))],
    }


def _code(run: Run) -> list[tuple[int, str]]:
    """Empty lines and the docstring are left out, so that the rest fits on a projector."""
    lines = run.source.items()
    return [(number, text) for number, text in lines if not re.fullmatch(r'|\s*""".*"""', text)]


def _columns(text: str) -> int:
    return sum(2 if east_asian_width(each) in "WF" else 1 for each in text)


def _label(text: str, ending: str) -> str:
    if _columns(text) <= LONGEST_LABEL:
        return text
    text = text[:LONGEST_LABEL]
    while _columns(text + ending) > LONGEST_LABEL:
        text = text[:-1]
    return text + ending


def _heap_columns(size: int) -> list[float]:
    """Where each index of the list goes in the tree: a leaf has a column, a parent is centred."""
    columns = [0.0] * size
    leaves: list[int] = []

    def place(index: int) -> float:
        children = [place(child) for child in (2 * index + 1, 2 * index + 2) if child < size]
        if children:
            columns[index] = sum(children) / len(children)
        else:
            columns[index] = len(leaves)
            leaves.append(index)
        return columns[index]

    if size:
        place(0)
    if size and size % 2 == 0:  # the last is an only child, which belongs left of its parent
        columns[-1] -= 0.4
        if columns[-1] > 0:  # so its left neighbours make room
            columns = [each - 0.4 if each < columns[-1] else each for each in columns]
    return [each - min(columns) for each in columns]


def _frame(run: Run, number: int) -> Json:
    graph, step, before = run.graph, run.steps[number], run.steps[max(number - 1, 0)]
    ids = [node.id for node in graph]
    now = _structures(graph, step)
    earlier = _structures(graph, before) if number else {}
    return {
        "stage": _stage(step),
        "line": run.lines[number],
        "why": why(graph, before, step),
        "tasks": [_task_state(graph, step, name) for name in ids],
        "arrows": [_arrow_state(graph, step, ids[a], ids[b]) for a, b in arrows_of(graph)],
        "heap": [ids.index(name) for _, name in step.state.ready or ()],
        "structures": {name: _marked(cells, earlier.get(name)) for name, cells in now.items()},
    }


def _stage(step: Step) -> str:
    if step.kind in (Kind.RETURN, Kind.RAISE):
        return "The end"
    return f"Round {step.round}" if step.round else "Setting up"


def _structures(graph: Graph, step: Step) -> dict[str, list[str] | None]:
    remaining, ready, order = step.state
    typed = [f"{node.id}:{node.priority}:{'+'.join(node.depends_on)}" for node in graph]
    dependents = [f"{name}=[{' '.join(each)}]" for name, each in dependents_of(graph).items()]
    return {
        "by_id": [text.rstrip(":") for text in typed],
        "dependents": None if remaining is None else dependents,
        "remaining": None if remaining is None else [f"{k}={n}" for k, n in remaining.items()],
        "ready": None if ready is None else [f"({priority}, {name})" for priority, name in ready],
        "order": None if order is None else list(order),
    }


def _marked(cells: list[str] | None, earlier: list[str] | None) -> Json:
    old = dict(enumerate(earlier or []))
    return {
        "made": cells is not None,
        "changed": cells != earlier,
        "cells": [
            {"text": shown(text), "changed": text != old.get(index)}
            for index, text in enumerate(cells or [])
        ],
    }


def _task_state(graph: Graph, step: Step, name: str) -> Json:
    remaining, _, order = step.state
    if remaining is None:
        state, note = "waiting", ""
    elif order and name in order:
        state, note = "selected", f"✓ no. {order.index(name) + 1}"
    elif name == step.popped:
        state, note = "popped", "popped"
    elif remaining[name] == 0:
        state, note = "ready", "ready"
    elif step.kind is not Kind.RAISE:
        state, note = "waiting", f"waits for {remaining[name]}"
    elif name in cycle_members(graph):
        state, note = "member", "on a cycle"
    else:
        state, note = "blocked", "blocked"
    return {"state": state, "note": note, "active": name == (step.dependent or step.popped)}


def _arrow_state(graph: Graph, step: Step, start: str, end: str) -> str:
    if step.kind is Kind.RAISE and end in waits_for(graph, start):
        return "cycle"
    if (start, end) == (step.popped, step.dependent):
        return "active"
    if start == step.popped:  # its arrows are followed one at a time
        arrows = dependents_of(graph)[start]
        followed = arrows[: arrows.index(step.dependent)] if step.dependent else []
        return "used" if end in followed else "open"
    return "used" if start in (step.state.order or ()) else "open"

"""Turn a run into what the page shows: the graph's layout, and one frame for each step."""

from typing import Any

from exercises._kata.graphs import Graph
from exercises._kata.pages.captions import shown, why
from exercises._kata.pages.graph_layout import layout
from exercises._kata.pages.recorder import Run
from exercises._kata.pages.steps import Entry, Kind, Step, dependents_of
from exercises._kata.testing.rules import cycle_members, upstream

Json = dict[str, Any]
RUN_FILES = ["run.html", "run.css", "run.js"]  # in static/: they show a scene


def scene(run: Run, code: bool = False) -> Json:
    """Only with `code` does the scene hold the lines of `schedule`, which answer an exercise."""
    return {
        "tasks": [{"id": shown(node.id), "priority": str(node.priority)} for node in run.graph],
        "layout": layout({node.id: node.depends_on for node in run.graph}),
        "fixed": {name: list(map(shown, cells)) for name, cells in fixed_rows(run.graph).items()},
        "isCode": code,
        "listing": run.source if code else dict(enumerate(kind.words for kind in Kind)),
        "lines": run.lines if code else [list(Kind).index(step.kind) for step in run.steps],
        "frames": [_frame(run, number) for number in range(len(run.steps))],
    }


def fixed_rows(graph: Graph) -> dict[str, list[str]]:
    """The two structures that never change."""
    typed = [f"{node.id}:{node.priority}:{'+'.join(node.depends_on)}" for node in graph]
    dependents = [f"{name}=[{' '.join(each)}]" for name, each in dependents_of(graph).items()]
    return {"by_id": [text.rstrip(":") for text in typed], "dependents": dependents}


def _frame(run: Run, number: int) -> Json:
    """The page knows a task by its index in the graph. An id is only ever text to show."""
    graph, step, before = run.graph, run.steps[number], run.steps[max(number - 1, 0)]
    ids = [node.id for node in graph]
    arrows = [(other, node.id) for node in graph for other in node.depends_on]  # as in the layout
    stage = f"Round {step.round}" if step.round else "Setting up"
    return {
        "kind": step.kind.name,
        "stage": "The end" if step is run.steps[-1] else stage,
        "why": why(graph, before, step),
        "tasks": [_task_state(graph, step, name) for name in ids],
        "arrows": [_arrow_state(graph, step, start, end) for start, end in arrows],
        "heap": None if step.ready is None else _heap(run.steps, number, ids),
        "remaining": step.remaining and list(step.remaining.values()),
        "order": step.order and [ids.index(name) for name in step.order],
    }


def _heap(steps: list[Step], number: int, ids: list[str]) -> list[Json]:
    def pictured(at: int) -> list[Entry]:
        """A pop is pictured just before its task leaves, because the repair is the next step."""
        return steps[at - 1 if steps[at].kind is Kind.POP else at].ready or []

    step, earlier = steps[number], pictured(number - 1)
    nodes = []
    for index, entry in enumerate(pictured(number)):
        name = entry[1]
        has_moved = entry not in earlier[index : index + 1] and step.kind is not Kind.COLLECT
        state = "popped" if name == step.popped else "moved" if has_moved else "ready"
        is_named = name in (step.popped, step.moved, step.rival)
        nodes.append({"task": ids.index(name), "state": state, "named": is_named})
    return nodes


def _task_state(graph: Graph, step: Step, name: str) -> Json:
    if step.remaining is None:
        state, note = "waiting", ""
    elif step.order and name in step.order:
        state, note = "selected", f"✓ no. {step.order.index(name) + 1}"
    elif name == step.popped:
        state, note = "popped", "popped"
    elif step.remaining[name] == 0:
        state, note = "ready", "ready"
    elif step.kind is not Kind.RAISE:
        state, note = "waiting", f"waits for {step.remaining[name]}"
    elif name in cycle_members(graph):
        state, note = "member", "on a cycle"
    else:
        state, note = "blocked", "blocked"
    subject = min(cycle_members(graph)) if step.kind is Kind.RAISE else step.popped
    return {"state": state, "note": note, "active": name == (step.dependent or subject)}


def _arrow_state(graph: Graph, step: Step, start: str, end: str) -> str:
    if step.kind is Kind.RAISE and end in upstream(graph)[start]:
        return "cycle"
    if (start, end) == (step.popped, step.dependent):
        return "active"
    if start == step.popped:  # its arrows are followed one at a time
        arrows = dependents_of(graph)[start]
        followed = arrows[: arrows.index(step.dependent)] if step.dependent else []
        return "used" if end in followed else "open"
    return "used" if start in (step.order or ()) else "open"

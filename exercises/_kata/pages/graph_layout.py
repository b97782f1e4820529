"""Lay a graph out in layers, so that its arrows can be followed.

A task goes in a later layer than its dependencies. An arrow that skips a layer gets a place of its
own in that layer, so no arrow runs through a task. An arrow that closes a cycle is laid out as if
it were turned round. Only the page knows the size of a box, so the unit here is one task.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean
from typing import Any

Arrow = tuple[int, int]  # from a dependency to the task that waits, as indexes
ARROW_ROOM = 0.2  # across a layer, where a task takes 1
SWEEPS = 12


@dataclass(eq=False)
class Place:
    """The room in one layer for a task, or for an arrow that passes through."""

    layer: int
    room: float
    across: float = 0
    before: list["Place"] = field(default_factory=list)  # its neighbours in the layer before
    after: list["Place"] = field(default_factory=list)


def layout(needs: Mapping[str, Iterable[str]]) -> dict[str, Any]:
    """What `drawGraph` in draw.js needs. `needs` gives the dependencies of each id.

    The page gets a few drawings, each narrower than the last, and shows the one that fits best.
    A dependency on an unknown id, or on the task itself, has no arrow.
    """
    index = {name: number for number, name in enumerate(needs)}
    arrows = [
        (index[other], index[name])
        for name, others in needs.items()
        for other in others
        if other in index and other != name
    ]
    choices = [_layers(len(needs), arrows, widest) for widest in (len(needs), 5, 4, 3)]
    return {
        "arrows": arrows,
        "drawings": [_drawing(each, arrows) for each in dict.fromkeys(choices)],
    }


def _layers(count: int, arrows: list[Arrow], widest: int) -> tuple[int, ...]:
    """Each task's layer. A depth-first search puts a task after its dependencies, if it can."""
    visited: set[int] = set()
    layers: dict[int, int] = {}

    def visit(task: int) -> None:
        if task in visited:
            return
        visited.add(task)
        for start, end in arrows:
            if end == task:
                visit(start)
        neighbours = [other for arrow in arrows if task in arrow for other in arrow]
        layer = max(layers.get(other, -1) for other in [task, *neighbours]) + 1
        while list(layers.values()).count(layer) >= widest:
            layer += 1
        layers[task] = layer

    joined = {task for arrow in arrows for task in arrow}
    for task in sorted(range(count), key=lambda task: task not in joined):
        visit(task)
    return tuple(layers[task] for task in range(count))


def _drawing(layers: tuple[int, ...], arrows: list[Arrow]) -> dict[str, Any]:
    tasks = [Place(layer, room=1) for layer in layers]
    routes = [_route(tasks[start], tasks[end]) for start, end in arrows]
    places = tasks + [place for route in routes for place in route[1:-1]]
    rows = [[each for each in places if each.layer == layer] for layer in sorted(set(layers))]
    for backwards in [True, False] * SWEEPS:  # in the order of their neighbours, few arrows cross
        for row in rows[::-1] if backwards else rows:
            row.sort(key=lambda each: _middle((each.after if backwards else each.before) or [each]))
            _settle(row, [0] * len(row))
    for row in (rows + rows[::-1]) * SWEEPS:  # near its neighbours, a place has short arrows
        _settle(row, [_middle(place.before + place.after or row) for place in row])
    edge = min((place.across - place.room / 2 for place in places), default=0)
    points = {place: (place.layer, round(place.across - edge, 2)) for place in places}
    return {
        "layers": len(rows),
        "breadth": max((points[place][1] + place.room / 2 for place in places), default=0),
        "tasks": [points[task] for task in tasks],
        "routes": [[points[place] for place in route] for route in routes],
    }


def _route(start: Place, end: Place) -> list[Place]:
    if start.layer > end.layer:
        return _route(end, start)[::-1]
    between = [Place(layer, ARROW_ROOM) for layer in range(start.layer + 1, end.layer)]
    route = [start, *between, end]
    for early, late in pairwise(route):
        early.after.append(late)
        late.before.append(early)
    return route


def _middle(places: list[Place]) -> float:
    return fmean([place.across for place in places])


def _settle(row: list[Place], wishes: list[float]) -> None:
    """Put each place near its wish. Places that would overlap move together, as one block."""
    offsets = [0.0]
    for left, right in pairwise(row):
        offsets.append(offsets[-1] + (left.room + right.room) / 2)
    blocks: list[list[float]] = []
    for wish, offset in zip(wishes, offsets, strict=True):
        blocks.append([wish - offset])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    shifts = [fmean(block) for block in blocks for _ in block]
    for place, shift, offset in zip(row, shifts, offsets, strict=True):
        place.across = shift + offset

"""Lay a graph out in layers, so that its arrows can be followed.

A task goes in a later layer than its dependencies. An arrow that skips a layer gets a place of its
own in that layer, and arrows bend only between layers, so none runs through a task. An arrow that
closes a cycle is laid out as if it were turned round, and is then drawn backwards.
"""

from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from exercises._kata.graphs import Graph

Arrow = tuple[int, int]  # from a dependency to the task that waits, as indexes in the graph
Point = tuple[float, float]
LAYER_GAP, TASK_GAP, ARROW_ROOM, MARGIN, SWEEPS = 54, 18, 16, 10, 12


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    centres: list[Point]  # one for each task
    paths: list[str]  # in SVG's notation, one for each of `arrows_of(graph)`


@dataclass(eq=False)
class Place:
    """The room in one layer for a task, or for an arrow that passes through."""

    layer: int
    is_task: bool
    across: float = 0


Links = dict[Place, list[Place]]


def arrows_of(graph: Graph) -> list[Arrow]:
    index = {node.id: number for number, node in enumerate(graph)}
    return [(index[other], index[node.id]) for node in graph for other in node.depends_on]


def draw(graph: Graph, box: Point, downwards: bool) -> Drawing:
    """`box` is a task's width and height. The layers go from left to right, or downwards."""
    breadth, depth = box if downwards else box[::-1]
    arrows = arrows_of(graph)
    tasks = [Place(layer, is_task=True) for layer in _layers(len(graph), arrows)]
    routes = [_route(tasks[start], tasks[end]) for start, end in arrows]
    places = tasks + [place for route in routes for place in route[1:-1]]
    before: Links = {place: [] for place in places}
    after: Links = {place: [] for place in places}
    for route in routes:
        for early, late in pairwise(route):
            after[early].append(late)
            before[late].append(early)
    count = max(task.layer for task in tasks) + 1
    rows = [[place for place in places if place.layer == layer] for layer in range(count)]
    rows = _untangled(rows, before, after)
    _spread(rows, before, after, breadth)
    _straighten(rows, routes, breadth)
    _move_to_the_margin(rows, breadth)

    def point(layer: int, side: float, across: float) -> Point:
        """`side` is 0 where the layer begins, and 1 where it ends."""
        along = MARGIN + layer * (depth + LAYER_GAP) + side * depth
        return (round(across), round(along)) if downwards else (round(along), round(across))

    def port(task: Place, hops: list[tuple[Place, int]], number: int) -> float:
        """Arrows that share a side of a task are spread along it, in the order they come in."""
        numbers = [each for _, each in sorted(hops, key=lambda hop: (hop[0].across, hop[1]))]
        gap = min(22, breadth / (len(numbers) + 0.5))
        return task.across + gap * (numbers.index(number) - (len(numbers) - 1) / 2)

    paths = []
    for number, (route, (start, _)) in enumerate(zip(routes, arrows, strict=True)):
        first, *between, last = route
        leaving = [(each[1], n) for n, each in enumerate(routes) if each[0] is first]
        arriving = [(each[-2], n) for n, each in enumerate(routes) if each[-1] is last]
        points = [point(first.layer, 1, port(first, leaving, number))]
        points += [point(each.layer, side, each.across) for each in between for side in (0, 1)]
        points.append(point(last.layer, 0, port(last, arriving, number)))
        paths.append(_path(points if first is tasks[start] else points[::-1], downwards))
    far_side = max(place.across + _room(place, breadth) / 2 for place in places)
    width, height = point(count - 1, 1, far_side)
    centres = [point(task.layer, 0.5, task.across) for task in tasks]
    return Drawing(width + MARGIN, height + MARGIN, centres, paths)


def _layers(count: int, arrows: list[Arrow]) -> list[int]:
    """Each task's layer. A depth-first search finds an order in which few arrows point back."""
    visited: set[int] = set()
    order: list[int] = []

    def visit(task: int) -> None:
        if task not in visited:
            visited.add(task)
            for start, end in arrows:
                if start == task:
                    visit(end)
            order.insert(0, task)

    waiting = {end for _, end in arrows}
    awaited = {start for start, _ in arrows}
    for task in sorted(range(count), key=lambda task: (task in waiting, task not in awaited)):
        visit(task)
    forwards = [sorted(arrow, key=order.index) for arrow in arrows]
    layers = [0] * count
    for task in order:
        layers[task] = max((layers[start] + 1 for start, end in forwards if end == task), default=0)
    for task in awaited - waiting:  # keep its arrows short
        layers[task] = min(layers[end] for start, end in forwards if start == task) - 1
    return layers


def _route(one: Place, other: Place) -> list[Place]:
    first, last = sorted([one, other], key=lambda place: place.layer)
    between = [Place(layer, is_task=False) for layer in range(first.layer + 1, last.layer)]
    return [first, *between, last]


def _untangled(rows: list[list[Place]], before: Links, after: Links) -> list[list[Place]]:
    """Sort each row by where its neighbours are, forwards and back, and keep the best attempt."""
    for row in rows:
        _number(row)
    attempts = []
    for sweep in range(SWEEPS):
        links, in_turn = (after, rows[::-1]) if sweep % 2 else (before, rows)
        for row in in_turn:
            row.sort(key=lambda place: _middle(links[place] or [place]))
            _number(row)
        for row in in_turn:
            _swap_neighbours(row, before, after)
        crossings = sum(
            _crossings(left, right, after)
            for row in rows
            for number, right in enumerate(row)
            for left in row[:number]
        )
        attempts.append((crossings, [list(row) for row in rows]))
    return min(attempts, key=lambda attempt: attempt[0])[1]


def _swap_neighbours(row: list[Place], before: Links, after: Links) -> None:
    for number in range(len(row) - 1):
        left, right = row[number : number + 2]
        kept = _crossings(left, right, before) + _crossings(left, right, after)
        swapped = _crossings(right, left, before) + _crossings(right, left, after)
        if swapped < kept:
            row[number : number + 2] = right, left
    _number(row)


def _crossings(left: Place, right: Place, links: Links) -> int:
    return sum(one.across > other.across for one in links[left] for other in links[right])


def _number(row: list[Place]) -> None:
    for number, place in enumerate(row):
        place.across = number - len(row) / 2


def _middle(places: list[Place]) -> float:
    return fmean([place.across for place in places])


def _room(place: Place, breadth: float) -> float:
    return breadth + TASK_GAP if place.is_task else ARROW_ROOM


def _spread(rows: list[list[Place]], before: Links, after: Links, breadth: float) -> None:
    """Move each place towards its neighbours, which keeps the arrows short."""
    for row in rows:
        _settle(row, [0] * len(row), breadth)
    for row in (rows + rows[::-1]) * SWEEPS:
        wishes = [_middle(before[place] + after[place] or row) for place in row]
        _settle(row, wishes, breadth)


def _straighten(rows: list[list[Place]], routes: list[list[Place]], breadth: float) -> None:
    """Line up the places of each long arrow. Tasks give way a little each time."""
    lane = {place: route[1:-1] for route in routes for place in route[1:-1]}
    for row in rows * 4 * SWEEPS:
        _settle(row, [_middle(lane.get(place, [place])) for place in row], breadth)


def _move_to_the_margin(rows: list[list[Place]], breadth: float) -> None:
    edge = min(row[0].across - _room(row[0], breadth) / 2 for row in rows)
    for row in rows:
        for place in row:
            place.across += MARGIN - edge


def _settle(row: list[Place], wishes: list[float], breadth: float) -> None:
    """Put each place near its wish. Places that would overlap move together, as one block."""
    offsets = [0.0]
    for left, right in pairwise(row):
        offsets.append(offsets[-1] + (_room(left, breadth) + _room(right, breadth)) / 2)
    blocks: list[list[float]] = []
    for wish, offset in zip(wishes, offsets, strict=True):
        blocks.append([wish - offset])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    shifts = [fmean(block) for block in blocks for _ in block]
    for place, shift, offset in zip(row, shifts, offsets, strict=True):
        place.across = shift + offset


def _path(points: list[Point], downwards: bool) -> str:
    """Smooth curves, and a straight end on which the arrow's head sits."""
    (x_before, y_before), (x_end, y_end) = points[-2:]
    if downwards:
        neck = (x_end, y_end + (y_before - y_end) / 5)
    else:
        neck = (x_end + (x_before - x_end) / 5, y_end)
    path = f"M {points[0][0]} {points[0][1]}"
    for (x1, y1), (x2, y2) in pairwise([*points[:-1], neck]):
        x, y = (x1 + x2) / 2, (y1 + y2) / 2
        handles = (x1, y, x2, y) if downwards else (x, y1, x, y2)
        path += " C " + " ".join(f"{value:g}" for value in (*handles, x2, y2))
    return path

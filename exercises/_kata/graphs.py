"""Graphs for tests: written by hand, generated from the seed, and shrunk when they fail."""

import functools
import itertools
import os
import random
import re
import string
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from exercises._kata.testing.errors import Cause, Failure

SEED = int(os.environ.get("KATA_SEED", "0"))
# How many generated cases a test tries. With these, `verify` catches every mistake on five seeds.
MANY, FEW = 16, 6

# By code point, t10 comes before t2, Z before a, and z before the accented letter.
IDS = [*"abcdefghxyzABZ", *(f"t{n}" for n in range(1, 24)), "é", "Ω", "任务", "a b"]
PRIORITIES = [[0], [0, 1], [0, 1, 2], [-10, -2, -1, 0, 1, 2, 9, 10, 11, 100], [10**20, 10**20 + 1]]


class Node(NamedTuple):
    """A task that an answer cannot change: answers only ever see copies, from `records`."""

    id: str
    priority: int
    depends_on: tuple[str, ...]


Graph = list[Node]
Case = TypeVar("Case")


def parse_node(text: str) -> Node:
    """Read `b:0:a+c`: task b, with priority 0, depending on a and c."""
    found = re.fullmatch(r"([^:+]+):(-?[0-9]{1,100})(?::([^:+]+(?:\+[^:+]+)*)?)?", text)
    if not found:
        raise ValueError(f"cannot read the task {text[:40]!r}")
    return Node(found[1], int(found[2]), tuple(found[3].split("+")) if found[3] else ())


def graph_of(text: str) -> Graph:
    return [parse_node(word) for word in text.split()]


def records(graph: Graph | str) -> list[dict[str, Any]]:
    """Fresh input for a scheduler, from a graph or from text such as `a:1 b:0:a`."""
    nodes = graph_of(graph) if isinstance(graph, str) else graph
    return [
        {"id": name, "priority": priority, "depends_on": list(needs)}
        for name, priority, needs in nodes
    ]


def tricky_graphs() -> list[Graph]:
    """Graphs without cycles that show the well-known wrong orders, whatever the seed is."""
    long_id = "the_same_long_beginning_" * 3
    rivals = [
        "t2:0 a:0 t10:0 é:0 Z:0 z:0 A:0",  # ids compare by code point
        f"{long_id}b:0 {long_id}a:0 {long_id}c:0",
        "a:10 b:9 c:-1 d:-2 e:0 f:100 g:-10",
        f"a:{10**20 + 1} b:{10**20}",  # equal as floats
    ]
    graphs = [graph_of(text) for text in rivals]
    # The same rivals again, but they become ready later.
    graphs += [
        [*(node._replace(depends_on=("root",)) for node in graph), Node("root", 0, ())]
        for graph in graphs
    ]
    others = [
        "a:1 b:0:a c:2",  # b competes as soon as it is ready
        "a:0 b:2:a c:1",  # b does not inherit a's priority
        "a:2 b:0:a c:1",  # nor a b's
        "b:0:a a:0 c:0",  # in a tie, it does not matter who became ready first
        "e:0:b+c+d d:3:a c:2:a b:1:a a:0",  # e waits for all three
    ]
    return graphs + [graph_of(text) for text in others]


def random_graphs(*, cycles: bool = False, count: int = MANY) -> Iterator[Graph]:
    """Yield graphs of 2 to 40 tasks, small ones first. With `cycles`, each has at least one."""
    for nodes in _generated(SEED, cycles, count):
        yield list(nodes)


def prepare() -> None:
    """Build the graphs that the tests ask for most, so that forked processes share them."""
    for cycles, count in itertools.product([False, True], [MANY, FEW]):
        _generated(SEED, cycles, count)


@functools.cache
def _generated(seed: int, cycles: bool, count: int) -> list[Graph]:
    rng = random.Random(f"{seed} {cycles}")
    graphs = []
    for number in range(count):
        ids = rng.sample(IDS, 2 + 38 * number**3 // (count - 1) ** 3)
        priorities = PRIORITIES[number % len(PRIORITIES)]
        most = rng.choice([1, 1, 2, 4])  # sparse graphs have many tasks ready at once
        needs = {
            name: rng.sample(ids[:place], min(place, rng.randint(0, most)))
            for place, name in enumerate(ids)
        }
        for _ in range(rng.randint(1, 3) if cycles else 0):
            ring = rng.sample(ids, min(len(ids), rng.randint(2, 4)))
            for name, other in zip(ring, ring[1:] + ring[:1], strict=True):
                if other not in needs[name]:
                    needs[name].insert(rng.randint(0, len(needs[name])), other)
        rng.shuffle(ids)
        graphs.append([Node(name, rng.choice(priorities), tuple(needs[name])) for name in ids])
    return graphs


def for_all(graphs: Iterable[Graph], check: Callable[[Graph], object]) -> None:
    """Run the check on each graph. If one fails, raise for the smallest part that still does."""
    for graph in graphs:
        if error := failure_of(check, graph):
            raise shrink(graph, error, check, _simpler)


def failure_of(check: Callable[[Case], object], case: Case) -> AssertionError | None:
    try:
        check(case)
    except AssertionError as error:
        if isinstance(error, Failure) and error.cause is Cause.WAITED:
            raise  # shrinking would mean waiting again and again
        return error
    return None


def shrink(
    case: Case,
    error: AssertionError,
    check: Callable[[Case], object],
    simpler: Callable[[Case], Iterable[Case]],
) -> AssertionError:
    """Make a failing case simpler for as long as it still fails, and return that failure."""
    while True:
        for smaller in simpler(case):
            if failure_of(check, smaller):
                case = smaller
                break
        else:
            # Run last, so that what the answer printed belongs to the input shown.
            return failure_of(check, case) or error


def _simpler(graph: Graph) -> Iterator[Graph]:
    """Yield graphs that are one step simpler. No step can be undone, so shrinking ends."""
    yield from _smaller(graph)
    yield from _with_plainer_priorities(graph)
    yield from _with_plainer_ids(graph)
    if graph != sorted(graph):
        yield sorted(graph)


def _smaller(graph: Graph) -> Iterator[Graph]:
    """Yield the graph with one task dropped, or one edge dropped."""
    if len(graph) > 1:
        for node in graph:
            yield [_without(other, node.id) for other in graph if other is not node]
    for place, node in enumerate(graph):
        for name in node.depends_on:
            yield [*graph[:place], _without(node, name), *graph[place + 1 :]]


def _with_plainer_priorities(graph: Graph) -> Iterator[Graph]:
    """Yield the graph with all priorities made 0, 1, 2... in order, or with one made plainer."""
    used = sorted({node.priority for node in graph})
    ranked = [node._replace(priority=used.index(node.priority)) for node in graph]
    if ranked != graph:
        yield ranked
    for place, node in enumerate(graph):
        for plain in [0, 1, 2, 10]:  # some failures need two digits
            if plain < node.priority or node.priority < 0:
                yield [*graph[:place], node._replace(priority=plain), *graph[place + 1 :]]


def _with_plainer_ids(graph: Graph) -> Iterator[Graph]:
    """Yield the graph with all ids renamed to a, b, c... in order, or with one renamed."""
    ids = sorted(node.id for node in graph)
    letters = list(string.ascii_lowercase[: len(ids)])
    unused = [letter for letter in letters if letter not in ids]
    if not unused:
        return
    if len(ids) == len(letters):  # the alphabet is long enough
        yield _renamed(graph, dict(zip(ids, letters, strict=True)))
    for name in ids:
        if name not in letters:
            yield _renamed(graph, {name: unused[0]})


def _renamed(graph: Graph, new_ids: dict[str, str]) -> Graph:
    def new(name: str) -> str:
        return new_ids.get(name, name)

    return [Node(new(name), priority, tuple(map(new, needs))) for name, priority, needs in graph]


def _without(node: Node, name: str) -> Node:
    if name not in node.depends_on:
        return node
    return node._replace(depends_on=tuple(other for other in node.depends_on if other != name))

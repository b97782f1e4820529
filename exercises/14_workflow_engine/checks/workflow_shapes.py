"""Workflows of any size, and how the cost of a run grows with that size.

Task 1 uses this file, so it must not import the engine: a fault there would then fail task 1 too.
"""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from checks.workflow_rules import GROWTH
from exercises._kata.testing.errors import Failure, report, with_clue
from exercises._kata.testing.growth import ALLOWED, OverBudget, Tally, count_work

CLEARLY_LINEAR = 9  # times as many lines, for eight times the size


def workflow(text: str, **extras: dict[str, Any]) -> dict[str, Any]:
    """Read `a b c:a.yes+b`: c depends on a's handle "yes", and on b. Node a has the type do_a."""
    nodes = []
    for word in text.split():
        name, _, needs = word.partition(":")
        edges = [need.partition(".") for need in needs.split("+") if need]
        depends_on = [{"node": n, "handle": handle} if dot else n for n, dot, handle in edges]
        node = {"id": name, "type": f"do_{name}", "depends_on": depends_on}
        nodes.append(node | extras.get(name, {}))
    return {"nodes": nodes}


def edges_of(node: dict[str, Any]) -> list[tuple[str, str | None]]:
    return [
        (e, None) if isinstance(e, str) else (e["node"], e["handle"]) for e in node["depends_on"]
    ]


def chain(size: int) -> str:
    return "n0 " + " ".join(f"n{n}:n{n - 1}" for n in range(1, size))


def fan_in(size: int) -> str:
    names = [f"n{n}" for n in range(size - 1)]
    return " ".join(names) + " join:" + "+".join(names)


def fan_out(size: int) -> str:
    return "n0 " + " ".join(f"n{n}:n0" for n in range(1, size))


def dense(size: int) -> str:
    """Each node waits for all the earlier ones. It is the edges that grow as `size` does."""
    names = [f"n{n}" for n in range(math.isqrt(8 * size))]
    return " ".join(f"{name}:{'+'.join(names[:n])}" for n, name in enumerate(names))


SHAPES = {
    "a chain": chain,
    "many nodes and one join": fan_in,
    "many nodes that wait for one": fan_out,
    "nodes that each wait for all the earlier ones": dense,
}


def behind(edge: str, text: str) -> str:
    """Give this edge to each node that has none: `a b:a` becomes `a:edge b:a`."""
    words = [word.partition(":") for word in text.split()]
    return " ".join(f"{name}:{needs or edge}" for name, _, needs in words)


def grows_gently(what: str, run: Callable[[str], object], wide: int = 60) -> None:
    """Check the growth on every shape. `run` takes a workflow as text, and `what` says how it goes.

    A short loop over the ready nodes shows only if there are very many: `wide` says how many.
    """
    for shape, make in SHAPES.items():
        check_growth(f"{shape}, where {what}", make, run, wide if make is fan_out else 60)


def check_growth(
    what: str, make: Callable[[int], str], run: Callable[[str], object], size: int = 60
) -> None:
    """Count the answer's work, on the threads that `run` starts, at two sizes."""

    def count(text: str, budget: float = math.inf, tally: Tally | None = None) -> int:
        return count_work(partial(run, text), budget, tally, in_new_threads=True)

    # Counting is slow, so look at a quarter of the sizes first. Quadratic work that would be over
    # the limit at the full sizes already grows more than 10 times at these.
    if count(make(2 * size)) <= CLEARLY_LINEAR * count(make(size // 4)):
        return
    small, large = make(size), make(8 * size)
    few = count(small)
    budget = ALLOWED * few
    tally: Tally = defaultdict(int)
    try:
        count(large, budget, tally)
        return
    except (OverBudget, Failure):  # a run that is stopped halfway may break other rules too
        if sum(tally.values()) <= budget:
            raise
    file, line = max(tally, key=lambda place: tally[place])
    lines = [
        f"On {what}, your code ran",
        f"    {few:,} lines for {_size(small)}, and",
        f"    over {budget:,} lines for {_size(large)}, so it was stopped.",
        f"expected: at most {ALLOWED} times as many, which is {budget:,}",
    ]
    clue = (
        f"Most of them came from {file}, line {line}. Each item that a built-in operation such as "
        "min goes through counts as a line."
    )
    raise report(lines, with_clue(GROWTH, clue), example=what)


def _size(text: str) -> str:
    return f"{len(text.split()):,} nodes"

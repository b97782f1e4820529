"""Order parsed tasks with a min-heap. README.md has the contract."""

import heapq
from collections.abc import Mapping

from scheduler import ScheduleCycleError, Task


def build_graph(by_id: Mapping[str, Task]) -> tuple[dict[str, int], dict[str, list[str]]]:
    """Return (remaining, dependents): `a:0 b:0:a` gives {a: 0, b: 1} and {a: [b], b: []}."""
    # TODO: task 1
    raise NotImplementedError


def run_order(by_id: Mapping[str, Task]) -> list[str]:
    """Select the most urgent ready task each round: `a:1 b:0:a c:2` gives a, b, c."""
    # TODO: tasks 2 to 5
    raise NotImplementedError

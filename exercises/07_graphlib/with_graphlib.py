"""Three orders from the standard library's sorter. README.md has the contract."""

import heapq
from graphlib import CycleError, TopologicalSorter

from scheduler import ScheduleCycleError, parse_tasks

# TODO: task 5
DIFFERING_TASKS: list[dict[str, object]] = []


def any_order(tasks: object) -> list[str]:
    """Return any order that respects the dependencies: `b:0:a a:0` gives a, b."""
    # TODO: tasks 1 and 4
    raise NotImplementedError


def layers(tasks: object) -> list[list[str]]:
    """Return each ready batch, sorted by id: `c:0 b:0:a a:0` gives [["a", "c"], ["b"]]."""
    # TODO: tasks 2 and 4
    raise NotImplementedError


def priority_order(tasks: object) -> list[str]:
    """Return the same order as `schedule`: `a:2 b:1` gives b, a."""
    # TODO: tasks 3 and 4
    raise NotImplementedError

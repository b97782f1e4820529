"""Break ties by input order. README.md has the contract."""

import heapq
from collections.abc import Callable

from scheduler import ScheduleCycleError, build_graph, parse_tasks


def check_fifo(scheduler: Callable[[object], list[str]]) -> None:
    """Raise AssertionError if `scheduler` breaks ties by id, as `scheduler.schedule` does."""
    # TODO: task 1
    raise NotImplementedError


def schedule_fifo(tasks: object) -> list[str]:
    """Order by priority, then input position: `z:0 y:0:z a:0` gives z, y, a."""
    # TODO: tasks 2 to 4
    raise NotImplementedError

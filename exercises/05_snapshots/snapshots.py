"""Record who was ready before each pop. README.md has the contract."""

import heapq

from scheduler import ScheduleCycleError, build_graph, parse_tasks


def schedule_with_snapshots(tasks: object) -> tuple[list[str], list[tuple[str, ...]]]:
    """Return the order and the snapshots: `a:2 b:1` gives (["b", "a"], [("b", "a"), ("a",)])."""
    # TODO: tasks 1 to 4
    raise NotImplementedError

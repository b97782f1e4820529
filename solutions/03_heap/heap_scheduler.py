"""Order parsed tasks with a min-heap."""

import heapq
from collections.abc import Mapping

from scheduler import ScheduleCycleError, Task


def build_graph(by_id: Mapping[str, Task]) -> tuple[dict[str, int], dict[str, list[str]]]:
    """Return (remaining, dependents): `a:0 b:0:a` gives {a: 0, b: 1} and {a: [b], b: []}."""
    remaining = {task_id: len(task.depends_on) for task_id, task in by_id.items()}
    # Every list comes first, because a task may depend on one that is listed later.
    dependents: dict[str, list[str]] = {task_id: [] for task_id in by_id}
    for task in by_id.values():
        for other in task.depends_on:
            dependents[other].append(task.task_id)
    return remaining, dependents


def run_order(by_id: Mapping[str, Task]) -> list[str]:
    """Select the most urgent ready task each round: `a:1 b:0:a c:2` gives a, b, c."""
    remaining, dependents = build_graph(by_id)
    ready = [(task.priority, task.task_id) for task in by_id.values() if not task.depends_on]
    heapq.heapify(ready)
    order: list[str] = []

    while ready:
        _, task_id = heapq.heappop(ready)
        order.append(task_id)
        for dependent in dependents[task_id]:
            remaining[dependent] -= 1
            if remaining[dependent] == 0:
                heapq.heappush(ready, (by_id[dependent].priority, dependent))

    if len(order) != len(by_id):
        raise ScheduleCycleError(by_id.keys() - order)
    return order

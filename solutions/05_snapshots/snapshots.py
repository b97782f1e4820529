"""Record who was ready before each pop."""

import heapq

from scheduler import ScheduleCycleError, build_graph, parse_tasks


def schedule_with_snapshots(tasks: object) -> tuple[list[str], list[tuple[str, ...]]]:
    """Return the order and the snapshots: `a:2 b:1` gives (["b", "a"], [("b", "a"), ("a",)])."""
    by_id = parse_tasks(tasks)
    remaining, dependents = build_graph(by_id)
    ready = [(task.priority, task_id) for task_id, task in by_id.items() if not task.depends_on]
    heapq.heapify(ready)
    order: list[str] = []
    snapshots: list[tuple[str, ...]] = []

    while ready:
        # Only a heap's first item is in place, so sort a copy.
        snapshots.append(tuple(name for _, name in sorted(ready)))
        _, task_id = heapq.heappop(ready)
        order.append(task_id)
        for dependent in dependents[task_id]:
            remaining[dependent] -= 1
            if remaining[dependent] == 0:
                heapq.heappush(ready, (by_id[dependent].priority, dependent))

    if len(order) != len(by_id):
        raise ScheduleCycleError(by_id.keys() - order)
    return order, snapshots

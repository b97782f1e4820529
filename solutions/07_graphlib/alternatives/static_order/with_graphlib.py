"""Take all the tasks from `static_order`, and arrange them afterwards."""

import heapq
from graphlib import TopologicalSorter

from scheduler import build_graph, parse_tasks, schedule

DIFFERING_TASKS: list[dict[str, object]] = [
    {"id": "fetch", "priority": 1, "depends_on": []},
    {"id": "build", "priority": 2, "depends_on": ["fetch"]},
    {"id": "lint", "priority": 3, "depends_on": []},
]


def any_order(tasks: object) -> list[str]:
    """Return any order that respects the dependencies: `b:0:a a:0` gives a, b."""
    schedule(tasks)  # only for its errors
    needs = {task_id: task.depends_on for task_id, task in parse_tasks(tasks).items()}
    return list(TopologicalSorter(needs).static_order())


def layers(tasks: object) -> list[list[str]]:
    """Return each ready batch, sorted by id: `c:0 b:0:a a:0` gives [["a", "c"], ["b"]]."""
    by_id = parse_tasks(tasks)
    depth: dict[str, int] = {}
    by_depth: dict[int, list[str]] = {}
    for task_id in any_order(tasks):
        depth[task_id] = max((depth[other] + 1 for other in by_id[task_id].depends_on), default=0)
        by_depth.setdefault(depth[task_id], []).append(task_id)
    return [sorted(layer) for layer in by_depth.values()]


def priority_order(tasks: object) -> list[str]:
    """Return the same order as `schedule`: `a:2 b:1` gives b, a."""
    by_id = parse_tasks(tasks)
    remaining, dependents = build_graph(by_id)
    ready = [(by_id[name].priority, name) for name in any_order(tasks) if remaining[name] == 0]
    heapq.heapify(ready)
    order = []
    while ready:
        _, chosen = heapq.heappop(ready)
        order.append(chosen)
        for other in dependents[chosen]:
            remaining[other] -= 1
            if remaining[other] == 0:
                heapq.heappush(ready, (by_id[other].priority, other))
    return order

"""Break ties by input order."""

import heapq
from collections.abc import Callable

from scheduler import ScheduleCycleError, build_graph, parse_tasks


def check_fifo(scheduler: Callable[[object], list[str]]) -> None:
    """Raise AssertionError if `scheduler` breaks ties by id, as `scheduler.schedule` does."""
    tasks = [
        {"id": "z", "priority": 0, "depends_on": []},
        {"id": "y", "priority": 0, "depends_on": ["z"]},
        {"id": "a", "priority": 0, "depends_on": []},
    ]
    assert scheduler(tasks) == ["z", "y", "a"]


def schedule_fifo(tasks: object) -> list[str]:
    """Order by priority, then input position: `z:0 y:0:z a:0` gives z, y, a."""
    by_id = parse_tasks(tasks)
    remaining, dependents = build_graph(by_id)
    # Fixed before the loop, so the moment at which a task becomes ready cannot matter.
    entry = {
        task_id: (task.priority, sequence, task_id)
        for sequence, (task_id, task) in enumerate(by_id.items())
    }
    ready = [entry[task_id] for task_id in by_id if remaining[task_id] == 0]
    heapq.heapify(ready)
    order: list[str] = []

    while ready:
        _, _, task_id = heapq.heappop(ready)
        order.append(task_id)
        for dependent in dependents[task_id]:
            remaining[dependent] -= 1
            if remaining[dependent] == 0:
                heapq.heappush(ready, entry[dependent])

    if len(order) != len(by_id):
        raise ScheduleCycleError(by_id.keys() - order)
    return order

"""No heap of its own: ranks by (priority, position) become the priorities given to the core."""

from collections.abc import Callable
from itertools import permutations

from scheduler import parse_tasks, schedule


def check_fifo(scheduler: Callable[[object], list[str]]) -> None:
    for names in permutations(["ann", "bob", "cy"]):
        order = scheduler([{"id": name, "priority": 7, "depends_on": []} for name in names])
        if tuple(order) != names:
            raise AssertionError(f"expected {names}, got {order}")


def schedule_fifo(tasks: object) -> list[str]:
    # sorted() is stable, so equal priorities stay in input order.
    ranked = sorted(parse_tasks(tasks).values(), key=lambda task: task.priority)
    return schedule(
        [
            {"id": task.task_id, "priority": rank, "depends_on": list(task.depends_on)}
            for rank, task in enumerate(ranked)
        ]
    )

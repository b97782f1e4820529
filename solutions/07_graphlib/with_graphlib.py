"""Three orders from the standard library's sorter."""

import heapq
from graphlib import CycleError, TopologicalSorter

from scheduler import ScheduleCycleError, Task, parse_tasks

# The core runs a, b, c, because b competes as soon as it is released. Layers give a, c, b.
DIFFERING_TASKS: list[dict[str, object]] = [
    {"id": "a", "priority": 1, "depends_on": []},
    {"id": "b", "priority": 0, "depends_on": ["a"]},
    {"id": "c", "priority": 2, "depends_on": []},
]


def any_order(tasks: object) -> list[str]:
    """Return any order that respects the dependencies: `b:0:a a:0` gives a, b."""
    return [task_id for layer in layers(tasks) for task_id in layer]


def layers(tasks: object) -> list[list[str]]:
    """Return each ready batch, sorted by id: `c:0 b:0:a a:0` gives [["a", "c"], ["b"]]."""
    return _batches(_prepared(parse_tasks(tasks)))


def priority_order(tasks: object) -> list[str]:
    """Return the same order as `schedule`: `a:2 b:1` gives b, a."""
    by_id = parse_tasks(tasks)
    sorter = _prepared(by_id)
    ready: list[tuple[int, str]] = []
    order = []
    while sorter.is_active():
        for task_id in sorter.get_ready():
            heapq.heappush(ready, (by_id[task_id].priority, task_id))
        _, chosen = heapq.heappop(ready)
        order.append(chosen)
        sorter.done(chosen)
    return order


def _prepared(by_id: dict[str, Task]) -> TopologicalSorter[str]:
    sorter = TopologicalSorter({task_id: task.depends_on for task_id, task in by_id.items()})
    try:
        sorter.prepare()
    except CycleError:
        # The error names one cycle, but the sorter still hands out all that can run.
        runnable = {task_id for batch in _batches(sorter) for task_id in batch}
        raise ScheduleCycleError(by_id.keys() - runnable) from None
    return sorter


def _batches(sorter: TopologicalSorter[str]) -> list[list[str]]:
    batches = []
    while batch := sorter.get_ready():
        batches.append(sorted(batch))
        sorter.done(*batch)
    return batches

"""Show that you understand the scheduler."""

from collections.abc import Mapping

from scheduler import Task

Records = list[dict[str, object]]


def broken_invariant(
    by_id: Mapping[str, Task],
    remaining: Mapping[str, int],
    dependents: Mapping[str, list[str]],
    ready: list[tuple[int, str]],
    order: list[str],
) -> int | None:
    """Return the number of the first broken invariant, from 1 to 4, or None."""
    mentioned = set(remaining).union(dependents, *dependents.values())
    if not mentioned.issubset(by_id):
        return 1
    ready_ids = [task_id for _, task_id in ready]
    if any(remaining[task_id] != 0 for task_id in ready_ids):
        return 2
    selected = set(order)
    for task_id, task in by_id.items():
        if remaining[task_id] != len(set(task.depends_on) - selected):
            return 3
    entered = ready_ids + order
    if len(set(entered)) != len(entered):
        return 4
    return None


def urgent_last() -> Records:
    """Return three or more tasks, of which the most urgent runs last."""
    return [
        {"id": "hotfix", "priority": 0, "depends_on": ["build"]},
        {"id": "build", "priority": 9, "depends_on": []},
        {"id": "docs", "priority": 5, "depends_on": []},
    ]


def tie_by_id() -> Records:
    """Return tasks in which a tie goes against the input order."""
    return [
        {"id": "t2", "priority": 0, "depends_on": []},
        {"id": "t10", "priority": 0, "depends_on": []},
    ]


def count_operations(v: int, e: int) -> tuple[int, int, int]:
    """Return (pushes, pops, decrements) for v tasks and e dependencies."""
    return v, v, e


def heap_levels(size: int) -> int:
    """Return the number of levels in a heap: 3 entries fill 2 levels."""
    return size.bit_length()


def stuck_example() -> tuple[Records, str, str, str]:
    """Return (tasks, a member's id, a blocked task's id, an unrelated task's id)."""
    tasks: Records = [
        {"id": "hen", "priority": 0, "depends_on": ["egg"]},
        {"id": "egg", "priority": 0, "depends_on": ["hen"]},
        {"id": "omelette", "priority": 0, "depends_on": ["egg"]},
        {"id": "tea", "priority": 0, "depends_on": []},
    ]
    return tasks, "hen", "omelette", "tea"


def not_guaranteed() -> set[str]:
    """Return the names of the claims that an order does not guarantee."""
    return {"persistence", "retries", "leases", "permissions", "recovery"}

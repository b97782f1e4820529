"""Show that you understand the scheduler. README.md has the contract."""

from collections.abc import Mapping

from scheduler import Task

Records = list[dict[str, object]]

EXPLANATIONS = """
Your answers to "In your own words" go here.
"""


def broken_invariant(
    by_id: Mapping[str, Task],
    remaining: Mapping[str, int],
    dependents: Mapping[str, list[str]],
    ready: list[tuple[int, str]],
    order: list[str],
) -> int | None:
    """Return the number of the first broken invariant, from 1 to 4, or None."""
    # TODO: task 1
    raise NotImplementedError


def urgent_last() -> Records:
    """Return three or more tasks, of which the most urgent runs last."""
    # TODO: task 2
    raise NotImplementedError


def tie_by_id() -> Records:
    """Return tasks in which a tie goes against the input order."""
    # TODO: task 2
    raise NotImplementedError


def count_operations(v: int, e: int) -> tuple[int, int, int]:
    """Return (pushes, pops, decrements) for v tasks and e dependencies."""
    # TODO: task 3
    raise NotImplementedError


def heap_levels(size: int) -> int:
    """Return the number of levels in a heap: 3 entries fill 2 levels."""
    # TODO: task 3
    raise NotImplementedError


def stuck_example() -> tuple[Records, str, str, str]:
    """Return (tasks, a member's id, a blocked task's id, an unrelated task's id)."""
    # TODO: task 4
    raise NotImplementedError


def not_guaranteed() -> set[str]:
    """Return the names of the claims that an order does not guarantee."""
    # TODO: task 5
    raise NotImplementedError

"""Say which tasks are to blame for a cycle. README.md has the contract."""

from typing import NamedTuple

from scheduler import ScheduleCycleError, build_graph, parse_tasks, schedule


class Diagnosis(NamedTuple):
    cycles: tuple[tuple[str, ...], ...]
    blocked: tuple[str, ...]
    runnable: tuple[str, ...]


def find_cycle(tasks: object) -> list[str] | None:
    """Return one cycle, or None: `a:0:b b:0:a` may give a, b, a."""
    # TODO: tasks 1, 4 and 5
    raise NotImplementedError


def diagnose(tasks: object) -> Diagnosis:
    """Sort every task into a cycle, the blocked, or the runnable."""
    # TODO: tasks 2 to 5
    raise NotImplementedError

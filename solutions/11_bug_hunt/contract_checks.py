"""Tests for any scheduler."""

import copy
from collections.abc import Callable

from scheduler import ScheduleCycleError, ScheduleInputError

Scheduler = Callable[[object], list[str]]


def check_order(schedule: Scheduler) -> None:
    """Raise if `schedule` orders valid tasks wrongly."""
    released_overtakes = [_task("a", 1), _task("b", 0, "a"), _task("c", 2)]
    assert schedule(released_overtakes) == ["a", "b", "c"]
    assert schedule([_task("a", 10), _task("b", 2)]) == ["b", "a"]
    assert schedule([_task("z", 0), _task("y", 0)]) == ["y", "z"]
    urgent_join = [_task("a", 1), _task("b", 2), _task("join", 0, "a", "b")]
    assert schedule(urgent_join) == ["a", "b", "join"]


def check_validation(schedule: Scheduler) -> None:
    """Raise if `schedule` does not refuse bad input in the right way."""
    _refusal(schedule, [_task("a", True)])
    assert not isinstance(_refusal(schedule, [_task("a", 0, "ghost")]), ScheduleCycleError)
    iterator = iter([_task("a", 0)])
    _refusal(schedule, iterator)
    assert list(iterator) == [_task("a", 0)]


def check_cycles(schedule: Scheduler) -> None:
    """Raise if `schedule` mishandles a cycle."""
    tasks = [_task("a", 0, "b"), _task("b", 0, "a"), _task("behind", 0, "a"), _task("free", 0)]
    error = _refusal(schedule, tasks)
    assert isinstance(error, ScheduleCycleError)
    assert error.blocked == ("a", "b", "behind")
    assert not isinstance(_refusal(schedule, [*tasks, _task("x", 0, "ghost")]), ScheduleCycleError)


def check_side_effects(schedule: Scheduler) -> None:
    """Raise if `schedule` changes its input, or an earlier result."""
    tasks = [_task("b", 0, "a"), _task("a", 0)]
    before = copy.deepcopy(tasks)
    first = schedule(tasks)
    assert tasks == before
    schedule([_task("other", 0)])
    assert first == ["a", "b"]


def _task(task_id: str, priority: int, *depends_on: str) -> dict[str, object]:
    return {"id": task_id, "priority": priority, "depends_on": list(depends_on)}


def _refusal(schedule: Scheduler, tasks: object) -> ScheduleInputError:
    try:
        schedule(tasks)
    except ScheduleInputError as error:
        return error
    raise AssertionError("the input was accepted")

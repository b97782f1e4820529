"""Tests for any scheduler. README.md has the contract."""

import copy
from collections.abc import Callable

from scheduler import ScheduleCycleError, ScheduleInputError

Scheduler = Callable[[object], list[str]]


def check_order(schedule: Scheduler) -> None:
    """Raise if `schedule` orders valid tasks wrongly."""
    # TODO: task 1
    raise NotImplementedError


def check_validation(schedule: Scheduler) -> None:
    """Raise if `schedule` does not refuse bad input in the right way."""
    # TODO: task 2
    raise NotImplementedError


def check_cycles(schedule: Scheduler) -> None:
    """Raise if `schedule` mishandles a cycle."""
    # TODO: task 3
    raise NotImplementedError


def check_side_effects(schedule: Scheduler) -> None:
    """Raise if `schedule` changes its input, or an earlier result."""
    # TODO: task 4
    raise NotImplementedError

"""Carry a read-only payload with each task. README.md has the contract."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from scheduler import ScheduleInputError, schedule

Payload = Mapping[Any, Any]


def schedule_with_payloads(tasks: object, *, deep: bool = False) -> list[tuple[str, Payload]]:
    """Return (id, read-only payload) pairs in schedule order, such as [("a", {"url": "/"})]."""
    # TODO: tasks 1 to 3, and 5
    raise NotImplementedError


def nested_payload() -> Payload:
    """Return a payload that a shallow copy does not protect."""
    # TODO: task 4
    raise NotImplementedError


def change_through(view: Payload) -> None:
    """Change the original of `nested_payload()`, given only a read-only view of its copy."""
    # TODO: task 4
    raise NotImplementedError

"""Carry a read-only payload with each task."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from scheduler import ScheduleInputError, parse_tasks, schedule

Payload = Mapping[Any, Any]


def schedule_with_payloads(tasks: object, *, deep: bool = False) -> list[tuple[str, Payload]]:
    """Return (id, read-only payload) pairs in schedule order, such as [("a", {"url": "/"})]."""
    if type(tasks) is not list and type(tasks) is not tuple:
        raise ScheduleInputError(f"tasks must be a list or a tuple, found {type(tasks).__name__}")
    stripped = [_without_payload(raw) for raw in tasks]
    # Parse, then check the payloads, and only then schedule: a cycle must not hide a bad one.
    payloads = {
        task_id: _read_only(raw.get("payload", {}), deep, f"tasks[{index}]")
        for index, (task_id, raw) in enumerate(zip(parse_tasks(stripped), tasks, strict=True))
    }
    return [(task_id, payloads[task_id]) for task_id in schedule(stripped)]


def nested_payload() -> Payload:
    """Return a payload that a shallow copy does not protect."""
    return {"to": ["ann"]}


def change_through(view: Payload) -> None:
    """Change the original of `nested_payload()`, given only a read-only view of its copy."""
    view["to"].append("eve")


def _without_payload(raw: object) -> object:
    if isinstance(raw, Mapping) and all(type(name) is str for name in raw):
        return {name: value for name, value in raw.items() if name != "payload"}
    return raw  # faulty, and the core will say how


def _read_only(payload: object, deep: bool, where: str) -> Payload:
    if not isinstance(payload, Mapping):
        found = type(payload).__name__
        raise ScheduleInputError(f"{where}: payload must be a mapping, found {found}")
    if not deep:
        return MappingProxyType(dict(payload))
    try:
        frozen: Payload = _freeze(payload)
    except RecursionError:  # where a container inside itself always ends
        raise ScheduleInputError(f"{where}: payload contains itself, or nests too deeply") from None
    return frozen


def _freeze(value: object) -> Any:
    if isinstance(value, Mapping):
        return MappingProxyType({key: _freeze(item) for key, item in value.items()})
    if isinstance(value, list | tuple):
        return tuple([_freeze(item) for item in value])
    if isinstance(value, set):
        return frozenset(value)
    return value

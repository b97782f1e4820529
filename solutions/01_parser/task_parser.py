"""Turn untrusted records into checked tasks."""

from collections.abc import Mapping
from dataclasses import dataclass

_FIELDS = ("id", "priority", "depends_on")


class ScheduleInputError(ValueError):
    """The tasks break the input contract."""


@dataclass(frozen=True)
class Task:
    task_id: str
    priority: int
    depends_on: tuple[str, ...]


def parse_task(raw: object, index: int = 0) -> Task:
    """Check one record, such as {"id": "a", "priority": 0, "depends_on": []}."""
    if not isinstance(raw, Mapping):
        raise _fault(index, f"must be a mapping, not {type(raw).__name__}")
    if any(type(name) is not str for name in raw):  # first, as other names may be unhashable
        raise _fault(index, "every field name must be a str")
    for name in _FIELDS:
        if name not in raw:
            raise _fault(index, f"the field {name} is missing")
    for name in raw:
        if name not in _FIELDS:
            raise _fault(index, f"the field {name} is unknown")

    task_id, priority, depends_on = raw["id"], raw["priority"], raw["depends_on"]
    if not _is_id(task_id):
        raise _fault(index, "id must be a non-empty str with no whitespace around it")
    if type(priority) is not int:
        raise _fault(index, f"priority must be an int, not {type(priority).__name__}")
    if not isinstance(depends_on, list):
        raise _fault(index, f"depends_on must be a list, not {type(depends_on).__name__}")
    if not all(_is_id(other) for other in depends_on):
        raise _fault(index, "depends_on must hold only valid ids")
    if len(set(depends_on)) != len(depends_on):
        raise _fault(index, "depends_on repeats an id")
    if task_id in depends_on:
        raise _fault(index, "depends_on names the task itself")
    return Task(task_id, priority, tuple(depends_on))


def parse_tasks(tasks: object) -> dict[str, Task]:
    """Check every record, and return the tasks by id: {"a": Task("a", 0, ())}."""
    if type(tasks) is not list and type(tasks) is not tuple:
        raise ScheduleInputError(f"tasks must be a list or a tuple, not {type(tasks).__name__}")
    by_id: dict[str, Task] = {}
    for index, raw in enumerate(tasks):
        task = parse_task(raw, index)
        if task.task_id in by_id:
            raise _fault(index, f"the id {task.task_id!r} is already taken")
        by_id[task.task_id] = task
    # Only now is it known which ids exist.
    for index, task in enumerate(by_id.values()):
        for other in task.depends_on:
            if other not in by_id:
                raise _fault(index, f"depends_on names {other!r}, which no task has")
    return by_id


def _is_id(value: object) -> bool:
    return type(value) is str and value != "" and value == value.strip()


def _fault(index: int, problem: str) -> ScheduleInputError:
    return ScheduleInputError(f"task {index}: {problem}")

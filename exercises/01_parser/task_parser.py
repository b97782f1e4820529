"""Turn untrusted records into checked tasks. README.md has the contract."""

from collections.abc import Mapping
from dataclasses import dataclass


class ScheduleInputError(ValueError):
    """The tasks break the input contract."""


@dataclass(frozen=True)
class Task:
    task_id: str
    priority: int
    depends_on: tuple[str, ...]


def parse_task(raw: object, index: int = 0) -> Task:
    """Check one record, such as {"id": "a", "priority": 0, "depends_on": []}."""
    # TODO: tasks 1 to 4
    raise NotImplementedError


def parse_tasks(tasks: object) -> dict[str, Task]:
    """Check every record, and return the tasks by id: {"a": Task("a", 0, ())}."""
    # TODO: tasks 5 and 6
    raise NotImplementedError

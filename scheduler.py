"""Order tasks by their dependencies, and by priority among those that are ready.

Three steps: `parse_tasks` checks untrusted records, `build_graph` counts and
reverses the edges, and `schedule` picks from a min-heap. No task is ever run.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from heapq import heapify, heappop, heappush

_FIELDS = frozenset({"id", "priority", "depends_on"})
_ID_RULE = "a non-empty str with no whitespace around it"


class ScheduleInputError(ValueError):
    """The tasks break the input contract."""


class ScheduleCycleError(ScheduleInputError):
    """Some tasks never become ready: a cycle's members and all that waits for them."""

    def __init__(self, blocked: Iterable[str]) -> None:
        self.blocked = tuple(sorted(blocked))
        # pickle and copy rebuild an exception by calling its class with these arguments.
        super().__init__(self.blocked)

    def __str__(self) -> str:
        return f"{len(self.blocked)} tasks are blocked by a cycle: {_show_some(self.blocked)}"


@dataclass(frozen=True, slots=True)
class Task:
    """A checked task. A smaller priority is more urgent."""

    task_id: str
    priority: int
    depends_on: tuple[str, ...]


def parse_task(raw: object, index: int = 0) -> Task:
    """Check one record. `index` only locates it in messages."""
    if type(raw) is not dict and not isinstance(raw, Mapping):  # the first test is the quick one
        raise _fault(index, None, f"must be a mapping, found {_describe(raw)}")
    for name in raw:  # before comparing keys, which would crash on an unhashable name
        if type(name) is not str:
            raise _fault(index, None, f"field names must be str, found {_describe(name)}")
    if raw.keys() != _FIELDS:
        raise _fault(index, raw.get("id"), _wrong_fields(set(raw)))

    task_id, priority, depends_on = raw["id"], raw["priority"], raw["depends_on"]
    if not _is_id(task_id):
        raise _fault(index, None, f"id must be {_ID_RULE}, found {_describe(task_id)}")
    if type(priority) is not int:  # isinstance would let True through
        raise _fault(index, task_id, f"priority must be an int, found {_describe(priority)}")
    if not isinstance(depends_on, list):
        raise _fault(index, task_id, f"depends_on must be a list, found {_describe(depends_on)}")
    for other in depends_on:
        # _is_id written out: a call for every edge costs about 3% of the whole schedule.
        if type(other) is not str or not other or other != other.strip():
            problem = f"each id in depends_on must be {_ID_RULE}, found {_describe(other)}"
            raise _fault(index, task_id, problem)
    if len(set(depends_on)) != len(depends_on):
        [(repeated, _)] = Counter(depends_on).most_common(1)
        raise _fault(index, task_id, f"depends_on repeats {_show(repeated)}")
    if task_id in depends_on:
        raise _fault(index, task_id, "depends_on names the task itself")
    return Task(task_id, priority, tuple(depends_on))


def parse_tasks(tasks: object) -> dict[str, Task]:
    """Check every record, and return the tasks by id in input order."""
    if type(tasks) is not list and type(tasks) is not tuple:
        raise ScheduleInputError(f"tasks must be a list or a tuple, found {_describe(tasks)}")
    by_id: dict[str, Task] = {}
    for index, raw in enumerate(tasks):
        task = parse_task(raw, index)
        if task.task_id in by_id:
            raise _fault(index, task.task_id, "duplicate id: an earlier task has it too")
        by_id[task.task_id] = task
    # A second pass, because a task may depend on one that is listed after it.
    for index, task in enumerate(by_id.values()):
        for other in task.depends_on:
            if other not in by_id:
                raise _fault(index, task.task_id, f"depends_on names unknown task {_show(other)}")
    return by_id


def build_graph(by_id: Mapping[str, Task]) -> tuple[dict[str, int], dict[str, list[str]]]:
    """Return how many tasks each task waits for, and which tasks wait for it."""
    remaining = {task_id: len(task.depends_on) for task_id, task in by_id.items()}
    dependents: dict[str, list[str]] = {task_id: [] for task_id in by_id}
    for task_id, task in by_id.items():
        for other in task.depends_on:
            dependents[other].append(task_id)
    return remaining, dependents


def schedule(tasks: object) -> list[str]:
    """Return the ids in order: each round, the ready task with the smallest (priority, id)."""
    by_id = parse_tasks(tasks)
    remaining, dependents = build_graph(by_id)
    ready = [(task.priority, task_id) for task_id, task in by_id.items() if not task.depends_on]
    heapify(ready)
    order: list[str] = []

    while ready:
        _, task_id = heappop(ready)
        order.append(task_id)
        for dependent in dependents[task_id]:
            remaining[dependent] -= 1
            if remaining[dependent] == 0:
                heappush(ready, (by_id[dependent].priority, dependent))

    if len(order) != len(by_id):
        raise ScheduleCycleError(task_id for task_id, count in remaining.items() if count > 0)
    return order


def _is_id(value: object) -> bool:
    return type(value) is str and value != "" and value == value.strip()


# The helpers below only word the errors, so valid input never pays for them.


def _fault(index: int, task_id: object, problem: str) -> ScheduleInputError:
    name = f" ({_show(task_id)})" if type(task_id) is str else ""
    return ScheduleInputError(f"tasks[{index}]{name}: {problem}")


def _wrong_fields(names: set[str]) -> str:
    wrong = {"missing": sorted(_FIELDS - names), "unknown": sorted(names - _FIELDS)}
    return "; ".join(f"{kind} field {_show_some(found)}" for kind, found in wrong.items() if found)


def _describe(value: object) -> str:
    # Only a str is safe to show: repr(10**5000) raises, and a list can be any size.
    return f"str {_show(value)}" if type(value) is str else type(value).__name__


def _show(text: str, limit: int = 40) -> str:
    return repr(text[:limit]) + ("..." if len(text) > limit else "")


def _show_some(names: list[str] | tuple[str, ...], limit: int = 6) -> str:
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(_show(name) for name in names[:limit]) + more


DEMO_TASKS = [
    {"id": "review", "priority": 0, "depends_on": ["summarize", "validate"]},
    {"id": "summarize", "priority": 2, "depends_on": ["extract"]},
    {"id": "extract", "priority": 3, "depends_on": []},
    {"id": "validate", "priority": 1, "depends_on": ["extract"]},
]

if __name__ == "__main__":
    import sys

    if sys.argv[1:]:
        sys.exit(
            "scheduler.py runs its demo, and reads no file. Exercise 16 plans a file of tasks."
        )
    print("execution order:", " -> ".join(schedule(DEMO_TASKS)))

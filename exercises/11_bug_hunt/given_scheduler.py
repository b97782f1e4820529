"""A second correct scheduler. Leave it as it is: the faulty ones are small edits to it."""

from bisect import insort
from collections.abc import Mapping
from typing import Any

from scheduler import ScheduleCycleError, ScheduleInputError


def schedule(tasks: Any) -> list[str]:
    _require(type(tasks) in (list, tuple), "expected a list or tuple")
    priority: dict[str, int] = {}
    waits_for: dict[str, set[str]] = {}
    for position, task in enumerate(tasks):
        _check(task, f"record {position}")
        _require(task["id"] not in priority, f"record {position}: id {task['id']!r:.40} is taken")
        priority[task["id"]] = task["priority"]
        waits_for[task["id"]] = set(task["depends_on"])

    needed_by: dict[str, list[str]] = {name: [] for name in priority}
    for position, (name, others) in enumerate(waits_for.items()):
        for other in sorted(others):
            _require(other in priority, f"record {position}: depends_on has stray {other!r:.40}")
            needed_by.setdefault(other, []).append(name)

    def rank(name: str) -> tuple[Any, Any]:
        return priority[name], name

    queue = sorted((name for name in priority if not waits_for[name]), key=rank)
    order = []
    while queue:
        order.append(queue.pop(0))
        for name in needed_by[order[-1]]:
            waits_for[name].discard(order[-1])
            if not waits_for[name]:
                insort(queue, name, key=rank)

    if stuck := [name for name in priority if waits_for[name]]:
        raise ScheduleCycleError(stuck)
    return order


def _check(task: Any, where: str) -> None:
    _require(isinstance(task, Mapping), f"{where}: expected a mapping")
    _require(all(type(name) is str for name in task), f"{where}: expected text as field names")
    wrong = set(task) ^ {"id", "priority", "depends_on"}
    _require(not wrong, f"{where}: fields lacking or extra: {sorted(wrong)!r:.80}")
    _require(_is_id(task["id"]), f"{where}: unusable id")
    _require(type(task["priority"]) is int, f"{where}: unusable priority")
    others = task["depends_on"]
    _require(isinstance(others, list) and all(map(_is_id, others)), f"{where}: unusable depends_on")
    distinct = len({task["id"], *others}) == len(others) + 1
    _require(distinct, f"{where}: depends_on has a repeat, or the record's own id")


def _is_id(value: object) -> bool:
    return type(value) is str and value.strip() == value != ""


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise ScheduleInputError(message)

"""An iterative Tarjan finds the components, and both functions read their answers from those."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from scheduler import Task, parse_tasks, schedule


class Diagnosis(NamedTuple):
    cycles: tuple[tuple[str, ...], ...]
    blocked: tuple[str, ...]
    runnable: tuple[str, ...]


def components(by_id: Mapping[str, Task]) -> Iterator[list[str]]:
    """Yield each strongly connected component after all those that it depends on."""
    index: dict[str, int] = {}
    low: dict[str, int] = {}
    stack: list[str] = []
    on_stack: set[str] = set()
    calls: list[tuple[str, Iterator[str]]] = []

    def enter(name: str) -> None:
        index[name] = low[name] = len(index)
        stack.append(name)
        on_stack.add(name)
        calls.append((name, iter(by_id[name].depends_on)))

    for root in by_id:
        if root not in index:
            enter(root)
        while calls:
            name, others = calls[-1]
            for other in others:
                if other not in index:
                    enter(other)
                    break
                if other in on_stack:
                    low[name] = min(low[name], index[other])
            else:
                calls.pop()
                if calls:
                    parent = calls[-1][0]
                    low[parent] = min(low[parent], low[name])
                if low[name] == index[name]:
                    component: list[str] = []
                    while name in on_stack:
                        component.append(stack.pop())
                        on_stack.remove(component[-1])
                    yield component


def find_cycle(tasks: object) -> list[str] | None:
    by_id = parse_tasks(tasks)
    members = next((set(group) for group in components(by_id) if len(group) > 1), None)
    if members is None:
        return None
    position: dict[str, int] = {}
    name = min(members)
    while name not in position:
        position[name] = len(position)
        name = next(other for other in by_id[name].depends_on if other in members)
    return [*list(position)[position[name] :], name]


def diagnose(tasks: object) -> Diagnosis:
    by_id = parse_tasks(tasks)
    cycles: list[tuple[str, ...]] = []
    blocked: list[str] = []
    stuck: set[str] = set()
    for group in components(by_id):
        if len(group) > 1:
            cycles.append(tuple(sorted(group)))
            stuck.update(group)
        elif not stuck.isdisjoint(by_id[group[0]].depends_on):
            blocked.extend(group)
            stuck.update(group)
    free = [
        {"id": name, "priority": task.priority, "depends_on": list(task.depends_on)}
        for name, task in by_id.items()
        if name not in stuck
    ]
    return Diagnosis(tuple(sorted(cycles)), tuple(sorted(blocked)), tuple(schedule(free)))

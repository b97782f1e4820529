"""Say which tasks are to blame for a cycle."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from scheduler import ScheduleCycleError, Task, build_graph, parse_tasks, schedule


class Diagnosis(NamedTuple):
    cycles: tuple[tuple[str, ...], ...]
    blocked: tuple[str, ...]
    runnable: tuple[str, ...]


def find_cycle(tasks: object) -> list[str] | None:
    """Return one cycle, or None: `a:0:b b:0:a` may give a, b, a."""
    by_id, stuck = parse_tasks(tasks), _stuck(tasks)
    if not stuck:
        return None
    # Every stuck task waits for a stuck task, so this walk must come round.
    place: dict[str, int] = {}
    task_id = min(stuck)
    while task_id not in place:
        place[task_id] = len(place)
        task_id = next(other for other in by_id[task_id].depends_on if other in stuck)
    return list(place)[place[task_id] :] + [task_id]


def diagnose(tasks: object) -> Diagnosis:
    """Sort every task into a cycle, the blocked, or the runnable."""
    by_id, stuck = parse_tasks(tasks), _stuck(tasks)
    # No task depends on itself, so a component of one is no cycle.
    cycles = [tuple(sorted(ids)) for ids in _components(by_id) if len(ids) > 1]
    rest = [
        {"id": task.task_id, "priority": task.priority, "depends_on": list(task.depends_on)}
        for task in by_id.values()
        if task.task_id not in stuck
    ]
    blocked = stuck.difference(*cycles)
    return Diagnosis(tuple(sorted(cycles)), tuple(sorted(blocked)), tuple(schedule(rest)))


def _stuck(tasks: object) -> set[str]:
    try:
        schedule(tasks)
    except ScheduleCycleError as error:
        return set(error.blocked)
    return set()


def _components(by_id: Mapping[str, Task]) -> Iterator[list[str]]:
    """Kosaraju's algorithm: search against the edges, starting from the last task finished."""
    _, dependents = build_graph(by_id)
    taken = set()
    for start in reversed(_finishing_order(by_id)):
        if start in taken:
            continue
        taken.add(start)
        component = [start]
        for task_id in component:  # the list grows as the search goes on
            found = [other for other in dependents[task_id] if other not in taken]
            taken.update(found)
            component += found
        yield component


def _finishing_order(by_id: Mapping[str, Task]) -> list[str]:
    """A depth-first search along depends_on. The stack's iterators remember how far it got."""
    finished = []
    seen = set()
    for start in by_id:
        if start in seen:
            continue
        seen.add(start)
        stack = [(start, iter(by_id[start].depends_on))]
        while stack:
            task_id, others = stack[-1]
            unseen = next((other for other in others if other not in seen), None)
            if unseen is None:
                stack.pop()
                finished.append(task_id)
            else:
                seen.add(unseen)
                stack.append((unseen, iter(by_id[unseen].depends_on)))
    return finished

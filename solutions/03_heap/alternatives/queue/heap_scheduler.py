"""A generator drains a PriorityQueue of dataclasses, crossing ids off sets of awaited tasks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from queue import PriorityQueue

from scheduler import ScheduleCycleError, Task


@dataclass(frozen=True, order=True)
class Ticket:
    priority: int
    name: str


def build_graph(by_id: Mapping[str, Task]) -> tuple[dict[str, int], dict[str, list[str]]]:
    followers: dict[str, list[str]] = {name: [] for name in sorted(by_id)}
    for name in sorted(by_id, reverse=True):
        for needed in by_id[name].depends_on:
            followers[needed].append(name)
    return {name: len(by_id[name].depends_on) for name in followers}, followers


def selections(by_id: Mapping[str, Task]) -> Iterator[str]:
    _, followers = build_graph(by_id)
    awaited = {name: set(task.depends_on) for name, task in by_id.items()}
    queue: PriorityQueue[Ticket] = PriorityQueue()
    for name, task in by_id.items():
        if not awaited[name]:
            queue.put(Ticket(task.priority, name))
    while not queue.empty():
        chosen = queue.get().name
        yield chosen
        for name in followers[chosen]:
            awaited[name].remove(chosen)
            if not awaited[name]:
                queue.put(Ticket(by_id[name].priority, name))


def run_order(by_id: Mapping[str, Task]) -> list[str]:
    order = list(selections(by_id))
    if stuck := by_id.keys() - order:
        raise ScheduleCycleError(stuck)
    return order

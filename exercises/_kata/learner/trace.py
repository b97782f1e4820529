"""`trace`: record the scheduler's rounds, and show them as text."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import scheduler
from exercises._kata.course import UsageError
from exercises._kata.graphs import parse_node, records
from exercises._kata.text import harmless, say

FORM = "write ID:PRIORITY or ID:PRIORITY:DEP+DEP, as in: trace a:1 b:0:a c:2:a+b"
MOST_TASKS = 200  # every round shows every task


@dataclass(frozen=True)
class Round:
    """The structures at the end of a round. Before the first pop, `order` is empty."""

    released: list[str]
    remaining: dict[str, int]
    ready: list[tuple[int, str]]  # in the order in which they would be popped
    order: list[str]


def rounds(by_id: Mapping[str, scheduler.Task]) -> Iterator[Round]:
    remaining, dependents = scheduler.build_graph(by_id)
    order: list[str] = []
    released: list[str] = []
    while True:
        waiting = [name for name in by_id if name not in order]
        ready = sorted((by_id[name].priority, name) for name in waiting if remaining[name] == 0)
        yield Round(released, dict(remaining), ready, list(order))
        if not ready:
            return
        _, popped = ready[0]
        order.append(popped)
        for name in dependents[popped]:
            remaining[name] -= 1
        released = [name for name in dependents[popped] if remaining[name] == 0]


def trace(words: list[str]) -> int:
    words = " ".join(words).split()  # the tasks may come quoted, as one argument
    if len(words) > MOST_TASKS:
        raise UsageError(f"trace shows at most {MOST_TASKS} tasks, not {len(words)}")
    try:
        tasks = records([parse_node(word) for word in words]) or scheduler.DEMO_TASKS
        by_id = scheduler.parse_tasks(tasks)
    except ValueError as error:
        raise UsageError(f"{error}; {FORM}") from None
    say(harmless("\n".join(_as_text(by_id))))
    try:
        say(harmless(f"\nexecution order: {' -> '.join(scheduler.schedule(tasks))}"))
    except scheduler.ScheduleCycleError as error:
        say(harmless(f"\nblocked by a cycle: {', '.join(error.blocked)}"))
        return 1
    return 0


def _as_text(by_id: Mapping[str, scheduler.Task]) -> Iterator[str]:
    _, dependents = scheduler.build_graph(by_id)
    typed = [f"{t.task_id}:{t.priority}:{'+'.join(t.depends_on)}" for t in by_id.values()]
    yield _row("by_id", [text.rstrip(":") for text in typed])
    yield _row("dependents", [f"{name}=[{' '.join(dependents[name])}]" for name in by_id])
    for number, each in enumerate(rounds(by_id)):
        released = ", ".join(each.released) or "nothing"
        yield f"\nround {number}: pop {each.order[-1]}, release {released}" if number else "\nstart"
        yield _row("remaining", [f"{name}={count}" for name, count in each.remaining.items()])
        yield _row("ready", [f"({priority}, {name})" for priority, name in each.ready])
        yield _row("order", each.order)


def _row(name: str, cells: list[str]) -> str:
    return f"  {name:<12}{'  '.join(cells) or '(empty)'}"

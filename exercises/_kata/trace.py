"""Show the five structures round by round."""

from collections.abc import Iterator, Mapping

import scheduler
from exercises._kata.course import UsageError
from exercises._kata.graphs import parse_node, records

FORM = "write ID:PRIORITY or ID:PRIORITY:DEP+DEP, as in: trace a:1 b:0:a c:2:a+b"
MOST_TASKS = 200  # every round shows every task


def trace(words: list[str]) -> tuple[list[str], bool]:
    """Return the lines to show, and whether every task was scheduled."""
    words = " ".join(words).split()  # the tasks may come quoted, as one argument
    if len(words) > MOST_TASKS:
        raise UsageError(f"trace shows at most {MOST_TASKS} tasks, not {len(words)}")
    try:
        tasks = records([parse_node(word) for word in words]) or scheduler.DEMO_TASKS
        by_id = scheduler.parse_tasks(tasks)
    except ValueError as error:
        raise UsageError(f"{error}; {FORM}") from None
    lines = list(_rounds(by_id))
    try:
        return [*lines, "", f"execution order: {' -> '.join(scheduler.schedule(tasks))}"], True
    except scheduler.ScheduleCycleError as error:
        return [*lines, "", f"blocked by a cycle: {', '.join(error.blocked)}"], False


def _rounds(by_id: Mapping[str, scheduler.Task]) -> Iterator[str]:
    remaining, dependents = scheduler.build_graph(by_id)
    order: list[str] = []
    typed = [f"{t.task_id}:{t.priority}:{'+'.join(t.depends_on)}" for t in by_id.values()]
    yield _row("by_id", [text.rstrip(":") for text in typed])
    yield _row("dependents", [f"{name}=[{' '.join(dependents[name])}]" for name in by_id])
    yield "\nstart"
    while True:
        # The heap's contents, listed in the order in which they would be popped.
        waiting = [name for name in by_id if name not in order]
        ready = sorted((by_id[name].priority, name) for name in waiting if remaining[name] == 0)
        yield _row("remaining", [f"{name}={count}" for name, count in remaining.items()])
        yield _row("ready", [f"({priority}, {name})" for priority, name in ready])
        yield _row("order", order)
        if not ready:
            return
        _, popped = ready[0]
        order.append(popped)
        for name in dependents[popped]:
            remaining[name] -= 1
        released = [name for name in dependents[popped] if remaining[name] == 0]
        yield f"\nround {len(order)}: pop {popped}, release {', '.join(released) or 'nothing'}"


def _row(name: str, cells: list[str]) -> str:
    return f"  {name:<12}{'  '.join(cells) or '(empty)'}"

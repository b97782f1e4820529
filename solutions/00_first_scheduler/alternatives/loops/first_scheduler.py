"""The first scheduler with no sets and no pairs. Its lists of ids are sorted."""

from typing import Any

Tasks = list[dict[str, Any]]  # a type hint: "a list of dicts"


def ready_ids(tasks: Tasks, done: list[str]) -> list[str]:
    """Return the ids of the ready tasks. `done` is a list of ids."""
    ready = []
    for task in tasks:
        can_start = task["id"] not in done
        for name in task["depends_on"]:
            if name not in done:
                can_start = False
        if can_start:
            ready.append(task["id"])
    return sorted(ready)


def most_urgent(tasks: Tasks, ready: list[str]) -> str:
    """Return the id in `ready` with the smallest priority. A tie goes to the smaller id."""
    priority = {}
    for task in tasks:
        priority[task["id"]] = task["priority"]
    best = min(ready)
    for name in sorted(ready):  # smaller ids come first, so they keep their place in a tie
        if priority[name] < priority[best]:
            best = name
    return best


def make_plan(tasks: Tasks) -> list[str]:
    """Return the ids in the order in which to do the tasks. Stop when nothing is ready."""
    done: list[str] = []
    while len(done) < len(tasks):
        ready = ready_ids(tasks, done)
        if len(ready) == 0:
            break
        done.append(most_urgent(tasks, ready))
    return done


def blocked_ids(tasks: Tasks) -> list[str]:
    """Return the ids of the tasks that can never become ready."""
    blocked = []
    for task in tasks:
        blocked.append(task["id"])
    for name in make_plan(tasks):
        blocked.remove(name)
    return sorted(blocked)

"""Question 4 is about this function, for a student who has no usable code of their own."""

from typing import Any


def plan(tasks: list[dict[str, Any]]) -> list[str]:
    order: list[str] = []
    ready = [(task["priority"], task["id"]) for task in tasks if not task["depends_on"]]
    while ready:
        best = min(ready)
        ready.remove(best)
        order.append(best[1])
        for task in tasks:
            if best[1] in task["depends_on"]:
                waits_for = [name for name in task["depends_on"] if name not in order]
                if not waits_for:
                    ready.append((task["priority"], task["id"]))
    return order

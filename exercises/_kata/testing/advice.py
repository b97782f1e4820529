"""Count how a passing answer's work grows, where the exercise sets no bound. No mark depends on it.

The runner treats `Growth` as one more task, and shows the message of its failure as advice.
"""

import functools
import importlib
import json
import os
import unittest
from collections.abc import Callable
from typing import Any

import scheduler
from exercises._kata.testing.errors import Cause, Failure
from exercises._kata.testing.growth import ALLOWED, FACTOR, SMALL, CountedInt, CountedStr, growth

# For each shape: what to call it, and which tasks the task numbered n depends on.
SHAPES: dict[str, tuple[str, Callable[[int], list[int]]]] = {
    "wide": ("tasks that are all ready at once", lambda n: []),
    "pairs": ("chains of two tasks", lambda n: [n - 1] if n % 2 else []),
    "chain": ("one long chain", lambda n: [n - 1] if n else []),
}


class Growth(unittest.TestCase):
    def test_each_function_on_each_shape(self) -> None:
        settings = json.loads(os.environ["KATA_ADVICE"])
        _count_comparisons()
        answer = importlib.import_module(settings["module"])
        for name in settings["functions"]:
            for shape in settings.get("shapes", SHAPES):
                title, needs = SHAPES[shape]
                small, is_slow = growth(getattr(answer, name), functools.partial(_tasks, needs))
                if is_slow:
                    raise Failure(
                        f"{name} is right, but slow on large input. On {title}, it took {small:,} "
                        f"steps for {SMALL} tasks, and over {ALLOWED} times as many "
                        f"for {SMALL * FACTOR}. "
                        "A faster way needs only 8 to 11 times as many.",
                        cause=Cause.SLOW,
                    )


def _tasks(needs: Callable[[int], list[int]], size: int) -> list[dict[str, Any]]:
    return [
        {"id": f"t{n}", "priority": n * 37 % 101, "depends_on": [f"t{m}" for m in needs(n)]}
        for n in range(size)
    ]


def _count_comparisons() -> None:
    """Have the core return values that count their comparisons, so that `min(ready)` shows too."""
    parse_tasks = scheduler.parse_tasks

    def counted(tasks: object) -> dict[str, scheduler.Task]:
        by_id = {}
        for task in parse_tasks(tasks).values():
            name, needs = CountedStr(task.task_id), tuple(map(CountedStr, task.depends_on))
            by_id[name] = scheduler.Task(name, CountedInt(task.priority), needs)
        return by_id

    scheduler.parse_tasks = counted

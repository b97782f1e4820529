"""Measure `schedule` beside graphlib plus a heap: time, memory and growth.

./run_tests.sh run solutions/07_graphlib/benchmark.py
"""

import contextlib
import gc
import heapq
import platform
import random
import statistics
import time
import tracemalloc
from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter
from typing import Any

from scheduler import ScheduleCycleError, schedule

Records = list[dict[str, Any]]
Scheduler = Callable[[Records], object]


def graphlib_and_heap(tasks: Records) -> list[str]:
    """The same order from the standard library, with nothing validated."""
    priority = {task["id"]: task["priority"] for task in tasks}
    sorter = TopologicalSorter({task["id"]: task["depends_on"] for task in tasks})
    sorter.prepare()
    ready: list[tuple[int, str]] = []
    order = []
    while sorter.is_active():
        for task_id in sorter.get_ready():
            heapq.heappush(ready, (priority[task_id], task_id))
        _, task_id = heapq.heappop(ready)
        order.append(task_id)
        sorter.done(task_id)
    return order


def make_tasks(size: int, needs: Callable[[int], list[int]]) -> Records:
    """Shuffled tasks with random priorities, where task n depends on the tasks `needs(n)`."""
    tasks = [
        {"id": f"t{n}", "priority": random.randrange(10), "depends_on": [f"t{m}" for m in needs(n)]}
        for n in range(size)
    ]
    random.shuffle(tasks)
    return tasks


def seconds(scheduler: Scheduler, tasks: Records) -> float:
    gc.collect()
    start = time.perf_counter()
    with contextlib.suppress(ScheduleCycleError, CycleError):
        scheduler(tasks)
    return time.perf_counter() - start


def peak_bytes(scheduler: Scheduler, tasks: Records) -> int:
    tracemalloc.start()
    scheduler(tasks)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def compare(size: int, rounds: int) -> str:
    tasks = make_tasks(size, lambda n: random.sample(range(n), min(n, 3)))
    if schedule(tasks) != graphlib_and_heap(tasks):
        raise SystemExit("the two schedulers disagree, so their times cannot be compared")
    # Timing them in turns lets a busy moment slow both alike.
    ratios = [seconds(schedule, tasks) / seconds(graphlib_and_heap, tasks) for _ in range(rounds)]
    ours, theirs = peak_bytes(schedule, tasks), peak_bytes(graphlib_and_heap, tasks)
    return (
        f"{size:>7,} tasks: {statistics.median(ratios):.2f} of graphlib's time, "
        f"{ours // size} bytes a task (graphlib {theirs // size})"
    )


def growth(needs: Callable[[int, int], list[int]]) -> str:
    """How the time grows, beside graphlib's: big graphs outgrow the processor's caches."""
    small = make_tasks(20_000, lambda n: needs(n, 20_000))
    large = make_tasks(200_000, lambda n: needs(n, 200_000))
    ours, theirs = (
        statistics.median(seconds(scheduler, large) / seconds(scheduler, small) for _ in range(3))
        for scheduler in (schedule, graphlib_and_heap)
    )
    return f"20,000 to 200,000 tasks takes {ours:.0f} times as long (graphlib {theirs:.0f})"


def main() -> None:
    random.seed(0)
    print(f"{platform.python_implementation()} {platform.python_version()}, {platform.system()}")
    for size, rounds in [(1_000, 101), (10_000, 31), (100_000, 7)]:
        print(compare(size, rounds))
    print("chain:", growth(lambda n, size: [n - 1] if n else []))
    print("ring: ", growth(lambda n, size: [(n - 1) % size]))
    print("fan:  ", growth(lambda n, size: [0] if n else []))


if __name__ == "__main__":
    main()

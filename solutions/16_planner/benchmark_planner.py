"""Measure the planner against `schedule`, and on ten times the tasks."""

import functools
import random
import time
from collections.abc import Callable

from planner import Record, critical_path, make_plan, ordered_tasks

from scheduler import schedule

SMALL, LARGE, WORKERS, ROUNDS = 10_000, 100_000, 8, 7


def make_records(size: int) -> list[Record]:
    """Each task depends on up to three earlier ones."""
    rng = random.Random(0)
    records = []
    for n in range(size):
        needs = [f"t{other}" for other in rng.sample(range(n), min(n, rng.randint(0, 3)))]
        records.append({"id": f"t{n}", "priority": rng.randrange(100), "depends_on": needs})
    return records


def plan(inputs: list[list[Record]]) -> None:
    """All that the command does, apart from reading the file and printing."""
    for records in inputs:
        tasks = ordered_tasks(records)
        critical_path(tasks)
        make_plan(tasks, WORKERS)


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    trials: list[Callable[[], object]] = [functools.partial(schedule, make_records(LARGE))]
    for size in [SMALL, LARGE]:
        # Both sizes get the same number of tasks in all, so that noise hits them alike.
        inputs = [make_records(size) for _ in range(LARGE // size)]
        timed = [[r | {"duration": 1 + n % 9} for n, r in enumerate(each)] for each in inputs]
        trials.append(functools.partial(plan, timed))
    rounds = [[seconds(trial) for trial in trials] for _ in range(ROUNDS)]
    core, small, large = map(min, zip(*rounds, strict=True))
    print(f"{LARGE:,} tasks, {WORKERS} workers: {large:.2f} s")
    print(f"{large / core:.1f} times as long as schedule")
    print(f"{large / small * LARGE / SMALL:.1f} times as long as {SMALL:,} tasks")


if __name__ == "__main__":
    main()

"""Plan a file of tasks for several workers. Nothing is ever run."""

import argparse
import heapq
import io
import json
import sys
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from scheduler import schedule

Record = dict[str, Any]  # {"id": "a", "priority": 0, "depends_on": [], "duration": 1}
Slot = dict[str, Any]  # {"id": "a", "worker": 1, "start": 0, "end": 1}

BAR, MOST_ROWS = 50, 40  # the chart's width in columns, and its height in tasks


def read_records(text: str, suffix: str) -> list[Any]:
    """Return the list of records in the text of a ".toml" or a ".json" file."""
    if suffix == ".toml":
        data = tomllib.loads(text)
        records = data.pop("task", None)
        if data:  # a mistyped [[tasks]] would otherwise be lost in silence
            raise ValueError(f"the file may have only [[task]] tables, but has {min(data)!r}")
        wanted = "a [[task]] table for each task"
    elif suffix == ".json":
        data = json.loads(text)
        records = data.get("tasks") if isinstance(data, dict) else data
        wanted = 'a list of tasks, or an object with that list under "tasks"'
    else:
        raise ValueError("the file's name must end in .toml or .json")
    if not isinstance(records, list):
        raise ValueError(f"the file must have {wanted}")
    return records


def ordered_tasks(records: list[Any]) -> list[Record]:
    """Return checked copies of the records, with all four fields, in the order of `schedule`."""
    tasks = []
    durations = []
    for index, record in enumerate(records):
        if not isinstance(record, dict):
            raise ValueError(f"tasks[{index}]: a task must be a table or an object, with an id")
        task = {"priority": 0, "depends_on": [], **record}
        duration = task.pop("duration", 1)  # the core would refuse it as an unknown field
        if type(duration) is not int or duration < 1:  # isinstance would let true through
            name = task.get("id")
            raise ValueError(f"tasks[{index}] ({name!r}): duration must be a whole number above 0")
        tasks.append(task)
        durations.append(duration)

    order = schedule(tasks)
    by_id = {}
    for task, duration in zip(tasks, durations, strict=True):
        task["duration"] = duration
        by_id[task["id"]] = task
    return [by_id[name] for name in order]


def earliest_starts(tasks: list[Record]) -> dict[str, int]:
    """Return when each task could start, if there were always a free worker."""
    starts: dict[str, int] = {}
    ends: dict[str, int] = {}
    for task in tasks:  # each comes after its dependencies, so their ends are known
        start = 0
        for other in task["depends_on"]:
            start = max(start, ends[other])
        starts[task["id"]] = start
        ends[task["id"]] = start + task["duration"]
    return starts


def critical_path(tasks: list[Record]) -> list[str]:
    """Return the ids on a longest chain of dependencies, from its first task to its last."""
    starts = earliest_starts(tasks)
    by_id = {task["id"]: task for task in tasks}
    path = []
    candidates = list(by_id)
    while candidates:  # walk backwards, always to the task that ends last
        last = max(candidates, key=lambda name: starts[name] + by_id[name]["duration"])
        path.append(last)
        candidates = by_id[last]["depends_on"]
    return path[::-1]


def make_plan(tasks: list[Record], workers: int) -> list[Slot]:
    """Return a slot for each task, in the order in which the tasks are given out."""
    remaining = {task["id"]: len(task["depends_on"]) for task in tasks}
    dependents: dict[str, list[Record]] = {task["id"]: [] for task in tasks}
    for task in tasks:
        for other in task["depends_on"]:
            dependents[other].append(task)

    ready = [(t["priority"], t["id"], t["duration"]) for t in tasks if not t["depends_on"]]
    heapq.heapify(ready)
    free = list(range(1, min(workers, len(tasks)) + 1))  # a sorted list is already a heap
    running: list[tuple[int, int, str]] = []  # a heap of (end, worker, id)
    plan = []
    now = 0
    while ready or running:
        while ready and free:
            _, name, duration = heapq.heappop(ready)
            worker = heapq.heappop(free)
            heapq.heappush(running, (now + duration, worker, name))
            plan.append({"id": name, "worker": worker, "start": now, "end": now + duration})

        now = running[0][0]  # nothing can change before the next task ends
        while running and running[0][0] == now:
            _, worker, name = heapq.heappop(running)
            heapq.heappush(free, worker)
            for task in dependents[name]:
                remaining[task["id"]] -= 1
                if remaining[task["id"]] == 0:
                    heapq.heappush(ready, (task["priority"], task["id"], task["duration"]))
    return plan


def gantt(plan: list[Slot]) -> list[str]:
    """Return the lines of the chart."""
    shown = plan[:MOST_ROWS]
    last_end = max([slot["end"] for slot in shown], default=0)
    lines = []
    for slot in shown:
        left = slot["start"] * BAR // last_end
        right = slot["end"] * BAR // last_end
        bar = " " * left + "#" * max(1, right - left)
        lines.append(f"{label(slot)} |{bar.ljust(BAR)}|")
    if len(plan) > MOST_ROWS:
        lines.append(f"... and {len(plan) - MOST_ROWS} more")
    return lines


def main(arguments: list[str]) -> int:
    """Run the command, and return its exit status."""
    parser = argparse.ArgumentParser(description="Plan a file of tasks for several workers.")
    parser.add_argument("file", type=Path, help="the tasks, in TOML or JSON")
    parser.add_argument("--workers", type=int, default=1, metavar="N", help="default: 1")
    parser.add_argument("--json", action="store_true", help="print the plan for a program to read")
    options = parser.parse_args(arguments)
    try:
        if options.workers < 1:
            raise ValueError(f"--workers must be 1 or more, not {options.workers}")
        tasks = load(options.file)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        print(f"error: {options.file}: {cause}", file=sys.stderr)
        return 2

    plan = make_plan(tasks, options.workers)
    if options.json:
        result = {"finish": finish_of(plan), "critical_path": critical_path(tasks), "plan": plan}
        print(json.dumps(result))
    else:
        print_report(tasks, plan)
    return 0


# The rest is already written.


def load(path: Path) -> list[Record]:
    """Read a file, and return its checked tasks. Raise OSError or ValueError if that fails."""
    text = path.read_text(encoding="utf-8-sig")  # -sig drops the mark that Notepad puts first
    try:
        return ordered_tasks(read_records(text, path.suffix.lower()))
    except RecursionError:
        raise ValueError("the file is nested too deeply") from None


def finish_of(plan: list[Slot]) -> int:
    """Return when the last task ends."""
    return max([slot["end"] for slot in plan], default=0)


def label(slot: Slot) -> str:
    """Return the worker and the start of the id, in exactly 24 columns."""
    text = ""
    room = 24
    for letter in f"w{slot['worker']:<3}{slot['id']}":
        width = 2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1
        if width > room:
            break
        text += letter if letter.isprintable() else "?"
        room -= width
    return text + " " * room


def print_report(tasks: list[Record], plan: list[Slot]) -> None:
    """Print a summary, and then the chart."""
    path = critical_path(tasks)
    durations = {task["id"]: task["duration"] for task in tasks}
    length = sum(durations[name] for name in path)
    names = " -> ".join(repr(name)[1:-1] for name in path[:20])  # repr shows a line break as \n
    print(f"Tasks: {len(tasks)}. The plan ends at {finish_of(plan)}.")
    line = f"Critical path ({length} long): {names}"
    print(line if len(line) <= 80 and len(path) <= 20 else line[:76] + " ...")
    for line in gantt(plan):
        print(line)


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # some terminals cannot show every letter
    sys.exit(main(sys.argv[1:]))

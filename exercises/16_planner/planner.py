"""Plan a file of tasks for several workers. README.md has the contract."""

import argparse
import heapq
import io
import json
import sys
import tomllib
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

from scheduler import schedule

Record = dict[str, Any]  # {"id": "a", "priority": 0, "depends_on": [], "duration": 1}
Slot = dict[str, Any]  # {"id": "a", "worker": 1, "start": 0, "end": 1}

BAR, MOST_ROWS = 50, 40  # the chart's width in columns, and its height in tasks


def read_records(text: str, suffix: str) -> list[Any]:
    """Return the list of records in the text of a ".toml" or a ".json" file."""
    # TODO: task 1
    raise NotImplementedError


def ordered_tasks(records: list[Any]) -> list[Record]:
    """Return checked copies of the records, with all four fields, in the order of `schedule`."""
    # TODO: task 1
    raise NotImplementedError


def earliest_starts(tasks: list[Record]) -> dict[str, int]:
    """Return when each task could start, if there were always a free worker."""
    # TODO: task 2
    raise NotImplementedError


def critical_path(tasks: list[Record]) -> list[str]:
    """Return the ids on a longest chain of dependencies, from its first task to its last."""
    # TODO: task 2
    raise NotImplementedError


def make_plan(tasks: list[Record], workers: int) -> list[Slot]:
    """Return a slot for each task, in the order in which the tasks are given out."""
    # TODO: task 3
    raise NotImplementedError


def gantt(plan: list[Slot]) -> list[str]:
    """Return the lines of the chart."""
    # TODO: task 4
    raise NotImplementedError


def main(arguments: list[str]) -> int:
    """Run the command, and return its exit status."""
    # TODO: task 5
    raise NotImplementedError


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


def _preview(arguments: list[str]) -> None:
    """Until `main` is written, show what the finished tasks can do, for two workers."""
    try:
        tasks = load(Path(arguments[0] if arguments else "dinner.toml"))
        print("Order:", [task["id"] for task in tasks])
        print("Earliest starts:", earliest_starts(tasks))
        print("Critical path:", critical_path(tasks))
        for slot in make_plan(tasks, 2):
            print(slot)
        print("\n".join(gantt(make_plan(tasks, 2))))
    except NotImplementedError:
        pass
    print("(This is a preview with two workers. It shows more as you finish tasks 1 to 5.)")


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # some terminals cannot show every letter
    with suppress(NotImplementedError):
        sys.exit(main(sys.argv[1:]))
    _preview(sys.argv[1:])

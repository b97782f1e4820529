"""Put named nodes in dependency order, with a plain queue. README.md has the contract."""

import sys
from collections import deque
from collections.abc import Mapping

from scheduler import ScheduleCycleError, ScheduleInputError, Task, build_graph


class MalformedNodeError(ScheduleInputError):
    """The collection, or one of its records, has the wrong shape."""


class DuplicateNodeError(ScheduleInputError):
    """Two nodes have the same name."""


class UnknownDependencyError(ScheduleInputError):
    """A node depends on a name that no node has."""


def sort_nodes(nodes: object) -> list[str]:
    """Return the names: the roots in input order, then the others as they are released."""
    # TODO: tasks 1 to 5
    raise NotImplementedError


DEMO_NODES = [
    {"name": "publish", "dependencies": ["index", "thumbnails"]},
    {"name": "thumbnails", "dependencies": ["fetch"]},
    {"name": "index", "dependencies": ["fetch", "settings"]},
    {"name": "settings", "dependencies": None},
    {"name": "fetch"},
]
DEMO_FAULTS: list[list[object]] = [
    [{"name": "fetch"}],
    [{"name": "notify", "dependencies": ["upload"]}],
    [{"name": "hen", "dependencies": ["egg"]}, {"name": "egg", "dependencies": ["hen"]}],
    [{"name": "notify", "dependencies": "publish"}],
]

if __name__ == "__main__":
    if len(sys.argv) > 1:
        print("This demo takes no arguments. To run a file, use demo.py.", file=sys.stderr)
        sys.exit(2)
    print(" -> ".join(sort_nodes(DEMO_NODES)))
    for extra in DEMO_FAULTS:
        try:
            sort_nodes([*DEMO_NODES, *extra])
        except ScheduleInputError as error:
            print(f"{type(error).__name__}: {error}")

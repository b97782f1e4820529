"""Put named nodes in dependency order, with a plain queue."""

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
    # build_graph keeps input order, both in `remaining` and in each list of dependents.
    remaining, dependents = build_graph(_read_nodes(nodes))
    queue = deque(name for name, count in remaining.items() if count == 0)
    order: list[str] = []
    while queue:
        name = queue.popleft()
        order.append(name)
        for dependent in dependents[name]:
            remaining[dependent] -= 1
            if remaining[dependent] == 0:
                queue.append(dependent)
    # Every other fault has been ruled out, so only a cycle can leave a node waiting.
    if len(order) != len(remaining):
        raise ScheduleCycleError(name for name, count in remaining.items() if count > 0)
    return order


def _read_nodes(nodes: object) -> dict[str, Task]:
    if not isinstance(nodes, list | tuple):
        raise MalformedNodeError(f"nodes must be a list or a tuple, found {_describe(nodes)}")
    by_name: dict[str, Task] = {}
    for index, record in enumerate(nodes):
        node = _read_node(record, index)
        if node.task_id in by_name:
            raise DuplicateNodeError(f"nodes[{index}]: an earlier node is named {node.task_id!r}")
        by_name[node.task_id] = node
    # A second pass, because a node may depend on one that is listed after it.
    for name, node in by_name.items():
        for other in node.depends_on:
            if other not in by_name:
                raise UnknownDependencyError(f"{name!r} depends on {other!r}, which is no node")
    return by_name


def _read_node(record: object, index: int) -> Task:
    if not isinstance(record, Mapping):
        raise _malformed(index, "a node must be a mapping", record)
    name, dependencies = record.get("name"), record.get("dependencies")
    if not isinstance(name, str) or not name:
        raise _malformed(index, "name must be a non-empty str", name)
    if dependencies is None:  # `or ()` would let 0 and "" through as well
        dependencies = ()
    if not isinstance(dependencies, list | tuple):
        raise _malformed(index, "dependencies must be a list, a tuple or None", dependencies)
    for other in dependencies:
        if not isinstance(other, str) or not other:
            raise _malformed(index, "each of the dependencies must be a non-empty str", other)
    # A repeat may stay: build_graph counts it twice, and it is counted down twice.
    return Task(name, priority=0, depends_on=tuple(dependencies))


def _malformed(index: int, rule: str, found: object) -> MalformedNodeError:
    return MalformedNodeError(f"nodes[{index}]: {rule}, found {_describe(found)}")


def _describe(value: object) -> str:
    return repr(value) if value is None or isinstance(value, str) else type(value).__name__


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

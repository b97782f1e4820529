"""Another right answer: each node crosses names off a set, and the order is its own queue."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from scheduler import ScheduleCycleError, ScheduleInputError


class MalformedNodeError(ScheduleInputError):
    """The collection, or one of its records, has the wrong shape."""


class DuplicateNodeError(ScheduleInputError):
    """Two nodes have the same name."""


class UnknownDependencyError(ScheduleInputError):
    """A node depends on a name that no node has."""


def sort_nodes(nodes: object) -> list[str]:
    """Return the names: the roots in input order, then the others as they are released."""
    if not isinstance(nodes, list | tuple):
        raise MalformedNodeError("give a list or a tuple of nodes")
    pairs = [_pair(record, index) for index, record in enumerate(nodes)]
    waiting = dict(pairs)
    for name, count in Counter(name for name, _ in pairs).items():
        if count > 1:
            raise DuplicateNodeError(f"{count} nodes are called {name}")
    dependents = defaultdict(list)
    for name, others in pairs:
        for other in others:
            dependents[other].append(name)
    if unknown := dependents.keys() - waiting.keys():
        raise UnknownDependencyError(f"no such nodes: {sorted(unknown)}")

    order = [name for name, others in pairs if not others]
    for name in order:  # the list grows as the loop goes on
        for dependent in dependents[name]:
            waiting[dependent].remove(name)
            if not waiting[dependent]:
                order.append(dependent)
    if blocked := waiting.keys() - order:
        raise ScheduleCycleError(blocked)
    return order


def _pair(record: object, index: int) -> tuple[str, set[str]]:
    if isinstance(record, Mapping):
        name, others = record.get("name"), record.get("dependencies")
        others = [] if others is None else others
        if isinstance(others, list | tuple) and all(
            isinstance(text, str) and text for text in [name, *others]
        ):
            return str(name), set(others)
    raise MalformedNodeError(f"record {index} needs a name, and may have a list of names")

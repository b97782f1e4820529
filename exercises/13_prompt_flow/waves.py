"""Check a graph of nodes and edges, and cut it into layers that can run side by side.

README.md has the contract.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

Nodes = Sequence[Mapping[str, Any]]  # each is {"id": ..., "inputs": {name: template}}
Edges = Sequence[Sequence[str]]  # each is (source, target): the target waits for the source


class Problem(NamedTuple):
    kind: str  # malformed, duplicate_id, unknown_source, unknown_target or blocked_by_cycle
    subject: str  # an id; for malformed, a sentence
    edge: int | None = None  # for an unknown end, its edge's position

    def __str__(self) -> str:
        place = "" if self.edge is None else f" in edges[{self.edge}]"
        return f"{self.kind.replace('_', ' ')}{place}: {self.subject}"


class GraphError(ValueError):
    """The graph cannot run. `problems` has every reason, and the message the first ten."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)  # pickle and copy rebuild it from these arguments

    def __str__(self) -> str:
        more = f"; and {len(self.problems) - 10} more" if len(self.problems) > 10 else ""
        return "; ".join(map(str, self.problems[:10])) + more


def layers(nodes: Nodes, edges: Edges) -> list[list[str]]:
    """Return the ids, layer by layer: a -> b and a -> c give [[a], [b, c]]."""
    # TODO: task 1; in task 2, raise GraphError for a graph with problems
    raise NotImplementedError


def find_problems(nodes: Nodes, edges: Edges) -> list[Problem]:
    """Return all that is wrong with the graph: a -> a gives one blocked_by_cycle."""
    # TODO: task 2
    raise NotImplementedError


# The rest is supplied.


def shape_problems(nodes: object, edges: object) -> list[Problem]:
    """Return a malformed problem for each part that does not have the right type."""
    return [Problem("malformed", fault) for fault in (*_node_faults(nodes), *_edge_faults(edges))]


def _node_faults(nodes: object) -> Iterator[str]:
    if not isinstance(nodes, list | tuple):
        yield f"nodes must be a list or a tuple, found {type(nodes).__name__}"
        return
    for position, node in enumerate(nodes):
        if not isinstance(node, Mapping):
            yield f"nodes[{position}] must be a mapping, found {type(node).__name__}"
        elif not isinstance(node.get("id"), str) or not node["id"]:
            yield f"nodes[{position}] needs an id that is a non-empty str"
        elif unknown := [field for field in node if field not in ("id", "inputs")]:
            yield f"nodes[{position}] has the unknown field {unknown[0]!r}"
        elif "inputs" in node and not _maps_text_to_text(node["inputs"]):
            yield f"nodes[{position}] needs inputs that map each name to a template, both str"


def _edge_faults(edges: object) -> Iterator[str]:
    if not isinstance(edges, list | tuple):
        yield f"edges must be a list or a tuple, found {type(edges).__name__}"
        return
    for position, edge in enumerate(edges):
        match edge:
            case [str(), str()]:  # a sequence pattern never matches a str such as "ab"
                pass
            case _:
                yield f"edges[{position}] must be a pair of ids: (source, target)"


def _maps_text_to_text(inputs: object) -> bool:
    return isinstance(inputs, Mapping) and all(
        isinstance(name, str) and isinstance(template, str) for name, template in inputs.items()
    )

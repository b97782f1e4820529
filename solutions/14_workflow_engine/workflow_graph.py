"""Turn a JSON-shaped config into a checked graph. README.md has the contract."""

import json
import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from scheduler import ScheduleCycleError, schedule

SCOPES = ("input", "system", "environment", "session")
MAX_DEPTH = 50


class ConfigError(ValueError):
    """The workflow cannot be run as it was given."""


class Edge(NamedTuple):
    source: str
    handle: str | None = None  # None: taken whenever the source succeeds


@dataclass(frozen=True)
class Node:
    id: str
    type: str
    config: dict[str, Any]
    depends_on: tuple[Edge, ...]
    retries: int


@dataclass(frozen=True)
class Graph:
    nodes: dict[str, Node]
    successors: dict[str, list[str]]  # the nodes that wait for this one, each once
    predecessors: dict[str, list[str]]  # the nodes that this one waits for, each once

    def matrix(self) -> list[list[int]]:
        """Row i, column j is 1 if node j waits for node i: `a b:a` gives [[0, 1], [0, 0]]."""
        rows = [set(self.successors[source]) for source in self.nodes]
        return [[int(target in row) for target in self.nodes] for row in rows]


def load_graph(config: object) -> Graph:
    """Check the config as a whole, and link its nodes in both directions."""
    nodes: dict[str, Node] = {}
    for node in parse_nodes(config):
        if node.id in nodes:
            raise ConfigError(f"two nodes have the id {node.id!r}")
        nodes[node.id] = node

    graph = Graph(nodes, {name: [] for name in nodes}, {name: [] for name in nodes})
    for node in nodes.values():
        # Two handles of one branch are two edges, but only one node to wait for.
        for source in dict.fromkeys(edge.source for edge in node.depends_on):
            if source not in nodes:
                raise ConfigError(f"node {node.id!r} depends on the unknown node {source!r}")
            if source == node.id:
                raise ConfigError(f"node {node.id!r} depends on itself")
            graph.successors[source].append(node.id)
            graph.predecessors[node.id].append(source)

    tasks = [{"id": n, "priority": 0, "depends_on": graph.predecessors[n]} for n in nodes]
    try:
        schedule(tasks)
    except ScheduleCycleError as error:
        raise ConfigError(f"node {_cycle_member(graph, error.blocked)!r} is on a cycle") from error
    return graph


def _cycle_member(graph: Graph, blocked: tuple[str, ...]) -> str:
    """Each blocked node waits for another, so walking back must come round to a cycle."""
    stuck, seen = set(blocked), set()
    name = blocked[0]
    while name not in seen:
        seen.add(name)
        name = next(source for source in graph.predecessors[name] if source in stuck)
    return name


def parse_nodes(config: object) -> list[Node]:
    """Check the shape of each node on its own. The nodes share nothing with the config."""
    try:
        copy = json_copy(config)
    except ValueError as error:
        raise ConfigError(f"the config is not plain JSON: {error}") from None
    match copy:
        case {"nodes": list(nodes), **others} if not others:
            return [_parse_node(raw, f"nodes[{index}]") for index, raw in enumerate(nodes)]
    raise ConfigError("the config must be a dict with one field, 'nodes', which is a list")


def json_copy(value: object, depth: int = 0) -> Any:
    """Copy a value, or raise ValueError unless JSON would give it back just as it is."""
    if depth > MAX_DEPTH:
        raise ValueError(f"it contains itself, or is nested more than {MAX_DEPTH} deep")
    if isinstance(value, dict):
        if not all(isinstance(key, str) for key in value):
            raise ValueError("it has a key that is not a str")
        return {key: json_copy(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [json_copy(item, depth + 1) for item in value]
    if value is not None and type(value) not in (str, bool, int, float):
        raise ValueError(f"it holds a value of type {type(value).__name__}")
    if isinstance(value, int | float):
        json.dumps(value, allow_nan=False)  # refuses nan, infinity and an int too long to write
    return value


def _parse_node(raw: object, place: str) -> Node:
    if not isinstance(raw, dict):
        raise ConfigError(f"{place} must be a dict, found {type(raw).__name__}")
    fields: dict[str, Any]
    fields = {"id": None, "type": None, "config": {}, "depends_on": [], "retries": 0, **raw}
    kinds = {"id": str, "type": str, "config": dict, "depends_on": list, "retries": int}
    for field, value in fields.items():
        if field not in kinds:
            raise ConfigError(f"{place} has the unknown field {field!r}")
        if type(value) is not kinds[field]:
            kind = kinds[field].__name__
            raise ConfigError(f"{place} needs a field {field!r} of type {kind}, not {value!r:.40}")
    name = fields["id"]
    if not re.fullmatch(r"[\w-]+", name) or name in SCOPES:
        raise ConfigError(f"{place}: an id is letters, digits, _ and -, and no scope: {name!r}")
    if fields["retries"] < 0:
        raise ConfigError(f"{place}: retries must not be negative")
    edges = tuple(_parse_edge(edge, place) for edge in fields["depends_on"])
    return Node(name, fields["type"], fields["config"], edges, fields["retries"])


def _parse_edge(raw: object, place: str) -> Edge:
    match raw:
        case str(source):
            return Edge(source)
        case {"node": str(source), "handle": str(handle), **others} if not others:
            return Edge(source, handle)
    raise ConfigError(
        f"{place}: depends_on holds ids and {{'node': id, 'handle': str}}, not {raw!r:.60}"
    )

"""The rules and bad configs for test_workflow_graph.py, and the checks of a Graph."""

from collections.abc import Mapping

import workflow_graph

from checks.workflow_rules import NAME_THE_FAULT, NO_RECURSION, broken
from checks.workflow_shapes import chain, edges_of, workflow
from exercises._kata.testing import Call, Typed
from exercises._kata.testing.calls import listeners, same, shown
from exercises._kata.testing.errors import MUST_RETURN, with_clue
from exercises._kata.testing.threads import Racer

A_GRAPH = "load_graph returns a Graph."
NODE_ORDER = "A Graph's `nodes` has every id, in the config's order."
NODE_VALUES = "A Graph's `nodes` maps each id to the Node that parse_nodes returns."
EVERY_ID = "`predecessors` and `successors` each map every id to a list."
NO_REPEATS = "No list in `predecessors` or `successors` has an id twice."
MEMBERS = {
    "predecessors": "A node's `predecessors` are the nodes that it depends on.",
    "successors": "A node's `successors` are the nodes that depend on it.",
}
ORDER = {
    "predecessors": "A node's `predecessors` are in the order of its `depends_on`.",
    "successors": "A node's `successors` are in the config's order.",
}
MATRIX = "In matrix(), row i, column j is 1 if node j depends on node i, and 0 if not."
FRESH = "load_graph keeps nothing from one call to the next."
DUPLICATE = "load_graph raises ConfigError if two nodes have the same id."
UNKNOWN = "load_graph raises ConfigError for an edge from a node that does not exist."
SELF = "load_graph raises ConfigError for a node that depends on itself."
CYCLE = "load_graph raises ConfigError for a cycle."
ON_THE_CYCLE = "For a cycle, the ConfigError's message names a node that is on the cycle."
MALFORMED = "load_graph raises ConfigError for a config that parse_nodes refuses."

# One node, and the word that its error must name.
BAD_NODES = [
    ("'a'", "nodes[0]"),
    ("{'type': 't'}", "id"),
    ("{'id': 'a'}", "type"),
    ("{'id': 7, 'type': 't'}", "id"),
    ("{'id': '', 'type': 't'}", "id"),
    ("{'id': 'a.b', 'type': 't'}", "a.b"),
    ("{'id': 'session', 'type': 't'}", "session"),
    ("{'id': 'a', 'type': 't', 'colour': 1}", "colour"),
    ("{'id': 'a', 'type': 't', 'config': []}", "config"),
    ("{'id': 'a', 'type': 't', 'config': {'x': [{1}]}}", "set"),
    ("{'id': 'a', 'type': 't', 'config': {1: 2}}", "key"),
    ("{'id': 'a', 'type': 't', 'config': {'x': 1e999}}", "JSON"),
    ("{'id': 'a', 'type': 't', 'retries': -1}", "retries"),
    ("{'id': 'a', 'type': 't', 'retries': True}", "retries"),
    ("{'id': 'a', 'type': 't', 'depends_on': 'b'}", "depends_on"),
    ("{'id': 'a', 'type': 't', 'depends_on': [{'node': 'b'}]}", "depends_on"),
    (
        "{'id': 'a', 'type': 't', 'depends_on': [{'node': 'b', 'handle': 'h', 'x': 1}]}",
        "depends_on",
    ),
]


def config_of(graph):
    words = [f"{node.id}:{'+'.join(node.depends_on)}".replace(" ", "_") for node in graph]
    return workflow(" ".join(words))


def load(config):
    """Call load_graph. A failure shows each node of a well-formed config on its own line."""
    if not isinstance(config, Typed):
        nodes = "".join(f"    {node!r},\n" for node in config["nodes"])
        config = Typed(f"{{'nodes': [\n{nodes}]}}")
    call = Call(workflow_graph.load_graph, config)
    if isinstance(call.error, RecursionError) and "1500" in config:
        call.fail(NO_RECURSION)
    return call


def check_links(config):
    call = load(config)
    needs = {node["id"]: [source for source, _ in edges_of(node)] for node in config["nodes"]}
    predecessors = {name: list(dict.fromkeys(needs[name])) for name in needs}
    if call.error and predecessors != needs:
        plain = [node | {"depends_on": predecessors[node["id"]]} for node in config["nodes"]]
        clue = "Your code accepts this config if no two edges join the same two nodes."
        call.require(load({"nodes": plain}).error, with_clue(MUST_RETURN, clue))
    graph = call.result
    call.require(isinstance(graph, workflow_graph.Graph), A_GRAPH)
    ids = list(graph.nodes) if isinstance(graph.nodes, Mapping) else graph.nodes
    here = f"It must be a dict with the keys {list(needs)}, but it has {shown(ids)}."
    call.require(isinstance(graph.nodes, Mapping) and ids == list(needs), broken(NODE_ORDER, here))
    check_lists(call, "predecessors", predecessors)
    check_lists(
        call, "successors", {name: [n for n in needs if name in needs[n]] for name in needs}
    )
    matrix = Call(graph.matrix)
    matrix.text = f"{call.text}.matrix()"
    matrix.expect([[int(row in needs[column]) for column in needs] for row in needs], MATRIX)
    call.kept_input()


def check_lists(call, field, expected):
    """Check the shape, then the members, and then the order."""
    found = getattr(call.result, field)
    has_all = isinstance(found, Mapping) and set(found) == set(expected)
    if not has_all or not all(isinstance(ids, list) for ids in found.values()):
        call.fail(broken(EVERY_ID, f"`{field}` must be {expected}, but it is {shown(found)}."))
    for name, ids in expected.items():
        if same(found[name], ids):
            continue
        if any(other not in found[name] for other in ids) or any(n not in ids for n in found[name]):
            rule = MEMBERS[field]
        else:
            rule = NO_REPEATS if len(found[name]) > len(ids) else ORDER[field]
        here = f"{field}[{name!r}] must be {ids}, but it is {shown(found[name])}."
        call.fail(broken(rule, here))


def refused(config, rule, word=""):
    call = load(config)
    error = call.refused(workflow_graph.ConfigError, rule)
    naming = ON_THE_CYCLE if rule in (CYCLE, SELF) else NAME_THE_FAULT
    call.require(word in str(error), broken(naming, f"Here, it must contain {word!r}."))
    call.kept_input()


def load_on_a_thread(text):
    """check_growth counts the lines on new threads. The other tests judge what comes back."""
    config = workflow(text)
    for listener in listeners:
        listener(f"load_graph, with {len(config['nodes'])} nodes: {shown(config)}")
    thread = Racer(lambda: workflow_graph.load_graph(config))
    thread.start()
    thread.finish()


def backwards(size):
    return " ".join(reversed(chain(size).split()))


def ring(size):
    return " ".join(f"n{n}:n{(n + 1) % size}" for n in range(size))


def tail_of_a_cycle(size):
    """A chain that only waits for a cycle. The cycle comes last, by place and by id."""
    return backwards(size).removesuffix("n0") + "n0:x x:y y:x"

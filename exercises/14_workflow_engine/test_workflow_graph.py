"""Tests for workflow_graph.py. They ask for nothing that README.md does not state."""

import sys
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import workflow_graph
from given_trial import edges_of, workflow
from given_workflow_shapes import usual_recursion_limit

from exercises._kata.graphs import for_all, random_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed, rules
from exercises._kata.testing.calls import same
from exercises._kata.testing.errors import Broken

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


def check_links(config):
    call = Call(workflow_graph.load_graph, config)
    needs = {node["id"]: [source for source, _ in edges_of(node)] for node in config["nodes"]}
    if any(len(set(sources)) < len(sources) for sources in needs.values()):
        rule = "This config is valid. Several edges from the same node give one predecessor."
        call.require(call.error is None, rule)
    graph = call.result
    call.require(isinstance(graph, workflow_graph.Graph), "The result must be a Graph.")
    call.require(list(graph.nodes) == list(needs), "`nodes` has every id, in the config's order.")
    for field, expected in [
        ("predecessors", {name: list(dict.fromkeys(needs[name])) for name in needs}),
        ("successors", {name: [n for n in needs if name in needs[n]] for name in needs}),
    ]:
        found = getattr(graph, field)
        call.require(
            same(found, expected),
            Broken(
                f"`{field}` lists each node once, in order: it must be {expected}, not {found}.",
                f"`{field}` lists each node once, in order.",
            ),
        )
    matrix = [[int(row in needs[column]) for column in needs] for row in needs]
    call.require(
        same(graph.matrix(), matrix),
        Broken(
            f"Row i, column j is 1 if j waits for i: matrix() must be {matrix}, "
            f"not {graph.matrix()}.",
            "Row i, column j is 1 if j waits for i.",
        ),
    )
    call.kept_input()


def refused(config, rule, word=""):
    call = Call(workflow_graph.load_graph, config)
    error = call.refused(workflow_graph.ConfigError, rule)
    call.require(word in str(error), Broken(f"{rule} The message must contain {word!r}.", rule))
    call.kept_input()


class Task1Graph(ExerciseTask):
    title = "Load the graph"
    points = 1

    def test_examples(self):
        for text in ["a b:a", "", "d:c+b b:a c:a a", "a b:a.yes+a.no c:a+a"]:
            check_links(workflow(text))
        check_links(workflow("z b y:b+z+b.yes a:z"))  # repeats that are apart, and no sorting
        check_links(workflow("a A:a 10:A 9:10+a é-_:9"))  # a and A are two nodes

    def test_nodes(self):
        first = {"id": "a", "type": "t"}
        edges = ["a", {"node": "a", "handle": "yes"}]
        second = {"id": "b", "type": "u", "config": {"n": [1]}, "depends_on": edges, "retries": 2}
        call = Call(workflow_graph.load_graph, {"nodes": [first, second]})
        expected = {
            "a": workflow_graph.Node("a", "t", {}, (), 0),
            "b": workflow_graph.Node("b", "u", {"n": [1]}, (("a", None), ("a", "yes")), 2),
        }
        call.require(call.result.nodes == expected, "`nodes` holds what parse_nodes returns.")

    def test_generated(self):
        for_all(random_graphs(count=20), lambda graph: check_links(config_of(graph)))

    def test_bad_links(self):
        refused(workflow("twin b twin"), "No two nodes may share an id.", "twin")
        refused(workflow("a b:a+ghost"), "An edge must come from a node that exists.", "ghost")
        refused(workflow("a b:ghost.yes"), "An edge must come from a node that exists.", "ghost")

    def test_long_id(self):
        name = "Convert_the_uploaded_video_to_every_size_that_the_web_site_and_the_phone_app_need"
        for text, rule in [
            ("X X", "No two nodes may share an id."),
            ("a:X", "An edge must come from a node that exists."),
            ("X:X", "A node that depends on itself is a cycle."),
            ("X1:X2 X2:X1", "A cycle is refused."),
        ]:
            refused(workflow(text.replace("X", name)), rule, name)

    def test_cycles(self):
        def check(graph):
            if rules.stuck(graph):
                refused(config_of(graph), "A cycle is refused, even if other nodes could run.")

        refused(workflow("a loop1:loop2 loop2:loop1"), "A cycle is refused.", "loop")
        refused(workflow("a loop:loop"), "A node that depends on itself is a cycle.", "loop")
        refused(workflow("a loop1:a+loop2.no loop2:loop1"), "Handles form cycles too.", "loop")
        refused(workflow("a:loop loop:loop z:loop"), "a and z only wait for the cycle.", "loop")
        config = workflow("a:loop1 b:loop2 loop1:loop2 loop2:loop1 c:b loop3:c+loop4 loop4:loop3")
        refused(config, "b and c lie between two cycles, and are on neither.", "loop")
        for waiting in [1, 12]:
            tails = " ".join(f"a{number}:loop1" for number in range(waiting))
            config = workflow(f"{tails} loop1:root+loop2 loop2:loop1 root z:loop2")
            refused(config, "Name loop1 or loop2: no other node is on the cycle.", "loop")
        for_all(random_graphs(cycles=True, count=15), check)

    def test_malformed(self):
        rule = "A malformed config is refused. parse_nodes checks this."
        for source in ["None", "[]", "{}", "{'nodes': {}}", "{'nodes': [], 'edges': []}"]:
            refused(Typed(source), rule, "nodes")
        for source, word in BAD_NODES:
            refused(Typed(f"{{'nodes': [{source}, {{'id': 'b', 'type': 't'}}]}}"), rule, word)

    def test_long_chain(self):
        for order in ["range(1500)", "reversed(range(1500))"]:
            node = "{'id': f'n{n}', 'type': 't', 'depends_on': [f'n{n - 1}'] if n else []}"
            config = Typed(f"{{'nodes': [{node} for n in {order}]}}")
            with usual_recursion_limit():
                call = Call(workflow_graph.load_graph, config)
            call.require(len(call.result.nodes) == 1500, "`nodes` has every node.")

    def test_long_cycle(self):
        node = "{'id': f'loop{n}', 'type': 't', 'depends_on': [f'loop{(n + 1) % 1500}']}"
        config = Typed(f"{{'nodes': [{node} for n in range(1500)]}}")
        with usual_recursion_limit():
            refused(config, "A cycle of any length is refused. Find it without recursion.", "loop")

"""Tests for waves.py. They ask for nothing that README.md does not state."""

import math
import random
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import waves

from exercises._kata.graphs import SEED, Node, for_all, random_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed, rules
from exercises._kata.testing.calls import shown
from exercises._kata.testing.errors import Broken
from exercises._kata.testing.growth import CountedStr, near_linear


def dense(size, extra_edges=()):
    """An edge for each pair of nodes. It is the number of edges that grows as the size does."""
    ids = range(math.isqrt(8 * size))
    return ids, [*combinations(ids, 2), *extra_edges]


# The ids and the edges for a size, as numbers.
VALID_SHAPES = {
    "a chain": lambda size: (range(size), [(n, n + 1) for n in range(size - 1)]),
    "a chain listed backwards": lambda size: (range(size), [(n + 1, n) for n in range(size - 1)]),
    "a fan out": lambda size: (range(size), [(0, n) for n in range(1, size)] * 2),
    "a fan in": lambda size: (range(size), [(n, 0) for n in range(1, size)]),
    "a dense graph": dense,
}
INVALID_SHAPES = {
    "a ring": lambda size: (range(size), [(n, (n + 1) % size) for n in range(size)]),
    "a dense graph behind a cycle": lambda size: dense(size, [(1, 0)]),
    "many cycles": lambda size: (range(size), [(n, size - 1 - n) for n in range(size)]),
    "ids that all come twice": lambda size: ([n // 2 for n in range(size)], []),
    "edges with an unknown end": lambda size: (range(size), [(n, size + n) for n in range(size)]),
}
LONG_NODES = Typed("[{'id': str(n)} for n in range(3000)]")
FORWARDS = Typed("[(str(n), str(n + 1)) for n in range(2999)]")
BACKWARDS = Typed("[(str(n + 1), str(n)) for n in range(2999)]")
# Pairs of different ids that careless code takes for one.
LOOKALIKES = [("a", "A"), ("a", " a "), ("1", "01"), ("ss", "ß"), ("x" * 90 + "1", "x" * 90 + "2")]
NOT_TWICE = "Is a list searched, or are all nodes or edges gone through again for each layer?"

RULES = {
    "duplicate_id": "An id that several nodes have is reported once.",
    "unknown_source": "Report each end of an edge that is not a node's id, with the edge's index.",
    "unknown_target": "Report each end of an edge that is not a node's id, with the edge's index.",
    "blocked_by_cycle": "Report each id that is on a cycle or waits for one, once, and no other. "
    "Do so even if there are other problems: leave out edges with an unknown end, "
    "and treat nodes with the same id as one node.",
}


def flow(ids, edges=""):
    """Nodes and edges from text: "abc" and "ab ac" give a -> b and a -> c."""
    return [{"id": name} for name in ids], [tuple(pair) for pair in edges.split()]


def shuffled_flow(graph, *, repeats=False):
    edges = [(source, node.id) for node in graph for source in node.depends_on]
    edges += edges[::2] if repeats else []
    random.Random(SEED).shuffle(edges)
    return [{"id": node.id} for node in graph], edges


def check_growth(function, shapes):
    def call(graph):
        return function(*graph)

    call.__name__ = function.__name__
    for shape, numbers in shapes.items():

        def make(size, numbers=numbers):
            ids, edges = numbers(size)
            nodes = [{"id": CountedStr(n)} for n in ids]
            return nodes, [(CountedStr(source), CountedStr(target)) for source, target in edges]

        near_linear(call, make, shape, NOT_TWICE)


def limit_recursion(test):
    test.addCleanup(sys.setrecursionlimit, sys.getrecursionlimit())
    sys.setrecursionlimit(1000)
    test.enterContext(mock.patch("sys.setrecursionlimit"))


def check_layers(nodes, edges):
    ids, pairs = [node["id"] for node in nodes], list(edges)
    call = Call(waves.layers, nodes, edges)
    found = call.result
    in_lists = isinstance(found, list) and all(rules.is_ids(layer) and layer for layer in found)
    call.require(in_lists, "Return a list of layers, each a non-empty list of ids.")
    placed = [name for layer in found for name in layer]
    call.require(sorted(placed) == sorted(ids), "Each node is in exactly one layer.")
    depth = {name: number for number, layer in enumerate(found) for name in layer}
    for name in ids:
        due = max((depth[source] + 1 for source, target in pairs if target == name), default=0)
        rule = "A node is in the layer just after its last source, or in the first if it has none."
        call.require(depth[name] == due, Broken(f"{name!r} is in the wrong layer. {rule}", rule))
    call.require(found[0] == sorted(found[0], key=ids.index), "The first layer is in input order.")

    def releasing_edge(name):
        into = [pair for pair in pairs if pair[1] == name]
        return max((placed.index(pair[0]), pairs.index(pair)) for pair in into)

    for layer in found[1:]:
        call.require(
            layer == sorted(layer, key=releasing_edge),
            Broken(
                f"{layer} is not in the order released. Go through the layer before it, and each "
                "node's edges in edge order, skipping repeats: "
                "a node is released by its last edge.",
                "A layer is in the order in which its nodes were released.",
            ),
        )
    call.kept_input()


def check_problems(nodes, edges):
    ids = [node["id"] for node in nodes]
    graph = [Node(name, 0, tuple(s for s, t in edges if t == name and s in ids)) for name in ids]
    due = {("duplicate_id", name, None) for name in ids if ids.count(name) > 1}
    due |= {("blocked_by_cycle", name, None) for name in rules.stuck(graph)}
    for position, edge in enumerate(edges):
        ends = zip(["unknown_source", "unknown_target"], edge, strict=True)
        due |= {(kind, name, position) for kind, name in ends if name not in ids}

    call = Call(waves.find_problems, nodes, edges)
    found = Counter(problems_of(call))
    for problem in sorted(due - set(found)):
        rule = RULES[problem[0]]
        call.fail(Broken(f"{waves.Problem(*problem)!r} is missing. {rule}", rule))
    for problem in found - Counter(due):
        call.fail(
            Broken(
                f"{problem!r} should not be in the list, or is there too often. "
                f"{RULES.get(problem.kind, 'Check its kind.')}",
                "Report only real problems, each once.",
            )
        )
    call.kept_input()
    if due:
        check_refusal(nodes, edges, found)


def problems_of(call):
    found = call.result
    is_list = isinstance(found, list) and all(isinstance(each, waves.Problem) for each in found)
    call.require(is_list, "Return a list of Problems, which is empty for a valid graph.")
    return found


def check_refusal(nodes, edges, problems):
    call = Call(waves.layers, nodes, edges)
    error = call.refused(waves.GraphError, "A graph with a problem has no layers.")
    rule = Broken(
        f"The error's `problems` are those of find_problems. Yours: {shown(error.problems)}",
        "The error's `problems` are those of find_problems.",
    )
    call.require(Counter(error.problems) == Counter(problems), rule)
    rule = "The error's message names its first problem's subject, as the supplied class does."
    call.require(error.problems[0].subject in str(error), rule)
    call.kept_input()


class Task1Layers(ExerciseTask):
    title = "Cut a graph into layers"
    points = 2
    seconds = 10

    def test_examples(self):
        for ids, edges, expected, rule in [
            ("abc", "ab ac", ["a", "bc"], "b and c both wait for a, and for nothing else."),
            ("", "", [], "No nodes give no layers."),
            ("bca", "", ["bca"], "The first layer is in input order."),
            ("abc", "ac ab bc", ["a", "b", "c"], "A node waits for all of its sources."),
            (
                "abc",
                "ac ab",
                ["a", "cb"],
                "Nodes released by one node go in the order of its edges.",
            ),
            ("abxy", "bx ay", ["ab", "yx"], "a is before b, so what a releases comes first."),
            ("abxy", "ax ay bx", ["ab", "yx"], "x is released by b, its last source."),
            ("ab", "ab ab", ["a", "b"], "A repeated edge counts only once."),
            ("abcd", "ac ac ac bd dc", ["ab", "d", "c"], "A repeated edge counts only once."),
            ("abc", "ab ac ab", ["a", "bc"], "Only an edge's first appearance decides the order."),
        ]:
            call = Call(waves.layers, *flow(ids, edges))
            call.require(call.error is None, f"This graph is valid. {rule}")
            call.expect([list(each) for each in expected], rule)

    def test_ids_are_compared_exactly(self):
        for one, other in LOOKALIKES:
            call = Call(waves.layers, [{"id": one}, {"id": other}], [(other, one)])
            rule = "These are two different ids. Use each id exactly as it is written."
            call.require(call.error is None, rule)
            call.expect([[other], [one]], rule)
        for glue in ["", "-", "->", ":", ",", " "]:
            ids = ["a", f"a{glue}b", f"b{glue}c", "c"]
            edges = [(ids[0], ids[2]), (ids[1], ids[3])]
            call = Call(waves.layers, [{"id": name} for name in ids], edges)
            rule = "These are two different edges, although their ids look alike when joined."
            call.expect([ids[:2], ids[2:]], rule)

    def test_input_is_kept(self):
        nodes = [{"id": "b", "inputs": {"q": "{{ a }}"}}, {"id": "c"}, {"id": "a"}]
        check_layers(nodes, [("c", "b"), ("a", "b"), ("c", "b")])

    def test_other_containers(self):
        nodes = Typed("(MappingProxyType({'id': 'b', 'inputs': {'x': ''}}), {'id': 'a'})")
        call = Call(waves.layers, nodes, (["a", "b"],))
        call.expect([["a"], ["b"]], "Tuples and lists are both valid, and so is any mapping.")

    def test_generated(self):
        for_all(random_graphs(), lambda graph: check_layers(*shuffled_flow(graph)))
        for_all(random_graphs(), lambda graph: check_layers(*shuffled_flow(graph, repeats=True)))

    def test_nothing_is_kept(self):
        first = Call(waves.layers, *flow("ab", "ab"))
        Call(waves.layers, *flow("ab", "ba")).expect([["b"], ["a"]], "Each call stands alone.")
        first.expect([["a"], ["b"]], "A later call changed this result. Build a new one each time.")

    def test_large_graphs(self):
        limit_recursion(self)
        check_growth(waves.layers, VALID_SHAPES)
        chain, rule = [[str(n)] for n in range(3000)], "A chain has a layer for each node."
        Call(waves.layers, LONG_NODES, FORWARDS).expect(chain, rule)
        Call(waves.layers, LONG_NODES, BACKWARDS).expect(chain[::-1], rule)


class Task2Problems(ExerciseTask):
    title = "Report every problem at once"
    points = 1
    seconds = 10

    def test_examples(self):
        for ids, edges in [
            ("aa", ""),
            ("", ""),
            ("abc", "ab ac bc ab"),
            ("aaab", "ab"),
            ("a", "xa"),
            ("a", "ax"),
            ("", "xy"),
            ("a", "xx ax ax"),
            ("a", "ax xa"),
            ("a", "aa"),
            ("abcd", "ab ba bc da"),
            ("aabcd", "ab ba xc dy"),
            ("abab", ""),
            ("aab", "aa ab"),
            ("ab", "ab ab ax"),
            ("ab", "xa ab"),
            ("abcde", "aa ab bc cd de"),
            ("abcdef", "ab ba cd dc ee"),
            ("abcdefghijkl" * 2, "xy " * 12),
        ]:
            check_problems(*flow(ids, edges))

    def test_ids_are_compared_exactly(self):
        for one, other in LOOKALIKES:
            check_problems([{"id": one}, {"id": other}], [(one, other)])
            check_problems([{"id": one}], [(one, other), (other, one)])
            check_problems([{"id": one}, {"id": other}, {"id": other}], [(one, one)])
        check_problems([{"id": "a"}], [("", "a"), ("a", "")])

    def test_malformed(self):
        good = [{"id": "a"}]
        bad_nodes = [None, "b", {}, {"id": 7}, {"id": ""}, {"id": ["b"]}, {"id": "b", "input": {}}]
        bad_nodes += [{"id": "b", "inputs": bad} for bad in [None, "x", {"x": "", "y": 1}, {1: ""}]]
        bad_edges = [None, "aa", ("a",), ("a", "a", "a"), ("a", 7), (["a"], "a"), {"a": 1, "b": 2}]
        cases = [([*good, node], [], ["nodes[1]"]) for node in bad_nodes]
        cases += [(good, [edge], ["edges[0]"]) for edge in bad_edges]
        cases += [(None, [], ["nodes"]), (good, None, ["edges"]), ("a", {}, ["nodes", "edges"])]
        cases += [([7, *good, *good, 7], [("a", "x"), 7], ["nodes[0]", "nodes[3]", "edges[1]"])]
        for nodes, edges, places in cases:
            call = Call(waves.find_problems, nodes, edges)
            rule = Broken(
                f"Return just what shape_problems finds: malformed {' and '.join(places)}.",
                "For malformed input, return just what shape_problems finds.",
            )
            call.require(call.error is None, rule)
            found = problems_of(call)
            call.require([problem.kind for problem in found] == ["malformed"] * len(places), rule)
            call.require(all(any(p in each.subject for each in found) for p in places), rule)
            check_refusal(nodes, edges, found)

    def test_generated(self):
        def check(graph):
            nodes, edges = shuffled_flow(graph, repeats=True)
            check_problems(nodes, edges)
            check_problems(nodes[1:], edges)
            check_problems(nodes[2:] + nodes[::3], edges)

        for_all([*random_graphs(count=15), *random_graphs(cycles=True, count=25)], check)

    def test_nothing_is_kept(self):
        first = Call(waves.find_problems, *flow("aa"))
        Call(waves.find_problems, *flow("a")).expect([], "Each call stands alone.")
        first.require(len(first.result) == 1, "A later call changed this result.")

    def test_large_graphs(self):
        limit_recursion(self)
        check_growth(waves.find_problems, VALID_SHAPES | INVALID_SHAPES)
        ring = Typed("[(str(n), str((n + 1) % 3000)) for n in range(3000)]")
        call = Call(waves.find_problems, LONG_NODES, ring)
        due = [("blocked_by_cycle", str(n), None) for n in range(3000)]
        call.require(Counter(problems_of(call)) == Counter(due), "A ring blocks all of its nodes.")
        for chain in [FORWARDS, BACKWARDS]:
            Call(waves.find_problems, LONG_NODES, chain).expect([], "A chain has no problems.")

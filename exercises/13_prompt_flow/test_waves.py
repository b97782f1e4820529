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
from exercises._kata.testing.errors import Broken, with_clue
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
    "unknown targets": lambda size: (range(size), [(n, size + n) for n in range(size)]),
    "unknown sources": lambda size: (range(size), [(size + n, n) for n in range(size)]),
}
LONG_NODES = Typed("[{'id': str(n)} for n in range(3000)]")
FORWARDS = Typed("[(str(n), str(n + 1)) for n in range(2999)]")
BACKWARDS = Typed("[(str(n + 1), str(n)) for n in range(2999)]")
# Pairs of different ids that careless code takes for one.
LOOKALIKES = [("a", "A"), ("a", " a "), ("1", "01"), ("ss", "ß"), ("x" * 90 + "1", "x" * 90 + "2")]

LINEAR = "The work must be O(V + E), for V nodes and E edges."
NOTHING_KEPT = "No function keeps anything from one call to the next."
EXACT_IDS = "The same graph works with plainer ids. Use each id exactly as it is written."
UNKNOWN_END = "Each end of an edge that is not a node's id is reported, with the edge's index."
WHEN_TO_REPORT = {
    "duplicate_id": "An id is reported as a duplicate_id exactly when several nodes have it.",
    "unknown_source": UNKNOWN_END,
    "unknown_target": UNKNOWN_END,
    "blocked_by_cycle": "An id is blocked_by_cycle exactly when it is on a cycle or waits for one, "
    "whatever other problems the graph has.",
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

        near_linear(call, make, shape, LINEAR)


def limit_recursion(test):
    test.addCleanup(sys.setrecursionlimit, sys.getrecursionlimit())
    sys.setrecursionlimit(1000)
    test.enterContext(mock.patch("sys.setrecursionlimit"))


def misplaced(found, ids, edges):
    """The rule that these layers break, if any, leaving aside the order inside each layer."""
    if not isinstance(found, list) or not all(rules.is_ids(layer) and layer for layer in found):
        return "layers returns a list of layers, and each is a non-empty list of ids."
    if sorted(name for layer in found for name in layer) != sorted(ids):
        return "Each node is in exactly one layer."
    depth = {name: number for number, layer in enumerate(found) for name in layer}
    for name in ids:
        due = max((depth[source] + 1 for source, target in edges if target == name), default=0)
        if depth[name] != due:
            rule = "A node is in the layer after its last source, or in the first if it has none."
            return Broken(f"{name!r} is in the wrong layer. {rule}", rule)
    return None


def misordered(found, ids, edges):
    """The rule that the order inside a layer breaks, if any. Each node is in its right layer."""
    if found and found[0] != sorted(found[0], key=ids.index):
        return "The first layer is in input order."
    placed = [name for layer in found for name in layer]

    def releasing_edge(name):
        into = [edge for edge in edges if edge[1] == name]
        return max((placed.index(edge[0]), edges.index(edge)) for edge in into)

    for layer in found[1:]:
        if layer != sorted(layer, key=releasing_edge):
            rule = "A later layer is in the order in which its nodes were released."
            how = (
                "Go through the layer before it, and follow each node's edges in the order of "
                "`edges`. A node is released by the last edge that leads into it."
            )
            return Broken(f"{rule} {how}", rule)
    return None


def check_layers(nodes, edges, expected=None, clue=""):
    """Give a clue only to say how this graph differs from one that has just passed."""
    ids, pairs = [node["id"] for node in nodes], [tuple(edge) for edge in edges]
    call = Call(waves.layers, nodes, edges)
    call.not_refused(waves.GraphError, with_clue("layers must not refuse a valid graph.", clue))
    if broken := misplaced(call.result, ids, pairs) or misordered(call.result, ids, pairs):
        call.fail(with_clue(broken, clue), expected="" if expected is None else shown(expected))
    call.kept_input()
    return call


def check_repeats(nodes, edges, expected=None):
    check_layers(nodes, list(dict.fromkeys(edges)), expected)
    clue = (
        "The same graph works without the repeated edges. Only an edge's first appearance counts."
    )
    check_layers(nodes, edges, expected, clue)


def check_problems(nodes, edges, clue=""):
    ids = [node["id"] for node in nodes]
    graph = [Node(name, 0, tuple(s for s, t in edges if t == name and s in ids)) for name in ids]
    due = {("duplicate_id", name, None) for name in ids if ids.count(name) > 1}
    due |= {("blocked_by_cycle", name, None) for name in rules.stuck(graph)}
    for position, edge in enumerate(edges):
        ends = zip(["unknown_source", "unknown_target"], edge, strict=True)
        due |= {(kind, name, position) for kind, name in ends if name not in ids}

    call = Call(waves.find_problems, nodes, edges)
    found = Counter(problems_of(call))

    def fail(problem, fault, rule):
        call.fail(Broken(f"{waves.Problem(*problem)!r} {fault}. {rule}", rule, clue=clue))

    for problem in found:
        if problem.kind not in WHEN_TO_REPORT:
            kinds = ", ".join(WHEN_TO_REPORT)
            fail(problem, "has a wrong kind", f"For well-formed input, the kinds are {kinds}.")
        if (problem.edge is None) == problem.kind.startswith("unknown"):
            rule = "A problem's `edge` is an index for an unknown end, and None for other kinds."
            fail(problem, "has a wrong `edge`", rule)
    for problem in sorted(due - set(found)):
        fail(problem, "is missing", WHEN_TO_REPORT[problem[0]])
    for problem, count in found.items():
        if problem not in due:
            fail(problem, "should not be in the list", WHEN_TO_REPORT[problem.kind])
        if count > 1:
            fail(problem, f"is there {count} times", "Each problem is reported only once.")
    call.kept_input()
    if due:
        check_refusal(nodes, edges, list(found))
    return call


def is_problem(value):
    if not isinstance(value, waves.Problem):
        return False
    kind, subject, edge = value
    return isinstance(kind, str) and isinstance(subject, str) and isinstance(edge, int | None)


def problems_of(call):
    found = call.result
    is_list = isinstance(found, list) and all(isinstance(each, waves.Problem) for each in found)
    call.require(is_list, "find_problems returns a list of Problems, empty for a valid graph.")
    rule = "A Problem's `kind` and `subject` are strings, and its `edge` is an int or None."
    call.require(all(map(is_problem, found)), rule)
    return found


def check_refusal(nodes, edges, problems):
    call = Call(waves.layers, nodes, edges)
    error = call.refused(waves.GraphError, "layers raises GraphError for a graph with a problem.")
    rule = "The GraphError's `problems` are those that find_problems returns."
    yours = Broken(f"{rule} Yours: {shown(error.problems)}", rule)
    call.require(all(map(is_problem, error.problems)), yours)
    counts = f"Yours has {len(error.problems)}, and find_problems returns {len(problems)}."
    call.require(len(error.problems) == len(problems), Broken(f"{rule} {counts}", rule))
    call.require(Counter(error.problems) == Counter(problems), yours)
    rule = "The GraphError's message names its first problem's subject, as the supplied class does."
    call.require(error.problems[0].subject in str(error), rule)
    call.kept_input()


class Task1Layers(ExerciseTask):
    title = "Cut a graph into layers"
    points = 2
    seconds = 10

    def test_examples(self):
        for ids, edges, expected in [
            ("abc", "ab ac", ["a", "bc"]),
            ("", "", []),
            ("bca", "", ["bca"]),
            ("abc", "ac ab bc", ["a", "b", "c"]),
            ("abc", "ac ab", ["a", "cb"]),
            ("abxy", "bx ay", ["ab", "yx"]),
            ("abxy", "ax ay bx", ["ab", "yx"]),
        ]:
            check_layers(*flow(ids, edges), [list(layer) for layer in expected])

    def test_repeated_edges(self):
        check_repeats(*flow("ab", "ab ab"), [["a"], ["b"]])
        check_repeats(*flow("abcd", "ac ac ac bd dc"), [["a", "b"], ["d"], ["c"]])
        check_repeats(*flow("abc", "ab ac ab"), [["a"], ["b", "c"]])

    def test_ids_are_compared_exactly(self):
        check_layers(*flow("ab", "ba"))
        for one, other in LOOKALIKES:
            check_layers([{"id": one}, {"id": other}], [(other, one)], [[other], [one]], EXACT_IDS)
        check_layers(*flow("abcd", "ac bd"))
        clue = (
            "The same graph works with plainer ids. "
            "These are two different edges, although their ids look alike when joined."
        )
        for glue in ["", "-", "->", ":", ",", " "]:
            ids = ["a", f"a{glue}b", f"b{glue}c", "c"]
            edges = [(ids[0], ids[2]), (ids[1], ids[3])]
            check_layers([{"id": name} for name in ids], edges, [ids[:2], ids[2:]], clue)

    def test_input_is_kept(self):
        nodes = [{"id": "b", "inputs": {"q": "{{ a }}"}}, {"id": "c"}, {"id": "a"}]
        check_layers(nodes, [("c", "b"), ("a", "b"), ("c", "b")])

    def test_other_containers(self):
        check_layers([{"id": "b", "inputs": {"x": ""}}, {"id": "a"}], [("a", "b")])
        nodes = Typed("(MappingProxyType({'id': 'b', 'inputs': {'x': ''}}), {'id': 'a'})")
        call = Call(waves.layers, nodes, (["a", "b"],))
        rule = "Nodes, edges and each edge may be lists or tuples, and a node may be any mapping."
        call.require(call.error is None, rule)
        call.expect([["a"], ["b"]], rule)

    def test_generated(self):
        for_all(random_graphs(), lambda graph: check_layers(*shuffled_flow(graph)))
        for_all(random_graphs(), lambda graph: check_repeats(*shuffled_flow(graph, repeats=True)))

    def test_nothing_is_kept(self):
        check_layers(*flow("ab", "ba"))
        nodes, edges = flow("ab", "ab")
        first = check_layers(nodes, edges)
        edges[0] = ("b", "a")
        clue = "These two lists were used in an earlier call, and the edge was changed since then."
        check_layers(nodes, edges, [["b"], ["a"]], clue)
        rule = Broken(f"A later call changed this result. {NOTHING_KEPT}", NOTHING_KEPT)
        first.expect([["a"], ["b"]], rule)

    def test_large_graphs(self):
        limit_recursion(self)
        check_growth(waves.layers, VALID_SHAPES)
        chain = [[str(n)] for n in range(3000)]
        rule = "A chain has a layer for each node, however long it is."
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
            ("", "xy " * 6),
            ("abcdefghijkl" * 2, "xy " * 12),
        ]:
            check_problems(*flow(ids, edges))

    def test_ids_are_compared_exactly(self):
        for one, other in [("a", "b"), *LOOKALIKES]:
            clue = EXACT_IDS if (one, other) in LOOKALIKES else ""
            check_problems([{"id": one}, {"id": other}], [(one, other)], clue)
            check_problems([{"id": one}], [(one, other), (other, one)], clue)
            check_problems([{"id": one}, {"id": other}, {"id": other}], [(one, one)], clue)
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
        check_problems(*flow("ab"))
        nodes, edges = flow("aa")
        first = check_problems(nodes, edges)
        nodes[1]["id"] = "b"
        clue = "These two lists were used in an earlier call, and an id was changed since then."
        check_problems(nodes, edges, clue)
        rule = Broken(f"A later call changed this result. {NOTHING_KEPT}", NOTHING_KEPT)
        first.require(len(first.result) == 1, rule)

    def test_much_malformed_input(self):
        def find_problems(nodes):
            return waves.find_problems(nodes, [])

        near_linear(find_problems, lambda size: [{}] * size, "nodes that have no id", LINEAR)

    def test_large_graphs(self):
        limit_recursion(self)
        check_growth(waves.find_problems, VALID_SHAPES | INVALID_SHAPES)
        ring = Typed("[(str(n), str((n + 1) % 3000)) for n in range(3000)]")
        call = Call(waves.find_problems, LONG_NODES, ring)
        due = [("blocked_by_cycle", str(n), None) for n in range(3000)]
        rule = "Each node of a cycle is reported once as blocked_by_cycle, however long the cycle."
        call.require(Counter(problems_of(call)) == Counter(due), rule)
        rule = "A chain has no problems, however long it is."
        for chain in [FORWARDS, BACKWARDS]:
            Call(waves.find_problems, LONG_NODES, chain).expect([], rule)

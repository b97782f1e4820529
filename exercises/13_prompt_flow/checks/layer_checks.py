"""The graphs for test_waves.py, and the checks that say which rule a result breaks."""

import math
import random
from collections import Counter
from itertools import combinations

import waves

from exercises._kata.graphs import SEED, Node
from exercises._kata.testing import Call, Typed, rules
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

"""Tests for queue_sort.py. They ask for nothing that README.md does not state."""

import contextlib
import math
import re
import sys
from collections import deque
from functools import partial
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import queue_sort

from exercises._kata.graphs import for_all, graph_of, random_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, rules
from exercises._kata.testing.calls import evaluate
from exercises._kata.testing.errors import Broken
from exercises._kata.testing.growth import CountedStr, near_linear
from scheduler import ScheduleCycleError

ERRORS = ["MalformedNodeError", "DuplicateNodeError", "UnknownDependencyError"]
FORK = graph_of("a:0 b:0:a c:0:a")
CYCLE = graph_of("p:0:q q:0:p")
ADVICE = (
    "Does it go through the nodes, or one node's dependencies, again and again? "
    "Does it search a list with in, index or remove?"
)
# What node n of `size` depends on.
SHAPES = {
    "a chain, listed last node first": lambda n, size: [n + 1] if n + 1 < size else [],
    "a chain, listed first node first": lambda n, size: [n - 1] if n else [],
    "roots alone": lambda n, size: [],
    "one root that all others wait for": lambda n, size: [0] if n else [],
    "one node that waits for all others": lambda n, size: [] if n else range(1, size),
    "one node that waits for all others, named in reverse": (
        lambda n, size: [] if n else range(size - 1, 0, -1)
    ),
    "a ladder of diamonds": lambda n, size: range(max(0, n - 2), n),
}


def nodes(graph):
    return [{"name": node.id, "dependencies": list(node.depends_on)} for node in graph]


def counted_nodes(needs, size):
    # Each name is a new object: a list finds the very same one without comparing.
    return [
        {"name": CountedStr(f"n{n}"), "dependencies": [CountedStr(f"n{m}") for m in needs(n, size)]}
        for n in range(size)
    ]


def sort(given):
    return Call(queue_sort.sort_nodes, given)


def accepted(given, order, rule):
    call = sort(given)
    call.require(call.error is None, rule)
    call.expect(order, rule)


def refused(given, kind, rule):
    """The call must raise this error, and one that cannot be taken for another."""
    call = sort(given)
    error = call.refused(kind, rule)
    kinds = [ScheduleCycleError, *(getattr(queue_sort, name) for name in ERRORS)]
    alone = sum(isinstance(error, other) for other in kinds) == 1
    call.require(alone, "The four errors are different: none is a subclass of another.")
    return call


def queue_order(graph, order):
    """Name the first rule of the order that is broken, or return None."""
    if broken := rules.dependencies_first(graph, order):
        return broken
    released = {n.id: max(map(order.index, n.depends_on), default=-1) for n in graph}
    listed = [node.id for node in graph]
    for first, second in zip(order, order[1:], strict=False):
        if released[first] > released[second]:
            why = "is a root" if released[second] < 0 else "was released earlier"
            return Broken(
                f"{second!r} {why}, so it comes before {first!r}.",
                "The node that joins the queue first comes first.",
            )
        if released[first] == released[second] and listed.index(first) > listed.index(second):
            both = "are both roots" if released[first] < 0 else "were released together"
            return Broken(
                f"{second!r} and {first!r} {both}, so they go in input order.",
                "Nodes that join the queue together go in input order.",
            )
    return None


class Task1DependenciesFirst(ExerciseTask):
    title = "Put dependencies first"
    points = 2

    def test_examples(self):
        sort(nodes(graph_of("c:0:b a:0 b:0:a"))).expect(["a", "b", "c"], "A chain has one order.")
        sort([]).expect([], "No nodes give an empty order.")

    def test_roots(self):
        for root in [{}, {"dependencies": None}, {"dependencies": []}, {"dependencies": ()}]:
            given = [{"name": "b", "dependencies": ["a"]}, {"name": "a", **root}]
            accepted(given, ["a", "b"], "Absent, None or empty dependencies make a root.")

    def test_repeated_dependency(self):
        for text in ["b:0:a+a a:0", "c:0:a+a+b b:0:a a:0", "c:0:a+b+a+b+a b:0:a a:0"]:
            graph = graph_of(text)
            rule = "A repeated dependency counts once: ['a', 'a'] means the same as ['a']."
            accepted(nodes(graph), sorted(node.id for node in graph), rule)

    def test_unusual_input(self):
        for source, rule in [
            ("({'name': 'b', 'dependencies': (' A',)}, {'name': ' A'})", "Tuples are accepted."),
            (
                "[{'name': 'b', 'dependencies': [' A']}, MappingProxyType({'name': ' A', 7: 0})]",
                "Any Mapping is a node, and its other fields are ignored.",
            ),
            (
                "ListSubclass([{'name': StrSubclass(' A')},\n"
                "    {'name': 'b', 'dependencies': ListSubclass([StrSubclass(' A')])}])",
                "Subclasses of list and of str are accepted.",
            ),
            (
                "TupleSubclass([{'name': 'b', 'dependencies': TupleSubclass([' A'])},\n"
                "    {'name': ' A'}])",
                "Subclasses of tuple are accepted.",
            ),
            (
                "[{'name': 'b', 'dependencies': [' A'], 'id': 7},\n"
                "    {'name': ' A', 'depends_on': ['b'], 'priority': 'high'}]",
                "Only `name` and `dependencies` count. Other fields are ignored.",
            ),
        ]:
            accepted(Typed(source), [" A", "b"], f"{rule} A name is taken as it is.")

    def test_similar_names(self):
        start = "reports/" * 10
        for first, second in [("a", "A"), ("a", "a "), ("1", "01"), (start + "a", start + "b")]:
            given = [{"name": second, "dependencies": [first]}, {"name": first}]
            accepted(given, [first, second], "Names that differ in any way are different names.")

    def test_generated(self):
        def check(graph):
            call = sort(nodes(graph))
            call.require(
                not isinstance(call.error, ScheduleCycleError),
                "This input has no cycle, so every node must be placed. Does every root start in "
                "your queue, and does every other node join it when it is released?",
            )
            call.check(rules.dependencies_first(graph, call.result))

        for_all([FORK, graph_of("c:0:a+b a:0 b:0"), *random_graphs()], check)


class Task2QueueOrder(ExerciseTask):
    title = "Keep the queue's order"
    points = 2

    def test_examples(self):
        for text, order, rule in [
            ("z:0 a:0 m:0", "zam", "Roots go in input order."),
            ("a:0 b:0:a c:0", "acb", "All the roots come first."),
            ("z:0:r r:0 a:0:r m:0:r", "rzam", "Nodes released together go in input order."),
            ("x:0:b y:0:a a:0 b:0", "abyx", "a is placed before b, so y is released before x."),
            ("a:0 b:0:a+a c:0:a", "abc", "A repeated dependency does not change the order."),
            ("a:0 b:0 x:0:b+a y:0:a", "abyx", "x is released only when b is placed, after y."),
            ("a:0 b:0 y:0:a+b x:0:b", "abyx", "b releases y and x, so they go in input order."),
            ("a:0 b:0 y:0:b x:0:a+b", "abyx", "b releases y and x, so they go in input order."),
        ]:
            sort(nodes(graph_of(text))).expect(list(order), rule)

    def test_priority_is_ignored(self):
        given = [{"name": name, "priority": n} for name, n in [("a", 2), ("b", 1), ("c", 3)]]
        sort(given).expect(["a", "b", "c"], "Roots go in input order. Other fields are ignored.")

    def test_generated(self):
        def check(graph):
            call = sort(nodes(graph))
            call.check(queue_order(graph, call.result))

        for_all(random_graphs(), check)


class Task3ThreeErrors(ExerciseTask):
    title = "Tell three errors apart"
    points = 2

    def test_valid(self):
        rule = "Two paths to one node are no error."
        sort(nodes(graph_of("c:0:a+b b:0:a a:0"))).expect(["a", "b", "c"], rule)

    def test_cycles(self):
        rule = "A node that depends on itself is a cycle of one."
        call = refused(nodes(graph_of("a:0 b:0:b+a c:0:b")), ScheduleCycleError, rule)
        call.require(call.error.blocked == ("b", "c"), "`blocked` is b, and c that waits for it.")
        ring = Typed("[{'name': str(n), 'dependencies': [str((n + 1) % 200)]} for n in range(200)]")
        call = refused(ring, ScheduleCycleError, "These 200 nodes form one cycle.")
        every_name = tuple(sorted(map(str, range(200))))
        call.require(
            call.error.blocked == every_name, "`blocked` holds every node of a long cycle."
        )
        contract.reports_cycles(queue_sort.sort_nodes, nodes)

    def test_duplicate_names(self):
        rule = "Two nodes with one name are a duplicate, whatever they depend on."
        for text in [
            "twin:0 twin:0",
            "twin:0 a:0:twin twin:0:a",
            "twin:0:a a:0 twin:0 z:0",
            "a:0 twin:0 twin:0 z:0",
            "twin:0 twin:0 twin:0",
            "twin:0:a a:0:twin twin:0:a",
        ]:
            self.check_named(graph_of(text), queue_sort.DuplicateNodeError, rule, "twin")
        refused(Typed("[{'name': 'twin'}] * 2"), queue_sort.DuplicateNodeError, rule)

    def test_unknown_dependencies(self):
        rule = "No node has that name, so the dependency is unknown."
        for text in [
            "a:0:ghost",
            "a:0 b:0:a+ghost c:0:b",
            "Ghost:0 a:0:ghost+Ghost",
            "a:0 z:0 b:0:a+ghost+z",
            "a:0:a+ghost",
            "a:0:b b:0:a c:0:a+ghost",
        ]:
            self.check_named(graph_of(text), queue_sort.UnknownDependencyError, rule, "ghost")

    def test_whole_name_is_shown(self):
        rule = "The message must show the whole name, unchanged, however long it is."
        for source in ["'Load  Orders '", "'reports/' * 10 + 'end'", "'reports/' * 500 + 'end'"]:
            for given, kind in [
                (f"[{{'name': {source}}}, {{'name': {source}}}]", queue_sort.DuplicateNodeError),
                (
                    f"[{{'name': 'a', 'dependencies': [{source}]}}]",
                    queue_sort.UnknownDependencyError,
                ),
            ]:
                call = refused(Typed(given), kind, "Any name can be a duplicate, or be unknown.")
                call.require(evaluate(source) in str(call.error), rule)

    def check_named(self, graph, kind, rule, name):
        call = refused(nodes(graph), kind, rule)
        call.require(
            name in str(call.error),
            Broken(f"The message must show the name {name!r}.", "The message must show the name."),
        )
        for both in [CYCLE + graph, graph_of("p:0:p") + graph]:
            refused(nodes(both), kind, "A cycle is reported only if nothing else is wrong.")


class Task4Distrust(ExerciseTask):
    title = "Distrust the input, and leave it alone"
    points = 2

    def test_valid(self):
        call = sort(Typed("[defaultdict(list, name='a'), {'name': 'b', 'dependencies': ['a']}]"))
        call.expect(["a", "b"], "Any Mapping is a node.")
        call.kept_input()
        for root in [{"name": "a"}, {"name": "a", "dependencies": None}]:
            sort([root]).kept_input()
        given = [{"name": "a", "dependencies": [" "]}, {"name": " "}]
        accepted(given, [" ", "a"], "Any str but the empty one is a name, even a space.")

    def test_collection(self):
        for source in ["None", "7", "''", "{}", "set()", "{'name': 'a'}", "iter([{'name': 'a'}])"]:
            rule = "The nodes must come in a list or a tuple."
            refused(Typed(source), queue_sort.MalformedNodeError, rule)
        refused(deque([{"name": "a"}]), queue_sort.MalformedNodeError, rule)

    def test_records(self):
        bad_names = [None, "", 7, b"a", ["a"]]
        bad_lists = ["a", "", 0, False, 7, {"a"}, {"a": 1}, {}, b"", range(0)]
        for rule, records in {
            "A node must be a Mapping.": [None, 7, "name", ["name"], [("name", "z")]],
            "A node must have a name, which is a str and not empty.": [
                {},
                {"dependencies": ["a"]},
                *({"name": bad} for bad in bad_names),
            ],
            "`dependencies` must be a list, a tuple or None.": [
                {"name": "z", "dependencies": bad} for bad in bad_lists
            ],
            "Each dependency must be a str, and not empty.": [
                {"name": "z", "dependencies": listed}
                for bad in bad_names
                for listed in [["a", bad], (bad, "a")]
            ],
        }.items():
            for record in records:
                for before in [FORK[:1], FORK + CYCLE]:
                    self.check_index([*nodes(before), record], len(before), rule)
                self.check_index([record, *nodes(FORK)], 0, rule)

    def check_index(self, given, index, rule):
        call = refused(given, queue_sort.MalformedNodeError, rule)
        call.require(
            index in map(int, re.findall(r"\d+", str(call.error))),
            Broken(
                f"The message must show the bad node's index, {index}.",
                "The message must show the bad node's index.",
            ),
        )
        call.kept_input()

    def test_after_an_error(self):
        rule = "Keep nothing from one call to the next, even if the earlier call raised an error."
        for faulty in ["a:0 b:0:a a:0", "a:0 b:0:ghost+a", "a:0 b:0:b+a"]:
            sort(nodes(graph_of(faulty))).kept_input()
            accepted(nodes(graph_of("a:0:b b:0")), ["b", "a"], rule)

    def test_no_side_effects(self):
        sort(nodes(graph_of("c:0:b+a+b b:0 a:0"))).kept_input()
        first = sort([{"name": "a"}])
        sort([{"name": "b"}])
        first.expect(["a"], "A later call must not change this result. Build a new list each time.")
        contract.leaves_no_trace(queue_sort.sort_nodes, nodes)


class Task5Linear(ExerciseTask):
    title = "Take linear time"
    points = 2
    seconds = 10

    def setUp(self):
        self.addCleanup(sys.setrecursionlimit, sys.getrecursionlimit())
        sys.setrecursionlimit(1000)
        self.enterContext(mock.patch("sys.setrecursionlimit"))

    def test_growth(self):
        for shape, needs in SHAPES.items():
            near_linear(queue_sort.sort_nodes, partial(counted_nodes, needs), shape, ADVICE)

    def test_growth_when_dense(self):
        def dense(size):  # about 4 * size dependencies, so it is E that grows 8 times
            return counted_nodes(lambda n, count: range(n), math.isqrt(8 * size))

        shape = "nodes that each wait for all earlier ones"
        near_linear(queue_sort.sort_nodes, dense, shape, ADVICE)

    def test_growth_with_a_cycle(self):
        def sort_nodes(given):
            with contextlib.suppress(ScheduleCycleError):
                queue_sort.sort_nodes(given)

        def needs(n, size):
            return [(n + 2) % size] if n % 2 else []

        shape = "nodes of which half are roots, and half form one cycle"
        near_linear(sort_nodes, partial(counted_nodes, needs), shape, ADVICE)

    def test_long_chain(self):
        chain = Typed(
            "[{'name': f'n{n}', 'dependencies': [f'n{n - 1}'] if n else []}\n"
            "    for n in reversed(range(10_000))]"
        )
        sort(chain).expect([f"n{n}" for n in range(10_000)], "A chain has one order.")

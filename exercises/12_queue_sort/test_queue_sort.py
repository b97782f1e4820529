"""Tests for queue_sort.py. They ask for nothing that README.md does not state."""

import re
import sys
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import queue_sort

from exercises._kata.graphs import for_all, graph_of, random_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, rules
from exercises._kata.testing.errors import Broken
from exercises._kata.testing.growth import CountedStr, near_linear
from scheduler import ScheduleCycleError

ERRORS = ["MalformedNodeError", "DuplicateNodeError", "UnknownDependencyError"]
FORK = graph_of("a:0 b:0:a c:0:a")
CYCLE = graph_of("p:0:q q:0:p")
# What node n of `size` depends on.
SHAPES = {
    "a chain, listed last node first": lambda n, size: [n + 1] if n + 1 < size else [],
    "roots alone": lambda n, size: [],
    "one root that all others wait for": lambda n, size: [0] if n else [],
    "one node that waits for all others": lambda n, size: [] if n else range(size - 1, 0, -1),
    "a ladder of diamonds": lambda n, size: range(max(0, n - 2), n),
}


def nodes(graph):
    return [{"name": node.id, "dependencies": list(node.depends_on)} for node in graph]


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
        for text in ["b:0:a+a a:0", "c:0:a+a+b b:0:a a:0"]:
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
        ]:
            accepted(Typed(source), [" A", "b"], f"{rule} A name is taken as it is.")

    def test_generated(self):
        def check(graph):
            call = sort(nodes(graph))
            call.require(
                not isinstance(call.error, ScheduleCycleError),
                "This input has no cycle, so every node must be placed. Does every root start in "
                "your queue, and does every other node join it when it is released?",
            )
            call.check(rules.dependencies_first(graph, call.result))

        for_all([FORK, *random_graphs()], check)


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
        ]:
            sort(nodes(graph_of(text))).expect(list(order), rule)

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

    def test_duplicate_names(self):
        rule = "Two nodes with one name are a duplicate, whatever they depend on."
        for text in [
            "twin:0 twin:0",
            "twin:0 a:0:twin twin:0:a",
            "twin:0:a a:0 twin:0 z:0",
            "a:0 twin:0 twin:0 z:0",
        ]:
            self.check_named(graph_of(text), queue_sort.DuplicateNodeError, rule, "twin")

    def test_unknown_dependencies(self):
        rule = "No node has that name, so the dependency is unknown."
        for text in [
            "a:0:ghost",
            "a:0 b:0:a+ghost c:0:b",
            "Ghost:0 a:0:ghost+Ghost",
            "a:0 z:0 b:0:a+ghost+z",
        ]:
            self.check_named(graph_of(text), queue_sort.UnknownDependencyError, rule, "ghost")

    def check_named(self, graph, kind, rule, name):
        call = refused(nodes(graph), kind, rule)
        call.require(
            name in str(call.error),
            Broken(f"The message must show the name {name!r}.", "The message must show the name."),
        )
        for both in [CYCLE + graph, graph_of("p:0:p") + graph]:
            refused(nodes(both), kind, "A cycle is reported only if nothing else is wrong.")

    def test_cycles(self):
        rule = "A node that depends on itself is a cycle of one."
        call = refused(nodes(graph_of("a:0 b:0:b+a c:0:b")), ScheduleCycleError, rule)
        call.require(call.error.blocked == ("b", "c"), "`blocked` is b, and c that waits for it.")
        contract.reports_cycles(queue_sort.sort_nodes, nodes)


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

    def test_records(self):
        bad_names = [None, "", 7, b"a", ["a"]]
        bad_lists = ["a", "", 0, False, 7, {"a"}, {"a": 1}, {}]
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
                {"name": "z", "dependencies": ["a", bad]} for bad in bad_names
            ],
        }.items():
            for record in records:
                for before in [FORK[:1], FORK + CYCLE]:
                    call = refused([*nodes(before), record], queue_sort.MalformedNodeError, rule)
                    call.require(
                        str(len(before)) in re.findall(r"\d+", str(call.error)),
                        Broken(
                            f"The message must show the bad node's index, {len(before)}.",
                            "The message must show the bad node's index.",
                        ),
                    )
                    call.kept_input()

    def test_no_side_effects(self):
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
        advice = "Does it go through the nodes again, or search a list with in, index or remove?"
        for shape, needs in SHAPES.items():

            def counted(size, needs=needs):
                # Each name is a new object: a list finds the very same one without comparing.
                return [
                    {
                        "name": CountedStr(f"n{n}"),
                        "dependencies": [CountedStr(f"n{m}") for m in needs(n, size)],
                    }
                    for n in range(size)
                ]

            near_linear(queue_sort.sort_nodes, counted, shape, advice)

    def test_long_chain(self):
        chain = Typed(
            "[{'name': f'n{n}', 'dependencies': [f'n{n - 1}'] if n else []}\n"
            "    for n in reversed(range(10_000))]"
        )
        sort(chain).expect([f"n{n}" for n in range(10_000)], "A chain has one order.")

"""Tests for waves.py. flow("abc", "ab ac") is the nodes a, b and c, with a -> b and a -> c."""

import sys
import unittest
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import waves

from checks import layer_checks as checks
from checks.layer_checks import check_layers, check_problems, check_repeats, flow, shuffled_flow
from exercises._kata.graphs import FEW, for_all, random_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed
from exercises._kata.testing.errors import Broken
from exercises._kata.testing.growth import near_linear
from exercises._kata.testing.patches import usual_recursion_limit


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
        for one, other in checks.LOOKALIKES:
            check_layers(
                [{"id": one}, {"id": other}], [(other, one)], [[other], [one]], checks.EXACT_IDS
            )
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
        rule = Broken(
            f"A later call changed this result. {checks.NOTHING_KEPT}", checks.NOTHING_KEPT
        )
        first.expect([["a"], ["b"]], rule)

    def test_large_graphs(self):
        self.enterContext(usual_recursion_limit())
        checks.check_growth(waves.layers, checks.VALID_SHAPES)
        chain = [[str(n)] for n in range(3000)]
        rule = "A chain has a layer for each node, however long it is."
        Call(waves.layers, checks.LONG_NODES, checks.FORWARDS).expect(chain, rule)
        Call(waves.layers, checks.LONG_NODES, checks.BACKWARDS).expect(chain[::-1], rule)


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
        for one, other in [("a", "b"), *checks.LOOKALIKES]:
            clue = checks.EXACT_IDS if (one, other) in checks.LOOKALIKES else ""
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
            found = checks.problems_of(call)
            call.require([problem.kind for problem in found] == ["malformed"] * len(places), rule)
            call.require(all(any(p in each.subject for each in found) for p in places), rule)
            checks.check_refusal(nodes, edges, found)

    def test_generated(self):
        def check(graph):
            nodes, edges = shuffled_flow(graph, repeats=True)
            check_problems(nodes, edges)
            check_problems(nodes[1:], edges)
            check_problems(nodes[2:] + nodes[::3], edges)

        for_all([*random_graphs(count=FEW), *random_graphs(cycles=True)], check)

    def test_nothing_is_kept(self):
        check_problems(*flow("ab"))
        nodes, edges = flow("aa")
        first = check_problems(nodes, edges)
        nodes[1]["id"] = "b"
        clue = "These two lists were used in an earlier call, and an id was changed since then."
        check_problems(nodes, edges, clue)
        rule = Broken(
            f"A later call changed this result. {checks.NOTHING_KEPT}", checks.NOTHING_KEPT
        )
        first.require(len(first.result) == 1, rule)

    def test_much_malformed_input(self):
        def find_problems(nodes):
            return waves.find_problems(nodes, [])

        near_linear(find_problems, lambda size: [{}] * size, "nodes that have no id", checks.LINEAR)

    def test_large_graphs(self):
        self.enterContext(usual_recursion_limit())
        checks.check_growth(waves.find_problems, checks.VALID_SHAPES | checks.INVALID_SHAPES)
        ring = Typed("[(str(n), str((n + 1) % 3000)) for n in range(3000)]")
        call = Call(waves.find_problems, checks.LONG_NODES, ring)
        due = [("blocked_by_cycle", str(n), None) for n in range(3000)]
        rule = "Each node of a cycle is reported once as blocked_by_cycle, however long the cycle."
        call.require(Counter(checks.problems_of(call)) == Counter(due), rule)
        rule = "A chain has no problems, however long it is."
        for chain in [checks.FORWARDS, checks.BACKWARDS]:
            Call(waves.find_problems, checks.LONG_NODES, chain).expect([], rule)


if __name__ == "__main__":
    unittest.main()

"""Tests for workflow_graph.py. workflow("a b c:a+b") is a config in which c needs a and b."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import workflow_graph

from checks import load_graph_checks as checks
from checks.load_graph_checks import check_links, load, refused
from checks.workflow_rules import broken
from checks.workflow_shapes import check_growth, workflow
from exercises._kata.graphs import for_all, random_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed, rules
from exercises._kata.testing.calls import shown
from exercises._kata.testing.patches import usual_recursion_limit


class Task1Graph(ExerciseTask):
    title = "Load the graph"
    points = 1

    def test_examples(self):
        for text in ["a b:a", "", "d:c+b b:a c:a a", "a b:a.yes+a.no c:a+a"]:
            check_links(workflow(text))
        check_links(workflow("z b y:b+z+b.yes a:z"))  # repeats that are apart, and no sorting
        check_links(workflow("a A:a 10:A 9:10+a é-_:9"))  # a and A are two nodes
        check_links(workflow("a b:a c:a+b d:c+a"))  # two ways to one node are no cycle

    def test_nodes(self):
        first = {"id": "a", "type": "t"}
        edges = ["a", {"node": "a", "handle": "yes"}]
        second = {"id": "b", "type": "u", "config": {"n": [1]}, "depends_on": edges, "retries": 2}
        call = load({"nodes": [first, second]})
        for node in [
            workflow_graph.Node("a", "t", {}, (), 0),
            workflow_graph.Node("b", "u", {"n": [1]}, (("a", None), ("a", "yes")), 2),
        ]:
            found = call.result.nodes.get(node.id)
            here = f"nodes[{node.id!r}] must be {node}, but it is {shown(found)}."
            call.require(found == node, broken(checks.NODE_VALUES, here))

    def test_second_call(self):
        config = workflow("a b:a")
        Call(workflow_graph.load_graph, config).result.successors["a"].clear()
        call = Call(workflow_graph.load_graph, config)
        here = (
            "successors['a'] must be ['b']. The test had emptied that list in an earlier result "
            "for the same config."
        )
        call.require(call.result.successors["a"] == ["b"], broken(checks.FRESH, here))
        config["nodes"][1]["depends_on"].clear()
        call = Call(workflow_graph.load_graph, config)
        here = "In an earlier call with the same dict, b depended on a. Now it does not."
        call.require(call.result.successors["a"] == [], broken(checks.FRESH, here))

    def test_generated(self):
        for_all(random_graphs(), lambda graph: check_links(checks.config_of(graph)))

    def test_bad_links(self):
        refused(workflow("twin b twin"), checks.DUPLICATE, "twin")
        refused(workflow("a b:a+ghost"), checks.UNKNOWN, "ghost")
        refused(workflow("a b:ghost.yes"), checks.UNKNOWN, "ghost")

    def test_cycles(self):
        def check(graph):
            if rules.stuck(graph):
                refused(checks.config_of(graph), checks.CYCLE)

        refused(workflow("a loop1:loop2 loop2:loop1"), checks.CYCLE, "loop")
        refused(workflow("a loop:loop"), checks.SELF, "loop")
        refused(workflow("a:loop loop:loop z:loop"), checks.SELF, "loop")
        refused(workflow("a loop1:a+loop2.no loop2:loop1"), checks.CYCLE, "loop")
        for waiting in [1, 12]:
            tails = " ".join(f"a{number}:loop1" for number in range(waiting))
            config = workflow(f"{tails} loop1:root+loop2 loop2:loop1 root z:loop2")
            refused(config, checks.CYCLE, "loop")
        # b and c lie between two cycles, and are on neither.
        config = workflow("a:loop1 b:loop2 loop1:loop2 loop2:loop1 c:b loop3:c+loop4 loop4:loop3")
        refused(config, checks.CYCLE, "loop")
        for_all(random_graphs(cycles=True), check)

    def test_long_id(self):
        name = "Convert_the_uploaded_video_to_every_size_that_the_web_site_and_the_phone_app_need"
        for text, rule in [
            ("X X", checks.DUPLICATE),
            ("a:X", checks.UNKNOWN),
            ("X:X", checks.SELF),
            ("X1:X2 X2:X1", checks.CYCLE),
        ]:
            config = workflow(text.replace("X", name))
            refused({"nodes": [node | {"type": "t"} for node in config["nodes"]]}, rule, name)

    def test_malformed(self):
        for source in ["None", "[]", "{}", "{'nodes': {}}", "{'nodes': [], 'edges': []}"]:
            refused(Typed(source), checks.MALFORMED, "nodes")
        for source, word in checks.BAD_NODES:
            refused(
                Typed(f"{{'nodes': [{source}, {{'id': 'b', 'type': 't'}}]}}"),
                checks.MALFORMED,
                word,
            )

    def test_long_chain(self):
        for order in ["range(1500)", "reversed(range(1500))"]:
            node = "{'id': f'n{n}', 'type': 't', 'depends_on': [f'n{n - 1}'] if n else []}"
            with usual_recursion_limit():
                call = load(Typed(f"{{'nodes': [{node} for n in {order}]}}"))
            call.require(len(call.result.nodes) == 1500, checks.NODE_ORDER)

    def test_long_cycle(self):
        node = "{'id': f'loop{n}', 'type': 't', 'depends_on': [f'loop{(n + 1) % 1500}']}"
        with usual_recursion_limit():
            refused(Typed(f"{{'nodes': [{node} for n in range(1500)]}}"), checks.CYCLE, "loop")

    def test_growth(self):
        check_growth("a chain that is listed backwards", checks.backwards, checks.load_on_a_thread)
        check_growth("one long cycle", checks.ring, checks.load_on_a_thread)
        check_growth(
            "a chain that waits for a short cycle", checks.tail_of_a_cycle, checks.load_on_a_thread
        )


if __name__ == "__main__":
    unittest.main()

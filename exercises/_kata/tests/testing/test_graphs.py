"""Generated graphs, and the shrinking of one that fails."""

import unittest

from exercises._kata import graphs
from exercises._kata.testing.errors import Cause, Failure


class Graphs(unittest.TestCase):
    def test_each_caller_gets_lists_of_its_own(self):
        graphs.prepare()
        next(graphs.random_graphs()).clear()
        self.assertEqual(len(next(graphs.random_graphs())), 2)

    def test_a_failing_graph_is_shrunk(self):
        def check(graph):
            if any("a" in node.depends_on for node in graph):
                raise Failure(repr(graph))

        with self.assertRaises(Failure) as caught:
            graphs.for_all([graphs.graph_of("a:3 b:2:a+c c:1")], check)
        self.assertEqual(str(caught.exception), repr(graphs.graph_of("a:0 b:0:a")))

    def shrunk(self, text, fails):
        def check(graph):
            if fails(graph):
                raise Failure(repr(graph))

        with self.assertRaises(Failure) as caught:
            graphs.for_all([graphs.graph_of(text)], check)
        return eval(str(caught.exception), {"Node": graphs.Node})

    def test_values_become_plain_and_keep_their_order(self):
        def fails(graph):  # the smaller id has the larger priority
            return len(graph) == 2 and min(graph).priority > max(graph).priority

        for text in [f"Ω:{10**20} t7:{10**20 + 1}", "z:-10 Z:-2"]:
            self.assertEqual(self.shrunk(text, fails), graphs.graph_of("a:1 b:0"))

    def test_only_an_odd_value_that_matters_stays(self):
        def fails(graph):
            return len(graph) == 2 and any(n.id == "Ω" and n.priority < 0 for n in graph)

        self.assertEqual(self.shrunk("Ω:-5 t7:100", fails), graphs.graph_of("a:0 Ω:-5"))

    def test_shrinking_ends_with_more_tasks_than_letters(self):
        text = " ".join(f"t{n}:{n - 5}" for n in range(30))
        graph = self.shrunk(text, lambda graph: len(graph) == 30)
        self.assertEqual(len({node.id for node in graph}), 30)
        self.assertEqual({node.priority for node in graph}, {0})

    def test_a_graph_that_made_the_test_wait_is_not_run_again(self):
        seen = []

        def check(graph):
            seen.append(graph)
            raise Failure("It hangs.", cause=Cause.WAITED)

        self.assertRaises(Failure, graphs.for_all, graphs.random_graphs(), check)
        self.assertEqual(len(seen), 1)

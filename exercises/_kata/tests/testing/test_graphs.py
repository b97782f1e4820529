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

    def test_a_graph_that_made_the_test_wait_is_not_run_again(self):
        seen = []

        def check(graph):
            seen.append(graph)
            raise Failure("It hangs.", cause=Cause.WAITED)

        self.assertRaises(Failure, graphs.for_all, graphs.random_graphs(), check)
        self.assertEqual(len(seen), 1)

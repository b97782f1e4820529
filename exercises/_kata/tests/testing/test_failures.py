"""A failure carries its cause, its general rule and its example as fields."""

import unittest

from exercises._kata.graphs import graph_of, random_graphs, tricky_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed, rules
from exercises._kata.testing.errors import Broken, Cause, Failure, report


class Fields(unittest.TestCase):
    def failure(self, action):
        with self.assertRaises(Failure) as caught:
            action()
        return caught.exception

    def test_the_message_shows_the_case_and_the_field_holds_the_rule(self):
        failure = report(["What happened."], Broken("'b' is there twice.", "No id repeats."))
        self.assertEqual(str(failure), "What happened.\nrule:     'b' is there twice.")
        self.assertEqual(failure.rule, "No id repeats.")

    def test_the_example_has_the_definitions_that_it_needs(self):
        call = Call(len, Typed("defaultdict(list)"))
        failure = self.failure(lambda: call.expect(1, "A rule."))
        example = "from collections import defaultdict\nlen(defaultdict(list))"
        self.assertEqual((failure.rule, failure.example), ("A rule.", example))

    def test_the_cause_is_that_of_the_exception(self):
        for source, cause in [("misspelt", Cause.UNDEFINED_NAME), ("1 / 0", Cause.WRONG)]:
            call = Call(eval, source)
            self.assertIs(self.failure(lambda call=call: call.result).cause, cause)

    def test_a_test_from_a_plain_mixin_keeps_its_fields(self):
        class Mixin:
            def test_it(self):
                Call(eval, "misspelt").expect(1, "A rule.")

            def test_stub(self):
                raise NotImplementedError

        class Task1(Mixin, ExerciseTask):
            pass

        failure = self.failure(Task1("test_it").test_it)
        self.assertEqual(
            (failure.cause, failure.example), (Cause.UNDEFINED_NAME, "eval('misspelt')")
        )
        self.assertIs(self.failure(Task1("test_stub").test_stub).cause, Cause.NOT_STARTED)

    def test_changed_input_is_seen(self):
        for argument in [[1], list(range(50)), Typed("[1]")]:
            Call(len, argument).kept_input()
            for change in [list.pop, lambda items: items.append(10**5000)]:
                fresh = argument if isinstance(argument, Typed) else list(argument)
                failure = self.failure(Call(change, fresh).kept_input)
                self.assertEqual(failure.rule, "The caller's input must not change.")

    def test_a_checker_names_the_general_rule(self):
        for text, order, rule in [
            ("a:0", ["a", "x"], "The order may hold only the input's ids."),
            ("a:0", ["a", "a"], "Each task appears exactly once."),
            ("a:0 b:0:a", ["b", "a"], "Each task comes after its dependencies."),
            ("a:1 b:0", ["a", "b"], "The smaller priority goes first."),
            ("a:1 b:0:a c:2", ["a", "c", "b"], "The smaller priority goes first."),
        ]:
            self.assertEqual(rules.best_choices(graph_of(text), order).rule, rule)
        self.assertIsNone(rules.best_choices(graph_of("a:1 b:0:a c:2"), ["a", "b", "c"]))

    def test_the_expected_order_is_one_that_the_checker_accepts(self):
        for graph in [*tricky_graphs(), *random_graphs()]:
            for fifo in [False, True]:
                order = rules.accepted_order(graph, fifo=fifo)
                self.assertIsNone(rules.best_choices(graph, order, fifo=fifo))

"""Tests for with_graphlib.py. tasks("b:0:a") is a task b, with priority 0, that depends on a."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import with_graphlib

from checks import graphlib_checks as checks
from exercises._kata.graphs import records as tasks
from exercises._kata.testing import ExerciseTask, contract, watched
from scheduler import ScheduleCycleError, ScheduleInputError, schedule

any_order = watched(with_graphlib, "any_order", checks.diagnose_any_order)
layers = watched(with_graphlib, "layers", checks.diagnose_layers)
priority_order = watched(with_graphlib, "priority_order", checks.diagnose_priority_order)


class Task1AnyOrder(ExerciseTask):
    title = "Any valid order"
    points = 2

    def test_each_task_comes_after_its_dependencies(self):
        self.assertEqual(any_order(tasks("b:0:a c:0:b a:0")), ["a", "b", "c"])

    def test_the_order_comes_from_a_topological_sorter(self):
        checks.require_graphlib(with_graphlib.any_order)

    def test_any_valid_order_passes_for_random_tasks(self):
        checks.random_tasks(checks.in_any_order)


class Task2Layers(ExerciseTask):
    title = "Layers"
    points = 2

    def test_a_layer_holds_the_tasks_that_are_ready_after_the_layers_before_it(self):
        self.assertEqual(layers(tasks("a:0 b:0 c:0:a+b d:0:a+c")), [["a", "b"], ["c"], ["d"]])

    def test_a_layer_is_sorted_by_id_and_not_by_priority(self):
        self.assertEqual(layers(tasks("b:0 c:1 a:2")), [["a", "b", "c"]])

    def test_no_tasks_give_no_layers(self):
        self.assertEqual(layers([]), [])

    def test_the_layers_come_from_a_topological_sorter(self):
        checks.require_graphlib(with_graphlib.layers)

    def test_random_tasks(self):
        checks.random_tasks(checks.in_layers)


class Task3PriorityOrder(ExerciseTask):
    title = "The core's order"
    points = 2

    def test_the_smaller_priority_goes_first_and_a_tie_goes_to_the_smaller_id(self):
        self.assertEqual(priority_order(tasks("a:10 c:2 b:2 d:11:c")), ["b", "c", "a", "d"])

    def test_a_task_that_has_just_become_ready_competes_at_once(self):
        self.assertEqual(priority_order(tasks("a:1 b:0:a c:2")), ["a", "b", "c"])

    def test_the_order_comes_from_a_topological_sorter(self):
        checks.require_graphlib(with_graphlib.priority_order)

    def test_random_tasks_get_the_order_that_schedule_gives(self):
        checks.random_tasks(checks.in_the_cores_order)


class Task4Promises(ExerciseTask):
    title = "Keep the core's promises"
    points = 2
    needs = 1, 2, 3

    def test_an_unknown_dependency_is_bad_input(self):
        for function in [any_order, layers, priority_order]:
            with self.assertRaises(ScheduleInputError):
                function(tasks("a:0:ghost"))

    def test_a_cycle_is_reported_with_all_the_tasks_that_it_blocks(self):
        for function in [any_order, layers, priority_order]:
            with self.assertRaises(ScheduleCycleError) as caught:
                function(tasks("a:0:b b:0:a c:0:a d:0"))
            self.assertEqual(caught.exception.blocked, ("a", "b", "c"))

    def test_all_good_input_is_accepted(self):
        checks.good_input()

    def test_all_bad_input_is_refused(self):
        checks.for_all_three(contract.refuses_bad_input)

    def test_random_cycles(self):
        checks.for_all_three(contract.reports_cycles)

    def test_a_long_chain_behind_a_cycle_stays_within_the_recursion_limit(self):
        checks.for_all_three(checks.long_chain_behind_a_cycle)

    def test_the_input_is_unchanged_and_no_call_affects_another(self):
        checks.for_all_three(contract.leaves_no_trace)


class Task5Differing(ExerciseTask):
    title = "Where layers go wrong"
    points = 2

    def test_sorting_each_layer_by_priority_does_not_give_the_cores_order(self):
        yours = checks.your_differing_tasks()  # the list DIFFERING_TASKS in with_graphlib.py
        if checks.sorted_layers_joined(yours) == schedule(yours):
            raise checks.same_order(yours)


if __name__ == "__main__":
    unittest.main()

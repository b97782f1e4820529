"""Tests for heap_scheduler.py. by_id("b:0:a+c") holds a Task b: priority 0, depends on a and c."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import heap_scheduler

from checks import heap_checks as checks
from checks import heap_growth as growth
from checks.heap_checks import parsed as by_id
from exercises._kata.testing import ExerciseTask, contract, watched
from scheduler import ScheduleCycleError

build_graph = watched(heap_scheduler, "build_graph", checks.diagnose_tables)
run_order = watched(heap_scheduler, "run_order", checks.diagnose_order)


class Task1BuildGraph(checks.OwnScheduler, ExerciseTask):
    title = "Build the graph"
    points = 2
    function = "build_graph"

    def test_each_id_gets_its_number_of_dependencies_and_its_dependents(self):
        remaining, dependents = {"a": 0, "b": 1}, {"a": ["b"], "b": []}
        self.assertEqual(build_graph(by_id("a:0 b:0:a")), (remaining, dependents))

    def test_a_dependency_may_be_listed_later(self):
        remaining, dependents = {"b": 1, "a": 0}, {"b": [], "a": ["b"]}
        self.assertEqual(build_graph(by_id("b:0:a a:0")), (remaining, dependents))

    def test_no_tasks_give_two_empty_dicts(self):
        self.assertEqual(build_graph({}), ({}, {}))

    def test_random_graphs_with_and_without_cycles(self):
        checks.random_tables()

    def test_the_input_is_unchanged_and_no_call_affects_another(self):
        contract.leaves_no_trace(heap_scheduler.build_graph, by_id)


class Task2DependenciesFirst(checks.OwnScheduler, ExerciseTask):
    title = "Put dependencies first"
    points = 2

    def test_a_task_comes_after_all_its_dependencies(self):
        self.assertEqual(run_order(by_id("a:0:b+c b:0:c c:0")), ["c", "b", "a"])

    def test_no_tasks_give_an_empty_order(self):
        self.assertEqual(run_order({}), [])

    def test_random_graphs_get_any_valid_order_and_are_unchanged(self):
        checks.random_valid_orders(keeps_input=True)

    def test_a_chain_of_1500_tasks(self):
        checks.long_chain()


class Task3Priority(checks.OwnScheduler, ExerciseTask):
    title = "Choose by priority"
    points = 2
    needs = 2

    def test_the_smaller_priority_goes_first(self):
        self.assertEqual(run_order(by_id("a:10 b:2")), ["b", "a"])

    def test_a_tie_goes_to_the_smaller_id(self):
        self.assertEqual(run_order(by_id("b:0 a:0")), ["a", "b"])

    def test_a_task_that_has_just_become_ready_competes_at_once(self):
        self.assertEqual(run_order(by_id("a:1 b:0:a c:2")), ["a", "b", "c"])

    def test_random_graphs(self):
        checks.random_choices()


class Task4Cycles(checks.OwnScheduler, ExerciseTask):
    title = "Report a cycle"
    points = 2
    needs = 2
    inputs = ("a:0 b:0:a", "a:0 b:0:a+c c:0:b")  # tried first, to find an endless loop quickly

    def test_a_shared_dependency_is_no_cycle(self):
        self.assertEqual(run_order(by_id("a:0 b:0:a c:0:a+b")), ["a", "b", "c"])
        self.assertEqual(run_order(by_id("c:0:a+b b:0:a a:0")), ["a", "b", "c"])

    def test_tasks_that_wait_for_each_other_are_a_cycle(self):
        with self.assertRaises(ScheduleCycleError):
            run_order(by_id("a:0:b b:0:a"))

    def test_the_error_holds_exactly_the_tasks_that_can_never_become_ready(self):
        with self.assertRaises(ScheduleCycleError) as caught:
            run_order(by_id("a:0:b b:0:a c:0:a d:0"))
        self.assertEqual(caught.exception.blocked, ("a", "b", "c"))

    def test_random_cycles_and_a_long_one(self):
        contract.reports_cycles(heap_scheduler.run_order, by_id)
        contract.reports_long_cycle(heap_scheduler.run_order, checks.RING)

    def test_the_input_is_unchanged_and_no_call_affects_another(self):
        contract.leaves_no_trace(heap_scheduler.run_order, by_id)


class Task5Growth(checks.OwnScheduler, ExerciseTask):
    """With 8 times as many tasks, run_order may take at most 18 times as many steps."""

    title = "Stay near linear"
    points = 2
    needs = 2
    seconds = 10
    inputs = Task4Cycles.inputs  # this task measures cycles too

    def test_the_order_is_still_valid(self):
        self.assertEqual(run_order(by_id("a:0:b b:0:c c:0")), ["c", "b", "a"])
        checks.random_valid_orders()

    def test_steps_when_all_tasks_are_ready_at_once(self):
        growth.all_ready_at_once()

    def test_steps_on_many_chains_of_two(self):
        growth.chains_of_two()

    def test_steps_on_one_long_chain(self):
        growth.one_chain()

    def test_steps_when_all_tasks_wait_for_one(self):
        growth.all_wait_for_one()

    def test_steps_when_one_task_waits_for_all(self):
        growth.one_waits_for_all()

    def test_steps_when_each_task_waits_for_all_the_earlier_ones(self):
        growth.many_dependencies()

    def test_steps_to_find_the_tasks_that_a_cycle_blocks(self):
        growth.cycles()


if __name__ == "__main__":
    unittest.main()

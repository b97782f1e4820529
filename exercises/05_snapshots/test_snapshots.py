"""Tests for snapshots.py. tasks("b:0:a") is a task b, with priority 0, that depends on a."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import snapshots

from checks import snapshot_checks as checks
from checks.snapshot_checks import first_snapshot, schedule_with_snapshots
from exercises._kata.graphs import records as tasks
from exercises._kata.testing import ExerciseTask, contract
from scheduler import ScheduleCycleError, ScheduleInputError


class Task1Order(ExerciseTask):
    title = "Return the order"
    points = 2

    def test_the_result_is_the_order_and_a_list_with_one_entry_for_each_task(self):
        order, taken = schedule_with_snapshots(tasks("a:2 b:1"))
        self.assertEqual(order, ["b", "a"])
        self.assertEqual(len(taken), 2)

    def test_the_most_urgent_ready_task_goes_next(self):
        order, _ = schedule_with_snapshots(tasks("a:1 b:0:a c:2"))
        self.assertEqual(order, ["a", "b", "c"])

    def test_random_tasks(self):
        checks.random_orders()


class Task2Members(ExerciseTask):
    title = "Record who is ready"
    points = 3
    needs = 1

    def test_a_snapshot_is_a_tuple_of_the_ids_that_are_ready_just_before_one_is_selected(self):
        _, taken = schedule_with_snapshots(tasks("a:0 b:0:a"))
        self.assertEqual(taken, [("a",), ("b",)])

    def test_it_holds_every_ready_id_in_any_order(self):
        _, taken = schedule_with_snapshots(tasks("a:0 b:1"))
        self.assertIn(taken[0], [("a", "b"), ("b", "a")])

    def test_random_tasks(self):
        checks.random_members()

    def test_300_tasks_that_are_all_ready(self):
        checks.many_ready_tasks()


class Task3Ranking(ExerciseTask):
    title = "Put each snapshot in selection order"
    points = 3
    needs = 2

    # first_snapshot calls your function, and gives the ids of its first snapshot as a list.
    def test_the_smaller_priority_stands_first(self):
        self.assertEqual(first_snapshot(tasks("a:1 b:3 c:2")), ["a", "c", "b"])

    def test_in_a_tie_the_smaller_id_stands_first(self):
        self.assertEqual(first_snapshot(tasks("c:0 b:0 a:0")), ["a", "b", "c"])

    def test_every_snapshot_of_random_tasks(self):
        checks.random_rankings()


class Task4Promises(ExerciseTask):
    title = "Keep the core's promises"
    points = 2

    def test_no_tasks_give_two_empty_lists(self):
        self.assertEqual(schedule_with_snapshots([]), ([], []))

    def test_an_unknown_dependency_is_bad_input(self):
        with self.assertRaises(ScheduleInputError):
            schedule_with_snapshots(tasks("a:0:ghost"))

    def test_a_cycle_is_reported_with_the_sorted_ids_that_it_blocks(self):
        with self.assertRaises(ScheduleCycleError) as caught:
            schedule_with_snapshots(tasks("c:0:a a:0:b b:0:a d:0"))
        self.assertEqual(caught.exception.blocked, ("a", "b", "c"))

    def test_all_good_input_is_accepted(self):
        contract.accepts_good_input(
            snapshots.schedule_with_snapshots, lambda pair: pair[0], deep=False
        )

    def test_a_chain_of_1500_tasks(self):
        checks.long_chain()

    def test_all_bad_input_is_refused(self):
        contract.refuses_bad_input(snapshots.schedule_with_snapshots)

    def test_random_cycles_and_a_long_one(self):
        contract.reports_cycles(snapshots.schedule_with_snapshots)
        contract.reports_long_cycle(snapshots.schedule_with_snapshots)

    def test_the_input_is_unchanged_and_no_call_affects_another(self):
        contract.leaves_no_trace(snapshots.schedule_with_snapshots)


if __name__ == "__main__":
    unittest.main()

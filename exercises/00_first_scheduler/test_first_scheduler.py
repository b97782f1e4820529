"""Tests for first_scheduler.py. tasks("b:0:a+c") is a task b: priority 0, depends on a and c."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import first_scheduler

from checks import first_scheduler_checks as checks
from exercises._kata.graphs import records as tasks
from exercises._kata.testing import ExerciseTask, watched

ready_ids = watched(first_scheduler, "ready_ids", checks.diagnose)
most_urgent = watched(first_scheduler, "most_urgent", checks.diagnose)
make_plan = watched(first_scheduler, "make_plan", checks.diagnose)
blocked_ids = watched(first_scheduler, "blocked_ids", checks.diagnose)

LUNCH = "salad:2 boil:1 pasta:0:boil"
QUARREL = "cook:0:wash wash:0:cook eat:0:cook pizza:9"


class Task1Ready(ExerciseTask):
    title = "Which tasks are ready?"
    points = 3

    def test_with_nothing_done_only_a_task_with_no_dependencies_is_ready(self):
        self.assertEqual(ready_ids(tasks("boil:1 pasta:0:boil"), []), ["boil"])

    def test_a_task_is_ready_if_it_is_not_done_but_its_dependencies_are(self):
        self.assertEqual(ready_ids(tasks("boil:1 pasta:0:boil"), ["boil"]), ["pasta"])

    def test_a_task_waits_for_all_its_dependencies(self):
        self.assertEqual(ready_ids(tasks("tea:0 toast:1 eat:0:tea+toast"), ["tea"]), ["toast"])

    def test_every_ready_task_is_returned_in_any_order(self):
        self.assertIn(ready_ids(tasks(LUNCH), []), [["salad", "boil"], ["boil", "salad"]])

    def test_random_tasks(self):
        checks.random_ready_tasks()


class Task2Choose(ExerciseTask):
    title = "Which goes first?"
    points = 2

    def test_the_ready_task_with_the_smallest_priority_goes_first(self):
        self.assertEqual(most_urgent(tasks(LUNCH), ["salad", "boil"]), "boil")

    def test_a_tie_goes_to_the_smaller_id(self):
        self.assertEqual(most_urgent(tasks("soup:1 bread:1"), ["soup", "bread"]), "bread")

    def test_random_tasks(self):
        checks.random_choices()


class Task3Repeat(ExerciseTask):
    title = "Repeat until done"
    points = 3
    needs = 1, 2

    def test_the_most_urgent_ready_task_is_done_next_until_all_are_done(self):
        self.assertEqual(make_plan(tasks(LUNCH)), ["boil", "pasta", "salad"])

    def test_no_tasks_give_an_empty_plan(self):
        self.assertEqual(make_plan([]), [])

    def test_random_tasks(self):
        checks.random_plans()


class Task4Blocked(ExerciseTask):
    title = "What if nothing is ready?"
    points = 2
    needs = 3

    def test_without_a_cycle_the_plan_has_every_task(self):
        self.assertEqual(make_plan(tasks("boil:1 pasta:2:boil")), ["boil", "pasta"])

    def test_the_plan_stops_when_nothing_is_ready(self):
        self.assertEqual(make_plan(tasks(QUARREL)), ["pizza"])

    def test_without_a_cycle_no_task_is_blocked(self):
        self.assertEqual(blocked_ids(tasks(LUNCH)), [])

    def test_a_task_is_blocked_if_it_is_in_a_cycle_or_waits_for_one(self):
        self.assertCountEqual(blocked_ids(tasks(QUARREL)), ["cook", "wash", "eat"])  # in any order

    def test_the_plan_for_random_tasks_with_cycles(self):
        checks.random_plans_with_cycles()

    def test_the_blocked_ids_of_random_tasks(self):
        checks.random_blocked_tasks()


if __name__ == "__main__":
    unittest.main()

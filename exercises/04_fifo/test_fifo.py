"""Tests for fifo.py. tasks("b:0:a") is a task b, with priority 0, that depends on a."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import fifo

from checks import fifo_checks as checks
from exercises._kata.graphs import records as tasks
from exercises._kata.testing import ExerciseTask, contract, watched
from scheduler import ScheduleCycleError, ScheduleInputError

schedule_fifo = watched(fifo, "schedule_fifo", checks.diagnose)


class Task1TestFirst(ExerciseTask):
    title = "Write the test first"
    points = 2

    def test_check_fifo_raises_nothing_for_a_correct_scheduler(self):
        checks.accepts_a_correct_scheduler()

    def test_check_fifo_raises_assertion_error_for_one_that_breaks_ties_by_id(self):
        checks.rejects_ties_by_id()


class Task2Independent(ExerciseTask):
    title = "Order independent tasks"
    points = 3

    def test_a_tie_goes_to_the_task_listed_first(self):
        self.assertEqual(schedule_fifo(tasks("z:0 a:0 m:0")), ["z", "a", "m"])

    def test_the_smaller_priority_goes_first(self):
        self.assertEqual(schedule_fifo(tasks("b:10 z:2 a:2 c:-1")), ["c", "z", "a", "b"])

    def test_random_tasks(self):
        checks.random_independent_tasks()

    def test_an_urgent_task_overtakes_1500_others(self):
        checks.long_list()


class Task3Dependencies(ExerciseTask):
    title = "Follow dependencies"
    points = 3

    def test_an_urgent_task_waits_for_its_dependency(self):
        self.assertEqual(schedule_fifo(tasks("b:0:a a:5")), ["a", "b"])

    def test_a_tie_goes_by_the_input_even_if_the_task_became_ready_later(self):
        self.assertEqual(schedule_fifo(tasks("z:0 y:0:z a:0")), ["z", "y", "a"])

    def test_random_tasks(self):
        checks.random_dependencies()


class Task4Promises(ExerciseTask):
    title = "Keep the core's promises"
    points = 2

    def test_no_tasks_give_an_empty_order(self):
        self.assertEqual(schedule_fifo([]), [])

    def test_an_unknown_dependency_is_bad_input(self):
        with self.assertRaises(ScheduleInputError):
            schedule_fifo(tasks("a:0:ghost"))

    def test_a_cycle_is_reported_with_the_tasks_that_it_blocks(self):
        with self.assertRaises(ScheduleCycleError) as caught:
            schedule_fifo(tasks("a:0:b b:0:a c:0:a d:0"))
        self.assertEqual(caught.exception.blocked, ("a", "b", "c"))

    def test_all_good_input_is_accepted_even_a_chain_of_1500_tasks(self):
        contract.accepts_good_input(fifo.schedule_fifo)

    def test_all_bad_input_is_refused(self):
        contract.refuses_bad_input(fifo.schedule_fifo)

    def test_random_cycles_and_a_long_one(self):
        contract.reports_cycles(fifo.schedule_fifo)
        contract.reports_long_cycle(fifo.schedule_fifo)

    def test_the_input_is_unchanged_and_no_call_affects_another(self):
        contract.leaves_no_trace(fifo.schedule_fifo)


if __name__ == "__main__":
    unittest.main()

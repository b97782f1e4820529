"""Tests for contract_checks.py. A check returns to accept a scheduler, and raises to reject it."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

from checks import bug_hunt_checks as checks
from exercises._kata.testing import ExerciseTask, watched

# verdict(check, name) calls one of your checks with the scheduler that has this name. "the core"
# and "given_scheduler.py" are correct. Each of the others is named after its one fault.
verdict = watched(checks, "verdict", checks.diagnose)


class Task1Order(ExerciseTask):
    title = "Hunt wrong orders"
    points = 3
    seconds = 10

    def test_it_accepts_correct_schedulers(self):
        self.assertEqual(verdict("check_order", "the core"), "accepted")
        self.assertEqual(verdict("check_order", "given_scheduler.py"), "accepted")

    def test_it_rejects_a_scheduler_that_works_in_layers(self):
        self.assertEqual(verdict("check_order", "works layer by layer"), "rejected")

    def test_it_rejects_a_scheduler_that_compares_priorities_as_text(self):
        self.assertEqual(verdict("check_order", "compares priorities as text"), "rejected")

    def test_it_rejects_a_scheduler_that_breaks_ties_by_input_order(self):
        self.assertEqual(verdict("check_order", "breaks ties by input order"), "rejected")

    def test_it_rejects_a_scheduler_that_releases_a_task_too_early(self):
        fault = "releases a task as soon as one of its dependencies is selected"
        self.assertEqual(verdict("check_order", fault), "rejected")


class Task2Validation(ExerciseTask):
    title = "Hunt lax validation"
    points = 3
    seconds = 10

    def test_it_accepts_correct_schedulers(self):
        self.assertEqual(verdict("check_validation", "the core"), "accepted")
        self.assertEqual(verdict("check_validation", "given_scheduler.py"), "accepted")

    def test_it_rejects_a_scheduler_that_accepts_a_bool(self):
        self.assertEqual(verdict("check_validation", "accepts a bool as a priority"), "rejected")

    def test_it_rejects_a_scheduler_that_raises_the_wrong_error(self):
        fault = "validates the priority with assert"
        self.assertEqual(verdict("check_validation", fault), "rejected")

    def test_it_rejects_a_scheduler_that_reads_an_iterator(self):
        fault = "reads from an iterator before refusing it"
        self.assertEqual(verdict("check_validation", fault), "rejected")

    def test_it_rejects_a_scheduler_that_takes_an_unknown_id_for_a_cycle(self):
        fault = "reports an unknown dependency as a cycle"
        self.assertEqual(verdict("check_validation", fault), "rejected")


class Task3Cycles(ExerciseTask):
    title = "Hunt mishandled cycles"
    points = 2
    seconds = 10

    def test_it_accepts_correct_schedulers(self):
        self.assertEqual(verdict("check_cycles", "the core"), "accepted")
        self.assertEqual(verdict("check_cycles", "given_scheduler.py"), "accepted")

    def test_it_rejects_a_scheduler_that_drops_a_cycle(self):
        fault = "silently drops a cycle if some other task can run"
        self.assertEqual(verdict("check_cycles", fault), "rejected")

    def test_it_rejects_a_scheduler_that_blames_too_many_tasks(self):
        self.assertEqual(verdict("check_cycles", "blames every task for a cycle"), "rejected")

    def test_it_rejects_a_scheduler_that_blames_too_few_tasks(self):
        fault = "leaves out of `blocked` a stuck task that nothing waits for"
        self.assertEqual(verdict("check_cycles", fault), "rejected")

    def test_it_rejects_a_scheduler_that_reports_a_cycle_before_bad_input(self):
        fault = "reports a cycle although the input also has an unknown dependency"
        self.assertEqual(verdict("check_cycles", fault), "rejected")


class Task4SideEffects(ExerciseTask):
    title = "Hunt side effects"
    points = 2
    seconds = 10

    def test_it_accepts_correct_schedulers(self):
        self.assertEqual(verdict("check_side_effects", "the core"), "accepted")
        self.assertEqual(verdict("check_side_effects", "given_scheduler.py"), "accepted")

    def test_it_rejects_a_scheduler_that_changes_the_list(self):
        self.assertEqual(verdict("check_side_effects", "sorts the caller's list by id"), "rejected")

    def test_it_rejects_a_scheduler_that_changes_a_task(self):
        fault = "empties the caller's depends_on lists"
        self.assertEqual(verdict("check_side_effects", fault), "rejected")

    def test_it_rejects_a_scheduler_that_changes_an_earlier_result(self):
        fault = "returns the same list object from every call"
        self.assertEqual(verdict("check_side_effects", fault), "rejected")


if __name__ == "__main__":
    unittest.main()

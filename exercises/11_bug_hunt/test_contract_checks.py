"""Tests for contract_checks.py. A check returns to accept a scheduler, and raises to reject it."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

from checks.bug_hunt_checks import assert_accepts_correct_schedulers, assert_rejects
from exercises._kata.testing import ExerciseTask


class Task1Order(ExerciseTask):
    title = "Hunt wrong orders"
    points = 3
    seconds = 10

    def test_it_accepts_correct_schedulers(self):
        assert_accepts_correct_schedulers("check_order")

    def test_it_rejects_a_scheduler_that_works_in_layers(self):
        assert_rejects("check_order", "works layer by layer")

    def test_it_rejects_a_scheduler_that_compares_priorities_as_text(self):
        assert_rejects("check_order", "compares priorities as text")

    def test_it_rejects_a_scheduler_that_breaks_ties_by_input_order(self):
        assert_rejects("check_order", "breaks ties by input order")

    def test_it_rejects_a_scheduler_that_releases_a_task_too_early(self):
        assert_rejects(
            "check_order", "releases a task as soon as one of its dependencies is selected"
        )


class Task2Validation(ExerciseTask):
    title = "Hunt lax validation"
    points = 3
    seconds = 10

    def test_it_accepts_correct_schedulers(self):
        assert_accepts_correct_schedulers("check_validation")

    def test_it_rejects_a_scheduler_that_accepts_a_bool(self):
        assert_rejects("check_validation", "accepts a bool as a priority")

    def test_it_rejects_a_scheduler_that_raises_the_wrong_error(self):
        assert_rejects("check_validation", "validates the priority with assert")

    def test_it_rejects_a_scheduler_that_reads_an_iterator(self):
        assert_rejects("check_validation", "reads from an iterator before refusing it")

    def test_it_rejects_a_scheduler_that_takes_an_unknown_id_for_a_cycle(self):
        assert_rejects("check_validation", "reports an unknown dependency as a cycle")


class Task3Cycles(ExerciseTask):
    title = "Hunt mishandled cycles"
    points = 2
    seconds = 10

    def test_it_accepts_correct_schedulers(self):
        assert_accepts_correct_schedulers("check_cycles")

    def test_it_rejects_a_scheduler_that_drops_a_cycle(self):
        assert_rejects("check_cycles", "silently drops a cycle if some other task can run")

    def test_it_rejects_a_scheduler_that_blames_too_many_tasks(self):
        assert_rejects("check_cycles", "blames every task for a cycle")

    def test_it_rejects_a_scheduler_that_blames_too_few_tasks(self):
        assert_rejects(
            "check_cycles", "leaves out of `blocked` a stuck task that nothing waits for"
        )

    def test_it_rejects_a_scheduler_that_reports_a_cycle_before_bad_input(self):
        assert_rejects(
            "check_cycles", "reports a cycle although the input also has an unknown dependency"
        )


class Task4SideEffects(ExerciseTask):
    title = "Hunt side effects"
    points = 2
    seconds = 10

    def test_it_accepts_correct_schedulers(self):
        assert_accepts_correct_schedulers("check_side_effects")

    def test_it_rejects_a_scheduler_that_changes_the_list(self):
        assert_rejects("check_side_effects", "sorts the caller's list by id")

    def test_it_rejects_a_scheduler_that_changes_a_task(self):
        assert_rejects("check_side_effects", "empties the caller's depends_on lists")

    def test_it_rejects_a_scheduler_that_changes_an_earlier_result(self):
        assert_rejects("check_side_effects", "returns the same list object from every call")


if __name__ == "__main__":
    unittest.main()

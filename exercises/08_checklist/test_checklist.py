"""Tests for checklist.py. tasks("b:0:a") is a task b, with priority 0, that depends on a."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import checklist

from checks import checklist_checks as checks
from exercises._kata.graphs import records as tasks
from exercises._kata.testing import ExerciseTask, watched
from scheduler import parse_tasks

broken_invariant = watched(checklist, "broken_invariant", checks.diagnose_invariant)
count_operations = watched(checklist, "count_operations", checks.diagnose_operations)
heap_levels = watched(checklist, "heap_levels", checks.diagnose_levels)


class Task1Invariants(ExerciseTask):
    title = "Name the broken invariant"
    points = 2

    def state(self, **changes):
        """The five structures at the start of a correct run, with some of them replaced."""
        return {
            "by_id": parse_tasks(tasks("a:0 b:0:a")),
            "remaining": {"a": 0, "b": 1},
            "dependents": {"a": ["b"], "b": []},
            "ready": [(0, "a")],
            "order": [],
        } | changes

    def test_a_correct_state_gives_none(self):
        self.assertEqual(broken_invariant(**self.state()), None)

    def test_an_id_that_by_id_lacks_breaks_invariant_1(self):
        self.assertEqual(broken_invariant(**self.state(remaining={"a": 0, "b": 1, "ghost": 0})), 1)

    def test_a_ready_task_whose_count_is_not_0_breaks_invariant_2(self):
        self.assertEqual(broken_invariant(**self.state(ready=[(0, "a"), (0, "b")])), 2)

    def test_a_count_that_still_includes_a_selected_dependency_breaks_invariant_3(self):
        self.assertEqual(broken_invariant(**self.state(ready=[], order=["a"])), 3)

    def test_an_id_that_is_twice_in_ready_and_order_breaks_invariant_4(self):
        self.assertEqual(broken_invariant(**self.state(ready=[(0, "a"), (0, "a")])), 4)

    def test_the_first_broken_invariant_is_named_in_random_damaged_states(self):
        checks.random_states()
        checks.harder_states()

    def test_nothing_but_the_four_invariants_is_required(self):
        checks.structures_that_disagree()


# From here on, an example of a right result would be the answer. So most tests only name the rule.


class Task2Priority(ExerciseTask):
    title = "Show how priority acts"
    points = 2

    def test_urgent_last_gives_three_or_more_tasks_and_the_one_most_urgent_runs_last(self):
        checks.urgent_last()

    def test_tie_by_id_gives_tasks_in_which_a_tie_goes_to_the_task_listed_later(self):
        checks.tie_by_id()


class Task3Cost(ExerciseTask):
    title = "Account for the cost"
    points = 2

    def test_count_operations_gives_the_pushes_pops_and_decrements_of_a_real_run(self):
        two_tasks_and_one_dependency = tasks("a:0 b:0:a")
        self.assertEqual(count_operations(2, 1), checks.counted_in(two_tasks_and_one_dependency))

    def test_the_levels_of_a_heap_have_room_for_1_2_4_and_so_on(self):
        self.assertEqual(heap_levels(1), 1)
        self.assertEqual(heap_levels(3), 2)
        self.assertEqual(heap_levels(4), 3)

    def test_the_operations_for_random_tasks(self):
        checks.random_runs()

    def test_the_levels_of_heaps_with_up_to_24_levels(self):
        checks.levels()


class Task4Stuck(ExerciseTask):
    title = "Tell the stuck tasks apart"
    points = 2

    def test_stuck_example_gives_tasks_and_three_of_their_ids(self):
        checks.stuck_example()

    def test_the_first_id_is_a_member_of_a_cycle(self):
        checks.member()

    def test_the_second_is_on_no_cycle_but_can_never_become_ready(self):
        checks.blocked()

    def test_the_third_can_run_and_no_stuck_task_waits_for_it(self):
        checks.unrelated()


class Task5Guarantees(ExerciseTask):
    title = "Say what is not promised"
    points = 2

    def test_not_guaranteed_gives_the_set_of_the_readmes_claims_that_you_cannot_rely_on(self):
        checks.claims()


if __name__ == "__main__":
    unittest.main()

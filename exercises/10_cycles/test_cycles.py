"""Tests for cycles.py. tasks("b:0:a+c") is a task b, with priority 0, that depends on a and c."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import cycles

from checks import cycles_checks as checks
from checks.cycles_checks import blocked_of, cycles_of, find_cycle, runnable_of
from exercises._kata.graphs import records as tasks
from exercises._kata.testing import ExerciseTask, contract
from exercises._kata.testing.patches import usual_recursion_limit
from scheduler import ScheduleInputError

# runnable_of(x) is diagnose(x).runnable. cycles_of and blocked_of read the other two fields.


class Task1FindCycle(ExerciseTask):
    title = "Show one cycle"
    points = 2

    def test_a_cycle_may_start_anywhere_and_ends_with_its_first_id_again(self):
        self.assertIn(find_cycle(tasks("a:0:b b:0:a")), [["a", "b", "a"], ["b", "a", "b"]])

    def test_each_task_depends_on_the_next(self):
        self.assertIn(
            find_cycle(tasks("a:0:b b:0:c c:0:a")),
            [["a", "b", "c", "a"], ["b", "c", "a", "b"], ["c", "a", "b", "c"]],
        )

    def test_a_task_that_only_waits_for_the_cycle_is_left_out(self):
        self.assertIn(find_cycle(tasks("a:0:x x:0:y y:0:x")), [["x", "y", "x"], ["y", "x", "y"]])

    def test_two_paths_to_one_task_are_no_cycle(self):
        self.assertIsNone(find_cycle(tasks("a:0:b+c b:0:c c:0")))

    def test_tricky_graphs_in_every_order(self):
        checks.on_tricky_graphs(checks.check_find_cycle)

    def test_random_graphs(self):
        checks.on_random_graphs(checks.check_find_cycle)


class Task2Runnable(ExerciseTask):
    title = "Find what can run"
    points = 2

    def test_a_task_can_run_unless_it_is_on_a_cycle_or_waits_for_one(self):
        self.assertEqual(runnable_of(tasks("a:0:b b:0:a c:0:a r:0")), ("r",))

    def test_the_order_is_the_one_that_schedule_gives(self):
        self.assertEqual(runnable_of(tasks("a:0:b b:5 c:1")), ("c", "b", "a"))

    def test_tricky_graphs_in_every_order(self):
        checks.on_tricky_graphs(checks.check_free_tasks)

    def test_random_graphs(self):
        checks.on_random_graphs(checks.check_free_tasks)


class Task3Members(ExerciseTask):
    title = "Tell members from blocked tasks"
    points = 3

    def test_tasks_that_can_reach_each_other_are_one_component(self):
        self.assertEqual(cycles_of(tasks("a:0:b b:0:a+c c:0:b")), (("a", "b", "c"),))

    def test_a_task_that_only_waits_for_a_cycle_is_blocked(self):
        self.assertEqual(blocked_of(tasks("a:0:b b:0:a c:0:a r:0")), ("c",))

    def test_a_task_between_two_cycles_is_on_neither(self):
        between = "a:0:b b:0:a m:0:a c:0:m+d d:0:c"
        self.assertEqual(cycles_of(tasks(between)), (("a", "b"), ("c", "d")))
        self.assertEqual(blocked_of(tasks(between)), ("m",))

    def test_everything_is_sorted(self):
        self.assertEqual(cycles_of(tasks("d:0:c c:0:d b:0:a a:0:b")), (("a", "b"), ("c", "d")))
        self.assertEqual(blocked_of(tasks("x:0:y y:0:x a:0:x B:0:x")), ("B", "a"))

    def test_tricky_graphs_in_every_order(self):
        checks.on_tricky_graphs(checks.check_members)

    def test_random_graphs(self):
        checks.on_random_graphs(checks.check_members)


class Task4Promises(ExerciseTask):
    title = "Keep the core's promises"
    points = 1

    def test_valid_input_is_accepted(self):
        self.assertFalse(find_cycle(tasks("a:0 b:0:a")))
        self.assertEqual(runnable_of(tasks("a:0")), ("a",))

    def test_an_unknown_dependency_is_bad_input_for_both_functions(self):
        with self.assertRaises(ScheduleInputError):
            find_cycle(tasks("a:0:ghost"))
        with self.assertRaises(ScheduleInputError):
            runnable_of(tasks("a:0:ghost"))

    def test_every_type_that_schedule_accepts_is_accepted(self):
        checks.accepts_unusual_types()
        checks.accepts_unusual_types_with_a_cycle()

    def test_all_bad_input_is_refused(self):
        contract.refuses_bad_input(cycles.find_cycle)
        contract.refuses_bad_input(cycles.diagnose)

    def test_the_input_is_unchanged_and_no_call_affects_another(self):
        contract.leaves_no_trace(cycles.find_cycle)
        contract.leaves_no_trace(cycles.diagnose)


class Task5Large(ExerciseTask):
    title = "Handle large graphs"
    points = 2
    seconds = 20
    needs = 1, 2, 3

    def setUp(self):
        self.limits_asked_for = self.enterContext(usual_recursion_limit())

    def test_a_ring_is_one_component(self):
        self.assertEqual(cycles_of(tasks("a:0:b b:0:c c:0:d d:0:a")), (("a", "b", "c", "d"),))

    def test_8_times_the_input_takes_at_most_18_times_the_steps(self):
        checks.grows_slowly()

    def test_the_same_holds_for_input_that_is_refused(self):
        checks.grows_slowly_on_bad_input()

    def test_the_recursion_limit_is_not_increased(self):
        checks.leaves_the_limit_alone(self.limits_asked_for)

    def test_chains_of_1500_tasks(self):
        checks.long_chains()

    def test_long_chains_with_cycles(self):
        checks.deep_graph("a chain linked both ways", 3_000)
        checks.deep_graph("a chain behind a cycle", 3_000, blocked=2_998)

    def test_the_steps_grow_as_slowly_on_larger_input(self):
        checks.grows_slowly_on_long_input()

    def test_a_ring_of_50000_tasks(self):
        checks.deep_graph("a ring", 50_000)


if __name__ == "__main__":
    unittest.main()

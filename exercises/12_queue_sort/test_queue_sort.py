"""Tests for queue_sort.py. nodes("a c:a+b") is a root a, and a node c that depends on a and b."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import queue_sort

from checks import queue_sort_checks as checks
from checks.queue_sort_checks import nodes
from exercises._kata.testing import ExerciseTask, watched
from scheduler import ScheduleCycleError

sort_nodes = watched(queue_sort, "sort_nodes", checks.diagnose)


class Task1DependenciesFirst(ExerciseTask):
    title = "Put dependencies first"
    points = 2

    def test_a_node_comes_after_its_dependencies(self):
        self.assertEqual(sort_nodes(nodes("b:a a")), ["a", "b"])
        self.assertEqual(sort_nodes(nodes("a b:a+c c:a")), ["a", "c", "b"])

    def test_no_nodes_give_an_empty_order(self):
        self.assertEqual(sort_nodes([]), [])

    def test_a_root_need_not_have_the_field_dependencies(self):
        given = [{"name": "b", "dependencies": ["a"]}, {"name": "a"}]
        self.assertEqual(sort_nodes(given), ["a", "b"])

    def test_a_repeated_dependency_counts_once(self):
        self.assertEqual(sort_nodes(nodes("b:a+a a")), ["a", "b"])

    def test_forks_and_joins_in_any_valid_order(self):
        checks.forks_and_joins()

    def test_random_nodes_in_any_valid_order(self):
        checks.random_nodes_in_any_valid_order()

    def test_dependencies_may_be_absent_none_empty_or_repeated(self):
        checks.every_kind_of_root()
        checks.repeated_dependencies()

    def test_tuples_mappings_subclasses_and_other_fields_are_accepted(self):
        checks.unusual_types()

    def test_names_are_used_unchanged(self):
        checks.similar_names()


class Task2QueueOrder(ExerciseTask):
    title = "Keep the queue's order"
    points = 2
    needs = 1

    def test_the_roots_come_first_in_input_order(self):
        self.assertEqual(sort_nodes(nodes("z a")), ["z", "a"])
        self.assertEqual(sort_nodes(nodes("a b:a c")), ["a", "c", "b"])

    def test_a_node_whose_last_dependency_is_placed_earlier_comes_earlier(self):
        self.assertEqual(sort_nodes(nodes("x:b y:a a b")), ["a", "b", "y", "x"])

    def test_nodes_that_are_released_together_go_in_input_order(self):
        self.assertEqual(sort_nodes(nodes("r z:r a:r")), ["r", "z", "a"])

    def test_nodes_with_several_dependencies_and_far_from_the_roots(self):
        checks.tricky_releases()

    def test_random_nodes(self):
        checks.random_nodes_in_queue_order()

    def test_a_repeated_dependency_does_not_change_the_order(self):
        checks.repeats_keep_the_order()

    def test_a_priority_field_is_ignored(self):
        checks.ignores_priority()


class Task3ThreeErrors(ExerciseTask):
    title = "Tell three errors apart"
    points = 2
    needs = 1

    def test_valid_nodes_raise_nothing(self):
        self.assertEqual(sort_nodes(nodes("a b:a")), ["a", "b"])

    def test_a_duplicate_name_is_shown_in_its_error(self):
        with self.assertRaises(queue_sort.DuplicateNodeError) as caught:
            sort_nodes(nodes("twin twin"))
        self.assertIn("twin", str(caught.exception))

    def test_an_unknown_dependency_is_shown_in_its_error(self):
        with self.assertRaises(queue_sort.UnknownDependencyError) as caught:
            sort_nodes(nodes("a:ghost"))
        self.assertIn("ghost", str(caught.exception))

    def test_a_cycle_is_reported_with_every_node_that_is_never_released(self):
        with self.assertRaises(ScheduleCycleError) as caught:
            sort_nodes(nodes("a:b b:a c:a d"))
        self.assertEqual(caught.exception.blocked, ("a", "b", "c"))

    def test_random_cycles_a_long_one_and_a_node_that_depends_on_itself(self):
        checks.cycles()

    def test_a_duplicate_name_is_reported_even_beside_a_cycle(self):
        checks.duplicate_names()

    def test_an_unknown_dependency_is_reported_even_beside_a_cycle(self):
        checks.unknown_dependencies()

    def test_a_message_shows_the_whole_name_however_long(self):
        checks.whole_names()


class Task4Distrust(ExerciseTask):
    title = "Distrust the input, and leave it alone"
    points = 2

    def test_the_nodes_come_in_a_list_or_a_tuple(self):
        with self.assertRaises(queue_sort.MalformedNodeError):
            sort_nodes(None)

    def test_a_malformed_node_is_reported_with_its_index(self):
        with self.assertRaises(queue_sort.MalformedNodeError) as caught:
            sort_nodes([{"name": "a", "dependencies": []}, {"name": "z", "dependencies": "ab"}])
        self.assertIn("1", str(caught.exception))

    def test_valid_input_is_accepted_and_unchanged(self):
        checks.valid_input_is_unchanged()

    def test_every_other_collection_is_refused(self):
        checks.bad_collections()

    def test_every_malformed_node_is_refused(self):
        checks.bad_nodes()

    def test_a_call_that_raises_does_not_affect_the_next(self):
        checks.works_after_an_error()

    def test_the_input_is_unchanged_and_no_call_affects_another(self):
        checks.leaves_no_trace()


class Task5Linear(ExerciseTask):
    title = "Take linear time"
    points = 2
    seconds = 10
    needs = 1

    def test_a_chain_may_be_listed_last_node_first(self):
        self.assertEqual(sort_nodes(nodes("d:c c:b b:a a")), ["a", "b", "c", "d"])

    def test_8_times_the_input_takes_at_most_18_times_the_steps(self):
        checks.grows_slowly()

    def test_the_same_holds_with_many_dependencies(self):
        checks.grows_slowly_when_dense()

    def test_the_same_holds_with_a_cycle(self):
        checks.grows_slowly_with_a_cycle()

    def test_the_same_holds_for_input_that_is_refused(self):
        checks.grows_slowly_on_bad_input()

    def test_a_chain_of_10000_nodes_needs_no_recursion(self):
        checks.long_chain()

    def test_a_cycle_of_1500_nodes_needs_no_recursion(self):
        checks.long_cycle()


if __name__ == "__main__":
    unittest.main()

"""Tests for error_codes.py. tasks("b:0:a+c") is a task b, with priority 0, that needs a and c."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import error_codes

from checks import error_codes_checks as checks
from checks.error_codes_checks import assert_code, assert_first_code, code_and_message, code_of
from exercises._kata.graphs import records as tasks
from exercises._kata.testing import ExerciseTask, contract, watched

# These call your own classes and function. If a test then fails, that call is shown.
ErrorCode = watched(error_codes, "ErrorCode", checks.diagnose_codes)
CodedError = watched(error_codes, "CodedError", checks.diagnose_error)
schedule_with_codes = watched(error_codes, "schedule_with_codes", checks.diagnose)


class Task1Definitions(ExerciseTask):
    title = "Define the codes and the error"
    points = 2

    def setUp(self):
        checks.require_started()

    def test_the_name_of_a_code_is_its_value_in_capitals(self):
        self.assertEqual(ErrorCode("invalid_id").name, "INVALID_ID")

    def test_error_code_is_a_str_enum_of_the_twelve_codes_in_tasks_2_to_4(self):
        checks.has_the_codes()

    def test_coded_error_is_a_subclass_of_schedule_input_error(self):
        checks.is_an_input_error()

    def test_an_error_has_its_code_and_str_gives_its_message(self):
        error = CodedError(error_codes.ErrorCode.CYCLE, "some words")
        self.assertEqual(code_and_message(error), ("cycle", "some words"))

    def test_a_copy_has_the_same_code_and_message(self):
        error = CodedError(error_codes.ErrorCode.CYCLE, "some words")
        self.assertEqual(code_and_message(checks.copy_of(error)), ("cycle", "some words"))

    def test_the_same_holds_for_every_code_and_for_deepcopy_and_pickle(self):
        checks.every_code_and_every_copy()


class Task2Shape(ExerciseTask):
    title = "Check the shape"
    points = 2

    def test_valid_input_gives_the_order_that_schedule_gives(self):
        self.assertEqual(schedule_with_codes(tasks("b:0:a a:5 c:1")), ["c", "a", "b"])

    def test_the_tasks_come_in_a_list_or_a_tuple(self):
        with self.assertRaises(error_codes.CodedError) as caught:
            schedule_with_codes(None)
        self.assertEqual(code_of(caught.exception), "invalid_collection")

    # assert_code(x, code) is short for the three lines above. It also reads the error's message.
    def test_a_task_is_a_mapping(self):
        assert_code(["a"], "invalid_task")

    def test_a_task_has_exactly_the_three_fields(self):
        assert_code([{"id": "a", "priority": 0}], "missing_field")
        assert_code([{"id": "a", "priority": 0, "depends_on": [], "colour": 1}], "unknown_field")

    def test_all_good_input_is_ordered(self):
        checks.orders_good_input()

    def test_every_fault_of_shape_has_its_code(self):
        checks.raises_codes(checks.SHAPE)

    def test_an_iterator_is_refused_without_being_read(self):
        contract.leaves_iterator(error_codes.schedule_with_codes)


class Task3Values(ExerciseTask):
    title = "Check the values"
    points = 2

    def test_an_id_is_a_str(self):
        with self.assertRaises(error_codes.CodedError) as caught:
            schedule_with_codes([{"id": 7, "priority": 0, "depends_on": []}])
        self.assertEqual(code_of(caught.exception), "invalid_id")

    def test_a_priority_is_an_int(self):
        assert_code([{"id": "a", "priority": "high", "depends_on": []}], "invalid_priority")

    def test_depends_on_is_a_list_of_ids(self):
        assert_code([{"id": "a", "priority": 0, "depends_on": None}], "invalid_dependencies")

    def test_a_dependency_is_not_repeated(self):
        assert_code(tasks("a:0 b:0:a+a"), "duplicate_dependency")

    def test_a_task_does_not_depend_on_itself(self):
        assert_code(tasks("a:0:a"), "self_dependency")

    def test_valid_values_are_accepted(self):
        checks.accepts_unusual_values()

    def test_every_bad_value_has_its_code(self):
        checks.raises_codes(checks.VALUES)


class Task4Graph(ExerciseTask):
    title = "Check the whole graph"
    points = 2

    def test_no_two_tasks_share_an_id(self):
        with self.assertRaises(error_codes.CodedError) as caught:
            schedule_with_codes(tasks("a:0 a:1"))
        self.assertEqual(code_of(caught.exception), "duplicate_id")

    def test_a_dependency_is_the_id_of_some_task(self):
        assert_code(tasks("a:0:ghost"), "unknown_dependency")

    def test_tasks_do_not_wait_for_each_other(self):
        assert_code(tasks("a:0:b b:0:a"), "cycle")

    def test_valid_graphs_are_accepted(self):
        checks.accepts_valid_graphs()

    def test_every_fault_of_the_graph_has_its_code(self):
        checks.raises_codes(checks.GRAPH)

    def test_random_cycles(self):
        checks.random_cycles()

    def test_the_input_is_unchanged_and_no_call_affects_another(self):
        contract.leaves_no_trace(error_codes.schedule_with_codes)


class Task5FirstFault(ExerciseTask):
    title = "Report the first fault"
    points = 2

    def test_within_a_task_the_codes_go_in_the_order_of_the_examples_above(self):
        with self.assertRaises(error_codes.CodedError) as caught:
            schedule_with_codes([{"id": 7, "priority": "high", "depends_on": []}])
        self.assertEqual(code_of(caught.exception), "invalid_id")

    def test_a_fault_in_an_earlier_task_goes_first(self):
        assert_first_code([*tasks("a:0 a:1"), None], "duplicate_id", checks.TASK_BY_TASK)

    def test_an_unknown_dependency_goes_after_the_faults_of_every_task(self):
        assert_first_code([*tasks("a:0:ghost"), None], "invalid_task", checks.UNKNOWN_LATER)

    def test_a_cycle_goes_last(self):
        assert_first_code(tasks("a:0:b b:0:a c:0:ghost"), "unknown_dependency", checks.CYCLE_LAST)

    def test_input_with_no_fault_is_accepted(self):
        self.assertEqual(schedule_with_codes(tasks("a:0")), ["a"])

    def test_several_faults_in_one_task(self):
        checks.several_faults_in_one_task()

    def test_faults_in_several_tasks(self):
        checks.faults_in_several_tasks()


if __name__ == "__main__":
    unittest.main()

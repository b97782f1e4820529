"""Tests for task_parser.py. tasks("b:0:a") lists the record of b: priority 0, depends on a."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import task_parser

from checks import parser_checks as checks
from checks.parser_checks import fields_of, ids_of
from exercises._kata.graphs import records as tasks
from exercises._kata.testing import ExerciseTask, contract, watched

parse_task = watched(task_parser, "parse_task", checks.diagnose_record)
parse_tasks = watched(task_parser, "parse_tasks", checks.diagnose_collection)


class Task1GoodRecord(checks.OwnParser, ExerciseTask):
    title = "Read a good record"
    points = 1

    def test_a_task_holds_the_id_the_priority_and_the_dependencies(self):
        task = parse_task({"id": "a", "priority": 0, "depends_on": []})
        self.assertEqual(fields_of(task), ("a", 0, ()))

    def test_the_dependencies_become_a_tuple_in_the_same_order(self):
        task = parse_task({"depends_on": ["z", "b"], "priority": -3, "id": "c"})
        self.assertEqual(fields_of(task), ("c", -3, ("z", "b")))

    def test_random_records(self):
        checks.random_records()

    def test_a_task_is_still_frozen(self):
        checks.task_is_frozen()


class Task2Fields(checks.OwnParser, ExerciseTask):
    """assertRefused wants a ScheduleInputError whose message contains the given word."""

    title = "Check the shape and the fields"
    points = 2
    needs = 1

    def test_a_record_with_exactly_the_three_fields_is_accepted(self):
        task = parse_task({"id": "a", "priority": 0, "depends_on": []})
        self.assertEqual(fields_of(task), ("a", 0, ()))

    def test_a_record_must_be_a_mapping_and_the_error_gives_its_position(self):
        with self.assertRefused(naming="42"):
            parse_task(None, 42)

    def test_a_missing_field_is_named(self):
        with self.assertRefused(naming="priority"):
            parse_task({"id": "kiwi", "depends_on": []}, 42)

    def test_an_unknown_field_is_named(self):
        with self.assertRefused(naming="colour"):
            parse_task({"id": "kiwi", "priority": 0, "depends_on": [], "colour": 1}, 42)

    def test_any_mapping_is_accepted_and_not_only_a_dict(self):
        checks.any_mapping()

    def test_every_wrong_shape_and_wrong_field_is_refused(self):
        checks.refuses_records("invalid_task", "missing_field", "unknown_field")

    def test_the_message_names_whichever_field_is_unknown(self):
        checks.unknown_fields()

    def test_the_position_is_0_if_none_is_given(self):
        checks.default_index()


class Task3IdAndPriority(checks.OwnParser, ExerciseTask):
    title = "Check the id and the priority"
    points = 2
    needs = 1

    def test_a_priority_may_be_0(self):
        task = parse_task({"id": "a", "priority": 0, "depends_on": []})
        self.assertEqual(fields_of(task), ("a", 0, ()))

    def test_an_id_may_have_a_space_inside_and_a_priority_may_be_negative(self):
        task = parse_task({"id": "two words", "priority": -7, "depends_on": []})
        self.assertEqual(fields_of(task), ("two words", -7, ()))

    def test_an_id_is_a_str_that_is_not_empty_and_has_no_whitespace_at_either_end(self):
        for bad in [7, "", " kiwi"]:
            with self.assertRefused(naming="id"):
                parse_task({"id": bad, "priority": 0, "depends_on": []}, 42)

    def test_a_priority_is_exactly_an_int(self):
        for bad in ["1", 1.0, True]:
            with self.assertRefused(naming="priority"):
                parse_task({"id": "kiwi", "priority": bad, "depends_on": []}, 42)

    def test_ids_in_any_alphabet_and_priorities_of_any_size_are_accepted(self):
        checks.good_ids_and_priorities()

    def test_every_bad_id_and_bad_priority_is_refused(self):
        checks.refuses_records("invalid_id", "invalid_priority")


class Task4Dependencies(checks.OwnParser, ExerciseTask):
    title = "Check the dependencies"
    points = 2
    needs = 1

    def test_different_valid_ids_are_accepted(self):
        task = parse_task({"id": "a", "priority": 0, "depends_on": ["b", "c"]})
        self.assertEqual(fields_of(task), ("a", 0, ("b", "c")))

    def test_depends_on_is_a_list_of_valid_ids(self):
        for bad in [None, "ok", ("ok",), [7], [""]]:
            with self.assertRefused(naming="depends_on"):
                parse_task({"id": "kiwi", "priority": 0, "depends_on": bad}, 42)

    def test_no_dependency_appears_twice(self):
        with self.assertRefused(naming="depends_on"):
            parse_task({"id": "kiwi", "priority": 0, "depends_on": ["ok", "ok"]}, 42)

    def test_a_task_does_not_depend_on_itself(self):
        with self.assertRefused(naming="depends_on"):
            parse_task({"id": "kiwi", "priority": 0, "depends_on": ["kiwi"]}, 42)

    def test_any_list_of_different_valid_ids_is_accepted(self):
        checks.good_dependencies()

    def test_all_bad_dependencies_are_refused(self):
        checks.refuses_records("invalid_dependencies", "duplicate_dependency", "self_dependency")


class Task5Collection(checks.OwnParser, ExerciseTask):
    title = "Parse a whole collection"
    points = 2
    needs = 1

    def test_the_result_is_a_dict_with_the_ids_in_input_order(self):
        self.assertEqual(ids_of(parse_tasks(tasks("b:0 a:0"))), ["b", "a"])

    def test_a_dependency_may_be_listed_later(self):
        self.assertEqual(ids_of(parse_tasks(tasks("b:0:a a:0"))), ["b", "a"])

    def test_a_cycle_is_accepted(self):
        self.assertEqual(ids_of(parse_tasks(tasks("a:0:b b:0:a"))), ["a", "b"])

    def test_no_two_tasks_share_an_id(self):
        with self.assertRefused(naming="id"):
            parse_tasks(tasks("ok:0 ok:1"))

    def test_every_dependency_is_the_id_of_some_task(self):
        with self.assertRefused(naming="depends_on"):
            parse_tasks(tasks("ok:0 kiwi:0:ghost"))

    def test_each_id_leads_to_its_task_in_random_lists_and_tuples(self):
        checks.good_collections()

    def test_anything_but_exactly_a_list_or_a_tuple_is_refused(self):
        checks.bad_collections()

    def test_a_bad_record_is_refused_with_its_position_or_its_id(self):
        checks.bad_tasks()

    def test_a_record_that_equals_an_earlier_one_has_its_own_position(self):
        checks.equal_records()

    def test_a_dependency_must_be_a_whole_id(self):
        checks.similar_ids()


class Task6Dependable(checks.OwnParser, ExerciseTask):
    title = "Be dependable"
    points = 1
    needs = 5

    def test_the_priority_is_checked_before_the_dependencies(self):
        with self.assertRefused(naming="priority"):
            parse_tasks([{"id": "kiwi", "priority": None, "depends_on": None}])

    def test_of_several_faults_the_first_is_reported(self):
        checks.first_faults()

    def test_the_input_is_unchanged_and_no_call_affects_another(self):
        contract.leaves_no_trace(task_parser.parse_tasks)

    def test_bad_input_is_refused_even_when_python_skips_every_assert(self):
        checks.without_asserts()


if __name__ == "__main__":
    unittest.main()

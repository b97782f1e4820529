"""Tests for payload.py. tasks("b:0:a", b=p) is task b: priority 0, depends on a, has payload p."""

import copy
import sys
import unittest
from pathlib import Path
from types import MappingProxyType

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import payload

from checks import payload_checks as checks
from checks.payload_checks import tasks
from exercises._kata.testing import ExerciseTask, watched
from scheduler import ScheduleCycleError, ScheduleInputError

schedule_with_payloads = watched(payload, "schedule_with_payloads", checks.diagnose)
change_through = watched(payload, "change_through", checks.diagnose_change)


class Task1Carry(ExerciseTask):
    title = "Carry the payloads"
    points = 2

    def test_each_id_comes_with_its_payload(self):
        self.assertEqual(schedule_with_payloads(tasks("a:0", a={"n": 1})), [("a", {"n": 1})])

    def test_the_order_is_the_cores_and_an_absent_payload_is_empty(self):
        pairs = schedule_with_payloads(tasks("b:0:a a:0", a={"n": 1}))
        self.assertEqual(pairs, [("a", {"n": 1}), ("b", {})])

    def test_a_payload_may_have_any_keys_and_values(self):
        checks.any_keys_and_values()

    def test_random_tasks(self):
        checks.random_tasks()

    def test_a_payload_may_be_any_mapping(self):
        checks.any_mapping()


class Task2Refuse(ExerciseTask):
    title = "Refuse bad input"
    points = 3
    needs = 1

    def test_the_callers_records_keep_their_payloads(self):
        given = tasks("a:0", a={"n": 1})
        schedule_with_payloads(given)
        self.assertEqual(given, tasks("a:0", a={"n": 1}))

    def test_a_payload_that_is_not_a_mapping_is_bad_input(self):
        with self.assertRaises(ScheduleInputError):
            schedule_with_payloads(tasks("a:0", a=None))

    def test_a_cycle_is_reported_with_the_tasks_that_it_blocks(self):
        with self.assertRaises(ScheduleCycleError) as caught:
            schedule_with_payloads(tasks("a:0:b b:0:a c:0:a d:0"))
        self.assertEqual(caught.exception.blocked, ("a", "b", "c"))

    def test_each_kind_of_bad_payload_is_refused_even_if_there_is_a_cycle_too(self):
        checks.bad_payloads()

    def test_all_good_input_is_accepted(self):
        checks.good_input()

    def test_all_that_the_core_refuses_is_refused(self):
        checks.other_bad_input()

    def test_random_cycles_and_a_long_one(self):
        checks.cycles()

    def test_the_input_is_unchanged_and_no_call_affects_another(self):
        checks.no_side_effects()


class Task3ReadOnly(ExerciseTask):
    title = "Make them read-only copies"
    points = 2
    needs = 1

    def test_setting_a_key_raises_type_error(self):
        view = checks.returned_payload({"n": 1})
        with self.assertRaises(Exception) as caught:
            view["new"] = 1
        self.assertIsInstance(caught.exception, TypeError)

    def test_a_key_that_the_caller_sets_later_does_not_show(self):
        original = {"n": 1}
        view = checks.returned_payload(original)
        original["later"] = 2
        self.assertEqual(dict(view), {"n": 1})

    def test_the_values_are_the_callers_own_objects(self):
        names = ["ann"]
        self.assertIs(checks.returned_payload({"to": names})["to"], names)

    def test_deleting_is_refused_too_and_an_empty_or_absent_payload_is_read_only(self):
        checks.writes_are_refused()

    def test_an_empty_payload_is_copied_too(self):
        checks.empty_payload_is_copied()

    def test_an_inner_dict_is_not_copied(self):
        checks.values_are_shared()

    def test_any_mapping_becomes_a_read_only_copy(self):
        checks.any_mapping_is_copied()


class Task4Limit(ExerciseTask):
    title = "Show the limit of a shallow copy"
    points = 2

    def test_change_through_changes_the_original_of_your_nested_payload(self):
        original = checks.your_nested_payload()
        before = copy.deepcopy(original)
        change_through(MappingProxyType(dict(original)))
        self.assertNotEqual(original, before)


class Task5Deep(ExerciseTask):
    title = "Stretch: freeze deeply"
    points = 1
    needs = 1

    def test_a_list_becomes_a_tuple(self):
        pairs = schedule_with_payloads(tasks("a:0", a={"n": [1]}), deep=True)
        self.assertEqual(pairs, [("a", {"n": (1,)})])

    def test_a_set_becomes_a_frozenset(self):
        pairs = schedule_with_payloads(tasks("a:0", a={"n": {1}}), deep=True)
        self.assertEqual(pairs, [("a", {"n": frozenset({1})})])
        self.assertIsInstance(pairs[0][1]["n"], frozenset)  # a set would be equal too

    def test_a_container_inside_a_tuple_is_frozen_too(self):
        pairs = schedule_with_payloads(tasks("a:0", a={"n": ([1],)}), deep=True)
        self.assertEqual(pairs, [("a", {"n": ((1,),)})])

    def test_every_kind_of_container_and_its_subclasses_are_frozen(self):
        checks.each_kind_of_container()

    def test_a_mapping_at_any_depth_becomes_a_read_only_copy(self):
        checks.mappings_in_a_list()
        checks.mappings_in_mappings()

    def test_keys_and_all_other_values_stay_the_same_objects(self):
        checks.other_values_stay()

    def test_an_absent_payload_is_still_read_only_and_a_bad_one_is_still_refused(self):
        checks.absent_and_bad_payloads()

    def test_all_other_bad_input_is_still_refused(self):
        checks.bad_records_when_deep()

    def test_a_value_may_appear_twice_or_be_50_levels_deep(self):
        checks.two_tasks_share_a_payload()
        checks.shared_and_nested_values()

    def test_a_container_inside_itself_is_bad_input(self):
        checks.containers_inside_themselves()


if __name__ == "__main__":
    unittest.main()

"""Tests for planner.py. task("b", 3, "a") is the task b, which takes 3, and depends on a."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import planner

from checks import planner_checks as checks
from checks.planner_command import CommandTask
from checks.planner_rules import slot, task
from exercises._kata.testing import ExerciseTask, watched

read_records = watched(planner, "read_records")
ordered_tasks = watched(planner, "ordered_tasks", checks.diagnose_order)
earliest_starts = watched(planner, "earliest_starts", checks.diagnose_starts)
critical_path = watched(planner, "critical_path", checks.diagnose_path)
make_plan = watched(planner, "make_plan", checks.diagnose_plan)
gantt = watched(planner, "gantt", checks.diagnose_chart)


class Task1Load(ExerciseTask):
    title = "Load the tasks"
    points = 2

    def test_toml_has_a_table_for_each_task(self):
        text = '[[task]]\nid = "a"\n[[task]]\nid = "b"\nduration = 3\n'
        self.assertEqual(read_records(text, ".toml"), [{"id": "a"}, {"id": "b", "duration": 3}])

    def test_json_has_a_list_or_an_object_with_one(self):
        self.assertEqual(read_records('[{"id": "a"}]', ".json"), [{"id": "a"}])
        self.assertEqual(
            read_records('{"tasks": [{"id": "a"}], "by": "me"}', ".json"), [{"id": "a"}]
        )

    def test_missing_fields_get_their_defaults(self):
        filled = {"id": "a", "priority": 0, "depends_on": [], "duration": 1}
        self.assertEqual(ordered_tasks([{"id": "a"}]), [filled])

    def test_the_tasks_come_in_the_order_of_schedule(self):
        a, b, c = task("a", 2, priority=1), task("b", 3, "a"), task("c", 1, priority=2)
        self.assertEqual(ordered_tasks([c, b, a]), [a, b, c])

    def test_a_duration_of_0_is_refused(self):
        with self.assertRaises(ValueError):
            ordered_tasks([{"id": "a", "duration": 0}])

    def test_other_bad_files_and_records_are_refused(self):
        checks.bad_files()
        checks.bad_records()

    def test_random_records_are_ordered_and_left_unchanged(self):
        checks.random_records()


class Task2CriticalPath(ExerciseTask):
    title = "Find the critical path"
    points = 2

    def test_a_task_starts_when_its_last_dependency_ends(self):
        tasks = [task("a", 5), task("b", 2), task("c", 1, "a", "b")]
        self.assertEqual(earliest_starts(tasks), {"a": 0, "b": 0, "c": 5})

    def test_the_critical_path_is_the_chain_that_takes_longest(self):
        tasks = [task("a", 2), task("b", 4, "a"), task("c", 5), task("d", 1, "b", "c")]
        self.assertEqual(critical_path(tasks), ["a", "b", "d"])

    def test_one_long_task_beats_two_short_ones(self):
        self.assertEqual(critical_path([task("a", 9), task("b", 1), task("c", 1, "b")]), ["a"])

    def test_no_tasks_have_no_path(self):
        self.assertEqual(critical_path([]), [])

    def test_random_tasks_and_a_long_chain(self):
        checks.random_paths()


class Task3Plan(ExerciseTask):
    """slot("a", 1, 0, 3) says that worker 1 does a from time 0 to time 3."""

    title = "Plan for several workers"
    points = 3

    def test_the_most_urgent_task_goes_to_the_first_worker(self):
        tasks = [task("b", 2), task("a", 3, priority=1)]
        self.assertEqual(make_plan(tasks, 2), [slot("b", 1, 0, 2), slot("a", 2, 0, 3)])

    def test_a_task_waits_until_its_dependency_has_ended(self):
        tasks = [task("a", 3), task("b", 1, "a")]
        self.assertEqual(make_plan(tasks, 2), [slot("a", 1, 0, 3), slot("b", 1, 3, 4)])

    def test_all_that_end_at_one_moment_finish_before_any_task_is_given_out(self):
        tasks = [task("a", 1), task("b", 1), task("c", 1, "b"), task("d", 1, priority=9)]
        plan = [slot("a", 1, 0, 1), slot("b", 2, 0, 1), slot("c", 1, 1, 2), slot("d", 2, 1, 2)]
        self.assertEqual(make_plan(tasks, 2), plan)

    def test_no_tasks_have_no_plan(self):
        self.assertEqual(make_plan([], 2), [])

    def test_random_tasks_follow_the_rule(self):
        checks.random_plans()

    def test_long_durations_and_many_tasks_take_little_work(self):
        checks.cost_of_a_plan()


class Task4Chart(ExerciseTask):
    title = "Draw the chart"
    points = 1

    def test_the_last_end_fills_the_50_columns(self):
        chart = [
            "w1  a                    |##############################                    |",
            "w1  b                    |                              ####################|",
        ]
        self.assertEqual(gantt([slot("a", 1, 0, 3), slot("b", 1, 3, 5)]), chart)

    def test_even_the_shortest_task_has_a_mark(self):
        chart = [
            "w1  long                 |##################################################|",
            "w2  short                |#                                                 |",
        ]
        self.assertEqual(gantt([slot("long", 1, 0, 900), slot("short", 2, 0, 1)]), chart)

    def test_an_empty_plan_has_no_lines(self):
        self.assertEqual(gantt([]), [])

    def test_random_plans_and_those_of_over_40_tasks(self):
        checks.random_charts()


class Task5Command(CommandTask):
    """Each test runs `main` in a folder that has these files."""

    title = "Write the command"
    points = 2
    needs = 1, 2, 3, 4
    files = {
        "two.json": '[{"id": "a", "duration": 3}, {"id": "b"}]',
        "notepad.toml": '\ufeff[[task]]\r\nid = "café"\r\n',
        "typo.toml": '[[task]]\nid = "soup"\ndepends = []\n',
        "cycle.json": '[{"id": "hen", "depends_on": ["x"]}, {"id": "x", "depends_on": ["hen"]}]',
        "broken.json": '[{"id": ',
    }

    def test_json_prints_the_finish_a_critical_path_and_the_plan(self):
        plan = [slot("a", 1, 0, 3), slot("b", 2, 0, 1)]
        result = {"finish": 3, "critical_path": ["a"], "plan": plan}
        self.prints_json("two.json --workers 2 --json", result)

    def test_there_is_one_worker_by_default(self):
        plan = [slot("a", 1, 0, 3), slot("b", 1, 3, 4)]
        self.prints_json("two.json --json", {"finish": 4, "critical_path": ["a"], "plan": plan})

    def test_without_json_it_prints_the_chart(self):
        self.prints("two.json --workers 2", "w2  b                    |################  ")

    def test_a_file_from_notepad_reads_like_any_other(self):
        self.prints("notepad.toml", "w1  café")

    def test_bad_input_gets_status_2_and_one_line_with_these_words(self):
        self.is_refused("absent.toml", ["absent.toml"])
        self.is_refused("broken.json", ["broken.json"])
        self.is_refused("typo.toml", ["typo.toml", "soup", "depends"])
        self.is_refused("cycle.json --json", ["cycle.json", "hen", "cycle"])
        self.is_refused("two.json --workers 0", ["workers"])
        self.is_refused("two.json --workers -1", ["workers"])


if __name__ == "__main__":
    unittest.main()

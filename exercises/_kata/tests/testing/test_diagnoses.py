"""A wrong answer is told the rule that it breaks, and gets a clue only if the clue is true."""

import unittest
from dataclasses import replace
from pathlib import Path

from exercises._kata.course import Course, read_toml
from exercises._kata.running.queue import solution
from exercises._kata.testing import Call, calls
from exercises._kata.testing.errors import explain
from exercises._kata.testing.growth import near_linear, probe
from exercises._kata.testing.variants import apply_edits, load
from exercises._kata.tests.toy import RunsAnswers, run_answers

COURSE = Course(Path(__file__).resolve().parents[4])

# For each exercise: how a listed mistake's name begins, a task, part of the rule that the class
# report counts, and part of the clue. None means that there must be no clue.
DIAGNOSES = {
    "00_first_scheduler": [
        ("returns whole tasks", 4, "This input is valid", None),
    ],
    "01_parser": [
        ("a priority of 0", 4, "Every int is a valid priority", "but not 0"),
        ("extra fields are harmless", 6, "must not have an unknown field", None),
        ("all records are parsed", 6, "several faults", None),
    ],
    "03_heap": [
        ("the arrows are not", 1, "tasks that depend on it", "Turn each arrow round"),
        ("each list of dependents is made", 1, "must return a result", "in a second loop"),
        ("each list of dependents is made", 4, "must return a result", "in a second loop"),
        ("the core finds the blocked", 5, "without calling the core's functions", None),
        ("any list is a heap", 3, "smaller priority", "do not call heapify"),
        ("the id comes first", 3, "smaller priority", None),
    ],
    "04_fifo": [
        ("the check tests its own", 1, "must raise AssertionError", "never calls the scheduler"),
        ("heap ties are first in", 2, "listed first", "break ties by id"),
        ("ties go by time", 3, "listed first", "by the time at which"),
        ("appending keeps a heap", 3, "listed first", "with append"),
    ],
    "05_snapshots": [
        ("an empty snapshot is added", 3, "one snapshot for each pop", None),
        ("the snapshot leaves out", 3, "exactly the ids that are ready", None),
        ("brackets round a generator", 2, "a tuple of ids", "is a generator"),
        ("a heap's list is sorted", 3, "by priority, then id", "the heap's list"),
    ],
    "06_payload": [
        ("only the three known fields", 2, "an unknown field", "your copy has lost the fault"),
    ],
    "07_graphlib": [
        ("done takes a list", 2, "must return a result", "done(*batch)"),
        ("add takes a tuple", 1, "list of task ids", "{task: dependencies}"),
        ("a sorter is prepared, but", 3, "TopologicalSorter gives out", "You took 0 of these 3"),
    ],
}


def edited(name, edits, task):
    answer = solution(COURSE.find(name))
    [(file, source)] = answer.files.items()
    files = {file: apply_edits(source.decode("utf-8"), edits).encode("utf-8")}
    return replace(answer, files=files, only_task=task)


def listed(name, beginning, task):
    mistakes = read_toml(COURSE.find(name).solution / "mistakes.toml")["mistake"]
    [mistake] = [each for each in mistakes if each["name"].startswith(beginning)]
    return edited(name, mistake["edits"], task)


class ListedMistakes(RunsAnswers):
    def test_rules_and_clues(self):
        rows = [(name, *row) for name, table in DIAGNOSES.items() for row in table]
        results = run_answers(listed(*row[:3]) for row in rows)
        for (_, mistake, _, rule, clue), result in zip(rows, results, strict=True):
            with self.subTest(mistake):
                [task] = result.tasks
                self.assertIn(rule, task.rule)
                found = " ".join(task.message.partition("\nclue:")[2].split())
                if clue is None:
                    self.assertEqual(found, "")
                else:
                    self.assertIn(clue, found)

    def test_the_core_is_seen_even_if_only_the_first_call_uses_it(self):
        once = "    if not _USED:\n        _USED.append(__import__('scheduler').schedule([]))\n"
        edits = [["import heapq", "import heapq\n_USED = []"]]
        edits.append(["    while ready:", once + "    while ready:"])
        [result] = run_answers([edited("03_heap", edits, 2)])
        self.assertIn("without calling the core's functions", result.tasks[0].rule)

    def test_a_wrong_task_in_a_dict_is_expected_under_its_key(self):
        [result] = run_answers([listed("01_parser", "frozen means deeply", 5)])
        self.assertIn("expected: Task('a', 0, ()) under the key 'a'", result.tasks[0].message)


class StoppedTasks(RunsAnswers):
    def test_a_run_order_that_never_returns_costs_only_its_own_tasks(self):
        edits = [["    while ready:", "    while input():"]]  # stopped at once, unlike a loop
        first, second = run_answers(edited("03_heap", edits, task) for task in [1, 2])
        self.assertTrue(first.tasks[0].passed)
        self.assertIn("run_order({", second.tasks[0].message)

    def test_an_endless_run_order_is_stopped_by_its_steps_and_can_be_replayed(self):
        [result] = run_answers([listed("03_heap", "looking at the smallest", None)])
        self.assertEqual([task.score for task in result.tasks], [2, 0, 0, 0, 0])
        for task in result.tasks[1:]:
            self.assertRegex(task.message, r"1,000,000 steps \(heap_scheduler.py, line \d+, in run")
            self.assertIn("run_order({", task.message)
            self.assertTrue(task.can_be_replayed)

    def test_a_slow_call_that_ends_is_not_taken_for_an_endless_loop(self):
        edits = [["    while ready:", "    for _ in range(100_000): pass\n    while ready:"]]
        [result] = run_answers([edited("03_heap", edits, 2)])
        self.assertTrue(result.tasks[0].passed)

    def test_a_test_of_growth_says_what_it_is_running(self):
        told = []
        calls.listeners.append(told.append)
        self.addCleanup(calls.listeners.remove, told.append)
        near_linear(sum, range, "a range", "")
        self.assertEqual(told, ["sum(...)  # on a range, at size 50 and then 400"])

    def test_a_probe_gives_up_on_an_endless_loop(self):
        def endless():
            while True:
                pass

        self.assertIsNone(probe(endless))
        self.assertEqual(probe(max, 1, 2), 2)


class MissingSelf(unittest.TestCase):
    def message(self, first, later):
        source = f"class A:\n  def __init__(self):\n    {first}\n  def f(self):\n    {later}\n"
        return explain(Call(load(source, "99_example/answer.py").A().f).error)

    def test_it_is_named(self):
        for first, later, advice in [
            ("self.total = 0", "return total", "`self.` is missing"),
            ("self.total = 0", "total += 1", "`self.` is missing"),
            ("total = 0", "return self.total", "self.total is not set"),
        ]:
            self.assertIn(advice, self.message(first, later))

    def test_a_misspelt_name_is_not_taken_for_it(self):
        for later in ["return totl", "return self.totl"]:
            self.assertNotIn(";", self.message("self.total = 0", later))

"""The contract of scheduler.py, in 24 tests."""

import copy
import enum
import itertools
import os
import pickle
import random
import subprocess
import sys
import unittest
from collections import UserDict, defaultdict, deque, namedtuple
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

from scheduler import (
    ScheduleCycleError,
    ScheduleInputError,
    Task,
    build_graph,
    parse_task,
    parse_tasks,
    schedule,
)


def task(task_id, priority=0, *depends_on):
    return {"id": task_id, "priority": priority, "depends_on": list(depends_on)}


class Text(str):
    pass


class UnhashableText(str):
    __hash__ = None


class Listing(list):
    pass


class Pairs(Mapping):
    """A mapping that, unlike a dict, can have unhashable keys."""

    def __init__(self, *pairs):
        self.pairs = pairs

    def __getitem__(self, name):
        for key, value in self.pairs:
            if key == name:
                return value
        raise KeyError(name)

    def __iter__(self):
        return (key for key, _ in self.pairs)

    def __len__(self):
        return len(self.pairs)


BAD_IDS = ["", " ", " a", "a ", "a\n", "\u3000a", 7, None, b"a", [], Text("a"), UnhashableText("a")]


class SchedulerCase(unittest.TestCase):
    def refused(self, tasks, *words):
        """Assert that the input is refused, not as a cycle, in a short message with these words."""
        with self.assertRaises(ScheduleInputError) as caught:
            schedule(tasks)
        self.assertNotIsInstance(caught.exception, ScheduleCycleError)
        message = str(caught.exception)
        self.assertLess(len(message), 400)
        for word in words:
            self.assertIn(word, message)
        return message

    def cycle_error(self, tasks):
        with self.assertRaises(ScheduleCycleError) as caught:
            schedule(tasks)
        return caught.exception


class Basics(SchedulerCase):
    def test_collection_is_exactly_a_list_or_tuple(self):
        self.assertEqual(schedule((task("b"), task("a"))), ["a", "b"])
        one = namedtuple("One", "task")(task("a"))
        for tasks in [None, 7, "", set(), {}, task("a"), deque(), Listing([task("a")]), one]:
            with self.subTest(tasks=tasks):
                self.refused(tasks, "list or a tuple", type(tasks).__name__)

    def test_iterator_is_refused_unconsumed(self):
        tasks = iter([task("a")])
        self.refused(tasks, "list or a tuple")
        self.assertEqual(list(tasks), [task("a")])

    def test_empty(self):
        self.assertEqual(schedule([]), [])
        self.assertEqual(schedule(()), [])

    def test_single_task_becomes_a_frozen_task(self):
        self.assertEqual(schedule([task("a")]), ["a"])
        parsed = parse_task(task("a", 3, "z", "b"))
        self.assertEqual(parsed, Task("a", 3, ("z", "b")))
        with self.assertRaises(AttributeError):
            parsed.priority = 0

    def test_chain_longer_than_the_recursion_limit(self):
        ids = [f"t{n}" for n in range(sys.getrecursionlimit() + 100)]
        links = [task(later, 0, earlier) for earlier, later in itertools.pairwise(ids)]
        self.assertEqual(schedule([*reversed(links), task(ids[0])]), ids)

    def test_diamond(self):
        tasks = [task("d", 0, "b", "c"), task("b", 2, "a"), task("c", 1, "a"), task("a", 3)]
        by_id = parse_tasks(tasks)
        self.assertEqual(list(by_id), ["d", "b", "c", "a"])
        remaining, dependents = build_graph(by_id)
        self.assertEqual(remaining, {"a": 0, "b": 1, "c": 1, "d": 2})
        self.assertEqual(dependents, {"a": ["b", "c"], "b": ["d"], "c": ["d"], "d": []})
        self.assertEqual(schedule(tasks), ["a", "c", "b", "d"])
        # Reaching a task by two paths is not a cycle.
        triangle = [task("a"), task("b", 0, "a"), task("c", 0, "a", "b")]
        self.assertEqual(schedule(triangle), ["a", "b", "c"])

    def test_separate_components_interleave(self):
        tasks = [task("b", 4, "a"), task("a", 1), task("y", 3, "x"), task("x", 2)]
        self.assertEqual(schedule(tasks), ["a", "x", "y", "b"])


class Priority(SchedulerCase):
    def test_smallest_number_goes_first(self):
        priorities = {"a": 10, "b": 2, "c": 10**30, "d": -1, "e": 0, "f": -10, "g": 9}
        roots = [task(name, priority) for name, priority in priorities.items()]
        self.assertEqual(schedule(roots), list("fdebgac"))
        released = [task(name, priority, "root") for name, priority in priorities.items()]
        self.assertEqual(schedule([*released, task("root")]), ["root", *"fdebgac"])

    def test_ties_go_by_code_point(self):
        ids = ["t2", "任务", "é", "t10", "z", "a b", "Z"]
        expected = ["Z", "a b", "t10", "t2", "z", "é", "任务"]
        self.assertEqual(schedule([task(name) for name in ids]), expected)

    def test_priority_counts_only_among_ready_tasks(self):
        with self.subTest("a released task competes at once, not in the next layer"):
            self.assertEqual(schedule([task("a", 1), task("b", 0, "a"), task("c", 2)]), list("abc"))
        with self.subTest("a prerequisite inherits no priority"):
            self.assertEqual(schedule([task("a", 9), task("b", 0, "a"), task("c", 5)]), list("cab"))


class Ids(SchedulerCase):
    def test_bad_ids(self):
        for bad in [*BAD_IDS, 10**5000, " " + "x" * 10_000]:
            with self.subTest(kind=type(bad)):
                self.refused([task("ok"), task(bad)], "tasks[1]: id must be")
        with self.assertRaisesRegex(ScheduleInputError, r"^tasks\[0\]: .* found str ' a'$"):
            parse_task(task(" a"))

    def test_duplicate_id(self):
        self.refused([task("a"), task("b"), task("a", 1)], "tasks[2] ('a')", "duplicate id")
        for length, shown in [(40, f"('{'x' * 40}')"), (41, f"('{'x' * 40}'...)")]:
            self.refused([task("x" * length)] * 2, shown)


class Fields(SchedulerCase):
    def test_task_is_any_mapping_and_nothing_else(self):
        for good in [MappingProxyType(task("a")), UserDict(task("a")), Pairs(*task("a").items())]:
            with self.subTest(good=good):
                self.assertEqual(schedule([good]), ["a"])
        for bad in [None, "a", list(task("a")), list(task("a").items()), Task("a", 0, ())]:
            with self.subTest(bad=bad):
                self.refused([bad], "tasks[0]", "must be a mapping", type(bad).__name__)

    def test_missing_and_unknown_fields(self):
        for name in task("a"):
            with self.subTest(missing=name):
                raw = defaultdict(list, task("a"))  # reading it would invent the field
                del raw[name]
                self.assertNotIn("unknown", self.refused([raw], f"missing field '{name}'"))
        misspelt = {"id": "a", "priorty": 0, "depends_on": []}
        self.refused([misspelt], "('a')", "missing field 'priority'", "unknown field 'priorty'")
        self.refused([{"id": Text("a")}], "tasks[0]: missing field")  # not an id, so not shown
        self.refused([{}], "missing field 'depends_on', 'id', 'priority'")
        crowded = task("a") | {f"x{n:03}": 0 for n in range(500)}
        self.assertNotIn("missing", self.refused([crowded], "unknown field 'x000', 'x001', 'x002'"))

    def test_field_names_are_built_in_strings(self):
        for name in [7, None, ["id"], Text("id"), UnhashableText("id")]:
            with self.subTest(name=name):
                raw = Pairs((name, "a"), ("priority", 0), ("depends_on", []))
                self.refused([raw], "field names must be str", type(name).__name__)

    def test_priority_is_exactly_an_int(self):
        self.assertEqual(schedule([task("a", 10**5000), task("b", -(10**5000))]), ["b", "a"])
        for bad in [True, False, 1.0, "1", None, [1], enum.IntEnum("Level", "LOW").LOW]:
            with self.subTest(bad=bad):
                self.refused([task("a", bad)], "tasks[0] ('a')", "priority must be an int")


class Dependencies(SchedulerCase):
    def test_depends_on_is_a_list_of_ids(self):
        others = [task("a"), task("b")]
        good = task("c", -1) | {"depends_on": Listing(["a", "b"])}
        self.assertEqual(schedule([good, *others]), ["a", "b", "c"])
        for bad in ["ab", "", ("a",), {"a"}, {"a": 1}, None]:
            with self.subTest(depends_on=bad):
                self.refused([*others, task("c") | {"depends_on": bad}], "'c'", "must be a list")
        for bad in BAD_IDS:
            with self.subTest(dependency=bad):
                self.refused([*others, task("c", 0, "b", bad)], "'c'", "each id in depends_on")

    def test_repeated_and_self_dependencies(self):
        self.refused([task("a"), task("b"), task("c", 0, "a", "b", "b")], "'c'", "repeats 'b'")
        self.refused([task("a"), task("b", 0, "a", "b")], "'b'", "the task itself")

    def test_unknown_dependency(self):
        self.refused([task("a"), task("b", 0, "a", "x")], "tasks[1] ('b')", "unknown task 'x'")


class Cycles(SchedulerCase):
    def test_blocked_is_members_and_downstream_tasks(self):
        tasks = [task("z", 0, "b"), task("b", 0, "a", "up"), task("a", 0, "b")]
        error = self.cycle_error([*tasks, task("up"), task("free")])
        self.assertEqual(error.blocked, ("a", "b", "z"))
        self.assertEqual(str(error), "3 tasks are blocked by a cycle: 'a', 'b', 'z'")
        for size, ending in [(6, "'0005'"), (7, "'0005' and 1 more"), (2000, " and 1994 more")]:
            with self.subTest(ring=size):
                ring = [task(f"{n:04}", 0, f"{(n + 1) % size:04}") for n in range(size)]
                error = self.cycle_error(ring)
                self.assertEqual(len(error.blocked), size)
                self.assertTrue(str(error).endswith(ending), str(error))

    def test_first_fault_wins_and_no_cycle_hides_it(self):
        cycle = [task("a", 0, "b"), task("b", 0, "a")]
        for rest, words in [
            ([task("c", 0, "x")], "unknown task"),
            ([task("c", 0, "x"), task("a")], "duplicate id"),
            ([task("a"), None], "duplicate id"),
            ([task("a", 0, "a")], "the task itself"),
            ([task("c", None, 7)], "priority must"),
            ([task("", None)], "id must"),
            ([task("") | {"extra": 1}], "unknown field"),
        ]:
            with self.subTest(rest=rest):
                self.refused(cycle + rest, words)

    def test_errors_survive_pickle_and_copy(self):
        cycle = self.cycle_error([task("a", 0, "b"), task("b", 0, "a")])
        self.assertIsInstance(cycle, ScheduleInputError)
        for error in [cycle, ScheduleInputError("bad")]:
            self.assertIsInstance(error, ValueError)
            for clone in [pickle.loads(pickle.dumps(error)), copy.copy(error)]:
                self.assertEqual((type(clone), str(clone)), (type(error), str(error)))
                self.assertEqual((clone.args, vars(clone)), (error.args, vars(error)))
        self.assertEqual(ScheduleCycleError(iter("ba")).args, (("a", "b"),))


class Properties(SchedulerCase):
    def test_input_is_never_changed(self):
        good = [task("c", 0, "b", "a"), task("b", 1), task("a", 2)]
        for tasks, run in [
            (good, schedule),
            ([*good, task("d", 0, "x", "a")], self.refused),
            ([*good, task("y", 0, "x", "a"), task("x", 0, "y")], self.cycle_error),
        ]:
            with self.subTest(run=run.__name__):
                before = copy.deepcopy(tasks)
                run(tasks)
                self.assertEqual(tasks, before)

    def test_same_order_under_any_shuffle_or_hash_seed(self):
        rng = random.Random(0)
        tasks = [task(f"t{n}", rng.randrange(3)) for n in range(20)]
        tasks += [task(f"u{n}", rng.randrange(3), f"t{n}", f"t{n + 1}") for n in range(19)]
        order = schedule(tasks)
        for _ in range(10):
            self.assertEqual(schedule(rng.sample(tasks, len(tasks))), order)
        # The hash seed is fixed at start-up, so each one needs a new process.
        program = f"from scheduler import schedule; print(schedule({tasks}))"
        for seed in ["1", "2"]:
            printed = subprocess.check_output(
                [sys.executable, "-B", "-c", program],
                cwd=Path(__file__).parent,
                env=os.environ | {"PYTHONHASHSEED": seed},
                encoding="ascii",
            )
            self.assertEqual(printed.strip(), str(order))


if __name__ == "__main__":
    unittest.main()

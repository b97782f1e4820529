"""Exercise 14: our engine beyond the contract, other right answers, and the tests' diagnoses."""

import asyncio
import contextlib
import importlib
import signal
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from unittest import mock

from exercises._kata.course import Course, read_toml
from exercises._kata.running.queue import solution
from exercises._kata.testing.errors import Failure
from exercises._kata.testing.variants import apply_edits, load
from exercises._kata.tests.toy import ROOT, RunsAnswers, run_answers, slow

SOLUTION = ROOT / "solutions" / "14_workflow_engine"
EXERCISE = ROOT / "exercises" / "14_workflow_engine"
MODULES = ["variable_pool", "workflow_engine", "workflow_graph", "workflow_journal"]
CONFIG = {
    "nodes": [
        {"id": "first", "type": "special", "retries": 1},
        {"id": "after", "type": "plain", "depends_on": ["first"]},
        {"id": "other", "type": "plain"},
    ]
}
# With this edit, a node is blocked as soon as one of its sources fails.
BLOCK_AT_ONCE = [
    (
        "            if self.remaining[name] == 0:\n",
        "            if self.remaining[name] > 0 and record.status in ('failed', 'blocked'):\n"
        "                self.remaining[name] = 0\n"
        "            if self.remaining[name] == 0:\n",
    )
]
# With these, the next attempts start before the last result is reported, and newest first.
START_BEFORE_REPORTING = [
    ("        while True:\n", "        events = []\n        while True:\n"),
    (
        "yield from self._decide(self.settled.popleft())",
        "events += self._decide(self.settled.pop())",
    ),
    (
        "yield self._start(self.ready.popleft(), threads)\n",
        "events.append(self._start(self.ready.pop(), threads))\n            yield from events\n",
    ),
    (
        "yield self._collect(self.running.pop(future), future.result())",
        "events = [self._collect(self.running.pop(future), future.result())]",
    ),
]
# With this, an attempt goes to a worker only after its `started` event.
REPORT_BEFORE_STARTING = [
    (
        "yield self._start(self.ready.popleft(), threads)\n",
        "yield Event('started', self.ready[0].id)\n"
        "                self._start(self.ready.popleft(), threads)\n",
    )
]
# With this, the handlers that end after the generator is closed reach the journal.
JOURNAL_AFTER_CLOSING = [
    (
        "        for event in run.events(threads):\n",
        "        running = run.running.items()\n"
        "        cleanup.callback(lambda: [run._keep(node, f.result()) for f, node in running])\n"
        "        for event in run.events(threads):\n",
    )
]
OUR_LOCK = "self._lock = threading.RLock()"
# `render` works on a copy, with a lock of its own. So the pool's lock is never taken twice.
RENDER_A_COPY = (
    "    def render(self, config: Any) -> Any:\n",
    """    def render(self, config):
        copy = VariablePool()
        copy._lock = threading.RLock()
        with self._lock:
            copy._values = dict(self._values)
        return copy._render(config)

    def _render(self, config):
""",
)
SPIN_LOCK = """
class SpinLock:
    def __init__(self):
        self.free = [True]

    def __enter__(self):
        while True:
            try:
                return self.free.pop()
            except IndexError:
                time.sleep(0.001)

    def __exit__(self, *error):
        self.free.append(True)


class MissingVariable"""
OTHER_LOCKS = {
    "a Lock": [(OUR_LOCK, "self._lock = threading.Lock()"), RENDER_A_COPY],
    "a Semaphore": [(OUR_LOCK, "self._lock = threading.Semaphore()"), RENDER_A_COPY],
    "a Condition": [(OUR_LOCK, "self._lock = threading.Condition()")],
    "an imported name": [
        (OUR_LOCK, "self._lock = RLock()"),
        ("import threading", "from threading import RLock"),
    ],
    "a lock for the whole module": [
        (OUR_LOCK, "self._lock = LOCK"),
        ("class MissingVariable", "LOCK = threading.RLock()\nclass MissingVariable"),
    ],
    "a lock that the tests cannot watch": [
        (OUR_LOCK, "self._lock = SpinLock()"),
        ("import re\n", "import re, time\n"),
        ("class MissingVariable", SPIN_LOCK),
        RENDER_A_COPY,
    ],
}

# A listed mistake, the test that catches it, and words of the rule and of the clue that it gets.
DIAGNOSES = [
    ("every node that is left over is on the cycle", "test_cycles", "names a node that is on", ""),
    ("predecessors are sorted", "test_examples", "in the order of its `depends_on`", ""),
    ("two handles of one branch are two predecessors", "test_examples", "is valid", "no two edges"),
    ("0 and None count as missing", "test_get", "whatever its value is", ""),
    ("a join fires after its first parent", "test_examples", "starts only when all", ""),
    ("only the input scope is filled", "test_variables", "all four fixed scopes", ""),
    ("a cyclic graph is reported as a success", "test_refusals", "must refuse", "Mend task 1"),
    ("a join never fires after a branch", "test_examples", "until every node has ended", ""),
    ("a node gets at most five retries", "test_retries", "`retries + 1`", ""),
    ("a retry is no step", "test_retries_are_steps", "not even a retry", ""),
    ("max_seconds is compared with the clock itself", "test_max_seconds", "go on starting", ""),
    ("a node that only started counts as finished", "test_format", "Only a node that had", ""),
    ("the next number is worked out from the number of nodes", "test_next_number", "goes on", ""),
    (
        "records are written with ensure_ascii=False",
        "test_any_text",
        "every output",
        "ensure_ascii",
    ),
]
TASKS = {
    1: ("test_workflow_graph", "Task1Graph"),
    2: ("test_variable_pool", "Task2Pool"),
    3: ("test_workflow_engine", "Task3Run"),
    4: ("test_workflow_engine", "Task4Branches"),
    5: ("test_workflow_failures", "Task5Failures"),
    6: ("test_workflow_journal", "Task6Journal"),
}


def edited(file, edits):
    return apply_edits((SOLUTION / file).read_text(encoding="utf-8"), edits)


def raising(error):
    def handler(config):
        raise error

    return handler


class EngineTest(RunsAnswers):
    def setUp(self):
        super().setUp()
        # The starters have the same module names, so these imports are undone after each test.
        self.enterContext(mock.patch.object(sys, "path", [str(SOLUTION), *sys.path]))
        self.enterContext(mock.patch.dict(sys.modules))
        for name in MODULES:
            sys.modules.pop(name, None)
        self.engine = importlib.import_module("workflow_engine")
        self.journal = Path(self.enterContext(tempfile.TemporaryDirectory()), "run.db")

    def events(self, special=dict, **options):
        handlers = {"special": special, "plain": dict}
        return self.engine.run_workflow(CONFIG, handlers, options=self.engine.Options(**options))


class HandlerThatLeaves(EngineTest):
    def test_only_its_node_fails(self):
        for error in [SystemExit(0), asyncio.CancelledError(), GeneratorExit(), BaseException()]:
            with self.subTest(error=error):
                *_, final = self.events(raising(error))
                statuses = {name: record.status for name, record in final.records.items()}
                self.assertEqual(
                    statuses, {"first": "failed", "after": "blocked", "other": "succeeded"}
                )
                self.assertEqual(final.kind, "run_failed")
                self.assertEqual(final.records["first"].attempts, 2)
                self.assertIn(type(error).__name__, final.records["first"].error)

    def test_keyboard_interrupt_in_a_handler_stops_the_run(self):
        with self.assertRaises(KeyboardInterrupt):
            list(self.events(raising(KeyboardInterrupt()), max_steps=5))

    def test_ctrl_c_stops_a_run_that_can_then_resume(self):
        previous = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, previous)
        started = threading.Event()

        def press_ctrl_c(config):
            started.wait()
            signal.raise_signal(signal.SIGINT)
            return {}

        heard = []

        def listen(event):
            heard.append((event.node, event.kind))
            started.set()

        with self.assertRaises(KeyboardInterrupt):
            list(self.events(press_ctrl_c, workers=1, journal=self.journal, on_event=listen))
        self.assertEqual(heard, [("first", "started")])
        *_, final = self.events(journal=self.journal)
        self.assertEqual(final.kind, "run_succeeded")


class SecondReader(EngineTest):
    def begin_here_and_then(self, action):
        """Read one event on this thread, and give the generator to another thread."""
        events = self.events(journal=self.journal)
        next(events)
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(action, events).result()

    def test_it_can_read_the_rest(self):
        *_, final = self.begin_here_and_then(list)
        self.assertEqual(final.kind, "run_succeeded")
        *again, _ = self.events(journal=self.journal)
        self.assertEqual([event.kind for event in again], ["restored"] * 3)

    def test_it_can_close_the_run(self):
        self.begin_here_and_then(lambda events: events.close())
        *_, final = self.events(journal=self.journal)
        self.assertEqual(final.kind, "run_succeeded")


class OtherRightAnswers(EngineTest):
    def assert_passes(self, task, file, edits):
        [exercise] = Course(ROOT).select(["workflow_engine"])
        ours = solution(exercise)
        files = {**ours.files, file: edited(file, edits).encode("utf-8")}
        [result] = run_answers([replace(ours, files=files, only_task=task)])
        self.assertTrue(result.tasks[0].passed, result.tasks[0].message)

    @slow
    def test_behind_a_failure_and_a_limit_both_statuses_pass(self):
        join = {"id": "join", "type": "plain", "depends_on": ["first", "other"]}
        config = {"nodes": [{"id": "first", "type": "special"}, CONFIG["nodes"][2], join]}
        handlers = {"special": raising(OSError()), "plain": dict}
        for status, edits in [("unfinished", []), ("blocked", BLOCK_AT_ONCE)]:
            with self.subTest(status):
                engine = load(edited("workflow_engine.py", edits), "workflow_engine.py")
                *_, final = engine.run_workflow(config, handlers, None, engine.Options(max_steps=1))
                self.assertEqual(final.records["join"].status, status)
        self.assert_passes(5, "workflow_engine.py", BLOCK_AT_ONCE)  # the other is the solution

    @slow
    def test_starting_before_reporting_passes(self):
        for task in [3, 4, 5, 6]:
            with self.subTest(task=task):
                self.assert_passes(task, "workflow_engine.py", START_BEFORE_REPORTING)

    @slow
    def test_any_right_way_of_locking_passes(self):
        for name, edits in OTHER_LOCKS.items():
            with self.subTest(name):
                self.assert_passes(2, "variable_pool.py", edits)


class Diagnoses(unittest.TestCase):
    """Each case runs one test of the exercise in this process. That is quicker than `check`."""

    @classmethod
    def setUpClass(cls):
        folders = [str(SOLUTION), str(EXERCISE)]
        cls.enterClassContext(mock.patch.object(sys, "path", [*folders, *sys.path]))
        cls.enterClassContext(mock.patch.dict(sys.modules))
        for name in MODULES:
            sys.modules.pop(name, None)
        cls.modules = {name: importlib.import_module(name) for name in MODULES}

    @contextlib.contextmanager
    def answer(self, file, edits):
        """Inside the block, the solution's functions and working classes are the edited ones."""
        ours = self.modules[Path(file).stem]
        variant = load(edited(file, edits), str(SOLUTION / file))
        for name in ["ConfigError", "JournalError", "MissingVariable", "Graph", "Node", "Record"]:
            if hasattr(ours, name):  # the tests compare these by identity
                setattr(variant, name, getattr(ours, name))
        with contextlib.ExitStack() as patches:
            for name in ["load_graph", "VariablePool", "run_workflow", "Journal"]:
                for module in self.modules.values():
                    if hasattr(module, name) and hasattr(variant, name):
                        patches.enter_context(mock.patch.object(module, name, vars(variant)[name]))
            yield

    def run_test(self, task, name):
        module, case = TASKS[task]
        test = getattr(importlib.import_module(module), case)(name)
        try:
            test.debug()
        finally:
            test.doCleanups()

    def assert_told(self, task, test, rule, clue):
        with self.assertRaises(Failure) as caught:
            self.run_test(task, test)
        self.assertIn(rule, caught.exception.rule)
        found = " ".join(str(caught.exception).split()).partition("clue: ")[2]
        self.assertIn(clue, found)
        self.assertEqual(bool(found), bool(clue), found)

    def test_each_mistake_gets_its_rule_and_only_a_true_clue(self):
        mistakes = {each["name"]: each for each in read_toml(SOLUTION / "mistakes.toml")["mistake"]}
        for name, test, rule, clue in DIAGNOSES:
            mistake = mistakes[name]
            file = mistake.get("file", "workflow_graph.py")
            with self.subTest(name), self.answer(file, mistake["edits"]):
                self.assert_told(mistake["task"], test, rule, clue)

    def test_a_right_engine_is_told_of_the_fault_in_an_earlier_task(self):
        with self.answer("workflow_graph.py", [("graph.successors[source].append(node.id)", "")]):
            self.assert_told(3, "test_examples", "until every node has ended", "Mend task 1")
        with self.answer("variable_pool.py", [("whole := PLACEHOLDER.fullmatch(config)", "False")]):
            self.assert_told(3, "test_variables", "all four fixed scopes", "Mend task 2")
            self.assert_told(6, "test_restored_output", "can use the output", "Mend task 2")

    def test_a_right_engine_does_not_pay_for_the_pools_message(self):
        with self.answer("variable_pool.py", [("variable {scope}.{key}", "variable {key}")]):
            self.run_test(5, "test_missing_variable")

    def test_a_lock_that_is_kept_after_an_error_gets_its_calls_and_its_rule(self):
        keep = "self._lock.acquire(); raise MissingVariable("
        with (
            self.answer("variable_pool.py", [("raise MissingVariable(", keep)]),
            mock.patch("exercises._kata.testing.threads.DEADLOCK_SECONDS", 0.05),
            self.assertRaisesRegex(Failure, r"(?s)pool.get\('input', 'ghost'\).*can still use"),
        ):
            self.run_test(2, "test_usable_after_an_error")

    def test_a_missing_handler_may_be_named_by_its_node_or_its_type(self):
        for edit in [("node {node.id!r} has", "a node has"), ("the type {node.type!r}", "a type")]:
            with self.answer("workflow_engine.py", [edit]):
                self.run_test(3, "test_refusals")

    def test_an_attempt_may_start_before_or_after_its_event(self):
        for edits in [START_BEFORE_REPORTING, REPORT_BEFORE_STARTING]:
            with self.answer("workflow_engine.py", edits):
                for task in [3, 5, 6]:
                    self.run_test(task, "test_slow_consumer")

    def test_results_that_come_after_closing_may_reach_the_journal_or_not(self):
        for edits in [[], JOURNAL_AFTER_CLOSING]:
            with self.answer("workflow_engine.py", edits):
                self.run_test(6, "test_resume_after_closing")

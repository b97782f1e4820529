"""Exercise 14: what our engine does beyond the contract, and other answers that are right too."""

import asyncio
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

from exercises._kata.course import Course
from exercises._kata.running.queue import run_answers, solution
from exercises._kata.testing.variants import apply_edits, load
from exercises._kata.tests.toy import IN_FULL, ROOT

SOLUTION = ROOT / "solutions" / "14_workflow_engine"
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


def edited(file, edits):
    return apply_edits((SOLUTION / file).read_text(encoding="utf-8"), edits)


def raising(error):
    def handler(config):
        raise error

    return handler


class EngineTest(unittest.TestCase):
    def setUp(self):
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

    def test_behind_a_failure_and_a_limit_both_statuses_pass(self):
        join = {"id": "join", "type": "plain", "depends_on": ["first", "other"]}
        config = {"nodes": [{"id": "first", "type": "special"}, CONFIG["nodes"][2], join]}
        handlers = {"special": raising(OSError()), "plain": dict}
        for status, edits in [("unfinished", []), ("blocked", BLOCK_AT_ONCE)]:
            with self.subTest(status):
                engine = load(edited("workflow_engine.py", edits), "workflow_engine.py")
                *_, final = engine.run_workflow(config, handlers, None, engine.Options(max_steps=1))
                self.assertEqual(final.records["join"].status, status)
                self.assert_passes(5, "workflow_engine.py", edits)

    def test_starting_before_reporting_passes(self):
        for task in [3, 4, 5, 6] if IN_FULL else [4]:
            with self.subTest(task=task):
                self.assert_passes(task, "workflow_engine.py", START_BEFORE_REPORTING)

    def test_any_right_way_of_locking_passes(self):
        for name, edits in list(OTHER_LOCKS.items())[: None if IN_FULL else 1]:
            with self.subTest(name):
                self.assert_passes(2, "variable_pool.py", edits)

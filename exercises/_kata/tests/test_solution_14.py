"""What our workflow engine does beyond its exercise's contract. No learner is marked on this."""

import asyncio
import importlib
import signal
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

SOLUTION = Path(__file__).resolve().parents[3] / "solutions" / "14_workflow_engine"
MODULES = ["variable_pool", "workflow_engine", "workflow_graph", "workflow_journal"]
CONFIG = {
    "nodes": [
        {"id": "first", "type": "special", "retries": 1},
        {"id": "after", "type": "plain", "depends_on": ["first"]},
        {"id": "other", "type": "plain"},
    ]
}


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
            list(self.events(raising(KeyboardInterrupt())))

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

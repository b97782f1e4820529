"""A consumer of events that pauses, takes its time, or stops before the end."""

import itertools
import threading
from collections.abc import Callable
from typing import Any

import workflow_engine

from checks import workflow_rules as rules
from checks.workflow_rules import broken
from checks.workflow_shapes import workflow
from checks.workflow_trial import GRACE, PATIENCE, Clock, Trial, Work


def interrupt_run(*, close: bool, failing: bool = False) -> None:
    """After one node has succeeded, the consumer pauses or closes. No more attempts may start."""
    tickets = itertools.count()
    stopped, too_many = threading.Event(), threading.Event()
    started_in_pause = False

    def work(config: dict[str, Any]) -> dict[str, Any]:
        ticket = next(tickets)
        if ticket > 3:  # three workers, and one of them was free again before the consumer stopped
            too_many.set()
        if ticket > 0:
            stopped.wait(PATIENCE)
            if close:
                too_many.wait(GRACE * ticket)  # so that a close() that does not wait returns first
            if failing:
                raise OSError("try again")
        return {}

    def on_read(event: workflow_engine.Event) -> bool:
        nonlocal started_in_pause
        if event.kind != "succeeded" or stopped.is_set():
            return False
        stopped.set()
        if not close:
            started_in_pause = too_many.wait(GRACE)
        return close

    names = [f"n{n}" for n in range(7)]
    config = workflow(" ".join(names), **{name: {"retries": 2} for name in names if failing})
    note = (
        f"the consumer {'closes the generator' if close else 'pauses'} when one node has "
        f"succeeded; only then do the other handlers {'raise' if failing else 'return'}"
    )
    trial = Trial(config, dict.fromkeys(names, work), note, on_read=on_read, workers=3)
    trial.require(trial.error is None, rules.MAY_CLOSE if close else rules.NO_RAISE)
    trial.require(trial.most_at_once <= 3, broken(rules.WORKERS, f"{trial.most_at_once} did."))
    if close and too_many.is_set():
        here = f"At most 4 had started by then, but {trial.calls.total()} ran."
        trial.fail(broken(rules.CLOSE_STOPS, here, _queued(trial)))
    if started_in_pause:
        here = "But a handler was called during the pause."
        trial.fail(broken(rules.ONLY_WHILE_READ, here, _queued(trial)))
    if running := trial.running:
        here = f"But {running} handler(s) were still running at the end."
        trial.fail(broken(rules.CLOSE_WAITS if close else rules.ALL_END, here))


def _queued(trial: Trial) -> str:
    """A clue, if the events show that more attempts were handed out than there are workers."""
    kinds = [event.kind for event in trial.events]
    early = len(list(itertools.takewhile(lambda kind: kind == "started", kinds)))
    if early <= 4:
        return ""
    return (
        f"You yielded `started` {early} times before any result, with only 3 workers. An attempt "
        "that waits in a queue for a worker starts by itself. Start one only if a worker is free."
    )


class _WatchedClock(Clock):
    """A clock that tells when the engine has noted the end of one handler."""

    def __init__(self) -> None:
        self.noted = threading.Event()
        self._ended: dict[threading.Thread, float] = {}

    def handler_ends(self) -> None:
        self._ended[threading.current_thread()] = self.now

    def __call__(self) -> float:
        # For the handler's thread, time stands still. So a slow machine cannot make it late.
        now = self._ended.get(threading.current_thread(), self.now)
        if self._ended:
            self.noted.set()
        return now


def check_elapsed_with_slow_consumer(*, failing: bool = False) -> None:
    """A handler ends while the consumer has another node's event. Then more time passes."""
    clock = _WatchedClock()
    entered, held, ended = threading.Event(), threading.Event(), threading.Event()

    def first(config: dict[str, Any]) -> dict[str, Any]:
        entered.wait(PATIENCE)
        return {}

    def second(config: dict[str, Any]) -> dict[str, Any]:
        entered.set()
        held.wait(PATIENCE)
        clock.now += 1
        clock.handler_ends()
        ended.set()
        if failing:
            raise OSError("fault")
        return {}

    def on_read(event: workflow_engine.Event) -> None:
        if (event.kind, event.node) == ("succeeded", "a"):
            held.set()
            ended.wait(PATIENCE)
            clock.noted.wait(10 * GRACE)
            clock.now += 100

    note = (
        f"b takes 1 s by `clock`, and {'raises' if failing else 'returns'} while the consumer has "
        "the event 'a succeeded'; then the consumer spends 100 s more on that event"
    )
    trial = Trial("a b", {"a": first, "b": second}, note, on_read=on_read, clock=clock)
    trial.expect_status("a", "succeeded")
    trial.expect_status("b", "failed" if failing else "succeeded")
    clue = ""
    if trial.final.records["b"].elapsed == 101:
        clue = "That includes the consumer's 100 s. Read the clock on the worker, as it finishes."
    trial.expect("b", rules.RECORD_ELAPSED, clue, elapsed=1)


def check_limit_with_slow_consumer(
    config: dict[str, Any] | str,
    kind: str,
    attempts: int,
    work: Callable[[], dict[str, Work]] = dict,
    options: Callable[[], dict[str, Any]] = dict,
) -> None:
    """The time runs out while the consumer has the first event of this kind.

    With no limit, the run has so many `attempts`. The last one need not start before that event.
    `work` and `options` are functions, because there may be a second run.
    """
    trial, too_late = _run_out_of_time(config, kind, 0, work(), options())
    if too_late:
        # An engine may start an attempt before it yields this event, and its thread may be slow.
        # So try again, and let such attempts reach their handlers before the time runs out.
        trial, too_late = _run_out_of_time(config, kind, attempts, work(), options())
    here = "But an attempt started after the consumer had used up the time."
    trial.require(not too_late, broken(rules.LIMITS["max_seconds"], here))
    if trial.calls.total() < attempts:
        trial.ends(limit="max_seconds")


def _run_out_of_time(
    config: dict[str, Any] | str,
    kind: str,
    awaited: int,
    work: dict[str, Work],
    options: dict[str, Any],
) -> tuple[Trial, bool]:
    """Return the run, and whether a handler was called for an attempt that may have been late."""
    config = workflow(config) if isinstance(config, str) else config
    clock, changed = Clock(), threading.Condition()
    calls = announced = 0
    in_time = None  # how many attempts had started when the time ran out

    def counted(name: str) -> Work:
        def handler(config: dict[str, Any]) -> Any:
            nonlocal calls
            with changed:
                calls += 1
                changed.notify_all()
            return work.get(name, dict)(config)

        return handler

    def on_read(event: workflow_engine.Event) -> None:
        nonlocal announced, in_time
        announced += event.kind == "started"
        if event.kind == kind and in_time is None:
            with changed:
                changed.wait_for(lambda: calls >= awaited, PATIENCE)
                in_time = max(calls, announced)
                clock.now += 10

    handlers = {node["id"]: counted(node["id"]) for node in config["nodes"]}
    notes = [f"{name} {script}" for name, script in work.items()]
    note = "; ".join([*notes, f"the consumer spends 10 s by `clock` on the first {kind!r} event"])
    trial = Trial(config, handlers, note, on_read=on_read, max_seconds=5, clock=clock, **options)
    trial.require(trial.final and in_time is not None, broken(rules.EVENTS, f"No {kind!r} came."))
    return trial, calls > (in_time or 0)

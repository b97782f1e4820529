"""For the tests: a reader of events that stops reading while handlers are running."""

import itertools
import threading
from typing import Any

import workflow_engine
from given_trial import GRACE, PATIENCE, Trial, workflow

from exercises._kata.testing.errors import with_clue


def interrupt_run(*, close: bool, failing: bool = False) -> None:
    """After one node has succeeded, the reader pauses or closes. No more attempts may start."""
    tickets = itertools.count()
    stopped, too_many = threading.Event(), threading.Event()
    started_in_pause = False

    def work(config: dict[str, Any]) -> dict[str, Any]:
        ticket = next(tickets)
        if ticket > 3:  # three workers, and one of them was free again before the reader stopped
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
        f"the reader {'closes the generator' if close else 'pauses'} when one node has succeeded; "
        f"only then do the other handlers {'raise' if failing else 'return'}"
    )
    trial = Trial(config, dict.fromkeys(names, work), note, on_read=on_read, workers=3)
    trial.require(trial.error is None, "Pausing, or closing the generator, is no error.")
    trial.require(
        not (too_many.is_set() if close else started_in_pause),
        with_clue(
            "An attempt may start only while the reader is waiting for an event.",
            "Start every attempt, a retry too, in the generator, and only when a worker is free.",
        ),
    )
    left = sum(what == "leave" for what, _ in trial.log)
    trial.require(left == trial.calls.total(), "close() waits for all the running handlers.")

"""For the tests: hold one thread at a line of the pool's code, while a rival thread uses the pool.

The held thread goes on when the rival has ended or must wait. The pool is given locks that report
such a wait at once, so the result does not depend on luck or on how busy the computer is.
"""

import contextlib
import itertools
import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial
from types import FrameType
from typing import Any
from unittest import mock

import variable_pool
from variable_pool import VariablePool

from exercises._kata.testing.errors import Cause, Failure, is_answer

DEADLOCK_SECONDS = 15  # for work that takes less than a millisecond
LOCK_MAKERS = (threading.Lock, threading.RLock)
LOCK_TYPES = tuple(type(make()) for make in LOCK_MAKERS)
Action = Callable[[VariablePool], object]
_this_thread = threading.local()


class Runner(threading.Thread):
    """A thread that keeps what its work returned or raised."""

    def __init__(self, work: Callable[[], object]) -> None:
        super().__init__(daemon=True)
        self.paused = threading.Event()  # it has ended, is held, or waits for another thread
        self._work = work
        self._value: object = None
        self._error: BaseException | None = None

    def run(self) -> None:
        _this_thread.paused = self.paused
        try:
            self._value = self._work()
        except BaseException as error:
            self._error = error
        self.paused.set()

    def result(self) -> object:
        self.join(DEADLOCK_SECONDS)
        if self.is_alive():
            rule = "Every call must release the pool's lock, even a call that raises."
            message = f"A thread waits for ever to use the pool.\n{rule} Take it using `with`."
            raise Failure(message, cause=Cause.WAITED, rule=rule)
        if self._error is not None:
            raise self._error
        return self._value


def _report_pause() -> None:
    if hasattr(_this_thread, "paused"):  # only a Runner has it
        _this_thread.paused.set()


class _ReportingLock:
    """Wraps a real Lock or RLock."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._real.acquire(False):
            return True
        if blocking:
            _report_pause()
        return bool(self._real.acquire(blocking, timeout))

    __enter__ = acquire

    def __exit__(self, *error: object) -> None:
        self._real.release()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)


def _reporting(make_lock: Callable[[], object]) -> Callable[[], _ReportingLock]:
    return lambda: _ReportingLock(make_lock())


@contextlib.contextmanager
def _reported_waits() -> Iterator[None]:
    """Inside the block, locks report a wait: new ones, and those of the module or the class."""
    real_wait = threading.Condition.wait  # a Semaphore, an Event and a Queue wait here too

    def wait(condition: threading.Condition, timeout: float | None = None) -> bool:
        _report_pause()
        return real_wait(condition, timeout)

    with contextlib.ExitStack() as patches:
        patches.enter_context(mock.patch.object(threading.Condition, "wait", wait))
        for owner in [threading, variable_pool, VariablePool]:
            for name, value in list(vars(owner).items()):
                if name in ("Lock", "RLock") and value in LOCK_MAKERS:
                    patches.enter_context(mock.patch.object(owner, name, _reporting(value)))
                elif owner is not threading and isinstance(value, LOCK_TYPES):
                    patches.enter_context(mock.patch.object(owner, name, _ReportingLock(value)))
        yield


def races(
    make_pool: Callable[[], VariablePool], held: Action, rival: Action
) -> Iterator[tuple[int, VariablePool, object, object]]:
    """Hold `held` at each of its lines in turn, each time on a new pool.

    Yield the line's number, the pool afterwards, and what `held` and `rival` returned.
    """
    patience = 1.0
    for lines_before in itertools.count():
        with _reported_waits():
            pool = make_pool()
        # These are made outside the block, because their own locks must be ordinary ones.
        hold = _Hold(lines_before)
        first, second = Runner(partial(hold.run, held, pool)), Runner(partial(rival, pool))
        with _reported_waits():
            first.start()
            hold.reached.wait(DEADLOCK_SECONDS)
            second.start()
            if not second.paused.wait(patience):
                # It waits in a way that we cannot see. Going on early never fails a right answer.
                patience = 0.002
            hold.go_on.set()
            results = first.result(), second.result()
        if hold.line is None:
            return
        yield hold.line, pool, *results


class _Hold:
    """Stops a thread after it has run so many lines of the answer."""

    def __init__(self, lines_before: int) -> None:
        self.line: int | None = None  # stays None if the work has fewer lines
        self.reached = threading.Event()  # the thread has stopped, or ended
        self.go_on = threading.Event()
        self._lines_left = lines_before

    def run(self, action: Action, pool: VariablePool) -> object:
        sys.settrace(self._trace)
        try:
            return action(pool)
        finally:
            self.reached.set()

    def _trace(self, frame: FrameType, event: str, arg: object) -> Any:
        if not is_answer(frame.f_code.co_filename):
            return None
        if event == "line":
            if self._lines_left == 0:
                self.line = frame.f_lineno
                self.reached.set()
                self.go_on.wait()
            self._lines_left -= 1
        return self._trace

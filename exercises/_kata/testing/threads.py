"""Force a race: hold one thread at a chosen line of the answer while another one runs.

The first thread goes on once the second has ended, or has run into a mutex. To see the latter at
once, the answer is given mutexes that report it. So the result does not depend on luck or load.
"""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any
from unittest import mock

from exercises._kata.testing.errors import Cause, Failure, is_answer

DEADLOCK_SECONDS = 15  # for work that takes a few milliseconds
_ADVICE = "Is a mutex taken twice, or kept after a return or an exception?"


class Racer(threading.Thread):
    """A thread that keeps its outcome: what the work returned, or the exception it raised."""

    def __init__(self, work: Callable[[], object]) -> None:
        super().__init__(daemon=True)
        self._work = work
        self.outcome: object = None
        self.halted = threading.Event()  # it has ended, is held, or waits for a mutex

    def run(self) -> None:
        try:
            self.outcome = self._work()
        except BaseException as error:
            self.outcome = error
        self.halted.set()

    def finish(self) -> object:
        self.join(DEADLOCK_SECONDS)
        if self.is_alive():
            raise self.stuck()
        if isinstance(self.outcome, NotImplementedError):
            raise self.outcome
        return self.outcome

    def stuck(self) -> Failure:
        frame = sys._current_frames().get(self.ident or 0)
        while frame and not is_answer(frame.f_code.co_filename):
            frame = frame.f_back
        place = _place(frame) if frame else "an unknown line"
        message = f"A thread is stuck at {place}.\n{_ADVICE}"
        return Failure(message, cause=Cause.WAITED, rule="No call may wait for ever.")


class _WatchedMutex:
    """Wraps a real Lock or RLock."""

    _make: Callable[[], Any]

    def __init__(self) -> None:
        self._real = self._make()
        self._owner: threading.Thread | None = None

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        thread = threading.current_thread()
        if not self._real.acquire(False):
            if not blocking:
                return False
            if self._owner is thread and timeout < 0:
                raise RuntimeError(f"this thread would wait for ever for itself. {_ADVICE}")
            _report_wait()
            if not self._real.acquire(True, timeout):
                return False
        self._owner = thread
        return True

    def release(self) -> None:
        self._owner = None
        self._real.release()

    __enter__ = acquire

    def __exit__(self, *error: object) -> None:
        self.release()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)


def _report_wait() -> None:
    if isinstance(thread := threading.current_thread(), Racer):
        thread.halted.set()


def _watched(make: Callable[[], object]) -> type:
    return type("Mutex", (_WatchedMutex,), {"_make": staticmethod(make)})


def _watched_wait(condition: threading.Condition, timeout: float | None = None) -> bool:
    _report_wait()
    return _REAL_WAIT(condition, timeout)


_REAL_WAIT = threading.Condition.wait
_MUTEXES: dict[str, Any] = {"Lock": _watched(threading.Lock), "RLock": _watched(threading.RLock)}


@contextlib.contextmanager
def watched_mutexes() -> Iterator[None]:
    """Inside the block, new mutexes report a wait. So does any Condition, Semaphore or Queue."""
    with (
        mock.patch.multiple(threading, **_MUTEXES),
        mock.patch.object(threading.Condition, "wait", _watched_wait),
    ):
        yield


class Interleaver:
    def __init__(self) -> None:
        self._patience = 1.0

    def race(
        self, first: Callable[[], object], second: Callable[[], object], lines: int
    ) -> tuple[str, object, object]:
        """Hold `first` after so many lines. Return where ("" if it ended), and both outcomes."""
        place = ""
        go_on = threading.Event()

        def trace(frame: FrameType, event: str, arg: object) -> Any:
            nonlocal lines, place
            if not is_answer(frame.f_code.co_filename):
                return None
            if event == "line":
                if lines == 0:
                    place = _place(frame)
                    held.halted.set()
                    go_on.wait()
                lines -= 1
            return trace

        def traced() -> object:
            sys.settrace(trace)
            return first()

        held, other = Racer(traced), Racer(second)  # their own mutexes must be ordinary ones
        with watched_mutexes():
            held.start()
            if not held.halted.wait(DEADLOCK_SECONDS):
                raise held.stuck()
            other.start()
            if not other.halted.wait(self._patience):
                # It waits in a way that we cannot watch, such as a loop that sleeps. Going on
                # early never fails a right answer, so do not keep this one waiting at every line.
                self._patience = 0.002
            go_on.set()
            return place, held.finish(), other.finish()


def _place(frame: FrameType) -> str:
    code = frame.f_code
    return f"{Path(code.co_filename).name}, line {frame.f_lineno}, in {code.co_name}"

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

from exercises._kata.testing.errors import Cause, Failure, is_answer
from exercises._kata.testing.patches import patched

DEADLOCK_SECONDS = 15  # for work that takes a few milliseconds
_ADVICE = "Is a mutex taken twice, or kept after a return or an exception?"


class Racer(threading.Thread):
    """A thread that keeps its outcome: what the work returned, or the exception it raised."""

    def __init__(self, work: Callable[[], object], hold_after: int | None = None) -> None:
        """With `hold_after`, it runs so many lines of the answer, and then waits for `go_on`."""
        super().__init__(daemon=True)
        self._work, self._lines_left = work, hold_after
        self.outcome: object = None
        self.place = ""  # where it was held, if it was
        self.taken: list[_WatchedMutex] = []  # each mutex that it has taken so far
        self.halted = threading.Event()  # it has ended, is held, or waits for a mutex
        self.go_on = threading.Event()

    def run(self) -> None:
        if self._lines_left is not None:
            sys.settrace(self._trace)
        try:
            self.outcome = self._work()
        except BaseException as error:
            self.outcome = error
        self.halted.set()

    def _trace(self, frame: FrameType, event: str, arg: object) -> Any:
        if self._lines_left is None or not is_answer(frame.f_code.co_filename):
            return None
        if event == "line":
            self._lines_left -= 1
            if self._lines_left < 0:
                self.place, self._lines_left = _place(frame), None
                self.halted.set()
                self.go_on.wait()
        return self._trace

    def finish(self) -> object:
        self.join(DEADLOCK_SECONDS)
        if self.is_alive():
            raise self.stuck()
        if isinstance(self.outcome, NotImplementedError):
            raise self.outcome
        return self.outcome

    def stuck(self) -> Failure:
        frame = sys._current_frames().get(self.ident or 0)
        at_a_mutex = frame and frame.f_code is _WatchedMutex.acquire.__code__
        while frame and not is_answer(frame.f_code.co_filename):
            frame = frame.f_back
        place = _place(frame) if frame else "an unknown line"
        message = f"A thread is stuck at {place}."
        if at_a_mutex:
            message += f" It waits for a mutex.\n{_ADVICE}"
        return Failure(message, cause=Cause.WAITED, rule="No call may wait for ever.")


class _WatchedMutex:
    """Wraps a real Lock or RLock."""

    _make: Callable[[], Any]

    def __init__(self) -> None:
        self._real = self._make()
        self.owner: threading.Thread | None = None
        self.maker = threading.current_thread()

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        thread = threading.current_thread()
        if not self._real.acquire(False):
            if not blocking:
                return False
            if self.owner is thread and timeout < 0:
                raise RuntimeError(f"this thread would wait for ever for itself. {_ADVICE}")
            _report_wait()
            if not self._real.acquire(True, timeout):
                return False
        self.owner = thread
        if isinstance(thread, Racer):
            thread.taken.append(self)
        return True

    def release(self) -> None:
        self.owner = None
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
_LOCK, _RLOCK = _watched(threading.Lock), _watched(threading.RLock)


@contextlib.contextmanager
def watched_mutexes() -> Iterator[None]:
    """Inside the block, new mutexes report a wait. So does any Condition, Semaphore or Queue."""
    with (
        patched(threading, "Lock", _LOCK),
        patched(threading, "RLock", _RLOCK),
        patched(threading.Condition, "wait", _watched_wait),
    ):
        yield


class Interleaver:
    def __init__(self) -> None:
        self._patience = 1.0

    def run(self, first: Racer, second: Racer) -> None:
        """Run each until it halts. Then let the first go on, and the second if it was held too."""
        with watched_mutexes():
            first.start()
            if not first.halted.wait(DEADLOCK_SECONDS):
                raise first.stuck()
            second.start()
            self._until_halted(second)
            if first.place and second.place:
                first.halted.clear()
                first.go_on.set()
                self._until_halted(first)
            first.go_on.set()
            second.go_on.set()
            first.finish()
            second.finish()

    def _until_halted(self, racer: Racer) -> None:
        if not racer.halted.wait(self._patience):
            # It waits in a way that we cannot watch, such as a loop that sleeps. Going on
            # early never fails a right answer, so do not keep this one waiting at every line.
            self._patience = 0.002


def _place(frame: FrameType) -> str:
    code = frame.f_code
    return f"{Path(code.co_filename).name}, line {frame.f_lineno}, in {code.co_name}"

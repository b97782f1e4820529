"""One queue of answers, scored several at a time. Every command comes through here."""

import contextlib
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import cached_property
from pathlib import Path
from typing import Self

from exercises._kata.course import Exercise
from exercises._kata.results import Answer, Result
from exercises._kata.running.cache import Cache, key_of
from exercises._kata.running.processes import Processes
from exercises._kata.running.scoring import Stalled, score
from exercises._kata.running.workspace import open_workspace

LONGEST_LINE = 1000  # answers that may wait behind one slow one; this bounds memory


def usable_cores() -> int:
    """How many cores this process may use. On a shared server, that is not all of them."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def my_answer(
    exercise: Exercise, seed: int = 0, only_task: int | None = None, stops_early: bool = False
) -> Answer:
    files = exercise.read_answer(exercise.folder)
    return Answer(exercise, files, seed, only_task, stops_early=stops_early)


def solution(exercise: Exercise, seed: int = 0) -> Answer:
    return Answer(exercise, exercise.read_answer(exercise.solution), seed)


class Queue:
    """Use it in a `with` block. It raises `Cancelled` soon after `cancelled()` is true.

    Results are kept in the file `cache`. With `rerun`, those already there are not used.
    `fork` pays when there are many answers, and is ignored where it is not safe.
    """

    def __init__(
        self,
        cache: Path | None = None,
        *,
        rerun: bool = False,
        fork: bool = False,
        jobs: int | None = None,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> None:
        self._cache = Cache(cache)
        self._rerun = rerun
        self._fork = fork
        self._jobs = jobs or usable_cores()
        self._leaving = threading.Event()
        self._cancelled = lambda: self._leaving.is_set() or cancelled()
        # While one answer runs, another's folder is made or removed. One job keeps the order.
        self._pool = ThreadPoolExecutor(2 * self._jobs - 1)
        self._cleanup = contextlib.ExitStack()
        self._running: dict[Future[Result], str] = {}  # with each one's key
        self._retried: dict[str, Result] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._leaving.set()  # on Ctrl-C, this makes the workers end their children
        with self._cleanup, contextlib.closing(self._cache):
            self._pool.shutdown(cancel_futures=True)

    def result(self, answer: Answer) -> Result:
        return next(self.results([answer]))

    def results(self, answers: Iterable[Answer]) -> Iterator[Result]:
        """A result for each answer, in order. Answers are taken only as workers need them."""
        line: deque[tuple[Answer, Future[Result]]] = deque()
        for answer in answers:
            line.append((answer, self._begin(answer)))
            while len(self._running) > 2 * self._jobs:
                self._wait()
            while line and (line[0][1] not in self._running or len(line) > LONGEST_LINE):
                yield self._finish(*line.popleft())
        while line:
            yield self._finish(*line.popleft())

    @cached_property
    def _processes(self) -> Processes:
        """Made at the first need, since the cache may have every result."""
        workspace = self._cleanup.enter_context(open_workspace())
        processes = Processes(workspace, self._cancelled, self._fork, self._jobs)
        self._cleanup.callback(processes.close)
        return processes

    def _begin(self, answer: Answer) -> Future[Result]:
        key = key_of(answer)
        for future, other_key in self._running.items():
            if other_key == key:
                return future
        if not self._rerun and (known := self._cache.get(key, answer)):
            future = Future()
            future.set_result(known)
            return future
        self._processes.workspace.prepare(answer.exercise)
        _ = answer.exercise.tasks  # read here: in 3.11, two threads that parse at once can crash
        future = self._pool.submit(score, self._processes, answer, not answer.is_retried)
        self._running[future] = key
        return future

    def _finish(self, answer: Answer, future: Future[Result]) -> Result:
        while future in self._running:
            self._wait()
        if not isinstance(future.exception(), Stalled):
            return future.result()
        key = key_of(answer)
        if key in self._retried:
            return self._retried[key]
        while self._running:
            self._wait()
        self._retried[key] = score(self._processes, answer, last_try=True)  # alone, this time
        self._cache.put(key, self._retried[key])
        return self._retried[key]

    def _wait(self) -> None:
        """Store results as they come, so that an interrupted command loses almost nothing."""
        # With a timeout, because on Windows Ctrl-C cannot end an endless wait.
        for future in wait(self._running, 0.2, FIRST_COMPLETED).done:
            key = self._running.pop(future)
            if future.exception() is None:
                self._cache.put(key, future.result())

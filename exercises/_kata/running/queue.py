"""One queue of answers, scored several at a time. Every command comes through here."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Self

from exercises._kata.course import Exercise
from exercises._kata.results import Result
from exercises._kata.running.processes import Processes
from exercises._kata.running.scoring import Answer, Stalled, score
from exercises._kata.running.workspace import Workspace

LONGEST_LINE = 1000  # results that may wait behind one slow answer; this bounds memory


def my_answer(exercise: Exercise, seed: int = 0) -> Answer:
    return Answer(exercise, exercise.read_answer(exercise.folder), seed)


def solution(exercise: Exercise, seed: int = 0) -> Answer:
    return Answer(exercise, exercise.read_answer(exercise.solution), seed)


def run_answers(answers: Iterable[Answer]) -> list[Result]:
    with Queue() as queue:
        return list(queue.results(answers))


class Queue:
    """Use it in a `with` block. It raises `Cancelled` soon after `cancelled()` is true."""

    def __init__(
        self, jobs: int | None = None, cancelled: Callable[[], bool] = lambda: False
    ) -> None:
        self._jobs = jobs or os.cpu_count() or 1
        self._leaving = threading.Event()
        self._workspace = Workspace()
        self._processes = Processes(self._workspace, lambda: self._leaving.is_set() or cancelled())
        self._pool = ThreadPoolExecutor(self._jobs)
        self._unfinished: set[Future[Result]] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._leaving.set()  # on Ctrl-C, this makes the workers end their children
        self._pool.shutdown(cancel_futures=True)
        self._workspace.close()

    def result(self, answer: Answer) -> Result:
        return next(self.results([answer]))

    def results(self, answers: Iterable[Answer]) -> Iterator[Result]:
        """A result for each answer, in order. Answers are taken only as workers need them."""
        line: deque[tuple[Answer, Future[Result]]] = deque()
        for answer in answers:
            self._workspace.prepare(answer.exercise)
            future = self._pool.submit(score, self._processes, answer, last_try=False)
            self._unfinished.add(future)
            line.append((answer, future))
            while len(self._unfinished) > 2 * self._jobs:
                self._wait()
            while line and (line[0][1].done() or len(line) > LONGEST_LINE):
                yield self._finish(*line.popleft())
        while line:
            yield self._finish(*line.popleft())

    def _finish(self, answer: Answer, future: Future[Result]) -> Result:
        while not future.done():
            self._wait()
        if not isinstance(future.exception(), Stalled):
            return future.result()
        while self._unfinished:
            self._wait()
        return score(self._processes, answer, last_try=True)  # alone, this time

    def _wait(self) -> None:
        # With a timeout, because on Windows Ctrl-C cannot end an endless wait.
        self._unfinished = wait(self._unfinished, 0.2, FIRST_COMPLETED).not_done

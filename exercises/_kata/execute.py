"""The one way to run an answer. Every command comes through `run_answers`."""

import contextlib
import json
import os
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from exercises._kata.course import Exercise, Task
from exercises._kata.results import Result, Status, TaskResult
from exercises._kata.stage import Ending, Stage


@dataclass(frozen=True)
class Answer:
    exercise: Exercise
    files: Mapping[str, bytes]
    seed: int = 0
    only_task: int | None = None  # default: all of them


def my_answer(exercise: Exercise, seed: int = 0) -> Answer:
    return Answer(exercise, exercise.read_answer(exercise.folder), seed)


def solution(exercise: Exercise, seed: int = 0) -> Answer:
    return Answer(exercise, exercise.read_answer(exercise.solution), seed)


class _Stalled(Exception):
    """The clock ran out, which may be the fault of a busy machine."""


def run_answers(
    answers: Sequence[Answer],
    jobs: int | None = None,
    cancelled: Callable[[], bool] = lambda: False,
) -> list[Result]:
    """Score the answers, several at a time. Raises `Cancelled` soon after `cancelled()` is true."""
    leaving = threading.Event()
    with contextlib.ExitStack() as cleanup:
        exercises = [answer.exercise for answer in answers]
        stage = Stage(exercises, lambda: leaving.is_set() or cancelled())
        cleanup.callback(stage.close)
        pool = ThreadPoolExecutor(jobs or os.cpu_count())
        cleanup.callback(pool.shutdown, cancel_futures=True)
        cleanup.callback(leaving.set)  # on Ctrl-C, this makes the workers end their children

        futures = [pool.submit(_score, stage, answer, last_try=False) for answer in answers]
        for future in futures:
            while not future.done():
                wait([future], timeout=0.2)  # on Windows, Ctrl-C cannot end an endless wait
        return [
            _score(stage, answer, last_try=True)  # alone, now that the others have finished
            if isinstance(future.exception(), _Stalled)
            else future.result()
            for answer, future in zip(answers, futures, strict=True)
        ]


def _score(stage: Stage, answer: Answer, last_try: bool) -> Result:
    exercise = answer.exercise
    wanted = [task for task in exercise.tasks if answer.only_task in (None, task.number)]
    if not answer.files:
        message = f"no {' or '.join(exercise.answer_files)} to check"
        missing = tuple(TaskResult(task, Status.MISSING, message) for task in wanted)
        return Result(exercise, answer.seed, missing)

    done: dict[Task, TaskResult] = {}
    # A task that ends the process fails alone: the next ones get a new process.
    while pending := [task for task in wanted if task not in done]:
        tasks = [task for task in pending if task.module == pending[0].module]
        ending = stage.run(exercise, answer.files, tasks, answer.seed)
        for task, verdict in zip(tasks, _verdicts(ending, len(tasks)), strict=False):
            if verdict.get("stalled") and not last_try:
                raise _Stalled
            message = verdict.get("message", "")
            if "stalled" in verdict:
                message += _place(ending.log, exercise.answer_files)
            if verdict.get("call"):
                message += f"\nThe last call to start was:\n{verdict['call']}"
            status = Status(verdict["status"])
            done[task] = TaskResult(task, status, message, verdict.get("output", ""))
    return Result(exercise, answer.seed, tuple(done[task] for task in wanted))


def _verdicts(ending: Ending, expected: int) -> list[dict[str, Any]]:
    """At least one verdict. Silence is never a pass."""
    reports = []
    with contextlib.suppress(ValueError):  # the process may have died in the middle of a line
        for line in ending.reports.splitlines():
            reports.append(json.loads(line))
    loaded = {"loaded": True} in reports
    verdicts = [r for r in reports if isinstance(r, dict) and r.get("status") in list(Status)]
    if not verdicts or verdicts[-1]["status"] != Status.STOPPED:
        verdicts.append(_sudden_end(ending))  # unused, if every task has its verdict
    return verdicts if loaded else verdicts[-1:] * expected


def _sudden_end(ending: Ending) -> dict[str, Any]:
    stalled = ending.log.startswith("Timeout")  # faulthandler's word
    if stalled:
        message = "your code was still running, in one long step, when its time was up"
    else:
        message = f"your code ended or crashed Python too early, with exit status {ending.status}"
    return {"status": Status.STOPPED, "message": message, "stalled": stalled}


def _place(log: str, answer_files: list[str]) -> str:
    """The innermost line of the answer in a stack dump, which lists the main thread last."""
    names = "|".join(map(re.escape, answer_files))
    for thread in reversed(re.split(r"(?i)thread 0x", log)):
        if found := re.search(rf'[\\/]({names})", line (\d+) in (\S+)', thread):
            return f" ({found[1]}, line {found[2]}, in {found[3]})"
    return ""

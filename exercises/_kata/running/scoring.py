"""Run one answer's tasks in child processes, and turn their reports into a result."""

import contextlib
import json
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from exercises._kata.course import DEFAULT_SECONDS, TaskSpec, UsageError
from exercises._kata.results import Answer, Cause, Result, Status, TaskResult
from exercises._kata.running.child import GUARD, PLACE, SLOWDOWN
from exercises._kata.running.processes import Processes

ADVICE = TaskSpec(0, "Advice", 0, 5, "exercises._kata.testing.advice", "Growth")
TEXTS = ["message", "output", "rule", "example", "expected", "test"]
NUMBERS = ["call_number", "tests", "tests_passed"]
# On Windows, a process that is killed cannot be told from one that ends itself.
TRIED_AGAIN = (Cause.WAITED, Cause.CROWDED, Cause.MACHINE, Cause.KILLED, Cause.ENDED_EARLY)
TIME_IS_UP = (Cause.OUT_OF_TIME, Cause.CROWDED, Cause.WAITED)
KILLING_SIGNALS = (1, 2, 9, 15)  # SIGHUP, SIGINT, SIGKILL and SIGTERM


class Stalled(Exception):
    """The run was cut short, which may be the fault of the machine."""


def score(processes: Processes, answer: Answer, last_try: bool) -> Result:
    """Run the answer's tasks. Unless this is the last try, raise `Stalled` if one is cut short."""
    exercise = answer.exercise
    wanted = _wanted(answer)
    if not answer.files:
        message = f"no {' or '.join(exercise.answer_files)} to check"
        missing = tuple(TaskResult(task, Status.MISSING, message) for task in wanted)
        return Result(exercise, answer.seed, missing)

    done: dict[TaskSpec, TaskResult] = {}
    # A task that ends the process fails alone: the next ones get a new process.
    while pending := [task for task in wanted if task not in done]:
        tasks = [task for task in pending if task.module == pending[0].module]
        for result in _run(processes, answer, tasks):
            if result.cause is Cause.NO_TESTS:
                raise UsageError(f"{exercise.name}: {result.message}")
            if result.cause in TRIED_AGAIN and not last_try:
                raise Stalled
            done[result.task] = result
        if answer.stops_early and any(each.cause in TIME_IS_UP for each in done.values()):
            done = {task: TaskResult(task, Status.NOT_RUN) for task in wanted} | done
    return Result(exercise, answer.seed, tuple(done[task] for task in wanted))


def _wanted(answer: Answer) -> list[TaskSpec]:
    if answer.for_advice:
        return [ADVICE]
    if answer.replay and answer.replay.expression:
        return [replace(answer.exercise.tasks[0], title="Your call", seconds=DEFAULT_SECONDS)]
    if answer.only_task is not None:
        return [answer.exercise.task(answer.only_task)]
    # A replay runs the earlier tasks too, because they may leave something behind in a global.
    return answer.exercise.tasks[: answer.replay.task if answer.replay else None]


def _run(processes: Processes, answer: Answer, tasks: list[TaskSpec]) -> list[TaskResult]:
    """Run the tasks in one process. Return results for those that it reached, one at least.

    A task passes only if the child reports that it did. A crash or a missing report fails it.
    """
    exercise = answer.exercise
    with processes.workspace.fresh_root(exercise, answer.files) as root:
        plan = {
            "folder": str(root / "exercises" / exercise.name),
            "reports": str(root.with_name("reports")),
            "log": str(root.with_name("log")),
            "place": str(root.with_name("place")),
            "module": tasks[0].module,
            "answer_files": exercise.answer_files,
            "tasks": list(map(vars, tasks)),
            "only_test": answer.only_test,
            "replay": answer.replay and vars(answer.replay),
            "writable": writable(root, answer),
            "starts_python": any(b"run_python" in each for each in exercise.sources.values()),
        }
        if answer.replay and answer.replay.expression:  # such a call needs no test
            plan["module"] = Path(exercise.answer_files[0]).stem
        if answer.for_advice:
            plan["advice"] = json.dumps(
                {"module": Path(exercise.answer_files[0]).stem, **exercise.advice}
            )
        seconds = (2 + SLOWDOWN) * sum(task.seconds + 1 for task in tasks)
        status = processes.run(plan, answer.seed, seconds)
        lines, log, last = (_read(root.with_name(name)) for name in ["reports", "log", "place"])
    # A temporary path is noise to a learner, and would differ between equal runs.
    for folder in [root, processes.workspace.library]:
        lines = lines.replace(json.dumps(f"{folder}{os.sep}")[1:-1], "")

    reports = []
    with contextlib.suppress(ValueError):  # the process may have died in the middle of a line
        for line in lines.splitlines():
            reports.append(json.loads(line))
    verdicts = [r for r in reports if isinstance(r, dict) and r.get("status") in list(Status)]
    if not verdicts or verdicts[-1]["status"] != Status.STOPPED:
        verdicts.append(_sudden_end(log, status, last))  # unused, if every task has its verdict
    places = _places(log, exercise.answer_files)
    place = f" ({places[0]})" if places else ""
    if {"loaded": True} not in reports:
        verdicts = [verdicts[-1]] * len(tasks)
        is_refused = verdicts[0].get("cause") in (Cause.WRONG, Cause.REFUSED)
        if places and not is_refused:  # a loop, or input()
            place += f"\nIt started from {places[-1]}. {GUARD}"
    return [_result(task, verdict, place) for task, verdict in zip(tasks, verdicts, strict=False)]


def writable(root: Path, answer: Answer) -> list[str]:
    """The answer's own folder, and the one that a replay is recorded in."""
    file = answer.replay.file if answer.replay else ""
    return [str(root), str(Path(file).parent)] if file else [str(root)]


def _read(path: Path) -> str:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.read(2**20).decode("utf-8", "replace")
    return ""  # the child did not get as far as making it


def _sudden_end(log: str, status: int, last: str) -> dict[str, Any]:
    if log.startswith("Timeout"):  # faulthandler's word; it has no other way to tell us
        cause = Cause.WAITED
        message = "your code was still running, in one long step, when its time was up"
    elif -status in KILLING_SIGNALS:
        cause = Cause.KILLED
        message = f"the process that ran your code was ended by signal {-status}"
    else:
        cause = Cause.ENDED_EARLY
        message = f"your code ended or crashed Python too early, with exit status {status}"
    place: dict[str, Any] = dict(zip(PLACE, last.partition("\0")[0].split("\n", 4), strict=False))
    place |= {name: int(place[name]) for name in NUMBERS if place.get(name, "").isdecimal()}
    return place | {"status": Status.STOPPED, "cause": cause, "message": message, "rule": message}


def _result(task: TaskSpec, verdict: dict[str, Any], place: str) -> TaskResult:
    facts: dict[str, Any] = {name: str(verdict.get(name, "")) for name in TEXTS}
    facts |= {name: verdict[name] for name in NUMBERS if type(verdict.get(name)) is int}
    facts["is_outside"] = verdict.get("is_outside") is True
    cause = Cause(verdict["cause"]) if verdict.get("cause") in list(Cause) else None
    result = TaskResult(task, Status(verdict["status"]), cause=cause, **facts)
    if result.status is Status.STOPPED and cause is not Cause.NOT_LOADED:
        call = f"\nThe last call to start was:\n{result.example}" if result.example else ""
        rule = f"\n{result.rule}" if cause is Cause.REFUSED else ""
        return replace(result, message=result.message + place + rule + call)
    return result


def _places(log: str, answer_files: list[str]) -> list[str]:
    """The answer's lines in a stack dump, innermost first. The dump lists the main thread last."""
    names = "|".join(map(re.escape, answer_files))
    for thread in reversed(re.split(r"(?i)thread 0x", log)):
        if found := re.findall(rf'[\\/]({names})", line (\S+) in (\S+)', thread):
            places = [f"{file}, line {line}, in {function}" for file, line, function in found]
            return [place.replace(" line ???,", "") for place in places]  # a jump has no line
    return []

"""`replay`: record the failing call in the learner's own code, and show it as a page."""

import ast
import contextlib
import json
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from exercises._kata.course import Course, UsageError
from exercises._kata.learner.route import chosen
from exercises._kata.pages.replay import replay_page
from exercises._kata.results import Answer, Replay, Status, TaskResult
from exercises._kata.running.queue import Queue
from exercises._kata.text import explanation, launcher, say

DEBUGGER = 'Use the debugger: see "Debug one test" in exercises/README.md.'


def replay(
    course: Course,
    names: list[str],
    seed: int,
    task: int | None,
    call: str | None,
    out: Path | None,
) -> int:
    """Return 0 if there is a page to show, and 1 if this failure cannot be replayed."""
    [answer] = chosen(course, names, seed, task)
    # In double quotes, because Windows PowerShell drops those that stand inside an argument.
    own_call = f'{launcher()} replay {answer.exercise.short_name} --call "my_function(...)"'
    if call is not None:
        wanted = Replay(expression=_expression(call))
    elif task is not None and answer.exercise.task(task).concurrent:
        return _refuse_threads(task)
    else:
        with Queue(course.cache) as queue:
            failure = queue.result(answer).first_failure
        if failure is None:
            passes = answer.exercise.name if task is None else f"Task {task}"
            say(f"{passes} passes. To replay a call of your own: {own_call}")
            return 0
        if failure.task.concurrent:
            return _refuse_threads(failure.task.number)
        if not failure.can_be_replayed:
            say(f"Task {failure.task.number}: {explanation(failure)}\n")
            if failure.status is Status.NOT_STARTED:
                say("There is nothing to replay until you have written that code.")
            else:
                say("That failure is not one call to your code, so it cannot be replayed.")
                say(f"To replay a call of your own: {own_call}")
            return 1
        wanted = Replay(task=failure.task.number, call_number=failure.call_number)
    steps, outcome = record(answer, wanted)
    if not steps:
        say(f"No line of your code ran, so there is nothing to replay.\n{explanation(outcome)}")
        return 1
    return replay_page(course, answer, steps, outcome, out)


def record(answer: Answer, wanted: Replay) -> tuple[list[dict[str, Any]], TaskResult]:
    """Run the tests again as far as the call. Return its steps, and how that same run ended."""
    steps = []
    with tempfile.TemporaryDirectory() as folder, Queue() as queue:
        file = Path(folder, "steps")
        result = queue.result(replace(answer, replay=replace(wanted, file=str(file))))
        # There is no file if no line ran, and the process may have died in the middle of a step.
        with contextlib.suppress(FileNotFoundError, ValueError):
            for line in file.read_bytes().splitlines():
                steps.append(json.loads(line))
    return steps, result.tasks[-1]


def _expression(call: str) -> str:
    try:
        ast.parse(call.strip(), mode="eval")
    except (SyntaxError, ValueError) as error:
        raise UsageError(
            f"--call needs one Python expression, in quotes, but got {call!r}: {error.args[0]}"
        ) from None
    return call.strip()


def _refuse_threads(task: int) -> int:
    say(f"Task {task} runs threads or an event loop, so it cannot be replayed. {DEBUGGER}")
    return 1

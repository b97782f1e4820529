"""`replay`: record the failing call in the learner's own code, and show it as a page."""

import ast
import textwrap
from dataclasses import replace
from pathlib import Path

from exercises._kata.course import Course, UsageError
from exercises._kata.learner.route import chosen
from exercises._kata.pages.replay import NEVER_ENDED, replay_page
from exercises._kata.results import Replay, Status
from exercises._kata.running.queue import Queue
from exercises._kata.running.recordings import recordings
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
    failure = None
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
        is_endless = failure.cause in NEVER_ENDED
        wanted = Replay(failure.task.number, failure.call_number, is_endless=is_endless)
    with Queue() as queue:
        [(steps, outcome)] = recordings(queue, [replace(answer, replay=wanted)])
    if wanted.is_endless and failure:
        outcome = failure
    if not steps:
        say(f"No line of your code ran, so there is nothing to replay.\n{explanation(outcome)}")
        return 1
    return replay_page(course, answer, steps, outcome, out)


def _expression(call: str) -> str:
    """A call as `check` prints it may have imports before it, and comments after it."""
    call = textwrap.dedent(call.strip("\n").removeprefix("This call:")).strip()
    try:
        ast.parse(ast.unparse(ast.parse(call).body[-1]), mode="eval")
    except (SyntaxError, ValueError, IndexError) as error:
        raise UsageError(
            f"--call needs one Python expression, in quotes, but got {call!r}: {error.args[0]}"
        ) from None
    return call


def _refuse_threads(task: int) -> int:
    say(f"Task {task} runs threads or an event loop, so it cannot be replayed. {DEBUGGER}")
    return 1

"""`check`: score answers, and explain the first failure of each."""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path

from exercises._kata.course import Course, Exercise, UsageError
from exercises._kata.learner.warnings import changed_core, misnamed_answers
from exercises._kata.results import Answer, Cause, Result, Status
from exercises._kata.running.queue import Queue, my_answer
from exercises._kata.text import explanation, harmless, launcher, say, scores

ALL_DONE = "Every exercise passes. Well done."


def check(course: Course, names: list[str], seed: int, as_json: bool) -> int:
    with Queue(course.cache, rerun=bool(names)) as queue:
        if names:
            results = list(queue.results(my_answer(each, seed) for each in course.select(names)))
            done = [result.exercise for result in results if result.passed]
        else:
            results = [first_unfinished(course.exercises, seed, queue)]
            # A bare `check` moves on at once, so it advises on the exercise just left behind.
            place = course.exercises.index(results[0].exercise)
            done = [results[0].exercise] if results[0].passed else course.exercises[:place][-1:]
        passed = all(result.passed for result in results)
        if as_json:
            say(json.dumps([result.as_json() for result in results], indent=2))
            if warning := changed_core(course):
                print(warning, file=sys.stderr)
            return 0 if passed else 1
        say("\n\n".join(map(report, results)))
        for exercise in done:
            if advice := advice_on(my_answer(exercise), queue):
                say(f"\n{advice}")
    if passed and names:
        say(f"\nAll passed. For your next exercise: {launcher()} check")
    elif passed:
        say(f"\n{ALL_DONE}")
    if warning := changed_core(course):
        say(warning)
    return 0 if passed else 1


def first_unfinished(exercises: list[Exercise], seed: int, queue: Queue) -> Result:
    """The result of the first exercise that does not pass, or else of the last."""
    for exercise in exercises:
        result = queue.result(my_answer(exercise, seed))
        if not result.passed or exercise == exercises[-1]:
            return result
    raise UsageError("this copy has no exercises")


def report(result: Result) -> str:
    """The scores, then the first failure and what to do about it."""
    table, failure, exercise = scores(result, _colour()), result.first_failure, result.exercise
    if failure is None:
        return table
    if misnamed := list(misnamed_answers(exercise)):
        advice = "\n".join(misnamed)
    elif failure.status is Status.MISSING:
        advice = f"To get the starter back, run: {launcher()} reset {exercise.short_name}"
    else:
        readme = Path("exercises", exercise.name, "README.md")
        advice = f"Read {readme}. Stuck? {launcher()} hint {exercise.short_name}"
    return f"{table}\n\nTask {failure.task.number}: {explanation(failure)}\n\n{advice}"


def advice_on(answer: Answer, queue: Queue) -> str:
    """A line for an answer that passes, but could be much faster. Otherwise ""."""
    exercise = answer.exercise
    if not exercise.advice:
        return ""
    [growth] = queue.result(replace(answer, seed=0, for_advice=True)).tasks
    if growth.cause is not Cause.SLOW:
        return ""
    lesson = Path("exercises", exercise.advice["lesson"])
    return harmless(
        f"Advice: in {exercise.name}, {growth.message} This costs no points. To see how to make it "
        f"faster, read {lesson}."
    )


def _colour() -> bool:
    # The old Windows console shows colour codes as text; Windows Terminal sets WT_SESSION.
    able = "WT_SESSION" in os.environ if os.name == "nt" else os.environ.get("TERM") != "dumb"
    return able and sys.stdout.isatty() and not os.environ.get("NO_COLOR")

"""`check`: score answers, and explain the first failure of each."""

import json
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from exercises._kata.course import Course, Exercise
from exercises._kata.learner.route import chosen, in_turn, until_unfinished
from exercises._kata.learner.warnings import changed_files, misnamed_answers
from exercises._kata.results import Answer, Cause, Result, Status, TaskResult
from exercises._kata.running.queue import Queue, my_answer
from exercises._kata.text import explanation, harmless, launcher, say, scores

ALL_DONE = "Every exercise passes. Well done."


def check(course: Course, names: list[str], seed: int, task: int | None, as_json: bool) -> int:
    is_bare = not names and task is None
    if is_bare:
        with Queue(course.cache) as queue:
            results = until_unfinished(in_turn(course), seed, queue)
    else:
        with Queue(course.cache, rerun=True) as queue:
            results = list(queue.results(chosen(course, names, seed, task)))
    if as_json:  # a program wants every task's result
        with Queue(course.cache) as queue:
            results = list(queue.results(my_answer(each.exercise, seed, task) for each in results))
    passed = all(result.passed for result in results)
    if as_json:
        say(json.dumps([each.as_json() for each in results[-1 if is_bare else 0 :]], indent=2))
    elif is_bare:
        say(report_on_the_way(course, results) + (f"\n\n{ALL_DONE}" if passed else ""))
    else:
        say("\n\n".join(report(course, result) for result in results))
        if passed:
            news = "All passed" if task is None else f"Task {task} passed"
            say(f"\n{news}. For your next step: {launcher()} check")
    if warning := changed_files(course, [each.exercise for each in results]):
        if as_json:  # the output must stay JSON
            print(warning, file=sys.stderr)
        else:
            say(warning)
    return 0 if passed else 1


def report_on_the_way(course: Course, results: list[Result]) -> str:
    """For what `until_unfinished` gave: the latest success, and then what is left to do."""
    first, last = results[0], results[-1]
    texts = [report(course, first)] if first.passed else []
    is_new = all(each.status is Status.NOT_STARTED for each in last.tasks)
    if is_new and not last.exercise.is_begun():  # "0 of 10" would read as lost work
        optional = " (optional)" if last.exercise.part > 1 else ""
        texts.append(f"Next{optional}: {last.exercise.name}\n{_how_to_begin(last.exercise)}")
    elif not last.passed:
        texts.append(report(course, last))
    return "\n\n".join(texts)


def report(course: Course, result: Result) -> str:
    """The scores, and then the first failure with what to do about it, or else the success."""
    failure = result.first_failure
    parts = _on_failure(result, failure) if failure else _on_success(course, result)
    return "\n\n".join(filter(None, [scores(result, _colour()), *parts]))


def _on_failure(result: Result, failure: TaskResult) -> Iterator[str]:
    exercise, number = result.exercise, failure.task.number
    so_far = f" ({failure.tests_passed} of its {failure.tests} tests passed first)"
    has_count = failure.tests_passed or (failure.status is Status.FAILED and failure.tests > 1)
    yield f"Task {number}{so_far if has_count else ''}: {explanation(failure)}"
    stopped = next((each for each in result.tasks if each.status is Status.STOPPED), failure)
    if stopped is not failure:  # it may be why the wait was long, and later tasks were not run
        yield harmless(f"Task {stopped.task.number} was stopped: {stopped.message.splitlines()[0]}")

    which = exercise.short_name + ("" if result.is_whole else f" --task {number}")
    if failure.status is Status.MISSING:
        reset = f"To get the starter back, run: {launcher()} reset {exercise.short_name}"
        yield "\n".join(misnamed_answers(exercise)) or reset
    elif not exercise.is_begun():
        yield _how_to_begin(exercise)
    else:
        readme = Path("exercises", exercise.name, "README.md")
        advice = f"Read {readme}. Stuck? {launcher()} hint {which}"
        if failure.can_be_replayed:
            seed = f" --seed {result.seed}" if result.seed else ""
            advice += f"\nWatch your code run this call: {launcher()} replay {which}{seed}"
        yield "\n".join([*misnamed_answers(exercise), advice])


def _how_to_begin(exercise: Exercise) -> str:
    folder = Path("exercises", exercise.name)
    lines = [f"  Learn the idea in   {folder / lesson.name}" for lesson in exercise.lessons]
    lines += [f"  Read the tasks in   {folder / 'README.md'}"]
    lines += [f"  Write your code in  {folder / name}" for name in exercise.answer_files]
    return "\n".join([*lines, *misnamed_answers(exercise)])


def _on_success(course: Course, result: Result) -> Iterator[str]:
    if not result.is_whole:
        return
    yield f"{result.exercise.name} is finished."
    required = [each for each in course.exercises if each.part == 1 and each.is_begun()]
    with Queue(course.cache) as queue:
        yield advice_on(my_answer(result.exercise), queue)
        if result.exercise in required and len(required) == len(course.required):
            yield finished(until_unfinished(required, result.seed, queue), course)


def finished(results: list[Result], course: Course) -> str:
    """The news that the kata is finished, if these results show that. Otherwise ""."""
    passed = [each for each in results if each.exercise.part == 1 and each.passed]
    if not passed or len(passed) < len(course.required):
        return ""
    points = sum(each.score for each in passed)
    return f"Part 1: {points} of {points} points. You have finished the kata! The rest is optional."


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

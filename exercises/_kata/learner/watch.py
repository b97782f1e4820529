"""`check --watch`: check on every save, and move on when an exercise passes."""

import time
from collections.abc import Callable
from dataclasses import replace

from exercises._kata.course import Course, Exercise
from exercises._kata.learner.backups import keep_answers
from exercises._kata.learner.check import report, report_on_the_way
from exercises._kata.learner.route import chosen, in_turn, until_unfinished
from exercises._kata.learner.warnings import changed_files
from exercises._kata.results import Answer
from exercises._kata.running.processes import Cancelled
from exercises._kata.running.queue import Queue, my_answer
from exercises._kata.text import launcher, say

Check = Callable[[Queue], tuple[str, bool]]  # gives the text to show, and whether all passed


def watch(course: Course, names: list[str], seed: int, task: int | None) -> int:
    """After the named exercises, follow the learner through those that come after them."""
    named = chosen(course, names, seed, task) if names or task is not None else []
    rest = course.exercises[course.exercises.index(named[-1].exercise) + 1 if named else 0 :]

    def following(queue: Queue) -> tuple[str, bool]:
        # `replace` makes a new Exercise, which reads its tests again.
        exercises = [replace(each) for each in in_turn(course) if each in rest]
        results = until_unfinished(exercises, seed, queue)
        return report_on_the_way(course, results), results[-1].passed

    try:
        for answer in named:
            _until_passed(course, [answer.exercise], _check_of(course, answer), rerun=True)
        if rest and task is None:
            _until_passed(course, rest, following, rerun=False)
    except KeyboardInterrupt:
        say("\nStopped watching.")
        return 1
    say(f"Nothing is left to watch. See where you stand: {launcher()} progress")
    return 0


def _check_of(course: Course, answer: Answer) -> Check:
    def check(queue: Queue) -> tuple[str, bool]:
        saved = my_answer(replace(answer.exercise), answer.seed, answer.only_task, stops_early=True)
        result = queue.result(saved)
        return report(course, result), result.passed

    return check


def _until_passed(course: Course, watched: list[Exercise], check: Check, rerun: bool) -> None:
    checked: list[Answer] = []

    def saved() -> bool:
        # Contents, not times: that also sees a save by rename, and two saves in one tick.
        try:
            return list(map(my_answer, watched)) != checked
        except OSError:  # the editor has the file locked, or is just replacing it
            return False

    while True:
        while not saved():
            time.sleep(0.2)
        time.sleep(0.1)  # let the editor finish writing
        try:
            checked = list(map(my_answer, watched))
            keep_answers(course)
            say(f"--- {time.strftime('%H:%M:%S')} checking ---")
            with Queue(course.cache, rerun=rerun, cancelled=saved) as queue:
                text, passed = check(queue)
            if not say("\n".join(filter(None, [text, changed_files(course, watched)])) + "\n"):
                raise KeyboardInterrupt  # nobody is watching any more
            if passed:
                return
            say("Watching: save to check again, Ctrl-C to leave.\n")
        except (Cancelled, FileNotFoundError, PermissionError):
            checked = []  # nothing was shown, so check again even if the text ends up the same

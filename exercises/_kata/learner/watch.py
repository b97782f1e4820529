"""`check --watch`: check on every save, and move on when an exercise passes."""

import time
from dataclasses import replace

from exercises._kata.course import Course, Exercise
from exercises._kata.learner.check import advice_on, report
from exercises._kata.learner.warnings import changed_core
from exercises._kata.running.processes import Cancelled
from exercises._kata.running.queue import Queue, my_answer
from exercises._kata.text import launcher, say


def watch(course: Course, names: list[str], seed: int) -> int:
    """After the named exercises, go on with those that follow."""
    named = course.select(names)
    start = course.exercises.index(named[-1]) + 1 if named else 0
    try:
        for exercise in named + course.exercises[start:]:
            _watch_until_passed(course, exercise, seed, rerun=exercise in named)
    except KeyboardInterrupt:
        say("\nStopped watching.")
        return 1
    say(f"Nothing is left to watch. See where you stand: {launcher()} progress")
    return 0


def _watch_until_passed(course: Course, exercise: Exercise, seed: int, rerun: bool) -> None:
    answer = None

    def saved() -> bool:
        # Contents, not times: that also sees a save by rename, and two saves in one tick.
        try:
            return my_answer(exercise, seed) != answer
        except OSError:  # the editor has the file locked, or is just replacing it
            return False

    while True:
        while not saved():
            time.sleep(0.2)
        time.sleep(0.1)  # let the editor finish writing
        try:
            answer = my_answer(replace(exercise), seed)  # a new Exercise reads its tests again
            say(f"--- {time.strftime('%H:%M:%S')} checking {exercise.name} ---")
            with Queue(course.cache, rerun=rerun, cancelled=saved) as queue:
                result = queue.result(answer)
                advice = advice_on(answer, queue) if result.passed else ""
            parts = [report(result), advice and f"\n{advice}", changed_core(course)]
            if not say("\n".join(filter(None, parts)) + "\n"):
                raise KeyboardInterrupt  # nobody is watching any more
            if result.passed:
                return
            say("Watching: save to check again, Ctrl-C to leave.\n")
        except (Cancelled, FileNotFoundError, PermissionError):
            answer = None  # nothing was shown, so check again even if the text ends up the same

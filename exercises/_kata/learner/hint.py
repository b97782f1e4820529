"""`hint`: help with the first task that fails."""

import textwrap
from pathlib import Path

from exercises._kata.course import Course, UsageError
from exercises._kata.learner.check import first_unfinished
from exercises._kata.running.queue import Queue
from exercises._kata.text import launcher, say

LEVELS = ["a nudge", "the idea", "an outline"]


def hint(course: Course, words: list[str]) -> int:
    """`words` is NAME, LEVEL, both or neither. A lone number is an exercise, as everywhere."""
    if len(words) > 2 or (len(words) == 2 and words[1] not in ("1", "2", "3")):
        raise UsageError("the level is 1, 2 or 3, and follows the name, as in: hint fifo 2")
    level = int(words[1]) if len(words) == 2 else 1
    exercises = [course.find(words[0])] if words else course.exercises
    with Queue(course.cache) as queue:
        result = first_unfinished(exercises, seed=0, queue=queue)
    exercise, failure = result.exercise, result.first_failure
    if failure is None:
        say(f"{exercise.name} passes, so no hint is needed. Try: {launcher()} progress")
        return 0
    task = failure.task
    hints = exercise.hints(task.number)
    if len(hints) < level:
        raise UsageError(f"{exercise.name}/hints.md has no hint {level} for task {task.number}")
    say(f"{exercise.name}, task {task.number}: {task.title}")
    say(f"Hint {level} of 3, {LEVELS[level - 1]}:\n\n{textwrap.fill(hints[level - 1], 90)}")
    if level < 3:
        say(f"\nMore: {launcher()} hint {exercise.short_name} {level + 1}")
    elif not course.is_handout:
        say(f"\nStill stuck? {Path('solutions', exercise.name, 'README.md')} explains it.")
    return 0

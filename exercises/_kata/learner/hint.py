"""`hint`: help with the first task that fails, or with the one that is asked for."""

import textwrap
from pathlib import Path

from exercises._kata.course import Course, UsageError
from exercises._kata.learner.route import chosen, in_turn
from exercises._kata.running.queue import Queue
from exercises._kata.text import launcher, say

LEVELS = ["a nudge", "the idea", "an outline"]


def hint(course: Course, words: list[str], number: int | None) -> int:
    """`words` is NAME, LEVEL, both or neither. A lone number is an exercise, as everywhere."""
    if len(words) > 2 or (len(words) == 2 and words[1] not in ("1", "2", "3")):
        raise UsageError("the level is 1, 2 or 3, and follows the name, as in: hint fifo 2")
    level = int(words[1]) if len(words) == 2 else 1
    [answer] = chosen(course, words[:1], 0, None)
    exercise = answer.exercise
    if words in (["1"], ["2"], ["3"]) and (in_hand := in_turn(course)[0]) != exercise:
        command = f"{launcher()} hint {in_hand.short_name} {words[0]}"
        say(f"{words[0]} names the exercise {exercise.name}.")
        say(f"For hint {words[0]} on {in_hand.name}, which you are working on: {command}\n")
    if number is None:
        with Queue(course.cache) as queue:
            failure = queue.result(answer).first_failure
        if failure is None:
            say(f"{exercise.name} passes, so no hint is needed. Try: {launcher()} progress")
            return 0
        task = failure.task
    else:
        task = exercise.task(number)
    hints = exercise.hints(task.number)
    if len(hints) < level:
        raise UsageError(f"{exercise.name}/hints.md has no hint {level} for task {task.number}")
    say(f"{exercise.name}, task {task.number}: {task.title}")
    say(f"Hint {level} of 3, {LEVELS[level - 1]}:\n\n{textwrap.fill(hints[level - 1], 90)}")
    if level < 3:
        asked = f" --task {number}" if number else ""
        say(f"\nMore: {launcher()} hint {exercise.short_name} {level + 1}{asked}")
    elif not course.is_handout:
        say(f"\nStill stuck? {Path('solutions', exercise.name, 'README.md')} explains it.")
    return 0

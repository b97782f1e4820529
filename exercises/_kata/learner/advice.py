"""Tell a learner whose answer passes that it could be much faster."""

from dataclasses import replace
from pathlib import Path

from exercises._kata.running.queue import Queue
from exercises._kata.running.scoring import Answer
from exercises._kata.testing.errors import Cause
from exercises._kata.text import harmless


def advice_on(answer: Answer, queue: Queue) -> str:
    """One line, or nothing. The answer must have passed."""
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

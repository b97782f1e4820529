"""What the autograder runs: grade `submission/`, and write `results/results.json`."""

import json
import time
from pathlib import Path

from exercises._kata.course import Course
from exercises._kata.grading.assignment import Assignment, read_assignment
from exercises._kata.grading.download.answers import collect
from exercises._kata.grading.download.files import list_folder
from exercises._kata.grading.download.recognise import Recogniser
from exercises._kata.grading.notes import texts
from exercises._kata.grading.platforms import FOLDERS
from exercises._kata.grading.platforms.base import Submission
from exercises._kata.grading.records import Identity
from exercises._kata.results import Answer, Status, TaskResult
from exercises._kata.running.processes import Cancelled
from exercises._kata.running.queue import Queue
from exercises._kata.text import explanation, harmless

SECONDS = 9 * 60  # after ten minutes, Gradescope would discard every result


def run_autograder(course: Course, home: Path, seed: int) -> int:
    deadline = time.monotonic() + SECONDS
    sent = Submission(Identity(""), FOLDERS, files=list(list_folder(home / "submission")))
    submission = collect([sent], course.exercises, Recogniser(course))
    weights = course.root / "weights.toml"  # `autograder` writes it, if there are any
    assignment = read_assignment(weights, course) if weights.is_file() else Assignment([])
    tests = []
    with Queue(cancelled=lambda: time.monotonic() > deadline) as queue:
        for exercise in course.exercises:
            weight = assignment.weight(exercise)  # a Decimal, so that 3 * 0.7 is 2.1
            tests += [
                {
                    "name": f"{exercise.name} task {each.task.number}: {each.task.title}",
                    "score": float(each.score * weight),
                    "max_score": float(each.task.points * weight),
                    "status": "passed" if each.passed else "failed",
                    "output": explanation(each),
                    "output_format": "text",  # so that a student's text is never shown as HTML
                    "visibility": "visible",
                }
                for each in _tasks(Answer(exercise, submission.to(exercise), seed), queue)
            ]
    notes = harmless("\n".join(texts(submission.notes, "student")))
    report = {"output": notes, "output_format": "text", "tests": tests}
    (home / "results").mkdir(exist_ok=True)
    (home / "results/results.json").write_text(json.dumps(report, indent=2), encoding="utf-8")
    return 0


def _tasks(answer: Answer, queue: Queue) -> tuple[TaskResult, ...]:
    try:
        return queue.result(answer).tasks
    except Cancelled:
        message = "the autograder ran out of time; mend the code that never ends"
        return tuple(TaskResult(task, Status.STOPPED, message) for task in answer.exercise.tasks)

"""What the autograder runs: grade `submission/`, and write `results/results.json`."""

import json
import time
from pathlib import Path

from exercises._kata.course import Course
from exercises._kata.grading.assignment import RULINGS, read_assignment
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
    settings = course.root / "marking.toml"  # `autograder` writes it
    assignment = read_assignment(settings, course)
    tests = []
    with Queue(cancelled=lambda: time.monotonic() > deadline) as queue:
        for exercise in course.exercises:
            weight = assignment.weight(exercise)  # a Decimal, so that 3 * 0.7 is 2.1
            for each in _tasks(Answer(exercise, submission.to(exercise), seed), queue):
                ruling = assignment.ruling(exercise, each.task)
                most = 0 if ruling == "drop" else each.task.points
                counts = each.passed or (ruling == "award" and submission.has_work(exercise))
                test = {
                    "name": f"{exercise.name} task {each.task.number}: {each.task.title}",
                    "score": float(most * weight if counts else 0),
                    "max_score": float(most * weight),
                    "status": "passed" if counts else "failed",
                    "output": "\n".join(filter(None, [RULINGS.get(ruling), explanation(each)])),
                    "output_format": "text",  # so that a student's text is never shown as HTML
                    "visibility": "visible",
                }
                tests.append(test)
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

"""What running an answer gave: the one record that text, JSON, CSV and Gradescope all render."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from exercises._kata.course import Exercise, TaskSpec
from exercises._kata.testing.errors import Cause


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_STARTED = "not started"
    STOPPED = "stopped"  # the answer did not load, ended the process, or hit a limit
    MISSING = "missing"  # there was no file to run


@dataclass(frozen=True, slots=True)
class TaskResult:
    task: TaskSpec
    status: Status
    message: str = ""
    output: str = ""  # the end of what the answer printed; kept only for a failure
    cause: Cause | None = None
    rule: str = ""  # what was broken, in words that are the same for everyone who broke it
    example: str = ""  # the input that shows it

    @property
    def passed(self) -> bool:
        return self.status is Status.PASSED

    @property
    def score(self) -> int:
        return self.task.points if self.passed else 0


@dataclass(frozen=True, slots=True)
class Result:
    exercise: Exercise
    seed: int
    tasks: tuple[TaskResult, ...]

    @property
    def score(self) -> int:
        return sum(result.score for result in self.tasks)

    @property
    def max_score(self) -> int:
        return sum(result.task.points for result in self.tasks)

    @property
    def first_failure(self) -> TaskResult | None:
        return next((result for result in self.tasks if not result.passed), None)

    @property
    def passed(self) -> bool:
        return self.first_failure is None

    def as_json(self) -> dict[str, Any]:
        return {
            "exercise": self.exercise.name,
            "seed": self.seed,
            "score": self.score,
            "max_score": self.max_score,
            "tasks": [
                {
                    "number": result.task.number,
                    "title": result.task.title,
                    "status": result.status,
                    "score": result.score,
                    "max_score": result.task.points,
                    "message": result.message,
                    "output": result.output,
                }
                for result in self.tasks
            ],
        }

"""Plain data: an answer to run, and the result that text, JSON, CSV and Gradescope all show."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # the answer's process imports this module, and knows nothing of the course
    from exercises._kata.course import Exercise, TaskSpec


@dataclass(frozen=True)
class Replay:
    """Asks for one call to be recorded: a task's call with this number, or else an expression."""

    task: int = 0
    call_number: int = 0
    expression: str = ""
    file: str = ""  # where to write the recording; with none, the call is only made
    is_endless: bool = False  # it is known to run out of time, so it ends with the recording


@dataclass(frozen=True)
class Answer:
    exercise: "Exercise"
    files: Mapping[str, bytes]
    seed: int = 0
    only_task: int | None = None  # default: all of them
    for_advice: bool = False  # count how its work grows, and run none of the tasks
    replay: Replay | None = None
    stops_early: bool = False  # after a task has run out of time, run no more of them
    is_retried: bool = True  # if the machine may have cut it short
    only_test: str = ""  # of `only_task`; default: all of them


class Cause(StrEnum):
    """Why a test did not pass. Code decides by this, and never by a message's words."""

    WRONG = "wrong"  # a broken rule, or an exception that is not listed here
    UNDEFINED_NAME = "undefined name"
    NOT_STARTED = "not started"
    ENDLESS = "endless"  # a test counted more steps than any right answer takes
    OUT_OF_MEMORY = "out of memory"
    MACHINE = "machine"  # it had no thread, file or disk space to give
    WAITED = "waited"  # the clock ran out, which a busy machine can cause too
    CROWDED = "crowded"  # its processor time ran out while it shared a core
    # Only the runner finds the rest.
    OUT_OF_TIME = "out of time"
    ASKED_FOR_INPUT = "asked for input"
    ENDED_EARLY = "ended early"
    KILLED = "killed"  # by a signal from outside, such as the system's when memory is short
    NOT_LOADED = "not loaded"
    REFUSED = "refused"  # it tried something that no answer may do
    NO_TESTS = "no tests"
    SLOW = "slow"  # only advice: it costs no points


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_STARTED = "not started"
    STOPPED = "stopped"  # the answer did not load, ended the process, or hit a limit
    MISSING = "missing"  # there was no file to run
    NOT_RUN = "not run"  # an earlier task ran out of time, and the answer `stops_early`


@dataclass(frozen=True)
class TaskResult:
    task: "TaskSpec"
    status: Status
    message: str = ""
    output: str = ""  # the end of what the answer printed; kept only for a failure
    cause: Cause | None = None
    rule: str = ""  # what was broken, in words that are the same for everyone who broke it
    example: str = ""  # the input that shows it
    expected: str = ""  # the right result, if there is only one
    call_number: int = 0  # which `Call` of the task failed, if one did
    tests: int = 0  # how many the task has, if it failed in one of them
    tests_passed: int = 0  # before that one
    test: str = ""  # the name of that one
    is_outside: bool = False  # it raised an error with none of the answer's code running

    @property
    def can_be_replayed(self) -> bool:
        return self.call_number > 0 and not self.task.concurrent

    @property
    def passed(self) -> bool:
        return self.status is Status.PASSED

    @property
    def score(self) -> int:
        return self.task.points if self.passed else 0


@dataclass(frozen=True, slots=True)
class Result:
    exercise: "Exercise"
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

    @property
    def is_whole(self) -> bool:
        """False if only one of several tasks was run."""
        return len(self.tasks) == len(self.exercise.tasks)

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

"""Count how a class did on each task, and which rules it broke."""

from collections import Counter
from dataclasses import dataclass, field

from exercises._kata.course import Exercise, TaskSpec
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.roster.students import Student
from exercises._kata.results import Cause, Status, TaskResult

# With these causes, how the test ended says more than the rule that it was checking.
CAUSE_IN_WORDS = {
    Cause.UNDEFINED_NAME: "Every name must be defined or imported before it is used.",
    Cause.OUT_OF_MEMORY: "The code must not run out of memory.",
    Cause.MACHINE: "The code must not use up the computer's threads or files.",
    Cause.OUT_OF_TIME: "The code must finish within its time.",
    Cause.WAITED: "The code must finish within its time.",
    Cause.ASKED_FOR_INPUT: "The code must not call input().",
    Cause.ENDED_EARLY: "The code must not end or crash Python.",
    Cause.NOT_LOADED: "The file must load without an error.",
}


@dataclass
class TaskCounts:
    exercise: Exercise
    task: TaskSpec
    statuses: Counter[Status] = field(default_factory=Counter)  # STOPPED is counted as FAILED

    @property
    def label(self) -> str:
        return f"{self.exercise.name} task {self.task.number}: {self.task.title}"


@dataclass
class BrokenRule:
    text: str
    smallest: TaskResult  # the failure with the shortest input
    smallest_in: str  # the label of that failure's task
    students: set[Student] = field(default_factory=set)  # one stands for a whole group
    tasks: dict[str, set[int]] = field(default_factory=dict)  # their numbers, by exercise


class Tally:
    """A group's work counts once, and students who handed nothing in are left out."""

    def __init__(self, book: Gradebook) -> None:
        work = book.by_work
        self.submissions = len(work)
        self.tasks = {
            (exercise.name, task.number): TaskCounts(exercise, task)
            for exercise in book.assignment.exercises
            for task in exercise.tasks
        }
        self._rules: dict[str, BrokenRule] = {}
        for first, *_ in work:
            self._add(first)

    def _add(self, row: Row) -> None:
        for result in row.results:
            untouched = set(row.answers.to(result.exercise)) <= set(row.answers.starters)
            for each in result.tasks:
                counts = self.tasks[result.exercise.name, each.task.number]
                status = each.status
                if status in (Status.FAILED, Status.STOPPED):
                    # Some starters hold a bug to find. That bug is not the student's mistake.
                    status = Status.NOT_STARTED if untouched else Status.FAILED
                counts.statuses[status] += 1
                if status is Status.FAILED:
                    self._record(each, counts).students.add(row.student.rival_of or row.student)

    def most_failed(self) -> list[TaskCounts]:
        failed = [counts for counts in self.tasks.values() if counts.statuses[Status.FAILED]]
        return sorted(failed, key=lambda counts: -counts.statuses[Status.FAILED])

    def most_broken(self) -> list[BrokenRule]:
        return sorted(self._rules.values(), key=lambda rule: (-len(rule.students), rule.text))

    def _record(self, failure: TaskResult, counts: TaskCounts) -> BrokenRule:
        text = failure.rule or counts.label
        if failure.cause in CAUSE_IN_WORDS:
            text = CAUSE_IN_WORDS[failure.cause]
        rule = self._rules.setdefault(text, BrokenRule(text, failure, counts.label))
        rule.tasks.setdefault(counts.exercise.name, set()).add(failure.task.number)
        if _size(failure) < _size(rule.smallest):
            rule.smallest, rule.smallest_in = failure, counts.label
        return rule


def _size(failure: TaskResult) -> tuple[bool, int, int]:
    """A failure that names no input comes after all those that do."""
    return not failure.example, len(failure.example), len(failure.message)

"""Count how a class did on each task, and which rules it broke."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from exercises._kata.course import Exercise, TaskSpec
from exercises._kata.grading.marks import Row
from exercises._kata.results import Cause, Status, TaskResult

# With these causes, how the test ended says more than the rule that it was checking.
CAUSE_IN_WORDS = {
    Cause.UNDEFINED_NAME: "Every name must be defined or imported before it is used.",
    Cause.OUT_OF_MEMORY: "The code must not run out of memory.",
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
    submissions: int = 0
    tasks: dict[str, set[int]] = field(default_factory=dict)  # their numbers, by exercise


def by_submission(rows: list[Row]) -> list[list[Row]]:
    """For each submission, the rows of those who handed it in: one student, or a group."""
    members = defaultdict(list)
    for row in rows:
        if row.student.submission:
            members[row.student.submission.owners].append(row)
    return list(members.values())


class Tally:
    """A group's work counts once, and students who handed nothing in are left out."""

    def __init__(self, exercises: list[Exercise], rows: list[Row]) -> None:
        self.members = by_submission(rows)
        self.submissions = len(self.members)
        self.tasks = {
            (exercise.name, task.number): TaskCounts(exercise, task)
            for exercise in exercises
            for task in exercise.tasks
        }
        self._rules: dict[str, BrokenRule] = {}
        for first, *_ in self.members:
            self._add(first)

    def _add(self, row: Row) -> None:
        broken = set()  # so that one rule, broken in several tasks, counts once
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
                    broken.add(self._record(each, counts))
        for text in broken:
            self._rules[text].submissions += 1

    def most_failed(self) -> list[TaskCounts]:
        failed = [counts for counts in self.tasks.values() if counts.statuses[Status.FAILED]]
        return sorted(failed, key=lambda counts: -counts.statuses[Status.FAILED])

    def most_broken(self) -> list[BrokenRule]:
        return sorted(self._rules.values(), key=lambda rule: (-rule.submissions, rule.text))

    def _record(self, failure: TaskResult, counts: TaskCounts) -> str:
        text = failure.rule or counts.label
        if failure.cause in CAUSE_IN_WORDS:
            text = CAUSE_IN_WORDS[failure.cause]
        rule = self._rules.setdefault(text, BrokenRule(text, failure, counts.label))
        rule.tasks.setdefault(counts.exercise.name, set()).add(failure.task.number)
        if _size(failure) < _size(rule.smallest):
            rule.smallest, rule.smallest_in = failure, counts.label
        return text


def _size(failure: TaskResult) -> tuple[bool, int, int]:
    """A failure that names no input comes after all those that do."""
    return not failure.example, len(failure.example), len(failure.message)


def summary(rows: list[Row], tally: Tally) -> str:
    """The lines for the terminal."""
    lines = [f"Rows with a note to read: {sum(bool(row.notes) for row in rows)} of {len(rows)}"]
    if unmarked := sum(not row.has_mark for row in rows):
        lines.append(f"Rows in which nothing was graded: {unmarked} of {len(rows)}")
    lines.append("Tasks most often failed:")
    worst = tally.most_failed()[:5]
    for counts in worst:
        failed, not_started = counts.statuses[Status.FAILED], counts.statuses[Status.NOT_STARTED]
        more = f" ({not_started} more did not start it)" if not_started else ""
        lines.append(f"{failed:>5} of {tally.submissions}  {counts.label}{more}")
    return "\n".join(lines if worst else [*lines, "  none"])

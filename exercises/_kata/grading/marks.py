"""One row of the gradebook: a seat, the files that were graded, their results, and the mark."""

from dataclasses import dataclass
from decimal import Decimal

from exercises._kata.grading.assignment import Assignment
from exercises._kata.grading.seats import Seat
from exercises._kata.grading.submissions import Submission
from exercises._kata.results import Result, Status
from exercises._kata.testing.errors import Cause


@dataclass(frozen=True)
class Row:
    assignment: Assignment
    seat: Seat
    submission: Submission
    results: list[Result]  # one for each of the assignment's exercises

    @property
    def totals(self) -> tuple[int, int]:
        """The tests' points, and the most there are, with no weight, penalty or adjustment."""
        return sum(r.score for r in self.results), sum(r.max_score for r in self.results)

    @property
    def late(self) -> bool:
        told = self.seat.adjustment.late
        return self.submission.late if told is None else told

    @property
    def weighted(self) -> Decimal:
        return sum((self.assignment.weight(r.exercise) * r.score for r in self.results), Decimal())

    @property
    def penalty(self) -> Decimal:
        return self.weighted * self.assignment.late_penalty / 100 if self.late else Decimal()

    @property
    def adjustment(self) -> Decimal:
        return self.seat.adjustment.points or Decimal()

    @property
    def final(self) -> Decimal:
        return max(Decimal(), self.weighted - self.penalty + self.adjustment)

    @property
    def final_max(self) -> Decimal:
        weight = self.assignment.weight
        return sum((weight(r.exercise) * r.max_score for r in self.results), Decimal())

    @property
    def has_mark(self) -> bool:
        """False if nothing was graded, so that 0 would be no judgement of the student's work."""
        return bool(self.submission.files) or self.seat.adjustment.points is not None

    @property
    def notes_for_student(self) -> list[str]:
        student = self.seat.student
        notes = [*student.notes, *self.submission.notes] if student else []
        notes += filter(None, map(self._why_stopped, self.results))
        if self.results and self.weighted - self.penalty + self.adjustment < 0:
            notes.append("the adjustment would take the mark below 0, so it is 0")
        return notes

    @property
    def notes(self) -> list[str]:
        return self.notes_for_student + self.seat.notes

    def _why_stopped(self, result: Result) -> str:
        first = next((task for task in result.tasks if task.status is Status.STOPPED), None)
        if first is None:
            return ""
        # Not the message of a loop: the line that it was on is a matter of luck.
        why = first.message.partition("\n")[0] if first.cause is Cause.NOT_LOADED else first.rule
        names = self.submission.answer(result.exercise)
        paths = ", ".join(self.submission.files[name].path for name in names)
        remedy = f"If that is an accident, fix {paths} and grade again"
        return f"{result.exercise.name}: {why.rstrip('.')}. {remedy}"

"""One row of the gradebook: a student, the files that were graded, their results, and the mark."""

from dataclasses import dataclass, field
from decimal import Decimal

from exercises._kata.grading.assignment import Assignment
from exercises._kata.grading.download.answers import Answers
from exercises._kata.grading.notes import Note
from exercises._kata.grading.roster.matching import Student
from exercises._kata.results import Result


@dataclass(frozen=True, eq=False)
class Row:
    assignment: Assignment
    student: Student
    answers: Answers
    results: list[Result]  # one for each of the assignment's exercises
    # `review` gives the rest.
    notes: list[Note] = field(default_factory=list)
    imported: Decimal | None = None  # the mark in import.csv, on the platform's scale
    feedback_name: str | None = None  # in feedback.zip

    @property
    def totals(self) -> tuple[int, int]:
        """The tests' points, and the most there are, with no weight, penalty or adjustment."""
        return sum(r.score for r in self.results), sum(r.max_score for r in self.results)

    @property
    def late(self) -> bool:
        told = self.student.adjustment.late
        return self.answers.late if told is None else told

    @property
    def weighted(self) -> Decimal:
        return sum((self.assignment.weight(r.exercise) * r.score for r in self.results), Decimal())

    @property
    def penalty(self) -> Decimal:
        return self.weighted * self.assignment.late_penalty / 100 if self.late else Decimal()

    @property
    def adjustment(self) -> Decimal:
        return self.student.adjustment.points or Decimal()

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
        return bool(self.answers.files) or self.student.adjustment.points is not None

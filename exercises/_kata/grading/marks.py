"""The gradebook: a row for each student, with the graded files, their results, and the mark."""

import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal

from exercises._kata.grading.assignment import Assignment
from exercises._kata.grading.download.answers import Answers
from exercises._kata.grading.download.submissions import Download
from exercises._kata.grading.notes import Note
from exercises._kata.grading.platforms.base import Roster
from exercises._kata.grading.records import Identity
from exercises._kata.grading.roster.adjustments import Adjustment
from exercises._kata.grading.roster.students import Student
from exercises._kata.grading.written import FILE, Gap, written_answer
from exercises._kata.results import Result


@dataclass(frozen=True, eq=False)
class Row:
    assignment: Assignment
    number: int  # 1 for the first row
    student: Student
    answers: Answers
    results: list[Result] = field(default_factory=list)  # one for each assigned exercise
    # `review` gives the rest.
    notes: list[Note] = field(default_factory=list)
    written: Decimal | None = None  # the mark for the written answers; None until it is given
    imported: Decimal | None = None  # the mark in import.csv, on the platform's scale
    feedback_name: str | None = None  # in feedback.zip
    last_mark: Decimal | None = None  # in the last run

    @property
    def label(self) -> str:
        """For a file's name. The number keeps namesakes apart, and makes CON legal on Windows."""
        who, encoding = self.student.who, sys.getfilesystemencoding()  # which may be only ASCII
        words = re.sub(r"\W+", "_", f"{who.name[:50]} {who.student_id[:20]}")
        return f"{self.number:03}_{words.encode(encoding, 'ignore').decode(encoding).strip('_')}"

    @property
    def feedback_path(self) -> str:
        return f"feedback/{self.label}.txt"

    @property
    def totals(self) -> tuple[int, int]:
        """The tests' points, and the most there are, with no weight, penalty or adjustment."""
        return sum(r.score for r in self.results), sum(r.max_score for r in self.results)

    @property
    def essay(self) -> str | Gap:
        if (exercise := self.assignment.essay_exercise) is None:
            return Gap.NO_FILE
        return written_answer(self.answers.to(exercise).get(FILE), exercise.starter(FILE))

    @property
    def late(self) -> bool:
        told = [each.late for each in self.student.adjustments if each.late is not None]
        person = self.student.person
        return told[0] if told else self.answers.late or bool(person and person.is_late)

    @property
    def earned(self) -> Decimal:
        """The weighted points and the written mark: all that the late penalty covers."""
        weighted = [self.assignment.weight(r.exercise) * r.score for r in self.results]
        return sum(weighted, Decimal(self.written or 0))

    @property
    def penalty(self) -> Decimal:
        return self.earned * self.assignment.late_penalty / 100 if self.late else Decimal()

    @property
    def adjustment(self) -> Decimal:
        return sum((each.points or Decimal() for each in self.student.adjustments), Decimal())

    @property
    def final(self) -> Decimal:
        return max(Decimal(), self.earned - self.penalty + self.adjustment)

    @property
    def final_max(self) -> Decimal:
        weighted = [self.assignment.weight(r.exercise) * r.max_score for r in self.results]
        return sum(weighted, self.assignment.written_points)

    @property
    def has_mark(self) -> bool:
        """False if nothing was graded, so that 0 would be no judgement of the student's work."""
        given = [mark for each in self.student.adjustments for mark in (each.points, each.written)]
        return bool(self.answers.files) or any(mark is not None for mark in given)


@dataclass(frozen=True)
class Decision:
    """One open question, and the rows that wait on it: one student's, or a group's."""

    note: Note
    rows: list[Row]
    label: str  # names them in the adjustments


@dataclass(frozen=True)
class Gradebook:
    assignment: Assignment
    downloads: list[Download]
    roster: Roster | None
    adjustments: list[Adjustment]
    rows: list[Row]
    warnings: list[Note]  # about the whole run
    # `review` gives the rest.
    decisions: list[Decision] = field(default_factory=list)
    gone: list[tuple[Identity, Decimal]] = field(default_factory=list)  # rows of the last run only

    @property
    def is_regrade(self) -> bool:
        return bool(self.gone) or any(row.last_mark is not None for row in self.rows)

    @property
    def not_placed(self) -> list[str]:
        return [path for download in self.downloads for path in download.not_placed]

    @property
    def by_work(self) -> list[list[Row]]:
        """For each piece of work, the rows of those who handed it in: one student, or a group."""
        members = defaultdict(list)
        for row in self.rows:
            if sent := row.student.submissions:
                members[tuple((each.download, each.owners) for each in sent)].append(row)
        return list(members.values())

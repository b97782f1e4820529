"""The gradebook: a row for each student, with the graded files, their results, and the mark."""

import hashlib
import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from pathlib import PurePosixPath

from exercises._kata.grading.adjustments import Adjustment
from exercises._kata.grading.assignment import Assignment, task_name
from exercises._kata.grading.download.answers import Answers
from exercises._kata.grading.download.submissions import Download
from exercises._kata.grading.last_run import LastRow, LastRun
from exercises._kata.grading.notes import Note, digest
from exercises._kata.grading.platforms.base import Roster, Submission
from exercises._kata.grading.roster.students import Student
from exercises._kata.grading.written import FILE, Gap, written_answer
from exercises._kata.results import Result

# Any other document is copied as text, so that a click on a student's file runs nothing.
SAFE_TO_OPEN = (".pdf", ".docx", ".odt", ".png", ".jpg", ".jpeg", ".zip")


@dataclass(frozen=True, eq=False)
class Row:
    assignment: Assignment
    number: int  # 1 for the first row
    student: Student
    answers: Answers
    lines: list[Adjustment]  # all that name this student, whether or not they count
    last: LastRow | None = None  # in the last run
    documents: dict[str, bytes] = field(default_factory=dict)  # these may hold written answers
    results: list[Result] = field(default_factory=list)  # one for each assigned exercise
    # Of each file that is asked about, by the answer's name and the file's path.
    rivals: dict[tuple[str, str], Result] = field(default_factory=dict)
    # `review` gives the rest.
    notes: list[Note] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)  # of all that a line can be about
    late: bool = False
    points: list[Adjustment] = field(default_factory=list)  # the lines whose points count
    appeals: dict[str, Adjustment] = field(default_factory=dict)  # by the task's name
    written: Decimal | None = None  # the mark for the written answers; None until it is given
    written_by: Adjustment | None = None
    imported: Decimal | None = None  # the mark in import.csv, on the platform's scale
    reply: tuple[Submission, str] | None = None  # the upload that feedback.zip answers, by name

    @property
    def work(self) -> str:
        """Changes if other files are graded, or if anything else is handed in."""
        graded = [hashlib.sha256(each.content).hexdigest() for each in self.answers.files.values()]
        uploads = {file.digest for sent in self.student.submissions for file in sent.files}
        return digest(sorted(graded)) + digest(sorted(uploads - {""}))

    @property
    def questions(self) -> list[Note]:
        return [each for each in self.notes if each.decision and not each.is_settled]

    def noting(self, *notes: Note) -> "Row":
        """The row with more notes. Each question is tied to the work, and settled if it can be."""
        added, codes = [], []
        for each in notes:
            if each.decision:
                if each.wording.get("about_the_work"):
                    each = replace(each, work=self.work)
                each = replace(each, is_settled=any(line.settles(each) for line in self.lines))
                # Once that one is settled, new points add to the old ones, and do not replace them.
                codes += [] if each.is_settled and each.decision == "arrived" else [each.code]
            added.append(each)
        return replace(self, notes=self.notes + added, codes=self.codes + codes)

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

    def score(self, result: Result) -> Decimal:
        """An exercise's points, once tasks are dropped, awarded, or scored on appeal."""
        exercise, total = result.exercise, Decimal()
        for each in result.tasks:
            ruling = self.assignment.ruling(exercise, each.task)
            if appeal := self.appeals.get(task_name(exercise, each.task)):
                total += appeal.score or 0
            elif ruling == "award" and self.answers.has_work(exercise):
                total += each.task.points
            elif ruling != "drop":
                total += each.score
        return total

    @property
    def earned(self) -> Decimal:
        """The weighted points and the written mark: all that the late penalty covers."""
        weighted = [self.assignment.weight(r.exercise) * self.score(r) for r in self.results]
        return sum(weighted, Decimal(self.written or 0))

    @property
    def penalty(self) -> Decimal:
        return self.earned * self.assignment.late_penalty / 100 if self.late else Decimal()

    @property
    def adjustment(self) -> Decimal:
        return sum((each.points or Decimal() for each in self.points), Decimal())

    @property
    def final(self) -> Decimal:
        return max(Decimal(), self.earned - self.penalty + self.adjustment)

    @property
    def has_mark(self) -> bool:
        """False if nothing was graded, so that 0 would be no judgement of the student's work."""
        return bool(self.answers.files or self.points or self.appeals or self.written_by)

    @property
    def scale(self) -> Decimal | None:
        """What the platform gets for one point. With a maximum of 0, it takes extra credit."""
        person = self.student.person
        if person is None or person.maximum is None:
            return None
        if not person.maximum:
            return Decimal(1)
        return person.maximum / self.assignment.final_max if self.assignment.final_max else None

    @property
    def last_mark(self) -> Decimal | None:
        """What the last run sent to the platform. Where it did not say, what it would have."""
        if self.last is None or self.last.is_scaled:
            return self.last.imported if self.last else None
        return self.last.final * (self.scale or 1)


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
    last: LastRun
    # `review` gives the rest.
    rows: list[Row] = field(default_factory=list)
    warnings: list[Note] = field(default_factory=list)  # about the whole run
    decisions: list[Decision] = field(default_factory=list)

    @property
    def takes_marks(self) -> bool:
        return self.roster is not None and self.roster.platform.takes_marks

    def copies(self, row: Row) -> dict[str, str]:
        """Where `graded/` has the row's answers and documents, by name. A group's are there once.

        Starters are left out: they would all look like copies of each other.
        """
        first = self._first_members.get(row, row)
        names = {name: name for name in row.answers.work}
        for number, name in enumerate(row.documents, start=1):
            suffix = PurePosixPath(name.lower()).suffix
            names.setdefault(name, f"{number}{suffix if suffix in SAFE_TO_OPEN else '.txt'}")
        return {name: f"graded/{first.label}/{copy}" for name, copy in names.items()}

    @cached_property
    def _first_members(self) -> dict[Row, Row]:
        return {row: members[0] for members in self.by_work for row in members}

    @property
    def has_feedback_zip(self) -> bool:
        return any(download.platform.takes_feedback for download in self.downloads)

    @property
    def not_placed(self) -> list[str]:
        return [path for download in self.downloads for path in download.not_placed]

    @cached_property
    def by_work(self) -> list[list[Row]]:
        """For each piece of work, the rows of those who handed it in: one student, or a group."""
        members = defaultdict(list)
        for row in self.rows:
            if sent := row.student.submissions:
                members[row.work, *((each.download, each.owners) for each in sent)].append(row)
        return list(members.values())

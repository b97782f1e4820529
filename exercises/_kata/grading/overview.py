"""What the report knows about a class. It is gathered row by row, and keeps no student's file."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from decimal import Decimal

from exercises._kata.grading import written
from exercises._kata.grading.assignment import Assignment
from exercises._kata.grading.copies import Copies
from exercises._kata.grading.download import Download
from exercises._kata.grading.marks import Row
from exercises._kata.grading.tally import Tally


@dataclass(frozen=True)
class Who:
    name: str
    student_id: str


@dataclass(frozen=True)
class Decision:
    who: Who
    mark: Decimal | None
    notes: list[str]


class Overview:
    def __init__(self, assignment: Assignment, download: Download) -> None:
        self.assignment = assignment
        self.download = download
        self.rows = 0
        self.marks: list[Decimal] = []  # of the rows that have one
        self.most = Decimal()
        self.decisions: list[Decision] = []
        self.tally = Tally(assignment.exercises)
        self.copies = Copies(assignment.exercises)
        self.with_prompts = next(
            (each for each in assignment.exercises if written.FILE in each.answer_files), None
        )
        self.written: dict[Hashable, written.Written | written.Gap] = {}  # by submission
        # Who handed in each submission: one student, or the members of a group.
        self.people: dict[Hashable, list[Who]] = defaultdict(list)

    def add(self, row: Row) -> None:
        seat = row.seat
        who = Who(seat.name, seat.student_id)
        self.rows += 1
        self.most = row.final_max
        if row.has_mark:
            self.marks.append(row.final)
        if notes := row.notes:
            self.decisions.append(Decision(who, row.final if row.has_mark else None, notes))
        if seat.student is None:
            return

        upload = seat.student.upload
        self.people[upload].append(who)
        if len(self.people[upload]) > 1:
            return  # a group's work counts once
        self.tally.add(row.submission, row.results)
        owner = upload
        if seat.is_contested and not seat.is_group_work:
            owner = seat.person  # one person's two submissions are not copies of each other
            self.people[owner] = [who]
        self.copies.add(owner, row.submission)
        if exercise := self.with_prompts:
            source = row.submission.answer(exercise).get(written.FILE)
            self.written[upload] = written.written_answer(source, exercise.starter(written.FILE))

"""A student, who gets one row of the gradebook, and how the adjustments name one."""

import contextlib
from collections import defaultdict
from dataclasses import dataclass, field

from exercises._kata.course import UsageError
from exercises._kata.grading.names import Index
from exercises._kata.grading.notes import Note
from exercises._kata.grading.platforms.base import Person, Submission
from exercises._kata.grading.records import Identity
from exercises._kata.grading.roster.adjustments import Adjustment
from exercises._kata.text import some


@dataclass(eq=False)
class Student:
    """Only this stage changes one."""

    person: Person | None = None
    submissions: list[Submission] = field(default_factory=list)  # in the order of the downloads
    notes: list[Note] = field(default_factory=list)
    adjustments: list[Adjustment] = field(default_factory=list)
    use: dict[str, str] = field(default_factory=dict)  # each chosen file, and the line that says so
    rival_of: "Student | None" = None  # the same for all the rows of one with several submissions

    @property
    def own(self) -> list[Identity]:
        """Who this is: as the roster says, and then as each download does."""
        senders = [each.who for each in self.submissions if not each.group]
        return [self.person.who, *senders] if self.person else senders

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.own if each.name]

    @property
    def ids(self) -> list[str]:
        others = self.person.other_ids if self.person else []
        return list(filter(None, [*(each.student_id for each in self.own), *others]))

    @property
    def who(self) -> Identity:
        return Identity(next(iter(self.names), ""), next(iter(self.ids), ""))

    @property
    def group(self) -> str:
        """The group whose work this student is marked on, if there is one."""
        return next((each.group for each in self.submissions if each.group), "")


class Directory:
    """Finds rows by what the adjustments' column `student` may hold."""

    def __init__(self, students: list[Student]) -> None:
        self._by_id = Index(students, lambda student: student.ids)
        self._by_name = Index(students, lambda student: student.names)
        self._by_group = Index(students, _group_names)
        self._by_place = defaultdict(list)
        for student in students:
            for place in {place for each in student.submissions for place in each.places}:
                self._by_place[place].append(student)
            if not student.submissions and student.who.student_id:  # see `label_of`
                self._by_place[str(student.who)].append(student)

    def find(self, label: str) -> list[Student]:
        """One person's rows, or one group's. Raise UsageError if the label fits nobody, or more."""
        if label in self._by_place:
            return self._by_place[label]
        people = list(dict.fromkeys(self._by_id.find(label) + self._by_name.find(label)))
        members = self._by_group.find(label)
        meanings = {each.rival_of or each for each in people if each not in members or members[1:]}
        if not people and not members:
            raise UsageError(f"no student has the id or name {label!r}")
        if len(meanings) + len({each.group for each in members}) > 1:
            found = some([str(student.who) for student in dict.fromkeys(people + members)])
            raise UsageError(f"{label!r} matches several rows: {found}; give an id or a full name")
        return people or members

    def label_of(self, student: Student) -> str:
        """The plainest label that finds this student, and nobody else.

        If others share both the id and the name, it is their submission's name, or the two joined.
        """
        for label in [*student.ids, *student.names]:
            with contextlib.suppress(UsageError):
                if student in self.find(label):
                    return label
        return student.submissions[0].places[-1] if student.submissions else str(student.who)


def _group_names(student: Student) -> list[str]:
    sent = [each for each in student.submissions if each.group]
    return [name for each in sent for name in (each.group, each.who.name)]


def give(adjustments: list[Adjustment], students: list[Student], spent: set[Adjustment]) -> None:
    """Give each line to its students. In the lines of `spent`, `use` names no file."""
    directory = Directory(students)
    for each in adjustments:
        try:
            for student in directory.find(each.student):
                _check_against(student.adjustments, each)
                student.adjustments.append(each)
                if each.use and each not in spent:
                    student.use[each.use] = each.line.where
        except UsageError as error:
            raise UsageError(f"{each.line.where}: {error}") from None


def _check_against(earlier: list[Adjustment], new: Adjustment) -> None:
    for old in earlier:
        if {old.late, new.late} == {True, False}:
            raise UsageError("an earlier line says the opposite under late")
        is_same_essay = old.codes is None or new.codes is None or set(old.codes) & set(new.codes)
        if None not in (old.written, new.written) and old.student == new.student and is_same_essay:
            raise UsageError(f"{old.line.where} has a written mark too; give one total")

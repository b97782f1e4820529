"""A student, who gets one row of the gradebook, and how the adjustments name one."""

import contextlib
from collections import defaultdict
from dataclasses import dataclass, field, replace

from exercises._kata.course import UsageError
from exercises._kata.grading.adjustments import EVERYONE, Adjustment, agreed
from exercises._kata.grading.csv_files import found_in
from exercises._kata.grading.names import Index
from exercises._kata.grading.notes import Note
from exercises._kata.grading.platforms.base import Person, Submission
from exercises._kata.grading.records import Identity
from exercises._kata.text import some

OTHER_IDS = ["sis user id", "sis login id", "integration id", "id number", "username"]
OTHER_IDS += ["email address", "email"]


@dataclass(eq=False)
class Student:
    """Only this stage changes one."""

    person: Person | None = None
    submissions: list[Submission] = field(default_factory=list)  # the earliest first
    notes: list[Note] = field(default_factory=list)
    adjustments: list[Adjustment] = field(default_factory=list)
    choices: list[Adjustment] = field(default_factory=list)  # those of them that name a file
    codes: list[str] = field(default_factory=list)  # of the submissions
    rival_of: "Student | None" = None  # the same for all the rows of one with several submissions

    @property
    def own(self) -> list[Identity]:
        """Who this is: as the roster says, and then as each download does."""
        senders = [each.who for each in self.submissions if not (each.group or each.is_assigned)]
        return [self.person.who, *senders] if self.person else senders

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.own if each.name]

    @property
    def ids(self) -> list[str]:
        others = [self.person.line[column] for column in OTHER_IDS] if self.person else []
        return list(filter(None, [*(each.student_id for each in self.own), *others]))

    @property
    def who(self) -> Identity:
        return Identity(next(iter(self.names), ""), next(iter(self.ids), ""))

    @property
    def group(self) -> str:
        """The group whose work this student is marked on, if there is one."""
        return next((each.group for each in self.submissions if each.group), "")

    @property
    def places(self) -> list[str]:
        return [place for each in self.submissions for place in each.places + each.aliases]

    @property
    def group_names(self) -> list[str]:
        sent = [each for each in self.submissions if each.group]
        return [name for each in sent for name in (each.group, each.who.name)]


class Directory:
    """Finds rows by what the adjustments' column `student` may hold."""

    def __init__(self, students: list[Student]) -> None:
        self._by_id = Index(students, lambda student: student.ids)
        self._by_name = Index(students, lambda student: student.names)
        self._by_group = Index(students, lambda student: student.group_names)
        self._by_place = defaultdict(list)
        for student in students:
            for place in {EVERYONE, *student.places}:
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

    def label_of_group(self, student: Student) -> str:
        """The group's name, which outlasts the names of its files; or "" if that finds others."""
        with contextlib.suppress(UsageError):
            if student.group and all(each.group for each in self.find(student.group)):
                return "" if self._by_id.find(student.group) else student.group
        return ""

    def label_of(self, student: Student) -> str:
        """The plainest label that finds this student, and nobody else.

        If others share both the id and the name, it is their submission's name, or the two joined.
        """
        for label in [*student.ids, *student.names]:
            with contextlib.suppress(UsageError):
                if student in self.find(label):
                    return label
        return student.submissions[0].places[-1] if student.submissions else str(student.who)


def give(adjustments: list[Adjustment], students: list[Student], spent: set[Adjustment]) -> None:
    """Give each line to its students. In the lines of `spent`, `use` names no file."""
    directory = Directory(students)
    for each in adjustments:
        with found_in(each.line.where):
            named = directory.find(each.student)
        given = replace(each, reach=len({student.rival_of or student for student in named}))
        for student in named:
            student.adjustments.append(given)
            student.choices += [given] if each.use and each not in spent else []
    for student in students:
        answers = defaultdict(list)
        for each in student.adjustments:
            if each.code and (each.seen or _answer(each) != (None, None, None, False)):
                answers[each.code, each.reach, each.task].append(each)
        for lines in answers.values():
            agreed(lines, _answer, "the same question")


def _answer(line: Adjustment) -> object:
    """Two spellings under `use` may mean the same, so they are compared where they are used."""
    return line.points, line.written, line.score, bool(line.use)

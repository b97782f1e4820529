"""Match a download's submissions with the roster's people. Each student gets a gradebook row."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from decimal import Decimal

from exercises._kata.grading import notes
from exercises._kata.grading.download.submissions import Download
from exercises._kata.grading.names import Index, alphabetical, can_be_spelt
from exercises._kata.grading.notes import Note
from exercises._kata.grading.platforms.base import Person, Roster
from exercises._kata.grading.records import Identity, Submission


@dataclass(frozen=True)
class Adjustment:
    points: Decimal | None = None
    late: bool | None = None
    use: dict[str, str] = field(default_factory=dict)  # each file, and the line that names it
    reasons: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Student:
    submission: Submission | None  # None for someone on the roster who handed nothing in
    person: Person | None = None
    notes: list[Note] = field(default_factory=list)
    is_group_work: bool = False
    is_contested: bool = False  # the person has another submission too
    adjustment: Adjustment = field(default_factory=Adjustment)

    @property
    def names(self) -> list[str]:
        """The roster's name first, then the download's."""
        return [each.who.name for each in [self.person, self.submission] if each and each.who.name]

    @property
    def ids(self) -> list[str]:
        ids = [self.person.who.student_id, *self.person.other_ids] if self.person else []
        if self.submission and not self.is_group_work:
            ids.append(self.submission.who.student_id)
        return [each for each in ids if each]

    @property
    def who(self) -> Identity:
        return Identity(next(iter(self.names), ""), next(iter(self.ids), ""))


def match(download: Download, roster: Roster | None) -> list[Student]:
    """A student for each submission and each absent person, in alphabetical order."""
    if roster is None:
        return [Student(submission) for submission in download.submissions]
    platform = download.platform
    by_id = Index(roster.people, lambda person: [person.who.student_id])
    by_other_id = Index(roster.people, lambda person: person.other_ids)
    by_name = Index(roster.people, lambda person: [person.who.name])
    by_group = Index(roster.people, lambda person: [person.group])
    has_groups = any(person.group for person in roster.people)
    pairs = [(platform, roster.platform), (roster.platform, platform)]
    trusts_ids = all(one.shares_ids_with(other, has_groups) for one, other in pairs)
    first, second = (by_other_id, by_id) if platform.gives_school_ids else (by_id, by_other_id)

    students, unmatched = [], []
    for sent in download.submissions:
        label = sent.who.student_id or sent.who.name  # a folder may be named by an id
        same_id = first.find(label) or second.find(label)
        if sent.who.student_id and not trusts_ids:
            same_id = [person for person in same_id if _is_named(person, sent.who)]
        if members := by_group.find(sent.who.name):
            students += [Student(sent, person, is_group_work=True) for person in members]
        elif len(same_id) == 1:
            students.append(Student(sent, same_id[0], _doubts(sent.who, same_id[0])))
        else:
            unmatched.append(sent)

    taken = {student.person for student in students}
    namesakes = Index(unmatched, lambda sent: [sent.who.name])
    for sent in unmatched:
        people = by_name.find(sent.who.name)
        if len(people) == 1 and people[0] not in taken and len(namesakes.find(sent.who.name)) == 1:
            has_id = sent.who.student_id and roster.platform is platform
            doubts = [notes.MATCHED_BY_NAME(student_id=sent.who.student_id)] if has_id else []
            students.append(Student(sent, people[0], doubts))
        else:
            kind = notes.NAME_NOT_UNIQUE if people else notes.NOT_ON_ROSTER
            students.append(Student(sent, notes=[kind()]))

    present = {student.person for student in students}
    absent = [
        Student(None, each, [notes.ABSENT()]) for each in roster.people if each not in present
    ]
    return sorted(_with_contests(students) + absent, key=lambda each: alphabetical(each.who))


def _is_named(person: Person, sender: Identity) -> bool:
    """Whether the download's name can be this person's."""
    return person.alias.startswith(sender.name) or can_be_spelt(person.who.name, sender.name)


def _doubts(sender: Identity, person: Person) -> list[Note]:
    has_names = sender.student_id and sender.name != sender.student_id and person.who.name
    is_other = has_names and not _is_named(person, sender)
    return [notes.OTHER_NAME(name=sender.name)] if is_other else []


def _with_contests(students: list[Student]) -> list[Student]:
    senders = defaultdict(list)
    for student in students:
        if student.person and student.submission:
            senders[student.person].append(student.submission.who.name)
    return [
        replace(each, is_contested=True, notes=[*each.notes, notes.CONTESTED(names=names)])
        if each.person and len(names := senders[each.person]) > 1
        else each
        for each in students
    ]

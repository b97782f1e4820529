"""Match the download's students with the roster's people. Each seat becomes one gradebook row."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Generic, TypeVar

from exercises._kata.grading.download import Download, alphabetical
from exercises._kata.grading.layouts import Student
from exercises._kata.grading.roster import Person, Roster

Item = TypeVar("Item")


@dataclass
class Adjustment:
    points: Decimal | None = None
    late: bool | None = None
    use: dict[str, str] = field(default_factory=dict)  # each file, and the line that names it
    reasons: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Seat:
    student: Student | None  # None for someone on the roster who handed nothing in
    person: Person | None = None
    notes: list[str] = field(default_factory=list)  # for the teacher: they may name other people
    is_group_work: bool = False
    is_contested: bool = False  # the person has another submission too
    adjustment: Adjustment = field(default_factory=Adjustment)

    @property
    def names(self) -> list[str]:
        """The roster's name first, then the download's."""
        return [each.name for each in [self.person, self.student] if each and each.name]

    @property
    def ids(self) -> list[str]:
        ids = [self.person.student_id, *self.person.other_ids] if self.person else []
        if self.student and not self.is_group_work:
            ids.append(self.student.student_id)
        return [each for each in ids if each]

    @property
    def name(self) -> str:
        return self.names[0] if self.names else ""

    @property
    def student_id(self) -> str:
        return self.ids[0] if self.ids else ""


class Index(Generic[Item]):
    """Finds items by an id or a name: exactly if it can, and otherwise as platforms spell it."""

    def __init__(self, items: Iterable[Item], labels: Callable[[Item], Iterable[str]]) -> None:
        self._exact: dict[str, dict[Item, None]] = defaultdict(dict)
        self._loose: dict[str, dict[Item, None]] = defaultdict(dict)
        for item in items:
            for label in filter(None, labels(item)):
                self._exact[_exactly(label)][item] = None
                for spelling in _spellings(label):
                    self._loose[spelling][item] = None

    def find(self, label: str) -> list[Item]:
        return list(self._exact.get(_exactly(label)) or self._loose.get(_spellings(label)[0]) or [])


def _exactly(label: str) -> str:
    return " ".join(unicodedata.normalize("NFC", label).casefold().split())


def _spellings(label: str) -> list[str]:
    """Letters only, starting at each word: Canvas writes both Ann Lee and "Lee, Ann" as leeann."""
    if label.strip().isdigit():
        return [label.strip().lstrip("0")]  # a spreadsheet drops an id's leading zeros
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", label).casefold())
    words = re.findall(r"[^\W_]+", plain[:200])
    # Digits keep their order, and stay apart: Team 1 2 is not Team 12, nor Team 2 1.
    if any(word.isdigit() for word in words):
        return [re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))]
    return ["".join(words[start:] + words[:start]) for start in range(len(words))] or [label]


def make_seats(download: Download, roster: Roster | None) -> list[Seat]:
    if roster is None:
        return [Seat(student) for student in download.students]
    by_id = Index(roster.people, lambda person: [person.student_id])
    by_other_id = Index(roster.people, lambda person: person.other_ids)
    by_name = Index(roster.people, lambda person: [person.name])
    by_group = Index(roster.people, lambda person: [person.group])
    # Moodle's number is neither a user's id nor, in a group's folder, a participant's.
    has_groups = any(person.group for person in roster.people)
    doubt_ids = (download.layout == "moodle") != (roster.platform == "moodle")
    doubt_ids |= download.layout == "moodle" and has_groups

    seats, unmatched = [], []
    for student in download.students:
        label = student.student_id or student.name  # a folder may be named by an id
        searches = [by_id, by_other_id]
        if download.layout in ("blackboard", "gradescope"):
            searches.reverse()  # these give the school's own id, which a platform's may equal
        same_id = searches[0].find(label) or searches[1].find(label)
        if doubt_ids and student.student_id:
            same_id = [person for person in same_id if _is_named(person, student, download.layout)]
        if members := by_group.find(student.name):
            seats += [Seat(student, person, is_group_work=True) for person in members]
        elif len(same_id) == 1:
            seats.append(_by_id(student, same_id[0], download.layout))
        else:
            unmatched.append(student)

    taken = {seat.person for seat in seats}
    namesakes = Index(unmatched, lambda student: [student.name])
    for student in unmatched:
        people = by_name.find(student.name)
        if len(people) == 1 and people[0] not in taken and len(namesakes.find(student.name)) == 1:
            seats.append(Seat(student, people[0]))
            if student.student_id and roster.platform == download.layout:
                seats[-1].notes.append(f"matched by name, not by the id {student.student_id}")
        elif people:
            seats.append(Seat(student, notes=["not matched to the roster: the name is not unique"]))
        else:
            seats.append(Seat(student, notes=["matches nobody on the roster"]))

    _mark_contested(seats)
    present = {seat.person for seat in seats}
    absent = [person for person in roster.people if person not in present]
    seats += [Seat(None, person, ["on the roster, but no submission matches"]) for person in absent]
    return sorted(seats, key=lambda seat: alphabetical(seat.name, seat.student_id))


def _is_named(person: Person, student: Student, layout: str) -> bool:
    """Whether the download's name can be this person's."""
    if layout == "moodle" and person.line["identifier"].startswith(student.name):
        return True  # an anonymous "Participant"
    given = _spellings(student.name)[0]
    return any(given.endswith(spelling) for spelling in _spellings(person.name) if spelling)


def _by_id(student: Student, person: Person, layout: str) -> Seat:
    seat = Seat(student, person)
    has_names = student.student_id and student.name != student.student_id and person.name
    if has_names and not _is_named(person, student, layout):
        seat.notes.append(
            f"matched by id, but the download's name is {student.name}. If that is a group, "
            "add a `group` column to the roster, so that all its members get the mark"
        )
    return seat


def _mark_contested(seats: list[Seat]) -> None:
    by_person = defaultdict(list)
    for seat in seats:
        if seat.person:
            by_person[seat.person].append(seat)
    for rivals in by_person.values():
        names = ", ".join(seat.student.name for seat in rivals if seat.student)
        for seat in rivals if len(rivals) > 1 else []:
            seat.is_contested = True
            seat.notes.append(f"has several submissions: {names}. Remove all but one")

"""Match each download's submissions with the roster's people, and with earlier downloads'."""

from collections import Counter, defaultdict
from dataclasses import replace

from exercises._kata.course import UsageError
from exercises._kata.grading.adjustments import Adjustment, choice
from exercises._kata.grading.download.submissions import Download
from exercises._kata.grading.names import Index, alphabetical, can_be_spelt
from exercises._kata.grading.notes import Note, digest, note
from exercises._kata.grading.platforms import FOLDERS
from exercises._kata.grading.platforms.base import Platform, Roster, Submission
from exercises._kata.grading.records import Identity, grouped
from exercises._kata.grading.roster.students import Student, give
from exercises._kata.text import some

Match = tuple[list[Student], str, list[Note]]  # who sent it, their group's name, and any doubt
Owners = tuple[list[Student], str]


def match(
    downloads: list[Download], roster: Roster | None, adjustments: list[Adjustment]
) -> list[Student]:
    """Everyone on the roster, and every sender who is not, in alphabetical order."""
    students = [Student(person) for person in roster.people] if roster else []
    platforms = [roster.platform] if roster else []
    choices = [each for each in adjustments if each.use]
    spent: set[Adjustment] = set()
    for download, new in zip(downloads, _without_repeats(downloads), strict=True):
        known = Known(students, platforms, download.platform, has_roster=roster is not None)
        for sent, found in known.senders(new).items():
            lines = [line for line in choices if line.student in sent.places + sent.aliases]
            told = {line: said for line in lines if (said := known.as_told(line, sent, found))}
            spent.update(told)
            students += _hand_over(sent, found, told)
        platforms.append(download.platform)
    _ask_about_partners(students)
    rows = [row for student in students for row in _rows_of(student, choices, spent)]
    give(adjustments, rows, spent)
    return sorted(rows, key=lambda row: (alphabetical(row.who), not row.submissions))


def _without_repeats(downloads: list[Download]) -> list[list[Submission]]:
    """Each download's new submissions. A platform's second download has the whole class again."""
    earlier: dict[object, dict[object, Submission]] = defaultdict(dict)
    new: list[list[Submission]] = [[] for _ in downloads]
    for number, download in enumerate(downloads):
        for sent in download.submissions:
            known = earlier[sent.platform, sent.who, sent.owners]
            files = frozenset((f.parts, f.version, f.late, f.digest) for f in sent.files)
            if files in known:
                known[files].aliases.extend(sent.places)
                continue
            if sent.platform is not FOLDERS:  # to come back, the earlier one must be sent again
                known.clear()
            known[files] = sent
            new[number].append(sent)
    return new


def _hand_over(sent: Submission, found: Match, told: dict[Adjustment, Owners]) -> list[Student]:
    """Give a submission to its senders, or to whom the teacher says. Return any new student."""
    senders, group, doubts = found
    is_shared = any(each.kind in ("other_name", "person_or_group") for each in doubts)
    code, place = f"upload {sent.work}", sent.places[-1]
    said, is_current = choice(told, code, f"whose work {place} is")
    owners, group = said or (senders, group)
    if said:
        kind = "assigned" if is_current else "assigned_earlier"
        doubts = [note(kind, place=place, owner=group or str(owners[0].who))]
    elif told:
        doubts = [note("assigned_twice", place=place)]
    new = [] if owners else [Student()]
    for student in owners or new:
        own = replace(
            sent,
            group=group,
            notes=sent.notes + [replace(each, work=sent.work) for each in doubts],
            is_assigned=bool(said) and student not in senders,
            is_shared=is_shared or bool(group),
            is_lent=not set(senders) <= set(owners),
        )
        # Where the platform says which upload is later, that beats the order of the downloads.
        versions = [s.version if s.platform is sent.platform else 0 for s in student.submissions]
        later = [number for number, version in enumerate(versions) if version > sent.version > 0]
        student.submissions.insert(min(later, default=len(versions)), own)
        student.codes.append(code)
    return new


def _ask_about_partners(students: list[Student]) -> None:
    """One member's own upload may be meant for the group, unless all of them work alone."""
    for group, members in grouped(filter(_group_of, students), _group_of).items():
        if all(each.submissions and not each.group for each in members):
            continue
        for student in members:
            partners = [str(each.who) for each in members if each is not student]
            for sent in student.submissions if partners else []:
                if not sent.group and not any("place" in each.facts for each in sent.notes):
                    facts = {"place": sent.places[-1], "person": str(student.who), "group": group}
                    doubt = note("one_member", partners=partners, evidence=facts, **facts)
                    sent.notes.append(replace(doubt, work=sent.work))


class Known:
    """The students who are known before one download is read."""

    def __init__(
        self, students: list[Student], sources: list[Platform], platform: Platform, has_roster: bool
    ) -> None:
        self._has_roster, self._sources, self._platform = has_roster, sources, platform
        by_id = Index(students, lambda each: each.ids[:1])
        by_other_id = Index(students, lambda each: each.ids[1:] + [who.key for who in each.own])
        self._by_ids = [by_other_id, by_id] if platform.gives_school_ids else [by_id, by_other_id]
        self._by_name = Index(students, lambda each: each.names)
        self._by_group = Index(students, lambda each: [_group_of(each)])
        has_groups = any(map(_group_of, students))
        pairs = [pair for other in sources for pair in [(platform, other), (other, platform)]]
        self._trusts_ids = all(one.shares_ids_with(other, has_groups) for one, other in pairs)

    def senders(self, submissions: list[Submission]) -> dict[Submission, Match]:
        """First by id or group. Then by name, where the name is unique on both sides."""
        found = {sent: self._by_id_or_group(sent) for sent in submissions}
        taken = {student for senders, _, _ in found.values() for student in senders}
        rest = [sent for sent in submissions if not found[sent][0]]
        namesakes = Index(rest, lambda sent: [sent.who.name])
        for sent in rest:
            place, sender = sent.places[-1], sent.who
            people = self._by_name.find(sender.name) or self._by_name.find(sender.student_id)
            has_other_id = bool(sender.student_id) and self._platform in self._sources
            people = [each for each in people if each.person or not has_other_id]
            is_unique = len(people) == len(namesakes.find(sender.name)) == 1
            if is_unique and people[0] not in taken:
                doubt = note("matched_by_name", place=place, student_id=sender.student_id)
                found[sent] = people, "", [doubt] if has_other_id else []
            elif fitting := people or self._by_group.find(sender.name):
                names = [str(each.who) for each in fitting]
                found[sent] = [], "", [note("name_not_unique", place=place, people=names)]
            elif self._has_roster:
                found[sent] = [], "", [note("not_on_roster", place=place)]
            elif self._sources and not (sender.student_id or sender.key):
                found[sent] = [], "", [note("not_in_earlier_download", place=place)]
        return found

    def as_told(self, line: Adjustment, sent: Submission, found: Match) -> Owners | None:
        """Whose the teacher says that a submission is. None if the line chooses a file instead."""
        if line.use.casefold() == "group":
            own = next(map(_group_of, found[0]), "")
            people, members = [], self._by_group.find(sent.who.name) or self._by_group.find(own)
        else:
            people = self._with_id(line.use) or self._by_name.find(line.use)
            members = self._by_group.find(line.use)
        groups = sorted({_group_of(each) for each in members})
        if not people and not members and set(line.use) & set("./\\"):
            return None
        if len(people) + len(groups) != 1:
            fitting = some([*(str(each.who) for each in people), *groups]) or "nobody"
            problem = f"use must name one student or group, but {line.use!r} fits {fitting}"
            raise UsageError(f"{line.line.where}: {problem}")
        return people or members, "".join(groups)

    def _with_id(self, label: str) -> list[Student]:
        return self._by_ids[0].find(label) or self._by_ids[1].find(label)

    def _by_id_or_group(self, sent: Submission) -> Match:
        sender, place = sent.who, sent.places[-1]
        # A folder may be named by an id.
        same_id = self._with_id(sender.student_id or sender.name) or self._with_id(sender.key)
        if sender.student_id and not self._trusts_ids:
            same_id = [each for each in same_id if _is_named(each, sender)]
        members = self._by_group.find(sender.name)
        if sender.student_id and len(same_id) == 1:
            group = _group_of(same_id[0])
            if Index([group], lambda name: [name]).find(sender.name):  # sent by one of its members
                return self._by_group.find(group), group, []
        groups = sorted({_group_of(each) for each in members})
        people = same_id or self._by_name.find(sender.name)
        if members and len(people) == 1 and people != members:
            doubt = note("person_or_group", place=place, person=str(people[0].who), group=groups)
            return people, "", [doubt]
        if len(groups) == 1 and len(people) < 2:
            return members, groups[0], []
        if len(same_id) != 1:
            return [], "", []
        has_names = sender.student_id and sender.name != sender.student_id and same_id[0].names
        if has_names and not _is_named(same_id[0], sender):
            return same_id, "", [note("other_name", place=place, name=sender.name)]
        return same_id, "", []


def _group_of(student: Student) -> str:
    return student.person.group if student.person else ""


def _is_named(student: Student, sender: Identity) -> bool:
    """Whether the download's name can be this student's."""
    is_anonymous = student.person is not None and student.person.alias.startswith(sender.name)
    return is_anonymous or any(can_be_spelt(name, sender.name) for name in student.names)


def _rows_of(student: Student, choices: list[Adjustment], spent: set[Adjustment]) -> list[Student]:
    """One row, unless one download has several submissions of the student's, and none is chosen."""
    counts = Counter(each.download for each in student.submissions)
    rivals = [each for each in student.submissions if counts[each.download] > 1]
    if not rivals:
        return [student]
    places = [each.places[-1] for each in rivals]
    work = digest(sorted(each.work for each in rivals), 12)
    doubt = replace(note("contested", places=places, evidence=places), work=work)
    codes = [*student.codes, doubt.code]
    is_this_student = Index([student], lambda each: each.ids + each.names).find
    told = {}
    for line in choices:
        named = [each for each in rivals if line.use.rstrip("/") in _labels(each)]
        if len(named) == 1 and is_this_student(line.student):
            told[line] = named[0]
    spent.update(told)
    said, is_current = choice(told, doubt.code, "which submission counts")
    chosen = rivals
    if said and is_current:
        chosen, doubt = [said], note("chosen_submission", place=said.places[-1], places=places)
    rows = []
    for rival in chosen:
        own = [each for each in student.submissions if each is rival or each not in rivals]
        rival_of = student if chosen[1:] else None
        rows.append(Student(student.person, own, [doubt], codes=codes, rival_of=rival_of))
    return rows


def _labels(sent: Submission) -> list[str]:
    return [sent.who.name, *(place.rstrip("/") for place in sent.places + sent.aliases)]

"""Find one student's answer files. What is ambiguous, missing or unreadable becomes a note."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from exercises._kata.course import Exercise, fingerprint
from exercises._kata.grading.listing import MB, UNREADABLE, Entry, is_litter, list_inner_zip

ANSWER_SIZE = 1 * MB
MOST_CANDIDATES = 20  # of zips, and of files with one answer's name


@dataclass(frozen=True)
class Found:
    path: str
    content: bytes


@dataclass
class Submission:
    files: dict[str, Found] = field(default_factory=dict)  # by the answer file's name
    notes: list[str] = field(default_factory=list)

    def answer(self, exercise: Exercise) -> dict[str, bytes]:
        names = [name for name in exercise.answer_files if name in self.files]
        return {name: self.files[name].content for name in names}


def usual_name(name: str) -> str:
    """Undo what browsers and platforms do to a name: `FIFO (1).py` and `fifo-2.py` are fifo.py."""
    return re.sub(r"(?: ?\(\d+\)|-\d+){1,3}(?=\.py$)", "", name[:255].casefold())


def collect(entries: Iterable[Entry], exercises: list[Exercise]) -> Submission:
    submission = Submission()
    notes = submission.notes
    usable = _with_zips_opened(_own_work(entries), notes)
    notes += [f"{entry.path} {entry.problem}" for entry in usable if entry.problem][:5]
    by_name: dict[str, list[Entry]] = {}
    for entry in usable:
        if entry.open:
            by_name.setdefault(usual_name(entry.parts[-1]), []).append(entry)

    missing = []
    for exercise in exercises:
        for name in exercise.answer_files:
            if name not in by_name:
                missing.append(name)
            elif found := _choose(name, by_name[name], exercise, notes):
                submission.files[name] = found
    if len(missing) > 1 and len(missing) == sum(len(e.answer_files) for e in exercises):
        notes.append("no answer files found, outside solutions/ and hidden folders")
    elif missing:
        notes.append(f"missing: {', '.join(missing)}")
    return submission


def _own_work(entries: Iterable[Entry]) -> list[Entry]:
    return [
        entry
        for entry in sorted(entries, key=lambda entry: (entry.parts, entry.version))
        if not any(is_litter(part) or part.casefold() == "solutions" for part in entry.parts)
    ]


def _with_zips_opened(entries: list[Entry], notes: list[str]) -> list[Entry]:
    opened = [entry for entry in entries if not entry.is_zip]
    zips = [entry for entry in entries if entry.is_zip]
    if len(zips) > MOST_CANDIDATES:
        notes.append(f"more than {MOST_CANDIDATES} zips, so none was opened")
        return opened
    for entry in zips:
        try:
            inner = _own_work(list_inner_zip(entry))
        except UNREADABLE as error:
            notes.append(f"cannot read {entry.path}: {error}")
        else:
            opened += inner
            nested = [each.path for each in inner if each.is_zip]
            if nested:
                notes.append(f"{nested[0]} is a zip in a zip, and was not opened")
    return opened


def _choose(name: str, entries: list[Entry], exercise: Exercise, notes: list[str]) -> Found | None:
    """The latest upload wins, and within it a file in the exercise's own folder."""
    latest = max(entry.version for entry in entries)
    entries = [entry for entry in entries if entry.version == latest]
    if len(entries) > MOST_CANDIDATES:
        notes.append(f"{name} not graded: more than {MOST_CANDIDATES} files have that name")
        return None
    at_home = [e for e in entries if e.parts[-2:-1] and e.parts[-2].casefold() == exercise.name]
    different: dict[str, Found] = {}
    for entry in at_home or entries:
        try:
            content = entry.read(ANSWER_SIZE)
        except UNREADABLE as error:
            notes.append(f"cannot read {entry.path}: {getattr(error, 'strerror', None) or error}")
            return None
        different.setdefault(fingerprint(content), Found(entry.path, content))
    if len(different) > 1:
        paths = " and ".join(found.path for found in different.values())
        notes.append(f"{name} not graded: {paths} differ")
        return None
    [found] = different.values()
    if not found.content.strip():
        notes.append(f"{found.path} is empty")
    if at_home and (others := [entry.path for entry in entries if entry not in at_home]):
        notes.append(f"graded {found.path}, and passed over {others[0]}")
    return found

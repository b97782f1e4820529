"""Notice a "student" who looks like several people: one answer, in several people's places."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from exercises._kata.course import UsageError
from exercises._kata.grading.layouts import Student
from exercises._kata.grading.listing import Entry, with_zips_opened
from exercises._kata.grading.recognise import is_the_courses, usual_name
from exercises._kata.text import some

COPY = re.compile(r"(?: ?\(\d+\)|[ _-]+copy(?: \d+)?|-main|-master|-[0-9a-f-]{36})+$")
# What one person calls the folders of their own work: `old`, `week 2`, `final_v2`.
OWN_WORDS = (
    "answers?|attempts?|backups?|code|copy|drafts?|exercises?|final|first|handout|homework|hw|kata|"
    "latest|mine|my|new|old|original|parts?|second|solutions?|src|starters?|try|v|versions?|week|"
    "work"
)
OWN_FOLDER = re.compile(rf"(?:(?:{OWN_WORDS})[ _-]?(?:\d{{1,2}}(?!\d)[ _-]?)?){{1,4}}")
ADVICE = {
    "canvas": "If each zip is one student's, give --layout folders. If not, give --layout canvas",
    "folders": "Move each student's folder to the top, or grade one section at a time. "
    "If it really is one student, give --layout folders",
}


def like_people(names: Iterable[str]) -> list[str]:
    """The folders or zips that may each be another person's. A copy of one does not count."""
    people: dict[str, str] = {}
    for name in sorted(names):
        plain = unicodedata.normalize("NFKC", name).casefold().removesuffix(".zip")
        plain = COPY.sub("", plain)
        if not OWN_FOLDER.fullmatch(plain):
            people.setdefault(plain, name)
    return list(people.values())


def check(layout: str, students: Sequence[Student], answers: set[str]) -> None:
    """Refuse the download if a row is probably several people. If it only may be, add a note."""
    crowds = []
    some_are_plain = False  # whether any answer lies where a single student's would
    for student in students:
        files = _answer_files(student, answers)
        some_are_plain |= any(_is_plain(entry) for entry in files)
        places = _canvas_places(files) if layout == "canvas" else _folder_places(files)
        if len(places) > 1:
            crowds.append((student, places))

    # In names such as hw_1_2023002_ann.zip, everyone has the same "name" or "user id".
    all_alike = len({s.name for s in students}) == 1 or len({s.student_id for s in students}) == 1
    in_doubt = layout == "folders" or all_alike
    for student, places in crowds:
        if in_doubt:
            is_crowd = len(places) > 2 or not some_are_plain
        else:
            is_crowd = len(places) > 3 and not some_are_plain
        if is_crowd:
            problem = f"{student.name!r} looks like several people: {some(places)}"
            raise UsageError(f"{problem}. {ADVICE[layout]}")
        if in_doubt or not some_are_plain:
            student.notes.append(f"check that these are one person's: {some(places)}")


def _answer_files(student: Student, answers: set[str]) -> list[Entry]:
    entries = with_zips_opened(student.entries, notes=[])
    named = [entry for entry in entries if usual_name(entry.parts[-1]) in answers]
    return [entry for entry in named if not is_the_courses(entry)]


def _is_plain(entry: Entry) -> bool:
    return len(entry.parts) == 1 or entry.parts[0] == "exercises"


def _by_answer(files: list[Entry]) -> Iterable[list[Entry]]:
    groups: dict[str, list[Entry]] = {}
    for entry in files:
        groups.setdefault(usual_name(entry.parts[-1]), []).append(entry)
    return groups.values()


def _folder_places(files: list[Entry]) -> list[str]:
    """The most side-by-side folders that each hold the same answer."""
    most: list[str] = []
    for group in _by_answer(files):
        paths = [entry.parts[:-1] for entry in group]
        shared: list[str] = []
        while all(paths) and len({path[0] for path in paths}) == 1:
            shared.append(paths[0][0])
            paths = [path[1:] for path in paths]
        if all(paths):  # otherwise one copy lies above the rest, as a single student's does
            names = {path[0] for path in paths if not re.match(r"\d\d_[a-z]", path[0])}
            most = max(most, ["/".join([*shared, name]) for name in like_people(names)], key=len)
    return most


def _canvas_places(files: list[Entry]) -> list[str]:
    """The most uploads that each hold the same answer, apart from numbered repeats."""
    most: list[str] = []
    for group in _by_answer(files):
        firsts = [entry for entry in group if not re.search(r"-[1-7]\.\w+$", entry.parts[0])]
        uploads = {entry.path.partition("/")[0] for entry in firsts if like_people(entry.parts[:1])}
        most = max(most, sorted(uploads), key=len)
    return most

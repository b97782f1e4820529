"""Canvas: `leeann_LATE_101_9001_fifo.py`, and its gradebook export."""

import re
import statistics
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from pathlib import PurePosixPath
from typing import NamedTuple

from exercises._kata.course import UsageError
from exercises._kata.grading.csv_files import Table, as_number, as_text, key
from exercises._kata.grading.notes import WORDING, note
from exercises._kata.grading.platforms.base import (
    NO_MARKS,
    Claim,
    Person,
    Platform,
    Roster,
    Submission,
    Tops,
)
from exercises._kata.grading.platforms.folders import like_people
from exercises._kata.grading.records import File, Identity
from exercises._kata.text import some

ANONYMOUS = re.compile(
    r"(LATE_)?anon_([A-Za-z0-9]+)_(?:([0-9]{1,20})_|(?=(?:text|link)\.html$))(.+)"
)
TYPED_IN = ("text.html", "link.html")  # a text or a link, which has no file id
TEXT_FILES = (".py", ".txt", ".md", "")
# The import skips a column whose title has one of these phrases.
TOTAL = re.compile("(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)")
NOT_MARKED = ("EX", "N/A")  # excused, and not assigned
NOBODY = "Student, Test"  # the teacher, in Student View


class Canvas(Platform):
    name, title = "canvas", "Canvas"
    crowd_advice = WORDING["crowds"]["canvas"]
    tells_lateness = has_late_policy = marks_groups_as_one = takes_marks = takes_feedback = True

    def claims(self, tops: Tops) -> dict[str, Claim]:
        uploads = _read_names(tops)
        # A folder counts only beside its owner's files: then it is an upload that was unpacked.
        users = {upload.owner for name, upload in uploads.items() if not tops[name].is_folder}
        return {
            name: Claim((each.owner,), each.file, int(each.file_id or 0), each.late)
            for name, each in uploads.items()
            if each.owner in users
        }

    def people_among(self, copies: list[File]) -> list[str]:
        """The uploads that each hold a copy, apart from numbered repeats."""
        firsts = [file for file in copies if not re.search(r"-[1-7]\.\w+$", file.parts[0])]
        named = [file for file in firsts if like_people(file.parts[:1])]
        return sorted({file.path.partition("/")[0] for file in named})

    def is_roster(self, columns: Collection[str]) -> bool:
        return {"id", "section"} <= set(columns) and ("student" in columns or "lastname" in columns)

    def roster(self, table: Table, column: str | None) -> Roster:
        listed, possible = [], None
        for line in table.lines:
            name = line["student"] or ", ".join(filter(None, [line["lastname"], line["firstname"]]))
            if line["id"]:
                listed += [(Identity(name, line["id"]), line)] if name != NOBODY else []
            elif key(name) == "points possible":
                possible = line
            elif name:
                raise UsageError(f"{line.where}: {name!r} has no ID")
        if column == NO_MARKS:
            return Roster(self, [Person(who, line) for who, line in listed])
        column = _assignment_column(table, column)
        title = table.headers[column]
        maximum = possible.number(column) if possible and possible[column] else None
        if maximum is None or maximum < 0:  # 0 is how Canvas gives extra credit
            problem = f"{table.path} has no Points Possible for {title!r}"
            raise UsageError(f"{problem}; set them, and export again")
        people = [
            Person(who, line, maximum, line[column], is_excused=line[column].upper() in NOT_MARKED)
            for who, line in listed
        ]
        warnings = (note("skipped_title", title=title),) if TOTAL.search(title) else ()
        return Roster(self, people, title, warnings=warnings)

    def import_lines(self, roster: Roster, marks: Mapping[Person, Decimal]) -> list[list[str]]:
        """No other column: Canvas would change that assignment too, or offer to make it."""
        lines = [["Student", "ID", "Section", roster.title]]
        lines.append(["    Points Possible", "", "", str(roster.people[0].maximum)])
        for person, mark in marks.items():
            cells = [person.who.name, person.who.student_id, person.line["section"]]
            lines.append([*map(as_text, cells), as_number(mark)])
        return lines

    def feedback_name(self, submission: Submission, graded: list[int]) -> str | None:
        """Canvas attaches feedback to an uploaded file, and shows it under that file's name.

        So the feedback must be of the same type: text beside a .py file, or a zip beside a zip.
        """
        name, user_id = submission.who.name.replace("\\", ""), submission.who.student_id
        who = name if name == f"anon_{user_id}" else f"{name}_{user_id}"
        uploads = [file for file in submission.files if file.version and len(file.parts) == 1]
        for file in sorted(uploads, key=lambda file: file.version not in graded):
            if file.is_zip or PurePosixPath(file.parts[0].lower()).suffix in TEXT_FILES:
                return f"{who}_{file.version}_feedback.{'zip' if file.is_zip else 'txt'}"
        return None


def _assignment_column(table: Table, wanted: str | None) -> str:
    """Canvas heads an assignment's column with its title and its id: `Homework 2 (77)`."""
    matches = [re.fullmatch(r"(.*?) ?\((\d+)\)", column) for column in table.headers]
    assignments = [found for found in matches if found]
    chosen = [found for found in assignments if not wanted or key(wanted) in found.group(0, 1)]
    if len(chosen) == 1:
        return chosen[0][0]
    if not assignments:
        raise UsageError(f"{table.path} has no assignment; make it in Canvas, then export again")
    titles = some([repr(table.headers[found[0]]) for found in chosen or assignments], 20)
    problem = "has several assignments" if chosen else f"has no assignment {wanted!r}"
    raise UsageError(f"{table.path} {problem}; set `column` (or --column) to one of {titles}")


class Upload(NamedTuple):
    owner: Identity
    file_id: str
    file: str
    late: bool


def _read_names(names: Iterable[str]) -> dict[str, Upload]:
    """What each name says, for those that can be Canvas's.

    A group's name may end in a number and a file's name may start with one, so one name can often
    be read in two ways. The other names settle it, since ids of one kind are about equally long.
    """
    readings = {name: _readings(name) for name in names}
    certain = [found[0] for found in readings.values() if len(found) == 1 and found[0].file_id]
    users = {upload.owner for upload in certain}
    user_length = statistics.median([len(upload.owner.student_id) for upload in certain] or [0])
    file_length = statistics.median([len(upload.file_id) for upload in certain] or [0])

    def oddness(upload: Upload) -> float:
        if upload.owner in users:
            return -1
        if not certain:
            return len(upload.owner.student_id) < 3  # so short a number is more likely a group's
        odd = abs(len(upload.owner.student_id) - user_length)
        return odd + (abs(len(upload.file_id) - file_length) if upload.file_id else 0)

    return {name: min(found, key=oddness) for name, found in readings.items() if found}


def _readings(name: str) -> list[Upload]:
    if found := ANONYMOUS.fullmatch(name):
        mark, code, file_id, file = found.groups("")
        return [Upload(Identity(f"anon_{code}", code), file_id, file, bool(mark))]
    words = name.split("_")
    readings: list[Upload] = []
    for place in range(1, len(words) - 1):
        user_id, following = words[place], words[place + 1 :]
        if not _is_number(user_id):
            if readings and user_id != "LATE":
                break  # numbers after this belong to the file's own name
            continue
        late = place > 1 and words[place - 1] in ("LATE", "late")
        who = Identity("_".join(words[: place - 1 if late else place]), user_id)
        if len(following) > 1 and _is_number(following[0]):
            readings.append(Upload(who, following[0], "_".join(following[1:]), late))
        elif len(following) == 1 and following[0] in TYPED_IN:
            readings.append(Upload(who, "", following[0], late))
        if late and readings:
            return readings[-1:]  # the ids come right after LATE
    readings = [each for each in readings if each.owner.name and each.file]
    # An id never starts with 0, as the 04 of 04_fifo.py does.
    likely = [each for each in readings if "0" not in (each.owner.student_id[:1], each.file_id[:1])]
    return likely or readings[:1]


def _is_number(word: str) -> bool:
    return re.fullmatch("[0-9]{1,20}", word) is not None

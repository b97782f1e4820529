"""Work out which files belong to which student, in the layouts that course platforms use."""

import contextlib
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from exercises._kata.course import Course, UsageError
from exercises._kata.grading.listing import UNREADABLE, Entry, is_litter, list_folder, list_zip
from exercises._kata.grading.submissions import usual_name

CLASS_ENTRIES = 200_000

MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
CANVAS = re.compile(
    r"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<id>\d+)_"
    r"(?:(?P<version>\d{1,20})_|(?=(?:text|link)\.html))(?P<file>.+)"
)


@dataclass
class Student:
    name: str
    student_id: str = ""
    late: bool = False
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@contextlib.contextmanager
def open_class(path: Path, course: Course) -> Iterator[list[Student]]:
    """The students, sorted. Their files can be read until the block ends."""
    if not path.exists():
        raise UsageError(f"there is no {str(path)!r}; give a folder or a zip of submissions")
    with contextlib.ExitStack() as cleanup:
        if path.is_dir():
            entries = list_folder(path)
        else:
            entries = list_zip(cleanup.enter_context(_class_zip(path)))
        students = _students(entries, path.resolve().name.removesuffix(".zip"), course)
        if not students:
            raise UsageError(f"{path} holds no submissions")
        yield students


def _class_zip(path: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path, metadata_encoding="utf-8")
    except UnicodeError:
        raise UsageError(
            f"the names in {path} are not UTF-8; unzip it, and grade the folder"
        ) from None
    except UNREADABLE as error:
        raise UsageError(f"cannot read {path} as a zip: {error}") from None
    if len(archive.infolist()) > CLASS_ENTRIES:
        archive.close()
        raise UsageError(f"{path} has over {CLASS_ENTRIES:,} files; unzip it, and grade the folder")
    return archive


def _students(listed: Iterable[Entry], label: str, course: Course) -> list[Student]:
    answers = {name for exercise in course.exercises for name in exercise.answer_files}
    entries = [
        entry
        for entry in listed
        # Whole repositories are large. Keep what can show a student, or hold an answer.
        if len(entry.parts) <= 3 or entry.problem or _may_answer(entry, answers)
        if not is_litter(entry.parts[0])
    ]
    wrappers: list[str] = []
    while not _is_one_submission(entries, answers, course):
        if (wrapper := _wrapper(entries, answers)) is None:
            students = _group(entries)
            break
        wrappers.append(wrapper)
        inner = [replace(entry, parts=entry.parts[1:]) for entry in entries if entry.parts[1:]]
        entries = [entry for entry in inner if not is_litter(entry.parts[0])]
    else:
        name = wrappers.pop() if wrappers else label
        students = _group([replace(entry, parts=(name, *entry.parts)) for entry in entries])
    if wrappers and len(students) == 1:  # one folder inside another: which is the student?
        students[0].notes.append(f"found inside {'/'.join(wrappers)}; check the student's name")
    return students


def _may_answer(entry: Entry, answers: set[str]) -> bool:
    name = entry.parts[-1]
    return entry.is_zip or usual_name(name) in answers or _platform(name) is not None


def _platform(name: str) -> re.Match[str] | None:
    return MOODLE.fullmatch(name) or CANVAS.fullmatch(name)


def _is_one_submission(entries: list[Entry], answers: set[str], course: Course) -> bool:
    """Whether the top level holds answers or exercise folders, and not a class."""
    own = answers | {"exercises"} | {exercise.name for exercise in course.exercises}
    tops = {entry.parts[0] for entry in entries if _may_answer(entry, answers)}
    others = {name for name in tops if usual_name(name) not in own}
    return others != tops and len(others - {"solutions"}) < 2


def _wrapper(entries: list[Entry], answers: set[str]) -> str | None:
    """The one folder that holds everything else, if there is one."""
    tops = {entry.parts[0] for entry in entries}
    inner = [entry for entry in entries if entry.parts[1:] and not is_litter(entry.parts[1])]
    if len(tops) != 1 or all(entry.open and not _may_answer(entry, answers) for entry in inner):
        return None
    [name] = tops
    return None if MOODLE.fullmatch(name) else name


def _group(entries: list[Entry]) -> list[Student]:
    students: dict[tuple[str, str], Student] = {}
    for entry in entries:
        top, *rest = entry.parts
        is_file = entry.open is not None and not rest
        # Only files have Canvas names: a folder such as hw_1_2026_ann is just a name.
        found = _platform(top) if not rest and (is_file or entry.problem) else MOODLE.fullmatch(top)
        fields = found.groupdict("") if found else {}
        name = fields.get("name") or (top[:-4] if is_file and entry.is_zip else top)
        name = unicodedata.normalize("NFC", name)  # macOS stores an accent as a second character
        key = (name, fields.get("id", ""))
        student = students.setdefault(key, Student(*key))
        student.late |= bool(fields.get("late"))
        if is_file and not found and not entry.is_zip:
            student.notes.append("a loose file: not a folder, a zip, or a Canvas or Moodle name")
            continue
        parts = tuple(rest) or (fields.get("file") or top,)
        student.entries.append(replace(entry, parts=parts, version=int(fields.get("version") or 0)))
    return sorted(students.values(), key=_alphabetical)


def _alphabetical(student: Student) -> tuple[str, str, str]:
    # Decomposed, an accented letter sorts beside its plain one.
    return unicodedata.normalize("NFD", student.name).casefold(), student.name, student.student_id

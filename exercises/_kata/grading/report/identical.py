"""The part of the page that lists identical files, and copies of a solution. There is no score."""

import codecs
import functools
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import AnyStr

from exercises._kata.course import Exercise
from exercises._kata.grading import written
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.report.markup import Html, join, names, row, table, tag
from exercises._kata.source import fingerprint
from exercises._kata.testing.errors import shorten

MOST_ADDED = 3  # lines, apart from comments, that a copy of a solution may add

Owners = list[list[Row]]  # each is one student, or the members of a group


def of_each_other(book: Gradebook) -> Html:
    """Right answers to a short task often match by chance, but their comments do not."""
    rows = []
    for exercise, name, source, owners in _files(book):
        is_shared = owners[1:] and not _solution_in(source, name, exercise)
        if is_shared and (comment := _own_comment(source, _given_text(exercise))):
            rows.append(_row(name, owners, comment))
    return _table(rows, "One of the comments")


def of_a_solution(book: Gradebook) -> Html:
    if not any(each.solution.is_dir() for each in book.assignment.exercises):
        return tag("p", "Not compared: this copy of the course has no solutions.")
    found: dict[tuple[str, str], Owners] = defaultdict(list)
    for exercise, name, source, owners in _files(book):
        if solution := _solution_in(source, name, exercise):
            found[name, solution] += owners
    return _table([_row(name, found[name, path], path) for name, path in found], "Solution")


def same_essays(book: Gradebook) -> Html:
    essays = [(members[0].essay, members) for members in book.by_work]
    groups = _grouped(
        [(text, rows) for text, rows in essays if isinstance(text, str)], written.words
    )
    rows = [_row(written.FILE, owners, shorten(text, 200)) for text, owners in groups if owners[1:]]
    return _table(rows, "How they begin")


def _row(file: str, owners: Owners, evidence: str) -> Html:
    return row(file, join(tag("p", names(members)) for members in owners), tag("code", evidence))


def _table(rows: list[Html], last_header: str) -> Html:
    return table(["File", "Handed in by", last_header], rows, "identical") or tag("p", "None.")


def _files(book: Gradebook) -> Iterator[tuple[Exercise, str, bytes, Owners]]:
    """Each different content of each answer file, with those who handed it in."""
    for exercise in book.assignment.exercises:
        for name in exercise.answer_files:
            sources = [
                (members[0].answers.files[name].content, members)
                for members in book.by_work
                if name in members[0].answers.work
            ]
            for source, owners in _grouped(sources, fingerprint):
                yield exercise, name, source, owners


def _grouped(
    items: list[tuple[AnyStr, list[Row]]], key: Callable[[AnyStr], str]
) -> list[tuple[AnyStr, Owners]]:
    """Group equal contents. Two submissions of one student, or of one group, are no copies."""
    groups: dict[str, tuple[AnyStr, dict[object, list[Row]]]] = {}
    for content, members in items:
        student = members[0].student
        owner = student.group or student.rival_of or student.submissions[0].owners
        groups.setdefault(key(content), (content, {}))[1].setdefault(owner, members)
    return [(content, list(owners.values())) for content, owners in groups.values()]


def _solution_in(source: bytes, name: str, exercise: Exercise) -> str:
    """The path of the published solution that this file is a copy of, or ""."""
    lines = _lines(source)
    for path, wanted in _solutions(name, exercise).items():
        added = [line for line in lines - wanted if not line.startswith(b"#")]
        if wanted <= lines and len(added) <= MOST_ADDED:
            return path
    return ""


@functools.cache
def _solutions(name: str, exercise: Exercise) -> dict[str, set[bytes]]:
    paths = sorted(exercise.solution.rglob(name))
    return {path.relative_to(exercise.root).as_posix(): _lines(path.read_bytes()) for path in paths}


def _lines(source: bytes) -> set[bytes]:
    """Without a docstring's quotes, which move to another line if a name is put inside it."""
    lines = source.removeprefix(codecs.BOM_UTF8).replace(b'"""', b"").splitlines()
    return {line.strip() for line in lines} - {b""}


@functools.cache
def _given_text(exercise: Exercise) -> str:
    """All that the course itself wrote: the core, the starter, the lessons and the solutions."""
    files = list(exercise.sources.values())
    paths = [*exercise.folder.glob("*.md"), *exercise.solution.rglob("*.py")]
    files += [path.read_bytes() for path in paths]
    files += [exercise.starter(name) or b"" for name in exercise.answer_files]
    return written.words(b"\n".join(files).decode("utf-8", "replace"))


def _own_comment(source: bytes, given: str) -> str:
    own = [line.strip() for line in written.prose(source) if written.words(line) not in given]
    return shorten(max(own, key=len, default=""), 200)

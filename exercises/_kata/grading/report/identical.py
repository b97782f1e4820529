"""The part of the page that lists identical files, and copies of a solution. There is no score."""

import codecs
import functools
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import AnyStr

from exercises._kata.course import Exercise
from exercises._kata.grading import written
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.report.markup import Html, files, join, names, row, table, tag
from exercises._kata.results import Status
from exercises._kata.source import fingerprint
from exercises._kata.testing.errors import shorten

MOST_ADDED = 3  # lines, apart from comments, that a copy of a solution may add
PHRASE, COPIED_PHRASES = 12, 5  # words in a row, and how many such runs are no chance
WRONG = (Status.FAILED, Status.STOPPED)

Owners = list[list[Row]]  # each is one student, or the members of a group


def of_each_other(book: Gradebook) -> Html:
    """Right answers to a short task often match by chance. Comments and mistakes do not."""
    rows, by_chance = [], 0
    for exercise, name, source, owners in _files(book):
        if owners[1:] and not _solution_in(source, name, exercise):
            results = [each for each in owners[0][0].results if each.exercise == exercise]
            failed = [t for each in results for t in each.tasks if t.status in WRONG]
            mistake = f"They all fail task {failed[0].task.number}." if failed else ""
            if evidence := _own_comment(source, _given_text(exercise)) or mistake:
                rows.append(_row(book, name, owners, evidence))
            else:
                by_chance += len(owners)
    left_out = tag("p", f"Identical files that are left out as chance: {by_chance}.", kind="remark")
    return join([_table(rows, "A comment, or a mistake"), left_out])


def of_a_solution(book: Gradebook) -> Html:
    if not any(each.solution.is_dir() for each in book.assignment.exercises):
        return tag("p", "Not compared: this copy of the course has no solutions.")
    found: dict[tuple[str, str], Owners] = defaultdict(list)
    for exercise, name, source, owners in _files(book):
        if solution := _solution_in(source, name, exercise):
            found[name, solution] += owners
    return _table([_row(book, name, found[name, path], path) for name, path in found], "Solution")


def same_essays(book: Gradebook) -> Html:
    essays = [(members[0].essay, members) for members in book.by_work]
    texts = [(text, members) for text, members in essays if isinstance(text, str)]
    model: set[str] = set()
    if exercise := book.assignment.essay_exercise:
        model = _phrases(written.section(exercise.solution / "README.md", "Model answers"))
    rows = []
    for text, owners in _grouped(texts, written.words):
        if len(shared := _phrases(text) & model) >= COPIED_PHRASES:
            rows.append(_row(book, written.FILE, owners, f"From the model answers: {min(shared)}"))
        elif owners[1:]:
            rows.append(_row(book, written.FILE, owners, shorten(text, 200)))
    return _table(rows, "The same words")


def _phrases(text: str) -> set[str]:
    words = written.words(text).split()
    return {" ".join(words[start : start + PHRASE]) for start in range(len(words) - PHRASE + 1)}


def _row(book: Gradebook, file: str, owners: Owners, evidence: str) -> Html:
    people = [tag("p", names(rows), files(book.copies(rows[0]), [file])) for rows in owners]
    return row(file, join(people), tag("code", evidence))


def _table(rows: list[Html], last_header: str) -> Html:
    return table(["File", "Handed in by", last_header], rows, "identical") or tag("p", "None.")


def _files(book: Gradebook) -> Iterator[tuple[Exercise, str, bytes, Owners]]:
    """Each different content of each answer file, with those who handed it in."""
    for exercise in book.assignment.exercises:
        for name in exercise.answer_files:
            senders = [members for members in book.by_work if name in members[0].answers.work]
            sources = [(members[0].answers.files[name].content, members) for members in senders]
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
    texts = list(exercise.sources.values())
    paths = [*exercise.folder.glob("*.md"), *exercise.solution.rglob("*.py")]
    texts += [path.read_bytes() for path in paths]
    texts += [exercise.starter(name) or b"" for name in exercise.answer_files]
    return written.words(b"\n".join(texts).decode("utf-8", "replace"))


def _own_comment(source: bytes, given: str) -> str:
    own = [line.strip() for line in written.prose(source) if written.words(line) not in given]
    return shorten(max(own, key=len, default=""), 200)

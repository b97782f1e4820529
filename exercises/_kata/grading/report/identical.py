"""Find files that are identical to each other, or to a published solution. There is no score."""

import ast
import contextlib
import io
import re
import tokenize
import warnings
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from exercises._kata.course import Exercise
from exercises._kata.grading.download import written
from exercises._kata.grading.marks import Row
from exercises._kata.source import fingerprint, parsed
from exercises._kata.testing.errors import shorten

# Comments that an editor adds, or that are written for a tool, are the same for everyone.
FOR_A_TOOL = re.compile(r"#!|#.*coding[:=]|#\s*(noqa|(type|pylint|pyright|mypy|ruff|fmt):)")


@dataclass
class SameFile:
    """One content of one answer file, and everyone who handed it in."""

    name: str
    solution: str  # the path of the published solution with this content, if there is one
    comment: str = ""  # the longest that is not the course's; looked for in the second copy
    owners: dict[Hashable, list[Row]] = field(default_factory=dict)  # each one's members


class Copies:
    def __init__(self, exercises: list[Exercise], submissions: list[list[Row]]) -> None:
        self._home = {name: exercise for exercise in exercises for name in exercise.answer_files}
        self._given = {exercise: _given_text(exercise) for exercise in exercises}
        self._files: dict[tuple[str, str], SameFile] = {}
        self._solutions: dict[tuple[str, str], str] = {}
        for name, exercise in self._home.items():
            for path in sorted(exercise.solution.rglob(name)):
                shown = path.relative_to(exercise.root).as_posix()
                self._solutions[name, fingerprint(path.read_bytes())] = shown
        for members in submissions:
            self._add(members)

    def _add(self, members: list[Row]) -> None:
        student, answers = members[0].student, members[0].answers
        # One person's two submissions are not copies of each other.
        owner = student.person if student.is_contested and not student.is_group_work else student
        for name, found in answers.files.items():
            if name in answers.starters:
                continue
            key = name, fingerprint(found.content)
            same = self._files.setdefault(key, SameFile(name, self._solutions.get(key, "")))
            if owner not in same.owners:
                same.owners[owner] = members
                if len(same.owners) == 2:
                    same.comment = _own_comment(found.content, self._given[self._home[name]])

    def of_each_other(self) -> list[SameFile]:
        """Right answers to a short task often match by chance, but their comments do not."""
        return [same for same in self._in_order() if same.comment and not same.solution]

    def of_a_solution(self) -> list[SameFile]:
        return [same for same in self._in_order() if same.solution]

    def without_solution(self) -> list[str]:
        """The answer files whose solution this copy of the course does not have."""
        known = {name for name, _ in self._solutions}
        return [name for name in self._home if name not in known]

    def _in_order(self) -> list[SameFile]:
        names = list(self._home)
        return sorted(self._files.values(), key=lambda same: names.index(same.name))


def _given_text(exercise: Exercise) -> str:
    """All that the course itself wrote: the core, the starter, the lessons and the solutions."""
    files = list(exercise.sources.values())
    paths = [*exercise.folder.glob("*.md"), *exercise.solution.rglob("*.py")]
    files += [path.read_bytes() for path in paths]
    files += [exercise.starter(name) or b"" for name in exercise.answer_files]
    return _words(b"\n".join(files).decode("utf-8", "replace"))


def _own_comment(source: bytes, given: str) -> str:
    lines = [*_comments(source), *_prose(source)]
    own = [line.strip() for line in lines if _words(line) not in given]
    return shorten(max(own, key=len, default=""), 200)


def _comments(source: bytes) -> list[str]:
    lines = io.BytesIO(source.replace(b"\0", b""))  # a null byte crashes Python 3.12's tokenizer
    comments = []
    # A file with a syntax error still gives the comments that come before the error.
    unreadable = (SyntaxError, ValueError, LookupError, tokenize.TokenError)
    with contextlib.suppress(*unreadable), warnings.catch_warnings(action="ignore"):
        for token in tokenize.tokenize(lines.readline):
            if token.type == tokenize.COMMENT and not FOR_A_TOOL.match(token.string):
                comments.append(token.string)
    return comments


def _prose(source: bytes) -> Iterator[str]:
    """The lines of the docstrings and of the written answers, which count as comments."""
    tree = parsed(source)
    for node in ast.walk(tree) if tree else []:
        match node:
            case ast.Expr(ast.Constant(str(text))):
                yield from text.splitlines()
            case ast.Assign([ast.Name(written.VARIABLE)], ast.Constant(str(text))):
                yield from text.splitlines()


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))

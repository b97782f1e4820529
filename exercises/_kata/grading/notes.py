"""Notes: all that may cost a student points, apart from a failing test.

A note is a kind and its facts, and becomes English only when it is shown. The kinds are worded
here, except for those that only one platform has, which are in that platform's module.
"""

import string
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from exercises._kata.text import some


@dataclass(frozen=True)
class Kind:
    """The wording, with each fact's name in braces. `{paths:8}` shows at most 8 of a list."""

    for_teacher: str
    is_private: bool = False  # it may name other people, so no student is shown it

    def __call__(self, **facts: Any) -> "Note":
        return Note(self, facts)


@dataclass(frozen=True)
class Note:
    kind: Kind
    facts: Mapping[str, Any]

    @property
    def for_teacher(self) -> str:
        return _Wording().format(self.kind.for_teacher, **self.facts)

    @property
    def for_student(self) -> str:
        return "" if self.kind.is_private else self.for_teacher


class _Wording(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list):
            return some(value, int(format_spec or 5)) or "nothing"
        return format(value, format_spec)


# Whose work is it?
ADDED_BY_HAND = Kind("not named as {platform} names a submission; check whose it is")
WRAPPED = Kind("found inside {folders}; check the student's name")
NAMESAKE = Kind("another row has the same name; this one is {key}")
SEVERAL_PEOPLE = Kind("check that these are one person's: {places}")
MATCHED_BY_NAME = Kind("matched by name, not by the id {student_id}", is_private=True)
OTHER_NAME = Kind(
    "matched by id, but the download's name is {name}. If that is a group, "
    "add a `group` column to the roster, so that all its members get the mark",
    is_private=True,
)
NAME_NOT_UNIQUE = Kind("not matched to the roster: the name is not unique", is_private=True)
NOT_ON_ROSTER = Kind("matches nobody on the roster", is_private=True)
CONTESTED = Kind("has several submissions: {names:99}. Remove all but one", is_private=True)
ABSENT = Kind("on the roster, but no submission matches", is_private=True)

# What could not be read?
TOO_MANY_ZIPS = Kind("more than {limit} zips, so none was opened")
TOO_MANY_FILES = Kind("only {limit:,} of {count:,} files were searched for answers")
TOO_MANY_CANDIDATES = Kind("over {limit} files may be {name}, and the rest were not read")
UNREADABLE_FILE = Kind("cannot read {path}: {why}")
UNUSUAL_FILE = Kind("{path} {why}")
NESTED_ZIP = Kind("{path} is a zip in a zip, and was not opened")
ARCHIVE = Kind("not opened: {paths}. Unpack it in its place, and grade again")
NOTEBOOK = Kind("a notebook is not graded: {paths}. Save its code as a .py file")

# Which file is the answer?
_CHOOSE = "To choose, name one under `use` in the adjustments, or remove the others"
TIED = Kind("{name} not graded: these differ: {paths:99}. " + _CHOOSE)
PROVISIONAL = Kind("graded {path} provisionally, but these differ: {paths:99}. " + _CHOOSE)
CHOSEN = Kind("the teacher chose {path} as {name}")
ODD_NAME = Kind("graded {path} as {name}, since it defines that answer's functions")
NOT_THE_STARTER = Kind("graded {path}, not the untouched starter {starter}")
IN_SOLUTIONS = Kind("graded {path}; check that it is the student's own work")
EMPTY = Kind("{path} is empty. Ask the student for the file")
WRONG_FILE = Kind("{path} defines none of the starter's functions. Is it the wrong file?")
_ASK = ". Received: {received:8}. Ask the student for the work"
_LOOK = (
    ". Received: {received:8}. "
    "If the work is in another file, save it under the answer's name and grade again"
)
MISSING = Kind("missing: {names:99}" + _ASK)
MISSING_BUT_OTHERS = Kind("missing: {names:99}" + _LOOK)
ONLY_STARTER = Kind("only the starter was handed in: {names:99}" + _ASK)
ONLY_STARTER_BUT_OTHERS = Kind("only the starter was handed in: {names:99}" + _LOOK)
CHANGED_CORE = Kind(
    "{path} was changed, and grading uses the course's own scheduler.py. "
    "If an answer relies on the change, move that code into the answer and grade again"
)

# What became of the mark?
STOPPED = Kind("{exercise}: {why}. If that is an accident, fix {paths} and grade again")
BELOW_ZERO = Kind("the adjustment would take the mark below 0, so it is 0")
_LEFT_OUT = "left out of import.csv: "
UNCLEAR = Kind(_LEFT_OUT + "it is not clear which submission counts", is_private=True)
NOTHING_GRADED = Kind(
    _LEFT_OUT + "nothing was graded. For a mark of 0, add an adjustment of 0 points",
    is_private=True,
)
EXCUSED = Kind(_LEFT_OUT + "the student is excused", is_private=True)
WORTH_NOTHING = Kind(_LEFT_OUT + "the assignment is worth no points", is_private=True)
OUT_OF_REACH = Kind(
    "feedback.zip cannot reach this student; send the file yourself", is_private=True
)

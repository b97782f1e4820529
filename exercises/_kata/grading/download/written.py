"""Read exercise 08's written answers, its prompts and its rubric. No file is ever run."""

import ast
import re
import textwrap
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from exercises._kata.course import Exercise
from exercises._kata.source import parsed

FILE = "checklist.py"
VARIABLE = "EXPLANATIONS"
MOST_CHARACTERS = 8000  # several times what the prompts ask for


class Gap(Enum):
    """Why there is no text to show."""

    NOT_TEXT = f"{VARIABLE} is not one plain string, so read it in the file"
    UNPARSEABLE = f"{FILE} is not valid Python, so read the answers in the file"
    NO_VARIABLE = f"{FILE} has no {VARIABLE}; the answers may be elsewhere in the file"
    NO_FILE = f"No {FILE} was graded"
    UNTOUCHED = f"{VARIABLE} is empty, or still holds the starter's text"


@dataclass(frozen=True)
class Written:
    text: str
    left_out: int  # the number of characters past the limit


@dataclass(frozen=True)
class Prompt:
    number: str
    question: str
    marks: list[str]  # what earns each mark


def written_answer(source: bytes | None, starter: bytes | None) -> Written | Gap:
    text = Gap.NO_FILE if source is None else _explanations(source)
    if isinstance(text, Gap):
        return text
    if not text or text == _explanations(starter or b""):
        return Gap.UNTOUCHED
    return Written(text[:MOST_CHARACTERS], max(0, len(text) - MOST_CHARACTERS))


def _explanations(source: bytes) -> str | Gap:
    tree = parsed(source)
    if tree is None:
        return Gap.UNPARSEABLE
    found: str | Gap = Gap.NO_VARIABLE
    for statement in tree.body:  # as in Python, the last assignment wins
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if name == VARIABLE:
                    found = _plain_text(value)
            case ast.AugAssign(ast.Name(name)) if name == VARIABLE:
                found = Gap.NOT_TEXT
    return found


def _plain_text(value: ast.expr | None) -> str | Gap:
    if isinstance(value, ast.Constant) and isinstance(value.value, str):
        return textwrap.dedent(value.value).strip()
    return Gap.NOT_TEXT


def prompts(exercise: Exercise) -> list[Prompt]:
    """A handout has no solutions, so its prompts come without marks."""
    questions = _section(exercise.folder / "README.md", "In your own words")
    rubric = _section(exercise.solution / "README.md", "Marking rubric")
    marks = {
        number: [cell.strip() for cell in cells.split("|")]
        for number, cells in re.findall(r"^\| *(\d+) *\|(.*)\| *$", rubric, re.M)
    }
    asked = dict(re.findall(r"^(\d+)\. (.*(?:\n +\S.*)*)", questions, re.M))
    return [
        Prompt(number, asked.get(number, ""), marks.get(number, [])) for number in asked | marks
    ]


def _section(page: Path, heading: str) -> str:
    text = page.read_text(encoding="utf-8-sig") if page.is_file() else ""
    return text.partition(f"## {heading}\n")[2].partition("\n## ")[0]

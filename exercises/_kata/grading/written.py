"""Read exercise 08's written answers, its prompts and its rubric. No file is ever run."""

import ast
import contextlib
import functools
import io
import re
import textwrap
import tokenize
import warnings
from collections.abc import Iterator
from enum import Enum
from pathlib import Path

from exercises._kata.course import Exercise
from exercises._kata.source import parsed

FILE = "checklist.py"
VARIABLE = "EXPLANATIONS"
MOST_CHARACTERS = 20_000  # of a sum of strings; a few lines of `text += text` would fill the memory
MOST_PARTS = 100  # statements that are read in a file with a syntax error
UNTOKENIZABLE = (SyntaxError, ValueError, LookupError, tokenize.TokenError)
# Comments that an editor adds, or that are written for a tool, are the same for everyone.
FOR_A_TOOL = re.compile(r"#!|#.*coding[:=]|#\s*(noqa|(type|pylint|pyright|mypy|ruff|fmt):)")


class Gap(Enum):
    """Why there is no text to show."""

    NOT_TEXT = f"{VARIABLE} is built by code, so read it in the file"
    UNPARSEABLE = f"{VARIABLE} is not valid Python, so read the answers in the file"
    NO_VARIABLE = f"{FILE} has no {VARIABLE}; the answers may be elsewhere in the file"
    NO_FILE = f"No {FILE} was graded"
    UNTOUCHED = f"{VARIABLE} is empty, or still holds the starter's text"


NEEDS_READING = (Gap.NOT_TEXT, Gap.UNPARSEABLE)


@functools.lru_cache(1000)  # the marks and each part of the report ask
def written_answer(source: bytes | None, starter: bytes | None) -> str | Gap:
    try:
        text = Gap.NO_FILE if source is None else _explanations(source)
    except RecursionError:  # a thousand strings, joined with +
        return Gap.NOT_TEXT
    is_untouched = isinstance(text, str) and text in ("", _explanations(starter or b""))
    return Gap.UNTOUCHED if is_untouched else text


def _explanations(source: bytes) -> str | Gap:
    statements = _statements(source)
    if statements is None:
        return Gap.UNPARSEABLE
    texts: dict[str, str | None] = {}  # each top-level variable, or None if it is not plain text
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                texts[name] = _text(value, texts)
            case ast.AugAssign(ast.Name(name) as target, operator, value):
                texts[name] = _text(ast.BinOp(target, operator, value), texts)
    if VARIABLE not in texts:
        return Gap.NO_VARIABLE
    text = texts[VARIABLE]
    return Gap.NOT_TEXT if text is None else textwrap.dedent(text).strip()


def _statements(source: bytes) -> list[ast.stmt] | None:
    """The file's statements. If it has a syntax error, only those that set the variable."""
    if tree := parsed(source):
        return tree.body
    statements = []
    for found in list(re.finditer(rb"(?m)^%s\b" % VARIABLE.encode("ascii"), source))[:MOST_PARTS]:
        lines = io.BytesIO(source[found.start() :].replace(b"\0", b""))
        with contextlib.suppress(*UNTOKENIZABLE):
            any(token.type == tokenize.NEWLINE for token in tokenize.tokenize(lines.readline))
        if (tree := parsed(lines.getvalue()[: lines.tell()])) is None:
            return None
        statements += tree.body
    return statements if statements or b"\0" not in source else None  # UTF-16 hides the name


def _text(value: ast.expr | None, texts: dict[str, str | None]) -> str | None:
    """The value of strings that are only added, stripped or dedented. Otherwise None."""
    match value:
        case ast.Constant(str(text)) | ast.JoinedStr([ast.Constant(str(text))]):
            return text
        case ast.Name(name):
            return texts.get(name)
        case ast.BinOp(left, ast.Add(), right):
            first, second = _text(left, texts), _text(right, texts)
            return None if first is None or second is None else (first + second)[:MOST_CHARACTERS]
        case ast.Call(ast.Attribute(inner, "strip" | "lstrip" | "rstrip" as method)):
            whole = _text(inner, texts)
            return whole and str(getattr(whole, method)())
        case ast.Call(ast.Attribute(_, "dedent") | ast.Name("dedent"), [inner]):
            return _text(inner, texts)
    return None


@functools.lru_cache(100)  # every member of a group has the same file
def has_own_words(source: bytes, starter: bytes) -> bool:
    """Whether a comment or a string has a few words that the starter does not."""
    given = words(starter.decode("utf-8", "replace"))
    lines = map(words, prose(source, every_string=True))
    return any(line not in given and len(line) > 12 for line in lines)


def prose(source: bytes, every_string: bool = False) -> Iterator[str]:
    """The lines of a file's comments, docstrings and written answers."""
    lines = io.BytesIO(source.replace(b"\0", b""))  # a null byte crashes Python 3.12's tokenizer
    # A file with a syntax error still gives the comments that come before the error.
    tokens: list[tokenize.TokenInfo] = []
    with contextlib.suppress(*UNTOKENIZABLE), warnings.catch_warnings(action="ignore"):
        tokens += tokenize.tokenize(lines.readline)
    comments = [token.string for token in tokens if token.type == tokenize.COMMENT]
    yield from (comment for comment in comments if not FOR_A_TOOL.match(comment))
    for node in ast.walk(tree) if (tree := parsed(source)) else []:
        match node:
            case ast.Constant(str(text)) if every_string:
                yield from text.splitlines()
            case ast.Expr(ast.Constant(str(text))):
                yield from text.splitlines()
            case ast.Assign([ast.Name(name)], ast.Constant(str(text))) if name == VARIABLE:
                yield from text.splitlines()


def words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def prompts(exercise: Exercise) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Each question, and what earns its marks, by number. A handout has only the questions."""
    questions = section(exercise.folder / "README.md", "In your own words")
    rubric = section(exercise.solution / "README.md", "Marking rubric")
    marks = {
        number: [cell.strip() for cell in cells.split("|")]
        for number, cells in re.findall(r"^\| *(\d+) *\|(.*)\| *$", rubric, re.M)
    }
    return dict(re.findall(r"^(\d+)\. (.*(?:\n +\S.*)*)", questions, re.M)), marks


def section(page: Path, heading: str) -> str:
    text = page.read_text(encoding="utf-8-sig") if page.is_file() else ""
    return text.partition(f"## {heading}\n")[2].partition("\n## ")[0]

"""What an answer may import, and why it did not load."""

import ast
import builtins
import importlib
import importlib.util
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from exercises._kata.running.child import GUARD
from exercises._kata.testing.errors import explain, is_answer, is_outside, shorten

BACKSLASH = (
    'In a string, a backslash starts an escape. Write r"C:\\Users\\me" or "C:/Users/me", or double '
    "each backslash."
)


def forbid_course_imports(refuse: Callable[[str], object]) -> None:
    """Call `refuse` with a sentence if a line of the answer imports the runner or the tests."""
    tests = {"test_scheduler", *(path.stem for path in Path.cwd().glob("test_*.py"))}
    plain_import, import_module = builtins.__import__, importlib.import_module

    def check(name: str, names: Sequence[str] | None) -> None:
        parts = {*name.split("."), *(names or ())}
        is_ours = "_kata" in parts or parts & tests or name.partition(".")[0] == "checks"
        if is_ours and is_answer(sys._getframe(2).f_code.co_filename):
            refuse(f"an answer may not import the runner or the tests, but yours imports {name}")

    def checked_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        check(name, fromlist if name.startswith("exercises") else ())
        return plain_import(name, globals, locals, fromlist, level)

    def checked_import_module(name: str, package: str | None = None) -> ModuleType:
        check(name, ())
        return import_module(name, package)

    builtins.__import__, importlib.import_module = checked_import, checked_import_module


def why_not_loaded(error: BaseException, answer_files: list[str], folder: Path) -> str:
    core = folder.parents[1] / "scheduler.py"
    for path in [core, *(folder / name for name in answer_files)]:
        if path.exists() and (problem := _why_not_compiled(path)):
            return problem

    frames = traceback.extract_tb(error.__traceback__)
    top_level = [frame for frame in frames if frame.name == "<module>"]
    last = top_level[-1] if top_level else None  # the line of the file that was being loaded
    if last and Path(last.filename) == core:
        cause = shorten(traceback.format_exception_only(error)[-1].strip())
        return f"scheduler.py, line {last.lineno}: {cause}"
    if isinstance(error, ModuleNotFoundError):
        return (
            f"{explain(error)}\nAn answer may import the standard library, scheduler, "
            f"and its own files: {', '.join(answer_files)}."
        )
    message = f"while loading: {explain(error)}"
    if last and is_answer(last.filename) and _may_be_a_demo(Path(last.filename), last.lineno or 0):
        line = f"{Path(last.filename).name}, line {last.lineno}: {shorten(last.line or '')}"
        message += f"\nIt started from {line}\n{GUARD}"
    return message


def is_the_tests_fault(error: BaseException, answer_files: list[str]) -> bool:
    paths = [Path(name) for name in answer_files]
    return is_outside(error) and all(p.exists() and not _why_not_compiled(p) for p in paths)


def _why_not_compiled(path: Path) -> str:
    source = path.read_bytes()
    try:
        compile(source, path.name, "exec")
    except (SyntaxError, ValueError) as cause:
        if not (isinstance(cause, SyntaxError) and cause.lineno and _is_readable(source)):
            return f"Python cannot read {path.name}: {cause}. Save it as UTF-8, not UTF-16 or ANSI."
        text = importlib.util.decode_source(source).split("\n")[cause.lineno - 1 : cause.lineno]
        line = shorten("".join(text).rstrip())
        problem = f"{path.name}, line {cause.lineno}: {type(cause).__name__}: {cause.msg}"
        # Python has no error of its own for a bad escape, so its words are all there is.
        if "unicodeescape" in cause.msg or ("unterminated" in cause.msg and "\\" in line):
            problem += f". {BACKSLASH}"
        return f"{problem}\n{line}".rstrip()
    return ""


def _is_readable(source: bytes) -> bool:
    try:
        return "\0" not in importlib.util.decode_source(source)
    except (SyntaxError, UnicodeError):
        return False


def _may_be_a_demo(path: Path, line: int) -> bool:
    """An import or a definition is needed where it stands, so no guard would help."""
    needed = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    statements = ast.parse(path.read_bytes()).body
    reaching = [each for each in statements if (each.end_lineno or 0) >= line]
    return bool(reaching) and not isinstance(reaching[0], needed)

"""Put a failure into words, and keep its cause and its broken rule as fields."""

import ast
import errno
import functools
import linecache
import re
import textwrap
import traceback
import unittest
from pathlib import Path
from types import ModuleType

from exercises._kata.results import Cause as Cause  # exercises import it from here

NOT_STARTED = "not started"
OUT_OF_MEMORY = "your code ran out of memory"
MUST_RETURN = "This input is valid, so the call must return a result."
SHORTAGES = (errno.ENOMEM, errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOSPC)
NO_ROOM = "can't start new thread|failed to map segment"
PRINTERS = {"print", "pprint", "pprint.pprint", "pprint.pp", "sys.stdout.write", "sys.stderr.write"}


class Failure(AssertionError):
    """A test's verdict: the message for the learner, and the facts for the runner."""

    __module__ = "builtins"  # so that plain unittest prints "Failure:", without this module's name
    call_number = 0  # which `Call` of the task failed, if one did. `replay` records that one.
    expected = ""  # the right result, as text, if there is only one
    is_outside = False  # it comes from an error that the answer's code did not raise

    def __init__(
        self, message: str, *, cause: Cause = Cause.WRONG, rule: str = "", example: str = ""
    ) -> None:
        super().__init__(message)
        self.cause = cause
        self.rule = rule  # the same sentence for everyone who breaks this rule
        self.example = example  # the input that shows it

    def with_note(self, note: str) -> "Failure":
        failure = Failure(f"{self}{note}")
        vars(failure).update(vars(self))
        return failure


class Broken(str):
    """How a rule was broken in one case, such as "'b' is there twice", with the general rule."""

    rule: str
    expected: str  # the right result, if there is only one
    clue: str  # the mistake that probably caused it
    command: str  # shows the right result being worked out

    def __new__(
        cls, text: str, rule: str, *, expected: str = "", clue: str = "", command: str = ""
    ) -> "Broken":
        broken = super().__new__(cls, text)
        broken.rule, broken.expected, broken.clue, broken.command = rule, expected, clue, command
        return broken


def report(
    lines: list[str], rule: str, *, example: str = "", cause: Cause = Cause.WRONG
) -> Failure:
    """Show what happened, and then the rule. A rule that names ids or values must be a Broken."""
    broken = rule if isinstance(rule, Broken) else Broken(rule, rule)
    shown = list(lines)
    if broken.expected:
        shown.append(f"expected: {shorten(broken.expected)}")
    shown.append(wrapped(f"rule:     {broken}"))
    if broken.clue:
        shown.append(wrapped(f"clue:     {broken.clue}"))
    if broken.command:
        shown.append(f"see it:   {broken.command}")  # on one line, so that it can be pasted
    return Failure("\n".join(shown), cause=cause, rule=broken.rule, example=example)


def with_clue(rule: str, clue: str) -> Broken:
    """The same rule with a clue. Give a clue only if the test has evidence for it."""
    old = rule if isinstance(rule, Broken) else Broken(rule, rule)
    return Broken(old, old.rule, expected=old.expected, clue=clue, command=old.command)


def wrapped(line: str) -> str:
    return textwrap.fill(line, 100, subsequent_indent=" " * 10)


def cause_of(error: BaseException | None) -> Cause:
    if isinstance(error, NotImplementedError):
        return Cause.NOT_STARTED
    if isinstance(error, MemoryError):
        return Cause.OUT_OF_MEMORY
    if isinstance(error, OSError) and error.errno in SHORTAGES:
        return Cause.MACHINE
    # Python has no errors of its own for these two, so their words are all there is.
    if type(error) in (RuntimeError, ImportError) and re.search(NO_ROOM, str(error)):
        return Cause.MACHINE
    return Cause.UNDEFINED_NAME if type(error) is NameError else Cause.WRONG


def as_failure(error: BaseException) -> Failure:
    if isinstance(error, Failure):
        return error
    failure = Failure(explain(error), cause=cause_of(error))
    failure.is_outside = is_outside(error) and not isinstance(error, AssertionError)
    return failure


def is_outside(error: BaseException) -> bool:
    """False if the answer raised it, or lacks a name. Otherwise the test itself may be wrong."""
    module = getattr(error, "obj", None)
    file = module.__file__ if isinstance(module, ModuleType) else getattr(error, "path", None)
    return not place_of(error) and not is_answer(str(file))


def explain(error: BaseException) -> str:
    place = place_of(error)
    if isinstance(error, NotImplementedError):
        return f"{NOT_STARTED}{place}{_below_the_raise(error)}"
    if isinstance(error, AssertionError) and not place:
        return str(error)  # a test's own verdict
    if isinstance(error, SystemExit):
        return f"your code called exit(){place}; return or raise instead"
    if isinstance(error, unittest.SkipTest):
        return f"your code raised SkipTest{place}; a skipped test does not pass"
    if isinstance(error, MemoryError):
        return f"{OUT_OF_MEMORY}{place}; look for a list that never stops growing"
    if isinstance(error, AttributeError) and isinstance(error.obj, ModuleType) and not place:
        file = Path(error.obj.__file__ or error.obj.__name__).name
        return f"{file} has no {error.name!r}; keep the names that the starter has"
    text = traceback.format_exception_only(error)[-1].strip()
    return shorten(text.removeprefix("scheduler.")) + place + _missing_self(error)


def shorten(text: str, limit: int = 300) -> str:
    return text if len(text) <= limit else text[:limit] + " ..."


@functools.cache
def is_answer(file: str) -> bool:
    """An answer lies in a numbered folder, and is not one of the course's own files there."""
    path = Path(file)
    numbered = re.match(r"\d+_", path.parent.name)
    return bool(numbered) and not path.name.startswith(("test_", "given_"))


def syntax_of(file: str) -> ast.Module:
    return ast.parse("".join(linecache.getlines(file)))


def failed_print(error: BaseException) -> str:
    """The place, such as "fifo.py, line 7", of the answer's print call that raised, or ""."""
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        if not is_answer(file):
            continue
        for node in ast.walk(syntax_of(file)):
            if not isinstance(node, ast.Call) or ast.unparse(node.func) not in PRINTERS:
                continue
            if node.lineno <= line <= (node.end_lineno or node.lineno):
                return f"{Path(file).name}, line {node.lineno}"
    return ""


def _below_the_raise(error: BaseException) -> str:
    """Advice, if the line that raised the error has more code under it in the same block."""
    for frame in traceback.extract_tb(error.__traceback__)[-1:]:
        if not is_answer(frame.filename):
            break
        for node in ast.walk(syntax_of(frame.filename)):
            body = getattr(node, "body", None)
            match body:
                case [*rest, ast.Expr(ast.Yield())]:  # a generator's starter needs this yield
                    body = rest
            for statement in body[:-1] if isinstance(body, list) else []:
                if isinstance(statement, ast.Raise) and statement.lineno == frame.lineno:
                    return (
                        f"\nThe code below line {frame.lineno} never runs, because `raise` ends "
                        f"the function. Delete this line: {frame.line}"
                    )
    return ""


def _missing_self(error: BaseException) -> str:
    """Advice, if a method used a plain name where it needed `self.name`."""
    if isinstance(error, NameError) and (found := re.search(r"'(\w+)'", str(error))):
        for frame, _ in list(traceback.walk_tb(error.__traceback__))[-1:]:
            if "self" in frame.f_locals and found[1] in dir(frame.f_locals["self"]):
                return f"; the object has self.{found[1]}, but `self.` is missing here"
    if isinstance(error, AttributeError):
        code = getattr(type(error.obj).__init__, "__code__", None)
        if code and is_answer(code.co_filename) and error.name in code.co_varnames:
            return f"; __init__ has a local variable {error.name}, but self.{error.name} is not set"
    return ""


def place_of(error: BaseException) -> str:
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        code = frame.f_code
        if is_answer(code.co_filename):
            # Only some versions of Python give a comprehension a name of its own.
            names = [name for name in code.co_qualname.split(".") if not name.startswith("<")]
            function = names[-1] if names else "<module>"
            return f" ({Path(code.co_filename).name}, line {line}, in {function})"
    return ""

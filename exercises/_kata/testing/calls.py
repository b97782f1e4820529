"""Call an answer, and fail with the call, what came back and the rule it broke."""

import contextlib
import functools
import re
import sys
from collections.abc import Callable, Mapping
from types import CodeType
from typing import Any, NoReturn, TypeVar

from exercises._kata.testing.errors import (
    MUST_RETURN,
    Broken,
    Failure,
    cause_of,
    explain,
    failed_print,
    report,
    shorten,
    with_clue,
)
from exercises._kata.testing.oddities import comments_on
from exercises._kata.testing.slips import clue_for, clue_for_no_result
from exercises._kata.testing.streams import spare_streams
from exercises._kata.testing.variants import fresh_copy

Error = TypeVar("Error", bound=BaseException)

TOO_DEEP = "Your recursion never ends, or goes past Python's limit of about 1,000 nested calls."
ADDRESS = re.compile(r" at 0x\w+")

# Told the text of each call as it starts, so that the runner can show one that never ends.
listeners: list[Callable[[str], None]] = []

# The names a Typed argument may use. A failure shows the definitions that its call needs.
DEFINITIONS = {
    "Task": "from scheduler import Task",
    "MappingProxyType": "from types import MappingProxyType",
    "defaultdict": "from collections import defaultdict",
    "ChainMap": "from collections import ChainMap",
    "IntEnum": "from enum import IntEnum",
    "StrSubclass": "StrSubclass = type('StrSubclass', (str,), {})",
    "UnhashableStr": "UnhashableStr = type('UnhashableStr', (str,), {'__hash__': None})",
    "ListSubclass": "ListSubclass = type('ListSubclass', (list,), {})",
    "TupleSubclass": "TupleSubclass = type('TupleSubclass', (tuple,), {})",
    "SetSubclass": "SetSubclass = type('SetSubclass', (set,), {})",
    "WithListKey": """from collections import UserDict
class WithListKey(UserDict):  # has one more key, [], which cannot be hashed
    def __iter__(self): return iter([*self.data, []])
    def __len__(self): return len(self.data) + 1
    def __getitem__(self, key): return 0 if key == [] else self.data[key]
""",
}


class Typed(str):
    """An argument as source text, for values whose repr is too long or cannot be pasted."""


class CallFailure(Failure):
    __module__ = "builtins"

    def __init__(self, message: str, call: "Call", **fields: Any) -> None:
        super().__init__(message, **fields)
        self.call = call


class Call:
    """One call to an answer, made at once. The methods judge what came back."""

    count = 0  # how many calls this task has made
    # Each call is made inside `around(its number)`. `replay` replaces this, to record one call.
    around: Callable[[int], contextlib.AbstractContextManager[object]] = contextlib.nullcontext

    def __init__(self, function: Callable[..., Any], *args: Any, **options: Any) -> None:
        self.function, self.options = function, options
        self._sources = [_source(arg) for arg in args]
        self.args = [evaluate(arg) if isinstance(arg, Typed) else arg for arg in args]
        texts = [*self._sources, *(f"{name}={value!r}" for name, value in options.items())]
        self._arguments = f"({', '.join(texts)})"
        self.text = getattr(function, "__name__", "function") + self._arguments
        self.error: BaseException | None = None
        self._value = None
        self.number = Call.count = Call.count + 1
        for listener in listeners:
            listener(self.text)
        try:
            with Call.around(self.number):
                self._value = function(*self.args, **options)
        except (NotImplementedError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            self.error, self._traceback = error, error.__traceback__
        self.returned = _plain(self._value)  # as text, because the test may go on to change it

    def given(self, place: int = 0) -> Any:
        """A fresh copy of an argument, as it was before the answer could change it."""
        return evaluate(self._sources[place])

    @property
    def result(self) -> Any:
        """What came back. Reading it fails the test if the call raised."""
        if isinstance(self.error, RecursionError):
            rule = "Stay within the recursion limit, without raising it. Deep input needs a loop."
            self.fail(with_clue(rule, TOO_DEEP))
        if isinstance(self.error, StopIteration):
            self.fail(with_clue(MUST_RETURN, "next() raises StopIteration when it finds no item."))
        self.require(self.error is None, MUST_RETURN)
        return self._value

    def expect(self, expected: object, rule: str) -> None:
        if not same(self.result, expected):
            self.fail(rule, expected=shown(expected))

    def not_refused(self, kind: type[BaseException], rule: str) -> None:
        """Fail if valid input was refused with this kind of error. The rule says why it's valid."""
        self.require(not isinstance(self.error, kind), rule)

    def refused(self, kind: type[Error], rule: str) -> Error:
        if not isinstance(self.error, kind):
            if _is_about_a_huge_int(self.error):
                clue = "In an error message, show the value's type instead: type(value).__name__."
                rule = with_clue("Do not turn unchecked input into text: it may be huge.", clue)
            if isinstance(self.error, RecursionError):
                rule = with_clue(rule, TOO_DEEP)
            self.fail(rule, expected=f"raise {kind.__name__}")
        return self.error

    def require(self, holds: object, rule: str) -> None:
        if not holds:
            self.fail(rule)

    def check(self, broken_rule: str | None) -> None:
        """Fail if a checker named a broken rule."""
        if broken_rule:
            self.fail(broken_rule)

    def kept_input(self) -> None:
        for source, arg in zip(self._sources, self.args, strict=True):
            if not _unchanged(arg, source):
                rule = "The caller's input must not change"
                self.fail(Broken(f"{rule}, but afterwards it is {shown(arg)}", f"{rule}."))

    def fail(self, rule: str, expected: str = "") -> NoReturn:
        raise self.failure(rule, expected)

    def failure(self, rule: str, expected: str = "") -> CallFailure:
        if self.error:
            self.error.__traceback__ = self._traceback  # assertRaises removes it
        if self.error and _is_about_a_huge_int(self.error) and (place := failed_print(self.error)):
            rule = Broken(
                f"Your print ({place}) crashed, because this input holds an int that is too long "
                "to print. Remove that print, and check again.",
                "A print must not show unchecked input, which may hold an int too long to print.",
            )
        is_empty = not self.returned.strip("[](){}, ")
        if (self.error or is_empty) and not getattr(rule, "clue", ""):
            clue = clue_for(self.error) if self.error else clue_for_no_result(self.function)
            rule = with_clue(rule, clue)
        setup = [code for name, code in DEFINITIONS.items() if re.search(rf"\b{name}\(", self.text)]
        example = "\n".join([*setup, self.text])
        lines = ["This call:", example, *comments_on(self.text), self._outcome()]
        if expected:
            lines.append(f"expected: {expected}")
        failure = report(lines, rule, example=example, cause=cause_of(self.error))
        error = CallFailure(str(failure), self, **vars(failure))
        error.call_number, error.expected = self.number, expected or getattr(rule, "expected", "")
        return error

    def note_on_history(self) -> str:
        """Say so if the call, pasted into a new Python, would not do what it did here."""
        with contextlib.suppress(Exception), spare_streams():
            module = sys.modules[self.function.__module__]
            function = getattr(fresh_copy(module), self.function.__name__)
            value = eval("function" + self._arguments, _names() | {"function": function})
            if isinstance(value, list | tuple | dict) and _plain(value) != self.returned:
                return (
                    f"\nnote:     As a first call, this returns {shown(value)}"
                    "\n          Does a global or a default argument keep something between calls?"
                )
        return ""

    def _outcome(self) -> str:
        if self.error is not None:
            return f"raised:   {explain(self.error)}"
        now = _plain(self._value)
        later = f"\nlater:    {shorten(now)}" if now != self.returned else ""
        return f"returned: {shorten(self.returned)}{later}"


def same(found: Any, expected: Any) -> bool:
    """Equal, and of the expected types throughout: a tuple is not a list, nor 1.0 an int."""
    if type(found) is type(expected) is str:  # most values are ids, and the tests below are slow
        return found == expected
    if isinstance(expected, Mapping):
        if not isinstance(found, Mapping) or set(found) != set(expected):
            return False
        return all(same(found[key], expected[key]) for key in expected)
    if not isinstance(found, type(expected)):
        return False
    if isinstance(expected, list | tuple):
        return len(found) == len(expected) and all(map(same, found, expected))
    return bool(found == expected)


def shown(value: object, limit: int = 300) -> str:
    try:
        return shorten(repr(value), limit)
    except Exception:  # a huge int, very deep nesting, or a faulty __repr__
        return f"<{type(value).__name__} that cannot be shown>"


def evaluate(source: str) -> Any:
    return eval(compiled(source), _names())


@functools.cache
def compiled(source: str) -> CodeType:
    return compile(source.strip(), "<string>", "eval")


@functools.cache
def _names() -> dict[str, Any]:
    names: dict[str, Any] = {}
    exec("\n".join(DEFINITIONS.values()), names)
    return names


def _is_about_a_huge_int(error: BaseException | None) -> bool:
    # Python raises a plain ValueError, so only its words tell.
    return "integer string conversion" in shown(error)


def _plain(value: object) -> str:
    """The whole repr, without addresses, which differ on every call."""
    return ADDRESS.sub("", shown(value, sys.maxsize))


def _source(arg: object) -> str:
    """Source text for an argument, with a line for each item if it is long."""
    if isinstance(arg, Typed):
        return arg
    if type(arg) is list:
        opening, items, closing = "[", list(map(repr, arg)), "]"
    elif type(arg) is dict:
        opening, items, closing = "{", [f"{key!r}: {item!r}" for key, item in arg.items()], "}"
    else:
        return repr(arg)
    one_line = opening + ", ".join(items) + closing
    if len(one_line) <= 70:
        return one_line
    return opening + "\n    " + ",\n    ".join(items) + ",\n" + closing


def _unchanged(arg: object, source: str) -> bool:
    if isinstance(source, Typed):
        return _plain(evaluate(source)) == _plain(arg)
    try:
        return _source(arg) == source
    except Exception:  # it could be shown before the call
        return False

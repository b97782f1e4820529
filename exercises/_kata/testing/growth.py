"""Watch an answer work: count its steps at two sizes, or see which functions it calls."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import Any

from exercises._kata.testing.errors import explain

SMALL, LARGE = 100, 800
ALLOWED = 18  # eight times the tasks: a heap takes 8 to 11 times the steps, a scan over 30


def _counted(base: type) -> Any:
    """A subclass whose comparisons are lines of Python, so they count even inside C code."""

    def method(name: str) -> Callable[..., Any]:
        original = getattr(base, name)
        return lambda *args: original(*args)

    names = ["__lt__", "__le__", "__gt__", "__ge__", "__eq__", "__ne__", "__hash__"]
    return type(base.__name__, (base,), {name: method(name) for name in names})


CountedStr, CountedInt = _counted(str), _counted(int)


class _OverBudget(BaseException):
    """Not an Exception, so that an answer's `except Exception` does not swallow it."""


def near_linear(
    function: Callable[[Any], object], make_input: Callable[[int], object], shape: str, advice: str
) -> None:
    """Fail unless the steps grow about as the size does. `make_input` takes a size."""
    try:
        small = _steps(function, make_input(SMALL), budget=float("inf"))
        _steps(function, make_input(LARGE), budget=small * ALLOWED)
    except _OverBudget:
        raise AssertionError(
            f"On {shape}, {function.__name__} took {small:,} steps for {SMALL} tasks, and was\n"
            f"stopped at {ALLOWED} times as many for {LARGE}. Near-linear work grows 8 to 11 times."
            f"\n{advice}"
        ) from None
    except NotImplementedError:
        raise
    except Exception as error:
        raise AssertionError(f"On {shape}, {function.__name__} raised {explain(error)}") from None


def _steps(function: Callable[[Any], object], argument: object, budget: float) -> int:
    steps = 0

    def count(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal steps
        steps += event == "line"
        if steps > budget:
            raise _OverBudget
        return count

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        function(argument)
    finally:
        sys.settrace(previous)
    if steps > budget:  # a bare `except:` swallowed the signal
        raise _OverBudget
    return steps


@contextlib.contextmanager
def returns_seen() -> Iterator[list[tuple[CodeType, Any]]]:
    """Collect (code, value) for every Python function that returns inside the block."""
    seen: list[tuple[CodeType, Any]] = []

    def note(frame: FrameType, event: str, value: object) -> None:
        if event == "return":
            seen.append((frame.f_code, value))

    previous = sys.getprofile()
    sys.setprofile(note)
    try:
        yield seen
    finally:
        sys.setprofile(previous)

"""Watch an answer work: count its steps at two sizes, or see which functions it calls."""

import contextlib
import functools
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from exercises._kata.testing.errors import explain, is_answer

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
    small: Counter[str] = Counter()
    large: Counter[str] = Counter()
    try:
        _count_steps(function, make_input(SMALL), small, budget=float("inf"))
        _count_steps(function, make_input(LARGE), large, budget=small.total() * ALLOWED)
    except _OverBudget:
        [(busiest, _)] = large.most_common(1)
        raise AssertionError(
            f"On {shape}, {function.__name__} took {small.total():,} steps at size {SMALL},\n"
            f"and was stopped at {ALLOWED} times as many at size {LARGE}. Near-linear work grows "
            f"8 to 11 times.\nMost steps came from {busiest}.\n{advice}"
        ) from None
    except NotImplementedError:
        raise
    except Exception as error:
        raise AssertionError(f"On {shape}, {function.__name__} raised {explain(error)}") from None


def _count_steps(
    function: Callable[[Any], object], argument: object, tally: Counter[str], budget: float
) -> None:
    """Charge each step to the line of the answer that ran last."""
    steps = 0
    place = function.__name__

    def count(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal steps, place
        if event == "line":
            if name := _answer_name(frame.f_code.co_filename):
                place = f"{name}, line {frame.f_lineno}"
            tally[place] += 1
            steps += 1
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


@functools.cache
def _answer_name(file: str) -> str:
    return Path(file).name if is_answer(file) else ""


@contextlib.contextmanager
def returns_seen(
    listener: Callable[[CodeType, Any], None] = lambda code, value: None,
) -> Iterator[list[tuple[CodeType, Any]]]:
    """Collect (code, value) for every Python function that returns inside the block."""
    seen: list[tuple[CodeType, Any]] = []

    def note(frame: FrameType, event: str, value: object) -> None:
        if event == "return":
            seen.append((frame.f_code, value))
            listener(frame.f_code, value)

    previous = sys.getprofile()
    sys.setprofile(note)
    try:
        yield seen
    finally:
        sys.setprofile(previous)

"""Watch an answer work: count its steps at two sizes, or see which functions it calls."""

import contextlib
import functools
import math
import sys
import threading
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from exercises._kata.testing import builtin_work
from exercises._kata.testing.calls import Call, listeners
from exercises._kata.testing.errors import (
    MUST_RETURN,
    Cause,
    Failure,
    cause_of,
    explain,
    is_answer,
    place_of,
)
from exercises._kata.testing.streams import spare_streams

SMALL, FACTOR = 50, 8
ALLOWED = 18  # eight times the tasks: a heap takes 8 to 11 times the steps, a scan over 30
ENDLESS = 1_000_000  # steps; far more than any right answer takes on two or three tasks

Tally = defaultdict[tuple[str, int], int]  # steps, by the file and line of the answer


def _counted(base: type) -> Any:
    """A subclass whose comparisons are lines of Python, so they count even inside C code."""

    def method(name: str) -> Callable[..., Any]:
        original = getattr(base, name)
        return lambda *args: original(*args)

    names = ["__lt__", "__le__", "__gt__", "__ge__", "__eq__", "__ne__", "__hash__"]
    return type(base.__name__, (base,), {name: method(name) for name in names})


CountedStr, CountedInt = _counted(str), _counted(int)
_GLOBALS = globals()  # those of their methods. Reading a frame's code would call the audit hook.


class OverBudget(BaseException):
    """Not an Exception, so that an answer's `except Exception` does not swallow it."""


def near_linear(
    function: Callable[[Any], object],
    make_input: Callable[[int], object],
    shape: str,
    advice: str | Callable[[str, int], str],
    size: int = SMALL,
) -> None:
    """Fail unless the steps grow about as the size does. `make_input` takes a size.

    `advice` may be a function of the file and the line that took the most steps. A larger first
    `size` finds a cheap scan behind costly work for each task.
    """
    name, large = function.__name__, size * FACTOR
    for listener in listeners:
        listener(f"{name}(...)  # on {shape}, at size {size} and then {large}")
    try:
        small, is_slow = growth(function, make_input, size)
    except NotImplementedError:
        raise
    except Exception as error:
        message = f"On {shape}, {name} raised {explain(error)}"
        raise Failure(message, cause=cause_of(error), rule=MUST_RETURN, example=shape) from None
    if is_slow:
        tally: Tally = defaultdict(int)  # only now, because it makes counting slower by half
        with contextlib.suppress(OverBudget, Exception):
            count_work(functools.partial(function, make_input(large)), small * ALLOWED, tally)
        file, line = max(tally, key=lambda place: tally[place])
        busiest = f"{file}, line {line}" if file else name
        advice = advice(file, line) if callable(advice) else advice
        raise Failure(
            f"On {shape}, {name} took {small:,} steps at size {size}.\n"
            f"At size {large} it took over {ALLOWED} times as many, so it was stopped.\n"
            "Work that grows about as fast as the input would take 8 to 11 times as many.\n"
            f"Most steps came from {busiest}.\n{advice}".rstrip(),
            rule="The work must grow about as the input does.",
            example=shape,
        )


def growth(
    function: Callable[[Any], object],
    make_input: Callable[[int], object],
    size: int = SMALL,
    *,
    lines_only: bool = False,
) -> tuple[int, bool]:
    """The steps at this size, and whether the larger size takes over ALLOWED times as many."""
    count = count_steps if lines_only else count_work
    small = count(functools.partial(function, make_input(size)))
    try:
        count(functools.partial(function, make_input(size * FACTOR)), small * ALLOWED)
    except OverBudget:
        return small, True
    return small, False


def hides_a_loop(
    function: Callable[[Any], object], make_input: Callable[[int], object], size: int
) -> bool:
    """For a slow function: its lines alone grow slowly enough, so the work is inside one."""
    with contextlib.suppress(Exception):
        _, is_slow = growth(function, make_input, size, lines_only=True)
        return not is_slow
    return False


def count_work(
    work: Callable[[], object],
    budget: float = math.inf,
    tally: Tally | None = None,
    *,
    in_new_threads: bool = False,
) -> int:
    """As `count_steps`, with a step more for each item that a built-in operation goes through."""
    with builtin_work.counted():
        return count_steps(work, budget, tally, in_new_threads=in_new_threads)


def bounded_call(function: Callable[[Any], object], tiny_input: object) -> Call:
    """Make a Call, but fail at once on an endless loop, without waiting for the time limit."""
    if sys.gettrace():  # a debugger is watching, and counting would switch it off
        return Call(function, tiny_input)
    started: list[str] = []
    finished: list[Call] = []
    listeners.append(started.append)
    try:
        count_steps(lambda: finished.append(Call(function, tiny_input)), ENDLESS)
    except OverBudget as error:
        rule = f"your code was still running after {ENDLESS:,} steps"
        message = f"{rule}{place_of(error)}\nLook for a loop that never ends in this call:"
        failure = Failure(
            f"{message}\n{started[0]}", cause=Cause.ENDLESS, rule=rule, example=started[0]
        )
        failure.call_number = Call.count
        raise failure from None
    finally:
        listeners.remove(started.append)
    return finished[0]


def count_steps(
    work: Callable[[], object],
    budget: float = math.inf,
    tally: Tally | None = None,
    *,
    in_new_threads: bool = False,
) -> int:
    """Count the lines of Python that the work runs. Charge each to the answer's latest line.

    With `in_new_threads`, watch the threads that the work starts, and count only the answer's
    own lines: how many lines the threading library runs depends on luck.
    """
    place = ("", 0)
    meter = builtin_work.METER
    steps = charged = meter.items = 0

    def on_call(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal steps
        if frame.f_globals is _GLOBALS:  # a comparison is one line, so it need not be traced
            steps += 1
            if steps > budget:
                raise OverBudget
            return None
        if frame.f_globals is builtin_work.GLOBALS:
            return None
        if in_new_threads and not _answer_name(frame.f_code.co_filename):
            return None
        return on_line

    def on_line(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal steps, charged, place
        if event == "line":
            steps += meter.items
            meter.items = 0
            if tally is not None and (file := _answer_name(frame.f_code.co_filename)):
                tally[place] += steps - charged
                place, charged = (file, frame.f_lineno), steps
            steps += 1
            if steps > budget:
                raise OverBudget
        elif event == "return" and tally is not None:  # the rest is the calling line's work
            tally[place] += steps + meter.items - charged
            place, charged = _caller(frame) or place, steps + meter.items
        return on_line

    tracing = threading if in_new_threads else sys
    previous = tracing.gettrace()
    tracing.settrace(on_call)
    try:
        work()
    finally:
        tracing.settrace(previous)
        steps += meter.items
        if tally is not None:
            tally[place] += steps - charged
    if steps > budget:  # a bare `except:` swallowed the signal
        raise OverBudget
    return steps


def probe(function: Callable[..., Any], *args: object) -> Any:
    """Call an answer quietly, to test a guess. Return None if it raises, or does not end soon."""
    results = []
    with spare_streams(), contextlib.suppress(Exception, SystemExit, OverBudget):
        count_steps(lambda: results.append(function(*args)), budget=20_000)
    return results[0] if results else None


def _caller(frame: FrameType) -> tuple[str, int] | None:
    """The line of the answer that this frame returns to."""
    stack = traceback.walk_stack(frame.f_back) if frame.f_back else []
    places = ((_answer_name(each.f_code.co_filename), line) for each, line in stack)
    return next((place for place in places if place[0]), None)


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

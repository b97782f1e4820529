"""For the tests: let two threads use one pool, and hold them at each line of the answer in turn."""

import itertools
import sys
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import variable_pool

from exercises._kata.testing.calls import listeners, shown
from exercises._kata.testing.errors import cause_of, explain, is_answer, report, wrapped
from exercises._kata.testing.threads import Interleaver, Racer, watched_mutexes
from exercises._kata.testing.variants import fresh_copy

ATOMIC = "To other threads, a whole update happens at once, and so does a whole render."
FILLED = "pool.update('session', {'a': 0, 'b': 0}); pool.update('system', {'c': 0})"
INTERLEAVER = Interleaver()


def _run(source: str, pool: object) -> object:
    """The tests give their actions as code, so that a failure can show the very same code."""
    return [eval(part, {"pool": pool}) for part in source.split(";")][-1]


def _watched_module() -> ModuleType:
    with watched_mutexes():  # the module or the class may own the lock
        return fresh_copy(variable_pool)


def _announce(first: str, second: str) -> None:
    for listener in listeners:
        listener(f"{first}\n# and, on another thread:\n{second}")


def _judge(story: list[str], outcomes: list[Any], allowed: list[Any]) -> None:
    """One of the outcomes has the values that were read, and those must be allowed."""
    example = "\n".join(line.strip() for line in story if line.startswith(" "))
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            lines = [*story, wrapped(f"raised:   {explain(outcome)}")]
            raise report(lines, ATOMIC, example=example, cause=cause_of(outcome))
    seen = next((outcome for outcome in outcomes if isinstance(outcome, list | dict | str)), None)
    if seen not in allowed:
        lines = [f"returned: {shown(seen)}", f"expected: {' or '.join(map(repr, allowed))}"]
        raise report([*story, *lines], ATOMIC, example=example)


def check_race(held: str, rival: str, allowed: list[Any], afterwards: str = "") -> None:
    """Hold one action at each of its lines in turn, while its rival runs.

    One of the three actions reads from the pool. `allowed` has each thing that it may return.
    """
    _announce(held, rival)
    module = _watched_module()
    for lines in itertools.count():
        with watched_mutexes():
            pool = module.VariablePool()
            _run(FILLED, pool)
        actions = partial(_run, held, pool), partial(_run, rival, pool)
        place, *outcomes = INTERLEAVER.race(*actions, lines)
        if not place:
            return
        story = [
            "In a pool where session.a, session.b and system.c are 0, one thread ran",
            f"    {held}",
            f"and was held at {place}, while another thread ran",
            f"    {rival}",
        ]
        if afterwards:
            story += ["Afterwards, the test ran", f"    {afterwards}"]
            reader = Racer(partial(_run, afterwards, pool))
            reader.start()
            outcomes.insert(0, reader.finish())
        _judge(story, outcomes, allowed)


class _Held(Racer):
    """A thread that stops after so many lines of the answer, until it is told to go on."""

    def __init__(self, work: Callable[[], object], lines: int) -> None:
        super().__init__(work)
        self.place = ""  # where it stopped, if it did
        self._lines = lines
        self._gate = threading.Lock()
        self._gate.acquire()

    def run(self) -> None:
        sys.settrace(self._trace)
        super().run()

    def go_on(self) -> None:
        if self.place:
            self.halted.clear()
        self._gate.release()

    def _trace(self, frame: FrameType, event: str, arg: object) -> Any:
        if not is_answer(frame.f_code.co_filename):
            return None
        if event == "line":
            if self._lines == 0:
                self.place = f"{Path(frame.f_code.co_filename).name}, line {frame.f_lineno}"
                self.halted.set()
                self._gate.acquire()
            self._lines -= 1
        return self._trace


def check_first_use(first: str, second: str, allowed: list[Any]) -> None:
    """Hold two threads in a pool that nobody has used, and then let the first one go on.

    If a pool makes its lock at the first use, each thread makes its own. One hold cannot show that.
    """
    _announce(first, second)
    module = _watched_module()
    patience = 1.0
    for first_lines in range(10):  # a lock is made near the start, or it is of no use
        for second_lines in range(60):
            with watched_mutexes():
                pool = module.VariablePool()
            one = _Held(partial(_run, first, pool), first_lines)
            other = _Held(partial(_run, second, pool), second_lines)
            with watched_mutexes():
                one.start()
                in_time = one.halted.wait(patience)
                other.start()
                in_time &= other.halted.wait(patience)
                both_held = one.place and other.place
                one.go_on()
                in_time &= one.halted.wait(patience)
                other.go_on()
                outcomes = [one.finish(), other.finish()]
            if not in_time:  # it waits in a way that we cannot watch. Going on early is harmless.
                patience = 0.002
            story = [
                "In a new pool, which nobody had used, one thread ran",
                f"    {first}",
                f"and was held at {one.place or 'its end'}. Another thread ran",
                f"    {second}",
                f"and was held at {other.place or 'its end'}. Then the first thread went on.",
            ]
            _judge(story, outcomes, allowed)
            if not both_held:
                break

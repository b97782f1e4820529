"""Let two threads use one pool, and hold them at each line of the answer in turn."""

import itertools
from functools import partial
from types import ModuleType
from typing import Any

import variable_pool

from exercises._kata.testing.calls import listeners, shown
from exercises._kata.testing.errors import cause_of, explain, report, wrapped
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
            # The tests use a copy of the module, whose made-up name would only confuse.
            text = explain(outcome).removeprefix(f"{type(outcome).__module__}.")
            lines = [*story, wrapped(f"raised:   {text}")]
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
        one, other = Racer(partial(_run, held, pool), lines), Racer(partial(_run, rival, pool))
        INTERLEAVER.run(one, other)
        if not one.place:
            return
        outcomes = [one.outcome, other.outcome]
        story = [
            "In a pool where session.a, session.b and system.c are 0, one thread ran",
            f"    {held}",
            f"and was held at {one.place}, while another thread ran",
            f"    {rival}",
        ]
        if afterwards:
            story += ["Afterwards, the test ran", f"    {afterwards}"]
            reader = Racer(partial(_run, afterwards, pool))
            reader.start()
            outcomes.insert(0, reader.finish())
        _judge(story, outcomes, allowed)


def check_first_use(first: str, second: str, allowed: list[Any]) -> None:
    """Hold two threads in a pool that nobody has used, and then let the first one go on.

    If a pool makes its lock at the first use, each thread makes its own. One hold cannot show that.
    """
    _announce(first, second)
    module = _watched_module()
    for first_lines in range(10):  # a lock is made near the start, or it is of no use
        for second_lines in range(60):
            with watched_mutexes():
                pool = module.VariablePool()
            one = Racer(partial(_run, first, pool), first_lines)
            other = Racer(partial(_run, second, pool), second_lines)
            INTERLEAVER.run(one, other)
            story = [
                "In a new pool, which nobody had used, one thread ran",
                f"    {first}",
                f"and was held at {one.place or 'its end'}. Another thread ran",
                f"    {second}",
                f"and was held at {other.place or 'its end'}. Then the first thread went on.",
            ]
            _judge(story, [one.outcome, other.outcome], allowed)
            if not (one.place and other.place):
                break

"""Judge whether two calls are atomic.

The answer is compared with itself. Two threads must give the results that one thread gives, with
the calls in one order or the other. So a mistake of an earlier task is never blamed on threads.
"""

import itertools
from collections.abc import Sequence
from functools import partial
from types import ModuleType
from typing import NamedTuple

from checks.dispatch_rules import World
from checks.dispatch_script import REPEATABLE, Script, compiled, succeeded
from exercises._kata.testing.errors import MUST_RETURN, Failure, with_clue
from exercises._kata.testing.threads import Interleaver, Racer, watched_mutexes

ATOMIC = (
    "Each call is atomic: two calls at the same time give the same results "
    "as when one of them runs after the other."
)
EARLY_CLOCK = (
    "This call reads the clock before it takes a mutex, so the time may be old by then: {}"
)
TWO_MUTEXES = (
    "Each thread made a new mutex and took that one, so neither had to wait. "
    "Make the mutex once, in the constructor."
)
GIVE_BACK = "A call gives its mutex back when it ends, even if it raises. `with` does that for you."
LATE = "(now := 60) and "  # put before a call, this moves the clock on first
_INTERLEAVER = Interleaver()

Results = tuple[str, ...]  # in words: of the two calls, and then of each call that follows


class Race(NamedTuple):
    module: ModuleType  # loaded inside watched_mutexes()
    world: World
    calls: tuple[str, str]
    before: Sequence[str]
    after: Sequence[str]  # calls that show which state the race has left

    def check(self) -> None:
        """Hold either call at each of its lines in turn, while the other one runs."""
        allowed = self._in_one_thread(seed=0)
        if not self._is_possible(self._in_one_thread(seed=0)[0], allowed):
            script = self._start()
            script.lines += [*self.calls, *self.after]
            script.fail(REPEATABLE, "Run twice in one thread, these lines gave different results.")
        for held in [0] if self.calls[0] == self.calls[1] else [0, 1]:
            held_both = False
            for lines in itertools.count():
                first, second = self._in_two_threads(allowed, held, lines)
                if not first.place:
                    break
                # Two mutexes in place of one do harm only if both calls are half done at once.
                if not held_both and _took_its_own(first) and _took_its_own(second):
                    held_both = True
                    for other_lines in itertools.count():
                        if not self._in_two_threads(allowed, held, lines, other_lines)[1].place:
                            break

    def _start(self, seed: int = 0) -> Script:
        users = [self.module.User(name) for name in ["ann", "bob", "eve"]]
        script = Script(self.module, self.world, users, seed)
        for statement in self.before:
            script.run(statement)
        return script

    def _in_one_thread(self, seed: int) -> list[Results]:
        orders = [([0, 1], False), ([1, 0], False)]
        if self.calls[1].startswith(LATE):
            orders.append(([0, 1], True))  # the clock may move on before both calls
        found = []
        for order, late in orders:
            script = self._start(seed)
            if late:
                script.run("now = 60")
            pair = {number: self._result(script, self.calls[number]) for number in order}
            found.append((pair[0], pair[1], *(self._result(script, call) for call in self.after)))
        return found

    def _result(self, script: Script, call: str) -> str:
        outcome = script.call(call)
        script.require(
            succeeded(outcome) or isinstance(outcome, self.module.LockError), MUST_RETURN
        )
        return self._in_words(call, outcome)

    def _in_words(self, call: str, outcome: object) -> str:
        if not succeeded(outcome):
            return "LockError" if isinstance(outcome, self.module.LockError) else "another error"
        if call.startswith(("d.submit", "d.release", "d.mark")):
            return "no error"  # the README does not say what these return
        return repr(getattr(outcome, "id", outcome))

    def _in_two_threads(
        self, allowed: list[Results], held: int, lines: int, other_lines: int | None = None
    ) -> tuple[Racer, Racer]:
        script = self._start()
        works = [partial(eval, compiled(call), script.names) for call in self.calls]
        first, second = Racer(works[held], lines), Racer(works[1 - held], other_lines)
        script.announce("# In two threads:", *self.calls)
        try:
            _INTERLEAVER.run(first, second)
        except Failure as stuck:
            example = "\n".join([*script.lines, "# In two threads:", *self.calls])
            message = f"These lines:\n{example}\n{stuck}"
            raise Failure(message, cause=stuck.cause, rule=stuck.rule, example=example) from None

        script.lines += _story(first, second, held)
        racers = [second, first] if held else [first, second]
        results: Results = ()
        for call, racer in zip(self.calls, racers, strict=True):
            script.note(call, racer.outcome)
            results += (self._in_words(call, racer.outcome),)
        for call, racer in zip(self.calls, racers, strict=True):
            if any(mutex.owner is racer and mutex.maker is not racer for mutex in racer.taken):
                script.fail(GIVE_BACK, f"{call} has ended, but it still holds a mutex.")
        if self.after and self._is_possible(results, allowed):
            script.lines.append("# Afterwards, in one thread:")
        for call in self.after:
            if self._is_possible(results, allowed):  # show no more calls than the fault needs
                results += (self._in_words(call, script.call(call)),)
        if not self._is_possible(results, allowed):
            rows = dict.fromkeys(", ".join(each[: len(results)]) for each in allowed)
            expected = "expected: " + "\n      or: ".join(rows)
            clue = TWO_MUTEXES if second.place else self._clock_clue(self.calls[held])
            script.fail(with_clue(ATOMIC, clue), f"results:  {', '.join(results)}", expected)
        return first, second

    def _is_possible(self, results: Results, allowed: list[Results]) -> bool:
        def is_known() -> bool:
            return any(each[: len(results)] == results for each in allowed)

        if not is_known() and any(project.sampling == "uniform" for project in self.world.projects):
            # Threads may use the random numbers in another order. So learn what other draws give.
            allowed += [each for seed in range(1, 41) for each in self._in_one_thread(seed)]
        return is_known()

    def _clock_clue(self, call: str) -> str:
        """If the clock moves in this race, see whether the call reads it too early."""
        if not self.calls[1].startswith(LATE):
            return ""
        taken_at_read = []

        def clock() -> float:
            taken_at_read.append(len(racer.taken))
            return 0

        script = self._start()
        racer = Racer(partial(eval, call, script.names))
        with watched_mutexes():
            script.names["d"] = self.module.Dispatcher(*self.world, clock=clock)
            for statement in self.before:
                script.run(statement)
            taken_at_read.clear()
            racer.start()
            racer.finish()
        too_early = racer.taken and set(taken_at_read) == {0}
        return EARLY_CLOCK.format(call.removeprefix(LATE)) if too_early else ""


def _took_its_own(racer: Racer) -> bool:
    return any(mutex.maker is racer for mutex in racer.taken)


def _story(first: Racer, second: Racer, held: int) -> list[str]:
    one, other = ("second", "first") if held else ("first", "second")
    if not first.place:
        return [f"# Two threads. The {one} call below ends before the {other} one starts."]
    story = [f"# Two threads. The {one} call below is held at {first.place}."]
    if second.place:
        return [*story, f"# The {other} is held at {second.place}. Then the {one} goes on."]
    return [*story, f"# Meanwhile the {other} call runs, as far as it can."]

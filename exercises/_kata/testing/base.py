"""The base class of a task. It turns any failure into a short message with no traceback."""

import contextlib
import functools
import unittest
from collections.abc import Callable, Iterator
from typing import Any

from exercises._kata.testing.calls import CallFailure, same, shown
from exercises._kata.testing.errors import Broken, Cause, Failure, as_failure, shorten
from exercises._kata.testing.watching import subject_of, watched_calls

__unittest = True  # unittest leaves the frames of such modules out of its reports


class ExerciseTask(unittest.TestCase):
    """One numbered task, scored all or nothing. Name a subclass `Task1...`, `Task2...`."""

    title: str
    points: int
    seconds: float  # optional: processor time for the whole task, if the default is too little
    concurrent: bool  # optional: True if it runs threads or an event loop, so cannot be replayed
    needs: int | tuple[int, ...]  # optional: the earlier tasks that this one builds on
    _expected = ""  # what the failing assertion wanted of the last call
    _is_started = True

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name in dir(cls):
            if name.startswith("test") or name == "setUp":
                owner = next(base for base in cls.__mro__ if name in vars(base))
                is_mixin = not issubclass(owner, ExerciseTask) and owner is not unittest.TestCase
                if (owner is cls or is_mixin) and callable(getattr(cls, name)):
                    setattr(cls, name, _explained(getattr(cls, name)))

    def assertEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        """A watched call's result must have the expected types too: 1.0 is not 1."""
        call = watched_calls[-1].call if watched_calls else None
        if call is None or call.error is not None or call.result is not first:
            super().assertEqual(first, second, msg)
        elif not same(first, second):
            self._expected = shown(second)
            self.fail(msg or "")

    @contextlib.contextmanager
    def _raising(self, kind: Any, **options: Any) -> Iterator[Any]:
        self._expected = f"raise {getattr(kind, '__name__', kind)}"
        with super().assertRaises(kind, **options) as caught:
            yield caught
        self._expected = ""

    def assertRaises(self, expected_exception: Any, *args: Any, **options: Any) -> Any:
        if args:
            return super().assertRaises(expected_exception, *args, **options)
        return self._raising(expected_exception, **options)

    def _diagnose(self, error: BaseException) -> None:
        """Fail a watched call, if the error is its own, an assertion's, or the test's."""
        last, plain = watched_calls[-1], as_failure(error)
        is_own = error is last.call.error
        is_the_tests = not is_own and plain.is_outside and plain.cause is Cause.WRONG
        if not (is_own or type(error) is AssertionError or is_the_tests):
            return
        subject, statement = (last, "") if is_own or self._expected else subject_of(error)
        call, diagnosis, _ = subject or last
        if diagnosis:
            diagnosis(call)
        if is_own and not self._expected:
            _ = call.result  # which says why it should not have raised
        example = self._testMethodName.removeprefix("test_").replace("_", " ")
        text = rule = f"The example '{example}' must hold."
        if not self._expected or (call.error is not None and not is_own):
            found = shorten(str(plain).partition("\n")[0])
            text += f" Its line `{statement}`" if statement else " It"
            text += f" raised {found}" if is_the_tests else f" found: {found}"
        if subject is None and watched_calls[1:]:
            text += " The test made several calls, so the fault may be in an earlier one."
        failure = call.failure(Broken(text, rule), self._expected)
        failure.is_outside = is_the_tests  # as with result[0] on None: the test may be wrong too
        raise failure


def _explained(method: Callable[[Any], None]) -> Callable[[Any], None]:
    @functools.wraps(method)
    def run(self: ExerciseTask) -> None:
        if not vars(type(self)).get("_is_started", True):  # plain unittest need say so only once
            self.skipTest("this task is not started")
        watched_calls.clear()
        try:
            try:
                method(self)
            except (Exception, SystemExit) as error:
                if watched_calls and not isinstance(error, Failure):
                    self._diagnose(error)
                raise
        except CallFailure as failure:
            raise failure.with_note(failure.call.note_on_history()) from None
        except (Exception, SystemExit) as error:
            type(self)._is_started = as_failure(error).cause is not Cause.NOT_STARTED
            raise as_failure(error).with_traceback(None) from None

    return run

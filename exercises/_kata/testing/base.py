"""The base class of a task. It turns any failure into a short message with no traceback."""

import contextlib
import functools
import unittest
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from exercises._kata.testing.calls import Call, CallFailure, same, shown
from exercises._kata.testing.errors import Broken, Cause, Failure, as_failure, shorten

__unittest = True  # unittest leaves the frames of such modules out of its reports

Diagnosis = Callable[[Call], object]  # fails the call, if it can tell which rule that broke
_watched_calls: list[tuple[Call, Diagnosis | None]] = []  # those of the present test


def watched(
    module: ModuleType, name: str, diagnosis: Diagnosis | None = None
) -> Callable[..., Any]:
    """The answer's function. If an assertion about its last call fails, that call is shown."""

    def call_and_remember(*args: Any, **options: Any) -> Any:
        call = Call(getattr(module, name), *args, **options)
        _watched_calls.append((call, diagnosis))
        if call.error is not None:
            raise call.error
        return call.result

    return call_and_remember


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
        call = _watched_calls[-1][0] if _watched_calls else None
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
        """Fail the last watched call, if the error is its own, an assertion's, or the test's."""
        call, diagnosis = _watched_calls[-1]
        plain = as_failure(error)
        is_the_tests = error is not call.error and plain.is_outside and plain.cause is Cause.WRONG
        if not (error is call.error or type(error) is AssertionError or is_the_tests):
            return
        if diagnosis:
            diagnosis(call)
        if error is call.error and not self._expected:
            _ = call.result  # which says why it should not have raised
        example = self._testMethodName.removeprefix("test_").replace("_", " ")
        rule = f"The example '{example}' must hold."
        if is_the_tests:  # such as result[0], if the result is None
            failure = call.failure(Broken(f"{rule} After this call, the test raised {plain}", rule))
            failure.is_outside = True  # the test may be what is wrong
            raise failure
        if not self._expected or (call.error is not None and error is not call.error):
            found = shorten(str(error).partition("\n")[0])
            rule = Broken(f"{rule} It found: {found}", rule)
        call.fail(rule, self._expected)


def _explained(method: Callable[[Any], None]) -> Callable[[Any], None]:
    @functools.wraps(method)
    def run(self: ExerciseTask) -> None:
        if not vars(type(self)).get("_is_started", True):  # plain unittest need say so only once
            self.skipTest("this task is not started")
        _watched_calls.clear()
        try:
            try:
                method(self)
            except (Exception, SystemExit) as error:
                if _watched_calls and not isinstance(error, Failure):
                    self._diagnose(error)
                raise
        except CallFailure as failure:
            raise failure.with_note(failure.call.note_on_history()) from None
        except (Exception, SystemExit) as error:
            type(self)._is_started = as_failure(error).cause is not Cause.NOT_STARTED
            raise as_failure(error).with_traceback(None) from None

    return run

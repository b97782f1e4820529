"""The base class of a task. It turns any failure into a short message with no traceback."""

import functools
import unittest
from collections.abc import Callable
from typing import Any

from exercises._kata.testing.calls import CallFailure
from exercises._kata.testing.errors import as_failure

__unittest = True  # unittest leaves the frames of such modules out of its reports


class ExerciseTask(unittest.TestCase):
    """One numbered task, scored all or nothing. Name a subclass `Task1...`, `Task2...`."""

    title: str
    points: int
    seconds: float  # optional: processor time for the whole task, if the default is too little
    concurrent: bool  # optional: True if it runs threads or an event loop, so cannot be replayed

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name in dir(cls):
            if name.startswith("test") or name == "setUp":
                owner = next(base for base in cls.__mro__ if name in vars(base))
                is_plain_mixin = (
                    not issubclass(owner, ExerciseTask) and owner is not unittest.TestCase
                )
                if (owner is cls or is_plain_mixin) and callable(getattr(cls, name)):
                    setattr(cls, name, _explained(getattr(cls, name)))


def _explained(method: Callable[[Any], None]) -> Callable[[Any], None]:
    @functools.wraps(method)
    def run(self: ExerciseTask) -> None:
        try:
            method(self)
        except CallFailure as failure:
            raise failure.with_note(failure.call.note_on_history()) from None
        except (Exception, SystemExit) as error:
            raise as_failure(error).with_traceback(None) from None

    return run

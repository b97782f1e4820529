"""The base class of a task. It turns any failure into a short message with no traceback."""

import functools
import unittest
from collections.abc import Callable
from typing import Any

from exercises._kata.testing.calls import CallFailure
from exercises._kata.testing.errors import Failure, as_failure, cause_of

__unittest = True  # unittest leaves the frames of such modules out of its reports


class ExerciseTask(unittest.TestCase):
    """One numbered task, scored all or nothing. Name a subclass `Task1...`, `Task2...`."""

    title: str
    points: int
    seconds: float  # optional: processor time for the whole task, if the default is too little

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name, method in list(vars(cls).items()):
            if name.startswith("test") or name == "setUp":
                setattr(cls, name, _explained(method))


def _explained(method: Callable[[Any], None]) -> Callable[[Any], None]:
    @functools.wraps(method)
    def run(self: ExerciseTask) -> None:
        try:
            method(self)
        except CallFailure as failure:
            message = str(failure) + failure.call.note_on_history()
            raise Failure(message, cause=cause_of(failure.call.error)) from None
        except (Exception, SystemExit) as error:
            raise as_failure(error) from None

    return run

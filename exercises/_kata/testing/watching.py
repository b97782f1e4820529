"""Remember the calls that a test makes, and tell which of them a failing line is about."""

import ast
import sys
import traceback
from collections.abc import Callable, Iterable
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from exercises._kata.testing.calls import Call
from exercises._kata.testing.errors import syntax_of

__unittest = True  # unittest leaves the frames of such modules out of its reports

Diagnosis = Callable[[Call], object]  # fails the call, if it can tell which rule that broke


class WatchedCall(NamedTuple):
    call: Call
    diagnosis: Diagnosis | None
    line: int  # of the test


watched_calls: list[WatchedCall] = []  # those of the present test


def watched(
    module: ModuleType, name: str, diagnosis: Diagnosis | None = None
) -> Callable[..., Any]:
    """The answer's function. If an assertion about one of its calls fails, that call is shown."""

    def function(*args: Any, **options: Any) -> Any:
        call = Call(getattr(module, name), *args, **options)
        _, line = _in_the_test(traceback.walk_stack(sys._getframe()))
        watched_calls.append(WatchedCall(call, diagnosis, line))
        if call.error is not None:
            raise call.error
        return call.result

    function.__name__ = name  # other messages, such as unittest's own, show it
    return function


def subject_of(error: BaseException) -> tuple[WatchedCall | None, str]:
    """The call that the test's failing statement is about, if that can be told, and its text."""
    frame, line = _in_the_test(traceback.walk_tb(error.__traceback__))
    nodes = ast.walk(syntax_of(frame.f_code.co_filename)) if frame else []
    around = [n for n in nodes if isinstance(n, ast.stmt) and n.lineno <= line <= _end(n)]
    if not frame or not around:
        return None, ""
    statement = around[-1]  # the innermost
    names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    used = [value for name, value in frame.f_locals.items() if name in names]
    found = [each for each in watched_calls if statement.lineno <= each.line <= _end(statement)]
    found = found or [each for each in watched_calls if _has_part(each.call, used)]
    return found[-1] if found else None, ast.unparse(statement).partition("\n")[0]


def _in_the_test(frames: Iterable[tuple[FrameType, int]]) -> tuple[FrameType | None, int]:
    return next((each for each in frames if each[0].f_code.co_name.startswith("test")), (None, 0))


def _end(statement: ast.stmt) -> int:
    return statement.end_lineno or statement.lineno


def _has_part(call: Call, values: list[object]) -> bool:
    """Whether one of the values is its result, a part of that, or an argument it could change."""
    parts = [each for each in call.args if isinstance(each, list | dict | set)]
    if call.error is None:
        parts += [call.result, *(call.result if type(call.result) is tuple else ())]
    return any(part is value for part in parts for value in values)

"""Change something for the length of a `with` block."""

import contextlib
import sys
import traceback
from collections.abc import Iterator


@contextlib.contextmanager
def patched(owner: object, name: str, value: object) -> Iterator[None]:
    """As `unittest.mock.patch.object`, whose import takes longer than most tasks' tests."""
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


@contextlib.contextmanager
def _recursion_limit(limit: int) -> Iterator[None]:
    previous = sys.getrecursionlimit()
    sys.setrecursionlimit(limit)
    try:
        yield
    finally:
        sys.setrecursionlimit(previous)


def room_to_recurse(calls: int) -> contextlib.AbstractContextManager[None]:
    """Allow only so many more nested calls, so that recursion fails on a short input too."""
    return _recursion_limit(len(list(traceback.walk_stack(None))) + calls)


@contextlib.contextmanager
def usual_recursion_limit() -> Iterator[list[int]]:
    """Hold Python's usual limit, whatever the answer sets. Yield the limits that it asks for."""
    asked: list[int] = []
    with _recursion_limit(1000), patched(sys, "setrecursionlimit", asked.append):
        yield asked

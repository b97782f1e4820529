"""Other versions of a module: edited, loaded afresh, or compiled as `python -O` would."""

import itertools
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from exercises._kata.testing.streams import spare_streams

_numbers = itertools.count()


def apply_edits(source: str, edits: Iterable[Sequence[str]]) -> str:
    """Apply (old, new) pairs. Each old text must match exactly once, so a stale edit shows."""
    for old, new in edits:
        if source.count(old) != 1:
            raise ValueError(f"the edit matches {source.count(old)} times, not once: {old!r}")
        source = source.replace(old, new)
    return source


def load(source: str | bytes, file: str, *, asserts: bool = True) -> ModuleType:
    module = ModuleType(f"variant_{next(_numbers)}")
    module.__file__ = file
    sys.modules[module.__name__] = module  # dataclasses look their module up by name
    with spare_streams():
        exec(compile(source, file, "exec", optimize=0 if asserts else 1), vars(module))
    return module


def fresh_copy(module: ModuleType, *, asserts: bool = True) -> ModuleType:
    file = str(module.__file__)
    return load(Path(file).read_bytes(), file, asserts=asserts)


def rejection(module: ModuleType, check: str, scheduler: Callable[[Any], Any]) -> Exception | None:
    """Give a scheduler to a check that the learner wrote, and return what the check raised."""

    def schedule(tasks: object) -> Any:  # one name for all, so that only behaviour tells
        return scheduler(tasks)

    # A fresh copy remembers no earlier scheduler, and has its asserts even under -O.
    function = getattr(fresh_copy(module), check)
    try:
        function(schedule)
    except NotImplementedError:
        raise
    except Exception as error:
        return error
    return None

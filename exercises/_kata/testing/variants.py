"""Other versions of a module: edited, loaded afresh, or compiled as `python -O` would."""

import ast
import contextlib
import functools
import gc
import itertools
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from exercises._kata.testing.errors import is_answer
from exercises._kata.testing.streams import spare_streams

OPTIMIZE = "__optimize__"  # a variant's level, so that it is compiled again in the same way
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
    vars(module)[OPTIMIZE] = optimize = 0 if asserts else 1
    sys.modules[module.__name__] = module  # dataclasses look their module up by name
    with spare_streams():
        exec(compile(source, file, "exec", optimize=optimize), vars(module))
    return module


def fresh_copy(module: ModuleType, *, asserts: bool = True) -> ModuleType:
    file = str(module.__file__)
    return load(Path(file).read_bytes(), file, asserts=asserts)


@contextlib.contextmanager
def rewritten(rewriter: Callable[[], ast.NodeTransformer]) -> Iterator[None]:
    """Inside the block, each function of the answer runs as the rewriter has changed it."""
    loaded = list(sys.modules.values())
    modules = [module for module in loaded if is_answer(getattr(module, "__file__", None) or "")]
    files = {module.__file__ for module in modules if module.__spec__}  # not made from text
    with contextlib.ExitStack() as undo:
        # Every function refers to its module's names, wherever the answer keeps that function.
        for function in gc.get_referrers(*map(vars, modules)):
            if type(function) is FunctionType and (code := function.__code__).co_filename in files:
                optimize = function.__globals__.get(OPTIMIZE, -1)
                found = _compiled(code.co_filename, rewriter, optimize).get(_place(code), [])
                if len(found) == 1:  # two lambdas on one line cannot be told apart
                    undo.callback(setattr, function, "__code__", code)
                    function.__code__ = found[0]
        yield


def _place(code: CodeType) -> tuple[str, int]:
    return code.co_name, code.co_firstlineno


@functools.cache
def _compiled(file: str, rewriter: Any, optimize: int) -> dict[object, list[CodeType]]:
    tree = ast.fix_missing_locations(rewriter().visit(ast.parse(Path(file).read_bytes())))
    with warnings.catch_warnings(action="ignore"):  # the learner has seen them already
        codes = [compile(tree, file, "exec", optimize=optimize)]
    by_place: dict[object, list[CodeType]] = {}
    for code in codes:  # the list grows as we go through it
        by_place.setdefault(_place(code), []).append(code)
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    return by_place


def call_of(owner: str, method: str, *operands: ast.expr) -> ast.expr:
    """For a rewriter: the call `owner.method(...)`, at the place of its first operand."""
    function = ast.Attribute(ast.Name(owner, ast.Load()), method, ast.Load())
    return ast.copy_location(ast.Call(function, list(operands), []), operands[0])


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

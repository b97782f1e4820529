"""Record one call to an answer, line by line, for `replay`.

The recording is a file with a line of JSON for each step. Each is written at once, so the steps
survive if the call never ends.
"""

import contextlib
import heapq
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from exercises._kata.running.child.values import MOST_DRAWN, graph_of, heap_of, text_of
from exercises._kata.testing.errors import is_answer

MOST_STEPS = 1000
MOST_DEPTH = 100  # open calls; near the recursion limit, recording would change the outcome
MOST_FRAMES = 6  # the innermost ones; deep recursion would fill the page
HEAP_FUNCTIONS = ["heapify", "heappush", "heappop", "heappushpop", "heapreplace"]


class Recorder:
    def __init__(self, file: str, answer_files: list[str], printed: Callable[[], str]) -> None:
        self._file = Path(file)
        self._modules = ["heapq", *(Path(name).stem for name in answer_files)]
        self._printed = printed
        self._steps = 0
        self._lines: dict[FrameType, int] = {}  # the answer's open calls, and the line each is on
        self._heaps: dict[int, list[Any]] = {}  # by their ids
        self._lists: dict[int, list[Any]] = {}  # kept, so that no other list gets the same id
        self._busy = False  # True while a step is copied, which may run the answer's __lt__

    @contextlib.contextmanager
    def recording(self) -> Iterator[None]:
        self._file.write_bytes(b"")  # a run that only waited is tried a second time
        with contextlib.ExitStack() as undo:
            originals = [getattr(heapq, name) for name in HEAP_FUNCTIONS]
            for module in filter(None, map(sys.modules.get, self._modules)):
                for name, value in list(vars(module).items()):  # also `from heapq import ...`
                    if any(value is each for each in originals):
                        setattr(module, name, self._watched(value))
                        undo.callback(setattr, module, name, value)
            undo.callback(sys.settrace, sys.gettrace())
            sys.settrace(self._trace)
            yield

    def _watched(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def heap_function(*args: Any, **options: Any) -> Any:
            if args and type(args[0]) is list and id(args[0]) not in self._heaps and self._lines:
                self._heaps[id(args[0])] = args[0]
                self._step("heap", function.__name__)  # show the list as heapq gets it
            return function(*args, **options)

        return heap_function

    def _trace(self, frame: FrameType, event: str, arg: Any) -> Any:
        """Python calls this *before* each line, which is when the line before it has just run."""
        code = frame.f_code
        if event == "call":
            # A comprehension or a lambda, whose name is in <...>, counts as part of its line.
            if self._busy or code.co_name.startswith("<") or not is_answer(code.co_filename):
                return None
            self._lines[frame] = frame.f_lineno
            graphs = map(graph_of, frame.f_locals.values()) if self._steps == 0 else []
            self._step("call", graph=next(filter(None, graphs), []))
            self._lines[frame] = 0  # no line has run yet
        elif event == "line":
            if self._lines[frame]:
                self._step("line")
            self._lines[frame] = frame.f_lineno
        elif event == "exception":
            self._step("raise", text_of(arg[1]))
            self._lines[frame] = 0
        elif event == "return":
            if self._lines[frame]:  # otherwise an exception is leaving the function
                self._step("return", text_of(arg), **_order_in(arg))
            del self._lines[frame]
        return self._trace

    def _step(self, kind: str, value: str = "", **more: object) -> None:
        if self._busy:
            return
        self._busy = True
        stack = [self._copy(frame) for frame in list(self._lines)[-MOST_FRAMES:]]
        in_sight = {each["list"] for frame in stack for each in frame["variables"]}
        heaps = [key for key in self._heaps if key in in_sight] or list(self._heaps)[-1:]
        step = {"kind": kind, "value": value, "stack": stack, "depth": len(self._lines)}
        step["heaps"] = [heap_of(self._heaps[key]) | {"list": key} for key in heaps[:2]]
        step["is_too_many"] = self._steps == MOST_STEPS or len(self._lines) > MOST_DEPTH
        with self._file.open("a", encoding="ascii") as file:
            print(json.dumps(step | more | {"printed": self._printed()}), file=file)
        self._steps += 1
        if step["is_too_many"]:  # this step only tells the page that there were more
            sys.settrace(None)
        else:
            self._busy = False

    def _copy(self, frame: FrameType) -> dict[str, Any]:
        variables = []
        for name, value in _variables(frame):
            is_list = type(value) is list
            if is_list:
                self._lists[id(value)] = value
            variables.append({"name": name, "text": text_of(value), "list": is_list and id(value)})
        code = frame.f_code
        place = {"file": Path(code.co_filename).name, "line": self._lines[frame] or frame.f_lineno}
        return place | {"function": code.co_qualname, "variables": variables}


def _variables(frame: FrameType) -> Iterator[tuple[str, Any]]:
    """The locals, with the fields of the answer's own objects, and the globals that are data."""
    for name, value in frame.f_locals.items():
        is_own = getattr(type(value), "__module__", "") == frame.f_globals["__name__"]
        if is_own and hasattr(value, "__dict__") and vars(value):
            yield from ((f"{name}.{field}", each) for field, each in vars(value).items())
        elif name != "__class__":  # Python adds it for super()
            yield name, value
    for name in frame.f_code.co_names:
        value = frame.f_globals.get(name)
        if isinstance(value, list | dict | set | int) or type(value).__name__ == "deque":
            yield f"{name} (global)", value


def _order_in(result: Any) -> dict[str, Any]:
    """The result as an order, if it is a short list of ids, or a tuple that starts with one."""
    order = result[0] if type(result) is tuple and result else result
    if type(order) is list and len(order) <= MOST_DRAWN and all(type(n) is str for n in order):
        return {"order": order, "list": id(order)}
    return {}

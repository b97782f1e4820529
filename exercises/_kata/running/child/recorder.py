"""Record one call to an answer, line by line, for `replay` and `exam`.

The recording is a file with a line of JSON for each step. Each is written at once, so the steps
survive if the call never ends.
"""

import builtins
import contextlib
import dis
import heapq
import json
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any

from exercises._kata.running.child.comprehensions import RECORDER, Rewriter
from exercises._kata.running.child.values import (
    Piece,
    graph_of,
    heap_of,
    joined,
    pieces_of,
    text_of,
)
from exercises._kata.testing.errors import is_answer
from exercises._kata.testing.variants import rewritten

MOST_STEPS = 1000
MOST_WORK = 600_000  # pieces of text in all
MOST_SECONDS = 1.5  # of processor time; recording must never use up a task's time
MOST_DEPTH = 100  # open calls; near the recursion limit, recording would change the outcome
MOST_FRAMES = 6  # the innermost ones; deep recursion would fill the page
MOST_ITEMS = 8  # of one comprehension; the rest is folded into one step
LONGEST = 400  # characters that are shown of one value
HEAP_FUNCTIONS = ["heapify", "heappush", "heappop", "heappushpop", "heapreplace"]
ENDS_A_LOOP = ("FOR_ITER", "END_FOR", "SEND", "END_SEND", "CLEANUP_THROW")  # by a StopIteration
Where = tuple[int, int, str]  # a comprehension's line, column and kind


@dataclass(eq=False)
class Run:
    """One call of one of the answer's functions. It is the frame's own trace function."""

    recorder: "Recorder"
    number: int
    line: int = 0  # the one that is running, or 0 before the first
    is_resumed: bool = False  # it is a generator that has been asked to go on
    is_raising: bool = False
    error: BaseException | None = None  # the last that it met
    shown: dict[str, tuple[list[Piece], int]] = field(default_factory=dict)  # and from where
    items: dict[Where, list[str | None]] = field(default_factory=dict)  # None: it was left out

    def __call__(self, frame: FrameType, event: str, arg: Any) -> "Run":
        self.recorder.on_event(self, frame, event, arg)
        return self


class Recorder:
    def __init__(
        self,
        file: str,
        answer_files: list[str],
        printed: Callable[[], str],
        on_cut: Callable[[], object],
    ) -> None:
        self._file, self._printed, self._on_cut = Path(file), printed, on_cut
        self._modules = ["heapq", *(Path(name).stem for name in answer_files)]
        self._steps = self._work = 0
        self._deadline = time.process_time() + MOST_SECONDS
        self._is_on = False
        self._open: list[tuple[FrameType, Run]] = []
        self._lists: dict[int, list[Any]] = {}  # kept, so that no other list gets the same id
        self._heaps: dict[int, list[Any]] = {}  # those that went to heapq
        self._raised: list[tuple[BaseException, int]] = []  # with the step at which each was
        self._keys: dict[Where, str] = {}  # of the dict items that are being made
        self._caller = Run(self, -1)
        self._given: dict[str, Any] = {}  # the first call's arguments and, in the end, its result
        self._callers_objects: set[Piece] = set()

    @contextlib.contextmanager
    def recording(self) -> Iterator[None]:
        self._file.write_bytes(b"")  # a run that only waited is tried a second time
        vars(builtins)[RECORDER], self._is_on = self, True
        with rewritten(Rewriter), contextlib.ExitStack() as undo:
            originals = [getattr(heapq, name) for name in HEAP_FUNCTIONS]
            for module in filter(None, map(sys.modules.get, self._modules)):
                for name, value in list(vars(module).items()):  # also `from heapq import ...`
                    if any(value is each for each in originals):
                        setattr(module, name, self._watched(value))
                        undo.callback(setattr, module, name, value)
            undo.callback(self._copy, self._caller, self._given)
            undo.callback(sys.settrace, sys.gettrace())
            sys.settrace(self._on_call)
            yield

    def finish(self) -> None:
        """A test may change its input after the call, to see whether the result changes too."""
        variables = self._copy(self._caller, self._given)
        if self._is_on and any(each["is_changed"] for each in variables):
            self._write({"kind": "later", "variables": variables})

    def _watched(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def heap_function(*args: Any, **options: Any) -> Any:
            if args and type(args[0]) is list and id(args[0]) not in self._heaps:
                self._heaps[id(args[0])] = args[0]
                self._step("heap", function.__name__, list=id(args[0]))  # as heapq gets it
            return function(*args, **options)

        return heap_function

    # ---- What Python's tracing tells

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Run | None:
        code = frame.f_code
        # A comprehension or a lambda, whose name is in <...>, counts as part of its line.
        if code.co_name.startswith("<") or not is_answer(code.co_filename):
            return None
        run = frame.f_trace if isinstance(frame.f_trace, Run) else Run(self, self._steps)
        self._tell_of_resuming()  # of a generator that hands on to this one, with `yield from`
        self._open.append((frame, run))
        run.is_resumed = run is frame.f_trace
        if self._steps == 0:
            self._given.update(frame.f_locals)
            own = [each for name, each in self._given.items() if name != "self"]
            self._callers_objects = {p for each in own for p in pieces_of(each) if type(p) is int}
            self._step("call", graph=next(filter(None, map(graph_of, own)), []))
        elif not run.is_resumed:
            self._step("call")
        return run

    def on_event(self, run: Run, frame: FrameType, event: str, arg: Any) -> None:
        """Python tells of a line *before* it runs, which is when the line before has just run."""
        operation = dis.opname[frame.f_code.co_code[frame.f_lasti]]
        if event == "exception" and arg[0] is GeneratorExit:  # nobody wants more of this generator
            run.is_raising, run.is_resumed, run.error = True, False, None
        elif run.is_resumed:
            self._tell_of_resuming()
            run.line *= event != "line"  # its line has had a step now
        if event == "line":
            if run.line and not run.is_raising:
                self._step("line")
            run.line, run.is_raising = frame.f_lineno, False
        elif event == "exception" and arg[0] is not GeneratorExit:
            if not (issubclass(arg[0], StopIteration) and operation in ENDS_A_LOOP):
                run.is_raising, run.error = True, arg[1]
                is_new = not any(error is arg[1] for error, _ in self._raised)
                self._raised += [(arg[1], self._steps)] if is_new else []
                self._step("raise" if is_new else "arrive", text_of(arg[1]))
        elif event == "return":
            self._on_return(run, operation, arg)
            self._open.pop()

    def _tell_of_resuming(self) -> None:
        """Not at once, since Python also resumes a generator in order to close it."""
        for run in [run for _, run in self._open[-1:] if run.is_resumed]:
            run.is_resumed = False
            self._step("resume")

    def _on_return(self, run: Run, operation: str, result: Any) -> None:
        """Python also calls it a return if a generator pauses, or if an exception leaves."""
        if operation.startswith("RETURN"):
            order = result[0] if type(result) is tuple and result else result
            is_order = type(order) is list and all(type(each) is str for each in order[:99])
            ids = order[:99] if is_order else []
            self._step("return", text_of(result), order=ids, list=id(order))
            self._given |= {} if self._open[1:] else {"the result": result}
        elif operation in ("YIELD_VALUE", "RESUME") and not run.is_raising:
            self._step("pause", text_of(result))
        elif origins := [step for error, step in self._raised if error is run.error]:
            self._step("leave", text_of(run.error), origin=origins[0])

    # ---- What a rewritten comprehension tells

    def start(self, items: Any, where: Where) -> Any:
        for _, run in self._open[-1:]:
            run.items[where] = []
        return items

    def key(self, key: Any, where: Where) -> Any:
        self._keys[where] = f"{text_of(key, 60)}: " if self._is_on else ""
        return key

    def item(self, variables: dict[str, Any], where: Where, *kept: Any) -> Any:
        if not self._is_on:  # millions of items may follow the cut
            return kept[0] if kept else False
        # A generator expression may be read by another function than the one that made it.
        for run in [run for _, run in self._open if where in run.items][-1:]:
            if len(items := run.items[where]) <= MOST_ITEMS:
                items.append(self._keys.get(where, "") + text_of(kept[0], 100) if kept else None)
                kind = "item" if len(items) <= MOST_ITEMS else "fold"
                facts = {"items": items, "where": where, "names": [*variables]}
                self._step(kind, "", (run, variables), **facts)
        return kept[0] if kept else False

    # ---- Writing

    def _step(self, kind: str, value: str = "", extra: Any = (None, {}), **more: object) -> None:
        if not self._is_on or not self._open:
            return
        stack = []
        lists: dict[int, list[Any]] = {}
        for frame, run in self._open[-MOST_FRAMES:]:
            code, variables = (
                frame.f_code,
                _variables(frame) | (extra[1] if run is extra[0] else {}),
            )
            lists |= {id(each): each for each in variables.values() if type(each) is list}
            place = {"file": Path(code.co_filename).name, "line": run.line or frame.f_lineno}
            place |= {"function": code.co_qualname, "run": run.number}
            stack.append(place | {"variables": self._copy(run, variables)})
        self._lists |= lists
        # Any list may turn out to be meant as a heap. A heap may also be a field of an object.
        likely = [each for each in lists.values() if each and type(each[0]) in (tuple, int, list)]
        heaps = {id(each): heap_of(each) for each in [*likely, *self._heaps.values()][-6:]}
        self._work += 10 * sum(len(each["entries"]) for each in heaps.values())
        is_cut = self._steps == MOST_STEPS or self._work > MOST_WORK or len(self._open) > MOST_DEPTH
        is_cut |= time.process_time() > self._deadline
        step = {"kind": "cut" if is_cut else kind, "value": value, "stack": stack}
        self._write(step | more | {"depth": len(self._open), "heaps": list(heaps.values())})
        if is_cut:
            self._is_on = False
            sys.settrace(None)
            self._on_cut()

    def _write(self, step: dict[str, Any]) -> None:
        with self._file.open("a", encoding="ascii") as file:
            print(json.dumps(step | {"printed": self._printed()}), file=file)
        self._steps += 1

    def _copy(self, run: Run, variables: dict[str, Any]) -> list[dict[str, Any]]:
        copies, shown = [], {}
        for name, value in variables.items():
            pieces, (old, start) = pieces_of(value), run.shown.get(name, ([], 0))
            if (changed := joined(pieces) != joined(old)) and old:
                pairs = enumerate(zip([*pieces, None], [*old, 0], strict=False))
                start = next(n for n, (a, b) in pairs if a != b and str in (type(a), type(b)))
            shown[name] = pieces, start
            self._work += len(pieces)
            parts = _window(pieces, start)
            callers = [part for part in parts if part in self._callers_objects]
            copies.append({"name": name, "parts": parts, "callers": callers, "is_changed": changed})
        run.shown = shown
        return copies


def _window(pieces: list[Piece], change: int) -> list[Piece]:
    """As much of a value as is shown: its start, and the part where it last changed."""
    if len(joined(pieces[: change + 8])) > LONGEST and change > 16:
        pieces = [*pieces[:8], " ... ", *pieces[change - 8 :]]
    parts: list[Piece] = []
    room = LONGEST
    for piece in pieces:
        if isinstance(piece, str):
            if len(piece) > room:
                return [*parts, piece[:room], " ..."]
            room -= len(piece)
        parts.append(piece)
    return parts


def _variables(frame: FrameType) -> dict[str, Any]:
    """The locals, and the globals that are data."""
    variables = {name: each for name, each in frame.f_locals.items() if name != "__class__"}
    for name in frame.f_code.co_names:
        if type(frame.f_globals.get(name)) in (list, dict, set, int, deque):
            variables[f"{name} (global)"] = frame.f_globals[name]
    return variables

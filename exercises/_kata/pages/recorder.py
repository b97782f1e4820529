"""Watch the real `schedule` line by line, so that no step is shown that it did not take."""

import importlib
import inspect
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from exercises._kata.course import UsageError
from exercises._kata.graphs import Graph, Node, graph_of, records
from exercises._kata.pages.steps import State, Step, blocked_at, steps_of
from exercises._kata.text import undo_core

FORM = "write ID:PRIORITY or ID:PRIORITY:DEP+DEP, as in: trace a:1 b:0:a c:2:a+b"
EVENTS_PER_STEP = 2000  # far more than the original needs; it stops a loop that never ends


class Run(NamedTuple):
    graph: Graph
    steps: list[Step]
    source: dict[int, str]  # the lines of `schedule`, by their number in scheduler.py
    lines: list[int]  # for each step, the line that took it


def read_graph(words: list[str]) -> Graph:
    """The tasks that were typed, or the scheduler's own example if there are none."""
    with _scheduler() as scheduler:
        try:
            tasks = records(graph_of(" ".join(words))) or scheduler.DEMO_TASKS
            scheduler.parse_tasks(tasks)
        except ValueError as error:
            raise UsageError(f"{error}; {FORM}") from None
        return [Node(task["id"], task["priority"], tuple(task["depends_on"])) for task in tasks]


def record(graph: Graph) -> Run:
    steps = list(steps_of(graph))
    with _scheduler() as scheduler:
        text, first = inspect.getsourcelines(scheduler.schedule)
        seen = _watch(scheduler, graph, steps)
    source = {number: line.rstrip() for number, line in enumerate(text, first) if line.strip()}
    lines = []
    for step in steps:
        while seen and not (seen[0][1] == step.state and step.kind.value in source[seen[0][0]]):
            del seen[0]
        if not seen:
            raise _changed()
        lines.append(seen[0][0])
    return Run(graph, steps, source, lines)


@contextmanager
def _scheduler() -> Iterator[ModuleType]:
    """A learner may have edited scheduler.py, so anything in it can fail."""
    try:
        yield importlib.import_module("scheduler")
    except UsageError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename.endswith("scheduler.py")]
        place = f" at scheduler.py, line {lines[-1]}" if lines else ""  # a SyntaxError has its own
        cause = f"{type(error).__name__}: {error}{place}"
        raise UsageError(f"scheduler.py does not work ({cause}). {undo_core()}") from None


def _changed() -> UsageError:
    problem = "`schedule` in scheduler.py no longer takes the steps that this command explains"
    return UsageError(f"{problem}. {undo_core()}")


def _watch(scheduler: ModuleType, graph: Graph, steps: list[Step]) -> list[tuple[int, State]]:
    """Each line of `schedule` that runs, and the state after it. It must end as `steps` do."""
    seen: list[tuple[int, State]] = []
    events_left, line = EVENTS_PER_STEP * len(steps), 0

    def on_event(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal events_left, line
        if frame.f_globals is not vars(scheduler):
            return None
        frame.f_trace_opcodes = True  # `while True: pass` never reaches a new line
        events_left -= 1
        if events_left < 0:
            raise _changed()
        if frame.f_code is scheduler.schedule.__code__ and event in ("line", "return"):
            if line:  # Python reports a line before it runs, so this is the last one's work
                seen.append((line, State(*(copy(frame.f_locals.get(n)) for n in State._fields))))
            line = frame.f_lineno
        return on_event

    blocked, previous = blocked_at(steps[-1]), sys.gettrace()
    sys.settrace(on_event)
    try:
        is_right = scheduler.schedule(records(graph)) == steps[-1].state.order and not blocked
    except scheduler.ScheduleCycleError as error:
        is_right = list(error.blocked) == blocked
    finally:
        sys.settrace(previous)
    if not is_right:
        raise _changed()
    return seen

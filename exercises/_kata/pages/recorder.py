"""Watch the real `schedule` line by line, so that no step is shown that it did not take."""

import importlib
import inspect
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from types import FrameType, ModuleType
from typing import Any

from exercises._kata.course import UsageError
from exercises._kata.graphs import Graph, Node, graph_of, records
from exercises._kata.pages.steps import State, Step, blocked_at, dependents_of, steps_of
from exercises._kata.text import undo_core

FORM = "write ID:PRIORITY or ID:PRIORITY:DEP+DEP, as in: trace a:1 b:0:a c:2:a+b"
EVENTS_PER_STEP = 2000  # far more than the original needs; it stops a loop that never ends


@dataclass(frozen=True)
class Run:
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
    with _scheduler() as scheduler:
        steps = list(steps_of(graph))
        text, first = inspect.getsourcelines(scheduler.schedule)
        source = {number: line.rstrip() for number, line in enumerate(text, first)}
        watcher = _Watcher(scheduler, EVENTS_PER_STEP * len(steps))
        watcher.run(graph)
        if not _agrees(watcher, graph, steps):
            raise _changed()
        return Run(graph, steps, source, list(_lines_of(steps, watcher.seen, source)))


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


class _Watcher:
    def __init__(self, scheduler: ModuleType, most_events: int) -> None:
        self.scheduler = scheduler
        self.events_left = most_events
        self.line = 0  # the line of `schedule` that is running
        self.seen: list[tuple[int, State]] = []  # each line that ran, and the state after it
        self.variables: dict[str, Any] = {}
        self.result: object = None
        self.blocked: list[str] = []

    def run(self, graph: Graph) -> None:
        tasks = records(graph)
        previous = sys.gettrace()
        sys.settrace(self.on_event)
        try:
            self.result = self.scheduler.schedule(tasks)
        except self.scheduler.ScheduleCycleError as error:
            self.blocked = list(error.blocked)
        finally:
            sys.settrace(previous)

    def on_event(self, frame: FrameType, event: str, arg: object) -> Any:
        if frame.f_globals is not vars(self.scheduler):
            return None
        frame.f_trace_opcodes = True  # `while True: pass` never reaches a new line
        self.events_left -= 1
        if self.events_left < 0:
            raise _changed()
        if frame.f_code is self.scheduler.schedule.__code__ and event in ("line", "return"):
            self.variables = dict(frame.f_locals)
            if self.line:  # Python reports a line before it runs, so this is the last one's work
                self.seen.append((self.line, self.state()))
            self.line = frame.f_lineno
        return self.on_event

    def state(self) -> State:
        found = self.variables
        return State(
            dict(found["remaining"]) if "remaining" in found else None,
            tuple(found["ready"]) if "ready" in found else None,
            tuple(found["order"]) if "order" in found else None,
        )


def _agrees(watcher: _Watcher, graph: Graph, steps: list[Step]) -> bool:
    real_states = [state for state, _ in groupby(state for _, state in watcher.seen)]
    right_states = [state for state, _ in groupby(step.state for step in steps)]
    tasks = watcher.variables.get("by_id", {}).values()
    blocked = blocked_at(steps[-1])
    return (
        real_states == right_states
        and [Node(task.task_id, task.priority, task.depends_on) for task in tasks] == graph
        and watcher.variables.get("dependents") == dependents_of(graph)
        and watcher.blocked == blocked
        and watcher.result == (None if blocked else list(steps[-1].state.order or ()))
    )


def _lines_of(
    steps: list[Step], seen: list[tuple[int, State]], source: dict[int, str]
) -> Iterator[int]:
    lines_to_come = iter(seen)
    for step in steps:
        for line, state in lines_to_come:
            if state == step.state and step.kind.value in source[line]:
                yield line
                break
        else:
            raise _changed()

"""Watch the real `schedule` line by line, so that no step is shown that it did not take."""

import importlib
import inspect
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from exercises._kata.course import UsageError
from exercises._kata.graphs import Graph, Node, graph_of, records
from exercises._kata.pages.steps import Step, steps_of
from exercises._kata.testing.rules import stuck
from exercises._kata.text import undo_core

FORM = "write ID:PRIORITY or ID:PRIORITY:DEP+DEP, as in: trace a:1 b:0:a c:2:a+b"
CHANGED = "`schedule` in scheduler.py no longer takes the steps that this command explains"
EVENTS_PER_STEP = 2000  # far more than the original needs; it stops a loop that never ends


class Run(NamedTuple):
    graph: Graph
    steps: list[Step]
    source: dict[int, str]  # the lines of `schedule`, by their number in scheduler.py
    lines: list[int]  # for each step, the line that took it


def read_graph(words: list[str], limit: int, shown_by: str) -> Graph:
    """The tasks that were typed, or the scheduler's own example if there are none."""
    words = " ".join(words).split()  # the tasks may come quoted, as one argument
    if len(words) > limit:
        raise UsageError(f"{shown_by} shows at most {limit} tasks, not {len(words)}")
    with _scheduler() as scheduler:
        try:
            tasks = records(graph_of(" ".join(words))) or scheduler.DEMO_TASKS
            scheduler.parse_tasks(tasks)
        except ValueError as error:
            raise UsageError(f"{error}; {FORM}") from None
        return [Node(task["id"], task["priority"], tuple(task["depends_on"])) for task in tasks]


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


def record(graph: Graph) -> Run:
    """Run `schedule`, and find the line that takes each step. It must end as the steps do."""
    steps = list(steps_of(graph))
    lines: list[int] = []
    events_left, line = EVENTS_PER_STEP * len(steps), 0

    def on_event(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal events_left, line
        if frame.f_globals is not vars(scheduler):
            return None
        frame.f_trace_opcodes = True  # `while True: pass` never reaches a new line
        events_left -= 1
        if events_left < 0:
            raise UsageError(f"{CHANGED}. {undo_core()}")
        if frame.f_code is scheduler.schedule.__code__ and event in ("line", "return"):
            # Python reports a line before it runs, so this state is the work of the line before.
            state = [frame.f_locals.get(name) for name in ["remaining", "ready", "order"]]
            while len(lines) < len(steps):  # one line may take two steps: a pop and its repair
                kind, remaining, ready, order, *_ = steps[len(lines)]
                if state != [remaining, ready, order] or kind.code not in source.get(line, ""):
                    break
                lines.append(line)
            line = frame.f_lineno
        return on_event

    blocked, previous = sorted(stuck(graph)), sys.gettrace()
    with _scheduler() as scheduler:
        text, first = inspect.getsourcelines(scheduler.schedule)
        source = {number: each.rstrip() for number, each in enumerate(text, first) if each.strip()}
        sys.settrace(on_event)
        try:
            is_right = scheduler.schedule(records(graph)) == steps[-1].order and not blocked
        except scheduler.ScheduleCycleError as error:
            is_right = list(error.blocked) == blocked
        finally:
            sys.settrace(previous)
    if not is_right or len(lines) < len(steps):
        raise UsageError(f"{CHANGED}. {undo_core()}")
    return Run(graph, steps, source, lines)

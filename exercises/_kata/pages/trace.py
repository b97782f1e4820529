"""`trace`: show the scheduler's run, as text or as a page to step through."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from exercises._kata.course import Course, UsageError
from exercises._kata.pages.frames import RUN_FILES, fixed_rows, scene
from exercises._kata.pages.html import publish
from exercises._kata.pages.recorder import Run, read_graph, record
from exercises._kata.pages.steps import Entry, Kind, blocked_at
from exercises._kata.text import harmless, say

MOST_TASKS = 200  # every round shows every task
MOST_TASKS_DRAWN, MOST_ARROWS_DRAWN = 20, 60  # beyond these, arrows cannot be followed


def trace(words: list[str]) -> int:
    run = record(read_graph(_at_most(MOST_TASKS, words, "trace")))
    say(harmless("\n".join(_as_text(run))))
    end = run.steps[-1]
    if end.kind is Kind.RAISE:
        say(harmless(f"\nblocked by a cycle: {', '.join(blocked_at(end))}"))
        return 1
    say(harmless(f"\nexecution order: {' -> '.join(end.state.order or ())}"))
    return 0


def trace_page(course: Course, words: list[str], out: Path | None, code: bool = False) -> int:
    graph = read_graph(_at_most(MOST_TASKS_DRAWN, words, "the page"))
    arrows = sum(len(node.depends_on) for node in graph)
    if arrows > MOST_ARROWS_DRAWN:
        raise UsageError(f"the page shows at most {MOST_ARROWS_DRAWN} dependencies, not {arrows}")
    data = {"title": "The scheduler, step by step", "scenes": [scene(record(graph), code)]}
    return publish(course, "trace.html", [*RUN_FILES, "trace.js"], data, out)


def _at_most(limit: int, words: list[str], what: str) -> list[str]:
    words = " ".join(words).split()  # the tasks may come quoted, as one argument
    if len(words) > limit:
        raise UsageError(f"{what} shows at most {limit} tasks, not {len(words)}")
    return words


def _as_text(run: Run) -> Iterator[str]:
    yield "`ready` is the heap's real list: its smallest pair is first, but it is not sorted."
    yield "`by urgency` is the order in which those tasks would be selected.\n"
    for name, cells in fixed_rows(run.graph).items():
        yield _row(name, cells)
    for number, group in groupby(run.steps[:-1], key=lambda step: step.round):
        steps = list(group)
        released = ", ".join(step.dependent for step in steps if step.kind is Kind.PUSH)
        if number == 0:
            yield "\nstart"
        else:
            yield f"\nround {number}: pop {steps[0].popped}, release {released or 'nothing'}"
        remaining, ready, order = steps[-1].state
        yield _row("remaining", [f"{name}={count}" for name, count in (remaining or {}).items()])
        yield _row("ready", _pairs(ready or []))
        yield _row("by urgency", _pairs(sorted(ready or ())))
        yield _row("order", order or [])


def _pairs(entries: list[Entry]) -> list[str]:
    return [f"({priority}, {name})" for priority, name in entries]


def _row(name: str, cells: list[str]) -> str:
    return f"  {name:<12}{'  '.join(cells) or '(empty)'}"

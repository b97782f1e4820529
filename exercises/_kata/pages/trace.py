"""`trace`: show the scheduler's run, as text or as a page to step through."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from exercises._kata.course import Course, UsageError
from exercises._kata.pages.frames import RUN_FILES, fixed_rows, scene
from exercises._kata.pages.html import publish
from exercises._kata.pages.recorder import Run, read_graph, record
from exercises._kata.pages.steps import Kind
from exercises._kata.testing.rules import stuck
from exercises._kata.text import harmless, say

MOST_TASKS = 200  # every round shows every task
MOST_TASKS_DRAWN, MOST_ARROWS_DRAWN = 20, 60  # beyond these, arrows cannot be followed


def trace(words: list[str]) -> int:
    run = record(read_graph(words, MOST_TASKS, "trace"))
    say(harmless("\n".join(_as_text(run))))
    if blocked := stuck(run.graph):
        say(harmless(f"\nblocked by a cycle: {', '.join(sorted(blocked))}"))
        return 1
    say(harmless(f"\nexecution order: {' -> '.join(run.steps[-1].order or ())}"))
    return 0


def trace_page(course: Course, words: list[str], out: Path | None, code: bool = False) -> int:
    graph = read_graph(words, MOST_TASKS_DRAWN, "the page")
    arrows = sum(len(node.depends_on) for node in graph)
    if arrows > MOST_ARROWS_DRAWN:
        raise UsageError(f"the page shows at most {MOST_ARROWS_DRAWN} dependencies, not {arrows}")
    data = {"title": "The scheduler, step by step", "scenes": [scene(record(graph), code)]}
    return publish(course, "trace.html", [*RUN_FILES, "trace.js"], data, out)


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
        end = steps[-1]
        yield _row("remaining", [f"{name}={n}" for name, n in (end.remaining or {}).items()])
        for title, pairs in [("ready", end.ready or []), ("by urgency", sorted(end.ready or []))]:
            yield _row(title, [f"({priority}, {name})" for priority, name in pairs])
        yield _row("order", end.order or [])


def _row(name: str, cells: list[str]) -> str:
    return f"  {name:<12}{'  '.join(cells) or '(empty)'}"

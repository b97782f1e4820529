"""`drill`: a quiz on generated graphs, each with a trap for a common mistake."""

import random
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from exercises._kata.course import Course
from exercises._kata.graphs import Graph, Node
from exercises._kata.pages.frames import RUN_FILES, scene
from exercises._kata.pages.html import publish
from exercises._kata.pages.questions import Question, Rule, blocked, next_pop, released
from exercises._kata.pages.recorder import record
from exercises._kata.pages.steps import Step, steps_of
from exercises._kata.text import launcher, say


class Level(NamedTuple):
    ids: str  # the learner may type these, so none is the beginning of another
    ask: Callable[[Graph, list[Step]], Iterator[Question]]
    traps: set[Rule]  # each of these must be the rule behind some choice


LEVELS = [
    Level("a b c", next_pop, {Rule.PRIORITY}),
    Level("a b c d", next_pop, {Rule.URGENT}),
    Level("a b c d e", released, {Rule.READY}),
    Level("a b c d e", next_pop, {Rule.TIE}),
    Level("a b c d e f", next_pop, {Rule.NEWCOMER}),
    Level("a b c d e f", blocked, {Rule.TAIL}),
    Level("a b c d e f g", released, {Rule.READY, Rule.RELEASE}),
    Level("t2 t3 t4 t9 t10 t11 t12 t13", next_pop, {Rule.TEXT, Rule.URGENT}),
    Level("a b c d e f g h i", next_pop, {Rule.NEWCOMER, Rule.URGENT, Rule.TIE}),
    Level("a b c d e f g h i", blocked, {Rule.TAIL}),
]


def drill(course: Course, seed: int | None, out: Path | None) -> int:
    if seed is None:
        seed = random.randrange(1_000_000)
    rng = random.Random(f"drill {seed}")
    puzzles = [puzzle(level, rng) for level in LEVELS]
    scenes = [scene(record(graph)) | {"question": asdict(each)} for graph, each in puzzles]
    new = f"For new questions: {launcher()} drill"
    again = f"For the same questions again: {launcher()} drill --seed {seed}"
    data = {"title": "Predict the scheduler", "scenes": scenes, "commands": [new, again]}
    files = [*RUN_FILES, "drill.html", "drill.css", "drill.js"]
    status = publish(course, "drill.html", files, data, out)
    say(again)
    return status


def puzzle(level: Level, rng: random.Random) -> tuple[Graph, Question]:
    """Try random graphs until one holds the level's traps."""
    while True:
        graph = random_graph(level.ids.split(), rng, with_cycle=level.ask is blocked)
        questions = list(level.ask(graph, list(steps_of(graph))))
        rng.shuffle(questions)
        for question in questions:
            # With one right choice, only the wrong ones can catch a mistake.
            traps = {each.rule for each in question.choices if question.many or not each.right}
            if level.traps <= traps:
                rng.shuffle(question.choices)  # in order of id, the first would win most ties
                return graph, question


def random_graph(ids: list[str], rng: random.Random, with_cycle: bool) -> Graph:
    rng.shuffle(ids)
    needs = {
        name: rng.sample(ids[:place], min(place, rng.choice([0, 1, 1, 2])))
        for place, name in enumerate(ids)
    }
    if with_cycle:
        ring = rng.sample(ids, len(ids) // 3)
        for name, other in zip(ring, ring[1:] + ring[:1], strict=True):
            if other not in needs[name]:
                needs[name].append(other)
    rng.shuffle(ids)
    return [Node(name, rng.randrange(5), tuple(needs[name])) for name in ids]

"""Questions 1 to 3. Each draws graphs until one has the traps that every paper has."""

import random
from collections.abc import Iterator
from typing import Any, NamedTuple

from exercises._kata.graphs import Graph
from exercises._kata.pages.drill import random_graph
from exercises._kata.pages.graph_layout import layout
from exercises._kata.pages.questions import Rule, next_pop
from exercises._kata.pages.steps import steps_of
from exercises._kata.testing.rules import accepted_order, cycle_members, ready_after, stuck

# Seven of these can be ordered in 390 million ways. None looks like another in handwriting.
LETTERS = "abcdefhkmnprstuvwxyz"
ROUND = 3  # question 1 asks for the state after this round
BROKEN = {Rule.READY: "A", Rule.URGENT: "A", Rule.PRIORITY: "B", Rule.NEWCOMER: "B", Rule.TIE: "C"}


class Question(NamedTuple):
    shown: dict[str, Any]  # all that goes to papers.js, so it holds no answer
    key: dict[str, str]  # the answer to each part


def graphs(rng: random.Random, tasks: int, edges: int) -> Iterator[Graph]:
    """Endless. Each task has an arrow, so that none is an answer for free."""
    while True:
        graph = random_graph(rng.sample(LETTERS, tasks), rng, with_cycle=False)
        arrows = [(other, node.id) for node in graph for other in node.depends_on]
        if len(arrows) == edges and len({name for arrow in arrows for name in arrow}) == tasks:
            yield graph


def listed(names: Any) -> str:
    return ", ".join(sorted(names)) or "none"


def order_question(rng: random.Random) -> Question:
    for graph in graphs(rng, 7, 6):
        order = accepted_order(graph)
        ready = ready_after(graph, order[:ROUND])
        if order in _wrong_methods(graph) or not 1 < len(ready) < 7 - ROUND:
            continue
        rounds = next_pop(graph, list(steps_of(graph)))
        traps = {choice.rule for each in rounds for choice in each.choices if not choice.right}
        if {Rule.TIE, Rule.URGENT} <= traps:
            break
    left = [node for node in sorted(graph) if node.id not in order[:ROUND]]
    counts = [f"{node.id}={len(set(node.depends_on) - set(order[:ROUND]))}" for node in left]
    key = {"1a": ", ".join(order), "1b": listed(node.id for node in ready), "1c": ", ".join(counts)}
    return Question(_drawn(graph) | {"round": ROUND}, key)


def cycle_question(rng: random.Random) -> Question:
    for graph in graphs(rng, 7, 7):
        # One more arrow closes a cycle of three. Between two tasks, arrows are hard to tell apart.
        by_id = {node.id: node for node in graph}
        paths = [(a, c) for c in graph for b in c.depends_on for a in by_id[b].depends_on]
        if not (ends := [(by_id[a], c) for a, c in paths if a not in c.depends_on]):
            continue
        first, last = rng.choice(ends)
        graph[graph.index(first)] = first._replace(depends_on=(*first.depends_on, last.id))
        members = cycle_members(graph)
        blocked, free = stuck(graph) - members, {node.id for node in graph} - stuck(graph)
        feeds_the_cycle = any(free & set(n.depends_on) for n in graph if n.id in members)
        is_far_behind = any(members.isdisjoint(n.depends_on) for n in graph if n.id in blocked)
        if len(members) == 3 and feeds_the_cycle and is_far_behind:
            break
    key = {"2a": listed(members), "2b": listed(blocked), "2c": listed(free)}
    return Question(_drawn(graph), key)


def fault_question(rng: random.Random) -> Question:
    letter = rng.choice("ABC")  # first, or the rule that is easiest to break would be the likeliest
    for graph in graphs(rng, 6, 5):
        steps, order = list(steps_of(graph)), accepted_order(graph)
        for asked in rng.sample(rounds := list(next_pop(graph, steps)), len(rounds)):
            before = steps[asked.asked_at].order or []
            wrong = [choice for choice in asked.choices if not choice.right]
            for choice in [choice for choice in wrong if BROKEN.get(choice.rule) == letter]:
                faulty = [*before, choice.task]
                faulty += [name for name in order if name not in faulty]
                # With a wrong method, one must find the fault somewhere else.
                if all(_agree(faulty, other) != len(before) for other in _wrong_methods(graph)):
                    key = {"3a": choice.task, "3b": letter}
                    return Question(_drawn(graph) | {"order": faulty}, key)
    raise AssertionError("there is no end to the graphs")


def _wrong_methods(graph: Graph) -> list[list[str]]:
    """The orders of sorting by priority, and of working layer by layer."""
    by_priority = sorted(graph, key=lambda node: (node.priority, node.id))
    by_layers: list[str] = []
    while layer := ready_after(by_priority, by_layers):
        by_layers += [node.id for node in layer]
    return [[node.id for node in by_priority], by_layers]


def _agree(order: list[str], other: list[str]) -> int:
    return next((place for place, name in enumerate(order) if name != other[place]), len(order))


def _drawn(graph: Graph) -> dict[str, Any]:
    nodes = sorted(graph)
    labels = [f"{node.id} ({node.priority})" for node in nodes]
    return {"labels": labels, "layout": layout({node.id: node.depends_on for node in nodes})}

"""The drill's three kinds of question, each with the rule behind every choice."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from exercises._kata.graphs import Graph, Node
from exercises._kata.pages.captions import quoted
from exercises._kata.pages.steps import Kind, Step
from exercises._kata.testing.rules import cycle_members, stuck, upstream


class Rule(StrEnum):
    READY = "A task is ready only when all of its dependencies have been selected."
    URGENT = "Priority is compared among ready tasks only. An urgent task still has to wait."
    PRIORITY = "Among the ready tasks, the smallest priority number goes first."
    TIE = "When priorities tie, the smaller id goes first."
    TEXT = "Ids compare as text, character by character, so t10 is smaller than t2."
    NEWCOMER = "A task that was just released competes at once. Waiting longer gives no advantage."
    RELEASE = "A task is released in the round that selects the last of its dependencies."
    CYCLE = "Every task on a cycle is blocked."
    TAIL = "A task that waits for a blocked task is blocked too."
    FREE = "A task is blocked only if it is on a cycle, or waits for one."


@dataclass(frozen=True)
class Choice:
    task: str
    right: bool
    # For the learner who takes this choice though it is wrong, or leaves it though it is right:
    rule: Rule
    reason: str


@dataclass(frozen=True)
class Question:
    prompt: str
    many: bool  # whether any number of choices may be right, or exactly one
    asked_at: int  # the step that is shown with the question
    answered_at: int  # the step that shows the answer
    choices: list[Choice]


def _listed(names: list[str]) -> str:
    return " and ".join(map(quoted, names))


def next_pop(graph: Graph, steps: list[Step]) -> Iterator[Question]:
    for number, step in enumerate(steps):
        if step.kind is Kind.POP and len(steps[number - 1].ready or ()) > 1:
            left = [node for node in graph if node.id not in (step.order or ())]
            [winner] = [node for node in graph if node.id == step.popped]
            choices = [_pop_choice(node, winner, step) for node in left]
            yield Question("Which task pops next?", False, number - 1, number, choices)


def _pop_choice(node: Node, winner: Node, step: Step) -> Choice:
    order = step.order or ()
    name, best = quoted(node.id), quoted(winner.id)
    if node is winner:
        return Choice(node.id, True, Rule.PRIORITY, f"{name} has the smallest pair that is ready.")
    if missing := [other for other in node.depends_on if other not in order]:
        waits = f"still waits for {_listed(missing)}"
        if node.priority < winner.priority:
            return Choice(node.id, False, Rule.URGENT, f"{name} is more urgent, but it {waits}.")
        return Choice(node.id, False, Rule.READY, f"{name} {waits}.")
    if node.priority == winner.priority:
        reason = f"{name} and {best} both have priority {node.priority}, and {best} < {name}."
        rule = Rule.TEXT if len(winner.id) > len(node.id) else Rule.TIE
        return Choice(node.id, False, rule, reason)
    beats = f"its priority {winner.priority} is smaller than {node.priority}"
    if order and order[-1] in winner.depends_on and order[-1] not in node.depends_on:
        reason = f"{name} was ready earlier, but {best} is ready now too, and {beats}."
        return Choice(node.id, False, Rule.NEWCOMER, reason)
    return Choice(node.id, False, Rule.PRIORITY, f"{name} is ready, but so is {best}, and {beats}.")


def released(graph: Graph, steps: list[Step]) -> Iterator[Question]:
    for number, step in enumerate(steps):
        if step.kind is not Kind.POP:
            continue
        end = max(index for index, each in enumerate(steps) if each.popped == step.popped)
        order = steps[end].order or []
        left = [node for node in graph if node.id not in order]
        choices = [_release_choice(node, order) for node in left]
        if any(choice.right for choice in choices):
            prompt = f"{quoted(step.popped)} has just popped. Which tasks does it release?"
            yield Question(f"{prompt} Choose all that become ready.", True, number, end, choices)


def _release_choice(node: Node, order: list[str]) -> Choice:
    name, popped = quoted(node.id), quoted(order[-1])
    missing = [other for other in node.depends_on if other not in order]
    if order[-1] not in node.depends_on:
        state = f"it waits for {_listed(missing)}" if missing else "it was ready already"
        return Choice(node.id, False, Rule.RELEASE, f"{name} has no arrow from {popped}: {state}.")
    if missing:
        return Choice(node.id, False, Rule.READY, f"{name} still waits for {_listed(missing)}.")
    reason = f"{name} is released: {popped} was the last task that it waited for."
    return Choice(node.id, True, Rule.RELEASE, reason)


def blocked(graph: Graph, steps: list[Step]) -> Iterator[Question]:
    if 0 < len(stuck(graph)) < len(graph) - 1:
        prompt = "Who is blocked? Choose all the tasks that can never become ready."
        choices = [_blocked_choice(graph, node.id) for node in graph]
        yield Question(prompt, True, 0, len(steps) - 1, choices)


def _blocked_choice(graph: Graph, task: str) -> Choice:
    name = quoted(task)
    members = cycle_members(graph) & upstream(graph)[task]
    if task in members:
        return Choice(task, True, Rule.CYCLE, f"{name} is blocked: its arrows lead back to it.")
    if members:
        reason = f"{name} is blocked: arrows lead to it from {quoted(min(members))}, on a cycle."
        return Choice(task, True, Rule.TAIL, reason)
    return Choice(task, False, Rule.FREE, f"{name} is not blocked: no cycle leads to it.")

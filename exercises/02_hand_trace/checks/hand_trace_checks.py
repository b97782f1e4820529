"""Check a trace cell by cell against the rules, without showing the right value."""

import hand_trace

from exercises._kata.graphs import graph_of
from exercises._kata.testing import Call, rules
from exercises._kata.testing.calls import same, shown
from exercises._kata.testing.errors import report

LISTS = "`ready`, and each value in `predecessors` and `dependents`, is a list of ids."
ROUNDS = "`rounds` is a list of Round objects."
LAST_ROUND = "A trace has one round for each pop, and ends when no task is ready."


def require(holds, cell, value, rule):
    """Name the cell and the rule. Finding the right value is the exercise."""
    if not holds:
        raise report([f"{cell} is wrong.", f"you have: {shown(value)}"], rule, example=cell)


def check_keys(graph, cell, table):
    complete = isinstance(table, dict) and set(table) == {node.id for node in graph}
    rule = "Each table of a trace is a dict with one entry for every id, and no other."
    require(complete, cell, table, rule)


def check_edges(graph, cell, table, neighbours, rule):
    check_keys(graph, cell, table)
    for node in graph:
        found = table[node.id]
        require(rules.is_ids(found), f"{cell}[{node.id!r}]", found, LISTS)
        require(sorted(found) == sorted(neighbours(node)), f"{cell}[{node.id!r}]", found, rule)


def check_state(graph, when, state, selected):
    """Check `remaining` and `ready`, and return the ready ids."""
    check_keys(graph, f"{when}, remaining", state.remaining)
    for node in graph:
        found, count = state.remaining[node.id], len(set(node.depends_on) - set(selected))
        rule = (
            "`remaining` counts a task's direct dependencies that have not been popped yet. "
            "Each pop lowers the count of every task that depends on it, even a blocked one."
        )
        require(same(found, count), f"{when}, remaining[{node.id!r}]", found, rule)

    ranked = sorted((node.priority, node.id) for node in rules.ready_after(graph, selected))
    ready = [name for _, name in ranked]
    require(rules.is_ids(state.ready), f"{when}, ready", state.ready, LISTS)
    for holds, rule in [
        (
            sorted(state.ready) == sorted(ready),
            "`ready` holds, once each, the tasks with a count of 0 that have not been popped.",
        ),
        (state.ready == ready, "List `ready` by priority, smallest first, and ties by id."),
    ]:
        require(holds, f"{when}, ready", state.ready, rule)
    return ready


def check_trace(function, text):
    graph, call = graph_of(text), Call(function)
    is_trace = call.error is None and isinstance(call.result, hand_trace.Trace)
    call.require(is_trace, "The function must return a Trace.")
    trace = call.result
    rule = "`predecessors` lists what a task directly depends on: the arrows that come in."
    check_edges(graph, "predecessors", trace.predecessors, lambda node: node.depends_on, rule)
    check_edges(
        graph,
        "dependents",
        trace.dependents,
        lambda node: [other.id for other in graph if node.id in other.depends_on],
        "`dependents` lists the tasks that directly depend on a task: the arrows that go out.",
    )
    selected = []
    ready = check_state(graph, "At the start", trace, selected)
    require(isinstance(trace.rounds, list), "rounds", trace.rounds, ROUNDS)
    for number, step in enumerate(trace.rounds, start=1):
        when = f"In round {number}"
        require(isinstance(step, hand_trace.Round), f"Round {number}", step, ROUNDS)
        require(ready, f"Round {number}", step, LAST_ROUND)
        rule = "Each round pops the ready task with the smallest (priority, id)."
        require(step.popped == ready[0], f"{when}, popped", step.popped, rule)
        selected.append(step.popped)
        ready = check_state(graph, when, step, selected)
    require(not ready, "The number of rounds", len(selected), LAST_ROUND)

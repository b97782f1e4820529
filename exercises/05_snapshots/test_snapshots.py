"""Tests for snapshots.py. They ask for nothing that README.md does not state."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import snapshots

from exercises._kata.graphs import for_all, graph_of, random_graphs, records, tricky_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, rules
from exercises._kata.testing.clues import trace_command
from exercises._kata.testing.errors import Broken, with_clue

EXAMPLE = graph_of("a:3 b:2 c:1 d:0:c")
RANKED = with_clue(
    "A snapshot lists the ready ids by priority, then id.",
    "A heap's list is not sorted, and nor is a set. Sort the (priority, id) pairs first, and "
    "only then drop the priorities.",
)


def checked_pair(call):
    is_pair = isinstance(call.result, tuple) and len(call.result) == 2
    call.require(is_pair, "Return a tuple of two lists: (order, snapshots).")
    return call.result


def checked_order(graph):
    call = Call(snapshots.schedule_with_snapshots, records(graph))
    order, taken = checked_pair(call)
    call.check(rules.best_choices(graph, order))
    one_each = isinstance(taken, list) and len(taken) == len(order)
    call.require(one_each, "The snapshots are a list with one entry before each pop, and no other.")
    return call


def checked_members(graph):
    call = checked_order(graph)
    order, taken = call.result
    for step, snapshot in enumerate(taken):
        if not rules.is_ids(snapshot, tuple):
            text = f"Snapshot {step} must be a new tuple of ids."
            clue = "If you store the ready list itself, later pops change what you stored."
            call.fail(Broken(text, "Each snapshot must be a new tuple of ids.", clue=clue))
        ready = [node.id for node in rules.ready_after(graph, order[:step])]
        if sorted(snapshot) == sorted(ready):
            continue
        name = rules.wrong_member(snapshot, ready)
        if name in order[:step]:
            fault = f"must not hold {name!r}: that task has already been popped"
        elif name not in ready:
            fault = f"must not hold {name!r}: that task is not ready yet"
        elif name in snapshot:
            fault = f"holds {name!r} more than once"
        else:
            fault = f"must hold {name!r} too: that task is ready, and has not been popped yet"
        text = f"Snapshot {step}, taken just before {order[step]!r} is popped, {fault}."
        rule = "A snapshot holds the ids that are ready before its pop."
        call.fail(Broken(text, rule, command=trace_command(graph)))
    return call


def checked_ranking(graph):
    call = checked_members(graph)
    key = {node.id: (node.priority, node.id) for node in graph}
    for step, snapshot in enumerate(call.result[1]):
        for first, second in zip(snapshot, snapshot[1:], strict=False):
            if key[first] > key[second]:
                text = (
                    f"In snapshot {step}, {second!r} would be chosen before {first!r}, so it must "
                    "stand before it. Rank by priority, then id."
                )
                call.fail(Broken(text, RANKED.rule, clue=RANKED.clue, command=trace_command(graph)))


class Task1Order(ExerciseTask):
    title = "Return the order"
    points = 2

    def test_example_then_generated(self):
        for_all([EXAMPLE, *tricky_graphs(), *random_graphs()], checked_order)


class Task2Members(ExerciseTask):
    title = "Record who is ready"
    points = 3

    def test_example(self):
        checked_members(graph_of("a:0 b:0:a"))

    def test_generated(self):
        for_all([*tricky_graphs(), *random_graphs()], checked_members)

    def test_many_ready_tasks(self):
        tasks = Typed("[{'id': f't{n}', 'priority': n, 'depends_on': []} for n in range(300)]")
        call = Call(snapshots.schedule_with_snapshots, tasks)
        _, taken = checked_pair(call)
        call.require(
            [len(snapshot) for snapshot in taken] == list(range(300, 0, -1)),
            "There is a snapshot for every pop, and it holds every ready id, however many.",
        )


class Task3Ranking(ExerciseTask):
    title = "Put each snapshot in selection order"
    points = 3

    def test_example(self):
        call = Call(snapshots.schedule_with_snapshots, records(EXAMPLE))
        expected = ["c", "d", "b", "a"], [("c", "b", "a"), ("d", "b", "a"), ("b", "a"), ("a",)]
        call.expect(expected, RANKED)

    def test_generated(self):
        for_all([*tricky_graphs(), *random_graphs()], checked_ranking)


class Task4Promises(ExerciseTask):
    title = "Keep the core's promises"
    points = 2

    def test_good_input(self):
        Call(snapshots.schedule_with_snapshots, []).expect(([], []), "No tasks, so no pops.")
        contract.accepts_good_input(snapshots.schedule_with_snapshots, lambda pair: pair[0])

    def test_bad_input(self):
        contract.refuses_bad_input(snapshots.schedule_with_snapshots)

    def test_cycles(self):
        contract.reports_cycles(snapshots.schedule_with_snapshots)
        contract.reports_long_cycle(snapshots.schedule_with_snapshots)

    def test_no_side_effects(self):
        contract.leaves_no_trace(snapshots.schedule_with_snapshots)

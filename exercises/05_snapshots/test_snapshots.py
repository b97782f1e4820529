"""Tests for snapshots.py. They ask for nothing that README.md does not state."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import snapshots

from exercises._kata.graphs import for_all, graph_of, random_graphs, records
from exercises._kata.testing import Call, ExerciseTask, contract, rules
from exercises._kata.testing.errors import Broken

EXAMPLE = graph_of("a:3 b:2 c:1 d:0:c")


def checked_order(graph):
    call = Call(snapshots.schedule_with_snapshots, records(graph))
    is_pair = isinstance(call.result, tuple) and len(call.result) == 2
    call.require(is_pair, "Return a tuple of two lists: (order, snapshots).")
    order, taken = call.result
    call.check(rules.best_choices(graph, order))
    one_each = isinstance(taken, list) and len(taken) == len(order)
    call.require(one_each, "The snapshots are a list with one entry for each pop.")
    return call


def checked_members(graph):
    call = checked_order(graph)
    order, taken = call.result
    for step, snapshot in enumerate(taken):
        if not rules.is_ids(snapshot, tuple):
            text = f"Snapshot {step} must be a new tuple of ids."
            call.fail(Broken(text, "Each snapshot must be a new tuple of ids."))
        ready = [node.id for node in rules.ready_after(graph, order[:step])]
        if sorted(snapshot) == sorted(ready):
            continue
        for name in [*ready, *snapshot]:
            if snapshot.count(name) != ready.count(name):
                state = "ready, so it belongs once" if name in ready else "not ready, so it is not"
                text = f"Just before pop {step}, {name!r} is {state} in snapshot {step}."
                call.fail(Broken(text, "A snapshot holds the ids that are ready before its pop."))
    return call


def checked_ranking(graph):
    call = checked_members(graph)
    key = {node.id: (node.priority, node.id) for node in graph}
    for step, snapshot in enumerate(call.result[1]):
        for first, second in zip(snapshot, snapshot[1:], strict=False):
            if key[first] > key[second]:
                text = (
                    f"In snapshot {step}, {second!r} would be chosen before {first!r}, so it must "
                    "stand before it. Rank by priority, then id. A heap's list is not sorted."
                )
                call.fail(Broken(text, "A snapshot lists the ready ids by priority, then id."))


class Task1Order(ExerciseTask):
    title = "Return the order"
    points = 2

    def test_example_then_generated(self):
        for_all([EXAMPLE, *random_graphs()], checked_order)


class Task2Members(ExerciseTask):
    title = "Record who is ready"
    points = 3

    def test_example(self):
        call = Call(snapshots.schedule_with_snapshots, records("a:0 b:0:a"))
        call.expect(
            (["a", "b"], [("a",), ("b",)]), "Take a tuple of the ready ids before each pop."
        )

    def test_generated(self):
        for_all(random_graphs(), checked_members)


class Task3Ranking(ExerciseTask):
    title = "Put each snapshot in selection order"
    points = 3

    def test_example(self):
        call = Call(snapshots.schedule_with_snapshots, records(EXAMPLE))
        expected = ["c", "d", "b", "a"], [("c", "b", "a"), ("d", "b", "a"), ("b", "a"), ("a",)]
        call.expect(expected, "A snapshot lists the ready ids by priority, then id.")

    def test_generated(self):
        for_all(random_graphs(), checked_ranking)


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

    def test_no_side_effects(self):
        contract.leaves_no_trace(snapshots.schedule_with_snapshots)

"""Tests for checklist.py. They ask for nothing that README.md does not state."""

import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import checklist

from exercises._kata.graphs import SEED, for_all, random_graphs, records
from exercises._kata.testing import Call, ExerciseTask, contract, rules
from exercises._kata.testing.errors import Broken
from scheduler import build_graph, parse_tasks, schedule

CLAIMS = {
    "completeness": (True, "schedule raises an error rather than leave a task out."),
    "leases": (False, "Nothing records which worker has taken a task."),
    "permissions": (False, "schedule does not know who is asking."),
    "persistence": (False, "The order is a list in memory, and nothing writes it down."),
    "precedence": (True, "A task enters the heap only when its count is 0."),
    "recovery": (False, "Nothing records which tasks have finished."),
    "repeatability": (
        True,
        "No two tasks have the same (priority, id), so nothing is left to chance.",
    ),
    "retries": (False, "schedule runs no task, so it never learns that one failed."),
    "validation": (True, "parse_tasks refuses such input before anything is scheduled."),
}


def state_after(graph, order):
    by_id = parse_tasks(records(graph))
    return {
        "by_id": by_id,
        "remaining": {node.id: len(set(node.depends_on) - set(order)) for node in graph},
        "dependents": build_graph(by_id)[1],
        "ready": sorted((node.priority, node.id) for node in rules.ready_after(graph, order)),
        "order": list(order),
    }


def copy_of(state):
    """A copy that an answer may change. Tasks and tuples cannot change, so they are shared."""
    fresh = {name: part.copy() for name, part in state.items()}
    fresh["dependents"] = {name: list(ids) for name, ids in state["dependents"].items()}
    return fresh


def damaged(graph, order, node):
    """Yield (state, the first invariant it breaks, what was done to it)."""
    good, name = state_after(graph, order), node.id
    remaining, dependents, ready = good["remaining"], good["dependents"], good["ready"]
    entry = (node.priority, name)

    for change in [
        {"remaining": remaining | {"ghost": 0}},
        {"dependents": dependents | {"ghost": []}},
        {"dependents": dependents | {name: [*dependents[name], "ghost"]}},
        {"remaining": remaining | {"ghost": 0, name: 99}},
    ]:
        yield good | change, 1, "by_id has no task 'ghost'."
    if remaining[name] > 0:
        yield good | {"ready": sorted([*ready, entry])}, 2, f"{name!r} is ready too early."
    else:
        for change in [{"ready": sorted([*ready, entry])}, {"order": [*order, name]}]:
            # Selecting a ready task without lowering its dependents' counts breaks 3 first.
            skipped = "order" in change and entry in ready and dependents[name]
            if skipped:
                yield good | change, 3, f"{name!r} was selected, and released nothing."
            else:
                yield good | change, 4, f"{name!r} is there twice."
    for step in [1, -1]:
        change = {"remaining": remaining | {name: remaining[name] + step}}
        if entry in ready:
            yield good | change, 2, f"{name!r} is in ready, and its count is not 0."
        else:
            yield good | change, 3, f"The count of {name!r} should be {remaining[name]}."


class Task1Invariants(ExerciseTask):
    title = "Name the broken invariant"
    points = 2

    def test_generated(self):
        def check(graph):
            whole = schedule(records(graph))
            for order in [[], whole[: len(whole) // 2], whole]:
                call = Call(checklist.broken_invariant, **state_after(graph, order))
                call.expect(None, "This state comes from a correct run: all four invariants hold.")
                for node in [graph[0], graph[-1]]:
                    for state, number, what in damaged(graph, order, node):
                        call = Call(checklist.broken_invariant, **copy_of(state))
                        rule = f"Invariant {number} is the first to break."
                        call.expect(number, Broken(f"{what} {rule}", rule))

        for_all((graph for graph in random_graphs(count=24) if len(graph) < 10), check)


class Task2Priority(ExerciseTask):
    title = "Show how priority acts"
    points = 2

    def test_urgent_last(self):
        call = Call(checklist.urgent_last)
        graph = contract.own_graph(call.result, "urgent_last()")
        call.require(len(graph) >= 3, "Give at least three tasks.")
        first, second, *_ = sorted(graph, key=lambda node: node.priority)
        call.require(first.priority < second.priority, "One task alone has the smallest priority.")
        order = schedule(records(graph))
        call.require(
            order[-1] == first.id,
            Broken(
                f"{first.id!r} has the smallest priority, so it is the most urgent task. "
                f"It must run last, but the order is {order}.",
                "The task with the smallest priority must run last.",
            ),
        )

    def test_tie_by_id(self):
        call = Call(checklist.tie_by_id)
        graph = contract.own_graph(call.result, "tie_by_id()")
        order = schedule(records(graph))
        call.require(
            rules.best_choices(graph, order, fifo=True),
            Broken(
                f"The order is {order}, which ties by input order would give too. Let two ready "
                "tasks have the same priority, and list the one with the larger id first. "
                "Ids are compared as text, so 't10' < 't2'.",
                "In some round, a tie must go to a task that is listed later.",
            ),
        )


class Task3Cost(ExerciseTask):
    title = "Account for the cost"
    points = 2

    def test_operations(self):
        def check(graph):
            # Tally a real run, one round at a time.
            pushed, order, decrements = set(), [], 0
            while ready := rules.ready_after(graph, order):
                pushed.update(ready)
                order.append(ready[0].id)
                decrements += sum(order[-1] in node.depends_on for node in graph)
            edges = sum(len(node.depends_on) for node in graph)
            call = Call(checklist.count_operations, len(graph), edges)
            rule = Broken(
                f"Those are the (pushes, pops, decrements) of a real run on {records(graph)}",
                "Count the pushes, pops and decrements of a real run.",
            )
            call.expect((len(pushed), len(order), decrements), rule)

        for_all(random_graphs(count=20), check)

    def test_levels(self):
        for size in [*range(1, 18), 1023, 1024, random.Random(SEED).randrange(10**6, 10**7)]:
            levels, place = 1, size - 1
            while place > 0:  # climb from the last entry to the root, as heapq does
                levels, place = levels + 1, (place - 1) // 2
            rule = "The levels have room for 1, 2, 4, 8... entries. Count a partly filled one too."
            Call(checklist.heap_levels, size).expect(levels, rule)


class Task4Stuck(ExerciseTask):
    title = "Tell the stuck tasks apart"
    points = 2

    def test_the_three_kinds(self):
        call = Call(checklist.stuck_example)
        shaped = isinstance(call.result, tuple) and len(call.result) == 4
        call.require(shaped, "Return the tuple (tasks, member, blocked, unrelated).")
        tasks, member, blocked, unrelated = call.result
        graph = contract.own_graph(tasks, "The tasks", cycles=True)
        for name in [member, blocked, unrelated]:
            call.require(
                name in [node.id for node in graph],
                Broken(
                    f"No task has the id {name!r}.", "Each id that you name must belong to a task."
                ),
            )
        members = rules.cycle_members(graph)
        stuck = rules.stuck(graph)
        upstream = rules.upstream(graph)
        call.require(
            member in members,
            Broken(
                f"{member!r} is not on a cycle: following depends_on never leads back to it.",
                "A member's dependencies lead back to it.",
            ),
        )
        call.require(
            blocked not in members,
            Broken(
                f"{blocked!r} is on a cycle, so it is a member.",
                "A blocked task is not on a cycle.",
            ),
        )
        call.require(
            blocked in stuck,
            Broken(
                f"{blocked!r} is not blocked: it waits for no member.",
                "A blocked task waits for a member of a cycle.",
            ),
        )
        call.require(
            unrelated not in stuck,
            Broken(
                f"{unrelated!r} is not unrelated: it can never run.", "An unrelated task can run."
            ),
        )
        needed = any(unrelated in upstream[name] for name in stuck)
        call.require(
            not needed,
            Broken(
                f"{unrelated!r} is not unrelated: a stuck task waits for it.",
                "No stuck task waits for an unrelated task.",
            ),
        )


class Task5Guarantees(ExerciseTask):
    title = "Say what is not promised"
    points = 2

    def test_each_claim(self):
        call = Call(checklist.not_guaranteed)
        names = call.result
        call.require(rules.is_ids(names, set | frozenset), "Return a set of names.")
        for name in sorted(names - CLAIMS.keys()):
            call.fail(
                Broken(
                    f"The README's table has no claim called {name!r}.",
                    "Use only the names in the README's table.",
                )
            )
        for name, (guaranteed, reason) in CLAIMS.items():
            call.require((name in names) != guaranteed, f"Think again about {name!r}. {reason}")

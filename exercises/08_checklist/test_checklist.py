"""Tests for checklist.py. They ask for nothing that README.md does not state."""

import hashlib
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import checklist

from exercises._kata.graphs import for_all, graph_of, random_graphs, records
from exercises._kata.testing import Call, ExerciseTask, contract, rules
from exercises._kata.testing.errors import Broken, with_clue
from scheduler import build_graph, parse_tasks, schedule

CLAIMS = {"completeness", "leases", "permissions", "persistence", "precedence"}
CLAIMS |= {"recovery", "repeatability", "retries", "validation"}
# The answer to task 5 is kept as a hash, so that reading this file does not give it away.
ANSWER_HASH = "f50892792e9b122d3cf17cd98cb8419ad649b6cfcb5527500c94d2e18cf6fad4"

# Half-way through its run, this graph has selected tasks, ready tasks and a task that waits.
EXAMPLE = graph_of("ship:0:test+docs fetch:0 build:1:fetch docs:3 test:2:build+fetch")


def is_the_answer(names):
    return hashlib.sha256(" ".join(sorted(names)).encode("utf-8")).hexdigest() == ANSWER_HASH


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
        {"dependents": dependents | {name: ["ghost", *dependents[name]]}},
        {"remaining": remaining | {"ghost": 0, name: 99}},
    ]:
        yield good | change, 1, "by_id has no task 'ghost'."
    if remaining[name] > 0:
        yield good | {"ready": sorted([*ready, entry])}, 2, f"{name!r} is ready too early."
        twice = {"ready": sorted([*ready, entry, entry])}
        yield good | twice, 2, f"{name!r} is ready too early, and is there twice."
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


BROKEN = {
    1: "`remaining` or `dependents` mentions an id that `by_id` lacks",
    2: "a task in `ready` has a count that is not 0",
    3: "a count is not the number of dependencies still to be selected",
    4: "a task has entered `ready` or `order` twice",
}


def check_states(graph, nodes):
    whole = schedule(records(graph))
    for order in [[], whole[: len(whole) // 2], whole]:
        call = Call(checklist.broken_invariant, **state_after(graph, order))
        call.expect(None, "This state comes from a correct run: all four invariants hold.")
        for node in nodes:
            for state, number, what in damaged(graph, order, node):
                call = Call(checklist.broken_invariant, **copy_of(state))
                rule = f"broken_invariant must return {number} if {BROKEN[number]}."
                call.expect(
                    number, Broken(f"{what} Invariant {number} is the first to break.", rule)
                )


class Task1Invariants(ExerciseTask):
    title = "Name the broken invariant"
    points = 2

    def test_generated(self):
        graphs = [graph for graph in random_graphs(count=24) if len(graph) < 10]
        for_all(graphs, lambda graph: check_states(graph, [graph[0], graph[-1]]))

    def test_harder_states(self):
        for_all([EXAMPLE], lambda graph: check_states(graph, graph))
        for change, number, rule in [
            (
                {"remaining": {"a": 0, "b": 2, "c": 1}},
                3,
                "Check each task's count by itself: two wrong counts can have the right sum.",
            ),
            (
                {"ready": [(0, "a"), (1, "a")]},
                4,
                "An id must not appear twice, even with two different priorities.",
            ),
            (
                {"ready": []},
                None,
                "Check only the four invariants. None says that a task with count 0 is in ready.",
            ),
        ]:
            state = state_after(graph_of("a:0 b:0:a c:0:a+b"), []) | change
            Call(checklist.broken_invariant, **state).expect(number, rule)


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

        dense = graph_of("a:0 b:0:a c:0:a+b d:0:a+b+c")
        for_all([[], graph_of("a:0 b:0"), dense, *random_graphs(count=20)], check)

    def test_levels(self):
        rule = "The levels have room for 1, 2, 4, 8... entries. Count a partly filled one too."
        for levels in range(1, 25):
            fewest, most = 2 ** (levels - 1), 2**levels - 1
            for size in sorted({fewest, (fewest + most) // 2, most}):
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

    def test_the_claims(self):
        call = Call(checklist.not_guaranteed)
        names = call.result
        call.require(rules.is_ids(names, set | frozenset), "Return a set of names.")
        for name in sorted(names - CLAIMS):
            call.fail(
                Broken(
                    f"The README's table has no claim called {name!r}.",
                    "Use only the names in the README's table.",
                )
            )
        rule = "Return every claim that you cannot rely on, and no other claim."
        clue = "You returned the claims that are guaranteed. The task asks for the other ones."
        call.require(not is_the_answer(CLAIMS - names), with_clue(rule, clue))
        # Every other wrong set gets the same words. Naming or counting the wrong claims would
        # let anyone find the answer by changing one name at a time.
        clue = (
            "The test does not say which names are wrong, or how many. Take the claims one at a "
            "time, and look for the lines of scheduler.py that make each one true. If you find "
            "them, leave the name out. If the claim needs something that schedule never sees, "
            "does or stores, put the name in. Judge schedule alone, and not what another "
            "program could do with its order."
        )
        call.require(is_the_answer(names), with_clue(rule, clue))

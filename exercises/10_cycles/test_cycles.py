"""Tests for cycles.py. They ask for nothing that README.md does not state."""

import math
import sys
from itertools import pairwise
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import cycles

from exercises._kata.graphs import Node, for_all, graph_of, random_graphs, records
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, rules
from exercises._kata.testing.calls import evaluate, same
from exercises._kata.testing.clues import trace_command
from exercises._kata.testing.errors import Broken, Failure, with_clue
from exercises._kata.testing.growth import near_linear
from exercises._kata.testing.variants import fresh_copy

EXAMPLES = [
    graph_of(text)
    for text in [
        "",
        "a:0:b b:0:c c:0:a",
        "d:0:b+c b:0:a c:0:a a:0",
        "a:0:x x:0:y y:0:x",
        "a:0:b b:0:a m:0:a c:0:m+d d:0:c",
        "a:0:b b:0:a+c c:0:b",
        "x:0:r+y y:0:r+x r:0",
        # Ids that are easy to sort wrongly: as runnable tasks, blocked tasks and members.
        "x:0:y y:0:x a:0 t2:0 B:0 t10:0 c:-1:a d:10 e:9",
        "x:0:y y:0:x a:0:x t2:0:x B:0:x t10:0:x",
        "a:0:t2 t2:0:B B:0:t10 t10:0:a",
        "a:0:b b:0:a t2:0:x x:0:t2 B:0:c c:0:d d:0:B t10:0:y y:0:t10",
    ]
]
# What task n of `size` depends on.
SHAPES = {
    "a ring": "[(n + 1) % {size}]",
    "a chain behind a cycle": "[n + 1 if n + 1 < {size} else n - 1]",
    "many small cycles in a row": "[n - 1] if n % 2 else [n + 1, n + 2][: {size} - n - 1]",
    "a chain linked both ways": "[m for m in (n + 1, n - 1) if 0 <= m < {size}]",
    "many separate cycles": "[n - 1 if n % 2 else n + 1]",
    "a fan behind a cycle": "[0 if n else 1]",
    "a cycle through a task that waits for all": "[0] if n else range(1, {size})",
    "a chain with no cycle": "[n + 1][: {size} - n - 1]",
    "a chain listed from its first task": "[n - 1] if n else []",
    "a fan in which all wait for one": "[0] if n else []",
    "a fan in which one waits for all": "[] if n else range(1, {size})",
}
DENSE_SHAPES = {
    "a dense graph with no cycle": "range(n + 1, {size})",
    "a dense graph behind a cycle": "range(n) if n else [1]",
    "a dense graph in which all wait for all": "[m for m in range({size}) if m != n]",
}


def graphs():
    """Graphs with and without cycles, and pairs of them joined through one more task."""
    cyclic = list(random_graphs(cycles=True))
    yield from EXAMPLES + cyclic + list(random_graphs(count=15))
    for first, second in pairwise(cyclic[:30]):
        second = [
            Node(n.id + "'", n.priority, tuple(d + "'" for d in n.depends_on)) for n in second
        ]
        joined = second[0]._replace(depends_on=(*second[0].depends_on, "m"))
        yield [joined, *second[1:], Node("m", 0, (first[0].id,)), *first]


def shaped(shape, size):
    needs = (SHAPES | DENSE_SHAPES)[shape].format(size=size)
    return Typed(
        f"[{{'id': f't{{n:05}}', 'priority': 0, 'depends_on': [f't{{m:05}}' for m in ({needs})]}}\n"
        f"    for n in range({size})]"
    )


def grown(shape, size):
    """Input for measuring growth. In a dense graph, the dependencies grow in step with `size`."""
    return evaluate(shaped(shape, math.isqrt(2 * size) if shape in DENSE_SHAPES else size))


def check_path(call, graph):
    path, needs = call.result, {node.id: node.depends_on for node in graph}
    call.require(
        rules.is_ids(path) and len(path) > 1, "There is a cycle: return it as a list of ids."
    )
    clue = "A search may start at a task that only waits for the cycle. Leave that part out."
    call.require(path[0] == path[-1], with_clue("The last id must be the first again.", clue))
    call.require(len(set(path)) == len(path) - 1, "No id but the first may be repeated.")
    for name, following in pairwise(path):
        if following not in needs.get(name, ()):
            call.fail(
                Broken(
                    f"Each task in the list must depend on the next, but {name!r} does not "
                    f"depend on {following!r}.",
                    "In a cycle, each task depends on the next.",
                )
            )


def fields(diagnosis):
    return diagnosis.cycles, diagnosis.blocked, diagnosis.runnable


def diagnosed(tasks):
    call = Call(cycles.diagnose, tasks)
    call.require(isinstance(call.result, cycles.Diagnosis), "Return a Diagnosis.")
    return call


def check_members(graph):
    call = diagnosed(records(graph))
    found, blocked = call.result.cycles, call.result.blocked
    in_tuples = isinstance(found, tuple) and all(
        rules.is_ids(ids, tuple) for ids in (*found, blocked)
    )
    call.require(in_tuples, "`cycles` is a tuple of tuples of ids, and `blocked` a tuple of ids.")
    upstream, members = rules.upstream(graph), rules.cycle_members(graph)
    listed = [name for component in found for name in component]
    for name in listed:
        call.require(
            name in members,
            Broken(
                f"{name!r} is not on a cycle: following depends_on from it never leads back to it.",
                "A member's dependencies lead back to it.",
            ),
        )
    for name in sorted(members):
        call.require(
            listed.count(name) == 1,
            Broken(
                f"{name!r} is on a cycle, so it is in one component.",
                "A task on a cycle is in exactly one component.",
            ),
        )
    for component in found:
        call.require(component, "No component is empty.")
        first = component[0]
        together = {name for name in upstream[first] if first in upstream[name]}
        rule = Broken(
            f"The component of {first!r} is all the tasks that it reaches and that reach it.",
            "A component is all the tasks that reach each other.",
        )
        call.require(set(component) == together, rule)
    rule = "`blocked` holds, once each, the tasks that wait for a cycle without being on one."
    waiting = rules.stuck(graph) - members
    if sorted(blocked) != sorted(waiting):
        name = rules.wrong_member(blocked, waiting)
        if name not in waiting:
            fault = "is on a cycle" if name in members else "does not wait for a cycle"
        else:
            fault = "is there more than once" if name in blocked else "is missing"
        call.fail(Broken(f"{rule} But {name!r} {fault}.", rule))
    parts = [("each component", component) for component in found]
    for name, items in [*parts, ("`cycles`", found), ("`blocked`", blocked)]:
        if list(items) != sorted(items):
            rule = "Sort each component, the tuple of components, and `blocked`."
            text = f"Sort {name}: {items} must be {tuple(sorted(items))}."
            clue = "Use sorted() with no key. It puts 'B' before 'a', and 't10' before 't2'."
            call.fail(Broken(text, rule, clue=clue))


class Task1FindCycle(ExerciseTask):
    title = "Show one cycle"
    points = 2

    def test_generated(self):
        def check(graph):
            call = Call(cycles.find_cycle, records(graph))
            if rules.stuck(graph):
                check_path(call, graph)
            else:
                rule = "There is no cycle here. Two paths to one task are not a cycle."
                clue = "A task seen before closes a cycle only if it is on the current path."
                call.expect(None, with_clue(rule, clue))

        for_all(graphs(), check)


class Task2Runnable(ExerciseTask):
    title = "Find what can run"
    points = 2

    def test_generated(self):
        def check(graph):
            call, stuck = diagnosed(records(graph)), rules.stuck(graph)
            runnable = call.result.runnable
            call.require(rules.is_ids(runnable, tuple), "`runnable` is a tuple of ids.")
            call.require(stuck.isdisjoint(runnable), "A task that is stuck is not runnable.")
            free = [node for node in graph if node.id not in stuck]
            if broken := rules.best_choices(free, list(runnable)):
                rule = "`runnable` is in the order of the core."
                call.fail(Broken(f"{rule} {broken}", rule, command=trace_command(graph)))

        for_all(graphs(), check)


class Task3Members(ExerciseTask):
    title = "Tell members from blocked tasks"
    points = 3

    def test_generated(self):
        for_all(graphs(), check_members)


class Task4Promises(ExerciseTask):
    title = "Keep the core's promises"
    points = 1

    def test_good_input(self):
        expected = ((), (), tuple(contract.UNUSUAL_IDS))
        rule = "A tuple, any Mapping and any int are all valid input."
        call = diagnosed(contract.UNUSUAL)
        call.require(same(fields(call.result), expected), rule)
        Call(cycles.find_cycle, contract.UNUSUAL).expect(None, rule)

    def test_bad_input(self):
        contract.refuses_bad_input(cycles.find_cycle)
        contract.refuses_bad_input(cycles.diagnose)

    def test_no_side_effects(self):
        contract.leaves_no_trace(cycles.find_cycle)
        contract.leaves_no_trace(cycles.diagnose)


class Task5Large(ExerciseTask):
    title = "Handle large graphs"
    points = 2
    seconds = 20

    def setUp(self):
        self.addCleanup(sys.setrecursionlimit, sys.getrecursionlimit())
        sys.setrecursionlimit(1000)
        self.set_limit = self.enterContext(mock.patch("sys.setrecursionlimit"))

    def test_growth(self):
        advice = "Does a search start afresh, or go through a list again? Visit each edge once."
        for function in [cycles.find_cycle, cycles.diagnose]:
            for shape in SHAPES | DENSE_SHAPES:
                near_linear(function, lambda size, shape=shape: grown(shape, size), shape, advice)

    def test_chains_with_no_cycle(self):
        ids = tuple(f"t{n:05}" for n in range(1500))
        for shape, order in [
            ("a chain with no cycle", ids[::-1]),
            ("a chain listed from its first task", ids),
        ]:
            tasks = shaped(shape, len(ids))
            Call(cycles.find_cycle, tasks).expect(None, "A chain has no cycle.")
            call = diagnosed(tasks)
            call.require(fields(call.result) == ((), (), order), "All of a chain is runnable.")

    def test_the_recursion_limit_is_not_raised(self):
        # Loading the file again shows what it does at its top level too.
        answer = fresh_copy(cycles)
        for function in [answer.find_cycle, answer.diagnose]:
            Call(function, shaped("a ring", 1500))
        if any(call.args[0] > 1000 for call in self.set_limit.call_args_list):
            raise Failure(
                "cycles.py calls sys.setrecursionlimit to increase the limit. Remove that call.\n"
                "To search without recursion, keep the path in a list, as lesson.md shows.",
                rule="Do not increase Python's recursion limit.",
            )

    def test_deep_graphs(self):
        # Each shape, its size, and how many of its tasks are blocked. The rest are one component.
        for shape, size, blocked in [
            ("a ring", 50_000, 0),
            ("a chain linked both ways", 3_000, 0),
            ("a chain behind a cycle", 3_000, 2_998),
        ]:
            ids, tasks = tuple(f"t{n:05}" for n in range(size)), shaped(shape, size)
            call = Call(cycles.find_cycle, tasks)
            check_path(call, [Node(t["id"], 0, t["depends_on"]) for t in call.args[0]])
            call = diagnosed(tasks)
            expected = ((ids[blocked:],), ids[:blocked], ())
            call.require(fields(call.result) == expected, f"That is wrong for {shape}.")

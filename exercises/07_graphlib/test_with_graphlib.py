"""Tests for with_graphlib.py. They ask for nothing that README.md does not state."""

import contextlib
import inspect
import sys
from graphlib import TopologicalSorter
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import with_graphlib

from exercises._kata.graphs import for_all, graph_of, random_graphs, records
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, rules
from exercises._kata.testing.calls import evaluate
from exercises._kata.testing.errors import Broken, Cause, Failure, with_clue
from exercises._kata.testing.growth import OverBudget, count_steps, returns_seen
from scheduler import ScheduleCycleError, schedule

# Only d, a, c is valid, and sorting by id, priority or position does not give that.
CHAIN = "c:0:a+d d:1 a:2:d"
EXAMPLES = [
    graph_of(text)
    for text in [
        "b:0 a:0 B:0 t2:0 t10:0",
        "a:10 b:9 c:-1 d:-2",
        "a:0:b+c b:1 c:2 d:3:a e:4:d+b",
    ]
]


def graphs():
    return [*EXAMPLES, *random_graphs()]


def spoil_the_cores_order(code, value):
    if code is schedule.__code__ and value:
        value.reverse()


def result_from_empty_sorters(function):
    """What the function returns when every sorter stays empty, or None if it cannot finish."""
    results = []
    # A right answer may now crash, or wait for ever for a task that no sorter gives it.
    with (
        mock.patch.object(TopologicalSorter, "add", lambda *args, **options: None),
        contextlib.suppress(Exception, OverBudget),
    ):
        count_steps(lambda: results.append(function(records(CHAIN))), budget=5000)
    return results[0] if results else None


def require_graphlib(function):
    """The result must depend on what a sorter gives out, and not on the core's order."""
    with returns_seen(spoil_the_cores_order) as seen:
        spoiled = Call(function, records(CHAIN))
    call = Call(function, records(CHAIN))
    result = call.result
    batches = [value for code, value in seen if code is TopologicalSorter.get_ready.__code__]
    handed_out = sum(len(batch or ()) for batch in batches)
    # An answer may use `assert` to compare its own result with the core's.
    own_result = isinstance(spoiled.error, AssertionError) or (
        spoiled.error is None and spoiled.result == result and handed_out >= 3
    )
    rule = "Get the tasks from a graphlib.TopologicalSorter, and not from schedule's result."
    call.require(own_result, rule)

    rule = with_clue(
        "Build your result from the tasks that a TopologicalSorter gives out.",
        "The test made every sorter give out no tasks, and your result stayed the same. "
        "Do you throw away what get_ready() or static_order() gives you?",
    )
    call.require(result_from_empty_sorters(function) != result, rule)


def chain_behind_a_cycle(size):
    return Typed(
        "[{'id': f't{n:04}', 'priority': 0, 'depends_on': [f't{abs(n - 1):04}']}\n"
        f"    for n in range({size})]"
    )


def recurses_behind_a_cycle(function):
    """Try a short chain with little room to recurse. A right answer may be slow on a long one."""
    tasks, limit = evaluate(chain_behind_a_cycle(150)), sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 100)
    try:
        function(tasks)
    except Exception as error:
        return isinstance(error, RecursionError)
    finally:
        sys.setrecursionlimit(limit)
    return False


def in_the_cores_order(graph):
    call = Call(with_graphlib.priority_order, records(graph))
    call.check(rules.best_choices(graph, call.result))


def all_three():
    return [with_graphlib.any_order, with_graphlib.layers, with_graphlib.priority_order]


class Task1AnyOrder(ExerciseTask):
    title = "Any valid order"
    points = 2

    def test_example(self):
        call = Call(with_graphlib.any_order, records("b:0:a c:0:b a:0"))
        clue = "Are the edges the right way round? It is sorter.add(task, *its_dependencies)."
        call.expect(["a", "b", "c"], with_clue("Each task comes after its dependencies.", clue))
        require_graphlib(with_graphlib.any_order)

    def test_generated(self):
        def check(graph):
            call = Call(with_graphlib.any_order, records(graph))
            call.check(rules.dependencies_first(graph, call.result))

        for_all(graphs(), check)


class Task2Layers(ExerciseTask):
    title = "Layers"
    points = 2

    def test_examples(self):
        call = Call(with_graphlib.layers, records("t2:0 c:0:t2+t10 t10:1 d:0:c+t2"))
        rule = with_clue(
            "Each layer is one ready batch, sorted by id.",
            "get_ready() does not sort its batch. Ids are compared as text, so 't10' < 't2'.",
        )
        call.expect([["t10", "t2"], ["c"], ["d"]], rule)
        Call(with_graphlib.layers, []).expect([], "No tasks give no layers.")
        require_graphlib(with_graphlib.layers)

    def test_generated(self):
        def check(graph):
            call = Call(with_graphlib.layers, records(graph))
            is_layers = isinstance(call.result, list) and all(map(rules.is_ids, call.result))
            call.require(is_layers and all(call.result), "Return a list of non-empty lists of ids.")
            done = []
            for number, layer in enumerate(call.result):
                ready = sorted(node.id for node in rules.ready_after(graph, done))
                rule = Broken(
                    f"Layer {number} holds exactly the tasks that are ready after those before.",
                    "A layer holds exactly the tasks that are ready after those before.",
                )
                call.require(sorted(layer) == ready, rule)
                call.require(
                    layer == ready,
                    Broken(
                        f"Layer {number} must be sorted by id, as Python's < compares strings: "
                        f"{ready}.",
                        "Each layer must be sorted by id.",
                    ),
                )
                done += layer
            call.check(rules.dependencies_first(graph, done))

        for_all(graphs(), check)


class Task3PriorityOrder(ExerciseTask):
    title = "The core's order"
    points = 2

    def test_example(self):
        in_the_cores_order(graph_of("a:10 c:2 b:2 d:11:c"))
        require_graphlib(with_graphlib.priority_order)

    def test_generated(self):
        for_all(graphs(), in_the_cores_order)


class Task4Promises(ExerciseTask):
    title = "Keep the core's promises"
    points = 2

    def test_good_input(self):
        contract.accepts_good_input(with_graphlib.any_order)
        contract.accepts_good_input(with_graphlib.layers, lambda layers: [one for [one] in layers])
        contract.accepts_good_input(with_graphlib.priority_order)

    def test_bad_input(self):
        for function in all_three():
            contract.refuses_bad_input(function)

    def test_cycles(self):
        for function in all_three():
            contract.reports_cycles(function)

    def test_a_long_chain_behind_a_cycle(self):
        rule = "Find the blocked tasks with a loop: Python allows only about 1,000 nested calls."
        for function in all_three():
            if recurses_behind_a_cycle(function):
                Call(function, chain_behind_a_cycle(1500)).refused(ScheduleCycleError, rule)

    def test_no_side_effects(self):
        for function in all_three():
            contract.leaves_no_trace(function)


class Task5Differing(ExerciseTask):
    title = "Where layers go wrong"
    points = 2

    def test_the_orders_differ(self):
        if with_graphlib.DIFFERING_TASKS == []:
            raise Failure(
                "not started (with_graphlib.py, DIFFERING_TASKS)", cause=Cause.NOT_STARTED
            )
        graph = contract.own_graph(with_graphlib.DIFFERING_TASKS, "DIFFERING_TASKS")
        by_layers = []
        while layer := rules.ready_after(graph, by_layers):
            by_layers += [name for _, name in sorted((node.priority, node.id) for node in layer)]
        if by_layers == schedule(records(graph)):
            raise Failure(
                f"On DIFFERING_TASKS, both methods give {by_layers}.\n"
                "They differ only when a task that has just become ready is chosen before a task\n"
                "of an earlier layer. Look at the priorities of those two.",
                rule="The two methods must give different orders on DIFFERING_TASKS.",
            )

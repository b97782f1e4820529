"""Tests for with_graphlib.py. They ask for nothing that README.md does not state."""

import contextlib
import inspect
import sys
from functools import partial
from graphlib import TopologicalSorter
from itertools import zip_longest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import with_graphlib

from exercises._kata.graphs import for_all, graph_of, random_graphs, records
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, rules
from exercises._kata.testing.calls import shown
from exercises._kata.testing.errors import MUST_RETURN, Broken, Cause, Failure, with_clue
from exercises._kata.testing.growth import probe, returns_seen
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
UNSORTED = [node.id for node in EXAMPLES[0]]


def graphs():
    return [*EXAMPLES, *random_graphs()]


def spoil_the_cores_order(code, value):
    if code is schedule.__code__ and value:
        value.reverse()


@contextlib.contextmanager
def sorters_with(method, replacement):
    """As unittest.mock.patch does, whose import would be a quarter of these tests' time."""
    real = getattr(TopologicalSorter, method)
    setattr(TopologicalSorter, method, replacement)
    try:
        yield
    finally:
        setattr(TopologicalSorter, method, real)


def result_from_empty_sorters(function):
    """What the function returns when every sorter stays empty, or None if it cannot finish."""
    # A right answer may now crash, or wait for ever for a task that no sorter gives it.
    with sorters_with("add", lambda *args, **options: None):
        return probe(function, records(CHAIN))


def require_graphlib(function):
    """The result must depend on what a sorter gives out, and not on the core's order."""
    # Results are compared as text, because a later call may change an earlier result.
    with returns_seen(spoil_the_cores_order) as seen:
        spoiled = Call(function, records(CHAIN))
    spoiled_result = None if spoiled.error else shown(spoiled.result)
    call = Call(function, records(CHAIN))
    result = shown(call.result)
    batches = [value for code, value in seen if code is TopologicalSorter.get_ready.__code__]
    handed_out = sum(len(batch or ()) for batch in batches)

    rule = "Build the result from the tasks that a graphlib.TopologicalSorter gives out."
    # An answer may use `assert` to compare its own result with the core's.
    if not isinstance(spoiled.error, AssertionError):
        clue = "When the test reversed the order that schedule returns, your result changed."
        call.require(spoiled_result == result, with_clue(rule, clue))
        clue = (
            f"You took {handed_out} of these 3 tasks from a sorter. A sorter gives out its tasks "
            "through get_ready() or static_order()."
        )
        call.require(handed_out >= 3, with_clue(rule, clue))
    clue = "When the test made every sorter give out no tasks, your result stayed the same."
    call.require(shown(result_from_empty_sorters(function)) != result, with_clue(rule, clue))


def arguments_of(method, function, graph):
    """Run the function again, and return what it passes to each call of a sorter's method."""
    seen, real = [], getattr(TopologicalSorter, method)

    def spy(sorter, *args, **options):
        seen.append(args)
        return real(sorter, *args, **options)

    with sorters_with(method, spy):
        probe(function, records(graph))
    return seen


def clue_to_misuse(function, graph):
    def has_a_list(calls):
        return any(rules.is_ids(arg, list | tuple | set) for args in calls for arg in args)

    added = arguments_of("add", function, graph)
    if has_a_list(added):  # TopologicalSorter(a_dict) calls add too, so the clue fits both
        return (
            "Your sorter gets a whole list or tuple as one task. Give it each id separately, as in "
            "{task: dependencies} or add(task, *dependencies)."
        )
    if has_a_list(arguments_of("done", function, graph)):
        return "You give done() a whole list or tuple as one task. Write done(*batch)."
    edges = [(args[0], other) for args in added for other in args[1:]]
    backwards = [(other, node.id) for node in graph for other in node.depends_on]
    if edges and len(edges) == len(backwards) and all(edge in backwards for edge in edges):
        return "Your edges point the wrong way. A sorter takes each task with its dependencies."
    return ""


def judge(function, graph, checker):
    """Call the function. If it fails, look at how it uses its sorter."""
    call = Call(function, records(graph))
    if call.error and (clue := clue_to_misuse(function, graph)):
        call.fail(with_clue(MUST_RETURN, clue))
    if broken := checker(graph, call.result):
        clue = clue_to_misuse(function, graph)
        call.fail(with_clue(broken, clue) if clue else broken)


def chain_behind_a_cycle(size):
    return Typed(
        "[{'id': f't{n:04}', 'priority': 0, 'depends_on': [f't{abs(n - 1):04}']}\n"
        f"    for n in range({size})]"
    )


def recurses_behind_a_cycle(function):
    """Try a short chain with little room to recurse. A right answer may be slow on a long one."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 100)
    try:
        return isinstance(Call(function, chain_behind_a_cycle(150)).error, RecursionError)
    finally:
        sys.setrecursionlimit(limit)


def in_any_order(graph):
    judge(with_graphlib.any_order, graph, rules.dependencies_first)


def fault_in_layers(graph, layers):
    """Check the shape, then the members of each layer, then their order."""
    expected, done = [], []
    while ready := sorted(node.id for node in rules.ready_after(graph, done)):
        expected.append(ready)
        done += ready
    if not isinstance(layers, list) or not all(rules.is_ids(layer) and layer for layer in layers):
        rule = "Return a list of layers. Each is a list of ids, and none is empty."
        return Broken(rule, rule, expected=repr(expected))
    for number, (layer, ready) in enumerate(zip_longest(layers, expected, fillvalue=[])):
        if sorted(layer) != ready:
            rule = "A layer holds exactly the tasks that are ready after the layers before it."
            return Broken(f"Layer {number} is wrong. {rule}", rule, expected=repr(expected))
    if layers != expected:
        rule = "Each layer is sorted by id, as Python's < compares strings."
        # get_ready() gives independent tasks in the order in which they were added.
        is_unsorted = probe(with_graphlib.layers, records(EXAMPLES[0])) == [UNSORTED]
        clue = "You keep the order of get_ready(), which does not sort." if is_unsorted else ""
        return Broken(rule, rule, expected=repr(expected), clue=clue)
    return None


def in_layers(graph):
    judge(with_graphlib.layers, graph, fault_in_layers)


def order_of(graph):
    return with_graphlib.priority_order(records(graph))


def in_the_cores_order(graph):
    judge(with_graphlib.priority_order, graph, partial(rules.best_choices, rerun=order_of))


def all_three():
    return [with_graphlib.any_order, with_graphlib.layers, with_graphlib.priority_order]


class Task1AnyOrder(ExerciseTask):
    title = "Any valid order"
    points = 2

    def test_example(self):
        # A chain has only one valid order, and this checker shows it.
        judge(with_graphlib.any_order, graph_of("b:0:a c:0:b a:0"), rules.best_choices)
        require_graphlib(with_graphlib.any_order)

    def test_generated(self):
        for_all(graphs(), in_any_order)


class Task2Layers(ExerciseTask):
    title = "Layers"
    points = 2

    def test_examples(self):
        in_layers(graph_of("t2:0 c:0:t2+t10 t10:1 d:0:c+t2"))
        in_layers([])
        require_graphlib(with_graphlib.layers)

    def test_generated(self):
        for_all(graphs(), in_layers)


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
        for check in [in_any_order, in_layers, in_the_cores_order]:  # these give better clues
            check([])
            check(graph_of("b:0:a a:0"))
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
        for function in all_three():
            if recurses_behind_a_cycle(function):
                call = Call(function, chain_behind_a_cycle(1500))
                call.refused(ScheduleCycleError, contract.CYCLE_RULE)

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

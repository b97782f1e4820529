"""The generated cases for test_with_graphlib.py, and the clues that explain a failure."""

from functools import partial
from graphlib import TopologicalSorter
from itertools import zip_longest

import with_graphlib

from exercises._kata.graphs import failure_of, for_all, graph_of, random_graphs, records
from exercises._kata.testing import Call, Typed, contract, rules
from exercises._kata.testing.calls import shown
from exercises._kata.testing.errors import MUST_RETURN, Broken, Cause, Failure, with_clue
from exercises._kata.testing.growth import probe, returns_seen
from exercises._kata.testing.patches import patched, room_to_recurse
from scheduler import ScheduleCycleError, schedule

# Only d, a, c is valid, and sorting by id, priority or position does not give that.
CHAIN = "c:0:a+d d:1 a:2:d"
EXAMPLES = [
    graph_of(text)
    for text in [
        "b:0 a:0 B:0 t2:0 t10:0",
        "a:10 b:9 c:-1 d:-2",
        "a:0:b+c b:1 c:2 d:3:a e:4:d+b",
        "t2:0 c:0:t2+t10 t10:1 d:0:c+t2",
        "a:1 b:0:a c:2",  # b competes as soon as it is ready
        "b:0:a a:0 c:0",  # in a tie, it does not matter who became ready first
        "b:0:a a:0",
    ]
]
UNSORTED = [node.id for node in EXAMPLES[0]]


def spoil_the_cores_order(code, value):
    if code is schedule.__code__ and value:
        value.reverse()


def result_from_empty_sorters(function):
    """What the function returns when every sorter stays empty, or None if it cannot finish."""
    # A right answer may now crash, or wait for ever for a task that no sorter gives it.
    with patched(TopologicalSorter, "add", lambda *args, **options: None):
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

    with patched(TopologicalSorter, method, spy):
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


def judge(call, graph, checker):
    """Check the result. If it is wrong, look at how the function uses its sorter."""
    function = call.function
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
    with room_to_recurse(100):
        return isinstance(Call(function, chain_behind_a_cycle(150)).error, RecursionError)


def in_any_order(graph):
    judge(Call(with_graphlib.any_order, records(graph)), graph, rules.dependencies_first)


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
    judge(Call(with_graphlib.layers, records(graph)), graph, fault_in_layers)


def order_of(graph):
    return with_graphlib.priority_order(records(graph))


def in_the_cores_order(graph):
    judge(
        Call(with_graphlib.priority_order, records(graph)),
        graph,
        partial(rules.best_choices, rerun=order_of),
    )


def diagnose(call, checker):
    if not call.given():
        judge(call, [], checker)
    elif graph := contract.diagnose_errors(call):
        judge(call, graph, checker)


def diagnose_any_order(call):
    diagnose(call, rules.best_choices)  # the example has one valid order, and this checker shows it


def diagnose_layers(call):
    diagnose(call, fault_in_layers)


def diagnose_priority_order(call):
    diagnose(call, partial(rules.best_choices, rerun=order_of))


def random_tasks(check):
    for_all([*EXAMPLES, *random_graphs()], check)


def for_all_three(check):
    for function in [with_graphlib.any_order, with_graphlib.layers, with_graphlib.priority_order]:
        check(function)


def order_in_layers(layers):
    """The ids of a chain, which has one in each layer. Task 2 judges the layers of no tasks."""
    return [] if layers == [[]] else [one for [one] in layers]


def accepts_good_input(function, order_of=lambda order: order):
    """A loop that stands in for the sorter costs its own task. Do not wait for it here too."""
    contract.accepts_good_input(function, order_of, deep=False)
    check = partial(contract.gives_order, function, order_of)
    has_no_sorter = failure_of(require_graphlib, function)
    if not (has_no_sorter and contract.passes_when_short(check, contract.CHAIN)):
        check(contract.CHAIN, contract.CHAIN_IDS)


def good_input():
    # These give better clues than the contract's checks do.
    for task, check in enumerate([in_any_order, in_layers, in_the_cores_order], start=1):
        try:
            check(graph_of("b:0:a a:0"))
        except Failure as failure:
            raise failure.with_note(f"\nnote:     This needs task {task} to pass first.") from None
    in_any_order([])
    in_the_cores_order([])
    accepts_good_input(with_graphlib.any_order)
    accepts_good_input(with_graphlib.layers, order_in_layers)
    accepts_good_input(with_graphlib.priority_order)


def long_chain_behind_a_cycle(function):
    if recurses_behind_a_cycle(function):
        Call(function, chain_behind_a_cycle(1500)).refused(ScheduleCycleError, contract.CYCLE_RULE)


def your_differing_tasks():
    """DIFFERING_TASKS, once they have been found valid and without a cycle."""
    if with_graphlib.DIFFERING_TASKS == []:
        raise Failure("not started (with_graphlib.py, DIFFERING_TASKS)", cause=Cause.NOT_STARTED)
    return records(contract.own_graph(with_graphlib.DIFFERING_TASKS, "DIFFERING_TASKS"))


def sorted_layers_joined(tasks):
    graph, order = contract.parsed_graph(tasks), []
    while layer := rules.ready_after(graph, order):
        order += [name for _, name in sorted((node.priority, node.id) for node in layer)]
    return order


def same_order(tasks):
    return Failure(
        f"On DIFFERING_TASKS, both methods give {schedule(tasks)}.\n"
        "They differ only when a task that has just become ready is chosen before a task\n"
        "of an earlier layer. Look at the priorities of those two.",
        rule="The two methods must give different orders on DIFFERING_TASKS.",
    )

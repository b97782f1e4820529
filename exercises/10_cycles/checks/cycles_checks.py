"""The generated cases for test_cycles.py, and the clues that explain a failure."""

import contextlib
import functools
import math
from collections import Counter
from itertools import chain, pairwise, permutations, product

import cycles

from exercises._kata.graphs import (
    FEW,
    Node,
    failure_of,
    for_all,
    graph_of,
    random_graphs,
    records,
    tricky_graphs,
)
from exercises._kata.testing import Call, Typed, contract, growth, rules, watched
from exercises._kata.testing.calls import evaluate, same, shown
from exercises._kata.testing.clues import trace_command
from exercises._kata.testing.errors import MUST_RETURN, Broken, Failure, with_clue
from exercises._kata.testing.variants import fresh_copy
from scheduler import ScheduleInputError, schedule

EXAMPLES = [
    graph_of(text)
    for text in [
        "",
        "a:0:b b:1",
        "a:0:b b:0:c c:0:a",
        "d:0:b+c b:0:a c:0:a a:0",
        "a:0:x x:0:y y:0:x",
        "a:0:b b:0:a+c c:0:b",
        "x:0:r+y y:0:r+x r:0",
        # Ids that are easy to sort wrongly: as runnable tasks, blocked tasks and members.
        "x:0:y y:0:x a:0 t2:0 B:0 t10:0 c:-1:a d:10 e:9",
        "x:0:y y:0:x a:0:x t2:0:x B:0:x t10:0:x",
        "a:0:t2 t2:0:B B:0:t10 t10:0:a",
        "a:0:b b:0:a t2:0:x x:0:t2 B:0:c c:0:d d:0:B t10:0:y y:0:t10",
    ]
]
# Each of these shows a well-known mistake, but only if the search meets the tasks in a certain
# order. So each is tried in every order.
TRAPS = [
    # No cycle, but two paths to one task. "Seen" and "on the stack" do not mean "on the path".
    "a:0:b+c b:0:c+d c:0:d d:0",
    # A search that marks a task as it pushes it, or goes breadth first, gets the wrong finishing
    # order. Kosaraju's algorithm then takes c and d for a cycle.
    "a:0:b b:0:a c:0:a+d d:0:a",
    "a:0:b+c+d b:0:c c:0:b d:0:b",
    # c joins the component through b, which may be finished, and so is not on the path.
    "a:0:b+c b:0:a c:0:b d:0:a+c",
    # One cycle waits for another: an edge to a finished component must not join the two.
    "a:0:b+c b:0:a c:0:d d:0:c",
    # The search must come back from the dead end d, and go on with the next dependency.
    "a:0:b+c b:0:a+d c:0:b+d d:0",
    # Several ways back: Tarjan's low link is the smallest of them, and not the latest.
    "a:0:b+c b:0:c c:0:d d:0:a",
    "a:0:b b:0:c c:0:a+b+d d:0:c",
    # d is blocked, although it does not depend on a member.
    "a:0:b b:0:a c:0:a d:0:c",
    # The README's example: m lies between two cycles, and is on neither.
    "a:0:b b:0:a m:0:a c:0:m+d d:0:c",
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
    "many cycles that one long chain waits for": (
        "[n - 1 if n % 2 else n + 1] if n < {size} // 2 "
        "else range(n) if n == {size} // 2 else [n - 1]"
    ),
    "a chain with no cycle": "[n + 1][: {size} - n - 1]",
    "a chain listed from its first task": "[n - 1] if n else []",
    "a fan in which all wait for one": "[0] if n else []",
    "a fan in which one waits for all": "[] if n else range(1, {size})",
    "a ladder that can run, and a ring that waits for it": (
        "range(max(0, n - 2), n) if n < {size} // 2 "
        "else [{size} // 2 - 1, max((n + 1) % {size}, {size} // 2)]"
    ),
}
DENSE_SHAPES = {
    "a dense graph with no cycle": "range(n + 1, {size})",
    "a dense graph behind a cycle": "range(n) if n else [1]",
    "a dense graph in which all wait for all": "[m for m in range({size}) if m != n]",
}
# The core takes many steps for each task, and these can hide a cheap scan in a small input. So
# growth is measured again at larger sizes: most of all on the longest paths and most components.
LARGER = 100
LARGEST = 200
LONG_SHAPES = ["a ring", "a chain behind a cycle", "many separate cycles", "a chain with no cycle"]
# Every unusual type that schedule accepts, in a graph that has a cycle.
UNUSUAL_CYCLE = Typed(
    "(\n"
    "    MappingProxyType({'id': 'a', 'priority': 0, 'depends_on': ListSubclass(['b', 'r'])}),\n"
    "    {'id': 'b', 'priority': 0, 'depends_on': ['a']},\n"
    "    MappingProxyType({'id': 'm', 'priority': 0, 'depends_on': ListSubclass(['b'])}),\n"
    "    MappingProxyType({'id': 'r', 'priority': 10**400, 'depends_on': ListSubclass([])}),\n"
    ")"
)

TINY = 8  # tasks: a fault that is not about size should be shown on a small input
NO_CYCLE = "find_cycle returns None if there is no cycle."
ADVICE = "Aim to look at each task, and at each dependency, only a few times."
HIDDEN_LOOP = (
    "One line can hide a loop. `x in some_list`, `min(ids)`, a slice and `set_a - set_b` all go\n"
    "through a whole collection."
)


def in_every_order(text):
    """The same graph with its ids swapped in every way, and always listed by id."""
    graph, found = graph_of(text), []
    for ids in permutations(node.id for node in graph):
        new = {node.id: name for node, name in zip(graph, ids, strict=True)}
        nodes = [Node(new[n.id], 0, tuple(sorted(new[d] for d in n.depends_on))) for n in graph]
        found.append(sorted(nodes))
    return found


def fixed_graphs():
    unusual = [contract.parsed_graph(evaluate(each)) for each in [contract.UNUSUAL, UNUSUAL_CYCLE]]
    traps = [graph for text in TRAPS for graph in in_every_order(text)]
    return EXAMPLES + traps + unusual  # task 4 relies on the last two being tried here


def generated_graphs():
    """Graphs with and without cycles, and pairs of them joined through one more task."""
    cyclic = list(random_graphs(cycles=True))
    yield from cyclic + list(random_graphs(count=FEW))
    for first, second in pairwise(cyclic[:-FEW]):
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


def ignoring_errors(function):
    """For measuring work on bad input. Which error is raised is the business of task 4."""

    @functools.wraps(function)
    def call(tasks):
        with contextlib.suppress(Exception):
            function(tasks)

    return call


def is_cycle(path, needs):
    linked = all(following in needs.get(name, ()) for name, following in pairwise(path))
    return linked and len(set(path)) == len(path) - 1 > 0 and path[0] == path[-1]


def repair(path, needs):
    """A small change that would make the path a cycle, if there is one."""
    if is_cycle(path + path[:1], needs):
        return f"Your list would be right with {path[0]!r} added at the end."
    if is_cycle(path[path.index(path[-1]) :], needs):
        return f"Your list is a cycle from {path[-1]!r} on. Leave out the ids before it."
    if is_cycle(path[::-1], needs):
        return "Your list would be right in the reverse order."
    return ""


def check_path(call, needs):
    """`needs` has the dependencies of each task, in a graph that has a cycle."""
    path = call.result
    call.require(path, "If there is a cycle, find_cycle must find one.")
    call.require(rules.is_ids(path), "find_cycle returns a cycle as a list of ids.")
    if is_cycle(path, needs):
        return
    clue = repair(path, needs)
    closed = len(path) > 1 and path[0] == path[-1]
    call.require(closed, with_clue("The list of a cycle ends with its first id again.", clue))
    for name, following in pairwise(path):
        if following not in needs.get(name, ()):
            rule = "In the list of a cycle, each task depends on the next."
            text = f"{rule} But {name!r} does not depend on {following!r}."
            call.fail(Broken(text, rule, clue=clue))
    call.fail("In the list of a cycle, only the first id is repeated, and only at the end.")


def check_find_cycle(graph):
    judge_find_cycle(Call(cycles.find_cycle, records(graph)), graph)


def judge_find_cycle(call, graph):
    if rules.stuck(graph):
        check_path(call, {node.id: node.depends_on for node in graph})
        return
    clue = ""
    if call.result and rules.is_ids(call.result):
        last = call.result[-1]
        if sum(last in node.depends_on for node in graph) > 1:
            clue = (
                f"More than one task leads to {last!r}, but that is not a cycle. A task that was "
                "seen before closes a cycle only if it is on the current path."
            )
    call.expect(None, with_clue(NO_CYCLE, clue))


def require_diagnosis(call):
    call.require(isinstance(call.result, cycles.Diagnosis), "diagnose returns a Diagnosis.")


def check_ids(call, found, wanted, rule, expected):
    """`found` must hold each of the wanted ids once, in any order."""
    counts = Counter(found)
    for name in sorted({*found, *wanted}):
        if name not in wanted:
            fault = "does not belong"
        elif counts[name] == 0:
            fault = "is missing"
        elif counts[name] > 1:
            fault = "is there more than once"
        else:
            continue
        call.fail(Broken(f"{rule} But {name!r} {fault}.", rule), expected)


def check_runnable(call, free):
    """`free` is the part of the graph that is not stuck."""
    require_diagnosis(call)
    found = call.result.runnable
    call.require(rules.is_ids(found, tuple), "`runnable` is a tuple of ids.")
    if broken := rules.best_choices(free, list(found)):
        expected = f"runnable={shown(tuple(schedule(records(free))))}"
        rule = "`runnable` holds, once each, the tasks that are not stuck."
        check_ids(call, found, {node.id for node in free}, rule, expected)
        rule = "`runnable` is in the order in which schedule would select the tasks."
        call.fail(Broken(f"{rule} {broken}", rule, command=trace_command(free)), expected)


def check_stuck(call, components, waiting):
    """`components` and `waiting` are the right values of `cycles` and `blocked`."""
    require_diagnosis(call)
    found, blocked = call.result.cycles, call.result.blocked
    in_tuples = isinstance(found, tuple) and all(rules.is_ids(ids, tuple) for ids in found)
    call.require(in_tuples, "`cycles` is a tuple of components, and each is a tuple of ids.")
    call.require(rules.is_ids(blocked, tuple), "`blocked` is a tuple of ids.")
    if (found, blocked) == (components, waiting):
        return
    expected = f"cycles={shown(components)}, blocked={shown(waiting)}"
    rule = "`cycles` holds, once each, the tasks whose dependencies lead back to them."
    check_ids(call, list(chain(*found)), set(chain(*components)), rule, expected)
    if sorted(map(sorted, found)) != sorted(map(sorted, components)):
        rule = "Each component in `cycles` is one whole group of tasks that can reach each other."
        call.fail(rule, expected)
    rule = "`blocked` holds, once each, the tasks that wait for a cycle without being on one."
    check_ids(call, blocked, set(waiting), rule, expected)
    for ids in found:
        check_sorted(call, ids, "Each component in `cycles` is sorted.", expected)
    check_sorted(call, found, "`cycles` is a sorted tuple of the components.", expected)
    check_sorted(call, blocked, "`blocked` is sorted.", expected)


def check_sorted(call, items, rule, expected):
    for first, second in pairwise(items):
        if second < first:
            text = f"{rule} Python's sorted() puts {shown(second)} before {shown(first)}."
            call.fail(Broken(text, rule), expected)


def judge_runnable(call, graph):
    stuck = rules.stuck(graph)
    check_runnable(call, [node for node in graph if node.id not in stuck])


def check_free_tasks(graph):
    judge_runnable(Call(cycles.diagnose, records(graph)), graph)


def check_members(graph):
    judge_members(Call(cycles.diagnose, records(graph)), graph)


def judge_members(call, graph):
    upstream = rules.upstream(graph)
    members = {name for name in upstream if name in upstream[name]}
    components = {
        tuple(sorted(other for other in upstream[name] if name in upstream[other]))
        for name in members
    }
    waiting = [name for name in upstream if name not in members and upstream[name] & members]
    check_stuck(call, tuple(sorted(components)), tuple(sorted(waiting)))


def watch(name, judge):
    """The answer's function, for an example. `judge(call, graph)` explains a wrong result."""

    def diagnosis(call):
        try:
            graph = contract.parsed_graph(call.given())
        except ScheduleInputError:
            contract.diagnose_errors(call)
        else:
            judge(call, graph)

    return watched(cycles, name, diagnosis)


find_cycle = watch("find_cycle", judge_find_cycle)


# A result that lacks the field gives None. The example then fails, and its judge says why.
def runnable_of(tasks):
    return getattr(watch("diagnose", judge_runnable)(tasks), "runnable", None)


def cycles_of(tasks):
    return getattr(watch("diagnose", judge_members)(tasks), "cycles", None)


def blocked_of(tasks):
    return getattr(watch("diagnose", judge_members)(tasks), "blocked", None)


def on_tricky_graphs(check):
    for_all(fixed_graphs() + tricky_graphs(), check)


def on_random_graphs(check):
    for_all(generated_graphs(), check)


# Task 4.


def accepts_unusual_types():
    rule = "Accept every input that schedule accepts."
    same_as_in_plain_types(contract.UNUSUAL, rule)


def accepts_unusual_types_with_a_cycle():
    rule = "A tuple, any Mapping, any int and a subclass of list are valid, even with a cycle."
    same_as_in_plain_types(UNUSUAL_CYCLE, rule)


def same_as_in_plain_types(tasks, rule):
    """A function that is wrong on the same graph in plain types fails task 1, 2 or 3 instead."""
    graph = contract.parsed_graph(evaluate(tasks))
    for function, check, judge in [
        (cycles.find_cycle, check_find_cycle, judge_find_cycle),
        (cycles.diagnose, check_free_tasks, judge_runnable),
        (cycles.diagnose, check_members, judge_members),
    ]:
        if not failure_of(check, graph):
            call = Call(function, tasks)
            call.require(call.error is None, rule)
            judge(call, graph)


# Task 5.


def leaves_the_limit_alone(limits_asked_for):
    answer = fresh_copy(cycles)  # loading the file again shows what it does at its top level too
    for size in [TINY, 1500]:
        for function in [answer.find_cycle, answer.diagnose]:
            Call(function, shaped("a ring", size))
        if any(limit > 1000 for limit in limits_asked_for):
            raise Failure(
                "cycles.py calls sys.setrecursionlimit to increase the limit. Remove that call.\n"
                "To search without recursion, keep the path in a list, as lesson.md shows.",
                rule="Do not increase Python's recursion limit.",
            )


def near_linear(function, make_input, shape, size=growth.SMALL):
    def advice(file, line):
        if growth.hides_a_loop(function, make_input, size):
            return f"{ADVICE}\n{HIDDEN_LOOP}"
        return ADVICE

    growth.near_linear(function, make_input, shape, advice, size)


def grows_slowly():
    for function in [cycles.find_cycle, cycles.diagnose]:
        # A search that follows every path would never end on the ladder, so that comes last.
        for shape in DENSE_SHAPES | SHAPES:
            call = Call(function, evaluate(shaped(shape, TINY)))
            call.require(call.error is None, MUST_RETURN)
            near_linear(function, functools.partial(grown, shape), shape)


def grows_slowly_on_long_input():
    others = [shape for shape in DENSE_SHAPES | SHAPES if shape not in LONG_SHAPES]
    for size, shapes in [(LARGEST, LONG_SHAPES), (LARGER, others)]:
        for shape, function in product(shapes, [cycles.find_cycle, cycles.diagnose]):
            near_linear(function, functools.partial(grown, shape), shape, size)


def grows_slowly_on_bad_input():
    def with_repeats(size):
        tasks = grown("a chain listed from its first task", size)
        return tasks + tasks[size // 2 :]

    def with_unknown_ids(size):
        return grown("many separate cycles", size)[: size // 2] + [
            {"id": f"u{n}", "priority": 0, "depends_on": [f"ghost{n}"]} for n in range(size)
        ]

    for function in [cycles.find_cycle, cycles.diagnose]:
        quiet = ignoring_errors(function)
        near_linear(quiet, with_repeats, "tasks whose last ids are repeated", LARGER)
        near_linear(quiet, with_unknown_ids, "tasks with unknown dependencies", LARGER)


def right_when_tiny(shape):
    """A fault that shows on a few tasks is not about size, so say which task it belongs to."""
    graph = contract.parsed_graph(evaluate(shaped(shape, TINY)))
    for task, check in enumerate([check_find_cycle, check_free_tasks, check_members], 1):
        if failure := failure_of(check, graph):
            raise failure.with_note(f"\nnote:     Task 5 needs this rule, from task {task}, first.")


def long_chains():
    ids = tuple(f"t{n:05}" for n in range(1500))
    orders = {"a chain with no cycle": ids[::-1], "a chain listed from its first task": ids}
    for shape, order in orders.items():
        right_when_tiny(shape)
        tasks = shaped(shape, len(ids))
        Call(cycles.find_cycle, tasks).expect(None, NO_CYCLE)
        call = Call(cycles.diagnose, tasks)
        require_diagnosis(call)
        if not same(call.result.runnable, order):
            check_runnable(call, contract.parsed_graph(evaluate(tasks)))
        check_stuck(call, (), ())


def deep_graph(shape, size, blocked=0):
    """The first `blocked` tasks of this shape are blocked. The rest are one component."""
    right_when_tiny(shape)
    ids, tasks = tuple(f"t{n:05}" for n in range(size)), shaped(shape, size)
    call = Call(cycles.find_cycle, tasks)
    check_path(call, {task["id"]: task["depends_on"] for task in call.args[0]})
    call = Call(cycles.diagnose, tasks)
    check_stuck(call, (ids[blocked:],), ids[:blocked])
    check_runnable(call, [])

"""The generated cases for test_queue_sort.py, and the clues that explain a failure."""

import contextlib
import math
import re
from collections import deque
from functools import partial, wraps
from itertools import pairwise

import queue_sort

from exercises._kata.graphs import Node, failure_of, for_all, graph_of, random_graphs
from exercises._kata.testing import Call, Typed, contract, growth, rules
from exercises._kata.testing.calls import evaluate, same, shown
from exercises._kata.testing.errors import MUST_RETURN, Broken, with_clue
from exercises._kata.testing.growth import CountedStr, near_linear, probe
from exercises._kata.testing.oddities import comments_on
from exercises._kata.testing.patches import usual_recursion_limit
from exercises._kata.testing.variants import fresh_copy
from scheduler import ScheduleCycleError

ERRORS = ["MalformedNodeError", "DuplicateNodeError", "UnknownDependencyError"]
FORK = graph_of("a:0 b:0:a c:0:a")
CYCLE = graph_of("p:0:q q:0:p")
PAIRS = [graph_of("a:0 b:0:a"), graph_of("a:0:b b:0")]
ADVICE = "Aim to look at each node, and at each dependency, only a few times."
HIDDEN_LOOP = (
    "One line can hide a loop: `x in some_list` and `set(some_list)` go through the list.\n"
    "So do `min(names)`, a slice, `list_a + list_b` and `set_a | set_b`."
)
A_ROOT = "A node is a root if its dependencies are absent, None or empty."
COLLECTION = "The nodes must come in a list or a tuple."
ON_ITSELF = "A node that depends on itself is a cycle, and must raise ScheduleCycleError."
ANY_MAPPING = "A node may be any Mapping."
ANY_NAME = "Any str except '' is a name, and must be used unchanged."
OTHER_FIELDS = "A node's fields other than `name` and `dependencies` are ignored."
REPEAT = "A repeated dependency counts once: ['a', 'a'] means the same as ['a']."
SUBCLASSES = "Subclasses of list, tuple and str are accepted too."
DUPLICATE = "Two nodes with one name must raise DuplicateNodeError, whatever they depend on."
UNKNOWN = "A dependency on a name that no node has must raise UnknownDependencyError."
WHOLE_NAME = "The message for a duplicate or unknown name must show that whole name, unchanged."
BAD_NAMES = [None, "", 7, ["a"], b"a"]
BAD_LISTS = ["a", "ab", "", 0, False, 7, {"a"}, {"a": 1}, {}, range(0), b""]
BAD_NODES = {
    "A node must be a Mapping.": [None, 7, "name", ["name"], [("name", "z")]],
    "A node must have a name, which is a str and not empty.": [
        {},
        {"dependencies": ["a"]},
        *({"name": bad} for bad in BAD_NAMES),
    ],
    "`dependencies` must be a list, a tuple or None.": [
        {"name": "z", "dependencies": bad} for bad in BAD_LISTS
    ],
    "Each dependency must be a str, and not empty.": [
        {"name": "z", "dependencies": listed}
        for bad in BAD_NAMES
        for listed in [["a", bad], (bad, "a")]
    ],
}
# What node n of `size` depends on.
SHAPES = {
    "a chain, listed last node first": lambda n, size: [n + 1] if n + 1 < size else [],
    "a chain, listed first node first": lambda n, size: [n - 1] if n else [],
    "roots alone": lambda n, size: [],
    "one root that all others wait for": lambda n, size: [0] if n else [],
    "one node that waits for all others": lambda n, size: [] if n else range(1, size),
    "one node that waits for all others, named in reverse": (
        lambda n, size: [] if n else range(size - 1, 0, -1)
    ),
    "a ladder of diamonds": lambda n, size: range(max(0, n - 2), n),
}
CYCLIC_SHAPES = {
    "nodes of which half are roots, and half form one cycle": (
        lambda n, size: [(n + 2) % size] if n % 2 else []
    ),
    "small cycles that each wait for the next": (
        lambda n, size: [n - 1] if n % 2 else range(n + 1, min(n + 3, size))
    ),
}


def nodes(graph):
    """Input for sort_nodes, from a graph or from text such as `a b:a c:a+b`."""
    if isinstance(graph, str):
        words = [word.partition(":") for word in graph.split()]
        graph = graph_of(" ".join(f"{name}:0:{needs}" for name, _, needs in words))
    return [{"name": node.id, "dependencies": list(node.depends_on)} for node in graph]


def counted_nodes(needs, size):
    # Each name is a new object: a list finds the very same one without comparing.
    return [
        {"name": CountedStr(f"n{n}"), "dependencies": [CountedStr(f"n{m}") for m in needs(n, size)]}
        for n in range(size)
    ]


def sort(given):
    return Call(queue_sort.sort_nodes, given)


def accepted(given, order, rule):
    """Input with one unusual feature. Plain input has passed, so that feature is to blame."""
    call = sort(given)
    if call.error is not None or not same(call.result, order):
        call.fail(rule, expected=shown(order))
    return call


def refused(call, kind, rule, *, has_cycle=False):
    """The call must raise this error, and one that cannot be taken for another."""
    if has_cycle and type(call.error) is ScheduleCycleError:
        rule = "Report a cycle only if the input has no other fault."
    error = call.refused(kind, rule)
    kinds = [ScheduleCycleError, *(getattr(queue_sort, name) for name in ERRORS)]
    alone = sum(isinstance(error, other) for other in kinds) == 1
    call.require(alone, "None of the four errors of sort_nodes is a subclass of another.")
    return call


def never_released(call, names, rule):
    refused(call, ScheduleCycleError, rule)
    blocked = tuple(sorted(names))
    if call.error.blocked != blocked:
        call.fail(contract.BLOCKED_RULE, expected=f"blocked == {shown(blocked)}")


def sorted_graph(graph):
    """Sort a graph that has no cycle."""
    call = sort(nodes(graph))
    explain_early_lookup(call, graph)
    return call


def explain_early_lookup(call, graph):
    if isinstance(call.error, KeyError | queue_sort.UnknownDependencyError):
        by_id = {node.id: node for node in graph}
        in_order = [by_id[name] for name in right_order(graph)]
        if in_order != graph and probe(queue_sort.sort_nodes, nodes(in_order)):
            clue = (
                "Your code takes the same nodes if each is listed after its dependencies. Go "
                "through all the nodes once, before you look up any dependency."
            )
            call.fail(with_clue(MUST_RETURN, clue))


def puts_dependencies_first(graph):
    call = sorted_graph(graph)
    call.check(rules.dependencies_first(graph, call.result))


def keeps_queue_order(graph):
    judge_order(sorted_graph(graph), graph)


def judge_order(call, graph):
    if broken := rules.dependencies_first(graph, call.result) or out_of_turn(graph, call.result):
        call.fail(broken, expected=shown(right_order(graph)))


def released_at(node, order):
    """The place in the order of the node's last dependency, or -1 for a root."""
    return max(map(order.index, node.depends_on), default=-1)


def right_order(graph):
    order = []
    while ready := rules.ready_after(graph, order):
        order.append(min(ready, key=lambda node: released_at(node, order)).id)
    return order


def out_of_turn(graph, order):
    """Name the first of the order's three rules that is broken, or return None."""
    released = {node.id: released_at(node, order) for node in graph}
    listed = [node.id for node in graph]
    for first, second in pairwise(order):
        if (released[first], listed.index(first)) < (released[second], listed.index(second)):
            continue
        if released[second] < 0:
            rule = "The roots come first, in input order."
        elif released[second] < released[first]:
            rule = "A node that is released earlier comes earlier."
        else:
            rule = "Nodes that are released at the same moment go in input order."
        return Broken(f"{rule} So {second!r} comes before {first!r}.", rule)
    return None


def ignoring_errors(function):
    """For measuring work on bad input. Which error is raised is the business of task 3."""

    @wraps(function)
    def call(given):
        with contextlib.suppress(Exception):
            function(given)

    return call


def takes_linear_time(function, make_input, shape):
    size = 100  # checking a node takes many steps, which would hide a cheap scan at the usual size

    def plain_input(size):
        """With ordinary strs as names, a comparison is not counted as a line."""
        return evaluate(repr(make_input(size)))

    def advice(file, line):
        if growth.hides_a_loop(function, plain_input, size):
            return f"{ADVICE}\n{HIDDEN_LOOP}"
        return ADVICE

    near_linear(function, make_input, shape, advice, size)


def shows_name(call, kind, rule, name, *, has_cycle=False):
    refused(call, kind, rule, has_cycle=has_cycle)
    call.require(name in str(call.error), Broken(f"{WHOLE_NAME} It is {name!r}.", WHOLE_NAME))


def shows_index(call, index, rule, *, has_cycle=False):
    refused(call, queue_sort.MalformedNodeError, rule, has_cycle=has_cycle)
    call.require(
        index in map(int, re.findall(r"\d+", str(call.error))),
        Broken(
            f"The message must show the bad node's index, {index}.",
            "The message of a MalformedNodeError must show the bad node's index.",
        ),
    )
    call.kept_input()


def diagnose(call):
    """Judge the call of an example, whose input has at most one fault."""
    given = call.given()
    if not isinstance(given, list):
        refused(call, queue_sort.MalformedNodeError, COLLECTION)
        return
    for index, node in enumerate(given):
        for rule, bad_nodes in BAD_NODES.items():
            if node in bad_nodes:
                shows_index(call, index, rule)
                return
    graph = [Node(node["name"], 0, tuple(node.get("dependencies") or ())) for node in given]
    names = [node.id for node in graph]
    if repeated := [name for name in names if names.count(name) > 1]:
        shows_name(call, queue_sort.DuplicateNodeError, DUPLICATE, repeated[0])
    elif unknown := [name for node in graph for name in node.depends_on if name not in names]:
        shows_name(call, queue_sort.UnknownDependencyError, UNKNOWN, unknown[0])
    elif stuck := rules.stuck(graph):
        on_itself = any(node.id in node.depends_on for node in graph)
        if not on_itself:  # the shared check can say more about what went wrong
            contract.reports_cycles(queue_sort.sort_nodes, nodes)
        never_released(call, stuck, ON_ITSELF if on_itself else contract.CYCLE_RULE)
    elif given != nodes(graph):
        call.fail(A_ROOT, expected=shown(right_order(graph)))
    elif any(len(set(node.depends_on)) < len(node.depends_on) for node in graph):
        call.fail(REPEAT, expected=shown(right_order(graph)))
    else:
        explain_early_lookup(call, graph)
        judge_order(call, graph)


# Task 1.


def forks_and_joins():
    examples = [graph_of(text) for text in ["c:0:b a:0 b:0:a", "", "c:0:a+b a:0 b:0"]]
    join = graph_of("a:0 b:0:a+c c:0:a")  # b must not be released by a alone
    for_all([*examples, *PAIRS, FORK, join], puts_dependencies_first)


def random_nodes_in_any_valid_order():
    for_all(random_graphs(), puts_dependencies_first)


def every_kind_of_root():
    for root in [{}, {"dependencies": None}, {"dependencies": []}, {"dependencies": ()}]:
        given = [{"name": "b", "dependencies": ["a"]}, {"name": "a", **root}]
        accepted(given, ["a", "b"], A_ROOT)


def repeated_dependencies():
    for text in ["b:0:a+a a:0", "c:0:a+a+b b:0:a a:0", "c:0:a+b+a+b+a b:0:a a:0"]:
        graph = graph_of(text)
        accepted(nodes(graph), sorted(node.id for node in graph), REPEAT)


def unusual_types():
    for source, rule in [
        (
            "({'name': 'b', 'dependencies': ('a',)}, {'name': 'a'})",
            "The nodes, and a node's dependencies, may come in a tuple.",
        ),
        (
            "[{'name': 'b', 'dependencies': ['a']}, MappingProxyType({'name': 'a'})]",
            ANY_MAPPING,
        ),
        (
            "ListSubclass([{'name': StrSubclass('a')},\n"
            "    {'name': 'b', 'dependencies': ListSubclass([StrSubclass('a')])}])",
            SUBCLASSES,
        ),
        (
            "TupleSubclass([{'name': 'b', 'dependencies': TupleSubclass(['a'])},\n"
            "    {'name': 'a'}])",
            SUBCLASSES,
        ),
        (
            "[{'name': 'b', 'dependencies': ['a'], 'id': 7, 7: 0},\n"
            "    {'name': 'a', 'depends_on': ['b'], 'priority': 'high'}]",
            OTHER_FIELDS,
        ),
    ]:
        accepted(Typed(source), ["a", "b"], rule)


def similar_names():
    start = "reports/" * 10
    pairs = [(" A", "b"), ("a", "A"), ("a", "a "), ("1", "01"), (start + "a", start + "b")]
    for first, second in pairs:
        given = [{"name": second, "dependencies": [first]}, {"name": first}]
        accepted(given, [first, second], ANY_NAME)


def passes(check):
    """Lets a later task leave out a case, if an earlier task already fails for the same fault."""
    return failure_of(lambda _: check(), None) is None


# Task 2.


def tricky_releases():
    examples = [
        "z:0 a:0 m:0",
        "a:0 b:0:a c:0",  # all the roots come first
        "z:0:r r:0 a:0:r m:0:r",
        "x:0:b y:0:a a:0 b:0",  # a is placed before b, so y is released before x
        "a:0 b:0 x:0:b+a y:0:a",  # x is released only when b is placed, after y
        "a:0 b:0 y:0:a+b x:0:b",  # b releases y and x together
        "a:0 b:0 y:0:b x:0:a+b",
        "a:0 y:0:c x:0:b b:0:a c:0:a",  # the same rules hold further from the roots
    ]
    for_all(map(graph_of, examples), keeps_queue_order)


def random_nodes_in_queue_order():
    for_all(random_graphs(), keeps_queue_order)


def repeats_keep_the_order():
    if passes(repeated_dependencies):
        for text in ["a:0 b:0:a+a c:0:a", "a:0 b:0:a c:0:a+a"]:
            accepted(nodes(graph_of(text)), ["a", "b", "c"], REPEAT)


def ignores_priority():
    priorities = {"a": 2, "b": 1, "c": 3}
    given = [{"name": n, "dependencies": [], "priority": priorities[n]} for n in priorities]
    accepted(given, ["a", "b", "c"], OTHER_FIELDS)


# Task 3.


def cycles():
    contract.reports_cycles(queue_sort.sort_nodes, nodes)
    never_released(sort(nodes("a b:b+a c:b")), ["b", "c"], ON_ITSELF)
    ring = Typed("[{'name': str(n), 'dependencies': [str((n + 1) % 200)]} for n in range(200)]")
    never_released(sort(ring), map(str, range(200)), contract.CYCLE_RULE)


def check_named(graph, kind, rule, name):
    shows_name(sort(nodes(graph)), kind, rule, name, has_cycle=bool(rules.stuck(graph)))
    for both in [CYCLE + graph, graph_of("p:0:p") + graph]:
        refused(sort(nodes(both)), kind, rule, has_cycle=True)


def duplicate_names():
    for text in [
        "twin:0 twin:0",
        "twin:0 a:0:twin twin:0:a",
        "twin:0:a a:0 twin:0 z:0",
        "a:0 twin:0 twin:0 z:0",
        "twin:0 twin:0 twin:0",
        "twin:0:a a:0:twin twin:0:a",
    ]:
        check_named(graph_of(text), queue_sort.DuplicateNodeError, DUPLICATE, "twin")
    one_dict_twice = Typed("[{'name': 'twin', 'dependencies': []}] * 2")
    refused(sort(one_dict_twice), queue_sort.DuplicateNodeError, DUPLICATE)


def unknown_dependencies():
    for text in [
        "a:0:ghost",
        "a:0 b:0:a+ghost c:0:b",
        "Ghost:0 a:0:ghost+Ghost",
        "a:0 z:0 b:0:a+ghost+z",
        "a:0:a+ghost",
        "a:0:b b:0:a c:0:a+ghost",
    ]:
        check_named(graph_of(text), queue_sort.UnknownDependencyError, UNKNOWN, "ghost")


def whole_names():
    for source in ["'Load  Orders '", "'reports/' * 10 + 'end'", "'reports/' * 500 + 'end'"]:
        root = f"{{'name': {source}, 'dependencies': []}}"
        twice = Typed(f"[{root}, {root}]")
        unknown = Typed(f"[{{'name': 'a', 'dependencies': [{source}]}}]")
        for given, kind, rule in [
            (twice, queue_sort.DuplicateNodeError, DUPLICATE),
            (unknown, queue_sort.UnknownDependencyError, UNKNOWN),
        ]:
            call = refused(sort(given), kind, rule)
            call.require(evaluate(source) in str(call.error), WHOLE_NAME)


# Task 4.


def accepted_in_any_order(graph):
    """The result must hold each name once. Task 1 judges the order of the names."""
    call = sorted_graph(graph)
    if not rules.is_ids(call.result) or sorted(call.result) != sorted(node.id for node in graph):
        call.check(rules.dependencies_first(graph, call.result))  # which says what is wrong
    return call


def valid_input_is_unchanged():
    for_all(PAIRS, accepted_in_any_order)
    for root in [{"name": "a"}, {"name": "a", "dependencies": None}]:
        sort([root]).kept_input()
    given = [{"name": "a", "dependencies": [" "]}, {"name": " ", "dependencies": []}]
    if passes(similar_names):
        accepted(given, [" ", "a"], ANY_NAME)
    call = sort(Typed("[defaultdict(list, name='a'), {'name': 'b', 'dependencies': ['a']}]"))
    if passes(every_kind_of_root):
        call.check(rules.dependencies_first(PAIRS[0], call.result))
    call.kept_input()


def bad_collections():
    for given in [None, 7, "", {}, set(), {"name": "a"}, deque([{"name": "a"}])]:
        refused(sort(given), queue_sort.MalformedNodeError, COLLECTION)
    refused(sort(Typed("iter([{'name': 'a'}])")), queue_sort.MalformedNodeError, COLLECTION)


def bad_nodes():
    cases = [(node, rule) for rule, each in BAD_NODES.items() for node in each]
    for node, rule in sorted(cases, key=lambda case: bool(comments_on(repr(case[0])))):
        shows_index(sort([*nodes(FORK[:1]), node]), 1, rule)
        shows_index(sort([*nodes(FORK + CYCLE), node]), 5, rule, has_cycle=True)
        shows_index(sort([node, *nodes(FORK)]), 0, rule)


def works_after_an_error():
    text = f"This call worked before another call raised an error. {contract.NO_STATE}"
    rule = Broken(text, contract.NO_STATE)
    graph, order = graph_of("a:0:b b:0"), ["b", "a"]
    call = accepted_in_any_order(graph)
    if call.result != order:  # if a first call is just as wrong, the fault belongs to task 1
        order = probe(fresh_copy(queue_sort).sort_nodes, nodes(graph))
        call.expect(order, rule)
    for faulty in ["a:0 b:0:a a:0", "a:0 b:0:ghost+a", "a:0 b:0:b+a"]:
        sort(nodes(graph_of(faulty))).kept_input()
        accepted(nodes(graph), order, rule)


def leaves_no_trace():
    sort(nodes(graph_of("c:0:b+a+b b:0 a:0"))).kept_input()
    contract.leaves_no_trace(queue_sort.sort_nodes, nodes)


# Task 5.


def grows_slowly():
    for shape, needs in SHAPES.items():
        # An exception is easier to understand on a small input.
        few = [Node(f"n{n}", 0, tuple(f"n{m}" for m in needs(n, 4))) for n in range(4)]
        call = sorted_graph(few)
        call.require(call.error is None, MUST_RETURN)
        takes_linear_time(queue_sort.sort_nodes, partial(counted_nodes, needs), shape)


def grows_slowly_when_dense():
    def dense(size):  # about 4 * size dependencies, so it is E that grows 8 times
        return counted_nodes(lambda n, count: range(n), math.isqrt(8 * size))

    shape = "nodes that each wait for all earlier ones"
    takes_linear_time(queue_sort.sort_nodes, dense, shape)


def grows_slowly_with_a_cycle():
    for shape, needs in CYCLIC_SHAPES.items():
        quiet = ignoring_errors(queue_sort.sort_nodes)
        takes_linear_time(quiet, partial(counted_nodes, needs), shape)


def grows_slowly_on_bad_input():
    def with_repeats(size):
        roots = counted_nodes(lambda n, size: [], size)
        return roots + roots[size // 2 :]

    def with_unknown_names(size):
        return counted_nodes(lambda n, size: [n + 1 if n < size // 2 else n + size], size)

    quiet = ignoring_errors(queue_sort.sort_nodes)
    takes_linear_time(quiet, with_repeats, "nodes whose last names are repeated")
    takes_linear_time(quiet, with_unknown_names, "nodes with unknown dependencies")


@usual_recursion_limit()
def long_chain():
    chain = Typed(
        "[{'name': f'n{n}', 'dependencies': [f'n{n - 1}'] if n else []}\n"
        "    for n in reversed(range(10_000))]"
    )
    call = sort(chain)
    if not same(call.result, [f"n{n}" for n in range(10_000)]):
        graph = [Node(node["name"], 0, node["dependencies"]) for node in evaluate(chain)]
        call.check(rules.dependencies_first(graph, call.result))


def long_cycle():
    ring = "[{'name': str(n), 'dependencies': [str((n + 1) % 1500)]} for n in range(1500)]"
    call = sort(Typed(ring))
    if isinstance(call.error, RecursionError):  # task 3 judges any other outcome
        call.fail("Use a loop, and not recursion, even to report a long cycle.")

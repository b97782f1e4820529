"""The generated cases for test_checklist.py, and the clues that explain a failure."""

import zlib

import checklist

from exercises._kata.graphs import FEW, for_all, graph_of, random_graphs, records
from exercises._kata.testing import Call, contract, rules
from exercises._kata.testing.calls import same
from exercises._kata.testing.errors import Broken, with_clue
from scheduler import build_graph, parse_tasks, schedule

CLAIMS = {"completeness", "leases", "permissions", "persistence", "precedence"}
CLAIMS |= {"recovery", "repeatability", "retries", "validation"}
# The answer to task 5 is kept as a hash, so that reading this file does not give it away.
# No two of the 512 sets of claims have the same one.
ANSWER_HASH = 4099957522

# Half-way through its run, this graph has selected tasks, ready tasks and a task that waits.
EXAMPLE = graph_of("ship:0:test+docs fetch:0 build:1:fetch docs:3 test:2:build+fetch")
GHOST = "`by_id` has no task 'ghost'."
CORRECT = "This state comes from a correct run."
LEVELS = (
    "heap_levels counts the levels that hold at least one entry. "
    "The levels have room for 1, 2, 4, 8... entries."
)


def is_the_answer(names):
    return zlib.crc32(" ".join(sorted(names)).encode("utf-8")) == ANSWER_HASH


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


def damaged(good, node):
    """Yield (state, the first invariant it breaks, what was done to it)."""
    name, order = node.id, good["order"]
    remaining, dependents, ready = good["remaining"], good["dependents"], good["ready"]
    entry = (node.priority, name)

    for change in [
        {"dependents": dependents | {name: [*dependents[name], "ghost"]}},
        {"dependents": dependents | {name: ["ghost", *dependents[name]]}},
        {"remaining": remaining | {"ghost": 0, name: 99}},
    ]:
        yield good | change, 1, GHOST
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
    3: "a task's count is not the number of its dependencies that are not in `order`",
    4: "an id appears twice in `ready` and `order`, taken together",
}

# In a correct run, the structures agree in more ways than the four invariants say. An answer must
# not rely on that. Each row changes the state of CHAIN after 'a' has been selected.
CHAIN = graph_of("a:0 b:0:a c:0:a+b")
NO_EDGES = {"a": [], "b": [], "c": []}
DISAGREEMENTS = [
    ({"dependents": NO_EDGES}, None, "No invariant says that `dependents` is complete."),
    (
        {"dependents": NO_EDGES, "remaining": {"a": 0, "b": 1, "c": 2}, "ready": []},
        3,
        "'b' depends on 'a', so its count should be 0, whatever `dependents` says.",
    ),
    (
        {"dependents": {"a": ["b", "b", "c"], "b": ["a", "c"], "c": ["b"]}},
        None,
        "The counts follow from `depends_on`, whatever `dependents` says.",
    ),
    (
        {
            "remaining": {"a": 0, "b": 0, "c": 1, "ghost": 0},
            "dependents": {"a": ["b", "c", "ghost"], "b": ["c"], "c": [], "ghost": []},
        },
        1,
        GHOST,
    ),
    (
        {"remaining": {"c": 1, "b": 0, "a": 0}},
        None,
        "No invariant says in which order the keys come.",
    ),
    ({"remaining": {"a": 0, "b": 1, "c": 0}, "ready": []}, 3, "The count of 'b' should be 0."),
    (
        {"remaining": {"a": 0, "b": 0, "c": 0}, "ready": [(0, "b"), (0, "c")]},
        3,
        "The count of 'c' should be 1.",
    ),
    ({"ready": []}, None, "No invariant says that a task with count 0 is in `ready`."),
    ({"ready": [(7, "b")]}, None, "No invariant is about priorities."),
    ({"ready": [(0, "b"), (1, "b")]}, 4, "'b' is there twice, with two priorities."),
    ({"ready": [(0, "b"), (7, "a")]}, 4, "'a' is in both."),
    ({"order": ["a", "c"]}, None, "No invariant says that a task in `order` has count 0."),
    (
        {"remaining": {"a": 0, "b": 0, "c": 0}, "ready": [], "order": ["b", "a"]},
        None,
        "No invariant says in which order the ids of `order` come.",
    ),
]


def check_state(state, number, what):
    """`number` is the first invariant that the state breaks, and `what` says why."""
    judge_state(Call(checklist.broken_invariant, **copy_of(state)), number, what)


def judge_state(call, number, what):
    found = call.result
    if same(found, number):
        return
    if found is not None and not any(same(found, each) for each in BROKEN):
        call.fail("broken_invariant returns 1, 2, 3, 4 or None.", repr(number))
    if found is not None and (number is None or found < number):
        rule = f"broken_invariant returns {found} only if {BROKEN[found]}."
        call.fail(Broken(f"{rule} That is not so here. {what}", rule), repr(number))
    rule = f"broken_invariant returns {number} if {BROKEN[number]}"
    rule += "." if number == 1 else ", and the earlier invariants are true."
    call.fail(Broken(f"{rule} {what}", rule), repr(number))


def check_states(graph, nodes):
    whole = schedule(records(graph))
    for order in [[], whole[: len(whole) // 2], whole]:
        good = state_after(graph, order)
        check_state(good, None, CORRECT)
        for name, extra in [("remaining", {"ghost": 0}), ("dependents", {"ghost": []})]:
            check_state(good | {name: good[name] | extra}, 1, GHOST)
        for node in nodes:
            for state, number, what in damaged(good, node):
                check_state(state, number, what)


def diagnose_invariant(call):
    """Each example in the test file is known by one piece of its text."""
    for piece, number, what in [
        ("'ghost'", 1, GHOST),
        ("(0, 'b')", 2, "'b' is ready too early."),
        ("order=['a']", 3, "'a' was selected, and released nothing."),
        ("(0, 'a'), (0, 'a')", 4, "'a' is there twice."),
        ("ready=[(0, 'a')], order=[]", None, CORRECT),
    ]:
        if piece in call.text:
            judge_state(call, number, what)
            return


def random_states():
    graphs = [graph for graph in random_graphs(count=FEW) if 2 < len(graph) <= 10]
    for_all(graphs, lambda graph: check_states(graph, graph[:1]))


def harder_states():
    for_all([EXAMPLE], lambda graph: check_states(graph, graph))
    for text in ["", "a:0:b b:0:a"]:
        check_state(state_after(graph_of(text), []), None, "A correct run starts like this.")
    apart = {"ready": [(0, "a"), (1, "b"), (0, "a")]}
    check_state(state_after(graph_of("a:0 b:1"), []) | apart, 4, "'a' is there twice.")


def structures_that_disagree():
    good = state_after(CHAIN, ["a"])
    for change, number, what in DISAGREEMENTS:
        check_state(good | change, number, what)


def ties_in(graph, order):
    """Yield (the selected task, another ready task with the same priority) for each round."""
    for step, name in enumerate(order):
        ready = rules.ready_after(graph, order[:step])
        winner = next(node for node in ready if node.id == name)
        for node in ready:
            if node is not winner and node.priority == winner.priority:
                yield winner, node


def urgent_last():
    call = Call(checklist.urgent_last)
    graph = contract.own_graph(call.result, "urgent_last()")
    call.require(len(graph) >= 3, "urgent_last returns at least three tasks.")
    first, second, *_ = sorted(graph, key=lambda node: node.priority)
    rule = "In urgent_last, one task has a smaller priority than all the others."
    call.require(first.priority < second.priority, rule)
    order = schedule(records(graph))
    call.require(
        order[-1] == first.id,
        Broken(
            f"{first.id!r} has the smallest priority, so it is the most urgent task. "
            f"It must run last, but the order is {order}.",
            "In urgent_last, the task with the smallest priority runs last.",
        ),
    )


def tie_by_id():
    call = Call(checklist.tie_by_id)
    graph = contract.own_graph(call.result, "tie_by_id()")
    order = schedule(records(graph))
    ties = list(ties_in(graph, order))
    rule = "In tie_by_id, a selected task has the same priority as another ready task."
    call.require(ties, Broken(f"{rule} That never happens in your order, {order}.", rule))
    if all(graph.index(winner) < graph.index(loser) for winner, loser in ties):
        winner, loser = (node.id for node in ties[0])
        rule = "In tie_by_id, a tie goes to the task that is listed later."
        text = f"But {winner!r} wins, because {winner!r} < {loser!r}, and it is listed first."
        call.fail(Broken(f"{rule} {text}", rule))


def counted_in(tasks):
    """Tally the pushes, pops and decrements of a real run, one round at a time."""
    graph = contract.parsed_graph(tasks)
    pushed, order, decrements = set(), [], 0
    while ready := rules.ready_after(graph, order):
        pushed.update(ready)
        order.append(ready[0].id)
        decrements += sum(order[-1] in node.depends_on for node in graph)
    return len(pushed), len(order), decrements


def judge_operations(call, tasks):
    found, expected = call.result, counted_in(tasks)
    if not (isinstance(found, tuple) and [isinstance(n, int) for n in found] == [True] * 3):
        call.fail("count_operations returns a tuple of three ints.", repr(expected))
    for name, number, count in zip(["pushes", "pops", "decrements"], found, expected, strict=True):
        if number != count:
            rule = f"count_operations gives the number of {name} in a real run."
            call.fail(Broken(f"{rule} It is {count} for {tasks}", rule), repr(expected))


def diagnose_operations(call):
    judge_operations(call, records("a:0 b:0:a"))


def random_runs():
    def check(graph):
        edges = sum(len(node.depends_on) for node in graph)
        judge_operations(Call(checklist.count_operations, len(graph), edges), records(graph))

    dense = graph_of("a:0 b:0:a c:0:a+b d:0:a+b+c")
    for_all([[], graph_of("a:0 b:0"), dense, *random_graphs(count=FEW)], check)


def sizes_by_levels():
    """Yield (size, levels) for the smallest, a middling and the largest heap of each height."""
    for levels in range(1, 25):
        fewest, most = 2 ** (levels - 1), 2**levels - 1
        for size in sorted({fewest, (fewest + most) // 2, most}):
            yield size, levels


def diagnose_levels(call):
    call.expect(dict(sizes_by_levels())[call.given()], LEVELS)


def levels():
    for size, expected in sizes_by_levels():
        Call(checklist.heap_levels, size).expect(expected, LEVELS)


def stuck_example():
    """Check the shape of the result. Return the call and the graph of its tasks."""
    call = Call(checklist.stuck_example)
    shaped = isinstance(call.result, tuple) and len(call.result) == 4
    call.require(shaped, "stuck_example returns the tuple (tasks, member, blocked, unrelated).")
    tasks, *names = call.result
    graph = contract.own_graph(tasks, "The tasks", cycles=True)
    for name in names:
        rule = "Each id that stuck_example returns belongs to one of its tasks."
        is_known = name in [node.id for node in graph]
        call.require(is_known, Broken(f"No task has the id {name!r}.", rule))
    return call, graph


def member():
    call, graph = stuck_example()
    name = call.result[1]
    text = f"{name!r} is not on a cycle: following depends_on never leads back to it."
    rule = "In stuck_example, the member is on a cycle."
    call.require(name in rules.cycle_members(graph), Broken(text, rule))


def blocked():
    call, graph = stuck_example()
    name = call.result[2]
    if name in rules.cycle_members(graph):
        rule = "In stuck_example, the blocked task is not on a cycle."
        call.fail(Broken(f"{name!r} is on a cycle, so it is a member.", rule))
    if name not in rules.stuck(graph):
        rule = "In stuck_example, the blocked task waits for a member of a cycle."
        call.fail(Broken(f"{name!r} is not blocked: it waits for no member.", rule))


def unrelated():
    call, graph = stuck_example()
    name, stuck, upstream = call.result[3], rules.stuck(graph), rules.upstream(graph)
    if name in stuck:
        rule = "In stuck_example, the unrelated task can run."
        call.fail(Broken(f"{name!r} is not unrelated: it can never run.", rule))
    if any(name in upstream[other] for other in stuck):
        rule = "In stuck_example, no stuck task waits for the unrelated task."
        call.fail(Broken(f"{name!r} is not unrelated: a stuck task waits for it.", rule))


def claims():
    call = Call(checklist.not_guaranteed)
    names = call.result
    call.require(rules.is_ids(names, set | frozenset), "not_guaranteed returns a set of names.")
    for name in sorted(names - CLAIMS):
        call.fail(
            Broken(
                f"The README's table has no claim called {name!r}.",
                "not_guaranteed returns only names from the README's table.",
            )
        )
    rule = "not_guaranteed returns every claim that you cannot rely on, and no other claim."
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

"""The generated cases for test_snapshots.py, and the clues that explain a failure."""

import heapq
from types import GeneratorType

import snapshots

from exercises._kata.graphs import (
    failure_of,
    for_all,
    graph_of,
    random_graphs,
    records,
    tricky_graphs,
)
from exercises._kata.testing import Call, Typed, contract, rules, watched
from exercises._kata.testing.calls import evaluate, same, shown
from exercises._kata.testing.clues import trace_command
from exercises._kata.testing.errors import Broken
from exercises._kata.testing.growth import probe

EXAMPLE = graph_of("a:3 b:2 c:1 d:0:c")
WIDE = graph_of("e:6 b:7 c:8 i:4 a:9 f:1 g:5 h:3 d:2")  # here, each wrong ranking looks different
ONE_EACH = "There is one snapshot for each pop, and no other."
MEMBERS = "A snapshot holds exactly the ids that are ready before its pop."
RANKED = "A snapshot lists the ready ids by priority, then id."


def order_of(graph):
    return snapshots.schedule_with_snapshots(records(graph))[0]


def fail(call, graph, text, rule, clue=""):
    order, taken = rules.accepted_order(graph), []
    for step in range(len(order)):
        ready = sorted((node.priority, node.id) for node in rules.ready_after(graph, order[:step]))
        taken.append(tuple(name for _, name in ready))
    expected, command = shown((order, taken)), trace_command(graph)
    call.fail(Broken(text, rule, expected=expected, clue=clue, command=command))


def is_pair(result):
    has_two = isinstance(result, tuple) and len(result) == 2
    return has_two and all(isinstance(part, list) for part in result)


def checked_pair(call):
    call.require(is_pair(call.result), "Return a tuple of two lists: (order, snapshots).")
    return call.result


def judge_order(call, graph, *, by_priority=True):
    """Without `by_priority`, any order will do that has each task after its dependencies."""
    order, taken = checked_pair(call)
    is_enough = not by_priority and not rules.dependencies_first(graph, order)
    if not is_enough and (broken := rules.best_choices(graph, order, rerun=order_of)):
        fail(call, graph, broken, getattr(broken, "rule", broken), getattr(broken, "clue", ""))
    if len(taken) != len(order):
        fail(call, graph, f"{ONE_EACH} You have {len(taken)}, not {len(order)}.", ONE_EACH)


def clue_to_type(snapshot, taken):
    if isinstance(snapshot, GeneratorType):
        return "(x for x in items) is a generator, not a tuple. Write tuple(x for x in items)."
    if isinstance(snapshot, list) and sum(other is snapshot for other in taken) > 1:
        return "You store the same list again and again, so later pops change what you stored."
    return ""


def judge_members(call, graph, kinds=tuple):
    judge_order(call, graph, by_priority=False)
    order, taken = call.result
    for step, snapshot in enumerate(taken):
        if not rules.is_ids(snapshot, kinds):
            text, clue = f"Snapshot {step} must be a tuple of ids.", clue_to_type(snapshot, taken)
            fail(call, graph, text, "Each snapshot must be a tuple of ids.", clue)
        ready = [node.id for node in rules.ready_after(graph, order[:step])]
        if sorted(snapshot) == sorted(ready):
            continue
        name = rules.wrong_member(snapshot, ready)
        if name in order[:step]:
            fault = f"must not hold {name!r}: that task has already been popped"
        elif name not in ready:
            fault = f"must not hold {name!r}: that task is not ready yet"
        elif name in snapshot:
            fault = f"holds {name!r} more than once"
        else:
            fault = f"must hold {name!r} too: that task is ready, and has not been popped yet"
        text = f"Snapshot {step}, taken just before {order[step]!r} is popped, {fault}."
        fail(call, graph, text, MEMBERS)


def clue_to_ranking():
    """Compare the answer's first snapshot of WIDE with what the usual mistakes give."""
    found = probe(lambda: list(snapshots.schedule_with_snapshots(records(WIDE))[1][0]))
    heapified, pushed = [(node.priority, node.id) for node in WIDE], []
    for entry in heapified:
        heapq.heappush(pushed, entry)
    heapq.heapify(heapified)
    if found in ([name for _, name in heap] for heap in [heapified, pushed]):
        return "Your snapshots have the order of the heap's list, which is not sorted. Sort a copy."
    if found == sorted(node.id for node in WIDE):
        return "Your snapshots are sorted by id alone. Sort the (priority, id) pairs first."
    return ""


def judge_ranking(call, graph):
    judge_members(call, graph, tuple | list)  # that a snapshot is a tuple is the rule of task 2
    key = {node.id: (node.priority, node.id) for node in graph}
    for step, snapshot in enumerate(call.result[1]):
        for first, second in zip(snapshot, snapshot[1:], strict=False):
            if key[first] > key[second]:
                text = f"In snapshot {step}, {second!r} must stand before {first!r}. {RANKED}"
                fail(call, graph, text, RANKED, clue_to_ranking())


def diagnose(call):
    graph = contract.diagnose_errors(call)
    if graph or call.given() == []:
        judge_order(call, graph)
        judge_members(call, graph)


def diagnose_ranking(call):
    judge_ranking(call, contract.parsed_graph(call.given()))


def schedule_with_snapshots(tasks, diagnosis=diagnose):
    """The answer's function, watched. Its result is safe for an example to unpack."""
    result = watched(snapshots, "schedule_with_snapshots", diagnosis)(tasks)
    if not is_pair(result) or len(result[1]) != len(tasks):
        raise AssertionError("the result must be two lists, with an entry for each task")
    return result


def first_snapshot(tasks):
    """As a list, so that an example can judge the order of its ids alone."""
    snapshot = schedule_with_snapshots(tasks, diagnose_ranking)[1][0]
    return list(snapshot) if isinstance(snapshot, tuple) else snapshot


def on_random_graphs(judge):
    def check(graph):
        judge(Call(snapshots.schedule_with_snapshots, records(graph)), graph)

    for_all([EXAMPLE, *tricky_graphs(), *random_graphs()], check)


def random_orders():
    on_random_graphs(judge_order)


def random_members():
    on_random_graphs(judge_members)


def random_rankings():
    on_random_graphs(judge_ranking)


def many_ready_tasks():
    tasks = Typed("[{'id': f't{n}', 'priority': n, 'depends_on': []} for n in range(300)]")
    call = Call(snapshots.schedule_with_snapshots, tasks)
    _, taken = checked_pair(call)
    call.require(len(taken) == 300, ONE_EACH)
    for step, snapshot in enumerate(taken):
        if len(snapshot) != 300 - step:
            text = f"Snapshot {step} has {len(snapshot)} ids, not {300 - step}. {MEMBERS}"
            call.fail(Broken(text, MEMBERS))


def long_chain():
    """At its full length, because a method that is too slow would pass on a short chain."""

    def check(graph):
        judge_members(Call(snapshots.schedule_with_snapshots, records(graph)), graph, tuple | list)

    if failure_of(check, graph_of("a:0 b:0:a")):
        return  # task 2 has failed for this, and wrong snapshots of so many tasks may be huge
    call = Call(snapshots.schedule_with_snapshots, contract.CHAIN)
    order, _ = checked_pair(call)
    if not same(order, contract.CHAIN_IDS):
        broken = rules.dependencies_first(contract.parsed_graph(evaluate(contract.CHAIN)), order)
        call.fail(broken, expected=f"the order {shown(contract.CHAIN_IDS)}")

"""Tests for snapshots.py. They ask for nothing that README.md does not state."""

import heapq
import sys
from pathlib import Path
from types import GeneratorType

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import snapshots

from exercises._kata.graphs import for_all, graph_of, random_graphs, records, tricky_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, rules
from exercises._kata.testing.calls import shown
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


def checked_pair(call):
    is_pair = isinstance(call.result, tuple) and len(call.result) == 2
    is_pair = is_pair and all(isinstance(part, list) for part in call.result)
    call.require(is_pair, "Return a tuple of two lists: (order, snapshots).")
    return call.result


def checked_order(graph):
    call = Call(snapshots.schedule_with_snapshots, records(graph))
    order, taken = checked_pair(call)
    if broken := rules.best_choices(graph, order, rerun=order_of):
        fail(call, graph, broken, getattr(broken, "rule", broken), getattr(broken, "clue", ""))
    if len(taken) != len(order):
        fail(call, graph, f"{ONE_EACH} You have {len(taken)}, not {len(order)}.", ONE_EACH)
    return call


def clue_to_type(snapshot, taken):
    if isinstance(snapshot, GeneratorType):
        return "(x for x in items) is a generator, not a tuple. Write tuple(x for x in items)."
    if isinstance(snapshot, list) and sum(other is snapshot for other in taken) > 1:
        return "You store the same list again and again, so later pops change what you stored."
    return ""


def checked_members(graph):
    call = checked_order(graph)
    order, taken = call.result
    for step, snapshot in enumerate(taken):
        if not rules.is_ids(snapshot, tuple):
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
    return call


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


def checked_ranking(graph):
    call = checked_members(graph)
    key = {node.id: (node.priority, node.id) for node in graph}
    for step, snapshot in enumerate(call.result[1]):
        for first, second in zip(snapshot, snapshot[1:], strict=False):
            if key[first] > key[second]:
                text = f"In snapshot {step}, {second!r} must stand before {first!r}. {RANKED}"
                fail(call, graph, text, RANKED, clue_to_ranking())


class Task1Order(ExerciseTask):
    title = "Return the order"
    points = 2

    def test_example_then_generated(self):
        for_all([EXAMPLE, *tricky_graphs(), *random_graphs()], checked_order)


class Task2Members(ExerciseTask):
    title = "Record who is ready"
    points = 3

    def test_example(self):
        checked_members(graph_of("a:0 b:0:a"))

    def test_generated(self):
        for_all([*tricky_graphs(), *random_graphs()], checked_members)

    def test_many_ready_tasks(self):
        tasks = Typed("[{'id': f't{n}', 'priority': n, 'depends_on': []} for n in range(300)]")
        call = Call(snapshots.schedule_with_snapshots, tasks)
        _, taken = checked_pair(call)
        call.require(len(taken) == 300, ONE_EACH)
        for step, snapshot in enumerate(taken):
            if len(snapshot) != 300 - step:
                text = f"Snapshot {step} has {len(snapshot)} ids, not {300 - step}. {MEMBERS}"
                call.fail(Broken(text, MEMBERS))


class Task3Ranking(ExerciseTask):
    title = "Put each snapshot in selection order"
    points = 3

    def test_example(self):
        checked_ranking(EXAMPLE)

    def test_generated(self):
        for_all([*tricky_graphs(), *random_graphs()], checked_ranking)


class Task4Promises(ExerciseTask):
    title = "Keep the core's promises"
    points = 2

    def test_good_input(self):
        checked_order([])
        contract.accepts_good_input(snapshots.schedule_with_snapshots, lambda pair: pair[0])

    def test_bad_input(self):
        contract.refuses_bad_input(snapshots.schedule_with_snapshots)

    def test_cycles(self):
        contract.reports_cycles(snapshots.schedule_with_snapshots)
        contract.reports_long_cycle(snapshots.schedule_with_snapshots)

    def test_no_side_effects(self):
        contract.leaves_no_trace(snapshots.schedule_with_snapshots)

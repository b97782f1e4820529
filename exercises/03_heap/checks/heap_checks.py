"""The generated cases for test_heap_scheduler.py, and the clues that explain a failure."""

import contextlib
import heapq

import heap_scheduler

import scheduler
from exercises._kata.graphs import FEW, Node, for_all, graph_of, random_graphs, tricky_graphs
from exercises._kata.testing import Call, Typed, contract, rules
from exercises._kata.testing.calls import evaluate, same, shown
from exercises._kata.testing.errors import MUST_RETURN, Broken, Failure, with_clue
from exercises._kata.testing.growth import bounded_call, probe, returns_seen
from exercises._kata.testing.patches import patched
from scheduler import Task

CHAIN = Typed(
    "{f't{n}': Task(f't{n}', 0, (f't{n + 1}',) if n < 1500 else ()) for n in range(1, 1501)}"
)
RING = Typed("{f't{n}': Task(f't{n}', 0, (f't{n % 1500 + 1}',)) for n in range(1, 1501)}")
CORE = [scheduler.schedule, scheduler.build_graph, scheduler.parse_tasks, scheduler.parse_task]
endless = {}  # the failure of each (function, tasks) that was stopped
tried = set()  # the tasks whose setUp has passed


def parsed(graph):
    nodes = graph_of(graph) if isinstance(graph, str) else graph
    return {node.id: Task(*node) for node in nodes}


def order_of(graph):
    return heap_scheduler.run_order(parsed(graph))


def dependencies_listed_first(graph):
    """The same tasks, each listed after its dependencies, or None if there is a cycle."""
    by_id = {node.id: node for node in graph}
    order = rules.accepted_order(graph)
    return [by_id[name] for name in order] if len(order) == len(graph) else None


def listing_clue(graph, works):
    """A clue, if the answer only `works` when no task is listed before one of its dependencies."""
    relisted = dependencies_listed_first(graph)
    if relisted and relisted != graph and works(relisted):
        return (
            "The same tasks work if each is listed after its dependencies, but a dependency may "
            "be listed later. Make the entry of every id first, and fill them in a second loop."
        )
    return ""


def heap_clue(graph):
    """A clue, if heappop is given a list whose first item is not its smallest."""
    heappop, clues = heapq.heappop, []

    def watched_pop(heap):
        if heap and min(heap) < heap[0]:
            clues.append(
                f"You call heappop on {shown(heap, 100)}. That list is not a heap, because its "
                "smallest item is not first. Heapify it once, and then add only with heappush."
            )
        return heappop(heap)

    owners = [each for each in (heapq, heap_scheduler) if vars(each).get("heappop") is heappop]
    with contextlib.ExitStack() as undo:
        for owner in owners:
            undo.enter_context(patched(owner, "heappop", watched_pop))
        probe(order_of, graph)
    return clues[0] if clues else ""


def unparsed(by_id):
    return [Node(task.task_id, task.priority, task.depends_on) for task in by_id.values()]


def result_of(call, graph):
    if isinstance(call.error, KeyError):
        clue = listing_clue(graph, lambda nodes: probe(call.function, parsed(nodes)) is not None)
        call.fail(with_clue(MUST_RETURN, clue))
    return call.result


def judge_choices(call, graph):
    broken = rules.best_choices(graph, result_of(call, graph), rerun=order_of)
    if isinstance(broken, Broken) and not broken.clue:
        broken = with_clue(broken, heap_clue(graph))
    call.check(broken)


def diagnose_order(call):
    graph = unparsed(call.given())
    if rules.stuck(graph):
        contract.judge_cycle(call, graph)
    else:
        judge_choices(call, graph)


def tables_of(graph):
    remaining = {node.id: len(node.depends_on) for node in graph}
    dependents = {
        node.id: [other.id for other in graph if node.id in other.depends_on] for node in graph
    }
    return remaining, dependents


def fault_in_tables(graph, result):
    """Check the shape, then the keys, then the values."""
    is_pair = isinstance(result, tuple) and len(result) == 2
    if not is_pair or not all(isinstance(table, dict) for table in result):
        return "build_graph returns a tuple of two dicts: (remaining, dependents)."
    remaining, dependents = tables_of(graph)
    if any(set(table) != set(remaining) for table in result):
        return "`remaining` and `dependents` each have an entry for every id, and no other."
    for name in remaining:
        if not same(result[0][name], remaining[name]):
            rule = "`remaining` holds the number of each task's dependencies."
            return Broken(f"Your remaining[{name!r}] is {shown(result[0][name])}. {rule}", rule)
        found = result[1][name]
        if not rules.is_ids(found) or sorted(found) != sorted(dependents[name]):
            rule = "`dependents` holds, for each task, a list of the tasks that depend on it."
            return Broken(f"Your dependents[{name!r}] is {shown(found)}. {rule}", rule)
    return None


def clue_to_tables(graph, result):
    dependents = result[1] if isinstance(result, tuple) and len(result) == 2 else None
    if isinstance(dependents, dict) and len(dependents) > 1:
        first, *others = dependents.values()
        if isinstance(first, list) and all(other is first for other in others):
            return "All your ids share one list, as they do after dict.fromkeys(ids, [])."
        needs = {node.id: list(node.depends_on) for node in graph}
        if any(needs.values()) and dependents == needs:
            return "Your lists are those of depends_on. Turn each arrow round."

    def works(nodes):
        return not fault_in_tables(nodes, probe(heap_scheduler.build_graph, parsed(nodes)))

    return listing_clue(graph, works)


def judge_tables(call, graph):
    if fault := fault_in_tables(graph, result_of(call, graph)):
        call.fail(with_clue(fault, clue_to_tables(graph, call.result)), shown(tables_of(graph)))


def diagnose_tables(call):
    judge_tables(call, unparsed(call.given()))


def bounded(function, tasks):
    """Make a call, or fail on an endless loop. That is slow, so later tasks reuse the failure."""
    if (function, tasks) not in endless:
        try:
            return bounded_call(function, parsed(tasks))
        except Failure as failure:
            endless[function, tasks] = failure
    raise endless[function, tasks]


def avoids_the_core(function, tasks):
    with returns_seen() as seen:
        call = bounded(function, tasks)
    for theirs in CORE:
        if any(code is theirs.__code__ for code, _ in seen):
            rule = "Write your own code, without calling the core's functions."
            call.fail(Broken(f"Your code calls scheduler.{theirs.__name__}. {rule}", rule))


class OwnScheduler:
    """Run only the function that the task is about, so that a fault in the other costs nothing."""

    function = "run_order"
    inputs = ("a:0 b:0:a",)

    def setUp(self):
        if type(self) not in tried:  # once for each task is enough
            for tasks in self.inputs:
                avoids_the_core(getattr(heap_scheduler, self.function), tasks)
            tried.add(type(self))


def random_tables():
    def check(graph):
        judge_tables(Call(heap_scheduler.build_graph, parsed(graph)), graph)

    for_all([*random_graphs(), *random_graphs(cycles=True, count=FEW)], check)


def random_valid_orders(*, keeps_input=False):
    def check(graph):
        call = Call(heap_scheduler.run_order, parsed(graph))
        call.check(rules.dependencies_first(graph, result_of(call, graph)))
        if keeps_input:
            call.kept_input()

    for_all(random_graphs(), check)


def long_chain():
    call = Call(heap_scheduler.run_order, CHAIN)
    if not same(call.result, contract.CHAIN_IDS):  # it has only one valid order
        broken = rules.dependencies_first(unparsed(evaluate(CHAIN)), call.result)
        call.fail(broken, shown(contract.CHAIN_IDS))


def random_choices():
    def check(graph):
        judge_choices(Call(heap_scheduler.run_order, parsed(graph)), graph)

    for_all([*tricky_graphs(), *random_graphs()], check)

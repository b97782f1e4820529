"""Tests for heap_scheduler.py. They ask for nothing that README.md does not state."""

import contextlib
import linecache
import math
import random
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import heap_scheduler

import scheduler
from exercises._kata.graphs import SEED, Node, for_all, graph_of, random_graphs, tricky_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, rules
from exercises._kata.testing.calls import evaluate, same, shown
from exercises._kata.testing.errors import MUST_RETURN, Broken, with_clue
from exercises._kata.testing.growth import (
    CountedInt,
    CountedStr,
    bounded_call,
    near_linear,
    probe,
    returns_seen,
)
from scheduler import Task

CHAIN = Typed(
    "{f't{n}': Task(f't{n}', 0, (f't{n + 1}',) if n < 1500 else ()) for n in range(1, 1501)}"
)
RING = Typed("{f't{n}': Task(f't{n}', 0, (f't{n % 1500 + 1}',)) for n in range(1, 1501)}")
CORE = [scheduler.schedule, scheduler.build_graph, scheduler.parse_tasks, scheduler.parse_task]
# What to say if the line that took the most steps has this pattern.
SLOW_CODE = {
    r"\b(min|max|sorted|sort)\(": "min, max and sorting look at every item. heappop does not.",
    r"\bheapify\(": "heapify goes through the whole list. To add one task, use heappush.",
    r"\b(all|any)\(.*depends_on": "Count the dependencies that are left, and subtract 1 from that.",
}
# Finds `items` in `if x in items` and in `items.remove(x)`.
SEARCHED = r"\b(?:if|while|and|or) \S+ (?:not )?in ([\w.\[\]]+)|([\w.\[\]]+)\.(?:remove|index)\("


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


def called(function, graph):
    call = Call(function, parsed(graph))
    if isinstance(call.error, KeyError):
        clue = listing_clue(graph, lambda nodes: probe(function, parsed(nodes)) is not None)
        call.fail(with_clue(MUST_RETURN, clue))
    return call


def follows_the_rules(graph):
    call = called(heap_scheduler.run_order, graph)
    call.check(rules.best_choices(graph, call.result, rerun=order_of))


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
            return Broken(f"remaining[{name!r}] is wrong. {rule}", rule)
        found = result[1][name]
        if not rules.is_ids(found) or sorted(found) != sorted(dependents[name]):
            rule = "`dependents` holds, for each task, a list of the tasks that depend on it."
            return Broken(f"dependents[{name!r}] is wrong. {rule}", rule)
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


def builds_the_tables(graph):
    call = called(heap_scheduler.build_graph, graph)
    if fault := fault_in_tables(graph, call.result):
        call.fail(with_clue(fault, clue_to_tables(graph, call.result)), shown(tables_of(graph)))


def counted(size, needs, in_turn=False):
    """Shuffled tasks whose comparisons count. Task n depends on the tasks `needs(n)`."""
    rng = random.Random(SEED)
    priorities = range(size) if in_turn else rng.sample(range(size), size)
    by_id = {}
    for n in rng.sample(range(size), size):
        depends_on = tuple(CountedStr(f"t{other}") for other in needs(n))
        task = Task(CountedStr(f"t{n}"), CountedInt(priorities[n]), depends_on)
        by_id[task.task_id] = task
    return by_id


def searched_list(line, work):
    """The name of a list that this line of the answer searches during the work, or None."""
    code, lists = linecache.getline(heap_scheduler.__file__, line), []
    names = ["".join(groups) for groups in re.findall(SEARCHED, code)]
    # In `[x for x in items if x in other]`, the last bracket is no part of the name.
    names = [name if "[" in name else name.rstrip("]") for name in names]

    def watch(frame, event, arg):
        is_there = (frame.f_code.co_filename, frame.f_lineno) == (heap_scheduler.__file__, line)
        for name in names if is_there else []:
            with contextlib.suppress(Exception):
                if isinstance(eval(name, frame.f_globals, frame.f_locals), list | tuple):
                    lists.append(name)
        return None if lists else watch

    previous = sys.gettrace()
    sys.settrace(watch)
    try:
        work()
    finally:
        sys.settrace(previous)
    return lists[0] if lists else None


def grows_well(shape, make_input):
    def run_order(by_id):
        with contextlib.suppress(scheduler.ScheduleCycleError):  # task 4 judges those
            heap_scheduler.run_order(by_id)

    def advice_on(file, line):
        code = linecache.getline(heap_scheduler.__file__, line)
        for pattern, advice in SLOW_CODE.items():
            if re.search(pattern, code):
                return advice
        if name := searched_list(line, lambda: run_order(make_input(10))):
            return f"It searches {name} item by item. A set or a dict finds an item in one step."
        return ""

    near_linear(run_order, make_input, shape, advice_on)


def avoids_the_core(function, tasks):
    with returns_seen() as seen:
        call = bounded_call(function, parsed(tasks))
    for theirs in CORE:
        if any(code is theirs.__code__ for code, _ in seen):
            rule = "Write your own code, without calling the core's functions."
            call.fail(Broken(f"Your code calls scheduler.{theirs.__name__}. {rule}", rule))


class OwnScheduler(ExerciseTask):
    """Run only the function that the task is about, so that a fault in the other costs nothing."""

    function = "run_order"
    inputs = ("a:0 b:0:a",)

    def setUp(self):
        for tasks in self.inputs:
            avoids_the_core(getattr(heap_scheduler, self.function), tasks)


class Task1BuildGraph(OwnScheduler):
    title = "Build the graph"
    points = 2
    function = "build_graph"

    def test_examples(self):
        builds_the_tables(graph_of("b:0:a a:0"))
        builds_the_tables([])

    def test_generated(self):
        graphs = [*random_graphs(count=30), *random_graphs(cycles=True, count=5)]
        for_all(graphs, builds_the_tables)

    def test_no_side_effects(self):
        contract.leaves_no_trace(heap_scheduler.build_graph, parsed)


class Task2DependenciesFirst(OwnScheduler):
    title = "Put dependencies first"
    points = 2

    def test_examples(self):
        follows_the_rules(graph_of("a:0:b+c b:0:c c:0"))  # it has only one valid order
        follows_the_rules([])

    def test_generated(self):
        def check(graph):
            call = called(heap_scheduler.run_order, graph)
            call.check(rules.dependencies_first(graph, call.result))
            call.kept_input()

        for_all(random_graphs(count=30), check)

    def test_a_long_chain(self):
        call = Call(heap_scheduler.run_order, CHAIN)
        if not same(call.result, contract.CHAIN_IDS):  # it has only one valid order
            graph = [Node(t.task_id, t.priority, t.depends_on) for t in evaluate(CHAIN).values()]
            call.fail(rules.dependencies_first(graph, call.result), shown(contract.CHAIN_IDS))


class Task3Priority(OwnScheduler):
    title = "Choose by priority"
    points = 2

    def test_examples(self):
        for_all([graph_of("a:10 c:2 b:2"), *tricky_graphs()], follows_the_rules)

    def test_generated(self):
        for_all(random_graphs(), follows_the_rules)


class Task4Cycles(OwnScheduler):
    title = "Report a cycle"
    points = 2
    inputs = ("a:0 b:0:a", "a:0 b:0:a+c c:0:b")

    def test_a_shared_dependency_is_no_cycle(self):
        follows_the_rules(graph_of("a:0 b:0:a c:0:a+b"))
        # Every cycle has a task listed before its dependency, so try that alone first.
        follows_the_rules(graph_of("c:0:a+b b:0:a a:0"))

    def test_cycles(self):
        contract.reports_cycles(heap_scheduler.run_order, parsed)
        contract.reports_long_cycle(heap_scheduler.run_order, RING)

    def test_no_side_effects(self):
        contract.leaves_no_trace(heap_scheduler.run_order, parsed)


class Task5Growth(OwnScheduler):
    title = "Stay near linear"
    points = 2
    seconds = 10
    inputs = Task4Cycles.inputs  # this task measures cycles too

    def test_it_does_the_work(self):
        for_all(random_graphs(count=10), follows_the_rules)

    def test_wide(self):
        grows_well("tasks that are all ready at once", lambda size: counted(size, lambda n: []))

    def test_released_one_by_one(self):
        shape = "many chains of two"
        grows_well(shape, lambda size: counted(size, lambda n: [n - 1] if n % 2 else []))

    def test_chain(self):
        grows_well("one long chain", lambda size: counted(size, lambda n: [n - 1] if n else []))

    def test_fan_out(self):
        shape = "one task that all the others wait for"
        grows_well(shape, lambda size: counted(size, lambda n: [0] if n else []))

    def test_join(self):
        def join(size, in_turn=False):
            return counted(size, lambda n: [] if n else range(1, size), in_turn)

        shape = "one task that waits for all the others"
        grows_well(shape, lambda size: join(size, in_turn=True))
        grows_well(shape, join)

    def test_many_dependencies(self):
        shape = "tasks that each wait for all the earlier ones (the size counts dependencies)"
        grows_well(shape, lambda size: counted(math.isqrt(2 * size) + 1, range))

    def test_cycles(self):
        shape = "a cycle beside many runnable tasks"
        grows_well(shape, lambda size: counted(size, lambda n: [1 - n] if n < 2 else []))

        def ring_and_tail(size):
            half = size // 2
            return counted(size, lambda n: [(n + 1) % half] if n < half else [n - 1])

        grows_well("a long cycle, and a long chain that waits for it", ring_and_tail)

"""Tests for heap_scheduler.py. They ask for nothing that README.md does not state."""

import contextlib
import math
import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import heap_scheduler

import scheduler
from exercises._kata.graphs import SEED, for_all, graph_of, random_graphs, tricky_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, rules
from exercises._kata.testing.calls import same
from exercises._kata.testing.errors import Broken, Failure, with_clue
from exercises._kata.testing.growth import CountedInt, CountedStr, near_linear, returns_seen
from scheduler import Task

CHAIN = Typed(
    "{f't{n}': Task(f't{n}', 0, (f't{n + 1}',) if n < 1500 else ()) for n in range(1, 1501)}"
)
RING = Typed("{f't{n}': Task(f't{n}', 0, (f't{n % 1500 + 1}',)) for n in range(1, 1501)}")
CORE = [scheduler.schedule, scheduler.build_graph, scheduler.parse_tasks, scheduler.parse_task]
READ_THE_LINE = (
    "Read that line first. It may be before, inside or after your main loop.\n"
    "Does it go through a list once for every task? `x in a_list` does, and so does `not in`."
)


def parsed(graph):
    nodes = graph_of(graph) if isinstance(graph, str) else graph
    return {node.id: Task(*node) for node in nodes}


def follows_the_rules(graph):
    call = Call(heap_scheduler.run_order, parsed(graph))
    call.check(rules.best_choices(graph, call.result))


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


def grows_well(shape, advice, make_input):
    def run_order(by_id):
        with contextlib.suppress(scheduler.ScheduleCycleError):  # task 4 judges those
            heap_scheduler.run_order(by_id)

    # Any shape can be the first to show a slow line, so its advice is only the second guess.
    near_linear(run_order, make_input, shape, f"{READ_THE_LINE}\n{advice}")


class OwnScheduler(ExerciseTask):
    def setUp(self):
        with returns_seen() as seen:
            for name in ["build_graph", "run_order"]:
                with contextlib.suppress(Exception):  # the tests report that
                    getattr(heap_scheduler, name)(parsed("a:0 b:0:a"))
        for function in CORE:
            if any(code is function.__code__ for code, _ in seen):
                raise Failure(
                    f"Your code calls scheduler.{function.__name__}. Write your own here.",
                    rule="Write your own code here, without calling the core's.",
                )


class Task1BuildGraph(OwnScheduler):
    title = "Build the graph"
    points = 2

    def test_examples(self):
        call = Call(heap_scheduler.build_graph, parsed("b:0:a a:0"))
        rule = with_clue(
            "Return (remaining, dependents). remaining[x] counts the tasks that x depends on, and "
            "dependents[x] lists the tasks that depend on x. Both dicts have every id.",
            "'b' depends on 'a', so 'b' goes into the list of 'a'. Each id needs a list of its "
            "own: dict.fromkeys(ids, []) makes them all share one.",
        )
        call.expect(({"b": 1, "a": 0}, {"b": [], "a": ["b"]}), rule)
        Call(heap_scheduler.build_graph, {}).expect(({}, {}), "No tasks give two empty dicts.")

    def test_generated(self):
        def check(graph):
            call = Call(heap_scheduler.build_graph, parsed(graph))
            is_pair = isinstance(call.result, tuple) and len(call.result) == 2
            call.require(is_pair, "Return the tuple (remaining, dependents).")
            for table in call.result:
                complete = isinstance(table, dict) and set(table) == {node.id for node in graph}
                call.require(complete, "Both are dicts, with an entry for every id and no other.")
            remaining, dependents = call.result
            for name, _, depends_on in graph:
                if not same(remaining[name], len(depends_on)):
                    text = f"remaining[{name!r}] is the number of that task's dependencies."
                    call.fail(Broken(text, "`remaining` counts each task's dependencies."))
                waiting = sorted(other.id for other in graph if name in other.depends_on)
                if not rules.is_ids(dependents[name]) or sorted(dependents[name]) != waiting:
                    text = f"dependents[{name!r}] lists the tasks that depend on it."
                    call.fail(Broken(text, "`dependents` lists the tasks that depend on each."))

        for_all([*random_graphs(count=30), *random_graphs(cycles=True, count=5)], check)

    def test_no_side_effects(self):
        contract.leaves_no_trace(heap_scheduler.build_graph, parsed)


class Task2DependenciesFirst(OwnScheduler):
    title = "Put dependencies first"
    points = 2

    def test_examples(self):
        follows_the_rules(graph_of("a:0:b+c b:0:c c:0"))  # it has only one valid order
        Call(heap_scheduler.run_order, {}).expect([], "No tasks give an empty order.")

    def test_generated(self):
        def check(graph):
            call = Call(heap_scheduler.run_order, parsed(graph))
            call.check(rules.dependencies_first(graph, call.result))
            call.kept_input()

        for_all(random_graphs(count=30), check)

    def test_a_long_chain(self):
        Call(heap_scheduler.run_order, CHAIN).expect(contract.CHAIN_IDS, "A chain has one order.")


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

    def test_a_shared_dependency_is_no_cycle(self):
        call = Call(heap_scheduler.run_order, parsed("a:0 b:0:a c:0:a+b"))
        call.expect(["a", "b", "c"], "Two paths to one task are not a cycle.")

    def test_cycles(self):
        contract.reports_cycles(heap_scheduler.run_order, parsed)
        contract.reports_long_cycle(heap_scheduler.run_order, RING)

    def test_no_side_effects(self):
        contract.leaves_no_trace(heap_scheduler.run_order, parsed)


class Task5Growth(OwnScheduler):
    title = "Stay near linear"
    points = 2
    seconds = 10

    def test_it_does_the_work(self):
        for_all(random_graphs(count=10), follows_the_rules)

    def test_wide(self):
        advice = (
            "If not: does each round look at every ready task, as min(), sort() and sorted() do?\n"
            "heappop finds the smallest without that."
        )
        shape = "tasks that are all ready at once"
        grows_well(shape, advice, lambda size: counted(size, lambda n: []))

    def test_released_one_by_one(self):
        advice = (
            "If not: when a task becomes ready, do you sort or heapify?\n"
            "Each of those goes through the whole list. One heappush is enough."
        )
        shape = "many chains of two"
        grows_well(shape, advice, lambda size: counted(size, lambda n: [n - 1] if n % 2 else []))

    def test_chain(self):
        advice = (
            "In the loop, visit only the dependents of the task that you popped.\n"
            "After the loop, the tasks that are left over are those whose count is still above 0."
        )
        shape = "one long chain"
        grows_well(shape, advice, lambda size: counted(size, lambda n: [n - 1] if n else []))

    def test_fan_out(self):
        advice = (
            "A task never names a dependency twice, so build_graph need not look for repeats.\n"
            "When a task becomes ready, one heappush is enough: do not sort or heapify."
        )
        shape = "one task that all the others wait for"
        grows_well(shape, advice, lambda size: counted(size, lambda n: [0] if n else []))

    def test_join(self):
        advice = (
            "After each pop, do you go through a task's whole depends_on (list.remove does too)?\n"
            "Keep a count of the dependencies that are left, and subtract 1."
        )

        def join(size, in_turn=False):
            return counted(size, lambda n: [] if n else range(1, size), in_turn)

        shape = "one task that waits for all the others"
        grows_well(shape, advice, lambda size: join(size, in_turn=True))
        grows_well(shape, advice, join)

    def test_many_dependencies(self):
        advice = "Follow each dependency only once, however many paths lead to it."
        shape = "tasks that each wait for all the earlier ones (the size counts dependencies)"
        grows_well(shape, advice, lambda size: counted(math.isqrt(2 * size) + 1, range))

    def test_cycle(self):
        advice = "The tasks that are left over are those whose count is still above 0."
        shape = "a cycle beside many runnable tasks"
        grows_well(shape, advice, lambda size: counted(size, lambda n: [1 - n] if n < 2 else []))
        shape = "one long cycle"
        grows_well(shape, advice, lambda size: counted(size, lambda n: [(n + 1) % size]))

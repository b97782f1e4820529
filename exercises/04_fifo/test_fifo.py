"""Tests for fifo.py. They ask for nothing that README.md does not state."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import fifo

from exercises._kata.graphs import for_all, graph_of, random_graphs, records, tricky_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, rules
from exercises._kata.testing.errors import Failure, cause_of, explain, with_clue
from exercises._kata.testing.variants import rejection
from scheduler import schedule


def ask_the_checker(tasks):
    """A correct scheduler for task 1. It is no answer: an answer may not import the checker."""
    schedule(tasks)  # for its errors
    return rules.accepted_order(contract.parsed_graph(tasks), fifo=True)


def follows_the_rules(graph):
    call = Call(fifo.schedule_fifo, records(graph))
    call.check(rules.best_choices(graph, call.result, fifo=True))


class Task1TestFirst(ExerciseTask):
    title = "Write the test first"
    points = 2

    def test_accepts_a_correct_scheduler(self):
        if error := rejection(fifo, "check_fifo", ask_the_checker):
            raise Failure(
                f"check_fifo rejected a correct scheduler: {explain(error)}\n"
                "Work out the order of your input again. Of the ready tasks, the smallest\n"
                "priority goes first. A tie goes to the one listed first,\n"
                "whenever it became ready.",
                rule="check_fifo must accept a correct scheduler.",
                cause=cause_of(error),
            )

    def test_rejects_ties_by_id(self):
        error = rejection(fifo, "check_fifo", schedule)
        if error is None:
            raise Failure(
                "check_fifo accepted a scheduler that breaks ties by id.\n"
                "Call the scheduler you are given, on input where the two policies differ, and\n"
                "`assert` the order. What check_fifo returns is ignored.",
                rule="check_fifo must reject a scheduler that breaks ties by id.",
            )
        if not isinstance(error, AssertionError):
            raise Failure(
                f"check_fifo must reject with AssertionError, not {explain(error)}",
                rule="check_fifo must reject with AssertionError.",
                cause=cause_of(error),
            )


class Task2Independent(ExerciseTask):
    title = "Order independent tasks"
    points = 3

    def test_examples(self):
        call = Call(fifo.schedule_fifo, records("z:0 a:0 m:0"))
        clue = (
            "Neither a heap nor a set remembers the order of the input. Put each task's position "
            "into its heap entry, after the priority and before the id."
        )
        rule = with_clue("A tie goes to the task listed first in the input.", clue)
        call.expect(["z", "a", "m"], rule)
        call = Call(fifo.schedule_fifo, records("b:10 z:2 a:2 c:-1"))
        call.expect(
            ["c", "z", "a", "b"], "The smaller priority goes first; only ties use position."
        )

    def test_generated(self):
        graphs = ([n._replace(depends_on=()) for n in graph] for graph in random_graphs(count=30))
        for_all(graphs, follows_the_rules)

    def test_a_long_list(self):
        tasks = (
            "[{'id': f't{n}', 'priority': int(n < 1500), 'depends_on': []} for n in range(1501)]"
        )
        expected = ["t1500", *(f"t{n}" for n in range(1500))]
        rule = with_clue(
            "The smaller priority goes first, however late in the input the task is listed.",
            "Only the last task here has priority 0. Do you mix priority and position into one "
            "number? Keep them apart, in a tuple.",
        )
        Call(fifo.schedule_fifo, Typed(tasks)).expect(expected, rule)


class Task3Dependencies(ExerciseTask):
    title = "Follow dependencies"
    points = 3

    def test_example(self):
        follows_the_rules(graph_of("z:0 y:0:z a:0"))

    def test_generated(self):
        for_all([*tricky_graphs(), *random_graphs()], follows_the_rules)


class Task4Promises(ExerciseTask):
    title = "Keep the core's promises"
    points = 2

    def test_good_input(self):
        contract.accepts_good_input(fifo.schedule_fifo)

    def test_bad_input(self):
        contract.refuses_bad_input(fifo.schedule_fifo)

    def test_cycles(self):
        contract.reports_cycles(fifo.schedule_fifo)
        contract.reports_long_cycle(fifo.schedule_fifo)

    def test_no_side_effects(self):
        contract.leaves_no_trace(fifo.schedule_fifo)

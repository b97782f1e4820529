"""The generated cases for test_fifo.py, and the clues that explain a failure."""

import traceback

import fifo

from exercises._kata.graphs import FEW, for_all, random_graphs, records, tricky_graphs
from exercises._kata.testing import Call, Typed, contract, rules
from exercises._kata.testing.calls import evaluate, listeners, same, shown
from exercises._kata.testing.errors import Broken, cause_of, explain, report, with_clue
from exercises._kata.testing.variants import rejection
from scheduler import ScheduleInputError, schedule

LONG_LIST = Typed(
    "[{'id': f't{n}', 'priority': int(n < 1500), 'depends_on': []} for n in range(1501)]"
)
LONG_ORDER = ["t1500", *(f"t{n}" for n in range(1500))]


def ask_the_checker(tasks):
    """A correct scheduler for task 1. It is no answer: an answer may not import the checker."""
    schedule(tasks)  # for its errors
    return rules.accepted_order(contract.parsed_graph(tasks), fifo=True)


def order_of(graph):
    return fifo.schedule_fifo(records(graph))


def diagnose(call):
    if graph := contract.diagnose_errors(call):
        call.check(rules.best_choices(graph, call.result, fifo=True, rerun=order_of))


def follows_the_rules(graph):
    call = Call(fifo.schedule_fifo, records(graph))
    call.check(rules.best_choices(graph, call.result, fifo=True, rerun=order_of))


def fault_in_long_order(order):
    """The checker would be slow on so many tasks, so ask it only about the first wrong pair."""
    graph = contract.parsed_graph(evaluate(LONG_LIST))
    if broken := rules.dependencies_first(graph, order):
        return broken
    pair = next([a, b] for a, b in zip(order, LONG_ORDER, strict=True) if a != b)
    rule = rules.best_choices([node for node in graph if node.id in pair], pair, fifo=True).rule
    place, clue = order.index("t1500"), ""
    if 0 < place < 1500 and order[:place] + order[place + 1 :] == LONG_ORDER[1:]:
        clue = (
            f"Only 't1500' has priority 0, and it overtook just {1500 - place} tasks. You get this "
            "if you mix priority and position into one number. Keep them apart, in a tuple."
        )
    return Broken(f"{pair[0]!r} was chosen while {pair[1]!r} was ready. {rule}", rule, clue=clue)


def checked(scheduler):
    """Give check_fifo the scheduler. Return what it raised, and lines about the last use of it."""
    lines = []

    def watched(tasks):
        lines[:] = [f"It called scheduler({shown(tasks, 1000)})"]
        order = scheduler(tasks)
        lines.append(f"and got:  {shown(order)}")
        return order

    for listener in listeners:
        listener("check_fifo(scheduler)")
    try:
        return rejection(fifo, "check_fifo", watched), lines
    except NotImplementedError as error:
        names = [frame.name for frame in traceback.extract_tb(error.__traceback__)]
        if "schedule_fifo" not in names:
            raise
        lines = ["check_fifo calls your own schedule_fifo, which is not written yet."]
        clue = "Call the function in the `scheduler` argument instead: scheduler(tasks)."
        rule = "check_fifo must test the scheduler that it is given."
        raise report(lines, with_clue(rule, clue)) from None


def policies_agree():
    """Is the core's order also the FIFO order, for every input that check_fifo tries?"""
    agree = []

    def both(tasks):
        agree.append(schedule(tasks) == ask_the_checker(tasks))
        return schedule(tasks)

    rejection(fifo, "check_fifo", both)
    return all(agree)


def accepts_a_correct_scheduler():
    error, lines = checked(ask_the_checker)
    if error:
        rule = "check_fifo must accept a correct scheduler."
        if isinstance(error, ScheduleInputError):
            rule = "check_fifo must give the scheduler valid input, without a cycle."
        if not lines and isinstance(error, AssertionError):
            rule = with_clue(
                rule, "Your check fails before it calls the scheduler that it is given."
            )
        lines = ["check_fifo was given a correct scheduler.", *lines]
        raise report([*lines, f"raised:   {explain(error)}"], rule, cause=cause_of(error))


def rejects_ties_by_id():
    error, uses = checked(schedule)
    lines = ["check_fifo was given a scheduler that breaks ties by id.", *uses]
    rule = "check_fifo must raise AssertionError for a scheduler that breaks ties by id."
    if error is None:
        if not uses:
            clue = "Your check never calls the scheduler that it is given."
        elif policies_agree():
            clue = "On your input, ties by id and ties by position give the same order."
        else:
            clue = "Your input shows the fault, but no `assert` of yours fails on this order."
        raise report([*lines, "raised:   nothing"], with_clue(rule, clue))
    if not isinstance(error, AssertionError):
        raise report([*lines, f"raised:   {explain(error)}"], rule, cause=cause_of(error))


def long_list():
    call = Call(fifo.schedule_fifo, LONG_LIST)
    if not same(call.result, LONG_ORDER):
        call.fail(fault_in_long_order(call.result), expected=shown(LONG_ORDER))


def random_independent_tasks():
    graphs = ([n._replace(depends_on=()) for n in graph] for graph in random_graphs(count=FEW))
    for_all(graphs, follows_the_rules)


def random_dependencies():
    for_all([*tricky_graphs(), *random_graphs()], follows_the_rules)

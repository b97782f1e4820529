"""What every scheduler in the course promises, whatever else its exercise adds."""

from collections.abc import Callable
from typing import Any

from exercises._kata.graphs import Graph, Node, for_all, graph_of, random_graphs, records
from exercises._kata.testing import faults, rules
from exercises._kata.testing.calls import Call, Typed, same, shown
from exercises._kata.testing.errors import Broken, Failure, with_clue
from scheduler import ScheduleCycleError, ScheduleInputError, parse_tasks

Function = Callable[[Any], Any]

CYCLE_RULE = "A cycle must raise the core's ScheduleCycleError, and no other exception."
SHORTER_ORDER = with_clue(
    "A cycle is an error, never a shorter order.",
    "When nothing is ready any more, check whether every task is in the order.",
)
PARSE_FIRST = (
    "Let scheduler.parse_tasks see the fault. Do not loop over the input before it is checked, "
    "and do not repair it by accident, as list(tasks) or copying only some fields does."
)

CHAIN_IDS = [f"t{n}" for n in range(1500, 0, -1)]
CHAIN = Typed(
    "[{'id': f't{n}', 'priority': 0, 'depends_on': [f't{n + 1}'] if n < 1500 else []}\n"
    "    for n in range(1, 1501)]"
)
RING = Typed(
    "[{'id': f't{n}', 'priority': 0, 'depends_on': [f't{n % 1500 + 1}']} for n in range(1, 1501)]"
)
# Two cycles, tasks behind them, a path between them, and tasks that can run.
TANGLED = "t2:0:a+ok a:0:Z Z:1:t2 t10:0:a é:0:t10+B B:2:é end:0:B last:0:end ok:5 fine:0:ok"
UNUSUAL_IDS = ["é 1", "b"]
UNUSUAL = Typed(
    "(\n"
    "    MappingProxyType({'id': 'b', 'priority': -10**30, 'depends_on': ListSubclass(['é 1'])}),\n"
    "    {'depends_on': [], 'priority': 10**400, 'id': 'é 1'},\n"
    ")"
)


def parsed_graph(tasks: object) -> Graph:
    return [Node(t.task_id, t.priority, t.depends_on) for t in parse_tasks(tasks).values()]


def own_graph(tasks: object, name: str, *, cycles: bool = False) -> Graph:
    """Input that the learner made up, once it has been found valid."""
    try:
        graph = parsed_graph(tasks)
    except ScheduleInputError as error:
        raise Failure(
            f"{name} must be valid input, but the core says: {error}",
            rule="Your example must be valid input.",
        ) from None
    if not cycles and rules.stuck(graph):
        raise Failure(
            f"{name} must have no cycle, but {sorted(rules.stuck(graph))} are stuck.",
            rule="Your example must have no cycle.",
        )
    return graph


def accepts_good_input(function: Function, order_of: Function = lambda result: result) -> None:
    """Empty, unusual and deep input. `order_of` finds the order in the function's result."""
    for tasks, order, rule in [
        ([], [], "No tasks give an empty order."),
        (
            UNUSUAL,
            UNUSUAL_IDS,
            "A tuple, any Mapping, any int and a subclass of list are all valid.",
        ),
        (CHAIN, CHAIN_IDS, "A chain has only one order."),
    ]:
        call = Call(function, tasks)
        call.require(tasks is not UNUSUAL or call.error is None, rule)
        result = call.result
        try:
            found = order_of(result)
        except (TypeError, ValueError, LookupError, AttributeError):
            call.fail("The result does not have the shape that the README gives.")
        call.require(same(found, order), rule)


def refuses_bad_input(function: Function) -> None:
    hidden = [(faults.listed(*faults.CYCLE, faults.GOOD, f.source), f) for f in faults.RELATIONS]
    for tasks, fault in faults.whole_inputs() + hidden:
        call = Call(function, _printable(tasks))
        error = call.refused(
            ScheduleInputError,
            with_clue(f"{fault.rule} The core's parser checks this.", PARSE_FIRST),
        )
        call.require(not isinstance(error, ScheduleCycleError), f"Not a cycle error: {fault.rule}")
    leaves_iterator(function)


def leaves_iterator(function: Function) -> None:
    call = Call(function, Typed(f"iter([{faults.GOOD}])"))
    call.require(list(call.args[0]), "An iterator is refused without reading anything from it.")


def reports_cycles(function: Function, make_input: Function = records) -> None:
    def check(graph: Graph) -> None:
        blocked = tuple(sorted(rules.stuck(graph)))
        if blocked:
            call = Call(function, make_input(graph))
            error = call.refused(ScheduleCycleError, CYCLE_RULE if call.error else SHORTER_ORDER)
            if not same(error.blocked, blocked):
                call.fail(_wrong_blocked(graph, error.blocked, blocked))

    for_all([*random_graphs(cycles=True, count=30), graph_of(TANGLED)], check)


def reports_long_cycle(function: Function, tasks: Typed = RING) -> None:
    """`tasks` is one cycle through all of CHAIN_IDS."""
    call = Call(function, tasks)
    rule = "A cycle of any length must raise ScheduleCycleError. Use a loop, and not recursion."
    error = call.refused(ScheduleCycleError, rule if call.error else SHORTER_ORDER)
    rule = "The error's `blocked` holds every task that never became ready, however many there are."
    call.require(same(error.blocked, tuple(sorted(CHAIN_IDS))), rule)


def _wrong_blocked(graph: Graph, found: Any, blocked: tuple[str, ...]) -> Broken:
    rule = (
        "The error's `blocked` holds the members of every cycle and all that waits for "
        "them, and no task that could run."
    )
    name = rules.wrong_member(found, blocked) if rules.is_ids(found, tuple) else None
    if name is None:
        fault = "It must be a sorted tuple of ids."
    elif name not in blocked:
        fault = f"{name!r} does not belong: it is not on a cycle, and does not wait for one."
    elif name in found:
        fault = f"{name!r} is there more than once."
    elif name in rules.cycle_members(graph):
        fault = f"{name!r} is missing: it is on a cycle."
    else:
        fault = f"{name!r} is missing: it is not on a cycle, but waits for one, so it never runs."
    text = f"Your `blocked` is {shown(found)}. {fault} {rule}"
    return Broken(text, rule, expected=f"blocked == {blocked}")


def leaves_no_trace(function: Function, make_input: Function = records) -> None:
    """The input is unchanged, even after an error, and no call affects another."""

    def check(graph: Graph) -> None:
        call = Call(function, make_input(graph))
        call.kept_input()
        if call.error is None:
            before = shown(call.result)
            Call(function, make_input(graph[::-1]))
            Call(function, make_input([graph[0]._replace(id="other", depends_on=())]))
            call.require(
                shown(call.result) == before,
                with_clue(
                    "A later call changed this result. Build a new one each time.",
                    "A global, or a default argument such as order=[], is shared by all calls.",
                ),
            )

    for_all([*random_graphs(count=15), *random_graphs(cycles=True, count=15)], check)
    if make_input is records:
        for fault in faults.RECORDS + faults.RELATIONS:
            Call(function, _printable(faults.listed(faults.GOOD, fault.source))).kept_input()


def _printable(tasks: Typed) -> Typed:
    """The same faulty input, with a smaller int, so that a learner's print(tasks) works.

    An exercise that is about ints too long to print takes its input from `faults` directly.
    """
    return Typed(tasks.replace("10**5000", "10**30"))

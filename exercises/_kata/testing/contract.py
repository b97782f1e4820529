"""What every scheduler in the course promises, whatever else its exercise adds."""

import contextlib
from collections.abc import Callable
from typing import Any

from exercises._kata.graphs import FEW, Graph, Node, for_all, graph_of, random_graphs, records
from exercises._kata.testing import faults, rules
from exercises._kata.testing.calls import Call, Typed, evaluate, same, shown
from exercises._kata.testing.errors import MUST_RETURN, Broken, Failure, with_clue
from exercises._kata.testing.growth import probe, returns_seen
from exercises._kata.testing.patches import room_to_recurse
from scheduler import ScheduleCycleError, ScheduleInputError, parse_tasks

Function = Callable[[Any], Any]

CYCLE_RULE = "A cycle must raise the core's ScheduleCycleError."
SHORTER_ORDER = with_clue(
    CYCLE_RULE, "Your result leaves out the blocked tasks. At the end, check that none is missing."
)
BLOCKED_RULE = "The error's `blocked` holds exactly the tasks that are on a cycle or wait for one."
NO_STATE = "One call must not affect another: keep no data between calls."
PARSE_FIRST = "scheduler.parse_tasks would refuse this input, but your code did not get to call it."
REPAIRED = "scheduler.parse_tasks accepted what you gave it, so your copy has lost the fault."

CHAIN_IDS = [f"t{n}" for n in range(1500, 0, -1)]
CHAIN = Typed(
    "[{'id': f't{n}', 'priority': 0, 'depends_on': [f't{n + 1}'] if n < 1500 else []}\n"
    "    for n in range(1, 1501)]"
)
RING = Typed(
    "[{'id': f't{n}', 'priority': 0, 'depends_on': [f't{n % 1500 + 1}']} for n in range(1, 1501)]"
)
SHORT = 200  # tasks, in a chain that is tried with room for only half as many nested calls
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
            f"{name} must have no cycle, but {sorted(rules.stuck(graph))} can never become ready.",
            rule="Your example must have no cycle.",
        )
    return graph


def passes_when_short(check: Callable[[Typed, list[str]], object], tasks: Typed) -> bool:
    """Try a check of CHAIN or RING, which is given the tasks and their ids, on a short copy.

    Recursion fails on it as on the long one, in far less time. If it fails, try the long one, so
    that the verdict and the message are those of a call that the learner can repeat.
    """
    short = Typed(tasks.replace("1500", str(SHORT)).replace("1501", str(SHORT + 1)))
    with contextlib.suppress(Failure), room_to_recurse(SHORT // 2 + 30):
        check(short, CHAIN_IDS[-SHORT:])
        return True
    return False


def accepts_good_input(
    function: Function, order_of: Function = lambda result: result, *, deep: bool = True
) -> None:
    """Empty, unusual and deep input. `order_of` finds the order in the function's result."""
    gives_order(function, order_of, Typed("[]"), [])
    gives_order(function, order_of, UNUSUAL, UNUSUAL_IDS)
    if deep:  # at its full length, because a far too slow method would pass on a short chain
        gives_order(function, order_of, CHAIN, CHAIN_IDS)


def gives_order(function: Function, order_of: Function, tasks: Typed, order: list[str]) -> None:
    """For input that has only one valid order."""
    call = Call(function, tasks)
    text = f"{MUST_RETURN} A tuple, any Mapping, any int and a subclass of list are all valid."
    call.require(tasks is not UNUSUAL or call.error is None, Broken(text, MUST_RETURN))
    result = call.result
    try:
        found = order_of(result)
    except (TypeError, ValueError, LookupError, AttributeError):
        call.fail("The result must have the shape that the README gives.")
    if not same(found, order):
        broken = rules.dependencies_first(parsed_graph(evaluate(tasks)), found)
        call.fail(broken or "", expected=f"the order {shown(order)}")


def refuses_bad_input(function: Function) -> None:
    for tasks, fault in faults.FOR_A_SCHEDULER:
        _refused(Call(function, tasks), fault.rule)
    leaves_iterator(function)


def _refused(call: Call, rule: str) -> None:
    if not isinstance(call.error, ScheduleInputError):
        with returns_seen() as seen:
            probe(call.function, call.given())
        parsed = [value for code, value in seen if code is parse_tasks.__code__]
        clue = "" if None in parsed else REPAIRED if parsed else PARSE_FIRST  # None: it raised
        call.refused(ScheduleInputError, with_clue(rule, clue))
    if isinstance(call.error, ScheduleCycleError):
        call.fail(rule, expected="raise ScheduleInputError, not ScheduleCycleError")


def diagnose_errors(call: Call) -> Graph:
    """Judge a call on bad input or on a cycle. If its input is neither, return the graph."""
    try:
        graph = parsed_graph(call.given())
    except ScheduleInputError as error:
        _refused(call, Broken(f"This is bad input: {error}.", "Bad input must be refused."))
        return []
    judge_cycle(call, graph)
    return [] if rules.stuck(graph) else graph


def judge_cycle(call: Call, graph: Graph) -> None:
    blocked = tuple(sorted(rules.stuck(graph)))
    if blocked and not same(found := _blocked(call, blocked), blocked):
        call.fail(_wrong_blocked(graph, found, blocked))


def leaves_iterator(function: Function) -> None:
    call = Call(function, Typed(f"iter([{faults.GOOD}])"))
    call.require(list(call.args[0]), "An iterator is refused without reading anything from it.")


def reports_cycles(function: Function, make_input: Function = records) -> None:
    def check(graph: Graph) -> None:
        if rules.stuck(graph):
            judge_cycle(Call(function, make_input(graph)), graph)

    for_all([*random_graphs(cycles=True, count=FEW), graph_of(TANGLED)], check)


def reports_long_cycle(function: Function, tasks: Typed = RING) -> None:
    """`tasks` is one cycle through all of CHAIN_IDS."""

    def check(ring: Typed, ids: list[str]) -> None:
        call, blocked = Call(function, ring), tuple(sorted(ids))
        if not same(_blocked(call, blocked), blocked):
            call.fail(BLOCKED_RULE, expected=f"all {len(blocked):,} ids in `blocked`")

    if not passes_when_short(check, tasks):
        check(tasks, CHAIN_IDS)


def _blocked(call: Call, blocked: tuple[str, ...]) -> Any:
    """Require a cycle error, and return the ids that it names."""
    is_shorter = call.error is None and isinstance(call.result, list | tuple)
    is_shorter = is_shorter and not any(repr(name) in shown(call.result) for name in blocked)
    return call.refused(ScheduleCycleError, SHORTER_ORDER if is_shorter else CYCLE_RULE).blocked


def _wrong_blocked(graph: Graph, found: Any, blocked: tuple[str, ...]) -> Broken:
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
    text = f"Your `blocked` is {shown(found)}. {fault} {BLOCKED_RULE}"
    return Broken(text, BLOCKED_RULE, expected=f"blocked == {blocked}")


def leaves_no_trace(function: Function, make_input: Function = records) -> None:
    """The input is unchanged, even after an error, and no call affects another."""

    def check(graph: Graph) -> None:
        call = Call(function, make_input(graph))
        call.kept_input()
        if call.error is None:
            before = shown(call.result)
            Call(function, make_input(graph[::-1]))
            Call(function, make_input([graph[0]._replace(id="other", depends_on=())]))
            text = "A later call changed this result. Build a new one each time."
            clue = "A global, or a default argument such as order=[], is shared by all calls."
            call.require(shown(call.result) == before, Broken(text, NO_STATE, clue=clue))

    graphs = [*random_graphs(count=FEW), *random_graphs(cycles=True, count=FEW)]
    for_all([graph for graph in graphs if len(graph) <= 10], check)  # larger ones show no more
    if make_input is records:
        keeps_bad_input(function)
    _starts_afresh(function, make_input)


def keeps_bad_input(function: Function) -> None:
    for tasks in faults.ONE_OF_EACH:
        Call(function, tasks).kept_input()


def _starts_afresh(function: Function, make_input: Function) -> None:
    """A call is not affected by an earlier one on the same ids, even one that failed."""
    chain = graph_of("a:0:b b:0:c c:0")  # it has only one valid order
    first = Call(function, make_input(chain))
    for earlier in ["a:0 b:0:a c:0:b", "a:0:b b:0:a c:0"]:
        Call(function, tasks := make_input(graph_of(earlier)))
        if isinstance(tasks, list):  # the caller uses the same list again
            tasks[:] = make_input(chain)
        again = Call(function, tasks if isinstance(tasks, list) else make_input(chain))
        if first.error is None and (again.error or again.returned != first.returned):
            text = f"Earlier calls had the same ids, one with other dependencies. {NO_STATE}"
            again.fail(Broken(text, NO_STATE), expected=shown(first.result))
        if first.error is None and isinstance(first.result, list | dict):
            text = f"This is the very object that an earlier call returned. {NO_STATE}"
            again.require(again.result is not first.result, Broken(text, NO_STATE))

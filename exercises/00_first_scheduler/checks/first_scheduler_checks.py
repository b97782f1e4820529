"""The generated cases for test_first_scheduler.py, and the clues that explain a failure."""

import first_scheduler

from exercises._kata.graphs import for_all, graph_of, random_graphs, records, tricky_graphs
from exercises._kata.testing import Call, contract, rules
from exercises._kata.testing.errors import Broken, with_clue
from exercises._kata.testing.growth import probe

LUNCH = graph_of("salad:2 boil:1 pasta:0:boil")
QUARREL = graph_of("cook:0:wash wash:0:cook eat:0:cook pizza:9")
EXAMPLES = [
    LUNCH,
    graph_of("tea:0 toast:1 eat:0:tea+toast"),
    graph_of("tea:0 toast:1 eat:0:toast+tea"),
    graph_of("soup:1 bread:1 tea:1"),
    graph_of("tea:0 teapot:1 pour:0:teapot"),  # one id is part of another
    graph_of("teapot:0 tea:1 pour:0:tea"),
    graph_of("rest:2000 read:1000 run:-1"),
]

NO_RETURN = (
    "A function gives None if it ends with no `return`. Printing a value does not return it."
)
NOT_DONE = "A task that is already done is not ready."
ALL_DONE = "A task is ready only when everything in its depends_on is done."
EVERY_READY = "ready_ids must return the id of every ready task."
SMALLER_PRIORITY = "Of the ready tasks, the one with the smallest priority goes first."
SMALLER_ID = "Of the ready tasks that share the smallest priority, the smallest id goes first."
WHOLE_PLAN = "The plan must hold every task that can become ready."
EVERY_BLOCKED = "blocked_ids must return the id of every task that can never become ready."
ONLY_BLOCKED = "blocked_ids must return only tasks that can never become ready."


def fail(call, rule, fact, expected):
    """Fail with a general rule, and the fact about this call that breaks it."""
    call.fail(Broken(f"{rule} {fact}", rule, expected=repr(expected)))


def require_shape(call, holds, rule):
    call.require(holds, with_clue(rule, NO_RETURN) if call.result is None else rule)


def returned_ids(call, name, graph):
    """What the call returned, once it is known to be a list of different ids of the graph."""
    found = call.result
    require_shape(call, isinstance(found, list), f"{name} must return a list.")
    rule = f"Each item of the list that {name} returns must be the id of a task."
    ids = [node.id for node in graph]
    for item in found:
        if isinstance(item, dict) and "id" in item:
            call.fail(with_clue(rule, 'Your list holds a whole task. Its id is task["id"].'))
        call.require(item in ids, rule)
    rule = f"{name} must not return an id more than once."
    for item in found:
        if found.count(item) > 1:
            call.fail(Broken(f"{rule} {item!r} is there {found.count(item)} times.", rule))
    return found


def moments(graph):
    """Each list of done ids on the way through the graph, from none of them to all."""
    order = rules.accepted_order(graph)
    return [order[:count] for count in range(len(order) + 1)]


def ready_at(graph, done):
    return [node.id for node in rules.ready_after(graph, done)]


def waits_for(graph, name, done):
    [node] = [node for node in graph if node.id == name]
    return [other for other in node.depends_on if other not in done]


def require_choice(call, graph, chosen, best, expected, when=""):
    """Both ids are ready, and `best` is the right choice."""
    priority = {node.id: node.priority for node in graph}
    if priority[chosen] != priority[best]:
        fact = f"{best!r} has {priority[best]}, and {chosen!r} has {priority[chosen]}."
        fail(call, SMALLER_PRIORITY, when + fact, expected)
    if chosen != best:
        fact = f"Both have priority {priority[best]}, and {best!r} < {chosen!r}."
        fail(call, SMALLER_ID, when + fact, expected)


def judge_ready(call, graph, done):
    expected = ready_at(graph, done)
    found = returned_ids(call, "ready_ids", graph)
    for name in found:
        if name in done:
            fail(call, NOT_DONE, f"{name!r} is done.", expected)
        for other in waits_for(graph, name, done):
            fail(call, ALL_DONE, f"{name!r} still waits for {other!r}.", expected)
    for name in expected:
        if name not in found:
            fact = f"{name!r} is not done, and has nothing left to wait for."
            fail(call, EVERY_READY, fact, expected)
    call.kept_input()


def judge_choice(call, graph, ready):
    chosen = call.result
    _, best = min((node.priority, node.id) for node in graph if node.id in ready)
    require_shape(
        call, isinstance(chosen, str), "most_urgent must return one id, which is a string."
    )
    if chosen not in ready:
        rule = "most_urgent must return one of the ids in `ready`, its second argument."
        fail(call, rule, f"{chosen!r} is not one of them.", best)
    require_choice(call, graph, chosen, best, best)
    call.kept_input()


def judge_members(call, graph):
    """The plan holds the right tasks, in whatever order."""
    expected = rules.accepted_order(graph)
    if len(expected) < len(graph):
        call.require(call.error is None, "Even if there is a cycle, make_plan must return a plan.")
    plan = returned_ids(call, "make_plan", graph)
    for name in expected:
        if name not in plan:
            fail(call, WHOLE_PLAN, f"{name!r} is missing.", expected)
    for name in plan:
        if name not in expected:
            rule = "The plan must leave out the blocked tasks."
            fail(call, rule, f"{name!r} can never become ready.", expected)


def judge_plan(call, graph, is_excused=lambda graph, done, chosen: False):
    judge_members(call, graph)
    plan, expected = call.result, rules.accepted_order(graph)
    for step, name in enumerate(plan):
        for other in waits_for(graph, name, plan[:step]):
            rule = "In the plan, each task must come after everything in its depends_on."
            fail(call, rule, f"{name!r} depends on {other!r}, but comes before it.", expected)
    priority = {node.id: node.priority for node in graph}
    for step, chosen in enumerate(plan):
        _, best = min((priority[name], name) for name in ready_at(graph, plan[:step]))
        if chosen != best and not is_excused(graph, plan[:step], chosen):
            when = f"After {plan[step - 1]!r}" if step else "At the start"
            when += f", you chose {chosen!r}, but {best!r} was ready too. "
            require_choice(call, graph, chosen, best, expected, when)
    call.kept_input()


def judge_blocked(call, graph):
    blocked = rules.stuck(graph)
    expected = [node.id for node in graph if node.id in blocked]
    found = returned_ids(call, "blocked_ids", graph)
    for name in found:
        if name not in blocked:
            fail(call, ONLY_BLOCKED, f"{name!r} can be done.", expected)
    for name in expected:
        if name not in found:
            why = "is in a cycle" if name in rules.cycle_members(graph) else "waits for a cycle"
            fail(call, EVERY_BLOCKED, f"{name!r} {why}.", expected)
    call.kept_input()


def diagnose(call):
    """Explain an example that failed, whichever of the four functions it called."""
    judges = {
        first_scheduler.ready_ids: judge_ready,
        first_scheduler.most_urgent: judge_choice,
        first_scheduler.make_plan: judge_plan,
        first_scheduler.blocked_ids: judge_blocked,
    }
    tasks, *others = map(call.given, range(len(call.args)))
    judges[call.function](call, contract.parsed_graph(tasks), *others)


def without_blocked(graph):
    blocked = rules.stuck(graph)
    return [node for node in graph if node.id not in blocked]


def graphs_with_cycles():
    long_cycle = graph_of("e:0:d d:0:c+x a:0:c b:0:a c:0:b x:0")
    return [QUARREL, graph_of("hen:0:egg egg:0:hen"), long_cycle, *random_graphs(cycles=True)]


def on_graphs_without_cycles(check):
    """Tasks 2 and 3 try all that a later task tries, so that a fault it leaves to them is found."""
    for graph in [*EXAMPLES, []]:
        check(graph)
    for_all(
        [*tricky_graphs(), *random_graphs(), *map(without_blocked, graphs_with_cycles())], check
    )


def random_ready_tasks():
    def check(graph):
        for done in moments(graph):
            judge_ready(Call(first_scheduler.ready_ids, records(graph), list(done)), graph, done)

    for graph in [*EXAMPLES, []]:
        check(graph)
    for_all([*tricky_graphs(), *random_graphs()], check)


def random_choices():
    def check(graph):
        for done in moments(graph)[:-1]:
            ready = ready_at(graph, done)
            for listed in [ready, ready[::-1]]:  # ready_ids may give them in any order
                call = Call(first_scheduler.most_urgent, records(graph), list(listed))
                judge_choice(call, graph, ready)

    on_graphs_without_cycles(check)


def most_urgent_agrees(graph, done, chosen):
    """If most_urgent makes the same wrong choice, the fault belongs to task 2."""
    ready = ready_at(graph, done)
    return any(
        probe(first_scheduler.most_urgent, records(graph), listed) == chosen
        for listed in [ready[:], ready[::-1]]
    )


def random_plans():
    def check(graph):
        judge_plan(Call(first_scheduler.make_plan, records(graph)), graph, most_urgent_agrees)

    on_graphs_without_cycles(check)


def random_plans_with_cycles():
    def check(graph):
        usual = Call(first_scheduler.make_plan, records(without_blocked(graph)))
        call = Call(first_scheduler.make_plan, records(graph))
        judge_members(call, graph)
        if call.returned != usual.returned:  # otherwise task 3 judges this order
            judge_plan(call, graph)
        call.kept_input()

    for graph in EXAMPLES:  # first, so that a cycle is not blamed for some other fault
        judge_members(Call(first_scheduler.make_plan, records(graph)), graph)
    for_all(graphs_with_cycles(), check)


def random_blocked_tasks():
    def check(graph):
        judge_blocked(Call(first_scheduler.blocked_ids, records(graph)), graph)

    check([])
    for_all([*graphs_with_cycles(), *tricky_graphs()], check)

"""The generated cases for test_planner.py, and the clues that explain a failure."""

import functools
import linecache
import random
import re

import planner

from checks import planner_rules as rules
from checks.planner_rules import slot, task
from exercises._kata.graphs import FEW, SEED, for_all, random_graphs, tricky_graphs
from exercises._kata.testing import Call, Typed
from exercises._kata.testing.calls import same, shown
from exercises._kata.testing.errors import Broken
from exercises._kata.testing.growth import OverBudget, count_steps, near_linear
from exercises._kata.testing.rules import accepted_order
from scheduler import schedule

CHAIN = Typed(
    "[{'id': f't{n}', 'priority': 0, 'depends_on': [f't{n - 1}'] if n else [], 'duration': 2}\n"
    "    for n in range(1500)]"
)
DEFAULTS = {"priority": 0, "depends_on": [], "duration": 1}


def tasks_of(graph):
    """In the order of `schedule`. A duration follows the id, so that shrinking keeps it."""
    by_id = {}
    for name, priority, needs in graph:
        duration = random.Random(f"{SEED} {name}").choice([1, 1, 2, 3, 5])  # often equal
        by_id[name] = task(name, duration, *needs, priority=priority)
    return [by_id[name] for name in accepted_order(graph)]


# ---- Task 1


def diagnose_order(call):
    records = [DEFAULTS | record for record in call.given()]
    if any(each["duration"] == 0 for each in records):
        call.refused(ValueError, "A duration must be a whole number above 0.")
        return
    result, by_id = call.result, {each["id"]: each for each in records}
    order = schedule([{k: v for k, v in each.items() if k != "duration"} for each in records])
    wanted = [by_id[name] for name in order]
    if not same(result, wanted):
        is_whole = isinstance(result, list) and all(each in result for each in wanted)
        rule = "Return a list with a dict for each task: its own fields, and defaults for the rest."
        if is_whole and len(result) == len(wanted):
            rule = "The tasks must come in the order of `schedule`."
        call.fail(rule, expected=shown(wanted))


def bad_files():
    for text, suffix, rule in [
        ('[{"id": ', ".json", "Text that is not JSON must be refused."),
        ("[[task]\n", ".toml", "Text that is not TOML must be refused."),
        ('[[tasks]]\nid = "a"\n', ".toml", "A TOML file must have a list under `task`."),
        ("", ".toml", "A TOML file must have a list under `task`."),
        (
            '[[task]]\nid = "a"\n[[tasks]]\nid = "b"\n',
            ".toml",
            "TOML may have only the key `task`.",
        ),
        ('[task]\nid = "a"\n', ".toml", "A TOML file must have a list under `task`."),
        ('{"id": "a"}', ".json", "A JSON object must have a list under `tasks`."),
        ('{"tasks": 7}', ".json", "A JSON object must have a list under `tasks`."),
        ("7", ".json", "A JSON file must hold a list or an object."),
        ('[{"id": "a"}]', ".txt", "Only .toml and .json are read."),
        ('[[task]]\nid = "a"\n', ".txt", "Only .toml and .json are read."),
    ]:
        Call(planner.read_records, text, suffix).refused(ValueError, rule)
    Call(planner.read_records, "[]", ".json").expect([], "An empty list has no tasks.")


def bad_records():
    cases = [
        ({"duration": bad}, "duration", "A duration is exactly an int (not True), and above 0.")
        for bad in [0, -1, 1.5, "2", None, 2.0, True]
    ]
    cases += [
        ({"depends": []}, "depends", "An unknown field must be refused."),
        ({"priority": "high"}, "priority", "What `schedule` refuses must be refused."),
        ({"depends_on": "tea"}, "depends_on", "What `schedule` refuses must be refused."),
        ({"depends_on": None}, "depends_on", "What `schedule` refuses must be refused."),
        ({"depends_on": ["ghost"]}, "ghost", "What `schedule` refuses must be refused."),
    ]
    for fields, cause, rule in cases:
        call = Call(planner.ordered_tasks, [{"id": "tea"}, {"id": "soup", **fields}])
        message = str(call.refused(ValueError, rule))
        rule = "The error's message must name the task and the cause."
        for word in ["soup", cause]:
            call.require(word in message, Broken(f"{rule} It lacks {word!r}.", rule))
    for records, rule in [
        ([{"id": "a", "depends_on": ["b"]}, {"id": "b", "depends_on": ["a"]}], "A cycle"),
        ([{"id": "a"}, {"id": "a"}], "An id that two tasks have"),
        ([{"duration": 2}], "A task with no id"),
        ([{"duration": 0}], "A task with no id"),
        (["a"], "A record that is not a dict"),
        ([7], "A record that is not a dict"),
        ([{"id": ["a"]}], "An id that is not a string"),
    ]:
        Call(planner.ordered_tasks, records).refused(ValueError, f"{rule} must be refused.")


def random_records():
    def check(graph):
        tasks = reversed(tasks_of(graph))
        records = [{k: v for k, v in each.items() if DEFAULTS.get(k) != v} for each in tasks]
        diagnose_order(call := Call(planner.ordered_tasks, records))
        call.kept_input()

    for_all(random_graphs(count=FEW), check)
    Call(planner.ordered_tasks, []).expect([], "No records give no tasks.")


# ---- Task 2


def diagnose_starts(call):
    call.check(rules.starts_fault(call.given(), call.result))


def diagnose_path(call):
    call.check(rules.path_fault(call.given(), call.result))


def random_paths():
    def check(tasks):
        diagnose_starts(first := Call(planner.earliest_starts, tasks))
        first.kept_input()
        diagnose_path(second := Call(planner.critical_path, tasks))
        second.kept_input()

    for_all(random_graphs(), lambda graph: check(tasks_of(graph)))
    check(CHAIN)


# ---- Task 3


def diagnose_plan(call):
    call.check(rules.plan_fault(call.given(0), call.given(1), call.result))


def random_plans():
    def check(workers, graph):
        diagnose_plan(call := Call(planner.make_plan, tasks_of(graph), workers))
        call.kept_input()

    for workers in [1, 2, 3, 50]:
        for_all([*tricky_graphs(), *random_graphs()], functools.partial(check, workers))
    # Each comes after its dependencies, which is all that the contract says of their order.
    diagnose_plan(Call(planner.make_plan, [task("c", 1), task("b", 1), task("a", 1)], 1))


def cost_of_a_plan():
    calls = []

    def plan_with(duration):
        calls.append(Call(planner.make_plan, [task("a", duration), task("b", 1, "a")], 2))

    try:
        count_steps(lambda: plan_with(10**9), budget=10 * count_steps(lambda: plan_with(3)))
    except OverBudget:
        case = f"With {10**9:,} as the duration of 'a', this took over ten times as many steps."
        rule = "The clock must jump to the next end, and not go through every moment."
        calls[0].fail(Broken(f"{case} {rule}", rule))
    diagnose_plan(calls[-1])

    def make_plan(tasks):
        return planner.make_plan(tasks, 3)

    def wide(size):
        return [task(f"t{n}", 1 + n % 5, priority=n * 37 % 101) for n in range(size)]

    def chain(size):
        return [task(f"t{n}", 2, *[f"t{n - 1}"] * bool(n)) for n in range(size)]

    def fork(size):
        return [task("first", 1), *(task(f"t{n}", 1, "first") for n in range(size))]

    def join(size):  # its dependencies end in the order in which it lists them
        names = [f"t{n}" for n in range(size)]
        return [*(task(f"t{n}", 1, priority=n) for n in range(size)), task("last", 1, *names)]

    near_linear(make_plan, wide, "tasks that are all ready at once", advice_on)
    near_linear(make_plan, chain, "one long chain", advice_on)
    near_linear(make_plan, fork, "one task that all the others wait for", advice_on)
    near_linear(make_plan, join, "one task that waits for all the others", advice_on)


def advice_on(file, line):
    code = linecache.getline(planner.__file__, line)
    if "depends_on" in code:
        return "When a task ends, subtract 1 from a count for each of its dependents, as in 03."
    if re.search(r"\b(min|max|sorted|sort)\(", code):
        return "min, max and sorting look at every item. A heap does not."
    return "Look for a collection that this line goes through, or copies, again and again."


# ---- Task 4


def diagnose_chart(call):
    call.check(rules.chart_fault(call.given(), call.result))


def random_charts():
    rng = random.Random(SEED)
    plans = [[slot("a", 1, 0, 1), slot("b", 1, 1, 2), slot("c", 1, 2, 3)]]
    plans += [[slot(f"t{n}", 1, n, n + 1) for n in range(size)] for size in [40, 41, 100]]
    for size in range(2, 2 + FEW):
        starts = sorted(rng.choices(range(200), k=size))
        plans.append(
            [slot(f"t{n}", n + 1, at, at + rng.randint(1, 90)) for n, at in enumerate(starts)]
        )
    for plan in plans:
        diagnose_chart(Call(planner.gantt, plan))

"""Tests for payload.py. They ask for nothing that README.md does not state."""

import contextlib
import copy
import functools
import operator
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import payload

from exercises._kata.graphs import Node, for_all, random_graphs, records, tricky_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, faults, rules
from exercises._kata.testing.calls import evaluate, same, shown
from exercises._kata.testing.errors import MUST_RETURN, Broken, with_clue
from scheduler import ScheduleCycleError, ScheduleInputError, parse_task

NOT_A_MAPPING = (
    "If the key 'payload' is there, its value must be a Mapping. None, 0 and [] are not."
)
CARRIED = "Each id comes with all the keys and values of its payload. An absent one is empty."
COPIED = "If the caller later changes a payload's keys, that must not show in the result."
READ_ONLY = "Setting or deleting a key of a returned payload must raise TypeError."
FROZEN = "With deep=True, every list or tuple becomes a tuple, and every set a frozenset."
TWICE = "An object may appear twice in the payloads. Only a container inside itself is refused."
BEFORE_CYCLES = "If the input has both a bad payload and a cycle, report the payload."


def carrying(source, task_id="a"):
    """A record whose payload is the given source text."""
    return faults.record(repr(task_id))[:-1] + f", 'payload': {source}}}"


def with_payloads(graph):
    """Most tasks get a payload. Complex numbers cannot be put in order."""
    tasks = records(graph)
    for number, task in enumerate(tasks):
        if number % 3 != 2:
            task["payload"] = {"of": [task["id"]], number: 1j}
    return tasks


def order_of(graph):
    return [name for name, _ in payload.schedule_with_payloads(with_payloads(graph))]


def core_saw_a_payload(error):
    return any(
        frame.f_code is parse_task.__code__ and "payload" in frame.f_locals["raw"]
        for frame, _ in traceback.walk_tb(error.__traceback__)
        if isinstance(frame.f_locals.get("raw"), Mapping)
    )


def pairs(call, why_valid=MUST_RETURN):
    """Check the result's shape. Give `why_valid` only if simpler input has been accepted."""
    if isinstance(call.error, ScheduleInputError):
        clue = "You gave the core a record with 'payload', and the core refuses a fourth field."
        call.fail(with_clue(why_valid, clue if core_saw_a_payload(call.error) else ""))
    is_pairs = isinstance(call.result, list) and all(
        isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[1], Mapping)
        for pair in call.result
    )
    call.require(
        is_pairs, "Return a list of (id, payload) tuples, where each payload is a Mapping."
    )
    return call.result


def in_order(call, graph, why_valid=MUST_RETURN):
    order = [name for name, _ in pairs(call, why_valid)]
    if broken := rules.best_choices(graph, order, rerun=order_of):
        rule, clue = getattr(broken, "rule", broken), getattr(broken, "clue", "")
        call.fail(Broken(broken, rule, clue=clue), f"the order {rules.accepted_order(graph)}")


def thawed(value):
    """The same contents in ordinary containers, whether they were frozen or not."""
    if isinstance(value, Mapping):
        return {key: thawed(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [thawed(item) for item in value]
    return set(value) if isinstance(value, frozenset) else value


def gives(call, expected, why_valid=MUST_RETURN, *, rule=CARRIED):
    """Check the shape, the ids and the contents. Any other difference breaks `rule`."""
    in_order(call, [Node(name, 0, ()) for name, _ in expected], why_valid)
    if not same(call.result, expected):
        call.fail(rule if thawed(call.result) == thawed(expected) else CARRIED, shown(expected))


def one_task(record, **options):
    """Schedule one record. Return the call, the caller's payload and the payload that came back."""
    originals = []

    @functools.wraps(payload.schedule_with_payloads)
    def schedule(tasks, **options):
        originals.append(tasks[0].get("payload"))  # now, because the answer may take it out
        return payload.schedule_with_payloads(tasks, **options)

    call = Call(schedule, Typed(f"[{record}]"), **options)
    call.require(len(pairs(call)) == 1, "Each task appears exactly once.")
    return call, originals[0], call.result[0][1]


def require_read_only(call, view):
    for write in [lambda: operator.setitem(view, "new", 1), lambda: operator.delitem(view, "n")]:
        try:
            write()
        except TypeError:
            continue
        except Exception as error:
            call.fail(Broken(f"{READ_ONLY} Yours raises {type(error).__name__}.", READ_ONLY))
        clue = "A dict can be changed, even if it is a copy. Return a read-only view of it."
        call.fail(with_clue(READ_ONLY, clue if isinstance(view, dict) else ""))


def require_unchanged(call, found, before, change):
    call.require(same(found, before), Broken(f"The caller then {change}. {COPIED}", COPIED))


def refuses_payload(call, rule):
    if isinstance(call.refused(ScheduleInputError, rule), ScheduleCycleError):
        call.fail(BEFORE_CYCLES, expected="raise ScheduleInputError, not ScheduleCycleError")


class Task1Carry(ExerciseTask):
    title = "Carry the payloads"
    points = 2

    def test_examples(self):
        for source, why_valid in [
            ("{'n': 1}", MUST_RETURN),
            ("MappingProxyType({'n': 1})", "A payload may be any Mapping."),
            ("defaultdict(int, {'n': 1})", "A payload may be any Mapping."),
        ]:
            tasks = faults.listed(faults.GOOD, carrying(source))
            call = Call(payload.schedule_with_payloads, tasks)
            gives(call, [("a", {"n": 1}), ("ok", {})], why_valid)

    def test_any_keys_and_values(self):
        source = "{'id': 'x', 'priority': None, 'payload': 0, '': ''}"
        call, _, _ = one_task(carrying(source))
        gives(call, [("a", evaluate(source))])

    def test_generated(self):
        def check(graph):
            call = Call(payload.schedule_with_payloads, with_payloads(graph))
            in_order(call, graph)
            given = {task["id"]: task.get("payload", {}) for task in with_payloads(graph)}
            call.expect([(name, given[name]) for name, _ in call.result], CARRIED)

        for_all([*tricky_graphs(), *random_graphs()], check)


class Task2Refuse(ExerciseTask):
    title = "Refuse bad input"
    points = 3

    def test_good_input(self):
        contract.accepts_good_input(payload.schedule_with_payloads, lambda r: [p[0] for p in r])
        record = carrying("{'n': 1}")
        for tasks, why_valid in [
            (f"[{record}]", MUST_RETURN),
            (f"({record},)", "The tasks may come in a list or a tuple."),
            (f"(MappingProxyType({record}),)", "A record may be any Mapping, not only a dict."),
        ]:
            gives(Call(payload.schedule_with_payloads, Typed(tasks)), [("a", {"n": 1})], why_valid)

    def test_bad_payloads(self):
        for source in ["None", "0", "''", "[]", "'text'", "[('n', 1)]", "{1}", "7"]:
            for before, after in [([], []), (faults.CYCLE, []), ([], [carrying("{}", "b")])]:
                tasks = faults.listed(*before, carrying(source), *after)
                call = Call(payload.schedule_with_payloads, tasks)
                refuses_payload(call, NOT_A_MAPPING)
                call.kept_input()

    def test_other_bad_input(self):
        contract.refuses_bad_input(payload.schedule_with_payloads)
        for record in [
            faults.record() + " | {StrSubclass('payload'): {}}",
            carrying("{}") + " | {'colour': 1}",
            f"WithListKey({carrying('{}')})",
            "{'payload': {}}",
        ]:
            call = Call(payload.schedule_with_payloads, faults.listed(record))
            rule = "A task has the core's three fields and perhaps 'payload', each named by a str."
            call.refused(ScheduleInputError, rule)

    def test_cycles(self):
        contract.reports_cycles(payload.schedule_with_payloads, with_payloads)
        contract.reports_long_cycle(payload.schedule_with_payloads)

    def test_no_side_effects(self):
        contract.leaves_no_trace(payload.schedule_with_payloads, with_payloads)
        contract.leaves_no_trace(payload.schedule_with_payloads)
        call, _, _ = one_task(f"defaultdict(dict, {faults.GOOD})")
        call.kept_input()


class Task3ReadOnly(ExerciseTask):
    title = "Make them read-only copies"
    points = 2

    def test_writes_are_refused(self):
        for record in [carrying("{'n': 1}"), carrying("{}"), faults.GOOD]:
            call, _, view = one_task(record)
            require_read_only(call, view)

    def test_a_payload_that_is_already_a_view_or_is_shared(self):
        tasks = faults.listed(
            carrying("(inner := {'n': 1})"),
            carrying("inner", "b"),
            carrying("MappingProxyType(inner)", "c"),
        )
        call = Call(payload.schedule_with_payloads, tasks)
        for _, view in pairs(call):
            require_read_only(call, view)
        expected = [(name, {"n": 1}) for name in "abc"]
        gives(call, expected)
        evaluate("inner").clear()
        require_unchanged(call, call.result, expected, "emptied `inner`")

    def test_later_changes_do_not_show(self):
        for source in ["{'n': 1}", "{}"]:
            call, original, view = one_task(carrying(source))
            before = evaluate(source)
            gives(call, [("a", before)])
            original["later"] = 2
            require_unchanged(call, view, before, "set the key 'later' in its own dict")

    def test_a_view_of_another_dict_is_copied_too(self):
        for source in ["MappingProxyType(inner := {'n': 1})", "ChainMap({}, inner := {'n': 1})"]:
            call, _, view = one_task(carrying(source))
            gives(call, [("a", {"n": 1})])
            evaluate("inner")["later"] = 2
            require_unchanged(call, view, {"n": 1}, "set inner['later']")

    def test_reading_changes_nothing(self):
        call, _, view = one_task(carrying("defaultdict(list)"))
        gives(call, [("a", {})])
        with contextlib.suppress(KeyError):
            view["absent"]
        rule = "Reading a returned payload must not change it."
        call.require(not view, Broken(f"Reading the key 'absent' added it. {rule}", rule))

    def test_values_are_shared(self):
        call, original, view = one_task(carrying("{'list': [1], 'dict': {'n': 1}}"))
        shared = all(view.get(key) is original.get(key, ...) for key in ["list", "dict"])
        rule = "Unless deep=True, a payload's values are the caller's own objects, not copies."
        call.require(thawed(view) == {"list": [1], "dict": {"n": 1}}, CARRIED)
        call.require(shared, Broken(f"{rule} Yours fail the test `is`.", rule))


class Task4Limit(ExerciseTask):
    title = "Show the limit of a shallow copy"
    points = 2

    def test_the_original_changes(self):
        call = Call(payload.nested_payload)
        call.require(isinstance(call.result, Mapping), "nested_payload() must return a Mapping.")
        rule = "nested_payload() must use plain data: dicts, lists, sets, strings and numbers."
        try:
            # A copy of our own, so that only the view leads to it.
            original = copy.deepcopy(dict(call.result))
        except TypeError:
            call.fail(rule)
        before = copy.deepcopy(original)
        call.require(original == before, rule)

        call = Call(payload.change_through, MappingProxyType(dict(original)))
        rule = "change_through(view) must change the original payload."
        if isinstance(call.error, TypeError) and "mappingproxy" in str(call.error):
            call.fail(with_clue(rule, "The view refuses writes to its keys. What else is there?"))
        call.require(call.error is None, MUST_RETURN)
        if original == before:
            is_flat = all(isinstance(value, str | int | float) for value in original.values())
            clue = "No value in your nested_payload() can be changed in place." if is_flat else ""
            call.fail(Broken(f"{rule} It is still {shown(original)}.", rule, clue=clue))


class Task5Deep(ExerciseTask):
    title = "Stretch: freeze deeply"
    points = 1

    def test_each_kind_of_container(self):
        for source, frozen in [
            ("[1]", (1,)),
            ("{1}", frozenset({1})),
            ("([1],)", ((1,),)),
            ("{'n': [1]}", {"n": (1,)}),
            ("MappingProxyType({'n': [1]})", {"n": (1,)}),
            ("ListSubclass([1])", (1,)),
            ("TupleSubclass([[1]])", ((1,),)),
            ("SetSubclass({1})", frozenset({1})),
            ("defaultdict(list, {'n': [1]})", {"n": (1,)}),
            ("ChainMap({'n': [1]})", {"n": (1,)}),
            ("[[], set()]", ((), frozenset())),
        ]:
            call, _, _ = one_task(carrying(f"{{'n': {source}}}"), deep=True)
            gives(call, [("a", {"n": frozen})], rule=FROZEN)

    def test_containers_are_frozen(self):
        source = "{'n': [1, ([2], {3})], (1, 2): MappingProxyType({'n': {'n': []}}), 's': 'ab'}"
        call, original, view = one_task(carrying(source), deep=True)
        expected = {"n": (1, ((2,), frozenset({3}))), (1, 2): {"n": {"n": ()}}, "s": "ab"}
        gives(call, [("a", expected)], rule=FROZEN)
        for mapping in [view, view[1, 2], view[1, 2]["n"]]:
            require_read_only(call, mapping)
        call.kept_input()
        original["later"] = original[1, 2]["n"]["later"] = 1
        require_unchanged(call, view, expected, "set the key 'later'")

    def test_mappings_in_a_list_are_frozen(self):
        call, _, view = one_task(carrying("{'n': [{'n': 1}, {}]}"), deep=True)
        gives(call, [("a", {"n": ({"n": 1}, {})})], rule=FROZEN)
        for mapping in view["n"]:
            require_read_only(call, mapping)

    def test_two_tasks_share_a_payload(self):
        tasks = faults.listed(carrying("(inner := {'n': [1]})", "b"), carrying("inner"))
        call = Call(payload.schedule_with_payloads, tasks, deep=True)
        gives(call, [("a", {"n": (1,)}), ("b", {"n": (1,)})], TWICE, rule=FROZEN)

    def test_other_values_stay(self):
        source = "{'a': object(), 'b': bytearray(2), 'c': range(3), 'd': None, 'e': b'x'}"
        call, original, view = one_task(carrying(source), deep=True)
        call.require(view.keys() == original.keys(), CARRIED)
        rule = "With deep=True, a value that is no mapping, list, tuple or set stays as it is."
        for key, value in original.items():
            text = f"The value of {key!r} is not the caller's own object. {rule}"
            call.require(view[key] is value, Broken(text, rule))
        call, original, view = one_task(carrying("{TupleSubclass([1]): 0}"), deep=True)
        kept = list(map(id, view)) == list(map(id, original))
        call.require(kept, "With deep=True, the keys of a mapping stay the very same objects.")

    def test_absent_and_bad_payloads(self):
        call, _, view = one_task(faults.GOOD, deep=True)
        require_read_only(call, view)
        call = Call(payload.schedule_with_payloads, faults.listed(carrying("[]")), deep=True)
        call.refused(ScheduleInputError, NOT_A_MAPPING)

    def test_shared_and_nested_values(self):
        tasks = faults.listed(carrying("{'n': [[1]] * 2, 'm': [{}] * 2}"))
        call = Call(payload.schedule_with_payloads, tasks, deep=True)
        gives(call, [("a", {"n": ((1,), (1,)), "m": ({}, {})})], TWICE, rule=FROZEN)
        call, _, _ = one_task(carrying("{'n': " + "[" * 49 + "]" * 49 + "}"), deep=True)
        expected = [("a", evaluate("{'n': " + "(" * 48 + "()" + ",)" * 48 + "}"))]
        gives(call, expected, rule=FROZEN)

    def test_a_container_inside_itself(self):
        for source in [
            "(lambda d: d.update(me=d) or d)({})",
            "(lambda inner: inner.append((inner,)) or {'n': inner})([])",
        ]:
            for before in [[], faults.CYCLE]:
                tasks = faults.listed(*before, carrying(source))
                call = Call(payload.schedule_with_payloads, tasks, deep=True)
                refuses_payload(call, "With deep=True, a container inside itself is refused.")
            one_task(carrying(source))  # a shallow copy does not look inside

"""Tests for payload.py. They ask for nothing that README.md does not state."""

import contextlib
import copy
import operator
import sys
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import payload

from exercises._kata.graphs import for_all, random_graphs, records, tricky_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, faults, rules
from exercises._kata.testing.calls import evaluate, same, shown
from exercises._kata.testing.errors import Broken, Failure, explain, with_clue
from scheduler import ScheduleCycleError, ScheduleInputError

NOT_A_MAPPING = (
    "If the key 'payload' is there, its value must be a Mapping. None, 0 and [] are not."
)
SHALLOW = with_clue(
    "The copy is shallow: its values are the caller's very own objects.",
    "Your values must be the same objects (is), not only equal ones (==). Do not use deepcopy.",
)
TWICE = "An object may appear twice in a payload. Only a container inside itself is refused."
BEFORE_CYCLES = "A bad payload is reported before a cycle, so check payloads before you schedule."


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


def pairs(call):
    is_pairs = isinstance(call.result, list) and all(
        isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[1], Mapping)
        for pair in call.result
    )
    call.require(
        is_pairs, "Return a list of (id, payload) tuples, where each payload is a Mapping."
    )
    return call.result


def one_task(record, **options):
    """Schedule one record. Return the call, the caller's payload and the payload that came back."""
    call = Call(payload.schedule_with_payloads, Typed(f"[{record}]"), **options)
    call.require(len(pairs(call)) == 1, "One task gives one pair.")
    return call, call.args[0][0].get("payload"), call.result[0][1]


def require_read_only(call, view):
    for write in [lambda: operator.setitem(view, "new", 1), lambda: operator.delitem(view, "n")]:
        try:
            write()
        except TypeError:
            continue
        except KeyError:
            pass
        rule = "Setting or deleting a key of a returned payload must raise TypeError."
        call.fail(with_clue(rule, "A copy can still be changed. Return a read-only view of it."))


class Task1Carry(ExerciseTask):
    title = "Carry the payloads"
    points = 2

    def test_examples(self):
        for source in ["{'n': 1}", "MappingProxyType({'n': 1})", "defaultdict(int, {'n': 1})"]:
            call = Call(
                payload.schedule_with_payloads, faults.listed(faults.GOOD, carrying(source))
            )
            rule = "Each id comes with its payload, which is any Mapping. An absent one is empty."
            call.not_refused(ScheduleInputError, rule)
            call.expect([("a", {"n": 1}), ("ok", {})], rule)

    def test_any_keys_and_values(self):
        source = "{'id': 'x', 'priority': None, 'payload': 0, '': ''}"
        call, _, _ = one_task(carrying(source))
        call.expect([("a", evaluate(source))], "A payload keeps all its keys and values.")

    def test_generated(self):
        def check(graph):
            call = Call(payload.schedule_with_payloads, with_payloads(graph))
            call.check(rules.best_choices(graph, [name for name, _ in pairs(call)]))
            given = {task["id"]: task.get("payload", {}) for task in with_payloads(graph)}
            for name, view in call.result:
                if not same(view, given[name]):
                    call.fail(
                        Broken(
                            f"{name!r} must come with its own payload.",
                            "Each id must come with its own payload.",
                        )
                    )

        for_all([*tricky_graphs(), *random_graphs()], check)


class Task2Refuse(ExerciseTask):
    title = "Refuse bad input"
    points = 3

    def test_good_input(self):
        contract.accepts_good_input(payload.schedule_with_payloads, lambda r: [p[0] for p in r])
        record = carrying("{'n': 1}")
        call = Call(payload.schedule_with_payloads, Typed(f"(MappingProxyType({record}),)"))
        rule = "The tasks may come in a tuple, and any Mapping is a record that can have a payload."
        call.not_refused(ScheduleInputError, rule)
        call.expect([("a", {"n": 1})], rule)

    def test_bad_payloads(self):
        for source in ["None", "0", "''", "[]", "'text'", "[('n', 1)]", "{1}", "7"]:
            for before, after in [([], []), (faults.CYCLE, []), ([], [carrying("{}", "b")])]:
                tasks = faults.listed(*before, carrying(source), *after)
                call = Call(payload.schedule_with_payloads, tasks)
                error = call.refused(ScheduleInputError, NOT_A_MAPPING)
                call.require(not isinstance(error, ScheduleCycleError), BEFORE_CYCLES)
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
        evaluate("inner").clear()
        rule = "The caller then emptied `inner`. That must not show: copy every task's payload."
        call.expect([(name, {"n": 1}) for name in "abc"], rule)

    def test_later_changes_do_not_show(self):
        for source in ["{'n': 1}", "{}"]:
            call, original, view = one_task(carrying(source))
            before = dict(original)
            original["later"] = 2
            rule = (
                "The caller then set the key 'later' in its own dict, and your result changed. "
                "A view shows every later change, so copy the payload first."
            )
            call.require(same(view, before), rule)

    def test_a_view_of_another_dict_is_copied_too(self):
        for source in ["MappingProxyType(inner := {'n': 1})", "ChainMap({}, inner := {'n': 1})"]:
            call, _, view = one_task(carrying(source))
            evaluate("inner")["later"] = 2
            rule = "The caller then set inner['later']. It must not show: copy into a plain dict."
            call.require(same(view, {"n": 1}), rule)

    def test_reading_changes_nothing(self):
        call, _, view = one_task(carrying("defaultdict(list)"))
        with contextlib.suppress(KeyError):
            view["absent"]
        call.require(not view, "Reading the key 'absent' added it. Copy into a plain dict.")

    def test_values_are_shared(self):
        call, original, view = one_task(carrying("{'list': [1], 'dict': {'n': 1}}"))
        shared = all(view.get(key) is original.get(key, ...) for key in ["list", "dict"])
        call.require(shared, SHALLOW)


class Task4Limit(ExerciseTask):
    title = "Show the limit of a shallow copy"
    points = 2

    def test_the_original_changes(self):
        call = Call(payload.nested_payload)
        call.require(isinstance(call.result, Mapping), "A payload is a Mapping.")
        # A copy of our own, so that only the view leads to it.
        original = copy.deepcopy(dict(call.result))
        before = copy.deepcopy(original)
        call.require(original == before, "Use plain data, so that equal copies can be made.")
        view = MappingProxyType(dict(original))
        try:
            payload.change_through(view)
        except TypeError as error:
            raise Failure(
                f"{explain(error)}\nThe view refuses writes to its keys. What else is there?",
                rule="The view refuses writes to its keys.",
            ) from None
        if original == before:
            raise Failure(
                f"After change_through(view), the original is still {shown(original)}.\n"
                "Change, in place, something that the copy and the original share.\n"
                "For a list, append() works in place, but + builds a new list.",
                rule="change_through must change something that the original shares.",
            )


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
            rule = (
                "Lists become tuples and sets frozensets, inside any mapping, list or tuple. "
                "That holds for subclasses, and for empty containers too."
            )
            call.expect([("a", {"n": frozen})], rule)

    def test_containers_are_frozen(self):
        source = "{'n': [1, ([2], {3})], (1, 2): MappingProxyType({'n': {'n': []}}), 's': 'ab'}"
        call, original, view = one_task(carrying(source), deep=True)
        expected = {"n": (1, ((2,), frozenset({3}))), (1, 2): {"n": {"n": ()}}, "s": "ab"}
        call.expect([("a", expected)], "Lists become tuples and sets frozensets, at every depth.")
        for mapping in [view, view[1, 2], view[1, 2]["n"]]:
            require_read_only(call, mapping)
        call.kept_input()
        original["later"] = original[1, 2]["n"]["later"] = 1
        call.require(same(view, expected), "The caller then set the key 'later'. It must not show.")

    def test_mappings_in_a_list_are_frozen(self):
        call, _, view = one_task(carrying("{'n': [{'n': 1}, {}]}"), deep=True)
        call.expect([("a", {"n": ({"n": 1}, {})})], "A list becomes a tuple of frozen items.")
        for mapping in view["n"]:
            require_read_only(call, mapping)

    def test_two_tasks_share_a_payload(self):
        tasks = faults.listed(carrying("(inner := {'n': [1]})", "b"), carrying("inner"))
        call = Call(payload.schedule_with_payloads, tasks, deep=True)
        rule = "Two tasks may have the same payload. Freeze it for both, and keep the core's order."
        call.not_refused(ScheduleInputError, rule)
        call.expect([("a", {"n": (1,)}), ("b", {"n": (1,)})], rule)

    def test_other_values_stay(self):
        source = "{'a': object(), 'b': bytearray(2), 'c': range(3), 'd': None, 'e': b'x'}"
        call, original, view = one_task(carrying(source), deep=True)
        kept = all(view.get(key, ...) is value for key, value in original.items())
        call.require(kept, "Anything but a mapping, list, tuple or set stays the very same object.")
        call, original, view = one_task(carrying("{TupleSubclass([1]): 0}"), deep=True)
        kept = list(map(id, view)) == list(map(id, original))
        call.require(kept, "Freeze only the values of a mapping. Its keys stay the same objects.")

    def test_absent_and_bad_payloads(self):
        call, _, view = one_task(faults.GOOD, deep=True)
        require_read_only(call, view)
        call = Call(payload.schedule_with_payloads, faults.listed(carrying("[]")), deep=True)
        call.refused(ScheduleInputError, "The payload itself must still be a Mapping.")

    def test_shared_and_nested_values(self):
        tasks = faults.listed(carrying("{'n': [[1]] * 2, 'm': [{}] * 2}"))
        call = Call(payload.schedule_with_payloads, tasks, deep=True)
        call.not_refused(ScheduleInputError, TWICE)
        call.expect([("a", {"n": ((1,), (1,)), "m": ({}, {})})], TWICE)
        call, _, _ = one_task(carrying("{'n': " + "[" * 49 + "]" * 49 + "}"), deep=True)
        expected = [("a", evaluate("{'n': " + "(" * 48 + "()" + ",)" * 48 + "}"))]
        call.expect(expected, "Lists become tuples and sets frozensets, at every depth.")

    def test_a_container_inside_itself(self):
        for source in [
            "(lambda d: d.update(me=d) or d)({})",
            "(lambda inner: inner.append((inner,)) or {'n': inner})([])",
        ]:
            for before in [[], faults.CYCLE]:
                tasks = faults.listed(*before, carrying(source))
                call = Call(payload.schedule_with_payloads, tasks, deep=True)
                error = call.refused(ScheduleInputError, "A payload must not contain itself.")
                call.require(not isinstance(error, ScheduleCycleError), BEFORE_CYCLES)
            one_task(carrying(source))  # a shallow copy does not look inside

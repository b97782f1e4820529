"""The generated cases for test_payload.py, and the clues that explain a failure."""

import contextlib
import copy
import functools
import operator
import traceback
from collections.abc import Mapping

import payload

from checks import payload_loops
from exercises._kata.graphs import FEW, Node, for_all, random_graphs, records, tricky_graphs
from exercises._kata.testing import Call, Typed, contract, faults, rules, watched
from exercises._kata.testing.calls import evaluate, same, shown
from exercises._kata.testing.errors import MUST_RETURN, Broken, Failure, with_clue
from exercises._kata.testing.patches import room_to_recurse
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
SHARED = "Unless deep=True, a payload's values are the caller's own objects, not copies."
ONLY_WHEN_DEEP = "You refuse this input correctly without deep=True."
INSIDE_ITSELF = "With deep=True, a container inside itself is refused."


def tasks(text, **payloads):
    """Records from text such as "b:0:a a:0". Each keyword gives one task its payload."""
    made = records(text)
    for record in made:
        if record["id"] in payloads:
            record["payload"] = payloads[record["id"]]
    return made


def carrying(source, task_id="a"):
    """A record whose payload is the given source text."""
    return faults.record(repr(task_id))[:-1] + f", 'payload': {source}}}"


def with_payloads(graph):
    """Most tasks get a payload. Complex numbers cannot be put in order."""
    given = records(graph)
    for number, task in enumerate(given):
        if number % 3 != 2:
            task["payload"] = {"of": [task["id"]], f"n{number}": 1j}
    return given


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
    has_contents(call, expected, rule)


def has_contents(call, expected, rule):
    if not same(call.result, expected):
        call.fail(rule if thawed(call.result) == thawed(expected) else CARRIED, shown(expected))


def one_task(record, **options):
    """Schedule one record. Return the call, the caller's payload and the payload that came back."""
    originals = []

    @functools.wraps(payload.schedule_with_payloads)
    def schedule(given, **options):
        originals.append(given[0].get("payload"))  # now, because the answer may take it out
        return payload.schedule_with_payloads(given, **options)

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


def passes(check, *args):
    """Ask a check of an earlier task, so that one fault does not cost a later task as well."""
    try:
        check(*args)
    except Failure:
        return False
    return True


def frozen_form(value):
    """What deep=True makes of a list, tuple or set in an example."""
    if isinstance(value, list | tuple):
        return tuple(map(frozen_form, value))
    return frozenset(value) if isinstance(value, set) else value


def diagnose(call):
    """Name the rule that the call in an example broke."""
    given = call.given()
    if not any("payload" in record for record in given) and not contract.diagnose_errors(call):
        return
    payloads = {record["id"]: record.pop("payload", {}) for record in given}
    if not all(isinstance(each, Mapping) for each in payloads.values()):
        refuses_payload(call, NOT_A_MAPPING)
        return
    graph = contract.parsed_graph(given)
    in_order(call, graph)
    expected = [(name, payloads[name]) for name in rules.accepted_order(graph)]
    if call.options.get("deep"):
        for _, each in expected:
            each.update({key: frozen_form(value) for key, value in each.items()})
    has_contents(call, expected, FROZEN if call.options.get("deep") else CARRIED)
    call.kept_input()


# Task 1


def any_keys_and_values():
    for source in ["{'id': 'x', 'priority': None, 'payload': 0, '': ''}", "{0: 'x', 1: 1j}"]:
        call, _, _ = one_task(carrying(source))
        gives(call, [("a", evaluate(source))])


def random_tasks():
    def check(graph):
        call = Call(payload.schedule_with_payloads, with_payloads(graph))
        in_order(call, graph)
        given = {task["id"]: task.get("payload", {}) for task in with_payloads(graph)}
        call.expect([(name, given[name]) for name, _ in call.result], CARRIED)

    for_all([*tricky_graphs(), *random_graphs(count=FEW)], check)


def any_mapping():
    for source in [
        "MappingProxyType({'n': 1})",
        "defaultdict(int, {'n': 1})",
        "ChainMap({'n': 1})",
    ]:
        call = Call(payload.schedule_with_payloads, faults.listed(carrying(source)))
        gives(call, [("a", {"n": 1})], "A payload may be any Mapping.")


# Task 2


def refuses(source, before=(), after=(), **options):
    """Give one task a payload that is no Mapping, with other records before and after it."""
    given = faults.listed(*before, carrying(source), *after)
    call = Call(payload.schedule_with_payloads, given, **options)
    refuses_payload(call, NOT_A_MAPPING)
    return call


def bad_payloads():
    for source in ["None", "0", "''", "[]", "'text'", "[('n', 1)]", "{1}", "7"]:
        refuses(source).kept_input()
    for source in ["None", "[('n', 1)]", "7"]:
        refuses(source, before=faults.CYCLE).kept_input()
        refuses(source, after=[carrying("{}", "b")]).kept_input()


def good_input():
    contract.accepts_good_input(payload.schedule_with_payloads, lambda r: [p[0] for p in r])
    record = carrying("{'n': 1}")
    for given, why_valid in [
        (f"[{record}]", MUST_RETURN),
        (f"({record},)", "The tasks may come in a list or a tuple."),
        (f"(MappingProxyType({record}),)", "A record may be any Mapping, not only a dict."),
    ]:
        gives(Call(payload.schedule_with_payloads, Typed(given)), [("a", {"n": 1})], why_valid)


def other_bad_input():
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


def cycles():
    contract.reports_cycles(payload.schedule_with_payloads, with_payloads)
    contract.reports_long_cycle(payload.schedule_with_payloads)


def keeps_a_plain_record():
    Call(payload.schedule_with_payloads, tasks("a:0", a={"n": 1})).kept_input()


def no_side_effects():
    contract.leaves_no_trace(payload.schedule_with_payloads, with_payloads)
    for text in ["b:0:c+a c:0 a:0", "b:0:c+a a:0:b c:0"]:
        Call(payload.schedule_with_payloads, records(text)).kept_input()
    contract.keeps_bad_input(payload.schedule_with_payloads)
    Call(payload.schedule_with_payloads, Typed(f"[defaultdict(dict, {faults.GOOD})]")).kept_input()


# Task 3


def returned_payload(original):
    """Schedule one task with this payload, and return the payload that comes back."""
    call, _, _ = one_task(carrying(repr(original)))
    gives(call, [("a", original)])  # so the example starts from a result with the right contents
    schedule = watched(payload, "schedule_with_payloads", diagnose_view)
    [(_, view)] = schedule(tasks("a:0", a=original))
    return view


def diagnose_view(call):
    """An example of task 3 has failed. If it is for neither of two rules, it is for the third."""
    [(_, view)] = call.result
    require_read_only(call, view)
    require_unchanged(call, view, call.given()[0]["payload"], "set the key 'later' in its own dict")
    call.fail(Broken(f"{SHARED} Yours fail the test `is`.", SHARED))


def writes_are_refused():
    for record in [carrying("{'n': 1}"), carrying("{}"), faults.GOOD]:
        call, _, view = one_task(record)
        require_read_only(call, view)


def empty_payload_is_copied():
    call, original, view = one_task(carrying("{}"))
    gives(call, [("a", {})])
    original["later"] = 2
    require_unchanged(call, view, {}, "set the key 'later' in its own dict")


def values_are_shared():
    call, original, view = one_task(carrying("{'list': [1], 'dict': {'n': 1}}"))
    shared = all(view.get(key) is original.get(key, ...) for key in ["list", "dict"])
    call.require(thawed(view) == {"list": [1], "dict": {"n": 1}}, CARRIED)
    call.require(shared, Broken(f"{SHARED} Yours fail the test `is`.", SHARED))


def any_mapping_is_copied():
    if passes(any_mapping):
        shared_payload_is_copied()
        view_of_another_dict_is_copied()
        reading_changes_nothing()


def shared_payload_is_copied():
    given = faults.listed(
        carrying("(inner := {'n': 1})"),
        carrying("inner", "b"),
        carrying("MappingProxyType(inner)", "c"),
    )
    call = Call(payload.schedule_with_payloads, given)
    for _, view in pairs(call):
        require_read_only(call, view)
    expected = [(name, {"n": 1}) for name in "abc"]
    gives(call, expected)
    evaluate("inner").clear()
    require_unchanged(call, call.result, expected, "emptied `inner`")


def view_of_another_dict_is_copied():
    for source in ["MappingProxyType(inner := {'n': 1})", "ChainMap({}, inner := {'n': 1})"]:
        call, _, view = one_task(carrying(source))
        gives(call, [("a", {"n": 1})])
        evaluate("inner")["later"] = 2
        require_unchanged(call, view, {"n": 1}, "set inner['later']")


def reading_changes_nothing():
    call, _, view = one_task(carrying("defaultdict(list)"))
    gives(call, [("a", {})])
    with contextlib.suppress(KeyError):
        view["absent"]
    rule = "Reading a returned payload must not change it."
    call.require(not view, Broken(f"Reading the key 'absent' added it. {rule}", rule))


# Task 4


def your_nested_payload():
    """What nested_payload() returns, as a copy of our own, so that only the view leads to it."""
    call = Call(payload.nested_payload)
    call.require(isinstance(call.result, Mapping), "nested_payload() must return a Mapping.")
    rule = "nested_payload() must use plain data: dicts, lists, sets, strings and numbers."
    try:
        original = copy.deepcopy(dict(call.result))
    except TypeError:
        call.fail(rule)
    call.require(original == copy.deepcopy(original), rule)
    return original


def diagnose_change(call):
    rule = "change_through(view) must change the original payload."
    if isinstance(call.error, TypeError) and "mappingproxy" in str(call.error):
        call.fail(with_clue(rule, "The view refuses writes to its keys. What else is there?"))
    call.require(call.error is None, MUST_RETURN)
    original = dict(call.args[0])
    is_flat = all(isinstance(value, str | int | float) for value in original.values())
    clue = "No value in your nested_payload() can be changed in place." if is_flat else ""
    call.fail(Broken(f"{rule} It is still {shown(original)}.", rule, clue=clue))


# Task 5


def each_kind_of_container():
    for source, frozen in [
        ("{'n': [1]}", {"n": (1,)}),
        ("[[], set()]", ((), frozenset())),
        ("MappingProxyType({'n': [1]})", {"n": (1,)}),
        ("ListSubclass([1])", (1,)),
        ("TupleSubclass([[1]])", ((1,),)),
        ("SetSubclass({1})", frozenset({1})),
        ("defaultdict(list, {'n': [1]})", {"n": (1,)}),
        ("ChainMap({'n': [1]})", {"n": (1,)}),
    ]:
        call, _, _ = one_task(carrying(f"{{'n': {source}}}"), deep=True)
        gives(call, [("a", {"n": frozen})], rule=FROZEN)


def mappings_in_a_list():
    call, _, view = one_task(carrying("{'n': [{'n': 1}, {}]}"), deep=True)
    gives(call, [("a", {"n": ({"n": 1}, {})})], rule=FROZEN)
    for mapping in view["n"]:
        require_read_only(call, mapping)


def mappings_in_mappings():
    source = "{'n': [1, ([2], {3})], (1, 2): MappingProxyType({'n': {'n': []}}), 's': 'ab'}"
    call, original, view = one_task(carrying(source), deep=True)
    expected = {"n": (1, ((2,), frozenset({3}))), (1, 2): {"n": {"n": ()}}, "s": "ab"}
    gives(call, [("a", expected)], rule=FROZEN)
    for mapping in [view, view[1, 2], view[1, 2]["n"]]:
        require_read_only(call, mapping)
    if shown(original) != shown(evaluate(source)) or passes(keeps_a_plain_record):
        call.kept_input()
    original["later"] = original[1, 2]["n"]["later"] = 1
    require_unchanged(call, view, expected, "set the key 'later'")


def other_values_stay():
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


def absent_and_bad_payloads():
    call, _, view = one_task(faults.GOOD, deep=True)
    require_read_only(call, view)
    if passes(refuses, "[]"):
        refuses("[]", deep=True)


def bad_records_when_deep():
    for given, fault in faults.FOR_A_SCHEDULER:
        call = Call(payload.schedule_with_payloads, given, deep=True)
        if not isinstance(call.error, ScheduleInputError):
            shallow = Call(payload.schedule_with_payloads, given)
            if isinstance(shallow.error, ScheduleInputError):  # otherwise task 2 has failed for it
                call = Call(payload.schedule_with_payloads, given, deep=True)
                call.refused(ScheduleInputError, with_clue(fault.rule, ONLY_WHEN_DEEP))


def two_tasks_share_a_payload():
    given = faults.listed(carrying("(inner := {'n': [1]})", "b"), carrying("inner"))
    call = Call(payload.schedule_with_payloads, given, deep=True)
    gives(call, [("a", {"n": (1,)}), ("b", {"n": (1,)})], TWICE, rule=FROZEN)


def shared_and_nested_values():
    given = faults.listed(carrying("{'n': [[1]] * 2, 'm': [{}] * 2}"))
    call = Call(payload.schedule_with_payloads, given, deep=True)
    gives(call, [("a", {"n": ((1,), (1,)), "m": ({}, {})})], TWICE, rule=FROZEN)
    call, _, _ = one_task(carrying("{'n': " + "[" * 49 + "]" * 49 + "}"), deep=True)
    expected = [("a", evaluate("{'n': " + "(" * 48 + "()" + ",)" * 48 + "}"))]
    gives(call, expected, rule=FROZEN)


def refuses_loop(loop, before=()):
    given = faults.listed(*before, carrying(loop.source))
    # An answer may recurse until Python stops it, which takes less time under a low limit.
    with room_to_recurse(60):
        call = Call(payload.schedule_with_payloads, given, deep=True)
    if type(call.error) is not ScheduleInputError:  # judge it under the usual limit
        call = Call(payload.schedule_with_payloads, given, deep=True)
        refuses_payload(call, Broken(f"{INSIDE_ITSELF} Here, {loop.evidence}.", INSIDE_ITSELF))


def containers_inside_themselves():
    for loop in payload_loops.SIMPLEST:
        refuses_loop(loop)
        one_task(carrying(loop.source))  # a shallow copy does not look inside
        if passes(refuses, "None", faults.CYCLE):
            refuses_loop(loop, before=faults.CYCLE)
    for loop in payload_loops.generated():
        refuses_loop(loop)

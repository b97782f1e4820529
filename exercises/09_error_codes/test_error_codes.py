"""Tests for error_codes.py. They ask for nothing that README.md does not state."""

import copy
import pickle
import random
import re
import sys
from enum import StrEnum
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import error_codes

from exercises._kata.graphs import SEED, failure_of, for_all, graph_of, random_graphs, records
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, faults, rules
from exercises._kata.testing.errors import (
    Broken,
    Cause,
    Failure,
    cause_of,
    explain,
    report,
    with_clue,
)
from exercises._kata.testing.faults import GOOD, listed, record
from scheduler import ScheduleCycleError, ScheduleInputError

SHAPE = ["invalid_collection", "invalid_task", "missing_field", "unknown_field"]
VALUES = ["invalid_id", "invalid_priority", "invalid_dependencies"]
VALUES += ["duplicate_dependency", "self_dependency"]
GRAPH = ["duplicate_id", "unknown_dependency", "cycle"]

# When each code is due. A failure's rule is made from this.
WHEN = {
    "invalid_collection": "the tasks are not exactly a list or a tuple",
    "invalid_task": "a task is not a Mapping",
    "missing_field": "a task lacks one of the three fields, even if it has another key",
    "unknown_field": "a task has the three fields, and another key of any type",
    "invalid_id": "a task's id is not a valid id",
    "invalid_priority": "a priority is not exactly an int",
    "invalid_dependencies": "depends_on is not a list of valid ids",
    "duplicate_dependency": "depends_on repeats an id",
    "self_dependency": "depends_on holds the task's own id",
    "duplicate_id": "any earlier task has the same id",
    "unknown_dependency": "any id in depends_on is not exactly the id of a task",
    "cycle": "some tasks can never become ready",
}
KEEPS_CODE = "The `code` of a CodedError is the member of ErrorCode that it was given."
KEEPS_MESSAGE = "str() of a CodedError is the message that it was given."
EXTRA = " | {'colour': 1}"  # gives a record an unknown field
# Faults whose two halves are far apart, or that are not in the last task.
MORE_FAULTS = [
    ("a:0 b:0 c:0 a:1", "duplicate_id"),
    ("a:0:ghost+b b:0", "unknown_dependency"),
    ("a:0 b:0:A", "unknown_dependency"),
    ("a:0:b b:0:c c:0:a d:0", "cycle"),
]


def needing(depends_on):
    return record("'a'", "0", depends_on)


def reworded(error, *args):
    """Stands in for the constructor of the core's error."""
    ValueError.__init__(error, *(["bad input"] if type(error) is ScheduleInputError else args))


def new_error(code):
    """A CodedError, and the source text that makes it."""
    text = f"CodedError(ErrorCode.{code.name}, 'some words')"
    try:
        return error_codes.CodedError(code, "some words"), text
    except NotImplementedError:
        raise
    except Exception as cause:
        rule = "CodedError(code, message) makes an error from a code and a message."
        raise report([text, f"raised:   {explain(cause)}"], rule, cause=cause_of(cause)) from None


def message_of(error):
    try:
        return str(error)
    except Exception as cause:
        lines = [f"str() of your CodedError raised {explain(cause)}"]
        raise report(lines, KEEPS_MESSAGE, cause=cause_of(cause)) from None


def has_code(tasks, code, rule="", detail=""):
    """Without a `rule`, the input has only the fault that the code stands for."""
    rule = rule or f"Raise a CodedError with the code {code} if {WHEN[code]}."
    text = f"{rule} {detail}".strip()
    call = Call(error_codes.schedule_with_codes, tasks)
    clue = ""
    if type(call.error) in (ScheduleInputError, ScheduleCycleError):
        clue = "This is the core's own error, which has no code. Your checks let the fault through."
    if type(call.error) is ScheduleCycleError and code == "cycle":
        clue = "This is the core's own error, which has no code. Catch it, and raise yours."
    error = call.refused(error_codes.CodedError, Broken(text, rule, clue=clue))
    call.require(hasattr(error, "code"), KEEPS_CODE)
    if error.code != code:
        call.fail(Broken(text, rule), expected=f"the code {code}, but yours is {error.code}")
    call.require(isinstance(error.code, error_codes.ErrorCode), KEEPS_CODE)
    words = re.findall(r"[^\W_]+", message_of(error).lower())
    call.require(
        words not in ([], code.split("_")),
        "An error's message must say what is wrong, and not only repeat the code.",
    )

    ScheduleInputError.__init__ = reworded
    try:
        changed = code_for(tasks)
    finally:
        del ScheduleInputError.__init__
    if changed != code:
        text = f"The same call, made again, does not give {code}. {contract.NO_STATE}"
        call.require(code_for(tasks) == code, Broken(text, contract.NO_STATE))
        rule = "Find the fault in the input, and not in the text of the core's error message."
        text = f"When the test rewords the core's messages, this call no longer gives {code}."
        call.fail(Broken(f"{text} {rule}", rule))


def code_for(tasks):
    return getattr(Call(error_codes.schedule_with_codes, tasks).error, "code", None)


def has_first_code(tasks, alone, code, rule):
    """`tasks` has several faults. `alone` is the same input with only the first of them."""
    if failure := failure_of(lambda tasks: has_code(tasks, code, rule), tasks):
        has_code(alone, code)  # if this fails too, the order of the checks is not to blame
        has_code(tasks, code, rule)  # last, so that what the answer printed belongs to it
        raise failure


def raises_codes(codes):
    cases = [(tasks, fault.code, fault.rule) for tasks, fault in faults.whole_inputs()]
    cases += [(listed(graph_of(text)), code, "") for text, code in MORE_FAULTS]
    cases = [(tasks, code, detail) for tasks, code, detail in cases if code in codes]
    for tasks, code, detail in cases:
        has_code(tasks, code, detail=detail)
    # Any int is a valid priority, so a message that shows a whole task can crash too.
    for tasks, code, detail in cases:
        huge = tasks.replace("'priority': 0", "'priority': 10**5000")
        if huge != tasks:
            survives_huge_priority(Typed(huge))
            has_code(Typed(huge), code, detail=detail)


def survives_huge_priority(tasks):
    """The same input with small priorities has passed, so their size is to blame."""
    call = Call(error_codes.schedule_with_codes, tasks)
    if type(call.error) is ValueError:
        rule = "Building a message must never crash, even if a valid priority is too long to show."
        clue = "The same call works with small priorities. Show a task's id, not the whole task."
        call.fail(with_clue(rule, clue), expected="raise CodedError")


def order_of(graph):
    return error_codes.schedule_with_codes(records(graph))


def orders_correctly(graph):
    call = Call(error_codes.schedule_with_codes, records(graph))
    call.check(rules.best_choices(graph, call.result, rerun=order_of))


class Task1Definitions(ExerciseTask):
    title = "Define the codes and the error"
    points = 2

    def setUp(self):
        if not list(error_codes.ErrorCode):
            raise Failure("not started (error_codes.py, ErrorCode)", cause=Cause.NOT_STARTED)

    def test_the_codes(self):
        if not issubclass(error_codes.ErrorCode, StrEnum):
            rule = "ErrorCode must be a StrEnum, as in the starter."
            raise Failure(rule, rule=rule)
        found = {(name, code.value) for name, code in error_codes.ErrorCode.__members__.items()}
        wanted = {(code.upper(), code) for code in SHAPE + VALUES + GRAPH}
        for name, value in sorted(wanted - found):
            raise Failure(
                f"ErrorCode needs a member {name}, whose value is {value!r}.",
                rule="ErrorCode has every code in the README's table.",
            )
        for name, _ in sorted(found - wanted):
            raise Failure(
                f"ErrorCode.{name} is not in the README's table.",
                rule="ErrorCode has only the codes in the README's table.",
            )

    def test_the_error(self):
        if not issubclass(error_codes.CodedError, ScheduleInputError):
            rule = "CodedError must be a subclass of the core's ScheduleInputError."
            raise Failure(rule, rule=rule)
        for code in error_codes.ErrorCode:
            error, text = new_error(code)
            if getattr(error, "code", None) is not code:
                found = repr(error.code) if hasattr(error, "code") else "missing"
                raise report([f"{text}.code is {found}", f"expected: {code!r}"], KEEPS_CODE)
            if (found := message_of(error)) != "some words":
                clue = ""
                if len(error.args) > 1 and found == str(error.args):
                    clue = "str() shows all of an exception's `args`, unless you define __str__."
                lines = [f"str({text}) is {found!r}", "expected: 'some words'"]
                raise report(lines, with_clue(KEEPS_MESSAGE, clue))

    def test_copies(self):
        rule = "A copy of a CodedError, made by copy or pickle, has the same code and message."
        for code in error_codes.ErrorCode:
            error, text = new_error(code)
            clue = ""
            if error.args != (code, "some words") and "__reduce__" not in vars(type(error)):
                clue = (
                    "An exception is copied by calling its class with its `args`, which are the "
                    f"values that you pass to super().__init__. Yours are {error.args!r}."
                )
            for form, remake in [
                ("copy.copy({})", copy.copy),
                ("copy.deepcopy({})", copy.deepcopy),
                ("pickle.loads(pickle.dumps({}))", lambda error: pickle.loads(pickle.dumps(error))),
            ]:
                try:
                    made = remake(error)
                except Exception as cause:
                    lines = [form.format(text), f"raised:   {explain(cause)}"]
                    raise report(lines, with_clue(rule, clue), cause=cause_of(cause)) from None
                found, message = getattr(made, "code", None), message_of(made)
                if found is not code or message != "some words":
                    lines = [form.format(text), f"has the code {found!r} and the str() {message!r}"]
                    raise report(lines, with_clue(rule, clue))


class Task2Shape(ExerciseTask):
    title = "Check the shape"
    points = 2

    def test_good_input(self):
        for_all(random_graphs(count=30), orders_correctly)
        contract.accepts_good_input(error_codes.schedule_with_codes)

    def test_faults(self):
        raises_codes(SHAPE)
        contract.leaves_iterator(error_codes.schedule_with_codes)


class Task3Values(ExerciseTask):
    title = "Check the values"
    points = 2

    def test_good_input(self):
        contract.accepts_good_input(error_codes.schedule_with_codes)

    def test_faults(self):
        raises_codes(VALUES)


class Task4Graph(ExerciseTask):
    title = "Check the whole graph"
    points = 2

    def test_good_input(self):
        alike = graph_of("a:1 A:0:a aa:0:a+A")  # three different ids
        for_all([alike, *random_graphs(count=10)], orders_correctly)

    def test_faults(self):
        raises_codes(GRAPH)

    def test_cycles(self):
        def check(graph):
            if rules.stuck(graph):
                has_code(records(graph), "cycle")

        for_all(random_graphs(cycles=True, count=15), check)

    def test_no_side_effects(self):
        contract.leaves_no_trace(error_codes.schedule_with_codes)


class Task5FirstFault(ExerciseTask):
    title = "Report the first fault"
    points = 2

    def test_good_input(self):
        for_all(random_graphs(count=5), orders_correctly)

    def test_within_a_task(self):
        rule = "If one task has several faults, report the one that is highest in the table."
        for source, alone, code in [
            ("{'id': 'a', 'priority': 0, 7: []}", "{'id': 'a', 'priority': 0}", "missing_field"),
            (record("None") + EXTRA, record() + EXTRA, "unknown_field"),
            (record("None", "None", "None"), record("None"), "invalid_id"),
            (record("'a'", "None", "None"), record("'a'", "None"), "invalid_priority"),
            (needing("['ok', 'ok', None]"), needing("['ok', None]"), "invalid_dependencies"),
            (needing("['a', None]"), needing("['ok', None]"), "invalid_dependencies"),
            (needing("['a', 'ok', 'ok']"), needing("['ok', 'ok']"), "duplicate_dependency"),
            # These repeat the id 'ok' as well.
            (record("'ok'") + EXTRA, record() + EXTRA, "unknown_field"),
            (record("'ok'", "None"), record("'a'", "None"), "invalid_priority"),
            (record("'ok'", "0", "None"), needing("None"), "invalid_dependencies"),
            (record("'ok'", "0", "['b', 'b']"), needing("['ok', 'ok']"), "duplicate_dependency"),
            (record("'ok'", "0", "['ok']"), needing("['a']"), "self_dependency"),
            (record("'ok'", "0", "['ghost']"), GOOD, "duplicate_id"),
        ]:
            has_first_code(listed(GOOD, source), listed(GOOD, alone), code, rule)
        has_code(listed(GOOD, "WithListKey({'id': 'a'})"), "missing_field")
        rule = "Check the collection before the tasks in it."
        has_first_code(Typed("{None}"), Typed("set()"), "invalid_collection", rule)

    def test_across_tasks(self):
        rng = random.Random(SEED)
        unknown, mended = record("'early'", depends_on="['ghost']"), record("'early'")
        for first in [*faults.RECORDS, faults.RELATIONS[0]]:
            rule = "Finish checking one task before you start the next."
            alone = listed(GOOD, first.source, mended)
            for other in [rng.choice(faults.RECORDS).source, "None"]:
                has_first_code(listed(GOOD, first.source, other), alone, first.code, rule)
            rule = "Look for unknown dependencies only after every task has been checked."
            alone = listed(GOOD, mended, first.source)
            has_first_code(listed(GOOD, unknown, first.source), alone, first.code, rule)
        rule = "Report a cycle only if the input has no other fault."
        no_cycle = [record("'p'"), faults.CYCLE[1]]
        for before, after, code in [
            ([], [unknown], "unknown_dependency"),
            ([unknown], [], "unknown_dependency"),
            ([], [GOOD, GOOD], "duplicate_id"),
        ]:
            alone = listed(*before, *no_cycle, *after)
            has_first_code(listed(*before, *faults.CYCLE, *after), alone, code, rule)

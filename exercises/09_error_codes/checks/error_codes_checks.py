"""The generated cases for test_error_codes.py, and the clues that explain a failure."""

import contextlib
import copy
import functools
import pickle
import random
import re
from enum import StrEnum

import error_codes

from exercises._kata.graphs import (
    FEW,
    SEED,
    failure_of,
    for_all,
    graph_of,
    random_graphs,
    records,
    tricky_graphs,
)
from exercises._kata.testing import Call, Typed, contract, faults, rules
from exercises._kata.testing.calls import shown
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
from exercises._kata.testing.growth import probe
from exercises._kata.testing.oddities import comments_on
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
NEEDS_TASK_1 = "This task needs that part of task 1 first."
KEEPS_CODE = "The `code` of a CodedError is the member of ErrorCode that it was given."
KEEPS_MESSAGE = "str() of a CodedError is the message that it was given."
KEEPS_BOTH = "A copy of a CodedError, made by copy or pickle, has the same code and message."
WITHIN_A_TASK = "If one task has several faults, report the one that is highest in the table."
TASK_BY_TASK = "Finish checking one task before you start the next."
UNKNOWN_LATER = "Look for unknown dependencies only after every task has been checked."
CYCLE_LAST = "Report a cycle only if the input has no other fault."
COPIERS = {
    "copy.copy({})": copy.copy,
    "copy.deepcopy({})": copy.deepcopy,
    "pickle.loads(pickle.dumps({}))": lambda error: pickle.loads(pickle.dumps(error)),
}
ALIKE = graph_of("a:1 A:0:a aa:0:a+A")  # three different ids
EXTRA = " | {'colour': 1}"  # gives a record an unknown field
# Faults whose two halves are far apart, or that are not in the last task.
MORE_FAULTS = [
    ("a:0 b:0 c:0 a:1", "duplicate_id"),
    ("a:0:ghost+b b:0", "unknown_dependency"),
    ("a:0 b:0:A", "unknown_dependency"),
    ("a:0:b b:0:c c:0:a d:0", "cycle"),
]
# The bad input of the examples that call schedule_with_codes themselves, for `diagnose`.
ONE_FAULT = {
    "invalid_collection": None,
    "invalid_id": [{"id": 7, "priority": 0, "depends_on": []}],
    "duplicate_id": records("a:0 a:1"),
}
BAD_ID_AND_PRIORITY = [{"id": 7, "priority": "high", "depends_on": []}]


def needing(depends_on):
    return record("'a'", "0", depends_on)


def reworded(error, *args):
    """Stands in for the constructor of the core's error."""
    ValueError.__init__(error, *(["bad input"] if type(error) is ScheduleInputError else args))


# Task 1: the two classes.


def require_started():
    if not list(error_codes.ErrorCode):
        raise Failure("not started (error_codes.py, ErrorCode)", cause=Cause.NOT_STARTED)


def has_the_codes():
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


def diagnose_codes(call):
    """A call of the class ErrorCode goes wrong only if the class has the wrong members."""
    has_the_codes()


def is_an_input_error():
    if not issubclass(error_codes.CodedError, ScheduleInputError):
        rule = "CodedError must be a subclass of the core's ScheduleInputError."
        raise Failure(rule, rule=rule)


def code_and_message(error):
    """None if either cannot be read. The example then fails, and diagnose_error says why."""
    with contextlib.suppress(Exception):
        return error.code, str(error)
    return None


def copy_of(error):
    with contextlib.suppress(Exception):
        return copy.copy(error)
    return None


def diagnose_error(call):
    """Judge a call of the class CodedError."""
    code, message = call.args
    call.text = f"CodedError(ErrorCode.{code.name}, {message!r})"  # a member's repr is not Python
    rule = "CodedError(code, message) makes an error from a code and a message."
    call.require(call.error is None, rule)
    try:
        keeps_its_values(call.result, call.text, code, message)
        survives_copying(call.result, call.text, code, message)
    except Failure as failure:
        failure.call_number, failure.example = call.number, call.text  # for `replay`
        raise


def keeps_its_values(error, text, code, message):
    if code_of(error) is not code:
        found = repr(error.code) if hasattr(error, "code") else "missing"
        raise report([f"{text}.code is {found}", f"expected: {code!r}"], KEEPS_CODE)
    if (found := message_of(error)) != message:
        clue = ""
        if len(error.args) > 1 and found == str(error.args):
            clue = "str() shows all of an exception's `args`, unless you define __str__."
        lines = [f"str({text}) is {found!r}", f"expected: {message!r}"]
        raise report(lines, with_clue(KEEPS_MESSAGE, clue))


def survives_copying(error, text, code, message):
    clue = ""
    if error.args != (code, message) and "__reduce__" not in vars(type(error)):
        clue = (
            "An exception is copied by calling its class with its `args`, which are the "
            f"values that you pass to super().__init__. Yours are {error.args!r}."
        )
    rule = with_clue(KEEPS_BOTH, clue)
    for form, remake in COPIERS.items():
        try:
            made = remake(error)
        except Exception as cause:
            lines = [form.format(text), f"raised:   {explain(cause)}"]
            raise report(lines, rule, cause=cause_of(cause)) from None
        found, words = code_of(made), message_of(made)
        if found is not code or words != message:
            lines = [form.format(text), f"has the code {found!r} and the str() {words!r}"]
            raise report(lines, rule)


def every_code_and_every_copy():
    for code in error_codes.ErrorCode:
        diagnose_error(Call(error_codes.CodedError, code, "some words"))


def message_of(error):
    try:
        return str(error)
    except Exception as cause:
        lines = [f"str() of your CodedError raised {explain(cause)}"]
        raise report(lines, KEEPS_MESSAGE, cause=cause_of(cause)) from None


# Tasks 2 to 4: input with one fault.


def code_of(error):
    """None if it has no code. The example then fails, and `diagnose` says why."""
    return getattr(error, "code", None)


def assert_code(tasks, code, rule="", detail=""):
    """Without a `rule`, the input has only the fault that the code stands for."""
    judge_code(Call(error_codes.schedule_with_codes, tasks), tasks, code, rule, detail)


def judge_code(call, tasks, code, rule="", detail=""):
    rule = rule or f"Raise a CodedError with the code {code} if {WHEN[code]}."
    text = f"{rule} {detail}".strip()
    clue = clue_from_task_1(call.error, code) or clue_from_the_core(call.error, code)
    broken = Broken(text, rule, clue=clue)
    error = call.refused(error_codes.CodedError, broken)
    missing = f"Your error has no attribute `code`. {NEEDS_TASK_1}"
    call.require(hasattr(error, "code"), with_clue(KEEPS_CODE, missing))
    if error.code != code:
        call.fail(broken, expected=f"the code {code}, but yours is {error.code}")
    # If the class loses the member that it is given, task 1 fails for that.
    if not isinstance(error.code, error_codes.ErrorCode) and not class_loses(code):
        rule = "Give CodedError a member of ErrorCode as its code."
        found = f"Your code is the {type(error.code).__name__} {shown(error.code)}."
        call.fail(Broken(f"{rule} {found}", rule), expected=f"the code ErrorCode.{code.upper()}")
    try:
        says_more_than_the_code(call, code)
    except Failure:
        if not class_loses_message(code):  # if it does, task 1 fails for that too
            raise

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


def says_more_than_the_code(call, code):
    words = re.findall(r"[^\W_]+", message_of(call.error).lower())
    call.require(
        words not in ([], code.split("_")),
        "An error's message must say what is wrong, and not only repeat the code.",
    )


def member_for(code):
    return getattr(error_codes.ErrorCode, code.upper(), None)


def sample_error(code):
    """An error that is made as in task 1, or None if the class cannot make one."""
    return probe(error_codes.CodedError, member_for(code), "some words")


def class_loses(code):
    return code_of(sample_error(code)) is not member_for(code)


def class_loses_message(code):
    return "some words" not in (probe(str, sample_error(code)) or "")


def clue_from_task_1(error, code):
    """Say so if a fault in one of the two classes is what went wrong."""
    member = member_for(code)
    if error is None or member is None:
        return ""
    if code_of(error) is member and member != code:
        return f"You chose the right member, but its value must be {code!r}. {NEEDS_TASK_1}"
    is_a_crash = not isinstance(error, ScheduleInputError | error_codes.CodedError)
    if is_a_crash and sample_error(code) is None:
        return f"CodedError(code, message) itself raises an exception. {NEEDS_TASK_1}"
    return ""


def clue_from_the_core(error, code):
    """What became of the core's error, if the answer let the core raise one."""
    if type(error) is ScheduleCycleError and code == "cycle":
        return "This is the core's own error, which has no code. Catch it, and raise yours."
    if type(error) in (ScheduleInputError, ScheduleCycleError):
        return "This is the core's own error, which has no code. Your checks let the fault through."
    if not isinstance(error, error_codes.CodedError):
        return ""
    caught = error.__context__
    if type(caught) is ScheduleCycleError and code == "cycle":
        return (
            "You caught the core's ScheduleCycleError, and raised this in its place. Python uses "
            "the first `except` that fits, and `except ScheduleInputError` fits a cycle error too, "
            "because that is a subclass."
        )
    if type(caught) is ScheduleInputError:
        return (
            f"You raised this in place of the core's ScheduleInputError, which says: {caught}. "
            "The core raises that one class for many faults, so find this fault yourself first."
        )
    return ""


def code_for(tasks):
    return code_of(Call(error_codes.schedule_with_codes, tasks).error)


def cases_for(codes):
    """(input, code, the rule that it breaks), with the plain inputs first."""
    cases = [(tasks, fault.code, fault.rule) for tasks, fault in faults.whole_inputs()]
    cases += [(listed(graph_of(text)), code, "") for text, code in MORE_FAULTS]
    cases = [(tasks, code, detail) for tasks, code, detail in cases if code in codes]
    return sorted(cases, key=lambda case: bool(comments_on(case[0])))


def raises_codes(codes):
    cases = cases_for(codes)
    for tasks, code, detail in cases:
        assert_code(tasks, code, detail=detail)
    # Any int is a valid priority, so a message that shows a whole task can crash too.
    for tasks, code, detail in cases:
        huge = tasks.replace("'priority': 0", "'priority': 10**5000")
        if huge != tasks:
            survives_huge_priority(Typed(huge))
            assert_code(Typed(huge), code, detail=detail)


def survives_huge_priority(tasks):
    """The same input with small priorities has passed, so their size is to blame."""
    call = Call(error_codes.schedule_with_codes, tasks)
    if type(call.error) is ValueError:
        rule = "Building a message must never crash, even if a valid priority is too long to show."
        clue = "The same call works with small priorities. Show a task's id, not the whole task."
        call.fail(with_clue(rule, clue), expected="raise CodedError")


def order_of(graph):
    return error_codes.schedule_with_codes(records(graph))


def diagnose(call):
    """Judge the call of an example."""
    tasks = call.given()
    for code, example in ONE_FAULT.items():
        if tasks == example:
            judge_code(call, tasks, code)
            return
    if tasks == BAD_ID_AND_PRIORITY:
        assert_first_code(tasks, "invalid_id", WITHIN_A_TASK)
    else:
        judge_order(call)


def judge_order(call):
    graph = contract.parsed_graph(call.given())
    call.check(rules.best_choices(graph, call.result, rerun=order_of))


def orders_correctly(graph):
    judge_order(Call(error_codes.schedule_with_codes, records(graph)))


def orders_good_input():
    for_all([ALIKE, *tricky_graphs(), *random_graphs()], orders_correctly)
    contract.accepts_good_input(error_codes.schedule_with_codes)


def accepts(tasks):
    """Valid input gives a list of ids. Task 2 judges their order."""
    call = Call(error_codes.schedule_with_codes, tasks)
    call.require(rules.is_ids(call.result), "The order must be a list of task ids.")


def accepts_unusual_values():
    accepts(records("a:0 b:-1:a"))
    accepts(listed(record("'é 1'", "10**400"), record("'b'", "-10**30", "ListSubclass(['é 1'])")))


def accepts_valid_graphs():
    for_all([ALIKE, *random_graphs(count=FEW)], lambda graph: accepts(records(graph)))


def random_cycles():
    def check(graph):
        if rules.stuck(graph):
            assert_code(records(graph), "cycle")

    for_all(random_graphs(cycles=True), check)


# Task 5: input with several faults.


def assert_first_code(tasks, code, rule):
    """An example of task 5. It needs only the plainest form of the fault to have its code."""
    if code_for(tasks) != code:
        alone, _, detail = cases_for([code])[0]
        if code_for(alone) != code:
            needs_code(alone, code, detail)
        assert_code(tasks, code, rule)


def needs_code(alone, code, detail=""):
    if failure := failure_of(lambda tasks: assert_code(tasks, code, detail=detail), alone):
        task = 2 if code in SHAPE else 3 if code in VALUES else 4
        raise failure.with_note(f"\nnote:     Task 5 needs this code, from task {task}, first.")


@functools.cache
def fails_an_earlier_task(code):
    return failure_of(raises_codes, [code]) is not None


def has_first_code(tasks, alone, code, rule):
    """`tasks` has several faults. `alone` is the same input with only the first of them."""
    if failure := failure_of(lambda tasks: assert_code(tasks, code, rule), tasks):
        # If this fails too, the order of the checks is not to blame.
        if failure_of(lambda tasks: assert_code(tasks, code), alone):
            if fails_an_earlier_task(code):
                return
            assert_code(alone, code)
        assert_code(tasks, code, rule)  # last, so that what the answer printed belongs to it
        raise failure


def several_faults_in_one_task():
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
        has_first_code(listed(GOOD, source), listed(GOOD, alone), code, WITHIN_A_TASK)
    rule = "Check the collection before the tasks in it."
    has_first_code(Typed("{None}"), Typed("set()"), "invalid_collection", rule)
    odd, alone = "WithListKey({'id': 'a'})", f"WithListKey({record()})"
    if not failure_of(lambda tasks: assert_code(tasks, "unknown_field"), listed(GOOD, alone)):
        assert_code(listed(GOOD, odd), "missing_field")  # if not, task 2 fails for that key


def faults_in_several_tasks():
    rng = random.Random(SEED)
    unknown, mended = record("'early'", depends_on="['ghost']"), record("'early'")
    firsts = [faults.RELATIONS[0], *faults.RECORDS]
    for first in sorted(firsts, key=lambda fault: bool(comments_on(fault.source))):
        alone = listed(GOOD, first.source, mended)
        for other in ["None", rng.choice(faults.RECORDS).source]:
            has_first_code(listed(GOOD, first.source, other), alone, first.code, TASK_BY_TASK)
        alone = listed(GOOD, mended, first.source)
        has_first_code(listed(GOOD, unknown, first.source), alone, first.code, UNKNOWN_LATER)
    no_cycle = [record("'p'"), faults.CYCLE[1]]
    for before, after, code in [
        ([], [unknown], "unknown_dependency"),
        ([unknown], [], "unknown_dependency"),
        ([], [GOOD, GOOD], "duplicate_id"),
    ]:
        alone = listed(*before, *no_cycle, *after)
        has_first_code(listed(*before, *faults.CYCLE, *after), alone, code, CYCLE_LAST)

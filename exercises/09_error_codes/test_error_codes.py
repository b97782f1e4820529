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

from exercises._kata.graphs import SEED, for_all, graph_of, random_graphs, records
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, faults, rules
from exercises._kata.testing.errors import Broken, Cause, Failure, cause_of, explain, with_clue
from exercises._kata.testing.faults import GOOD, listed, record
from scheduler import ScheduleInputError

SHAPE = ["invalid_collection", "invalid_task", "missing_field", "unknown_field"]
VALUES = ["invalid_id", "invalid_priority", "invalid_dependencies"]
VALUES += ["duplicate_dependency", "self_dependency"]
GRAPH = ["duplicate_id", "unknown_dependency", "cycle"]

# Faults whose two halves are far apart, or that are not in the last task.
MORE_FAULTS = [
    ("a:0 b:0 c:0 a:1", "duplicate_id", "No two tasks may share an id, however far apart."),
    ("a:0:ghost+b b:0", "unknown_dependency", "Look up every dependency of every task."),
    ("a:0 b:0:A", "unknown_dependency", "Ids are compared exactly: 'A' is not 'a'."),
    ("a:0:b b:0:c c:0:a d:0", "cycle", "Some of these tasks can never become ready."),
]


def reworded(error, *args):
    """Stands in for the constructor of the core's error."""
    ValueError.__init__(error, *(["bad input"] if type(error) is ScheduleInputError else args))


def has_code(tasks, code, rule):
    call = Call(error_codes.schedule_with_codes, tasks)
    clue = "The core's own errors have no code. Raise a CodedError before or instead of them."
    from_the_core = isinstance(call.error, ScheduleInputError)
    error = call.refused(error_codes.CodedError, with_clue(rule, clue) if from_the_core else rule)
    found = getattr(error, "code", None)
    call.require(
        found == code,
        Broken(
            f"{rule} The code must be {code}, and yours is {found}.",
            f"{rule} The code must be {code}.",
        ),
    )
    call.require(isinstance(found, error_codes.ErrorCode), "The code is an ErrorCode, not a str.")
    words = re.findall(r"[^\W_]+", str(error).lower())
    call.require(
        words not in ([], code.split("_")),
        "The message must say what is wrong, not only repeat the code.",
    )

    ScheduleInputError.__init__ = reworded
    try:
        again = Call(error_codes.schedule_with_codes, tasks)
    finally:
        del ScheduleInputError.__init__
    rule = (
        "Your code changed when the test reworded the core's error messages. "
        "Find the fault in the input, and not in the text of a message."
    )
    call.require(getattr(again.error, "code", None) == code, rule)


def raises_codes(codes):
    cases = [(tasks, fault.code, fault.rule) for tasks, fault in faults.whole_inputs()]
    cases += [(listed(graph_of(text)), code, rule) for text, code, rule in MORE_FAULTS]
    cases = [(tasks, code, rule) for tasks, code, rule in cases if code in codes]
    for tasks, code, rule in cases:
        has_code(tasks, code, rule)
    # Any int is a valid priority, so a message that shows a whole task can crash too.
    for tasks, code, rule in cases:
        huge = tasks.replace("'priority': 0", "'priority': 10**5000")
        if huge != tasks:
            has_code(Typed(huge), code, rule)


def orders_correctly(graph):
    call = Call(error_codes.schedule_with_codes, records(graph))
    call.check(rules.best_choices(graph, call.result))


class Task1Definitions(ExerciseTask):
    title = "Define the codes and the error"
    points = 2

    def setUp(self):
        if not list(error_codes.ErrorCode):
            raise Failure("not started (error_codes.py, ErrorCode)", cause=Cause.NOT_STARTED)

    def test_the_codes(self):
        if not issubclass(error_codes.ErrorCode, StrEnum):
            self.fail("ErrorCode must be a StrEnum, as in the starter.")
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
        for code in error_codes.ErrorCode:
            error = error_codes.CodedError(code, "some words")
            text = f"CodedError(ErrorCode.{code.name}, 'some words')"
            if not isinstance(error, ScheduleInputError):
                self.fail("CodedError must be a subclass of the core's ScheduleInputError.")
            for form, remake in [
                ("{}", lambda error: error),
                ("copy.copy({})", copy.copy),
                ("copy.deepcopy({})", copy.deepcopy),
                ("pickle.loads(pickle.dumps({}))", lambda error: pickle.loads(pickle.dumps(error))),
            ]:
                try:
                    made = remake(error)
                except Exception as cause:
                    raise Failure(
                        f"{form.format(text)} raised {explain(cause)}\n"
                        "An exception is copied by calling its class with its `args`,\n"
                        "which are the values that you pass to super().__init__.",
                        rule="A CodedError can be copied and pickled.",
                        cause=cause_of(cause),
                    ) from None
                if getattr(made, "code", None) is not code or str(made) != "some words":
                    raise Failure(
                        f"{form.format(text)} has the code {getattr(made, 'code', None)!r}\n"
                        f"and the str() {str(made)!r}. "
                        "They must be the code and the message given.\n"
                        "str() shows all of an exception's `args`, unless you define __str__.",
                        rule="A CodedError keeps the code and the message given.",
                    )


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
                has_code(records(graph), "cycle", "Some of these tasks can never become ready.")

        for_all(random_graphs(cycles=True, count=15), check)

    def test_no_side_effects(self):
        contract.leaves_no_trace(error_codes.schedule_with_codes)


class Task5FirstFault(ExerciseTask):
    title = "Report the first fault"
    points = 2

    def test_good_input(self):
        for_all(random_graphs(count=5), orders_correctly)

    def test_within_a_task(self):
        for source, code in [
            ("{'id': 'a', 'priority': 0, 7: []}", "missing_field"),
            ("WithListKey({'id': 'a'})", "missing_field"),
            (record("None") + " | {'colour': 1}", "unknown_field"),
            (record("None", "None", "None"), "invalid_id"),
            (record("'a'", "None", "None"), "invalid_priority"),
            (record("'a'", "0", "['ok', 'ok', None]"), "invalid_dependencies"),
            (record("'a'", "0", "['a', None]"), "invalid_dependencies"),
            (record("'a'", "0", "['a', 'ok', 'ok']"), "duplicate_dependency"),
            (record("'ok'") + " | {'colour': 1}", "unknown_field"),
            (record("'ok'", "None"), "invalid_priority"),
            (record("'ok'", "0", "None"), "invalid_dependencies"),
            (record("'ok'", "0", "['b', 'b']"), "duplicate_dependency"),
            (record("'ok'", "0", "['ok']"), "self_dependency"),
            (record("'ok'", "0", "['ghost']"), "duplicate_id"),
        ]:
            has_code(listed(GOOD, source), code, "Within one task, go down the table in order.")
        has_code(Typed("{None}"), "invalid_collection", "The collection is checked first.")

    def test_across_tasks(self):
        rng = random.Random(SEED)
        unknown = record("'early'", depends_on="['ghost']")
        for first in [*faults.RECORDS, faults.RELATIONS[0]]:
            second = rng.choice(faults.RECORDS)
            for other in [second.source, "None"]:
                rule = "Finish checking one task before you start the next."
                has_code(listed(GOOD, first.source, other), first.code, rule)
            rule = "Unknown dependencies are looked for only after every task has been checked."
            has_code(listed(GOOD, unknown, first.source), first.code, rule)
        has_code(listed(*faults.CYCLE, unknown), "unknown_dependency", "Cycles come last.")
        has_code(listed(unknown, *faults.CYCLE), "unknown_dependency", "Cycles come last.")
        has_code(listed(*faults.CYCLE, GOOD, GOOD), "duplicate_id", "Cycles come last.")

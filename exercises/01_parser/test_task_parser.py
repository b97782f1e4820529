"""Tests for task_parser.py. They ask for nothing that README.md does not state."""

import ast
import contextlib
import functools
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import task_parser

from exercises._kata.graphs import for_all, graph_of, random_graphs, records, tricky_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, faults, rules
from exercises._kata.testing.calls import evaluate, same, shown
from exercises._kata.testing.errors import MUST_RETURN, Broken, Failure, with_clue
from exercises._kata.testing.faults import listed, record
from exercises._kata.testing.growth import probe
from exercises._kata.testing.variants import fresh_copy

BEFORE = [faults.GOOD, record("'fine'")]  # what follows these two has position 2
TASK_RULE = "A Task holds the record's values, with depends_on as a tuple in the same order."
PLAIN = {"id": "plain", "priority": 1, "depends_on": ["other"]}
# For a valid record that is refused: the fields whose plain value makes the answer accept it.
WHY_VALID = {
    ("id",): "An id may have any length and any characters, but no whitespace at either end.",
    ("priority",): "Every int is a valid priority: 0, negative and huge ones too.",
    ("depends_on",): "depends_on may be any list of different valid ids: empty, or a subclass too.",
    ("id", "depends_on"): "Two ids are the same only if they are equal, and not if they are alike.",
}


def is_task(value, task_id, priority, depends_on):
    fields = [getattr(value, name, None) for name in ["task_id", "priority", "depends_on"]]
    return isinstance(value, task_parser.Task) and same(fields, [task_id, priority, depends_on])


def require_task(call, value, *fields, place=""):
    if not is_task(value, *fields):
        call.fail(TASK_RULE, expected=f"Task{shown(fields)}{place}")


def accepts(source):
    call = Call(task_parser.parse_task, Typed(source))
    if isinstance(call.error, task_parser.ScheduleInputError):
        call.fail(why_record_is_valid(source))
    raw = evaluate(source)  # a copy that the answer has not seen
    require_task(call, call.result, raw["id"], raw["priority"], tuple(raw["depends_on"]))


def why_record_is_valid(source):
    """Change one thing at a time in a refused record, to see what the answer dislikes."""

    def is_accepted(**changes):
        return probe(task_parser.parse_task, {**evaluate(source), **changes}) is not None

    if type(evaluate(source)) is not dict and is_accepted():
        clue = (
            "You accept the same record as a dict. A test such as isinstance(raw, dict) is too "
            "strict: check for collections.abc.Mapping."
        )
        return with_clue("A record may be any Mapping, not only a dict.", clue)
    fields = tuple(name for name, value in PLAIN.items() if is_accepted(**{name: value}))
    rule = WHY_VALID.get(fields, MUST_RETURN)
    if fields == ("priority",) and evaluate(source)["priority"] == 0 and is_accepted(priority=-1):
        return with_clue(rule, "You accept 1 and -1, but not 0. Note that `not 0` is true.")
    return rule


def accepts_all(graph, kind=list):
    call = Call(task_parser.parse_tasks, kind(records(graph)))
    if isinstance(call.error, task_parser.ScheduleInputError):
        call.fail(why_tasks_are_valid(graph, kind))
    by_id, ids = call.result, [node.id for node in graph]
    if not isinstance(by_id, dict) or set(by_id) != set(ids):
        call.fail("parse_tasks returns a dict whose keys are the ids.", expected=f"the keys {ids}")
    if list(by_id) != ids:
        call.fail("parse_tasks keeps the ids in input order.", expected=f"the keys {ids}")
    for node in graph:
        require_task(call, by_id[node.id], *node, place=f" under the key {node.id!r}")


def why_tasks_are_valid(graph, kind):
    def is_accepted(nodes):
        return probe(task_parser.parse_tasks, records(nodes)) is not None

    if kind is tuple and is_accepted(graph):
        return "The tasks may come in a list or a tuple."
    if not is_accepted(graph_of("a:0 b:0:a")):
        return MUST_RETURN
    if not is_accepted(graph_of("b:0:a a:0")):
        return "A task may depend on one that is listed later."
    if rules.stuck(graph) and not is_accepted(graph_of("a:0:b b:0:a")):
        return "The parser accepts a cycle. Finding cycles is the scheduler's job."
    return MUST_RETURN


def refuses(call, rule, field, position, task_id="kiwi"):
    message = str(call.refused(task_parser.ScheduleInputError, rule))
    call.check(missing_from(message, field, position, task_id))


def missing_from(message, field, position, task_id):
    if field and not re.search(rf"(?<![a-z]){field}s?(?![a-z])", message, re.IGNORECASE):
        return Broken(
            f"The error is of the right kind, but its message must contain the name {field!r}.",
            "An error's message must contain the name of the faulty field.",
        )
    if str(position) not in message and task_id not in message:
        return Broken(
            f"The message must contain the task's position, {position}, or its id.",
            "An error's message must contain the task's position or its id.",
        )
    return None


def renamed(fault):
    return fault.source.replace("bad", "kiwi")  # a message could say "bad" by chance


def refuses_records(*codes):
    for fault in faults.RECORDS:
        if fault.code in codes:
            call = Call(task_parser.parse_task, Typed(renamed(fault)), 42)
            refuses(call, with_clue(fault.rule, clue_to(call, fault)), fault.field, 42)


def refuses_among_others(fault):
    call = Call(task_parser.parse_tasks, listed(*BEFORE, renamed(fault), record("'last'")))
    task_id = "ok" if fault.code == "duplicate_id" else "kiwi"
    refuses(call, fault.rule, fault.field, 2, task_id)


def clue_to(call, fault):
    if isinstance(call.error, TypeError) and "unhashable" in str(call.error):
        return "A set or a dict cannot hold this value. Check its type before you put it in one."
    # The priorities that are no int at all come first in the table, so they have been refused.
    accepted_priority = fault.code == "invalid_priority" and call.error is None
    if accepted_priority and isinstance(evaluate(fault.source)["priority"], int):
        return "isinstance(value, int) is true for this value, but type(value) is not int."
    return ""


@functools.cache
def line_importing_scheduler():
    for node in ast.walk(ast.parse(Path(task_parser.__file__).read_bytes())):
        if isinstance(node, ast.Import) and "scheduler" in [alias.name for alias in node.names]:
            return node.lineno
        if isinstance(node, ast.ImportFrom) and node.module == "scheduler":
            return node.lineno
    return None


class OwnParser(ExerciseTask):
    def setUp(self):
        if line := line_importing_scheduler():
            message = f"Line {line} imports scheduler. Write this parser without it."
            raise Failure(message, rule="Write this parser without importing scheduler.")


class Task1GoodRecord(OwnParser):
    title = "Read a good record"
    points = 1

    def test_examples(self):
        accepts(record("'a'"))
        accepts("{'depends_on': ['z', 'b'], 'priority': -3, 'id': 'c'}")

    def test_generated(self):
        def check(graph):
            for raw in records(graph):
                accepts(repr(raw))

        for_all(random_graphs(count=10), check)

    def test_a_task_is_still_frozen(self):
        call = Call(task_parser.parse_task, Typed(faults.GOOD))
        task = call.result
        with contextlib.suppress(AttributeError):
            task.priority = 1
            call.fail("A Task must be frozen, as it is in the starter.")


class Task2Fields(OwnParser):
    title = "Check the shape and the fields"
    points = 2

    def test_any_mapping(self):
        accepts(faults.GOOD)
        accepts(f"MappingProxyType({faults.GOOD})")

    def test_faults(self):
        refuses_records("invalid_task", "missing_field", "unknown_field")

    def test_the_message_names_whichever_field_is_unknown(self):
        for name in ["payload", "Notes", "depends_on_the_weather"]:
            call = Call(task_parser.parse_task, Typed(f"{faults.GOOD} | {{{name!r}: None}}"), 42)
            refuses(call, "A task must not have an unknown field.", name, 42, "ok")

    def test_the_default_index(self):
        refuses(Call(task_parser.parse_task, None), "A task must be a Mapping.", "", 0)


class Task3IdAndPriority(OwnParser):
    title = "Check the id and the priority"
    points = 2

    def test_good_values(self):
        for priority in ["0", "-7", "10**5000"]:
            accepts(record("'a'", priority))
        for task_id in ["a", "two words", "a\tb", "任务", "0", "Mixed-Case.1", "a\nb"]:
            accepts(record(repr(task_id)))
        accepts(record("'long' * 500"))

    def test_faults(self):
        refuses_records("invalid_id", "invalid_priority")


class Task4Dependencies(OwnParser):
    title = "Check the dependencies"
    points = 2

    def test_good_values(self):
        for depends_on in ["[]", "['b', 'B', 'a b', 'é']", "ListSubclass(['b'])", "['AB', 'abc']"]:
            accepts(record("'ab'", "0", depends_on))

    def test_faults(self):
        refuses_records("invalid_dependencies", "duplicate_dependency", "self_dependency")


class Task5Collection(OwnParser):
    title = "Parse a whole collection"
    points = 2

    def test_good_input(self):
        accepts_all([])
        for_all(tricky_graphs(), accepts_all)
        for_all([*random_graphs(count=20), *random_graphs(cycles=True, count=5)], accepts_all)
        for_all(random_graphs(count=2), lambda graph: accepts_all(graph, tuple))
        call = Call(task_parser.parse_tasks, contract.CHAIN)
        if len(call.result) != len(contract.CHAIN_IDS):
            call.fail("parse_tasks returns a dict whose keys are the ids.", expected="1,500 keys")

    def test_bad_collections(self):
        for fault in faults.COLLECTIONS:
            call = Call(task_parser.parse_tasks, Typed(fault.source))
            call.refused(task_parser.ScheduleInputError, fault.rule)
        contract.leaves_iterator(task_parser.parse_tasks)

    def test_bad_tasks(self):
        for fault in faults.RECORDS + faults.RELATIONS:
            refuses_among_others(fault)

    def test_a_dependency_must_be_a_whole_id(self):
        rule = "A dependency must be equal to the id of some task. A similar id is not enough."
        for depends_on in ["['OK']", "['fin']", "['ok', 'fine', 'finer']"]:
            call = Call(task_parser.parse_tasks, listed(*BEFORE, record("'kiwi'", "0", depends_on)))
            refuses(call, rule, "depends_on", 2)


def handles_one_fault(code, field):
    """The order of the checks is to blame only if the answer is right about simpler input."""
    accepts_all(graph_of("ok:0 fine:0"))
    for fault in faults.RECORDS + faults.RELATIONS:
        if (fault.code, fault.field) == (code, field):
            refuses_among_others(fault)


class Task6Dependable(OwnParser):
    title = "Be dependable"
    points = 1

    def test_the_first_fault_is_reported(self):
        nothing, ghost = record("None", "None", "None"), record("'fig'", "0", "['ghost']")
        two_unknown = [record("'kiwi'", "0", "['x']"), record("'fig'", "0", "['w']")]
        for sources, code, field, position in [
            (["{'id': '', 'priority': 0}"], "missing_field", "depends_on", 2),
            ([nothing + " | {'colour': 1}"], "unknown_field", "colour", 2),
            ([nothing], "invalid_id", "id", 2),
            ([record("'kiwi'", "None", "None")], "invalid_priority", "priority", 2),
            ([record("'ok'", "0", "None")], "invalid_dependencies", "depends_on", 2),
            ([record("'ok'", "0", "['ok']")], "self_dependency", "depends_on", 2),
            ([record("'kiwi'", "0", "None"), "None"], "invalid_dependencies", "depends_on", 2),
            ([record("'ok'"), record("'fig'", "None")], "duplicate_id", "id", 2),
            ([ghost, record("'kiwi'", "None")], "invalid_priority", "priority", 3),
            ([ghost, record("'ok'")], "duplicate_id", "id", 3),
            (two_unknown, "unknown_dependency", "depends_on", 2),
        ]:
            call = Call(task_parser.parse_tasks, listed(*BEFORE, *sources))
            task_id = "kiwi" if "kiwi" in str(sources) else "ok"
            is_refused = isinstance(call.error, task_parser.ScheduleInputError)
            if not is_refused or missing_from(str(call.error), field, position, task_id):
                handles_one_fault(code, field)
                rule = Broken(
                    f"This input has several faults. Report the first: the one in {field!r} of the "
                    f"task at position {position}, counting from 0.",
                    "If the input has several faults, the error reports the first.",
                )
                # Call again, so that the prints that are shown belong to this input.
                Call(task_parser.parse_tasks, listed(*BEFORE, *sources)).fail(rule)

    def test_no_side_effects(self):
        contract.leaves_no_trace(task_parser.parse_tasks)

    def test_without_asserts(self):
        optimised = fresh_copy(task_parser, asserts=False)
        for tasks, fault in faults.whole_inputs():
            call = Call(optimised.parse_tasks, tasks)
            if not isinstance(call.error, optimised.ScheduleInputError):
                plain = Call(task_parser.parse_tasks, tasks)  # is -O to blame at all?
                plain.refused(task_parser.ScheduleInputError, fault.rule)
                rule = "Bad input must be refused under python -O too, which skips every assert."
                text = f"You refuse this input, but not under python -O, as here. {rule}"
                call = Call(optimised.parse_tasks, tasks)
                call.fail(Broken(text, rule), expected="raise ScheduleInputError")

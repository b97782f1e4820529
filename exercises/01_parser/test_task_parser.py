"""Tests for task_parser.py. They ask for nothing that README.md does not state."""

import ast
import functools
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import task_parser

from exercises._kata.graphs import for_all, random_graphs, records, tricky_graphs
from exercises._kata.testing import Call, ExerciseTask, Typed, contract, faults
from exercises._kata.testing.calls import evaluate, same
from exercises._kata.testing.errors import Broken, Failure, with_clue
from exercises._kata.testing.faults import listed, record
from exercises._kata.testing.variants import fresh_copy

BEFORE = [faults.GOOD, record("'fine'")]  # what follows these two has position 2


def is_task(value, task_id, priority, depends_on):
    fields = [getattr(value, name, None) for name in ["task_id", "priority", "depends_on"]]
    return isinstance(value, task_parser.Task) and same(fields, [task_id, priority, depends_on])


def accepts(source, why="This record is valid, so it must not be refused."):
    call = Call(task_parser.parse_task, Typed(source))
    call.not_refused(task_parser.ScheduleInputError, why)
    raw = evaluate(source)  # a copy that the answer has not seen
    call.require(
        is_task(call.result, raw["id"], raw["priority"], tuple(raw["depends_on"])),
        "Return a Task with the record's values, and depends_on as a tuple in the same order.",
    )


def refuses(call, rule, field, position, task_id="kiwi"):
    message = str(call.refused(task_parser.ScheduleInputError, rule))
    named = re.search(rf"(?<![a-z]){field}s?(?![a-z])", message, re.IGNORECASE)
    if field and not named:
        text = f"{rule} The message must contain the name {field!r}."
        call.fail(Broken(text, "The message must contain the name of the faulty field."))
    located = str(position) in message or task_id in message
    call.require(
        located,
        Broken(
            f"The message must contain the task's position, {position}, or its id.",
            "The message must contain the task's position or its id.",
        ),
    )


def renamed(fault):
    return fault.source.replace("bad", "kiwi")  # a message could say "bad" by chance


def refuses_records(*codes):
    for fault in faults.RECORDS:
        if fault.code in codes:
            call = Call(task_parser.parse_task, Typed(renamed(fault)), 42)
            refuses(call, fault.rule, fault.field, 42)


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
        task = Call(task_parser.parse_task, Typed(faults.GOOD)).result
        with self.assertRaises(AttributeError, msg="Keep Task frozen, as the starter has it."):
            task.priority = 1


class Task2Fields(OwnParser):
    title = "Check the shape and the fields"
    points = 2

    def test_any_mapping(self):
        accepts(faults.GOOD)
        clue = "isinstance(raw, dict) refuses this one. Check for collections.abc.Mapping."
        rule = with_clue("A record may be any Mapping, not only a dict.", clue)
        accepts(f"MappingProxyType({faults.GOOD})", rule)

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
        rule = "Every int is a valid priority: 0, negative and huge ones too."
        accepts(record("'a'", "0"), with_clue(rule, "`if not priority` refuses 0, which is false."))
        for priority in ["-7", "10**5000"]:
            accepts(record("'a'", priority), rule)
        rule = "An id may hold any characters. Whitespace is refused only at its start or end."
        for task_id in ["a", "two words", "a\tb", "任务", "0", "Mixed-Case.1", "a\nb"]:
            accepts(record(repr(task_id)), rule)
        accepts(record("'long' * 500"), "An id may have any length, and is kept whole.")

    def test_faults(self):
        refuses_records("invalid_id", "invalid_priority")


class Task4Dependencies(OwnParser):
    title = "Check the dependencies"
    points = 2

    def test_good_values(self):
        for depends_on in ["[]", "['b', 'B', 'a b', 'é']", "ListSubclass(['b'])"]:
            rule = "depends_on may be any list of different valid ids: empty, or a subclass too."
            accepts(record("'ab'", "0", depends_on), rule)
        rule = "Ids are the same only if they are equal: 'ab' is neither 'AB' nor 'abc'."
        accepts(record("'ab'", "0", "['AB', 'abc']"), rule)

    def test_faults(self):
        refuses_records("invalid_dependencies", "duplicate_dependency", "self_dependency")


class Task5Collection(OwnParser):
    title = "Parse a whole collection"
    points = 2

    def test_good_input(self):
        def check(graph, kind=list):
            call = Call(task_parser.parse_tasks, kind(records(graph)))
            call.not_refused(
                task_parser.ScheduleInputError,
                "These tasks are valid. They may come in a list or a tuple, a task may depend on "
                "one that is listed later, and the parser does not look for cycles.",
            )
            by_id = call.result
            in_order = isinstance(by_id, dict) and list(by_id) == [node.id for node in graph]
            call.require(in_order, "Return a dict whose keys are the ids, in input order.")
            for node in graph:
                if not is_task(by_id[node.id], *node):
                    call.fail(
                        Broken(
                            f"{node.id!r} must map to its Task.", "Each id must map to its Task."
                        )
                    )

        check([])
        for_all(tricky_graphs(), check)
        for_all([*random_graphs(count=20), *random_graphs(cycles=True, count=5)], check)
        for_all(random_graphs(count=2), lambda graph: check(graph, tuple))
        call = Call(task_parser.parse_tasks, contract.CHAIN)
        call.require(len(call.result) == len(contract.CHAIN_IDS), "Return every task.")

    def test_bad_collections(self):
        for fault in faults.COLLECTIONS:
            call = Call(task_parser.parse_tasks, Typed(fault.source))
            call.refused(task_parser.ScheduleInputError, fault.rule)
        contract.leaves_iterator(task_parser.parse_tasks)

    def test_bad_tasks(self):
        for fault in faults.RECORDS + faults.RELATIONS:
            call = Call(task_parser.parse_tasks, listed(*BEFORE, renamed(fault), record("'last'")))
            task_id = "ok" if fault.code == "duplicate_id" else "kiwi"
            refuses(call, fault.rule, fault.field, 2, task_id)

    def test_a_dependency_must_be_a_whole_id(self):
        rule = "A dependency must be equal to the id of some task. A similar id is not enough."
        for depends_on in ["['OK']", "['fin']", "['ok', 'fine', 'finer']"]:
            call = Call(task_parser.parse_tasks, listed(*BEFORE, record("'kiwi'", "0", depends_on)))
            refuses(call, rule, "depends_on", 2)


class Task6Dependable(OwnParser):
    title = "Be dependable"
    points = 1

    def test_the_first_fault_is_reported(self):
        for sources, field, position in [
            (["{'id': '', 'priority': 0}"], "depends_on", 2),
            ([record("None", "None", "None") + " | {'colour': 1}"], "colour", 2),
            ([record("None", "None", "None")], "id", 2),
            ([record("'kiwi'", "None", "None")], "priority", 2),
            ([record("'ok'", "0", "None")], "depends_on", 2),
            ([record("'ok'", "0", "['ok']")], "depends_on", 2),
            ([record("'kiwi'", "0", "None"), "None"], "depends_on", 2),
            ([record("'ok'"), record("'fig'", "None")], "id", 2),
            ([record("'fig'", "0", "['ghost']"), record("'kiwi'", "None")], "priority", 3),
            ([record("'fig'", "0", "['ghost']"), record("'ok'")], "id", 3),
            ([record("'kiwi'", "0", "['x']"), record("'fig'", "0", "['w']")], "depends_on", 2),
        ]:
            call = Call(task_parser.parse_tasks, listed(*BEFORE, *sources))
            rule = Broken(
                f"This input has several faults. Report the first: the one in {field!r} of the "
                f"task at position {position}, counting from 0.",
                "Of several faults, the first is reported.",
            )
            refuses(call, rule, field, position, "kiwi" if "kiwi" in str(sources) else "ok")

    def test_no_side_effects(self):
        contract.leaves_no_trace(task_parser.parse_tasks)

    def test_without_asserts(self):
        optimised = fresh_copy(task_parser, asserts=False)
        for tasks, fault in faults.whole_inputs():
            rule = f"Under python -O, as here, every assert is skipped. {fault.rule}"
            Call(optimised.parse_tasks, tasks).refused(optimised.ScheduleInputError, rule)

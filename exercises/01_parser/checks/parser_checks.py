"""The generated cases for test_task_parser.py, and the clues that explain a failure."""

import ast
import contextlib
import functools
import re
from pathlib import Path

import task_parser

import scheduler
from exercises._kata.graphs import (
    FEW,
    failure_of,
    for_all,
    graph_of,
    random_graphs,
    records,
    tricky_graphs,
)
from exercises._kata.testing import Call, Typed, contract, faults, rules
from exercises._kata.testing.calls import evaluate, same, shown
from exercises._kata.testing.errors import MUST_RETURN, Broken, Failure, with_clue
from exercises._kata.testing.faults import listed, record
from exercises._kata.testing.growth import probe
from exercises._kata.testing.oddities import comments_on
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


def fields_of(task):
    return tuple(getattr(task, name, None) for name in ["task_id", "priority", "depends_on"])


def ids_of(by_id):
    return list(by_id) if isinstance(by_id, dict) else None


def is_task(value, *fields):
    return isinstance(value, task_parser.Task) and same(fields_of(value), fields)


def require_task(call, value, *fields, place=""):
    if not is_task(value, *fields):
        call.fail(TASK_RULE, expected=f"Task{shown(fields)}{place}")


def accepts(source):
    judge_task(Call(task_parser.parse_task, Typed(source)))


def judge_task(call):
    if isinstance(call.error, task_parser.ScheduleInputError):
        call.fail(why_record_is_valid(call))
    raw = call.given()
    require_task(call, call.result, raw["id"], raw["priority"], tuple(raw["depends_on"]))


def why_record_is_valid(call):
    """Change one thing at a time in a refused record, to see what the answer dislikes."""

    def is_accepted(**changes):
        return probe(task_parser.parse_task, {**call.given(), **changes}) is not None

    if type(call.given()) is not dict and is_accepted():
        clue = (
            "You accept the same record as a dict. A test such as isinstance(raw, dict) is too "
            "strict: check for collections.abc.Mapping."
        )
        return with_clue("A record may be any Mapping, not only a dict.", clue)
    fields = tuple(name for name, value in PLAIN.items() if is_accepted(**{name: value}))
    rule = WHY_VALID.get(fields, MUST_RETURN)
    if fields == ("priority",) and call.given()["priority"] == 0 and is_accepted(priority=-1):
        return with_clue(rule, "You accept 1 and -1, but not 0. Note that `not 0` is true.")
    return rule


def accepts_all(graph, kind=list):
    judge_tasks(Call(task_parser.parse_tasks, kind(records(graph))), graph, kind)


def judge_tasks(call, graph, kind=list):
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


def plain_first(table):
    """So that an odd value is shown only if no ordinary one fails."""
    return sorted(table, key=lambda fault: bool(comments_on(fault.source)))


def judge_refusal(call, fault, position):
    refuses(call, with_clue(fault.rule, clue_to(call, fault)), fault.field, position)


def refuses_record(fault):
    judge_refusal(Call(task_parser.parse_task, Typed(renamed(fault)), 42), fault, 42)


def refuses_records(*codes):
    for fault in plain_first(fault for fault in faults.RECORDS if fault.code in codes):
        refuses_record(fault)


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


def diagnose_record(call):
    """Explain an example of parse_task. The table of faults has the rule for a bad record."""
    try:
        scheduler.parse_task(call.given())
    except scheduler.ScheduleInputError:
        for fault in faults.RECORDS:
            if shown(evaluate(renamed(fault))) == shown(call.given()):
                judge_refusal(call, fault, call.args[1] if call.args[1:] else 0)
    else:
        judge_task(call)


def diagnose_collection(call):
    """Explain an example of parse_tasks."""
    tasks = call.given()
    try:
        graph = contract.parsed_graph(tasks)
    except scheduler.ScheduleInputError:
        for fault in faults.RELATIONS:
            if tasks == evaluate(listed(faults.GOOD, renamed(fault))):
                refuses(call, fault.rule, fault.field, 1, tasks[1]["id"])
        first_faults()  # the only other example has several faults
    else:
        judge_tasks(call, graph)


def source_text():
    return Path(task_parser.__file__).read_bytes()


@functools.cache
def line_importing_scheduler():
    for node in ast.walk(ast.parse(source_text())):
        if isinstance(node, ast.Import) and "scheduler" in [alias.name for alias in node.names]:
            return node.lineno
        if isinstance(node, ast.ImportFrom) and node.module == "scheduler":
            return node.lineno
    return None


class OwnParser:
    def setUp(self):
        if line := line_importing_scheduler():
            message = f"Line {line} imports scheduler. Write this parser without it."
            raise Failure(message, rule="Write this parser without importing scheduler.")

    def assertRefused(self, naming=""):
        """The block must raise ScheduleInputError, with this word in its message."""
        return self.assertRaisesRegex(task_parser.ScheduleInputError, f"(?i){naming}")


def random_records():
    def check(graph):
        for node, raw in zip(graph, records(graph), strict=True):
            call = Call(task_parser.parse_task, raw)
            if call.error or not is_task(call.result, *node):
                judge_task(call)

    for_all(random_graphs(count=FEW), check)


def task_is_frozen():
    call = Call(task_parser.parse_task, Typed(faults.GOOD))
    task = call.result
    with contextlib.suppress(AttributeError):
        task.priority = 1
        call.fail("A Task must be frozen, as it is in the starter.")


def any_mapping():
    accepts(faults.GOOD)
    accepts(f"MappingProxyType({faults.GOOD})")


def unknown_fields():
    for name in ["payload", "Notes", "depends_on_the_weather"]:
        call = Call(task_parser.parse_task, Typed(f"{faults.GOOD} | {{{name!r}: None}}"), 42)
        refuses(call, "A task must not have an unknown field.", name, 42, "ok")


def default_index():
    refuses(Call(task_parser.parse_task, None), "A task must be a Mapping.", "", 0)


def good_ids_and_priorities():
    for priority in ["0", "-7"]:
        accepts(record("'a'", priority))
    for task_id in ["a", "two words", "a\tb", "任务", "0", "Mixed-Case.1", "a\nb"]:
        accepts(record(repr(task_id)))
    accepts(record("'long' * 500"))
    accepts(record("'a'", "10**5000"))


def good_dependencies():
    for depends_on in ["[]", "['b', 'B', 'a b', 'é']", "['AB', 'abc']", "ListSubclass(['b'])"]:
        accepts(record("'ab'", "0", depends_on))


def good_collections():
    def check_chain(tasks, ids):
        call = Call(task_parser.parse_tasks, tasks)
        if len(call.result) != len(ids):
            call.fail("parse_tasks returns a dict whose keys are the ids.", f"{len(ids):,} keys")

    accepts_all([])
    graphs = [*tricky_graphs(), *random_graphs(count=FEW), *random_graphs(cycles=True, count=FEW)]
    for_all(graphs, accepts_all)
    for_all([graph_of("b:0:a a:0")], lambda graph: accepts_all(graph, tuple))
    if not contract.passes_when_short(check_chain, contract.CHAIN):
        check_chain(contract.CHAIN, contract.CHAIN_IDS)


def bad_collections():
    for fault in plain_first(faults.COLLECTIONS):
        call = Call(task_parser.parse_tasks, Typed(fault.source))
        call.refused(task_parser.ScheduleInputError, fault.rule)
    contract.leaves_iterator(task_parser.parse_tasks)


def equal_records():
    """The last record equals the first, as 1.0 == 1. Either of its two faults may be reported."""
    tasks = listed(record("'kiwi'", "1"), faults.GOOD, record("'kiwi'", "1.0"))
    call = Call(task_parser.parse_tasks, tasks)
    error = call.refused(task_parser.ScheduleInputError, faults.RELATIONS[0].rule)
    broken = missing_from(str(error), "", 2, "kiwi")
    if broken and b".index(" in source_text():
        clue = "index() finds the first equal record, and 1.0 == 1. Count positions with enumerate."
        broken = with_clue(broken, clue)
    call.check(broken)


def bad_tasks():
    for fault in plain_first(faults.RECORDS + faults.RELATIONS):
        if failure_of(refuses_among_others, fault):
            # If parse_task is wrong about this record too, an earlier task has failed for it.
            if fault in faults.RECORDS and failure_of(refuses_record, fault):
                continue
            refuses_among_others(fault)  # again, so that the prints shown belong to this input


def similar_ids():
    rule = "A dependency must be equal to the id of some task. A similar id is not enough."
    for depends_on in ["['OK']", "['fin']", "['ok', 'fine', 'finer']"]:
        call = Call(task_parser.parse_tasks, listed(*BEFORE, record("'kiwi'", "0", depends_on)))
        refuses(call, rule, "depends_on", 2)


def handles_one_fault(code, field):
    """The order of the checks is to blame only if the answer is right about simpler input."""
    accepts_all(graph_of("ok:0 fine:0"))
    for fault in plain_first(faults.RECORDS + faults.RELATIONS):
        if (fault.code, fault.field) == (code, field):
            refuses_among_others(fault)


def first_faults():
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


def without_asserts():
    if not re.search(rb"assert|__debug__", source_text()):  # -O changes nothing else
        return
    optimised = fresh_copy(task_parser, asserts=False)
    for tasks, _ in faults.whole_inputs():
        call = Call(optimised.parse_tasks, tasks)
        if not isinstance(call.error, optimised.ScheduleInputError):
            plain = Call(task_parser.parse_tasks, tasks)  # is -O to blame at all?
            if not isinstance(plain.error, task_parser.ScheduleInputError):
                continue  # an earlier task has failed for it
            rule = "Bad input must be refused under python -O too, which skips every assert."
            text = f"You refuse this input, but not under python -O, as here. {rule}"
            call = Call(optimised.parse_tasks, tasks)
            call.fail(Broken(text, rule), expected="raise ScheduleInputError")

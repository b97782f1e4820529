"""One table of faulty inputs, for every exercise that must refuse bad input."""

from typing import NamedTuple

from exercises._kata.graphs import Graph, records
from exercises._kata.testing.calls import Typed


class Fault(NamedTuple):
    source: str  # input whose first fault is this one
    code: str
    field: str  # the field that a message must name, if any
    rule: str


def record(task_id: str = "'bad'", priority: str = "0", depends_on: str = "[]") -> str:
    """Source text for a task record, from source text for its values."""
    return f"{{'id': {task_id}, 'priority': {priority}, 'depends_on': {depends_on}}}"


def listed(*items: str | Graph) -> Typed:
    """Source text for a list of records, given as source text or as whole graphs."""
    lines: list[str] = []
    for item in items:
        lines += [item] if isinstance(item, str) else map(repr, records(item))
    return Typed("[\n" + "".join(f"    {line},\n" for line in lines) + "]")


def _faults(code: str, field: str, rule: str, sources: list[str]) -> list[Fault]:
    return [Fault(source, code, field, rule) for source in sources]


GOOD = record("'ok'")  # the faulty records may depend on this one

_NAMES = "A field's name must be exactly a str (no subclass)."
_BAD_IDS = ["7", "None", "''", "' ok'", "'ok '", r"'ok\n'", r"'\u3000ok'", "b'ok'", "['ok']"]
_BAD_IDS += ["StrSubclass('ok')", "UnhashableStr('ok')", "10**5000"]
_BAD_PRIORITIES = ["'1'", "None", "1.0", "True", "False", "[1]", "IntEnum('Level', 'LOW').LOW"]
_BAD_PRIORITIES += ["[10**5000]"]

COLLECTIONS = _faults(
    "invalid_collection",
    "",
    "The tasks must be exactly a list or a tuple: no subclass, and no other collection.",
    ["None", "7", "10**5000", "''", "set()", "{}", GOOD, f"iter([{GOOD}])"]
    + [f"ListSubclass([{GOOD}])", f"TupleSubclass([{GOOD}])"],
)

# Faults that show in one record alone.
RECORDS = [
    *_faults(
        "invalid_task",
        "",
        "A task must be a Mapping.",
        ["None", "7", "'bad'", "['id', 'priority', 'depends_on']", f"list({record()}.items())"]
        + ["dict", "10**5000"],
    ),
    *(
        Fault(source, "missing_field", field, "A task must have an id, a priority and depends_on.")
        for field, source in [
            ("id", "{'priority': 0, 'depends_on': []}"),
            ("priority", "{'id': 'bad', 'depends_on': []}"),
            ("depends_on", "{'id': 'bad', 'priority': 0}"),
            ("depends_on", "{'id': 'bad', 'priority': 10**5000}"),
            ("depends_on", "defaultdict(list, {'id': 'bad', 'priority': 0})"),
            ("priority", "{'id': 'bad', 'urgency': 0, 'depends_on': []}"),
        ]
    ),
    Fault(
        record() + " | {'colour': 1}",
        "unknown_field",
        "colour",
        "A task must not have an unknown field.",
    ),
    Fault(
        "{StrSubclass('id'): 'bad', 'priority': 0, 'depends_on': []}", "missing_field", "", _NAMES
    ),
    *_faults(
        "unknown_field",
        "",
        _NAMES,
        [record() + " | {7: 1}", record() + " | {None: 1, 'x': 1}", f"WithListKey({record()})"]
        + [record() + " | {10**5000: 1}"],
    ),
    *_faults(
        "invalid_id",
        "id",
        "An id is exactly a str (no subclass), not empty, and equal to its own strip().",
        [record(bad.replace("ok", "bad")) for bad in _BAD_IDS],
    ),
    *_faults(
        "invalid_priority",
        "priority",
        "A priority is exactly an int: not True or False, and not of another subclass of int.",
        [record(priority=bad) for bad in _BAD_PRIORITIES],
    ),
    *_faults(
        "invalid_dependencies",
        "depends_on",
        "depends_on must be a list, even when it is empty.",
        [record(depends_on=bad) for bad in ["None", "'ok'", "''", "('ok',)", "()", "{'ok'}"]]
        + [record(depends_on="10**5000")],
    ),
    *_faults(
        "invalid_dependencies",
        "depends_on",
        "Each entry of depends_on must be a valid id, by the same rule as the task's own.",
        [record(depends_on=f"[{bad}]") for bad in _BAD_IDS] + [record(depends_on="['ok', 7]")],
    ),
    *_faults(
        "duplicate_dependency",
        "depends_on",
        "depends_on must not repeat an id.",
        [record(depends_on="['ok', 'ok']"), record(depends_on="['ok', 'fine', ' ok'.strip()]")],
    ),
    *_faults(
        "self_dependency",
        "depends_on",
        "A task must not depend on itself. That is bad input, not a cycle.",
        # strip() makes a string that is equal to the id, but not the same object.
        [record(depends_on=ids) for ids in ["['bad']", "['ok', ' bad'.strip()]"]]
        + [record("'bad'", "10**5000", "['bad']")],
    ),
]

# Faults that show only beside the other records.
RELATIONS = [
    *_faults("duplicate_id", "id", "No two tasks may share an id.", [record("'ok'", "1"), GOOD]),
    *_faults(
        "unknown_dependency",
        "depends_on",
        "A task may depend only on ids that some task has. That is bad input, not a cycle.",
        [record(depends_on="['ghost']"), record(depends_on="['ok', 'ghost']")],
    ),
]

CYCLE = [record("'p'", depends_on="['q']"), record("'q'", depends_on="['p']")]


def whole_inputs() -> list[tuple[Typed, Fault]]:
    """Every fault in the table, each as a complete input for a scheduler."""
    inputs = [(Typed(fault.source), fault) for fault in COLLECTIONS]
    return inputs + [(listed(GOOD, fault.source), fault) for fault in RECORDS + RELATIONS]


# These have a smaller int than the table's, so that a learner's print(tasks) works.
FOR_A_SCHEDULER = [(Typed(tasks.replace("10**5000", "10**30")), f) for tasks, f in whole_inputs()]
FOR_A_SCHEDULER += [(listed(*CYCLE, GOOD, fault.source), fault) for fault in RELATIONS]
# The first fault for each rule and field, and the record that changes if it is only read.
_FIRSTS = {(fault.rule, fault.field): fault for fault in reversed(RECORDS + RELATIONS)}
ONE_OF_EACH = [
    listed(GOOD, fault.source)
    for fault in RECORDS + RELATIONS
    if fault in _FIRSTS.values() or "defaultdict" in fault.source
]

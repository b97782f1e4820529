"""Run the workflow in a JSON file, and print its timeline. demo.md describes the file."""

import os
import re
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

# The top folder of the course, which has scheduler.py. The answer's own folder stays first.
sys.path.insert(1, str(Path(__file__).resolve().parents[2]))

from workflow_engine import Event, Options, run_workflow
from workflow_graph import ConfigError, Node, parse_nodes
from workflow_journal import JournalError

from exercises._kata import demos
from exercises._kata.demos import LIST, NUMBER, OBJECT, TEXT, BadInput

WORKERS = 10
MAX_RETRIES = 100
SQLITE_HEADER = b"SQLite format 3\0"
# The fields that may stand beside `nodes`, or beside `workflow`.
EXTRAS = {"version": TEXT + NUMBER, "name": TEXT, "description": TEXT, "input": OBJECT}


class Workflow(NamedTuple):
    title: str
    config: dict[str, Any]  # as the contract wants it: with no version and no names
    labels: dict[str, str]  # what to print for each id
    inputs: dict[str, Any]


def load(data: Any) -> Workflow:
    """Translate the file into the config of the contract."""
    if isinstance(data, dict) and "workflow" in data:
        demos.check_fields(data, "the file", {"workflow": OBJECT}, EXTRAS)
        inner = data.pop("workflow")
        if "input" in data and "input" in inner:
            raise BadInput("the file has an 'input' both inside and outside 'workflow'; keep one")
        data |= inner
    demos.check_fields(data, "the workflow", {"nodes": LIST}, EXTRAS)

    names = []
    for index, raw in enumerate(data["nodes"]):
        demos.check_kind(raw, f"nodes[{index}]", OBJECT)
        names.append(raw.pop("name", ""))
        demos.check_kind(names[-1], f"nodes[{index}]: 'name'", TEXT)
    config = {"nodes": data["nodes"]}
    nodes = parse_nodes(config)
    check_nodes(nodes)

    labels = {
        node.id: f"{node.id} ({name})" if name else node.id
        for node, name in zip(nodes, names, strict=True)
    }
    title = data.get("name", "Workflow")
    if "version" in data:
        title += f", version {data['version']}"
    return Workflow(title, config, labels, data.get("input", {}))


def check_nodes(nodes: list[Node]) -> None:
    """Refuse what the engine would accept, but the file's writer cannot have meant."""
    for node in nodes:
        if "depends_on" in node.config:
            raise BadInput(
                f"node {node.id!r} has 'depends_on' inside its 'config', where the engine would "
                "not see it; move it out, next to 'id'"
            )
    conditions = {node.id for node in nodes if node.type == "condition"}
    for node in nodes:
        place = f"node {node.id!r}"
        demos.check_node(place, node.type, node.config, {})
        if node.retries > MAX_RETRIES:
            raise BadInput(f"{place}: retries must be at most {MAX_RETRIES}")
        for source, handle in node.depends_on:
            if source in conditions and handle not in (None, "yes", "no"):
                raise BadInput(f"{place}: {source!r} chooses 'yes' or 'no', never {handle!r}")


def read_input(argument: str) -> dict[str, Any]:
    """One --input: NAME=TEXT, a JSON object, or the path of a file that holds one."""
    if pair := re.fullmatch(r"([\w-]+)=(.*)", argument, re.DOTALL):
        return {pair[1]: pair[2]}
    if argument.lstrip().startswith("{"):
        values = demos.parse_json(argument, "--input")
    else:
        values = demos.read_json(Path(argument))
    demos.check_kind(values, "--input", OBJECT)
    return dict(values)


def check_journal(path: Path) -> None:
    """A half-written Journal class might overwrite any file, so look before it is opened."""
    if not os.path.lexists(path):
        return
    try:
        if path.is_file():
            with path.open("rb") as file:
                if file.read(len(SQLITE_HEADER)) in (b"", SQLITE_HEADER):
                    return
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    raise BadInput(f"{path} is not a journal, and was left as it is; give --journal a new name")


def condition(config: dict[str, Any]) -> dict[str, Any]:
    return {"handle": "yes" if demos.condition_holds(config) else "no"}


def delay(config: dict[str, Any]) -> dict[str, Any]:
    seconds = demos.delay_seconds(config)
    time.sleep(seconds)
    return {"seconds": seconds}


def failure(config: dict[str, Any]) -> dict[str, Any]:
    raise RuntimeError(config["message"])


class Timeline:
    """Draws a row for each event. Lanes are reused, so even a huge graph needs only a few."""

    def __init__(self, width: int) -> None:
        self._lanes: list[str | None] = [None] * width  # the node that runs in each lane

    def row(self, node: str, kind: str) -> str:
        marks = [" " if running is None else "|" for running in self._lanes]
        if kind == "started" and None in self._lanes:
            lane = self._lanes.index(None)
            self._lanes[lane], marks[lane] = node, "o"
        elif node in self._lanes:
            lane = self._lanes.index(node)
            self._lanes[lane], marks[lane] = None, "*"
        return " ".join(marks)


def run(workflow: Workflow, journal: Path | None) -> int:
    """Print each event as it comes, and return the exit status."""
    handlers = {
        "template": demos.template_output,
        "condition": condition,
        "delay": delay,
        "failure": failure,
    }
    options = Options(workers=WORKERS, journal=journal)
    timeline = Timeline(min(WORKERS, len(workflow.labels)))
    status = 1
    stream = run_workflow(workflow.config, handlers, {"input": workflow.inputs}, options)
    with closing(stream):
        for number, event in enumerate(stream):
            if number == 0:  # only now do we know that the engine accepts the config
                demos.show(workflow.title)
            if event.node is None:
                show_records(event)
                status = 0 if event.kind == "run_succeeded" else 1
            else:
                lanes = timeline.row(event.node, event.kind)
                demos.show(f"  {lanes}  {event.kind:<10}{workflow.labels[event.node]}")
    return status


def show_records(final: Event) -> None:
    demos.show(f"{final.kind}: {final.error}" if final.error else final.kind)
    for node, record in final.records.items():
        result = demos.as_text(record.output) if record.status == "succeeded" else record.status
        demos.show(f"  {node}: {result}")


def main() -> int:
    parser = demos.Parser(__doc__)
    parser.add_argument(
        "--input",
        action="append",
        default=[],
        help="NAME=TEXT, a JSON object, or a JSON file; may be repeated",
    )
    parser.add_argument("--journal", type=Path, help="the file to write, or to resume from")
    arguments = parser.parse_args()
    try:
        workflow = load(demos.read_json(arguments.file))
        for argument in arguments.input:
            workflow.inputs.update(read_input(argument))
        if arguments.journal is not None:
            check_journal(arguments.journal)
        return run(workflow, arguments.journal)
    except (ConfigError, JournalError) as error:
        raise BadInput(str(error)) from None


if __name__ == "__main__":
    demos.run_demo(main, "workflow_engine")

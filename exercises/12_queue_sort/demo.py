"""Sort the nodes of a JSON file, and print their order. demo.md describes the file."""

import sys
from pathlib import Path

# The top folder of the course, which has scheduler.py. The answer's own folder stays first.
sys.path.insert(1, str(Path(__file__).resolve().parents[2]))

from queue_sort import sort_nodes

from exercises._kata import demos
from exercises._kata.text import some
from scheduler import ScheduleCycleError, ScheduleInputError


def main() -> int:
    file = demos.Parser(__doc__).parse_args().file
    nodes = demos.read_json(file)
    if isinstance(nodes, dict) and "nodes" in nodes:
        nodes = nodes["nodes"]
    demos.check_kind(nodes, "the list of nodes", demos.LIST)
    try:
        order = sort_nodes(nodes)
    except ScheduleCycleError as error:
        raise demos.BadInput(f"a cycle blocks these nodes: {some(error.blocked, 20)}") from None
    except ScheduleInputError as error:
        raise demos.BadInput(str(error)) from None

    # The contract ignores other fields, so a misspelt "dependencies" would change the order unseen.
    ignored = {field for node in nodes for field in node} - {"name", "dependencies"}
    if ignored:
        demos.warn(f"note: these fields are ignored: {some(sorted(ignored))}")
    for number, name in enumerate(order, start=1):
        demos.show(f"{number}. {name}")
    if not order:
        demos.show("The file has no nodes.")
    return 0


if __name__ == "__main__":
    demos.run_demo(main, "queue_sort")

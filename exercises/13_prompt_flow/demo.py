"""Run the flow in a JSON file: print its layers, events and outputs. demo.md describes the file."""

import asyncio
import sys
from contextlib import aclosing
from pathlib import Path
from typing import Any, NamedTuple

# The top folder of the course, which has scheduler.py. The answer's own folder stays first.
sys.path.insert(1, str(Path(__file__).resolve().parents[2]))

from wave_runner import run_flow
from waves import GraphError, layers

from exercises._kata import demos
from exercises._kata.demos import LIST, OBJECT, SIMPLE, TEXT


class Flow(NamedTuple):
    nodes: list[dict[str, Any]]  # as the contract wants them: with no `type`
    edges: list[tuple[str, str]]
    types: dict[str, str]  # by id


def load(data: Any) -> Flow:
    """Translate the file's objects into the nodes and edges of the contract."""
    demos.check_fields(data, "the file", {"nodes": LIST}, {"edges": LIST})
    flow = Flow([], [], {})
    for index, node in enumerate(data["nodes"]):
        demos.check_fields(node, f"nodes[{index}]", {"id": TEXT, "type": TEXT}, {"inputs": OBJECT})
        place, inputs = f"node {node['id']!r}", node.get("inputs", {})
        choices = {"then": SIMPLE, "else": SIMPLE} if node["type"] == "condition" else {}
        demos.check_node(place, node["type"], inputs, choices)
        for name, value in inputs.items():
            demos.check_kind(value, f"{place}: {name!r}", SIMPLE)
        templates = {name: demos.as_text(value) for name, value in inputs.items()}
        flow.nodes.append({"id": node["id"], "inputs": templates})
        flow.types[node["id"]] = node["type"]
    for index, edge in enumerate(data.get("edges", [])):
        demos.check_fields(edge, f"edges[{index}]", {"source": TEXT, "target": TEXT}, {"id": TEXT})
        flow.edges.append((edge["source"], edge["target"]))
    return flow


async def do_work(node_type: str, inputs: dict[str, str]) -> object:
    match node_type:
        case "template":
            return demos.template_output(inputs)
        case "condition":
            holds = demos.condition_holds(inputs)
            choice = inputs.get("then", "yes") if holds else inputs.get("else", "no")
            return demos.template_output({"text": choice})
        case "delay":
            seconds = demos.delay_seconds(inputs)
            await asyncio.sleep(seconds)
            return {"seconds": seconds}
        case _:
            raise RuntimeError(inputs["message"])


async def run(flow: Flow) -> int:
    """Print each event as it comes, and return the exit status."""
    outputs = {}
    status = 1

    async def handler(node: str, inputs: dict[str, str]) -> object:
        try:
            return await do_work(flow.types[node], inputs)
        except asyncio.CancelledError:
            demos.show(f"  ({node} is cancelled)")
            raise

    demos.show("Events")
    async with aclosing(run_flow(flow.nodes, flow.edges, handler)) as events:
        async for kind, node, value in events:
            match kind, value:
                case "wave", list(ids):
                    demos.show(f"  wave      {', '.join(ids)}")
                case "output", _:
                    outputs[node] = value
                    demos.show(f"  output    {node}")
                case "failed", NotImplementedError() as error:  # `render` is not written yet
                    raise error
                case "failed", _:
                    demos.show(f"  failed    {node}: {value}")
                case "finished", _:
                    status = 0
                    demos.show("  finished")
    demos.show("Outputs")
    for node, output in outputs.items():
        demos.show(f"  {node}: {demos.as_text(output)}")
    return status


def main() -> int:
    flow = load(demos.read_json(demos.Parser(__doc__).parse_args().file))
    try:
        plan = layers(flow.nodes, flow.edges)
    except GraphError as error:
        raise demos.BadInput(str(error)) from None
    demos.show("Layers")
    for number, layer in enumerate(plan, start=1):
        demos.show(f"  {number}. {', '.join(layer)}")
    return asyncio.run(run(flow))


if __name__ == "__main__":
    demos.run_demo(main, "prompt_flow")

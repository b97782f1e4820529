"""Run a flow one layer at a time, and report on it as a stream of events.

README.md has the contract.
"""

import asyncio
import sys
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import NamedTuple

from templates import render
from waves import Edges, GraphError, Nodes, layers

Handler = Callable[[str, dict[str, str]], Awaitable[object]]  # (id, rendered inputs) -> output


class Event(NamedTuple):
    kind: str  # wave or output; last of all finished, failed or aborted
    node: str | None = None
    value: object = None


async def run_flow(
    nodes: Nodes, edges: Edges, handler: Handler, abort: asyncio.Event | None = None
) -> AsyncGenerator[Event, None]:
    """Yield what happens: one node gives the events wave, output and finished."""
    # TODO: tasks 5 and 6
    raise NotImplementedError
    yield Event("finished")  # a yield is what makes this function an async generator


def main() -> None:
    """A demo: a flow that works, the same flow with a failing node, and an invalid graph."""
    nodes: Nodes = [
        {"id": "topic"},
        {"id": "title", "inputs": {"prompt": "Name a talk on {{ topic.tags[0] }}"}},
        {"id": "body", "inputs": {"prompt": "Explain {{ topic.tags }}, {{ topic.jokes }} jokes"}},
        {"id": "post", "inputs": {"prompt": "{{ title }}, by {{ topic.author | 'anon' }}"}},
    ]
    edges = [("topic", "title"), ("topic", "body"), ("title", "post"), ("body", "post")]

    async def show(heading: str, edges: Edges, broken: str = "") -> None:
        async def shout(node: str, inputs: dict[str, str]) -> object:
            """Stands in for a language model: it answers with the prompt in capitals."""
            if node == "topic":
                return {"tags": ["heaps", "graphs"], "jokes": 0}
            if node == broken:
                raise ConnectionError("the model is down")
            try:
                await asyncio.sleep(0.5 if node == "body" else 0.1)
            except asyncio.CancelledError:
                print(f"  ({node} is cancelled, and cleans up)")
                raise
            return inputs["prompt"].upper()

        print(heading)
        try:
            async for kind, node, value in run_flow(nodes, edges, shout):
                detail = "" if kind == "finished" else repr(value)
                print(f"  {kind:<9}{node or '':<6}{detail}".rstrip())
        except GraphError as error:
            print(*(f"  {problem}" for problem in error.problems), sep="\n")

    asyncio.run(show("A flow that works", edges))
    asyncio.run(show("The same flow, when title fails", edges, broken="title"))
    asyncio.run(show("An invalid graph", [*edges, ("post", "body"), ("tpoic", "post")]))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print("This demo takes no arguments. To run your own file, use demo.py.", file=sys.stderr)
        sys.exit(2)
    main()

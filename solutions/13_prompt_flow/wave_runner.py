"""Run a flow one layer at a time, and report on it as a stream of events."""

import asyncio
import sys
from collections.abc import AsyncGenerator, Awaitable, Callable
from functools import partial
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
    plan = layers(nodes, edges)
    inputs_of = {node["id"]: node.get("inputs", {}) for node in nodes}
    abort = abort or asyncio.Event()
    outputs: dict[str, object] = {}  # of finished layers only

    async def run_node(node: str) -> object:
        inputs = {name: render(template, outputs) for name, template in inputs_of[node].items()}
        return await handler(node, inputs)

    for layer in plan:
        if not abort.is_set():
            yield Event("wave", value=list(layer))
        if abort.is_set():  # asked again, since the consumer may have set it during the yield
            break

        wave = _Wave({node: asyncio.create_task(run_node(node)) for node in layer}, abort)
        try:
            for _ in layer:
                event = await wave.events.get()
                if event.kind != "output":
                    break
                yield event
        finally:  # also reached when the consumer closes the stream, or is cancelled
            await wave.close()
        if event.kind != "output":
            yield event  # only now, so that the last event means that nothing is running
            return
        outputs.update({node: task.result() for node, task in wave.tasks.items()})

    yield Event("aborted") if abort.is_set() else Event("finished", value=outputs)


class _Wave:
    """The tasks of one layer. A failure or an abort cancels them, however busy the consumer is."""

    def __init__(self, tasks: dict[str, asyncio.Task[object]], abort: asyncio.Event) -> None:
        self.tasks = tasks
        self.events: asyncio.Queue[Event] = asyncio.Queue()  # read up to the first bad news
        self._cancelled = False
        self._watcher = asyncio.create_task(self._watch(abort))
        for node, task in tasks.items():
            task.add_done_callback(partial(self._report, node))

    async def close(self) -> None:
        """Cancel what still runs, and wait for every clean-up, even if one of them raises."""
        self._cancel()
        self._watcher.cancel()
        tasks = [self._watcher, *self.tasks.values()]
        interruption = None
        while not all(task.done() for task in tasks):
            try:
                await asyncio.wait(tasks)  # gather would pass a cancel of the consumer on to them
            except asyncio.CancelledError as error:
                interruption = error
        if interruption:
            raise interruption

    def _cancel(self) -> None:
        if not self._cancelled:  # a second cancel would break off a handler's clean-up
            self._cancelled = True
            for task in self.tasks.values():
                task.cancel()

    def _report(self, node: str, task: asyncio.Task[object]) -> None:
        try:
            self.events.put_nowait(Event("output", node, task.result()))
        except BaseException as error:  # a handler may raise CancelledError, which is no Exception
            self.events.put_nowait(Event("failed", node, error))
            self._cancel()

    async def _watch(self, abort: asyncio.Event) -> None:
        await abort.wait()
        self.events.put_nowait(Event("aborted"))
        self._cancel()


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

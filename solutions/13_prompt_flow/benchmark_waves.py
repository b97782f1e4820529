"""Show how the time grows from 1,000 to 10,000 nodes. Linear work takes 10 times as long."""

import asyncio
import json
import random
import time
from collections.abc import Callable

from wave_runner import run_flow
from waves import Edges, Nodes, layers

SMALL, LARGE = 1_000, 10_000
# The sources of node n, given a random generator.
SHAPES: dict[str, Callable[[int, random.Random], list[int]]] = {
    "chain": lambda n, rng: [n - 1],
    "fan": lambda n, rng: [0],
    "random": lambda n, rng: rng.sample(range(n), min(n, 3)),
}


def make_graph(shape: str, size: int) -> tuple[Nodes, Edges]:
    rng = random.Random(size)
    nodes = [{"id": f"n{n}", "inputs": {"prompt": "after {{ n0 | none }}"}} for n in range(size)]
    edges = [(f"n{m}", f"n{n}") for n in range(1, size) for m in SHAPES[shape](n, rng)]
    rng.shuffle(nodes)
    rng.shuffle(edges)
    # Through JSON, as a saved flow arrives. Shuffling alone also scatters the objects in memory.
    return json.loads(json.dumps(nodes)), json.loads(json.dumps(edges))


def run_to_the_end(nodes: Nodes, edges: Edges) -> None:
    async def echo(node: str, inputs: dict[str, str]) -> object:
        return inputs["prompt"]

    async def consume() -> None:
        async for event in run_flow(nodes, edges, echo):
            if event.kind == "failed":
                raise RuntimeError(f"the flow failed, so its time means nothing: {event}")

    asyncio.run(consume())


def seconds(function: Callable[[Nodes, Edges], object], graphs: list[tuple[Nodes, Edges]]) -> float:
    """The mean processor time for one graph."""
    start = time.process_time()
    for nodes, edges in graphs:
        function(nodes, edges)
    return (time.process_time() - start) / len(graphs)


def main() -> None:
    print(f"{'':<10}{'shape':<8}{f'ms for {LARGE:,}':>14}{'growth':>8}")
    for name, function, count in [("layers", layers, 25), ("run_flow", run_to_the_end, 3)]:
        for shape in SHAPES:
            # Ten small graphs against one large, in turns, so that both meet the same load.
            small = [make_graph(shape, SMALL) for _ in range(LARGE // SMALL)]
            large = [make_graph(shape, LARGE)]
            rounds = [(seconds(function, small), seconds(function, large)) for _ in range(count)]
            quick, slow = map(min, zip(*rounds, strict=True))  # other programs only ever add time
            print(f"{name:<10}{shape:<8}{slow * 1000:>14.0f}{slow / quick:>8.1f}")


if __name__ == "__main__":
    main()

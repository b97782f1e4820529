"""Measure how much longer sort_nodes takes on ten times the nodes."""

import random
import time
from collections.abc import Callable, Iterable

from queue_sort import sort_nodes

Nodes = list[dict[str, object]]

SMALL, LARGE, ROUNDS = 1_000, 10_000, 25
# What node n depends on.
SHAPES: dict[str, Callable[[int], Iterable[int]]] = {
    "chain": lambda n: [n - 1] if n else [],
    "fan": lambda n: [0] if n else [],
    "random": lambda n: random.Random(n).sample(range(n), min(n, 3)),
}


def make_nodes(shape: str, size: int) -> Nodes:
    needs = SHAPES[shape]
    return [{"name": f"n{n}", "dependencies": [f"n{m}" for m in needs(n)]} for n in range(size)]


def milliseconds(inputs: list[Nodes]) -> float:
    """The mean processor time of one call."""
    start = time.process_time()
    for nodes in inputs:
        sort_nodes(nodes)
    return 1000 * (time.process_time() - start) / len(inputs)


def main() -> None:
    print(f"{'shape':<8}{SMALL:>10,}{LARGE:>10,}   ratio")
    for shape in SHAPES:
        # Both sizes get the same number of nodes in all, so that noise hits them alike.
        many = [make_nodes(shape, SMALL) for _ in range(LARGE // SMALL)]
        trials = many, [make_nodes(shape, LARGE)]
        rounds = [[milliseconds(inputs) for inputs in trials] for _ in range(ROUNDS)]
        small, large = map(min, zip(*rounds, strict=True))
        times = f"{small:>7.1f} ms{large:>7.1f} ms"
        print(f"{shape:<8}{times}{large / small:>8.1f}")


if __name__ == "__main__":
    main()

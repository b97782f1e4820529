"""Show what ten times the nodes cost, in processor time. Add --journal to write one too."""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from workflow_engine import Options, run_workflow

SMALL, LARGE, ROUNDS = 1_000, 10_000, 3
# What node n of `size` depends on, for n of 1 or more.
SHAPES: dict[str, Callable[[int, int], list[object]]] = {
    "chain": lambda n, size: [f"n{n - 1}"],
    "fan and join": lambda n, size: [f"n{m}" for m in (range(1, n) if n == size - 1 else [0])],
    "mesh": lambda n, size: [f"n{m}" for m in {n // 2, n // 3, max(0, n - 50)}],
    "skipped chain": lambda n, size: [{"node": f"n{n - 1}", "handle": "never"}],
}


def seconds(shape: str, size: int, journalled: bool) -> float:
    nodes = [
        {
            "id": f"n{n}",
            "type": "echo",
            "config": {"text": "from {{ input.url }}"},
            "depends_on": SHAPES[shape](n, size) if n else [],
        }
        for n in range(size)
    ]
    with tempfile.TemporaryDirectory() as folder:
        options = Options(journal=Path(folder, "run.db") if journalled else None)
        began = time.process_time()
        *_, final = run_workflow({"nodes": nodes}, {"echo": dict}, {"input": {"url": "x"}}, options)
        used = time.process_time() - began
    if final.error:
        raise RuntimeError(final.error)
    return used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--journal", action="store_true")
    journalled = parser.parse_args().journal
    print(f"{'shape':<14}{SMALL:>10,}{LARGE:>10,}  ratio")
    for shape in SHAPES:
        rounds = []
        for _ in range(ROUNDS):
            # Ten small runs against one large: a single short run could dodge a busy spell.
            ten = [seconds(shape, SMALL, journalled) for _ in range(LARGE // SMALL)]
            rounds.append((sum(ten) / len(ten), seconds(shape, LARGE, journalled)))
        small, large = map(min, zip(*rounds, strict=True))
        print(f"{shape:<14}{small:>8.3f} s{large:>8.3f} s{large / small:>7.1f}", flush=True)


if __name__ == "__main__":
    main()

"""For the tests: workflows of any size, and how the cost of a run grows with that size."""

import contextlib
import math
import sys
from collections.abc import Callable, Iterator
from unittest import mock

from given_trial import Trial

from exercises._kata.testing.errors import Failure
from exercises._kata.testing.growth import ALLOWED, count_steps


def chain(size: int) -> str:
    return "n0 " + " ".join(f"n{n}:n{n - 1}" for n in range(1, size))


def fan_in(size: int) -> str:
    names = [f"n{n}" for n in range(size - 1)]
    return " ".join(names) + " join:" + "+".join(names)


def fan_out(size: int) -> str:
    return "n0 " + " ".join(f"n{n}:n0" for n in range(1, size))


def dense(size: int) -> str:
    """Each node waits for all the earlier ones. It is the edges that grow as `size` does."""
    names = [f"n{n}" for n in range(math.isqrt(8 * size))]
    return " ".join(f"{name}:{'+'.join(names[:n])}" for n, name in enumerate(names))


SHAPES = {
    "a chain": chain,
    "many nodes and one join": fan_in,
    "many nodes that wait for one": fan_out,
    "nodes that each wait for all the earlier ones": dense,
}


def behind(edge: str, text: str) -> str:
    """Give this edge to each node that has none: `a b:a` becomes `a:edge b:a`."""
    words = [word.partition(":") for word in text.split()]
    return " ".join(f"{name}:{needs or edge}" for name, _, needs in words)


@contextlib.contextmanager
def usual_recursion_limit() -> Iterator[None]:
    """Undo a higher limit that the answer has set, and ignore any that it sets in the block."""
    previous = sys.getrecursionlimit()
    sys.setrecursionlimit(1000)
    try:
        with mock.patch("sys.setrecursionlimit"):
            yield
    finally:
        sys.setrecursionlimit(previous)


def grows_gently(what: str, run: Callable[[str], Trial], wide: int = 60) -> None:
    """Count the lines of the answer that run, on every thread, for each shape at two sizes.

    A short loop over the ready nodes shows only if there are very many: `wide` says how many.
    """

    def count(text: str) -> int:
        # Reading `final` fails the test unless the run ended properly.
        return count_steps(lambda: run(text).final, in_new_threads=True)

    for shape, make in SHAPES.items():
        size = wide if make is fan_out else 60
        small, large = count(make(size)), count(make(8 * size))
        if large > ALLOWED * small:
            raise Failure(
                f"On {shape}, where {what},\n"
                f"your code ran {small:,} lines. With about eight times the edges, it ran\n"
                f"{large:,}, and may run only {ALLOWED} times as many. When a node ends, look\n"
                "only at its successors, and keep a count of what each still waits for.",
                rule="The work must grow about as the input does.",
                example=shape,
            )

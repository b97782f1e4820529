"""The scheduler's structures, worked out by hand. README.md has the contract."""

from typing import NamedTuple


class Round(NamedTuple):
    """One pop, and the state after its releases."""

    popped: str
    remaining: dict[str, int]
    ready: list[str]


class Trace(NamedTuple):
    """The graph, the state at the start, and every round."""

    predecessors: dict[str, list[str]]
    dependents: dict[str, list[str]]
    remaining: dict[str, int]
    ready: list[str]
    rounds: list[Round]


def example() -> Trace:
    """The trace of `x:1 y:0:x z:2`."""
    return Trace(
        predecessors={"x": [], "y": ["x"], "z": []},
        dependents={"x": ["y"], "y": [], "z": []},
        remaining={"x": 0, "y": 1, "z": 0},
        ready=["x", "z"],
        rounds=[
            Round("x", remaining={"x": 0, "y": 0, "z": 0}, ready=["y", "z"]),
            Round("y", remaining={"x": 0, "y": 0, "z": 0}, ready=["z"]),
            Round("z", remaining={"x": 0, "y": 0, "z": 0}, ready=[]),
        ],
    )


def chain() -> Trace:
    """The trace of `a:0:b b:1:c c:2`."""
    # TODO: task 1
    raise NotImplementedError


def diamond() -> Trace:
    """The trace of `a:3 b:2:a c:1:a d:0:b+c`."""
    # TODO: task 2
    raise NotImplementedError


def with_cycle() -> Trace:
    """The trace of `e:1 a:1 b:0:a+c c:0:b d:0:c`."""
    # TODO: task 3
    raise NotImplementedError

"""The scheduler's structures, worked out by hand."""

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
    return Trace(
        predecessors={"a": ["b"], "b": ["c"], "c": []},
        dependents={"a": [], "b": ["a"], "c": ["b"]},
        remaining={"a": 1, "b": 1, "c": 0},
        ready=["c"],
        rounds=[
            Round("c", remaining={"a": 1, "b": 0, "c": 0}, ready=["b"]),
            Round("b", remaining={"a": 0, "b": 0, "c": 0}, ready=["a"]),
            Round("a", remaining={"a": 0, "b": 0, "c": 0}, ready=[]),
        ],
    )


def diamond() -> Trace:
    """The trace of `a:3 b:2:a c:1:a d:0:b+c`."""
    return Trace(
        predecessors={"a": [], "b": ["a"], "c": ["a"], "d": ["b", "c"]},
        dependents={"a": ["b", "c"], "b": ["d"], "c": ["d"], "d": []},
        remaining={"a": 0, "b": 1, "c": 1, "d": 2},
        ready=["a"],
        rounds=[
            Round("a", remaining={"a": 0, "b": 0, "c": 0, "d": 2}, ready=["c", "b"]),
            Round("c", remaining={"a": 0, "b": 0, "c": 0, "d": 1}, ready=["b"]),
            Round("b", remaining={"a": 0, "b": 0, "c": 0, "d": 0}, ready=["d"]),
            Round("d", remaining={"a": 0, "b": 0, "c": 0, "d": 0}, ready=[]),
        ],
    )


def with_cycle() -> Trace:
    """The trace of `e:1 a:1 b:0:a+c c:0:b d:0:c`."""
    return Trace(
        predecessors={"a": [], "b": ["a", "c"], "c": ["b"], "d": ["c"], "e": []},
        dependents={"a": ["b"], "b": ["c"], "c": ["b", "d"], "d": [], "e": []},
        remaining={"a": 0, "b": 2, "c": 1, "d": 1, "e": 0},
        ready=["a", "e"],
        rounds=[
            Round("a", remaining={"a": 0, "b": 1, "c": 1, "d": 1, "e": 0}, ready=["e"]),
            Round("e", remaining={"a": 0, "b": 1, "c": 1, "d": 1, "e": 0}, ready=[]),
        ],
    )

"""Run a workflow on a pool of threads, as a stream of events. README.md has the contract."""

import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from variable_pool import VariablePool
from workflow_graph import SCOPES, ConfigError, Edge, Graph, Node, json_copy, load_graph
from workflow_journal import Journal, Record, fingerprint

Handler = Callable[[dict[str, Any]], dict[str, Any]]
Variables = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Event:
    kind: str
    node: str | None = None  # None in the final event, which alone has the next two fields
    records: dict[str, Record] = field(default_factory=dict)
    error: str | None = None


@dataclass(frozen=True)
class Options:
    workers: int = 10
    max_steps: int | None = None
    max_seconds: float | None = None
    clock: Callable[[], float] = time.monotonic
    journal: str | Path | None = None
    on_event: Callable[[Event], object] | None = None

    def __post_init__(self) -> None:
        if type(self.workers) is not int or self.workers < 1:
            raise ConfigError(f"workers must be an int of 1 or more, not {self.workers!r}")
        for name, limit in [("max_steps", self.max_steps), ("max_seconds", self.max_seconds)]:
            if limit is not None and not (type(limit) in (int, float) and limit >= 0):
                raise ConfigError(f"{name} must be None or a number of 0 or more, not {limit!r}")


def check_variables(variables: Variables | None) -> Variables:
    """Return a checked copy of the caller's variables, with all four scopes."""
    try:
        scopes = json_copy({} if variables is None else variables)
    except ValueError as error:
        raise ConfigError(f"variables is not plain JSON: {error}") from None
    if not isinstance(scopes, dict):
        raise ConfigError(f"variables must be a dict, found {type(scopes).__name__}")
    for scope, values in scopes.items():
        if scope not in SCOPES or not isinstance(values, dict):
            raise ConfigError(f"variables[{scope!r}] must be one of {SCOPES}, and hold a dict")
    return {scope: scopes.get(scope, {}) for scope in SCOPES}


def check_output(output: object) -> dict[str, Any]:
    """Return a copy of a handler's output, or raise ValueError if no journal could hold it."""
    if not isinstance(output, dict):
        raise ValueError(f"the output must be a dict, found {type(output).__name__}")
    try:
        return dict(json_copy(output))
    except ValueError as error:
        raise ValueError(f"the output is not plain JSON: {error}") from None


def run_workflow(
    config: object,
    handlers: Mapping[str, Handler],
    variables: Variables | None = None,
    options: Options | None = None,
) -> Generator[Event, None, None]:
    """Run the nodes and yield what happens: for one node, started, succeeded, run_succeeded."""
    # TODO: tasks 3 to 6
    raise NotImplementedError

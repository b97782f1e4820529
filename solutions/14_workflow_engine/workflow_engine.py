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
    options = options or Options()
    graph = load_graph(config)
    scopes = check_variables(variables)
    if not isinstance(handlers, Mapping):
        raise ConfigError(f"handlers must be a mapping, found {type(handlers).__name__}")
    for node in graph.nodes.values():
        if not callable(handlers.get(node.type)):
            raise ConfigError(f"node {node.id!r} has the type {node.type!r}, which has no handler")

    def announced(event: Event) -> Event:
        if options.on_event is not None:
            options.on_event(event)
        return event

    # However this block is left, it waits for the running handlers and closes the journal.
    with ExitStack() as cleanup:
        journal = None
        if options.journal is not None:
            journal = Journal(options.journal, fingerprint(config, scopes["input"]))
            cleanup.enter_context(closing(journal))
        threads = cleanup.enter_context(ThreadPoolExecutor(options.workers))
        run = _Run(graph, handlers, scopes, options, journal)
        for event in run.events(threads):
            yield announced(event)
    yield announced(run.final_event())


class _Run:
    """The state of one run. Only `_attempt` runs on a worker, so none of it needs a lock."""

    def __init__(
        self,
        graph: Graph,
        handlers: Mapping[str, Handler],
        scopes: Variables,
        options: Options,
        journal: Journal | None,
    ) -> None:
        self.graph = graph
        self.handlers = handlers
        self.options = options
        self.journal = journal
        self.pool = VariablePool()
        for scope, values in scopes.items():
            self.pool.update(scope, values)
        self.records = {name: Record() for name in graph.nodes}
        # How many of each node's predecessors have not ended. At 0, it joins `settled`.
        self.remaining = {name: len(sources) for name, sources in graph.predecessors.items()}
        self.settled = deque(node for node in graph.nodes.values() if not node.depends_on)
        self.ready: deque[Node] = deque()  # these will run, when there is a free worker
        self.running: dict[Future[Record], Node] = {}
        self.done: SimpleQueue[Future[Record]] = SimpleQueue()
        self.steps = 0
        self.began = options.clock()

    def events(self, threads: ThreadPoolExecutor) -> Iterator[Event]:
        while True:
            while self.settled:
                yield from self._decide(self.settled.popleft())
            # Nothing waits in the executor's own queue, where it could start past a limit.
            while self.ready and len(self.running) < self.options.workers and not self._limit():
                yield self._start(self.ready.popleft(), threads)
            if not self.running:
                return
            future = self.done.get()
            yield self._collect(self.running.pop(future), future.result())

    def final_event(self) -> Event:
        problems = [
            f"node {name!r} failed: {record.error}"
            for name, record in self.records.items()
            if record.status == "failed"
        ]
        if self.ready:
            problems.append(f"the run reached {self._limit()}")
        if problems:
            return Event("run_failed", records=self.records, error="; ".join(problems))
        return Event("run_succeeded", records=self.records)

    def _decide(self, node: Node) -> Iterator[Event]:
        """Every edge into this node is decided, so its fate can be."""
        sources = [self.records[name].status for name in self.graph.predecessors[node.id]]
        earlier = self.journal.records.get(node.id) if self.journal else None
        if "failed" in sources or "blocked" in sources:
            self._end(node, Record("blocked"))
            yield Event("blocked", node.id)
        elif node.depends_on and not any(map(self._is_taken, node.depends_on)):
            self._end(node, Record("skipped"))
            yield Event("skipped", node.id)
        elif earlier and earlier.status != "unfinished":
            self._end(node, earlier)
            yield Event("restored", node.id)
        else:
            self.ready.append(node)

    def _is_taken(self, edge: Edge) -> bool:
        output = self.records[edge.source].output  # None unless the source succeeded
        return output is not None and edge.handle in (None, output.get("handle"))

    def _limit(self) -> str | None:
        """The limit that forbids another step, if one does."""
        steps, seconds = self.options.max_steps, self.options.max_seconds
        if steps is not None and self.steps >= steps:
            return f"max_steps ({steps})"
        if seconds is not None and self.options.clock() - self.began >= seconds:
            return f"max_seconds ({seconds})"
        return None

    def _start(self, node: Node, threads: ThreadPoolExecutor) -> Event:
        self.steps += 1
        record = Record(attempts=self.records[node.id].attempts + 1)
        self._keep(node, record)
        future = threads.submit(self._attempt, node, record)
        self.running[future] = node
        future.add_done_callback(self.done.put)
        return Event("started", node.id)

    def _attempt(self, node: Node, record: Record) -> Record:
        began = self.options.clock()
        try:
            record = replace(record, input=self.pool.render(node.config))
            # The handler gets a copy, so the record shows what it was given.
            output = self.handlers[node.type](deepcopy(record.input or {}))
            record = replace(record, status="succeeded", output=check_output(output))
        except KeyboardInterrupt:
            raise  # the user wants the whole run to stop
        except BaseException as error:  # SystemExit and CancelledError are not Exceptions
            status = "failed" if record.attempts > node.retries else "unfinished"
            text = "".join(traceback.format_exception_only(error)).strip()
            record = replace(record, status=status, error=text)
        return replace(record, elapsed=self.options.clock() - began)

    def _collect(self, node: Node, record: Record) -> Event:
        self._keep(node, record)  # first: nobody may act on a result that a crash could lose
        if record.status == "unfinished":
            self.ready.append(node)
            return Event("retrying", node.id)
        self._end(node, record)
        return Event(record.status, node.id)

    def _keep(self, node: Node, record: Record) -> None:
        if self.journal:
            self.journal.write(node.id, record)
        self.records[node.id] = record

    def _end(self, node: Node, record: Record) -> None:
        """Publish the node's output, and decide the edges that leave it."""
        self.records[node.id] = record
        self.pool.update(node.id, record.output or {})
        for name in self.graph.successors[node.id]:
            self.remaining[name] -= 1
            if self.remaining[name] == 0:
                self.settled.append(self.graph.nodes[name])

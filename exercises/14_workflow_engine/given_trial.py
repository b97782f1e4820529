"""For the tests: run a workflow on scripted handlers, and judge what happened by the rules."""

import copy
import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NoReturn

import workflow_engine

from exercises._kata import graphs
from exercises._kata.testing.calls import shown
from exercises._kata.testing.errors import (
    Broken,
    Cause,
    cause_of,
    explain,
    report,
    wrapped,
)

PATIENCE = 8  # seconds; only a wrong answer waits this long
GRACE = 0.05  # seconds for something forbidden to show itself; a right answer passes with any value
Work = Callable[[dict[str, Any]], Any]
MUST_RUN = "It must run, because it has no incoming edge or at least one that is taken."
REASONS = {
    "succeeded": f"{MUST_RUN} It gets up to retries + 1 attempts, and one of them succeeds.",
    "failed": f"{MUST_RUN} It gets retries + 1 attempts, and all of them fail.",
    "skipped": "None of its incoming edges is taken. An edge is taken only if its source "
    "succeeded, and it is plain or its handle == the output's handle.",
    "blocked": "It depends on a node that is failed or blocked.",
}
NEVER_ENDED = (
    "Your run ended before this node did. A node that is skipped, blocked or failed has ended "
    "too, and the run must carry on with the other nodes."
)


def workflow(text: str, **extras: dict[str, Any]) -> dict[str, Any]:
    """Read `a b c:a.yes+b`: c depends on a's handle "yes", and on b. Node a has the type do_a."""
    nodes = []
    for word in text.split():
        name, _, needs = word.partition(":")
        edges = [need.partition(".") for need in needs.split("+") if need]
        depends_on = [{"node": n, "handle": handle} if dot else n for n, dot, handle in edges]
        node = {"id": name, "type": f"do_{name}", "depends_on": depends_on}
        nodes.append(node | extras.get(name, {}))
    return {"nodes": nodes}


def edges_of(node: dict[str, Any]) -> list[tuple[str, str | None]]:
    return [
        (e, None) if isinstance(e, str) else (e["node"], e["handle"]) for e in node["depends_on"]
    ]


class Script:
    """Work that raises for its first few attempts, and then chooses a handle, if it has one."""

    def __init__(self, handle: str | None = None, failures: int = 0) -> None:
        self.handle, self.failures, self._calls = handle, failures, 0

    def __call__(self, config: dict[str, Any]) -> dict[str, Any]:
        self._calls += 1
        if self._calls <= self.failures:
            raise OSError(f"fault number {self._calls}")
        return self.output

    @property
    def output(self) -> dict[str, Any]:
        return {} if self.handle is None else {"handle": self.handle}

    def __str__(self) -> str:
        words = [f"raises {self.failures} time(s)"] if self.failures else []
        if self.handle is not None:
            words.append(f"chooses {self.handle!r}")
        return ", then ".join(words)


class Clock:
    """Time that passes only when a handler says so."""

    now = 1000.0

    def __call__(self) -> float:
        return self.now

    def takes(self, seconds: float, work: Work = lambda config: {}) -> Work:
        def timed(config: dict[str, Any]) -> Any:
            self.now += seconds
            return work(config)

        return timed


class Trial:
    """One call of run_workflow, made at once. A node without `work` returns {}.

    The reader passes each event to `on_read`. It closes the generator if that returns True, or if
    the event's kind and node are `stop_at`.
    """

    def __init__(
        self,
        config: dict[str, Any] | str,
        work: dict[str, Work] | None = None,
        note: str = "",
        *,
        variables: Any = None,
        handlers: Mapping[str, Work] | None = None,
        stop_at: tuple[str, str] | None = None,
        on_read: Callable[[workflow_engine.Event], bool | None] = lambda event: None,
        **options: Any,
    ) -> None:
        self.config = workflow(config) if isinstance(config, str) else config
        self.nodes = {node["id"]: node for node in self.config["nodes"]}
        self.work = work or {}
        self.events: list[workflow_engine.Event] = []
        self.log: list[tuple[str, str]] = []  # ("enter" or "leave", node), from the handlers
        self.error: BaseException | None = None
        self._notes = [f"{n} {w}" for n, w in self.work.items() if isinstance(w, Script) and str(w)]
        self._notes += [f"{k}={v}" for k, v in options.items() if isinstance(v, int | float)]
        if variables:
            self._notes.append(f"variables={variables}")
        if note:
            self._notes.append(note)
        if handlers is None:
            handlers = {node["type"]: partial(self._handle, n) for n, node in self.nodes.items()}
        given = copy.deepcopy((self.config, variables, list(handlers)))

        def read() -> None:
            try:
                chosen = workflow_engine.Options(**options) if options else None
                stream = workflow_engine.run_workflow(self.config, handlers, variables, chosen)
                for event in stream:
                    self.events.append(event)
                    if on_read(event) or (event.kind, event.node) == stop_at:
                        stream.close()
                    if len(self.events) > 20 * len(self.nodes) + 20:
                        raise OverflowError("the test stopped reading: far too many events")
            except BaseException as error:
                self.error = error

        reader = threading.Thread(target=read, daemon=True)
        started = time.monotonic()
        reader.start()
        progress = None
        while reader.is_alive() and progress != len(self.events):
            progress = len(self.events)
            reader.join(PATIENCE * 1.5)
        # In a run this long, a handler may have given up waiting for another.
        self._waited = time.monotonic() - started >= PATIENCE
        if reader.is_alive():
            self.fail("The run hangs. Is it waiting while no node is running?")
        if isinstance(self.error, NotImplementedError):
            raise self.error
        now = (self.config, variables, list(handlers))
        self.require(now == given, "The caller's input must not change.")

    def _handle(self, name: str, config: dict[str, Any]) -> Any:
        self.log.append(("enter", name))
        try:
            return self.work[name](config) if name in self.work else {}
        finally:
            self.log.append(("leave", name))

    @property
    def calls(self) -> Counter[str]:
        return Counter(name for what, name in self.log if what == "enter")

    @property
    def final(self) -> workflow_engine.Event:
        """The final event, once the stream has been found to have the right shape."""
        if isinstance(self.error, RecursionError):
            self.fail("Python allows about 1,000 nested calls: use a loop and a queue.")
        self.require(self.error is None, "This run must end with a final event, and not raise.")
        ends = [event for event in self.events if event.kind in ("run_succeeded", "run_failed")]
        self.require(ends == self.events[-1:] and ends, "Exactly one final event comes, and last.")
        self.require(ends[0].node is None, "The final event's `node` is None.")
        self.require(set(ends[0].records) == set(self.nodes), "`records` has every node, by id.")
        return ends[0]

    def kinds(self, name: str) -> list[str]:
        return [event.kind for event in self.events if event.node == name]

    def expect(self, name: str, rule: str, **fields: object) -> None:
        record = self.final.records[name]
        for field, value in fields.items():
            if (found := getattr(record, field)) != value:
                why = f" (Its error: {record.error})" if record.error and field != "error" else ""
                self.fail(
                    Broken(
                        f"Node {name}: {field} must be {value!r}, not {shown(found)}{why}. {rule}",
                        rule,
                    )
                )

    def ends(self, kind: str, rule: str, *words: str) -> None:
        self.require(self.final.kind == kind, f"The final event must be {kind}. {rule}")
        error = self.final.error
        holds = error is None if kind == "run_succeeded" else all(w in str(error) for w in words)
        wanted = f"name {', '.join(words)}" if words else "be None"
        self.require(
            holds,
            Broken(
                f"The final event's error must {wanted}, but it is {error!r}.",
                "The final event's error names what failed, or is None.",
            ),
        )

    def refused(self, kind: type[Exception], rule: str, *words: str) -> None:
        self.require(
            not self.log and not self.events,
            f"{rule} Raise {kind.__name__} before any handler or event.",
        )
        self.require(isinstance(self.error, kind), f"This must raise {kind.__name__}. {rule}")
        for word in words:
            self.require(
                word in str(self.error), Broken(f"The error's message must name {word!r}.", rule)
            )

    def judge(self) -> None:
        """Check a run of Scripts that has no limit and resumes nothing."""
        records = self.final.records
        order = {entry: place for place, entry in reversed(list(enumerate(self.log)))}
        last = {entry: place for place, entry in enumerate(self.log)}
        for name, calls in self.calls.items():
            for source, _ in edges_of(self.nodes[name]):
                early = last.get(("leave", source), -1) > order["enter", name]
                self.require(
                    not early,
                    Broken(
                        f"{name} started before {source} had ended. "
                        "A node waits for all the nodes that it depends on.",
                        "A node starts only when all the nodes that it depends on have ended.",
                    ),
                )
            self.require(
                calls == 1 or name in self.work,
                Broken(
                    f"{name} must run once, not {calls} times.", "A node that succeeds runs once."
                ),
            )
        scripts: dict[str, Any] = {name: self.work.get(name, Script()) for name in self.nodes}
        fates = self._fates(scripts)
        for name, (status, attempts) in fates.items():
            unfinished = records[name].status == "unfinished"
            reason = f"{REASONS[status]} {NEVER_ENDED}" if unfinished else REASONS[status]
            self.expect(name, reason, status=status)
            self.require(
                self.calls[name] == attempts == records[name].attempts,
                Broken(
                    f"{name} must get {attempts} attempt(s). Its handler was called "
                    f"{self.calls[name]} time(s), and its record says {records[name].attempts}.",
                    "A node gets attempts until one succeeds or its retries run out.",
                ),
            )
            kinds = (["started", "retrying"] * attempts)[:-1] + [status]
            self.require(
                self.kinds(name) == kinds,
                Broken(
                    f"The events of {name} must be {kinds}.",
                    "A node's events follow its attempts, and end with its status.",
                ),
            )
            if attempts:
                self.expect(name, "`input` is the config that the handler got.", input={})
            else:
                rule = "A node with no attempt keeps the record's defaults."
                self.expect(name, rule, input=None, elapsed=0)
            if status == "succeeded":
                output = scripts[name].output
                self.expect(name, "The record keeps the handler's whole output.", output=output)
            else:
                self.expect(name, "Only a node that succeeded has an output.", output=None)
            if status != "failed":
                self.expect(name, "`error` describes the last attempt alone.", error=None)
        failed = [name for name, (status, _) in fates.items() if status == "failed"]
        kind = "run_failed" if failed else "run_succeeded"
        rule = "A run fails only if a node fails, or if a limit keeps an attempt from starting."
        self.ends(kind, rule, *failed)

    def _fates(self, scripts: dict[str, Script]) -> dict[str, tuple[str, int]]:
        """Each node's status and attempts, straight from the definitions, sources first."""
        fates: dict[str, tuple[str, int]] = {}
        while len(fates) < len(self.nodes):
            for name, node in self.nodes.items():
                edges = edges_of(node)
                if any(source not in fates for source, _ in edges):
                    continue
                ran = [(source, h) for source, h in edges if fates[source][0] == "succeeded"]
                failures, retries = scripts[name].failures, node.get("retries", 0)
                if any(fates[source][0] in ("failed", "blocked") for source, _ in edges):
                    fates[name] = ("blocked", 0)
                elif edges and not any(h in (None, scripts[source].handle) for source, h in ran):
                    fates[name] = ("skipped", 0)
                else:
                    status = "failed" if failures > retries else "succeeded"
                    fates[name] = (status, min(failures, retries) + 1)
        return fates

    def require(self, holds: object, rule: str) -> None:
        if not holds:
            self.fail(rule)

    def fail(self, rule: str) -> NoReturn:
        nodes = [f"    {shown(node, 200)}," for node in self.config["nodes"]]
        if len(nodes) > 6:
            nodes[6:] = [f"    ... and {len(nodes) - 6} more"]
        events = [f"{event.node or ''} {event.kind}".strip() for event in self.events]
        if len(events) > 16:
            events[16:] = ["..."]
        lines = ["A run of these nodes:", *nodes]
        if self._notes:
            lines.append(wrapped(f"where:    {'; '.join(self._notes)}"))
        lines.append(wrapped(f"events:   {', '.join(events) or 'none'}"))
        if self.error:
            lines.append(wrapped(f"raised:   {explain(self.error)}"))
        cause = Cause.WAITED if self._waited else cause_of(self.error)
        raise report(lines, rule, example="\n".join(nodes), cause=cause)


def judge_generated(*, branches: bool = False, failures: bool = False) -> None:
    """Judge runs of generated workflows. One that breaks a rule is shrunk before it is shown."""

    def pick(choices: list[Any], *about: str) -> Any:
        # Seeded by name, so that a node or an edge stays the same while the graph shrinks.
        return random.Random(f"{graphs.SEED} {about}").choice(choices)

    def check(graph: graphs.Graph) -> None:
        words, extras = [], {}
        work: dict[str, Work] = {}
        for node in graph:
            name = node.id.replace(" ", "_")
            handles = ["", ".yes", ".no"] if branches else [""]
            needs = [n.replace(" ", "_") + pick(handles, name, n) for n in node.depends_on]
            words.append(f"{name}:{'+'.join(needs)}")
            handle = pick(["yes", "no"], name) if branches else None
            work[name] = Script(handle, pick([0, 0, 0, 1, 2], name, "fails") if failures else 0)
            extras[name] = {"retries": pick([0, 1, 2], name, "retries")} if failures else {}
        Trial(workflow(" ".join(words), **extras), work, workers=3).judge()

    graphs.for_all(graphs.random_graphs(count=25), check)

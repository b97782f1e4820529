"""Run a workflow on scripted handlers, and judge what happened by the rules."""

import contextlib
import itertools
import random
import sys
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NoReturn

import variable_pool
import workflow_engine
import workflow_graph

from checks import workflow_rules as rules
from checks.workflow_rules import broken
from checks.workflow_shapes import edges_of, workflow
from exercises._kata import graphs
from exercises._kata.testing.calls import Call, listeners, shown
from exercises._kata.testing.errors import (
    Broken,
    Cause,
    cause_of,
    explain,
    is_answer,
    report,
    with_clue,
    wrapped,
)
from exercises._kata.testing.slips import clue_for

PATIENCE = 8  # seconds; only a wrong answer waits this long
GRACE = 0.05  # seconds for something forbidden to show itself; a right answer passes with any value
MOST_SHOWN = 8  # nodes in a message
RECORD_FIELDS = ["status", "attempts", "input", "output", "error", "elapsed"]
Work = Callable[[dict[str, Any]], Any]


class Script:
    """Work that raises for its first few attempts, and then chooses a handle, if it has one.

    It calls `before_success` in the attempt that succeeds.
    """

    def __init__(
        self,
        handle: str | None = None,
        failures: int = 0,
        before_success: Callable[[], object] = lambda: None,
    ) -> None:
        self.handle, self.failures, self.before_success = handle, failures, before_success
        self._calls = 0

    def __call__(self, config: dict[str, Any]) -> dict[str, Any]:
        self._calls += 1
        if self._calls <= self.failures:
            raise OSError(f"fault number {self._calls}")
        self.before_success()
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
    """Time that passes only when a test says so."""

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

    The consumer passes each event to `on_read`. It closes the generator if that returns True, or if
    the event's kind and node are `stop_at`.
    """

    def __init__(
        self,
        config: dict[str, Any] | str,
        work: Mapping[str, Work] | None = None,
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
        self._handler_errors: list[Exception] = []
        self._bad_stream: Broken | None = None  # why the consumer gave up, if it did
        self._input = self._describe(note, variables, options)
        self._watched = handlers is None  # a test's own handlers write nothing in the log
        if handlers is None:
            handlers = {node["type"]: partial(self._handle, n) for n, node in self.nodes.items()}
        given = [self.config, variables, list(handlers)]
        before = repr(given)

        def read() -> None:
            try:
                chosen = workflow_engine.Options(**options) if options else None
                stream = workflow_engine.run_workflow(self.config, handlers, variables, chosen)
                self._read(stream, lambda e: on_read(e) or (e.kind, e.node) == stop_at)
            except BaseException as error:
                self.error = error

        for listener in listeners:
            listener("\n".join(["run_workflow, with these nodes:", *self._input]))
        self._wait_for(threading.Thread(target=read, daemon=True))
        if isinstance(self.error, NotImplementedError):
            raise self.error
        if self._bad_stream:
            self.fail(self._bad_stream)
        after = [self.config, variables, list(handlers)]
        if repr(after) != before:
            here = (
                f"Afterwards, the config, the variables and the handlers' keys are {shown(after)}"
            )
            self.fail(broken(rules.KEEP_INPUT, here))

    def _describe(self, note: str, variables: Any, options: dict[str, Any]) -> list[str]:
        lines = [f"    {shown(node, 200)}," for node in self.config["nodes"][:MOST_SHOWN]]
        if len(self.config["nodes"]) > MOST_SHOWN:
            lines.append(f"    ... and {len(self.config['nodes']) - MOST_SHOWN} more")
        self._example = "\n".join(lines)
        scripts = {name: work for name, work in self.work.items() if isinstance(work, Script)}
        notes = [f"{name} {script}" for name, script in scripts.items() if str(script)]
        if len(notes) > MOST_SHOWN:
            notes[MOST_SHOWN:] = ["..."]
        notes += [f"{k}={v}" for k, v in options.items() if isinstance(v, int | float)]
        if options.get("journal"):
            notes.append(f"the journal is {Path(options['journal']).name!r}")
        if variables not in (None, {}):
            notes.append(f"variables={variables}")
        if note:
            notes.append(note)
        if notes:
            lines.append(wrapped(f"where:    {'; '.join(notes)}"))
        return lines

    def _read(self, stream: Any, wants_to_close: Callable[[Any], object]) -> None:
        if not hasattr(stream, "__iter__"):
            self._bad_stream = broken(rules.GENERATOR, f"It returned {shown(stream)}.")
            return
        for event in stream:
            if not all(hasattr(event, field) for field in ["kind", "node", "records", "error"]):
                self._bad_stream = broken(rules.GENERATOR, f"It yielded {shown(event)}.")
                return
            self.events.append(event)
            if wants_to_close(event):
                if not hasattr(stream, "close"):
                    here = f"It returned a {type(stream).__name__}, which cannot be closed."
                    self._bad_stream = broken(rules.GENERATOR, here)
                    return
                stream.close()
            if len(self.events) > 20 * len(self.nodes) + 20:
                here = f"The test stopped reading after {len(self.events)} events."
                self._bad_stream = broken(rules.NO_HANG, here)
                return

    def _wait_for(self, consumer: threading.Thread) -> None:
        started = time.monotonic()
        consumer.start()
        progress = None
        while consumer.is_alive() and progress != len(self.events):
            progress = len(self.events)
            consumer.join(PATIENCE * 1.5)
        # In a run this long, a handler may have given up waiting for another.
        self._waited = time.monotonic() - started >= PATIENCE
        if consumer.is_alive():
            here = f"No event came for {PATIENCE * 1.5:g} seconds"
            here += f", and {self.running} handler(s) are running. {_place_of(consumer)}"
            self.fail(broken(rules.NO_HANG, here))

    def _handle(self, name: str, config: dict[str, Any]) -> Any:
        self.log.append(("enter", name))
        try:
            return self.work[name](config) if name in self.work else {}
        except Exception as error:
            self._handler_errors.append(error)
            raise
        finally:
            self.log.append(("leave", name))

    @property
    def calls(self) -> Counter[str]:
        return Counter(name for what, name in self.log if what == "enter")

    @property
    def running(self) -> int:
        return sum(1 if what == "enter" else -1 for what, _ in self.log)

    @property
    def most_at_once(self) -> int:
        changes = [1 if what == "enter" else -1 for what, _ in self.log]
        return max(itertools.accumulate(changes), default=0)

    @cached_property
    def final(self) -> workflow_engine.Event:
        """The final event, once the stream has been found to have the right shape."""
        if isinstance(self.error, RecursionError) and len(self.nodes) > 100:
            self.fail(rules.NO_RECURSION)
        if self.error and {self.error, self.error.__cause__} & set(self._handler_errors):
            self.fail(broken(rules.FAIL, "The handler's exception must not reach the consumer."))
        self.require(self.error is None, rules.NO_RAISE)
        ends = [event for event in self.events if event.kind in ("run_succeeded", "run_failed")]
        self.require(ends == self.events[-1:] and ends, rules.ONE_FINAL)
        final = ends[0]
        has_all = isinstance(final.records, Mapping) and set(final.records) == set(self.nodes)
        if (
            final.node is not None
            or not has_all
            or not all(map(_is_record, final.records.values()))
        ):
            self.fail(broken(rules.FINAL_FIELDS, f"It is {shown(final)}"))
        return final

    def kinds(self, name: str) -> list[str]:
        return [event.kind for event in self.events if event.node == name]

    def expect(self, name: str, rule: str, clue: str = "", **fields: object) -> None:
        """Check some fields of a node's record. Only `rule` may be able to make them wrong."""
        record = self.final.records[name]
        for field, value in fields.items():
            if (found := getattr(record, field)) != value:
                here = f"The `{field}` of node {name} must be {value!r}, but it is {shown(found)}."
                if record.error and field != "error":
                    here += f" Its `error` is {shown(record.error)}."
                self.fail(broken(rule, here, clue))

    def expect_status(self, name: str, status: str) -> None:
        """Check a node's status. Which rule is broken depends on the status that it has instead."""
        found = self.final.records[name].status
        if found == status:
            return
        if self.kinds(name)[-1:] == [status]:
            rule = rules.RECORD_STATUS
        elif found == "unfinished":
            rule = rules.ALL_END
        elif status == "unfinished":
            rule = rules.STAY_UNFINISHED
        elif status == "blocked":
            rule = rules.BLOCK
        elif found == "blocked":
            rule = rules.ONLY_BLOCK
        elif status == "skipped":
            rule = rules.SKIP
        elif found == "skipped":
            rule = rules.RUN_IF_TAKEN
        elif found not in ("succeeded", "failed"):
            rule = rules.RECORD_STATUS
        elif status == "failed":
            rule = rules.FAIL
        elif self._watched and not self.calls[name]:
            rule = rules.CALL_HANDLER
        else:
            rule = rules.SUCCEED
        self.expect(name, rule, status=status)

    def expect_attempts(self, name: str, attempts: int) -> None:
        """Check how often the handler of a node that has ended was called, and its record."""
        if (calls := self.calls[name]) != attempts:
            script = self.work.get(name)
            if calls == 0:
                rule = rules.CALL_HANDLER
            elif script is None or (isinstance(script, Script) and script.failures < calls - 1):
                rule = rules.CALL_ONCE
            else:
                rule = rules.RETRY
            here = f"The handler of {name} must get {attempts} call(s), but it got {calls}."
            if error := self.final.records[name].error:
                here += f" The node's `error` is {shown(error)}."
            self.fail(broken(rule, here))
        self.expect(name, rules.RECORD_ATTEMPTS, attempts=attempts)

    def expect_events(self, name: str, kinds: list[str], rule: str = rules.EVENTS) -> None:
        if (found := self.kinds(name)) != kinds:
            self.fail(broken(rule, f"The events of {name} must be {kinds}, but they are {found}."))

    def all_succeed(self) -> None:
        """Check this first, so that a failed node is not mistaken for some other fault."""
        for name in self.nodes:  # the tests list a node after those that it waits for
            self.expect_status(name, "succeeded")
        self.ends()

    def ends(self, *failed: str, limit: str = "") -> None:
        """Check the final event of a run in which these nodes failed, and this limit was met."""
        kind, error = "run_failed" if failed or limit else "run_succeeded", self.final.error
        if self.final.kind != kind:
            self.fail(broken(rules.FINAL_KIND, f"This one must end with {kind}."))
        if kind == "run_succeeded" and error is not None:
            self.fail(broken(rules.FINAL_NO_ERROR, f"It is {shown(error)}."))
        for rule, words in [(rules.NAME_FAILED, failed), (rules.NAME_LIMIT, [limit])]:
            for word in words:
                if word not in str(error or ""):
                    self.fail(broken(rule, f"It must name {word}, but it is {shown(error)}."))

    def refused(self, kind: type[Exception], rule: str, word: str = "", clue: str = "") -> None:
        if not isinstance(self.error, kind):
            self.fail(Broken(rule, rule, expected=f"raise {kind.__name__}", clue=clue))
        self.require(not self.log and not self.events, rules.REFUSE_FIRST)
        naming = rules.NAME_THE_FAULT if kind is workflow_graph.ConfigError else rules.NAME_THE_FILE
        is_named = word.lower() in str(self.error).lower()  # it may begin a sentence
        self.require(is_named, broken(naming, f"It must contain {word!r}."))

    def judge(self) -> None:
        """Check a run of Scripts that no limit stops, and that resumes nothing."""
        scripts: dict[str, Any] = {name: self.work.get(name, Script()) for name in self.nodes}
        fates = self._fates(scripts)
        # Sources first: one wrong node makes those after it wrong too, through no fault of theirs.
        for name, (status, attempts) in fates.items():
            self._check_order(name)
            if attempts and self.final.records[name].status in ("succeeded", "failed"):
                self.expect_attempts(name, attempts)
            self.expect_status(name, status)
            if not attempts:
                rule = rules.SKIP if status == "skipped" else rules.BLOCK
                self.require(not self.calls[name], broken(rule, f"The handler of {name} ran."))
                self.expect(name, rules.RECORD_DEFAULTS, attempts=0, input=None, elapsed=0)
            self.expect_events(name, (["started", "retrying"] * attempts)[:-1] + [status])
            if attempts:
                self.expect(name, rules.RECORD_INPUT, input={})
            if status == "succeeded":
                self.expect(name, rules.RECORD_OUTPUT, output=scripts[name].output)
            else:
                self.expect(name, rules.RECORD_DEFAULTS, output=None)
            if status != "failed":
                self.expect(name, rules.RECORD_DEFAULTS, error=None)
        self.ends(*(name for name, (status, _) in fates.items() if status == "failed"))

    def _check_order(self, name: str) -> None:
        if ("enter", name) in self.log:
            later = self.log[self.log.index(("enter", name)) :]
            for source, _ in edges_of(self.nodes[name]):
                if ("leave", source) in later:
                    here = f"But {name} started before {source} had ended."
                    self.fail(broken(rules.WAIT_FOR_ALL, here))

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
        events = [_brief(event) for event in self.events]
        if len(events) > 16:
            events[16:] = ["..."]
        lines = ["A run of these nodes:", *self._input]
        lines.append(wrapped(f"events:   {', '.join(events) or 'none'}"))
        if self.error:
            lines.append(wrapped(f"raised:   {explain(self.error)}"))
        if self.events and (clue := self._wrong_links()):
            rule = Broken(rule, getattr(rule, "rule", rule), clue=clue)
        elif self.error and not getattr(rule, "clue", ""):
            rule = with_clue(rule, clue_for(self.error))
        cause = Cause.WAITED if self._waited else cause_of(self.error)
        raise report(lines, rule, example=self._example, cause=cause)

    def _wrong_links(self) -> str:
        """A clue, if the engine was given a wrong graph. Then the engine itself may be right."""
        needs = {name: {edge[0] for edge in edges_of(node)} for name, node in self.nodes.items()}
        links = sorted((source, name) for name in needs for source in needs[name])
        with contextlib.suppress(Exception):
            graph = workflow_graph.load_graph(self.config)
            for field, found in [
                ("predecessors", [(s, n) for n in needs for s in graph.predecessors[n]]),
                ("successors", [(s, n) for s in needs for n in graph.successors[s]]),
            ]:
                if sorted(found) != links:
                    return f"Your load_graph gives wrong `{field}` here. Mend task 1 first."
        return ""


def _brief(event: Any) -> str:
    if not hasattr(event, "kind"):
        return shown(event, 60)
    return f"{event.node or ''} {event.kind}".strip()


def _place_of(thread: threading.Thread) -> str:
    stack = traceback.extract_stack(sys._current_frames().get(thread.ident or 0))
    for frame in reversed(stack):
        if is_answer(frame.filename):
            return f"Your code is at {Path(frame.filename).name}, line {frame.lineno}."
    return ""


def _is_record(record: object) -> bool:
    return all(hasattr(record, field) for field in RECORD_FIELDS)


def slow_and_fast(
    config: dict[str, Any] | str, slow: str, fast: str, work: dict[str, Script] | None = None
) -> None:
    """Judge a run in which the handler of `slow` cannot end until `fast` has run."""
    arrived, met = threading.Event(), []
    scripts = {slow: Script(), fast: Script(), **(work or {})}
    scripts[slow].before_success = lambda: met.append(arrived.wait(PATIENCE))
    scripts[fast].before_success = arrived.set
    trial = Trial(config, scripts, f"{slow} keeps running until {fast} has run")
    trial.judge()
    here = f"{fast} does not depend on {slow}, but it did not run while {slow} was running."
    trial.require(all(met), broken(rules.START_AT_ONCE, here))


def check_rendering(
    config: dict[str, Any],
    work: dict[str, Work],
    note: str,
    rule: str,
    variables: dict[str, Any],
    expected: dict[str, Any],
    **options: Any,
) -> None:
    """Check what the last node's handler gets. `variables` has all that its config reads."""
    got = []

    def keep_input(rendered: dict[str, Any]) -> dict[str, Any]:
        got.append(rendered)
        return {}

    last = config["nodes"][-1]
    work = work | {last["id"]: keep_input}
    fixed = {scope: variables[scope] for scope in variables if scope in workflow_graph.SCOPES}
    trial = Trial(config, work, note, variables=fixed, **options)
    record = trial.final.records[last["id"]]
    if got[:1] != [expected]:
        outcome = f"it got {got[0]}" if got else f"it was not called (error: {record.error})"
        here = f"The handler of {last['id']} must get {expected}, but {outcome}."
        trial.fail(broken(rule, here, pool_fault(last["config"], variables, expected)))
    trial.all_succeed()
    trial.expect_attempts(last["id"], 1)
    trial.expect(last["id"], rules.RECORD_INPUT, input=expected)


def render_alone(config: dict[str, Any], variables: dict[str, Any]) -> Call:
    """Ask the answer's pool, with no engine."""

    def render() -> Any:
        pool = variable_pool.VariablePool()
        for scope, values in variables.items():
            pool.update(scope, values)
        return pool.render(config)

    return Call(render)


def pool_fault(config: dict[str, Any], variables: dict[str, Any], expected: dict[str, Any]) -> str:
    """A clue, if the pool gets this wrong with no engine. Then the engine itself may be right."""
    call = render_alone(config, variables)
    if call.error is None and call.result == expected:
        return ""
    return "Your VariablePool gets this wrong even without the engine. Mend task 2 first."


def check_on_event(config: dict[str, Any] | str, work: dict[str, Work] | None = None) -> None:
    """Judge a run, and check that on_event hears of each event just before the consumer does."""
    heard: list[workflow_engine.Event] = []
    last_heard = []
    trial = Trial(
        config, work, on_event=heard.append, on_read=lambda event: last_heard.append(heard[-1:])
    )
    trial.judge()
    for event, last in zip(trial.events, last_heard, strict=True):
        if last != [event]:
            latest = f"had last heard {_brief(last[0])!r}" if last else "had not been called"
            here = f"When the consumer got {_brief(event)!r}, on_event {latest}."
            trial.fail(broken(rules.ON_EVENT, here))
    here = f"It was called {len(heard)} times, for {len(trial.events)} events."
    trial.require(heard == trial.events, broken(rules.ON_EVENT, here))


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

    graphs.for_all(graphs.random_graphs(), check)

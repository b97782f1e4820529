"""The flows for test_wave_runner.py, and the checks that judge the log of a run."""

import asyncio
import copy
import random
from collections.abc import Mapping
from itertools import groupby

import templates
import wave_runner
import waves

from checks.flow_rehearsal import Rehearsal, Role
from checks.layer_checks import misplaced
from exercises._kata.graphs import SEED, random_graphs
from exercises._kata.testing import calls
from exercises._kata.testing.calls import same, shown
from exercises._kata.testing.errors import (
    Broken,
    cause_of,
    explain,
    report,
    shorten,
    with_clue,
    wrapped,
)
from exercises._kata.testing.growth import probe
from exercises._kata.testing.slips import clue_for

LAST_KINDS = ["finished", "failed", "aborted"]
STOPS = {
    "abort": "abort is set",
    "close": "the consumer calls aclose()",
    "cancel": "the consumer's task is cancelled",
}
SIDE_NOTES = {
    "end": "the stream has ended",
    "other run": "another flow is run, of the node 'other'",
}
# How the README writes each kind of event.
FORMS = {
    "wave": "Event('wave', value=a list of ids)",
    "output": "Event('output', id, output)",
    "finished": "Event('finished', value=a dict)",
    "failed": "Event('failed', id, the exception)",
    "aborted": "Event('aborted')",
}
ENDINGS = {
    "finished": "If no handler raises and nothing stops the run, it ends with a 'finished' event.",
    "failed": "If a node fails, the stream ends with a 'failed' event.",
    "aborted": "If abort is set before the last event, the stream ends with an 'aborted' event.",
}
CHECK_AGAIN = "This came while your generator was paused at a 'wave' event. Check again after it."
CLEAN_UP = "The stream ends, or yields its last event, only when every clean-up is over."


def flow(edges="", inputs=None, **roles):
    """Nodes, edges and roles: flow("ab", a=2, b=1) is a -> b, where a takes two minutes."""
    nodes = [{"id": name} for name in roles]
    for node in nodes:
        if node["id"] in (inputs or {}):
            node["inputs"] = inputs[node["id"]]
    roles = {name: Role(role) if isinstance(role, int) else role for name, role in roles.items()}
    return nodes, [tuple(pair) for pair in edges.split()], roles


def generated_flow(graph):
    """A node's role depends only on its id, so it stays the same while the graph is shrunk."""
    roles = {}
    for node in graph:
        rng = random.Random(f"{SEED} {node.id}")
        then = rng.choice(["re-raises", "re-raises", "returns", "raises"])
        roles[node.id] = Role(2 * rng.randint(1, 4), clean_up=rng.randint(1, 3), then=then)
    edges = [(source, node.id) for node in graph for source in node.depends_on]
    return [{"id": node.id} for node in graph], edges, roles


def small_graphs():
    return [graph for graph in random_graphs() if len(graph) <= 12]


def in_words(entry):
    if entry.what == "event":
        if not isinstance(entry.detail, wave_runner.Event):
            return f"yields {shown(entry.detail, 60)}"
        kind, node, value = entry.detail
        parts = [shown(part, 60) for part in (node, value) if part is not None]
        return " ".join(["yields", str(kind), *parts])
    if entry.who is None:
        return (STOPS | SIDE_NOTES)[entry.what]
    if entry.what == "raises":
        return f"{entry.who} raises {entry.detail!r}"
    if entry.what == "has cleaned up" and entry.detail != "re-raises":
        return f"{entry.who} has cleaned up and {entry.detail}"
    return f"{entry.who} {entry.what}"


def has_its_form(event, ids):
    kind, node, value = event
    if kind == "wave":
        return node is None and isinstance(value, list)
    if kind == "finished":
        return node is None and isinstance(value, Mapping)
    if kind == "aborted":
        return node is None and value is None
    return node in ids and (kind == "output" or isinstance(value, BaseException))


def raises(error_type, function, *args):
    """Try one of the answer's earlier functions alone, to see whether a fault is there."""

    def attempt():
        try:
            function(*args)
        except error_type:
            return True
        return False

    return probe(attempt)


class Run(Rehearsal):
    """One run of the answer, made at once. The methods judge its log."""

    def __init__(self, graph, stop=None, *, inputs=None, source="", is_valid=True, **options):
        """`inputs` are what the handlers must get. `source` stands for a graph too long to show."""
        super().__init__(*graph, stop, **options)
        self.inputs, self.source, self.is_valid = inputs or {}, source, is_valid
        self.before = copy.deepcopy((self.nodes, self.edges))
        abort = ", abort" if self.with_abort else ""
        arguments = source or f"{shown(self.nodes)}, {shown(self.edges)}"
        self.text = f"run_flow({arguments}, handler{abort})"
        for listener in calls.listeners:
            listener(self.text)
        self.play(wave_runner.run_flow)
        self.events = [entry.detail for entry in self.entries("event")]
        for value in [self.error, *(getattr(event, "value", None) for event in self.events)]:
            if isinstance(value, NotImplementedError | MemoryError):
                raise value
        rule = "run_flow yields only Events."
        self.require(all(isinstance(event, wave_runner.Event) for event in self.events), rule)
        rule = "The caller's input must not change"
        for now, earlier in zip((self.nodes, self.edges), self.before, strict=True):
            text = f"{rule}, but afterwards it is {shown(now)}"
            self.require(now == earlier, Broken(text, f"{rule}."))

    def entries(self, *whats):
        return [entry for entry in self.log if entry.what in whats]

    def place(self, who, *whats):
        """Where such an entry first comes in the log. What never happened comes after all."""
        found = (n for n, e in enumerate(self.log) if e.who == who and e.what in whats)
        return next(found, len(self.log))

    def places(self, kind):
        return [n for n, e in enumerate(self.log) if e.what == "event" and e.detail.kind == kind]

    def require(self, holds, rule):
        if holds:
            return
        story = [
            shorten(f"minute {minute}: {'; '.join(map(in_words, entries))}")
            for minute, entries in groupby(self.log, key=lambda entry: entry.minute)
        ]
        if self.source:
            story = []  # too long to read
        if len(story) > 12:
            story[6:-5] = ["..."]
        pause = f", whose consumer spends {self.pause} minutes on each event" if self.pause else ""
        lines = [f"This run{pause}:", self.text]
        lines += [wrapped(line) for line in story]
        if self.error is not None:
            lines.append(f"raised:   {explain(self.error)}")
        rule = self.fault_in_layers() or self.fault_in_render() or rule
        if self.error is not None and not getattr(rule, "clue", ""):
            rule = with_clue(rule, clue_for(self.error))
        raise report(lines, rule, example=self.text, cause=cause_of(self.error))

    def fault_in_layers(self):
        if not self.is_valid or self.source:  # a large graph is too much work for a probe
            return None
        nodes, edges = copy.deepcopy(self.before)
        if misplaced(probe(waves.layers, nodes, edges), [node["id"] for node in nodes], edges):
            clue = "Your layers gets this graph wrong even without run_flow. Mend task 1 first."
            return with_clue("run_flow runs the layers that task 1 describes.", clue)
        return None

    def fault_in_render(self):
        if not self.inputs:
            return None
        nodes, edges = copy.deepcopy(self.before)
        templates_of = {node["id"]: node.get("inputs", {}) for node in nodes}
        earlier = {}
        for layer in waves.layers(nodes, edges):
            for name in layer:
                for key, template in templates_of[name].items():
                    if probe(templates.render, template, earlier) != self.inputs[name][key]:
                        clue = (
                            f"Your render gets {template!r} wrong even without run_flow, "
                            f"for the outputs {shown(earlier)}. Mend task 4 first."
                        )
                        return with_clue("A node's inputs are rendered as task 4 describes.", clue)
            earlier |= {name: self.output(name) for name in layer}
        return None

    def check_forms(self):
        for event in self.events:
            rule = f"The kind of an event is one of: {', '.join(FORMS)}."
            self.require(event.kind in list(FORMS), rule)
            rule = f"An event of the kind {event.kind!r} has the form {FORMS[event.kind]}."
            text = f"{rule} Yours is {shown(event)}."
            self.require(has_its_form(event, list(self.roles)), Broken(text, rule))

    def check_waves(self):
        """What holds for every run of a valid graph, however it ends."""
        self.check_forms()
        planned = "run_flow runs the layers that `layers` returns for its graph."
        try:
            plan = waves.layers(self.nodes, self.edges)
        except waves.GraphError:
            plan = None
        self.require(isinstance(plan, list), planned)
        places = self.places("wave")
        announced = [self.log[place].detail.value for place in places]
        rule = "The 'wave' events hold the lists that `layers` returns, each once and in turn."
        self.require(announced == plan[: len(announced)], rule)
        started = [entry.who for entry in self.entries("starts")]
        rule = "Each layer has a 'wave' event before its nodes start."
        self.require(set(started) <= {name for layer in announced for name in layer}, rule)
        self.require(len(started) == len(set(started)), "A node's handler is called only once.")
        reported = {self.log[place].detail.node: place for place in self.places("output")}
        self.require(len(reported) == len(self.places("output")), "An output is yielded once.")
        for name, place in reported.items():
            rule = Broken(
                f"An output event is for a node that returned, uncancelled. {name!r} had not.",
                "An output event is for a node that returned, uncancelled.",
            )
            self.require(self.place(name, "returns") < place, rule)
            rule = Broken(
                f"The output of {name!r} is what its handler returned: {self.output(name)!r}.",
                "A node's output is what its handler returned.",
            )
            self.require(same(self.log[place].detail.value, self.output(name)), rule)

        for number, (layer, announced_at) in enumerate(zip(plan, places, strict=False)):
            for name in sorted(set(layer).intersection(started)):
                rule = Broken(
                    f"{name!r} may start only when the consumer is done with its wave event.",
                    "A node starts only when the consumer is done with its wave event.",
                )
                start = self.place(name, "starts")
                self.require(announced_at < start, rule)
                asked = self.log[announced_at].minute + self.pause
                self.require(self.log[start].minute >= asked, rule)
            for name in plan[number - 1] if number else []:
                rule = "A layer waits until all the nodes of the layer before it have returned."
                text = f"{rule} {name!r} had not."
                self.require(self.place(name, "returns") < announced_at, Broken(text, rule))
                rule = "Each node of a layer has its 'output' event before the next 'wave' event."
                text = f"{rule} {name!r} had none."
                self.require(reported.get(name, announced_at) < announced_at, Broken(text, rule))
            minutes = {entry.minute for entry in self.entries("starts") if entry.who in layer}
            self.require(len(minutes) <= 1, "The nodes of a layer all run at the same time.")

    def check_prompt_outputs(self, until):
        yielded = {(e.detail.node, e.minute) for e in self.entries("event")}
        for entry in [] if self.pause else self.entries("returns"):
            rule = Broken(
                f"The output of {entry.who!r} is yielded as soon as it returns.",
                "An output is yielded as soon as its node returns.",
            )
            self.require(entry.minute >= until or (entry.who, entry.minute) in yielded, rule)

    def check_last_event(self, kind):
        kinds = [event.kind for event in self.events]
        self.require(kinds[-1:] == [kind], ENDINGS[kind])
        rule = "Only wave and output events come before the last one."
        self.require(all(each in ("wave", "output") for each in kinds[:-1]), rule)
        return self.events[-1]

    def check_nothing_left(self):
        rule = "However the stream ends, it leaves no asyncio task running."
        clue = "One of your tasks is still waiting for abort. Cancel that one too."
        self.require(not self.tasks_left, with_clue(rule, clue if self.abort_is_awaited else ""))

    def check_abort_kept(self):
        rule = "abort is the caller's input, so run_flow must not call its set() or clear()."
        self.require(self.abort_is_set == bool(self.entries("abort")), rule)

    def check_finished(self):
        rule = "If the graph is valid and no handler raises, the stream must not raise."
        self.require(self.error is None, rule)
        self.require(not self.hung, "The stream must end when all the nodes have returned.")
        self.check_waves()
        last = self.check_last_event("finished")
        rule = "In a run that finishes, every node has an 'output' event."
        self.require(len(self.places("output")) == len(self.roles), rule)
        self.check_prompt_outputs(until=float("inf"))
        outputs = {name: self.output(name) for name in self.roles}
        rule = "The 'finished' event holds the output of each node of this run, and nothing else."
        self.require(same(last.value, outputs), Broken(rule, rule, expected=shown(outputs)))
        self.check_inputs()
        self.check_nothing_left()
        self.check_abort_kept()

    def check_inputs(self):
        for entry in self.entries("starts"):
            found, due = entry.detail, self.inputs.get(entry.who, {})
            if not isinstance(found, dict) or found.keys() != due.keys():
                rule = "A handler gets a dict with the names of its node's inputs, and no others."
            else:
                rule = (
                    "Each input is exactly what render gives for its template, "
                    "with the outputs of all earlier layers and no others."
                )
            text = f"{rule} {entry.who!r} must get {due}, but got {shown(found)}."
            self.require(isinstance(found, dict) and found == due, Broken(text, rule))

    def check_stopped(self):
        """Judge a run by whichever came first: a failure, an abort, a close or a cancel."""
        causes = self.entries("raises", *STOPS)
        if not causes or self.log.index(causes[0]) > self.place(None, "end"):
            self.check_finished()
            return
        cause = causes[0]
        if cause.what == "cancel":
            rule = "If the consumer is cancelled, the stream raises CancelledError to it."
            self.require(isinstance(self.error, asyncio.CancelledError) or self.hung, rule)
        elif cause.what == "close":
            self.require(self.error is None, "After aclose(), the stream must not yield or raise.")
        else:
            kind = "aborted" if cause.what == "abort" else "failed"
            rule = ENDINGS[kind]
            if all(isinstance(each, asyncio.CancelledError) for each in [cause.detail, self.error]):
                clue = (
                    "A CancelledError is not an Exception. For a task that raised one, both "
                    "task.result() and task.exception() raise it again: ask task.cancelled() first."
                )
                rule = with_clue(rule, clue)
            self.require(self.error is None, rule)
        self.check_cancelled(cause)
        self.require(
            not self.hung,
            Broken(
                f"The stream must end when {in_words(cause)}, but never does.",
                "The stream must end when the run is stopped.",
            ),
        )
        self.check_waves()
        self.check_prompt_outputs(until=cause.minute)
        if cause.what == "abort":
            self.check_last_event("aborted")
        elif cause.what == "raises":
            last = self.check_last_event("failed")
            self.require(
                any(last.node == each.who and is_error(last.value, each.detail) for each in causes),
                Broken(
                    f"The last event is Event('failed', {cause.who!r}, "
                    "the very exception it raised).",
                    "The last event names the failed node and its exception.",
                ),
            )
        else:
            self.check_no_last_event()
        self.check_nothing_left()
        self.check_abort_kept()

    def check_no_last_event(self):
        rule = "A consumer that is cancelled gets no 'finished', 'failed' or 'aborted' event."
        self.require(all(event.kind not in LAST_KINDS for event in self.events), rule)

    def check_stopped_twice(self):
        """Judge a run in which a node fails, and which is also aborted or closed."""
        self.check_cancelled(self.entries("raises", *STOPS)[0])
        rule = "A run that stops for two reasons must still end, and must not raise."
        self.require(self.error is None and not self.hung, rule)
        if self.entries("abort"):
            endings = [event.kind for event in self.events if event.kind in LAST_KINDS]
            rule = "After a failure and an abort, end with one event: 'failed' or 'aborted'."
            self.require(endings in (["failed"], ["aborted"]), rule)
            self.check_last_event(endings[0])
        self.check_nothing_left()

    def check_interrupted(self):
        """Judge a run whose consumer is cancelled when something else has already stopped it."""
        cleaning = [entry.who for entry in self.entries("is cancelled")]
        ends = [self.place(name, "has cleaned up", "is cancelled again") for name in cleaning]
        if len(self.entries("cancel")) > 1 and ends:
            rule = "The stream waits for every clean-up, however often the consumer is cancelled."
            self.require(max(ends) < self.place(None, "end") or self.hung, rule)
        self.check_cancelled(self.entries("raises", *STOPS)[0])
        rule = (
            "If the consumer is cancelled during a clean-up, wait until the clean-up is over, "
            "and then raise the consumer's CancelledError."
        )
        self.require(isinstance(self.error, asyncio.CancelledError), rule)
        self.check_no_last_event()
        self.check_nothing_left()

    def check_cancelled(self, cause):
        since, when = self.log.index(cause), f"When {in_words(cause)},"
        late = [n for n in self.places("wave") if n > since]
        self.require(
            not late,
            Broken(
                f"{when} no further layer is announced.",
                "After a stop, no further layer is announced.",
            ),
        )
        end = min([self.place(None, "end"), *(n for k in LAST_KINDS for n in self.places(k))])
        for entry in self.entries("starts"):
            name = entry.who
            # A handler that raises at once may do so before the rest of its layer has begun.
            beside = cause.what == "raises" and entry.minute == cause.minute
            self.require(
                self.log.index(entry) < since or beside,
                Broken(
                    f"{when} no more nodes may start, but {name!r} started.",
                    "After a stop, nothing more starts.",
                    clue=CHECK_AGAIN if since - 1 in self.places("wave") else "",
                ),
            )
            over = self.place(name, "returns", "raises", "is cancelled")
            self.require(
                over < len(self.log) and self.log[over].minute <= cause.minute + self.pause,
                Broken(
                    f"{when} you must cancel every running node at once, "
                    f"but {name!r} kept running.",
                    "After a stop, every running node is cancelled at once.",
                ),
            )
            self.require(
                self.place(name, "is cancelled again") == len(self.log),
                Broken(
                    "Cancel a node only once: "
                    f"a second cancel interrupted the clean-up of {name!r}.",
                    "Cancel a node only once.",
                ),
            )
            self.require(
                self.place(name, "returns", "raises", "has cleaned up") < end,
                Broken(f"{CLEAN_UP} That of {name!r} was not.", CLEAN_UP),
            )


def is_error(found, raised):
    if isinstance(raised, asyncio.CancelledError):  # asyncio may hand on a new one
        return isinstance(found, asyncio.CancelledError)
    return found is raised


def failing(minutes):
    return Role(minutes, ValueError("boom"))

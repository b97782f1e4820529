"""Tests for wave_runner.py. They ask for nothing that README.md does not state."""

import asyncio
import copy
import random
import sys
from collections import UserDict
from itertools import groupby, pairwise
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import wave_runner
import waves
from given_rehearsal import Rehearsal, Role, Stop

from exercises._kata.graphs import SEED, for_all, random_graphs
from exercises._kata.testing import ExerciseTask, calls
from exercises._kata.testing.calls import same, shown
from exercises._kata.testing.errors import Broken, cause_of, explain, report, shorten, wrapped

LAST_KINDS = ["finished", "failed", "aborted"]
STOPS = {
    "abort": "abort is set",
    "close": "the consumer calls aclose()",
    "cancel": "the consumer's task is cancelled",
}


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
    return [graph for graph in random_graphs(count=40) if len(graph) <= 12]


def in_words(entry):
    if entry.what == "event":
        if not isinstance(entry.detail, wave_runner.Event):
            return f"yields {shown(entry.detail, 60)}"
        kind, node, value = entry.detail
        parts = [shown(part, 60) for part in (node, value) if part is not None]
        return " ".join(["yields", str(kind), *parts])
    if entry.who is None:
        return STOPS.get(entry.what, "the stream has ended")
    if entry.what == "raises":
        return f"{entry.who} raises {entry.detail!r}"
    if entry.what == "has cleaned up" and entry.detail != "re-raises":
        return f"{entry.who} has cleaned up and {entry.detail}"
    return f"{entry.who} {entry.what}"


class Run(Rehearsal):
    """One run of the answer, made at once. The methods judge its log."""

    def __init__(self, graph, stop=None, **options):
        super().__init__(*graph, stop, **options)
        before = copy.deepcopy((self.nodes, self.edges))
        abort = ", abort" if self.with_abort else ""
        self.text = f"run_flow({shown(self.nodes)}, {shown(self.edges)}, handler{abort})"
        for listener in calls.listeners:
            listener(self.text)
        self.play(wave_runner.run_flow)
        self.events = [entry.detail for entry in self.entries("event")]
        for value in [self.error, *(getattr(event, "value", None) for event in self.events)]:
            if isinstance(value, NotImplementedError | MemoryError):
                raise value
        rule = "Yield only Events."
        self.require(all(isinstance(event, wave_runner.Event) for event in self.events), rule)
        self.require((self.nodes, self.edges) == before, "The caller's graph must not change.")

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
        if len(story) > 12:
            story[6:-5] = ["..."]
        pause = f", whose consumer spends {self.pause} minutes on each event" if self.pause else ""
        lines = [f"This run{pause}:", self.text]
        lines += [wrapped(line) for line in story]
        if self.error is not None:
            lines.append(f"raised:   {explain(self.error)}")
        raise report(lines, rule, example=self.text, cause=cause_of(self.error))

    def check_waves(self):
        """What holds for every run of a valid graph, however it ends."""
        plan = waves.layers(self.nodes, self.edges)
        places = self.places("wave")
        announced = [self.log[place].detail for place in places]
        due = [("wave", None, layer) for layer in plan]
        rule = "Each layer is announced once, in turn, as Event('wave', value=its list of ids)."
        self.require(announced == due[: len(announced)], rule)
        started = [entry.who for entry in self.entries("starts")]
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

        for number, layer in enumerate(plan):
            announced_at = places[number] if number < len(places) else len(self.log)
            for name in set(layer).intersection(started):
                rule = Broken(
                    f"{name!r} may start only when the consumer is done with its wave event.",
                    "A node starts only when the consumer is done with its wave event.",
                )
                start = self.place(name, "starts")
                self.require(announced_at < start, rule)
                asked = self.log[announced_at].minute + self.pause
                self.require(self.log[start].minute >= asked, rule)
            if number < len(places):
                for name in plan[number - 1] if number else []:
                    rule = Broken(
                        f"A layer must wait for all of the one before, and so for {name!r}.",
                        "A layer must wait for all of the one before.",
                    )
                    self.require(reported.get(name, announced_at) < announced_at, rule)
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
        self.require(kinds[-1:] == [kind], f"The last event of this run must be {kind!r}.")
        rule = "Only wave and output events come before the last one."
        self.require(all(each in ("wave", "output") for each in kinds[:-1]), rule)
        return self.events[-1]

    def check_nothing_left(self):
        rule = (
            "One of your asyncio tasks is still waiting after the stream has ended. "
            "Cancel every task that you start, including one that waits for abort."
        )
        self.require(not self.tasks_left, rule)

    def check_abort_kept(self):
        rule = (
            "abort is the caller's input, and other runs may share it. "
            "Read it or wait for it, but do not call its set() or clear()."
        )
        self.require(self.abort_is_set == bool(self.entries("abort")), rule)

    def check_finished(self, inputs=None):
        self.require(self.error is None, "This graph is valid and no handler raised.")
        self.require(not self.hung, "The stream never ends: it waits for something that is over.")
        self.check_waves()
        self.check_prompt_outputs(until=float("inf"))
        last = self.check_last_event("finished")
        self.require(len(self.places("output")) == len(self.roles), "Every node has an output.")
        outputs = {name: self.output(name) for name in self.roles}
        rule = Broken(
            f"The last event is Event('finished', value={shown(outputs)}).",
            "The last event holds every output.",
        )
        self.require(last.node is None and same(last.value, outputs), rule)
        for entry in self.entries("starts"):
            due = (inputs or {}).get(entry.who, {})
            self.require(
                isinstance(entry.detail, dict) and entry.detail == due,
                Broken(
                    f"The inputs of {entry.who!r}, "
                    "rendered from the outputs of all earlier layers and "
                    f"no others, are {due}. It got {shown(entry.detail)}.",
                    "Inputs are rendered from the outputs of all earlier layers.",
                ),
            )
        self.check_nothing_left()
        self.check_abort_kept()

    def check_stopped(self):
        """Judge a run by whichever came first: a failure, an abort, a close or a cancel."""
        causes = self.entries("raises", *STOPS)
        if not causes or self.log.index(causes[0]) > self.place(None, "end"):
            self.check_finished()
            return
        cause = causes[0]
        if cause.what == "cancel":
            rule = "The consumer's CancelledError must come out of the stream."
            self.require(isinstance(self.error, asyncio.CancelledError) or self.hung, rule)
        elif cause.what == "close":
            self.require(self.error is None, "aclose() must not raise. Yield nothing after it.")
        else:
            kind = "aborted" if cause.what == "abort" else "failed"
            rule = f"The stream must end with the event {kind!r}, and not raise."
            if isinstance(cause.detail, asyncio.CancelledError):
                rule += " After a CancelledError, even task.exception() raises: ask cancelled()."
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
            last = self.check_last_event("aborted")
            self.require(last == ("aborted", None, None), "The last event is Event('aborted').")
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
        rule = (
            "A consumer that is cancelled gets its CancelledError in place of a last event. "
            "Do not yield 'finished', 'failed' or 'aborted' first."
        )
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
            rule = (
                "The stream ended before every clean-up was over. The consumer may be cancelled "
                "any number of times while you wait, so catch its CancelledError in a loop, "
                "until every task is done."
            )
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
                    f"{when} no more nodes may start, but {name!r} started. "
                    "Do you check again after each yield?",
                    "After a stop, nothing more starts.",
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
                Broken(
                    f"The clean-up of {name!r} was not over. cancel() only asks a task to stop. "
                    "Wait until every task is done before you yield the last event or end the "
                    "stream, however long that takes, and even if a task raises or the consumer "
                    "is cancelled meanwhile.",
                    "Wait for every clean-up before the stream ends.",
                ),
            )


def is_error(found, raised):
    if isinstance(raised, asyncio.CancelledError):  # asyncio may hand on a new one
        return isinstance(found, asyncio.CancelledError)
    return found is raised


def failing(minutes):
    return Role(minutes, ValueError("boom"))


class Task5Run(ExerciseTask):
    title = "Run the layers"
    points = 2
    concurrent = True
    seconds = 15

    def test_examples(self):
        for graph in [
            flow(a=1),
            flow(),
            flow("ab", b=1, a=1),
            flow(a=2, b=1),
            flow("ac", a=1, b=3, c=1),
            flow("ab ac bd cd ab", a=0, b=0, c=0, d=0),
        ]:
            Run(graph, with_abort=False).check_finished()
            Run(graph).check_finished()

    def test_inputs(self):
        inputs = {
            "a": {"q": "{{ c | not yet }}"},
            "b": {"q": "{{ a.n[0] }}", "{{ a }}": "{{ a.echo }}"},
            "c": {"q": "{{ a.n }} {{ b }}"},
        }
        due = {
            "a": {"q": "not yet"},
            "b": {"q": "0", "{{ a }}": "{{ a.n }}"},
            "c": {"q": "[0] <b>"},
        }
        outputs = {"a": {"n": [0], "echo": "{{ a.n }}"}}
        Run(flow("ab bc", inputs, a=1, b=1, c=1), outputs=outputs).check_finished(due)

    def test_ids_and_inputs_are_passed_on_unchanged(self):
        inputs = {"a": {}, "A": {"Q": " {{ a }}\n", "q": ""}}
        due = {"A": {"Q": " <a>\n", "q": ""}}
        Run(flow("aA", inputs, **{"a": 1, "A": 1, " a.b ": 2})).check_finished(due)

    def test_other_containers(self):
        nodes, _, roles = flow(inputs={"b": UserDict(q="{{ a }}")}, a=1, b=1)
        graph = tuple(UserDict(node) for node in nodes), (["a", "b"],), roles
        Run(graph).check_finished({"b": {"q": "<a>"}})

    def test_nothing_is_kept(self):
        Run(flow(a=1), with_abort=False).check_finished()
        graph = flow(inputs={"b": {"q": "{{ a | not in this run }}"}}, b=1)
        Run(graph, with_abort=False).check_finished({"b": {"q": "not in this run"}})

    def test_own_layer_is_not_seen(self):
        inputs = {"b": {"q": "{{ a | unseen }}"}, "c": {"q": "{{ a }}"}}
        due = {"b": {"q": "unseen"}, "c": {"q": "<a>"}}
        Run(flow("bc", inputs, a=0, b=0, c=0)).check_finished(due)

    def test_any_output(self):
        for output in [None, 0, ValueError("returned, not raised"), asyncio.CancelledError()]:
            Run(flow("ab", a=1, b=1), outputs={"a": output}).check_finished()
        graph = flow("ab", {"b": {"q": "[{{ a }}]"}}, a=1, b=1)
        Run(graph, outputs={"a": None}).check_finished({"b": {"q": "[]"}})

    def test_slow_node(self):
        Run(flow(a=61, b=1)).check_finished()

    def test_slow_consumer(self):
        Run(flow("ad", a=1, b=2, c=3, d=1), pause=5).check_finished()

    def test_invalid_graph(self):
        nodes, edges, roles = flow("bc cb", a=1, b=1, c=1)
        for graph in [(nodes, edges), (nodes * 2, []), (nodes, [("a", "x")]), ([*nodes, {}], [])]:
            run = Run((*graph, roles))
            rule = "An invalid graph raises GraphError, before any event or any handler."
            run.require(isinstance(run.error, waves.GraphError), rule)
            run.require(not run.entries("event", "starts"), rule)
            run.check_nothing_left()

    def test_generated(self):
        for_all(small_graphs(), lambda graph: Run(generated_flow(graph)).check_finished())

    def test_wide_layer(self):
        Run(flow(**{f"n{number}": 1 + number // 6 for number in range(120)})).check_finished()

    def test_many_layers(self):
        self.addCleanup(sys.setrecursionlimit, sys.getrecursionlimit())
        sys.setrecursionlimit(1000)
        self.enterContext(mock.patch("sys.setrecursionlimit"))
        nodes, _, roles = flow(**{f"n{number}": 0 for number in range(1100)})
        run = Run((nodes, list(pairwise(roles)), roles))
        rule = "A flow may have any number of layers. Go through them in a loop, not by recursion."
        run.require(run.error is None and len(run.places("output")) == len(roles), rule)
        run.check_last_event("finished")


class Task6Stop(ExerciseTask):
    title = "Stop cleanly"
    points = 2
    concurrent = True
    seconds = 15

    def test_failure(self):
        for graph in [
            flow(a=failing(1)),
            flow("ab", a=failing(1), b=1),
            flow("bc", a=failing(1), b=5, c=1),
            flow("ad", a=1, b=5, c=failing(2), d=1),
            flow("ab ac", a=1, b=5, c=failing(1)),
            flow(a=5, b=failing(0), c=5),
            flow(a=failing(1), b=failing(1), c=5),
            flow(a=failing(1), **{f"n{number}": 5 for number in range(40)}),
            flow(a=failing(1), b=Role(5, clean_up=61)),
        ]:
            Run(graph, with_abort=False).check_stopped()
            Run(graph).check_stopped()

    def test_other_exceptions(self):
        for error in [
            TimeoutError(),
            asyncio.CancelledError(),
            StopAsyncIteration(),
            waves.GraphError([]),
            ExceptionGroup("two at once", [KeyError("x"), OSError()]),
        ]:
            Run(flow(a=Role(1, error), b=5), with_abort=False).check_stopped()
            Run(flow(a=Role(1, error), b=5)).check_stopped()
            Run(flow("ab", a=1, b=Role(0, error))).check_stopped()

    def test_input_that_cannot_be_rendered(self):
        ring = []
        ring.append(ring)
        self.check_unrenderable({"a set"}, TypeError)
        self.check_unrenderable(ring, ValueError)

    def check_unrenderable(self, output, error_type):
        graph = flow("ab ac cd", {"c": {"q": "{{ a }}"}}, a=1, b=5, c=1, d=1)
        run = Run(graph, outputs={"a": output})
        rule = "The output of a has no JSON form, so rendering the input of c raises. That fails c."
        run.require(run.error is None and run.events and not run.hung, rule)
        kind, node, error = run.events[-1]
        run.require((kind, node) == ("failed", "c") and isinstance(error, error_type), rule)
        run.require({entry.who for entry in run.entries("starts")} <= {"a", "b"}, rule)
        over = run.place("b", "has cleaned up") < run.places("failed")[0]
        rule += " If b has started, it is cancelled and awaited."
        run.require(over or run.place("b", "starts") == len(run.log), rule)
        run.check_nothing_left()

    def test_abort(self):
        Run(flow(), Stop("abort", after_events=0)).check_stopped()
        Run(flow("ac", a=5, b=5, c=1), Stop("abort", at_minute=1)).check_stopped()
        Run(flow("ab", a=1, b=5), Stop("abort", at_minute=3)).check_stopped()
        for taken in range(6):
            Run(flow("ac", a=1, b=5, c=1), Stop("abort", after_events=taken)).check_stopped()

    def test_close(self):
        for taken in range(6):
            Run(flow("ac", a=1, b=5, c=1), Stop("close", after_events=taken)).check_stopped()

    def test_consumer_cancelled(self):
        Run(flow("ac", a=5, b=5, c=1), Stop("cancel", at_minute=1)).check_stopped()
        Run(flow("ab", a=1, b=5), Stop("cancel", at_minute=3), with_abort=False).check_stopped()

    def test_two_reasons_to_stop(self):
        slow = Role(30, clean_up=9)
        Run(flow(a=failing(1), b=slow), Stop("abort", at_minute=3)).check_stopped_twice()
        # All of these come while the consumer is busy with the output of a, in minutes 6 to 11.
        graph = flow(a=1, b=failing(3), c=slow)
        for stop in [Stop("abort", at_minute=7), Stop("abort", at_minute=9), Stop("close", 2)]:
            Run(graph, stop, pause=5).check_stopped_twice()

    def test_busy_consumer(self):
        Run(flow(a=1, b=2, c=2, d=failing(3), e=30), pause=5).check_stopped()
        Run(flow(a=1, b=1, c=1, d=failing(2), e=30), pause=5).check_stopped()
        Run(flow(a=1, b=1, c=1, d=30), Stop("abort", at_minute=8), pause=5).check_stopped()
        Run(flow(a=1, b=2, c=2, d=30), Stop("abort", at_minute=8), pause=5).check_stopped()
        Run(flow("ad", a=1, b=failing(2), c=20, d=1), pause=3).check_stopped()
        Run(flow("ac", a=1, b=failing(2), c=1), pause=3).check_stopped()

    def test_awkward_clean_up(self):
        stops = [Stop("abort", at_minute=2), Stop("close", 2), Stop("cancel", at_minute=2)]
        for then in ["re-raises", "raises", "returns"]:
            others = {"b": Role(9, then=then), "c": Role(9, clean_up=3), "d": 1}
            Run(flow("bd", a=failing(1), **others)).check_stopped()
            for stop in stops:
                Run(flow("bd", a=1, **others), stop).check_stopped()

    def test_consumer_cancelled_during_the_clean_up(self):
        slow = Role(20, clean_up=5)
        Run(flow(a=failing(1), b=slow), Stop("cancel", at_minute=3)).check_interrupted()
        for stop in [
            Stop("abort", at_minute=2, cancel_at=4),
            Stop("cancel", at_minute=2, cancel_at=4),
            Stop("close", after_events=2, cancel_at=4),
        ]:
            Run(flow(a=1, b=slow), stop).check_interrupted()

    def test_repeated_cancels_of_the_consumer(self):
        others = {"b": Role(20, clean_up=3), "c": Role(20, clean_up=15)}
        for cancels in [2, 3, 12]:
            for first, stop in [
                (1, Stop("cancel", at_minute=2)),
                (1, Stop("abort", at_minute=2)),
                (1, Stop("close", after_events=2)),
                (failing(1), Stop("cancel", at_minute=2)),
            ]:
                repeated = stop._replace(cancel_at=3, cancels=cancels)
                Run(flow(a=first, **others), repeated).check_interrupted()

    def test_a_later_run_is_not_affected(self):
        Run(flow(a=failing(1), b=5), with_abort=False).check_stopped()
        Run(flow(a=1, b=5), with_abort=False).check_finished()

    def test_generated(self):
        def check(graph):
            nodes, edges, roles = generated_flow(graph)
            rng = random.Random(f"{SEED} {graph[0].id}")
            # Nodes return on even minutes and these come on odd ones, so there is never a tie.
            minute = rng.choice([1, 3, 5, 7, 9])
            Run((nodes, edges, roles | {graph[0].id: failing(minute)})).check_stopped()
            for stop in [
                Stop("abort", at_minute=minute),
                Stop("cancel", at_minute=minute),
                Stop("close", after_events=rng.randint(1, len(graph) + 1)),
            ]:
                Run((nodes, edges, roles), stop).check_stopped()

        for_all(small_graphs(), check)

"""Tests for wave_runner.py. flow("ab", a=2, b=1) is a -> b, where a takes two minutes."""

import asyncio
import random
import sys
import unittest
from collections import UserDict
from itertools import pairwise
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import templates
import waves

from checks import wave_run_checks as checks
from checks.flow_rehearsal import Role, Stop
from checks.wave_run_checks import Run, failing, flow
from exercises._kata.graphs import SEED, for_all
from exercises._kata.testing import ExerciseTask
from exercises._kata.testing.errors import Broken, with_clue
from exercises._kata.testing.patches import usual_recursion_limit


class Task5Run(ExerciseTask):
    title = "Run the layers"
    points = 2
    needs = 1, 2, 4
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
        Run(flow("ab bc", inputs, a=1, b=1, c=1), inputs=due, outputs=outputs).check_finished()

    def test_ids_and_inputs_are_passed_on_unchanged(self):
        inputs = {"a": {}, "A": {"Q": " {{ a }}\n", "q": ""}}
        due = {"A": {"Q": " <a>\n", "q": ""}}
        Run(flow("aA", inputs, **{"a": 1, "A": 1, " a.b ": 2}), inputs=due).check_finished()

    def test_other_containers(self):
        nodes, _, roles = flow(inputs={"b": UserDict(q="{{ a }}")}, a=1, b=1)
        graph = tuple(UserDict(node) for node in nodes), (["a", "b"],), roles
        Run(graph, inputs={"b": {"q": "<a>"}}).check_finished()

    def test_nothing_is_kept(self):
        Run(flow(a=1), with_abort=False).check_finished()
        graph = flow(inputs={"b": {"q": "{{ a | not in this run }}"}}, b=1)
        Run(graph, inputs={"b": {"q": "not in this run"}}, with_abort=False).check_finished()

    def test_two_runs_at_once(self):
        Run(flow("ab", a=1, b=3), other_run_at=2, with_abort=False).check_finished()

    def test_own_layer_is_not_seen(self):
        inputs = {"b": {"q": "{{ a | unseen }}"}, "c": {"q": "{{ a }}"}}
        due = {"b": {"q": "unseen"}, "c": {"q": "<a>"}}
        Run(flow("bc", inputs, a=0, b=0, c=0), inputs=due).check_finished()

    def test_any_output(self):
        for output in [None, 0, ValueError("returned, not raised"), asyncio.CancelledError()]:
            Run(flow("ab", a=1, b=1), outputs={"a": output}).check_finished()
        graph = flow("ab", {"b": {"q": "[{{ a }}]"}}, a=1, b=1)
        Run(graph, inputs={"b": {"q": "[]"}}, outputs={"a": None}).check_finished()

    def test_slow_node(self):
        Run(flow(a=61, b=1)).check_finished()

    def test_slow_consumer(self):
        Run(flow("ad", a=1, b=2, c=3, d=1), pause=5).check_finished()

    def test_invalid_graph(self):
        nodes, edges, roles = flow("bc cb", a=1, b=1, c=1)
        for graph in [(nodes, edges), (nodes * 2, []), (nodes, [("a", "x")]), ([*nodes, {}], [])]:
            run = Run((*graph, roles), is_valid=False)
            rule = "An invalid graph raises GraphError, before any event or any handler."
            if not checks.raises(waves.GraphError, waves.layers, *graph):
                clue = "Your layers does not raise it for this graph either. Mend task 2 first."
                rule = with_clue(rule, clue)
            run.require(isinstance(run.error, waves.GraphError), rule)
            run.require(not run.entries("event", "starts"), rule)
            run.check_nothing_left()

    def test_generated(self):
        for_all(
            checks.small_graphs(), lambda graph: Run(checks.generated_flow(graph)).check_finished()
        )

    def test_wide_layer(self):
        graph = flow(**{f"n{number}": 1 + number // 6 for number in range(120)})
        Run(graph, source="[{'id': f'n{n}'} for n in range(120)], []").check_finished()

    def test_many_layers(self):
        self.enterContext(usual_recursion_limit())
        nodes, _, roles = flow(**{f"n{number}": 0 for number in range(1100)})
        source = (
            "[{'id': f'n{n}'} for n in range(1100)], [(f'n{n}', f'n{n + 1}') for n in range(1099)]"
        )
        run = Run((nodes, list(pairwise(roles)), roles), source=source)
        rule = "A flow runs to its end, however many layers it has."
        run.require(run.error is None and len(run.places("output")) == len(roles), rule)
        run.check_last_event("finished")


class Task6Stop(ExerciseTask):
    title = "Stop cleanly"
    points = 2
    needs = 5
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
        rule = "If a node's inputs cannot be rendered, it fails with the error that render raised."
        rule = Broken(f"The output of a has no JSON form, and c's input needs it. {rule}", rule)
        if not checks.raises(error_type, templates.render, "{{ a }}", {"a": output}):
            clue = f"Your render does not raise {error_type.__name__} for it. Mend task 4 first."
            rule = with_clue(rule, clue)
        run.require(run.error is None and run.events and not run.hung, rule)
        kind, node, error = run.events[-1]
        run.require((kind, node) == ("failed", "c") and isinstance(error, error_type), rule)
        rule = "A node whose inputs cannot be rendered does not start, nor does a later layer."
        run.require({entry.who for entry in run.entries("starts")} <= {"a", "b"}, rule)
        over = run.place("b", "has cleaned up") < run.places("failed")[0]
        rule = "If a node's inputs cannot be rendered, the running nodes are cancelled and awaited."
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
            nodes, edges, roles = checks.generated_flow(graph)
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

        for_all(checks.small_graphs(), check)


if __name__ == "__main__":
    unittest.main()

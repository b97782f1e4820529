"""Tests for workflow_engine.py. Trial("a b:a.yes") runs a, and b if a chooses the handle "yes"."""

import itertools
import sys
import threading
import unittest
from pathlib import Path
from types import MappingProxyType

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import workflow_engine
import workflow_graph
from workflow_graph import ConfigError

from checks import slow_consumer
from checks import workflow_rules as rules
from checks import workflow_shapes as shapes
from checks import workflow_trial as trials
from checks.workflow_rules import broken
from checks.workflow_shapes import chain, workflow
from checks.workflow_trial import GRACE, PATIENCE, Clock, Script, Trial
from exercises._kata.testing import Call, ExerciseTask
from exercises._kata.testing.patches import usual_recursion_limit


class Task3Run(ExerciseTask):
    title = "Run nodes side by side"
    points = 2
    needs = 1, 2
    seconds = 40
    concurrent = True

    # Each test adds one thing to what the earlier ones have shown, so a failure has one cause.
    def test_examples(self):
        for text in ["a", "a b:a", "", "d:b+c b:a c:a a", "a b:a c:a+b", "a b:a+a", "a A:a"]:
            Trial(text).judge()
        for text in ["a b:a c:a+b", "c:a+b a b:a"]:  # in one of these, a hasty c comes before b
            Trial(text, workers=1).judge()

    def test_variables(self):
        scopes = ["input", "system", "environment", "session"]
        for scope in scopes:
            config = workflow("a", a={"config": {"x": "{{ " + scope + ".x }}"}})
            trials.check_rendering(config, {}, "", rules.VARIABLES, {scope: {"x": 7}}, {"x": 7})
        url = "{{ input.x }}/{{ system.x }}/{{ environment.x }}/{{ session.x }}"
        config = workflow("a", a={"config": {"url": url}})
        variables = {scope: {"x": scope} for scope in scopes}
        trials.check_rendering(
            config, {}, "", rules.VARIABLES, variables, {"url": "/".join(scopes)}
        )

    def test_earlier_outputs(self):
        outputs = {name: {"n": name} for name in "abc"}
        work = {name: lambda config, name=name: {"n": name} for name in "abc"}
        config = workflow("a b:a c:b d:c", d={"config": {"all": "{{ a.n }} {{ b.n }} {{ c.n }}"}})
        note = "a, b and c each return their own id as n"
        trials.check_rendering(config, work, note, rules.OUTPUTS, outputs, {"all": "a b c"})

    def test_records(self):
        def second(config):
            config["sizes"].append("changed")
            return {"done": True}

        clock = Clock()
        config = workflow("a b:a", b={"config": {"sizes": ["{{ a.size }}"]}})
        work = {"a": clock.takes(2, lambda config: {"size": 7}), "b": clock.takes(3, second)}
        note = "a takes 2 s by `clock`, and returns size=7; b takes 3 s, and changes its config"
        trial = Trial(config, work, note, clock=clock)
        trial.all_succeed()
        trial.expect("a", rules.RECORD_OUTPUT, output={"size": 7})
        trial.expect("b", rules.RECORD_OUTPUT, output={"done": True})
        clue = trials.pool_fault(config["nodes"][1]["config"], {"a": {"size": 7}}, {"sizes": [7]})
        trial.expect("b", rules.RECORD_INPUT, clue, input={"sizes": [7]})
        trial.expect("a", rules.RECORD_ELAPSED, elapsed=2)
        trial.expect("b", rules.RECORD_ELAPSED, elapsed=3)
        config = workflow("b", b={"config": {"sizes": [7]}})
        trial = Trial(config, {"b": second}, "b changes its config, which has no placeholder")
        trial.expect("b", rules.RECORD_INPUT, input={"sizes": [7]})

    def test_elapsed(self):
        clock = Clock()
        work = dict.fromkeys("abc", clock.takes(0.0625))
        trial = Trial("a b c", work, "each takes 0.0625 s by `clock`", clock=clock, workers=1)
        trial.all_succeed()
        for name in "abc":
            trial.expect(name, rules.RECORD_ELAPSED, elapsed=0.0625)

    def test_any_mapping(self):
        handlers = MappingProxyType({"do_a": dict, "unused": dict})
        trial = Trial("a", note="handlers is a read-only Mapping, not a dict", handlers=handlers)
        if trial.error:
            Trial("a", note="handlers has a key that no node uses", handlers=dict(handlers)).ends()
            trial.fail(rules.ANY_MAPPING)
        trial.all_succeed()

    def test_shared_handler(self):
        reused = {"n": 0, "seen": []}

        def count(config):
            reused["n"] += 1
            reused["seen"].append(reused["n"])
            return reused

        config = workflow("a b:a", a={"type": "count"}, b={"type": "count"})
        note = "the handler changes one dict of its own, and returns that same dict each time"
        trial = Trial(config, note=note, handlers={"count": count})
        trial.all_succeed()
        trial.require(
            reused["n"] == 2, broken(rules.SHARED, f"It got {reused['n']} call(s), not 2.")
        )
        trial.expect("a", rules.RECORD_OUTPUT, output={"n": 1, "seen": [1]})
        trial.expect("b", rules.RECORD_OUTPUT, output={"n": 2, "seen": [1, 2]})

    def test_refusals(self):
        config = workflow("a loop1:loop2 loop2:loop1")
        clue = ""
        if not isinstance(Call(workflow_graph.load_graph, config).error, ConfigError):
            clue = "Your load_graph does not raise it for this cycle either. Mend task 1 first."
        Trial(config).refused(ConfigError, rules.BAD_CONFIG, clue=clue)
        # The message may name the node or its type. "upload" is a part of both.
        for text, handlers, word in [
            ("a upload:a", {"do_a": dict}, "upload"),
            ("a upload:a", {"do_a": dict, "do_upload": "text"}, "upload"),
            ("a upload:a.never", {"do_a": dict}, "upload"),  # a node that might not run needs one
            ("a", [dict], "handlers"),
        ]:
            trial = Trial(text, note=f"handlers={handlers}", handlers=handlers)
            trial.refused(ConfigError, rules.BAD_HANDLERS, word)
        for variables in [{"a": {}}, {"input": 7}, {"input": {"x": {1}}}, [1], []]:
            Trial("a", variables=variables).refused(ConfigError, rules.BAD_VARIABLES)

    def test_options(self):
        for name, value in [
            ("workers", 0),
            ("workers", True),
            ("max_steps", -1),
            ("max_seconds", "1"),
        ]:
            Call(workflow_engine.Options, **{name: value}).refused(ConfigError, rules.OPTIONS)

    def test_no_barrier(self):
        trials.slow_and_fast("slow a b:a c:b join:c+slow", "slow", "c")

    def test_free_worker(self):
        tickets, all_started, met = itertools.count(1), threading.Event(), []

        def work(config):
            ticket = next(tickets)
            if ticket == 5:
                all_started.set()
            met.append(ticket > 1 or all_started.wait(PATIENCE))
            return {}

        note = "the first handler keeps running until the other four have started"
        trial = Trial("a b c d e", dict.fromkeys("abcde", work), note, workers=2)
        trial.all_succeed()
        here = "The other four must all run on the second worker, but some waited for the first."
        trial.require(all(met), broken(rules.START_AT_ONCE, here))

    def test_workers(self):
        for workers, options in [(10, {}), (3, {"workers": 3}), (12, {"workers": 12})]:
            self.check_workers(workers, options)

    def check_workers(self, workers, options):
        changed = threading.Condition()
        count = {"now": 0, "most": 0}
        gate = threading.Event()

        def work(config):
            with changed:
                count["now"] += 1
                count["most"] = max(count.values())
                changed.notify_all()
                changed.wait_for(lambda: count["most"] >= workers or gate.is_set(), PATIENCE)
                changed.wait_for(lambda: count["most"] > workers or gate.is_set(), GRACE)
                gate.set()
                count["now"] -= 1
            return {}

        names = [f"n{n}" for n in range(workers + 3)]
        note = "each handler waits, so that the test can count how many run at once"
        trial = Trial(" ".join(names), dict.fromkeys(names, work), note, **options)
        trial.all_succeed()
        rule = rules.WORKERS if count["most"] > workers else rules.START_AT_ONCE
        here = f"There are {workers} workers, and the most handlers at once was {count['most']}."
        trial.require(count["most"] == workers, broken(rule, here))

    def test_on_event_comes_first(self):
        trials.check_on_event("a b c:a+b")

    def test_on_event(self):
        arrived, met = threading.Event(), []

        def listen(event):
            if (event.kind, event.node) == ("succeeded", "a"):
                arrived.set()

        work = {"b": Script(before_success=lambda: met.append(arrived.wait(PATIENCE)))}
        trial = Trial("a b", work, "b runs until on_event hears that a succeeded", on_event=listen)
        trial.judge()
        here = "But on_event did not hear of a's success while b was running."
        trial.require(all(met), broken(rules.PROMPT_EVENTS, here))

    def test_consumer_stops(self):
        slow_consumer.interrupt_run(close=False)
        slow_consumer.interrupt_run(close=True)

    def test_closing(self):
        entered, heard = threading.Event(), threading.Event()

        def linger(config):
            entered.set()
            heard.wait(PATIENCE)
            threading.Event().wait(GRACE)
            return {}

        def listen(event):
            if event.kind == "succeeded":
                heard.set()

        work = {"a": lambda config: {"met": entered.wait(PATIENCE)}, "b": linger}
        note = "the consumer closes the generator once a has succeeded, while b is running"
        trial = Trial("a b c:b", work, note, stop_at=("succeeded", "a"), on_event=listen)
        trial.require(trial.error is None, rules.MAY_CLOSE)
        trial.require(("leave", "b") in trial.log, broken(rules.CLOSE_WAITS, "b had not ended."))
        trial.require(not trial.calls["c"], broken(rules.CLOSE_STOPS, "But c ran."))
        for stop_at in [("started", "a"), ("run_succeeded", None)]:
            note = f"the consumer closes the generator at the event {stop_at[0]!r}"
            trial = Trial("a", note=note, stop_at=stop_at)
            trial.require(trial.error is None, rules.MAY_CLOSE)

    def test_slow_consumer(self):
        slow_consumer.check_elapsed_with_slow_consumer()

    def test_two_runs_at_once(self):
        config = workflow("a b:a", b={"config": {"n": "{{ a.n }}", "m": "{{ input.m }}"}})
        inner = []

        def run(number, note, on_read=lambda event: None):
            work = {"a": lambda config: {"n": number}}
            note = f"a returns n={number}; {note}"
            return Trial(config, work, note, variables={"input": {"m": number}}, on_read=on_read)

        def run_another(event):
            if (event.kind, event.node) == ("succeeded", "a"):
                inner.append(run(2, "another run, with n=1 and m=1, is paused meanwhile"))

        note = "at the event 'a succeeded', the consumer does a whole other run, with n=2 and m=2"
        outer = run(1, note, run_another)
        for number, trial in enumerate([outer, *inner], 1):
            trial.require(trial.error is None, rules.SEPARATE)
            trial.expect("b", rules.SEPARATE, input={"n": number, "m": number}, attempts=1)

    def test_generated(self):
        trials.judge_generated()

    def test_long_chain(self):
        with usual_recursion_limit():
            trial = Trial(chain(1500))
        trial.all_succeed()

    def test_growth(self):
        shapes.grows_gently(
            "every node succeeds", lambda text: Trial(text, workers=1).ends(), wide=200
        )


class Task4Branches(ExerciseTask):
    title = "Follow branches"
    points = 2
    needs = 3
    seconds = 40
    concurrent = True

    def test_examples(self):
        for text in [
            "if a:if.yes b:if.no",
            "if a:if.yes b:if.yes c:if.no d:if",  # every edge on the chosen handle
            "if a:if.yes b:if.no join:a+b",
            "if both:if.yes+if.no",
            "if a:if.yes both:a+if.no",
            "if a:if.yes b:if.no c:b d:c join:a+d",  # sides of different lengths
            "if a:if.no b:a c:a d:b+c",
            "if a:if.no other join:a+other",
        ]:
            for handle in ["yes", "no", "neither", None]:
                Trial(text, {"if": Script(handle)}).judge()

    def test_two_branches(self):
        text = "p q a:p.yes b:p.no c:q.yes d:q.no inner:a.yes join:b+c"
        Trial(text, {"p": Script("yes"), "q": Script("no")}).judge()

    def test_similar_handles(self):
        for handle in ["Yes", "yes ", "ye", "yes2"]:
            Trial("if a:if.yes b:if.Yes", {"if": Script(handle)}).judge()

    def test_empty_handle(self):
        for handle in ["", "yes"]:
            Trial("if a:if. b:if.yes", {"if": Script(handle)}).judge()

    def test_handle_that_is_not_text(self):
        for handle in [1, None, ["1"]]:
            Trial("if a:if.1 b:if.None", {"if": Script(handle)}).judge()

    def test_undecided_edge(self):
        for text in ["if a:if join:if.yes+a", "join:if.yes+a if a:if"]:
            Trial(text, {"if": Script("yes")}, workers=1).judge()
        text = "if slow a:if.yes b:a join:if.yes+if.no+slow"
        trials.slow_and_fast(text, "slow", "b", {"if": Script("yes")})

    def test_skip_does_not_wait(self):
        trials.slow_and_fast("if slow a:if.no b:a c:b+if", "slow", "c", {"if": Script("yes")})

    def test_on_event(self):
        trials.check_on_event("if a:if.no b:a", {"if": Script("yes")})

    def test_generated(self):
        trials.judge_generated(branches=True)

    def test_long_skip(self):
        with usual_recursion_limit():
            trial = Trial(f"if {shapes.behind('if.never', chain(1500))} end:if+n1499")
        for n in range(1500):
            trial.expect_status(f"n{n}", "skipped")
        trial.expect_status("end", "succeeded")

    def test_growth(self):
        shapes.grows_gently(
            "all are skipped", lambda text: Trial("if " + shapes.behind("if.never", text)).ends()
        )


if __name__ == "__main__":
    unittest.main()

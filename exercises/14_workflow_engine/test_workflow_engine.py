"""Tests for workflow_engine.py. They ask for nothing that README.md does not state."""

import itertools
import sys
import threading
from pathlib import Path
from types import MappingProxyType
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import workflow_engine
from given_slow_reader import interrupt_run
from given_trial import GRACE, PATIENCE, Clock, Script, Trial, judge_generated, workflow
from given_workflow_shapes import behind, chain, fan_in, grows_gently, usual_recursion_limit
from workflow_graph import ConfigError

from exercises._kata.testing import Call, ExerciseTask
from exercises._kata.testing.errors import Broken


def slow_and_fast(text, slow, fast, **work):
    """Run a workflow in which `slow` cannot end until `fast` has run."""
    arrived = threading.Event()
    work[slow] = lambda config: {"met": arrived.wait(PATIENCE)}
    work[fast] = lambda config: arrived.set() or {}
    trial = Trial(text, work, f"{slow} keeps running until {fast} has run")
    trial.require(
        trial.final.records[slow].output != {"met": False},
        Broken(
            f"{fast} does not depend on {slow}, so it must start while {slow} is still running.",
            "A node does not wait for one that it does not depend on.",
        ),
    )
    return trial


class Task3Run(ExerciseTask):
    title = "Run nodes side by side"
    points = 2
    seconds = 40
    concurrent = True

    def test_examples(self):
        for text in ["a", "a b:a", "", "d:b+c b:a c:a a", "a b:a c:a+b", "a b:a+a", "a A:a"]:
            Trial(text).judge()
        Trial("a b:a c:a+b", workers=1).judge()

    def test_records(self):
        def second(config):
            config["sizes"].append("changed")
            return {"done": True}

        clock = Clock()
        config = workflow(
            "a b:a",
            a={
                "config": {
                    "url": "{{ input.x }}/{{ system.x }}/{{ environment.x }}/{{ session.x }}"
                }
            },
            b={"config": {"sizes": ["{{ a.size }}"]}},
        )
        variables = {scope: {"x": scope} for scope in ["input", "system", "environment", "session"]}
        work = {"a": clock.takes(2, lambda c: {"size": 7, **c}), "b": clock.takes(3, second)}
        note = "a takes 2 s by `clock`, and returns its config and size=7; b takes 3 s"
        trial = Trial(config, work, note, variables=variables, clock=clock)
        url = {"url": "input/system/environment/session"}
        trial.expect("a", "The handler gets the rendered config.", output={"size": 7, **url})
        trial.expect("a", "The record describes the attempt.", input=url, elapsed=2)
        rule = "The record keeps what the handler was given, even if the handler changes it."
        trial.expect("b", rule, input={"sizes": [7]})
        trial.expect("b", "The record describes the attempt.", output={"done": True}, elapsed=3)

    def test_earlier_outputs(self):
        config = workflow("a b:a c:b d:c", d={"config": {"all": "{{ a.n }} {{ b.n }} {{ c.n }}"}})
        work = {name: lambda config, name=name: {"n": name} for name in "abc"}
        trial = Trial(config, work, "a, b and c each return their own id as n")
        trial.expect("d", "A node may read any node that it waits for.", input={"all": "a b c"})

    def test_elapsed(self):
        clock = Clock()
        work = dict.fromkeys("abc", clock.takes(0.0625))
        trial = Trial("a b c", work, "each takes 0.0625 s by `clock`", clock=clock, workers=1)
        for name in "abc":
            trial.expect(name, "It is the time of the attempt alone, unrounded.", elapsed=0.0625)

    def test_any_mapping(self):
        handlers = MappingProxyType({"do_a": dict, "unused": dict})
        trial = Trial("a", note="handlers is a read-only Mapping, not a dict", handlers=handlers)
        trial.require(trial.error is None, "`handlers` may be any Mapping.")
        trial.ends("run_succeeded", "No node fails.")

    def test_shared_handler(self):
        reused = {}

        def count(config):
            reused["n"] = reused.get("n", 0) + 1
            return reused

        config = workflow("a b:a", a={"type": "count"}, b={"type": "count"})
        note = "the handler returns the same dict each time, with n one higher"
        trial = Trial(config, note=note, handlers={"count": count})
        trial.expect("a", "check_output makes the copy to keep.", output={"n": 1})
        trial.expect("b", "One handler serves every node of its type.", output={"n": 2})

    def test_refusals(self):
        Trial("a loop1:loop2 loop2:loop1").refused(ConfigError, "A cycle is refused.")
        for handlers in [{"do_a": dict}, {"do_a": dict, "do_b": "text"}]:
            trial = Trial("a b:a", note=f"handlers={handlers}", handlers=handlers)
            trial.refused(ConfigError, "Every type needs a callable handler.", "do_b")
        trial = Trial("a b:a.never", note="only do_a has a handler", handlers={"do_a": dict})
        trial.refused(ConfigError, "Even a node that might not run needs a handler.", "do_b")
        trial = Trial("a", note="handlers is a list", handlers=[dict])
        trial.refused(ConfigError, "`handlers` must be a Mapping.", "handlers")
        for variables in [{"a": {}}, {"input": 7}, {"input": {"x": {1}}}, [1]]:
            Trial("a", variables=variables).refused(ConfigError, "check_variables refuses this.")

    def test_options(self):
        for name, value in [
            ("workers", 0),
            ("workers", True),
            ("max_steps", -1),
            ("max_seconds", "1"),
        ]:
            call = Call(workflow_engine.Options, **{name: value})
            call.refused(ConfigError, "Keep the checks that the starter's Options has.")

    def test_no_barrier(self):
        trial = slow_and_fast("slow a b:a c:b join:c+slow", "slow", "c")
        trial.require(
            trial.log[-2:] == [("enter", "join"), ("leave", "join")] and trial.calls["join"] == 1,
            "join must run once, after all that it depends on.",
        )

    def test_free_worker(self):
        tickets, all_started = itertools.count(1), threading.Event()

        def work(config):
            ticket = next(tickets)
            if ticket == 5:
                all_started.set()
            return {"met": ticket > 1 or all_started.wait(PATIENCE)}

        note = "the first handler keeps running until the other four have started"
        trial = Trial("a b c d e", dict.fromkeys("abcde", work), note, workers=2)
        rule = "A ready node starts as soon as any one worker is free."
        trial.require(all(r.output == {"met": True} for r in trial.final.records.values()), rule)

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
        trial.ends("run_succeeded", "No node fails.")
        trial.require(
            count["most"] == workers,
            Broken(
                f"{workers} handlers must run at once, and never more. "
                f"The most was {count['most']}.",
                "As many handlers run at once as there are workers.",
            ),
        )

    def test_on_event(self):
        heard, arrived = [], threading.Event()

        def listen(event):
            heard.append(event)
            if (event.kind, event.node) == ("succeeded", "a"):
                arrived.set()

        work = {"b": lambda config: {"met": arrived.wait(PATIENCE)}}
        trial = Trial("a b", work, "b runs until on_event hears that a succeeded", on_event=listen)
        trial.expect("b", "on_event hears of events as they happen.", output={"met": True})
        trial.require(heard == trial.events, "on_event gets every event, the final one too.")

    def test_on_event_comes_first(self):
        heard, in_step = [], []
        trial = Trial(
            "a b c:a+b",
            on_event=heard.append,
            on_read=lambda event: in_step.append(heard[-1:] == [event]),
        )
        trial.judge()
        trial.require(all(in_step), "Call on_event with each event just before you yield it.")

    def test_reader_stops(self):
        interrupt_run(close=False)
        interrupt_run(close=True)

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
        note = "the reader closes the generator once a has succeeded, while b is running"
        trial = Trial("a b c:b", work, note, stop_at=("succeeded", "a"), on_event=listen)
        trial.require(trial.error is None, "Closing the generator is no error.")
        trial.require(("leave", "b") in trial.log, "close() waits for the running handlers.")
        trial.require(not trial.calls["c"], "Nothing starts unless the reader asks for an event.")

    def test_generated(self):
        judge_generated()

    def test_growth(self):
        grows_gently("every node succeeds", lambda text: Trial(text, workers=1), wide=200)

    def test_long_chain(self):
        with usual_recursion_limit():
            trial = Trial(chain(1500))
        trial.expect("n1499", "A chain of any length runs to its end.", status="succeeded")


class Task4Branches(ExerciseTask):
    title = "Follow branches"
    points = 2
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
        text = "if slow a:if.yes b:a join:if.yes+if.no+slow"
        trial = slow_and_fast(text, "slow", "b", **{"if": Script("yes")})
        trial.require(
            trial.log[-2:] == [("enter", "join"), ("leave", "join")] and trial.calls["join"] == 1,
            "One taken edge is not enough: join must run once, when no edge is undecided.",
        )

    def test_generated(self):
        judge_generated(branches=True)

    def test_long_skip(self):
        with usual_recursion_limit():
            trial = Trial(f"if {behind('if.never', chain(1500))} end:if+n1499")
        trial.expect("n1499", "A skip spreads all the way.", status="skipped")
        trial.expect("end", "Its edge from if is taken.", status="succeeded")

    def test_growth(self):
        grows_gently("all are skipped", lambda text: Trial("if " + behind("if.never", text)))

"""Tests for workflow_engine.py. They ask for nothing that README.md does not state."""

import sys
import threading
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import workflow_engine
from given_trial import PATIENCE, Script, Trial, grows_gently, judge_generated, workflow
from workflow_graph import ConfigError

from exercises._kata.testing import Call, ExerciseTask
from exercises._kata.testing.errors import Broken

GRACE = 0.05  # seconds for something forbidden to show itself; a right answer passes with any value


class Clock:
    """Time that passes only when a handler says so."""

    now = 1000.0

    def __call__(self):
        return self.now

    def takes(self, seconds, work=lambda config: {}):
        def timed(config):
            self.now += seconds
            return work(config)

        return timed


def chain(size, first="n0"):
    return f"n0 n1:{first} " + " ".join(f"n{n}:n{n - 1}" for n in range(2, size))


def fan(size):
    names = [f"n{n}" for n in range(size - 1)]
    return " ".join(names) + " join:" + "+".join(names)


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

    def test_examples(self):
        for text in ["a", "a b:a", "", "d:b+c b:a c:a a", "a b:a c:a+b", "a b:a+a"]:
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
        grows_gently("a chain", chain)
        grows_gently("many nodes and one join", fan)


class Task4Branches(ExerciseTask):
    title = "Follow branches"
    points = 2
    seconds = 40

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
        with mock.patch("sys.setrecursionlimit"):
            trial = Trial(chain(1500, first="n0.never") + " end:n0+n1499")
        trial.expect("n1499", "A skip spreads all the way.", status="skipped")
        trial.expect("end", "Its edge from n0 is taken.", status="succeeded")
        grows_gently("a skipped chain", lambda size: chain(size, first="n0.never"))


class Task5Failures(ExerciseTask):
    title = "Retry, fail and stop"
    points = 2
    seconds = 40

    def test_failure(self):
        for text in ["bad a:bad b:a other c:other", "bad ok join:ok+bad", "bad a:bad.yes"]:
            trial = Trial(text, {"bad": Script(failures=1)}, workers=1)
            trial.judge()
            self.names(trial, "bad", "OSError", "fault number 1")
        work = {"bad": Script(failures=1), "if": Script("no")}
        Trial("if bad a:if.yes join:a+bad", work).judge()

    def names(self, trial, name, *words):
        error = trial.final.records[name].error
        trial.require(
            isinstance(error, str) and all(word in error for word in words),
            Broken(
                f"{name}'s error must be text that names {' and '.join(words)}, not {error!r}.",
                "A failed node's error is text that names its cause.",
            ),
        )

    def test_retries(self):
        for retries, failures in [(2, 0), (1, 1), (2, 2), (2, 9)]:
            config = workflow("flaky after:flaky", flaky={"retries": retries})
            Trial(config, {"flaky": Script(failures=failures)}).judge()

    def test_last_attempt(self):
        clock, script, given = Clock(), Script(failures=9), []

        def spoil(config):
            given.append(config["todo"].pop())
            return script(config)

        config = workflow("a", a={"retries": 1, "config": {"todo": [1, 2]}})
        note = "each attempt takes 4 s by `clock`, pops from its config's list, and raises"
        trial = Trial(config, {"a": clock.takes(4, spoil)}, note, clock=clock)
        trial.expect("a", "It describes the last attempt.", elapsed=4, input={"todo": [1, 2]})
        trial.require(given == [2, 2], "Each attempt gets a fresh config.")
        self.names(trial, "a", "fault number 2")

    def test_missing_variable(self):
        config = workflow("a b:a c:b other", b={"config": {"x": "{{ a.ghost }}"}})
        trial = Trial(config)
        trial.expect("b", "A missing variable fails its node.", status="failed", input=None)
        self.names(trial, "b", "a.ghost")
        trial.require(not trial.calls["b"], "Without its config, the handler is not called.")
        trial.expect("c", "It depends on a failed node.", status="blocked")
        trial.expect("other", "It does not depend on the failed node.", status="succeeded")

    def test_bad_output(self):
        ring, loop = [], {}
        ring.append(ring)
        loop["x"] = loop
        outputs = [None, [], {"x": {1}}, {"x": (1,)}, {1: 2}, {"x": float("nan")}, {"x": ring}]
        for output in [*outputs, loop]:
            trial = Trial("a b:a", {"a": lambda c, output=output: output}, f"a returns {output}")
            trial.expect("a", "check_output refuses this.", status="failed", output=None)
            self.names(trial, "a", "output")
            trial.expect("b", "It depends on a failed node.", status="blocked")

    def test_generated(self):
        judge_generated(branches=True, failures=True)

    def test_long_block(self):
        with mock.patch("sys.setrecursionlimit"):
            trial = Trial(chain(1500), {"n0": Script(failures=1)})
        trial.expect("n1499", "A failure blocks all its descendants.", status="blocked")

    def stopped(self, trial, limit, steps):
        """Check a run that a limit must stop after this many steps."""
        records, made = trial.final.records, trial.calls.total()
        rule = "Check the limits just before each attempt starts. A limit of 0 is a limit too."
        trial.require(
            made == steps,
            Broken(f"{limit} allows {steps} attempt(s) here, but {made} ran. {rule}", rule),
        )
        trial.ends("run_failed", "A limit kept a node from running.", limit)
        for name in records:
            if not trial.calls[name]:
                trial.expect(name, "It never started.", status="unfinished", attempts=0, elapsed=0)
            elif not isinstance(trial.work.get(name), Script):
                trial.expect(name, "A node that has started may finish.", status="succeeded")

    def test_max_steps(self):
        for text in [chain(5), fan(5)]:
            for steps in [2, 0, 4]:
                self.stopped(Trial(text, max_steps=steps), "max_steps", steps)
            Trial(text, max_steps=5).judge()
        Trial("if a:if.no b:a", {"if": Script("yes")}, "a skip is no step", max_steps=1).judge()

    def test_failure_and_limit(self):
        trial = Trial("bad a b:a", {"bad": Script(failures=1)}, max_steps=2)
        trial.ends("run_failed", "A node failed, and a limit was reached.", "bad", "max_steps")

    def test_retries_are_steps(self):
        trial = Trial(workflow("a b:a", a={"retries": 5}), {"a": Script(failures=9)}, max_steps=3)
        self.stopped(trial, "max_steps", 3)
        trial.expect("a", "It still has retries left.", status="unfinished", attempts=3)
        self.names(trial, "a", "fault number 3")

    def test_max_seconds(self):
        note = "every attempt takes 5 s by `clock`"
        for text in [chain(4), fan(4)]:
            for seconds, steps in [(10, 2), (10.5, 3), (0, 0), (16, 4)]:
                clock = Clock()
                work = dict.fromkeys(["n0", "n1", "n2", "n3", "join"], clock.takes(5))
                trial = Trial(text, work, note, max_seconds=seconds, clock=clock, workers=1)
                if steps < 4:
                    self.stopped(trial, "max_seconds", steps)
                else:
                    trial.ends("run_succeeded", "Every node started in time.")
        clock = Clock()
        work = {"a": clock.takes(5, Script(failures=9))}
        trial = Trial(
            workflow("a", a={"retries": 5}), work, f"{note} and raises", max_seconds=7, clock=clock
        )
        trial.ends("run_failed", "A retry must not start past the limit.", "max_seconds")
        trial.expect("a", "A retry must not start past the limit.", attempts=2)

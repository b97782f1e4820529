"""Tests for retries, failures and limits. They ask for nothing that README.md does not state."""

import sys
import threading
from pathlib import Path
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


class Task5Failures(ExerciseTask):
    title = "Retry, fail and stop"
    points = 2
    seconds = 40
    concurrent = True

    def test_failure(self):
        for text in ["bad a:bad b:a other c:other", "bad ok join:ok+bad", "bad a:bad.yes"]:
            trial = Trial(text, {"bad": Script(failures=1)}, workers=1)
            trial.judge()
            self.names(trial, "bad", "OSError", "fault number 1")
        work = {"bad": Script(failures=1), "if": Script("no")}
        Trial("if bad a:if.yes join:a+bad", work).judge()

    def test_many_failures(self):
        names = [f"Upload_the_video_to_the_server_in_the_region_{x}" for x in "ABCDEFGHIJKL"]
        Trial(" ".join(names), {name: Script(failures=1) for name in names}).judge()

    def test_any_exception(self):
        class QuotaExceeded(Exception):
            pass

        long = "the server said " + "no, " * 80 + "never"
        kinds = [KeyError, StopIteration, TimeoutError, AssertionError, ConfigError, QuotaExceeded]
        for error in [
            *(kind("not today") for kind in kinds),
            ValueError(long),
            OSError("1st\n2nd"),
        ]:

            def work(config, error=error):
                raise error

            trial = Trial(workflow("a", a={"retries": 1}), {"a": work}, f"a raises {error!r}")
            rule = "Any Exception fails the attempt, and a node gets retries + 1 attempts."
            trial.require(trial.error is None, f"{rule} It must not reach the reader.")
            trial.expect("a", rule, status="failed", attempts=2)
            self.names(trial, "a", type(error).__name__, *error.args[0].splitlines())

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
        for retries, failures in [(2, 0), (1, 1), (2, 2), (2, 9), (12, 12)]:
            config = workflow("flaky after:flaky", flaky={"retries": retries})
            Trial(config, {"flaky": Script(failures=failures)}).judge()

    def test_own_retries(self):
        config = workflow("a b:a c:b", a={"retries": 2}, b={"retries": 2}, c={"retries": 1})
        Trial(config, {name: Script(failures=2) for name in "abc"}).judge()

    def test_every_failure_is_retried(self):
        config = workflow(
            "a b", a={"retries": 2, "config": {"x": "{{ input.x }}"}}, b={"retries": 2}
        )
        trial = Trial(config, {"b": lambda config: None}, "input.x is missing, and b returns None")
        for name in "ab":
            rule = "A node gets retries + 1 attempts, whatever made them fail."
            trial.expect(name, rule, status="failed", attempts=3)

    def test_reader_stops(self):
        interrupt_run(close=False, failing=True)
        interrupt_run(close=True, failing=True)

    def test_nothing_is_kept(self):
        Trial("old", {"old": lambda config: {"x": 1}}, variables={"session": {"x": 1}})
        for name in ["session.x", "old.x"]:
            config = workflow("a", a={"config": {"x": "{{ " + name + " }}"}})
            trial = Trial(config, note=f"only an earlier run had {name}")
            trial.expect("a", "Each run starts with a new variable pool.", status="failed")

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
        with usual_recursion_limit():
            trial = Trial(chain(1500), {"n0": Script(failures=1)})
        trial.expect("n1499", "A failure blocks all its descendants.", status="blocked")

    def test_growth(self):
        def run(text):
            return Trial("bad " + behind("bad", text), {"bad": Script(failures=1)})

        grows_gently("all are blocked", run)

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
        for text in [chain(5), fan_in(5)]:
            for steps in [2, 0, 4]:
                self.stopped(Trial(text, max_steps=steps), "max_steps", steps)
            Trial(text, max_steps=5).judge()
        Trial("if a:if.no b:a", {"if": Script("yes")}, "a skip is no step", max_steps=1).judge()

    def test_failure_and_limit(self):
        trial = Trial("bad a b:a", {"bad": Script(failures=1)}, max_steps=2)
        trial.ends("run_failed", "A node failed, and a limit was reached.", "bad", "max_steps")

    def test_blocking_is_no_step(self):
        Trial("bad a:bad b:a", {"bad": Script(failures=1)}, max_steps=1).judge()

    def test_behind_a_failure_and_a_limit(self):
        tried = threading.Event()

        def fail(config):
            tried.set()
            raise OSError("fault")

        work = {"bad": fail, "ok": lambda config: {"met": tried.wait(PATIENCE)}}
        trial = Trial("bad ok held:ok join:bad+held", work, "bad raises", max_steps=2)
        trial.expect("held", "max_steps kept it from starting.", status="unfinished")
        outcome = (trial.final.records["join"].status, trial.kinds("join"))
        trial.require(
            outcome in [("blocked", ["blocked"]), ("unfinished", [])],
            "A node behind a failed node and an unfinished one is either 'blocked', with that "
            "one event, or 'unfinished', with no event.",
        )

    def test_two_limits(self):
        note = "every attempt takes 5 s by `clock`"
        for limit, steps, seconds in [("max_steps", 2, 99), ("max_seconds", 99, 10)]:
            clock = Clock()
            work = dict.fromkeys(["n0", "n1", "n2"], clock.takes(5))
            trial = Trial(chain(3), work, note, max_steps=steps, max_seconds=seconds, clock=clock)
            self.stopped(trial, limit, 2)

    def test_retries_are_steps(self):
        trial = Trial(workflow("a b:a", a={"retries": 5}), {"a": Script(failures=9)}, max_steps=3)
        self.stopped(trial, "max_steps", 3)
        trial.expect("a", "It still has retries left.", status="unfinished", attempts=3)
        self.names(trial, "a", "fault number 3")

    def test_max_seconds(self):
        note = "every attempt takes 5 s by `clock`"
        for text in [chain(4), fan_in(4)]:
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

"""Tests for retries, failures and limits. Trial("a b:a") runs a, and then b, which needs a."""

import sys
import threading
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

from workflow_graph import ConfigError

from checks import failure_checks as checks
from checks import slow_consumer
from checks import workflow_rules as rules
from checks import workflow_shapes as shapes
from checks import workflow_trial as trials
from checks.failure_checks import count_attempts, error_has, fails, stopped
from checks.workflow_rules import broken
from checks.workflow_shapes import chain, workflow
from checks.workflow_trial import PATIENCE, Clock, Script, Trial
from exercises._kata.testing import ExerciseTask
from exercises._kata.testing.errors import Failure
from exercises._kata.testing.patches import usual_recursion_limit


class Task5Failures(ExerciseTask):
    title = "Retry, fail and stop"
    points = 2
    needs = 3, 4
    seconds = 40
    concurrent = True

    # Each test adds one thing to what the earlier ones have shown, so a failure has one cause.
    def test_failure(self):
        trial = Trial("bad", {"bad": Script(failures=1)})
        fails(trial, "bad")
        for text in ["bad a:bad b:a other c:other", "bad ok join:ok+bad", "bad a:bad.yes"]:
            trial = Trial(text, {"bad": Script(failures=1)}, workers=1)
            trial.judge()
            error_has(trial, "bad", "OSError", "fault number 1")
        work = {"bad": Script(failures=1), "if": Script("no")}
        Trial("if bad a:if.yes join:a+bad", work).judge()

    def test_many_failures(self):
        for start in ["upload_", "Upload_the_video_to_the_server_in_the_region_"]:
            names = [start + letter for letter in "ABCDEFGHIJKL"]
            Trial(" ".join(names), {name: Script(failures=1) for name in names}).judge()

    def test_retries(self):
        for retries, failures in [(2, 0), (1, 1), (2, 2), (2, 9), (12, 12)]:
            config = workflow("flaky after:flaky", flaky={"retries": retries})
            Trial(config, {"flaky": Script(failures=failures)}).judge()

    def test_own_retries(self):
        config = workflow("a b:a c:b", a={"retries": 2}, b={"retries": 2}, c={"retries": 1})
        Trial(config, {name: Script(failures=2) for name in "abc"}).judge()

    def test_any_exception(self):
        class QuotaExceeded(Exception):
            pass

        long = "the server said " + "no, " * 80 + "never"
        kinds = [KeyError, StopIteration, TimeoutError, AssertionError, ConfigError, QuotaExceeded]
        for error in [
            *(kind("not today") for kind in kinds),
            RuntimeError(""),
            OSError("1st\n2nd"),
            ValueError(long),
        ]:

            def work(config, error=error):
                raise error

            trial = Trial(workflow("a", a={"retries": 1}), {"a": work}, f"a raises {error!r}")
            fails(trial, "a", attempts=2)
            error_has(trial, "a", type(error).__name__, *error.args[0].splitlines())

    def test_last_attempt(self):
        clock, script, given = Clock(), Script(failures=9), []

        def spoil(config):
            given.append(config["todo"].pop())
            return script(config)

        config = workflow("a", a={"retries": 1, "config": {"todo": [1, 2]}})
        note = "each attempt takes 4 s by `clock`, pops from its config's list, and raises"
        trial = Trial(config, {"a": clock.takes(4, spoil)}, note, clock=clock)
        fails(trial, "a", attempts=2)
        here = f"The two attempts must both pop 2, but they popped {given}."
        trial.require(given == [2, 2], broken(checks.FRESH_CONFIG, here))
        trial.expect("a", rules.RECORD_INPUT, input={"todo": [1, 2]})
        trial.expect("a", rules.RECORD_ELAPSED, elapsed=4)
        error_has(trial, "a", "fault number 2")

    def test_missing_variable(self):
        config = workflow("a b:a c:b other", b={"config": {"x": "{{ a.ghost }}"}})
        trial = Trial(config, note="a returns {}, so a.ghost is missing")
        fails(trial, "b")
        trial.require(not trial.calls["b"], checks.NO_CONFIG)
        trial.expect("b", rules.RECORD_DEFAULTS, input=None)
        raised = trials.render_alone(config["nodes"][1]["config"], {"a": {}}).error
        # If the pool's own exception lacks one of these words, task 2 reports that.
        words = [word for word in ["a.ghost", "MissingVariable"] if word in repr(raised)]
        error_has(trial, "b", *words)
        trial.expect_status("c", "blocked")
        trial.expect_status("other", "succeeded")

    def test_bad_output(self):
        ring, loop = [], {}
        ring.append(ring)
        loop["x"] = loop
        outputs = [None, [], {"x": {1}}, {"x": (1,)}, {1: 2}, {"x": float("nan")}, {"x": ring}]
        for output in [*outputs, loop]:
            note = f"a returns {output}, which check_output refuses"
            trial = Trial("a b:a", {"a": lambda config, output=output: output}, note)
            fails(trial, "a")
            error_has(trial, "a", "output", "ValueError")
            trial.expect("a", rules.RECORD_INPUT, input={})
            trial.expect_status("b", "blocked")

    def test_every_failure_is_retried(self):
        config = workflow(
            "a b", a={"retries": 2, "config": {"x": "{{ input.x }}"}}, b={"retries": 2}
        )
        trial = Trial(config, {"b": lambda config: None}, "input.x is missing, and b returns None")
        for name in "ab":
            fails(trial, name, attempts=3)

    def test_nothing_is_kept(self):
        Trial("old", {"old": lambda config: {"x": 1}}, variables={"session": {"x": 1}})
        for name in ["session.x", "old.x"]:
            config = workflow("a", a={"config": {"x": "{{ " + name + " }}"}})
            trial = Trial(config, note=f"only an earlier run had {name}")
            trial.expect("a", rules.KEEP_NOTHING, status="failed")

    def test_on_event(self):
        trials.check_on_event(workflow("a b:a", a={"retries": 1}), {"a": Script(failures=2)})

    def test_retry_does_not_wait(self):
        config = workflow("slow flaky", flaky={"retries": 1})
        trials.slow_and_fast(config, "slow", "flaky", {"flaky": Script(failures=1)})

    def test_consumer_stops(self):
        slow_consumer.interrupt_run(close=False, failing=True)
        slow_consumer.interrupt_run(close=True, failing=True)

    def test_max_steps(self):
        for text in [chain(5), shapes.fan_in(5)]:
            for steps in [2, 0, 4]:
                stopped(Trial(text, max_steps=steps), "max_steps", steps)
            trial = Trial(text, max_steps=5)
            count_attempts(trial, "max_steps", 5)
            trial.judge()
        Trial("if a:if.no b:a", {"if": Script("yes")}, "a skip is no step", max_steps=1).judge()
        trial = Trial("if a:if.no b:a+if", {"if": Script("yes")}, "a skip is no step", max_steps=2)
        count_attempts(trial, "max_steps", 2)

    def test_failure_and_limit(self):
        trial = Trial("bad a b:a", {"bad": Script(failures=1)}, max_steps=2)
        count_attempts(trial, "max_steps", 2)
        trial.ends("bad", limit="max_steps")

    def test_blocking_is_no_step(self):
        Trial("bad a:bad b:a", {"bad": Script(failures=1)}, max_steps=1).judge()

    def test_behind_a_failure_and_a_limit(self):
        tried = threading.Event()

        def fail(config):
            tried.set()
            raise OSError("fault")

        work = {"bad": fail, "ok": lambda config: {"met": tried.wait(PATIENCE)}}
        trial = Trial("bad ok held:ok join:bad+held", work, "bad raises", max_steps=2)
        count_attempts(trial, "max_steps", 2)
        trial.expect_status("held", "unfinished")
        status, kinds = trial.final.records["join"].status, trial.kinds("join")
        trial.require(
            (status, kinds) in [("blocked", ["blocked"]), ("unfinished", [])],
            broken(checks.EITHER, f"But join is {status!r}, with the events {kinds}."),
        )

    def test_retries_are_steps(self):
        trial = Trial(workflow("a b:a", a={"retries": 5}), {"a": Script(failures=9)}, max_steps=3)
        stopped(trial, "max_steps", 3)
        trial.expect_status("a", "unfinished")
        trial.expect("a", rules.RECORD_ATTEMPTS, attempts=3)
        trial.expect("a", rules.RECORD_INPUT, input={})
        error_has(trial, "a", "fault number 3")
        config = workflow("a", a={"retries": 5, "config": {"x": "{{ input.x }}"}})
        trial = Trial(config, note="input.x is missing, so each attempt fails", max_steps=3)
        attempts = trial.final.records["a"].attempts
        here = f"An attempt with a missing variable is a step too, but a got {attempts} attempts."
        trial.require(attempts <= 3, broken(rules.LIMITS["max_steps"], here))

    def test_max_seconds(self):
        note = "every attempt takes 5 s by `clock`"
        for text in [chain(4), shapes.fan_in(4)]:
            for seconds, steps in [(10, 2), (10.5, 3), (0, 0), (16, 4)]:
                clock = Clock()
                work = dict.fromkeys(["n0", "n1", "n2", "n3", "join"], clock.takes(5))
                trial = Trial(text, work, note, max_seconds=seconds, clock=clock, workers=1)
                if steps < 4:
                    stopped(trial, "max_seconds", steps)
                else:
                    count_attempts(trial, "max_seconds", steps)
                    trial.all_succeed()
        clock = Clock()
        work = {"a": clock.takes(5, Script(failures=9))}
        trial = Trial(
            workflow("a", a={"retries": 5}), work, f"{note} and raises", max_seconds=7, clock=clock
        )
        count_attempts(trial, "max_seconds", 2)
        trial.ends(limit="max_seconds")
        trial.expect("a", rules.RECORD_ATTEMPTS, attempts=2)
        trial.expect("a", rules.RECORD_ELAPSED, elapsed=5)

    def test_two_limits(self):
        note = "every attempt takes 5 s by `clock`"
        for limit, steps, seconds in [("max_steps", 2, 99), ("max_seconds", 99, 10)]:
            clock = Clock()
            work = dict.fromkeys(["n0", "n1", "n2"], clock.takes(5))
            trial = Trial(chain(3), work, note, max_steps=steps, max_seconds=seconds, clock=clock)
            stopped(trial, limit, 2)

    def test_slow_consumer(self):
        slow_consumer.check_limit_with_slow_consumer("a b", "started", attempts=2)
        slow_consumer.check_limit_with_slow_consumer("a b:a", "succeeded", attempts=2)
        slow_consumer.check_limit_with_slow_consumer("if a:if.no b:a+if", "skipped", attempts=2)
        config = workflow("a", a={"retries": 1})
        slow_consumer.check_limit_with_slow_consumer(
            config, "retrying", 2, lambda: {"a": Script(failures=1)}
        )
        for kind in ["failed", "blocked"]:  # from either end of the list, x or y is left after bad
            slow_consumer.check_limit_with_slow_consumer(
                "x bad y a:bad",
                kind,
                attempts=3,
                work=lambda: {"bad": Script(failures=1)},
                options=lambda: {"workers": 1},
            )

    def test_elapsed_of_a_failure(self):
        try:
            slow_consumer.check_elapsed_with_slow_consumer()
        except Failure:
            return  # it is wrong for a success too, and task 3 reports that
        slow_consumer.check_elapsed_with_slow_consumer(failing=True)

    def test_generated(self):
        trials.judge_generated(branches=True, failures=True)

    def test_long_block(self):
        with usual_recursion_limit():
            trial = Trial(chain(1500), {"n0": Script(failures=1)})
        for n in range(1, 1500):
            trial.expect_status(f"n{n}", "blocked")

    def test_growth(self):
        def block(text):
            Trial("bad " + shapes.behind("bad", text), {"bad": Script(failures=1)}).ends("bad")

        def fail(text):
            names = [word.partition(":")[0] for word in text.split()]
            Trial(text, {name: Script(failures=1) for name in names}, workers=1).ends("n0")

        def retry(text):
            names = [word.partition(":")[0] for word in text.split()]
            config = workflow(text, **{name: {"retries": 1} for name in names})
            Trial(config, {name: Script(failures=1) for name in names}, workers=1).ends()

        def stop(text):
            Trial(text, max_steps=len(text.split()) // 4, workers=1).ends(limit="max_steps")

        shapes.grows_gently("all are blocked", block)
        shapes.check_growth("many nodes that all fail", shapes.fan_in, fail)
        shapes.check_growth("many nodes that each need one retry", shapes.fan_in, retry, size=100)
        shapes.check_growth(
            "many nodes that wait for one, where max_steps stops most", shapes.fan_out, stop
        )


if __name__ == "__main__":
    unittest.main()

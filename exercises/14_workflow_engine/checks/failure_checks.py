"""The checks of failed nodes and of stopped runs, for test_workflow_failures.py."""

from checks import workflow_rules as rules
from checks.workflow_rules import broken
from checks.workflow_trial import Script
from exercises._kata.testing.calls import shown

FRESH_CONFIG = "Each attempt gets a newly rendered config, whatever an earlier one did to its own."
NO_CONFIG = "If a variable is missing, the attempt fails before the handler is called."
EITHER = (
    "A node behind a failed node and an unfinished one is either `blocked`, with that one event, "
    "or `unfinished`, with no event."
)


def fails(trial, name, attempts=1):
    """Check a node in which every attempt fails."""
    trial.expect_status(name, "failed")
    started = trial.kinds(name).count("started")
    if started == trial.final.records[name].attempts != attempts:
        here = f"Node {name} must get {attempts} attempt(s), but it got {started}."
        trial.fail(broken(rules.RETRY, here))
    trial.expect_events(name, (["started", "retrying"] * attempts)[:-1] + ["failed"])
    trial.expect(name, rules.RECORD_ATTEMPTS, attempts=attempts)
    trial.expect(name, rules.RECORD_DEFAULTS, output=None)


def error_has(trial, name, *words):
    error = trial.final.records[name].error
    for word in words:
        here = f"The `error` of {name} must contain {word!r}, but it is {shown(error, 500)}."
        trial.require(isinstance(error, str) and word in error, broken(rules.RECORD_ERROR, here))


def count_attempts(trial, limit, steps):
    final, made = trial.final, trial.calls.total()
    here = f"The limits allow {steps} attempt(s) here, but {made} ran."
    if made < steps and final.error:
        here += f" The run's `error` is {shown(final.error)}."
    rule = rules.LIMITS[limit] if made > steps else rules.NOT_TOO_SOON
    trial.require(made == steps, broken(rule, here))


def stopped(trial, limit, steps):
    """Check a run that a limit must stop after this many steps."""
    count_attempts(trial, limit, steps)
    trial.ends(limit=limit)
    for name in trial.nodes:
        if not trial.calls[name]:
            trial.expect_status(name, "unfinished")
            trial.expect(name, rules.RECORD_DEFAULTS, attempts=0, elapsed=0, error=None)
            trial.expect_events(name, [], rules.NO_EVENT)
        elif not isinstance(trial.work.get(name), Script):
            trial.expect(name, rules.LET_FINISH, status="succeeded")

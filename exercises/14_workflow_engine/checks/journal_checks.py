"""The checks of a run that is killed or resumed, for test_workflow_journal.py."""

import contextlib
import subprocess
import time
from pathlib import Path

import given_video_demo as demo
import workflow_journal
from workflow_journal import JournalError

from checks import workflow_rules as rules
from checks.workflow_rules import broken
from checks.workflow_trial import PATIENCE, RECORD_FIELDS, Trial
from exercises._kata.testing.calls import listeners
from exercises._kata.testing.errors import Cause, Failure
from exercises._kata.testing.patches import patched
from exercises._kata.testing.programs import run_python

UPSTREAM = {
    "download": [],
    "audio": ["download"],
    "compress": ["download"],
    "subtitles": ["download", "audio"],
    "merge": ["download", "audio", "compress", "subtitles"],
}


def run_demo(note="", **options):
    """Return the trial, and the nodes whose handlers ran."""
    ran = []
    studio = demo.Studio(ran.append)
    given = {"variables": {"input": {"url": "talk.mp4"}}, "handlers": studio.handlers}
    return Trial(demo.CONFIG, note=note, on_event=studio.notice, **given, **options), ran


def kill_demo(victim, journal):
    """Run the demo in a process that dies inside a node. Return the nodes it reported finished."""
    script = Path(__file__).resolve().parents[1] / "given_video_demo.py"
    command = f"{script.name} --journal FILE --kill-at {victim}"
    rule = "given_video_demo.py must run with a journal, up to the node at which it is killed."
    for listener in listeners:
        listener(command)
    started = time.monotonic()
    try:
        child = run_python(script, "--journal", str(journal), "--kill-at", victim, seconds=50)
    except subprocess.TimeoutExpired:
        message = f"{command} had not ended after 50 seconds."
        raise Failure(message, cause=Cause.WAITED, rule=rule, example=command) from None
    if child.returncode in (0, 1):
        printed = (child.stdout + child.stderr)[-800:]
        message = f"{command} ended before it reached that node:\n{printed}"
        # In a run this long, one of the demo's handlers may have given up waiting for another.
        cause = Cause.WAITED if time.monotonic() - started >= PATIENCE else Cause.WRONG
        raise Failure(message, cause=cause, rule=rule, example=command)
    # The star tells a line of the timeline from one that the answer printed.
    rows = [line.split() for line in child.stdout.splitlines()]
    return [row[0] for row in rows if row[1:2] == ["succeeded"] and "*" in row]


def resumes(trial, finished):
    """Check that the run restored the `finished` nodes, and no others."""
    for name in trial.final.records:
        kinds = trial.kinds(name)
        if name in finished:
            trial.require(not trial.calls[name], broken(rules.NEVER_AGAIN, f"But {name} ran."))
            trial.expect_events(name, ["restored"], rules.RESTORED)
        elif "restored" in kinds:
            trial.fail(broken(rules.ONLY_RESTORED, f"But {name} was restored."))


def same_records(trial, earlier):
    for name, record in earlier.final.records.items():
        fields = {field: getattr(record, field) for field in RECORD_FIELDS}
        trial.expect(name, rules.RECORD_BACK, **fields)


def passes_on(trial):
    """Check a run in which Journal.write raised."""
    trial.require(isinstance(trial.error, JournalError), rules.PASS_ON)
    trial.require(all(event.node for event in trial.events), rules.PASS_ON)


def close_quietly(journal):
    with contextlib.suppress(Exception):  # it may be closed already, or the test may have failed
        journal.close()


def failing_write(fails):
    """Inside the block, Journal.write raises if `fails(node, record)` is true."""
    write = workflow_journal.Journal.write

    def full_disk(journal, node, record):
        if fails(node, record):
            raise JournalError("the disk is full")
        write(journal, node, record)

    return patched(workflow_journal.Journal, "write", full_disk)

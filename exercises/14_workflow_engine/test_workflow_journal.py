"""Tests for the journal and resuming. They ask for nothing that README.md does not state."""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import given_video_demo as demo
import workflow_journal
from given_trial import PATIENCE, Clock, Script, Trial, workflow
from given_workflow_shapes import chain, grows_gently, usual_recursion_limit
from workflow_journal import JournalError, Record

from exercises._kata.testing import Call, ExerciseTask
from exercises._kata.testing.errors import Broken, Cause, Failure, report

# A stored journal. Never regenerate it: every later release must still resume from this.
VERSION_1 = """
PRAGMA user_version = 1;
CREATE TABLE run (fingerprint TEXT);
CREATE TABLE entries (number INTEGER PRIMARY KEY, node TEXT, record TEXT, checksum INTEGER);
INSERT INTO run VALUES ('8ec0f9c6bb25abf8c74fc20e9fc3573b1f57acd73e414bbad33e89f028a5b3fc');
INSERT INTO entries VALUES (1, 'a', '{"status": "unfinished", "attempts": 1,
    "input": null, "output": null, "error": null, "elapsed": 0.0}', 2584733991);
INSERT INTO entries VALUES (2, 'a', '{"status": "succeeded", "attempts": 1,
    "input": {}, "output": {"n": 7}, "error": null, "elapsed": 0.5}', 4246923521);
INSERT INTO entries VALUES (3, 'b', '{"status": "unfinished", "attempts": 1,
    "input": null, "output": null, "error": null, "elapsed": 0.0}', 28120020);
"""
UPSTREAM = {
    "download": [],
    "audio": ["download"],
    "compress": ["download"],
    "subtitles": ["download", "audio"],
    "merge": ["download", "audio", "compress", "subtitles"],
}


def change(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def query(path, text):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(text).fetchall()


def stored(path):
    """Each node's last status, as another process would find it now."""
    rows = query(path, "SELECT node, record FROM entries ORDER BY number")
    return {node: json.loads(record)["status"] for node, record in rows}


def store_finished_run(path, config):
    """Write a journal in which every node has succeeded. One commit is enough, and is quick."""
    text = json.dumps(asdict(Record("succeeded", 1, {}, {}, None, 60.0)))
    entries = [(number, node["id"], text) for number, node in enumerate(config["nodes"], 1)]
    rows = [(*entry, workflow_journal.checksum(*entry)) for entry in entries]
    change(path, VERSION_1)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE run SET fingerprint = ?", [workflow_journal.fingerprint(config, {})])
        db.execute("DELETE FROM entries")
        db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", rows)


def run_demo(note="", **options):
    """Return the trial, and the nodes whose handlers ran."""
    ran = []
    studio = demo.Studio(ran.append)
    given = {"variables": {"input": {"url": "talk.mp4"}}, "handlers": studio.handlers}
    return Trial(demo.CONFIG, note=note, on_event=studio.notice, **given, **options), ran


def kill_demo(victim, journal):
    """Run the demo in a process that dies inside a node. Return the nodes it reported finished."""
    here = Path(__file__).resolve()
    script = here.with_name("given_video_demo.py")
    command = f"{script.name} --journal FILE --kill-at {victim}"
    rule = "The demo must reach the node at which it is killed."
    started = time.monotonic()
    try:
        child = subprocess.run(
            [sys.executable, "-B", "-S", script, "--journal", journal, "--kill-at", victim],
            env=os.environ | {"PYTHONPATH": str(here.parents[2]), "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=50,
        )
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


class Task6Journal(ExerciseTask):
    title = "Survive a crash"
    points = 2
    seconds = 60
    concurrent = True

    def setUp(self):
        self.folder = Path(
            self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        )
        self.path = self.folder / "run.db"

    def test_journal(self):
        done = Record("succeeded", 2, {"q": "it's"}, {"é": [1.5, None, "\ud800"]}, None, 0.25)
        with closing(workflow_journal.Journal(self.path, "run")) as journal:
            journal.write("a", Record(attempts=1))
            journal.write("任务", Record(attempts=1))
        with closing(workflow_journal.Journal(str(self.path), "run")) as journal:
            journal.write("a", done)
        with closing(workflow_journal.Journal(self.path, "run")) as journal:
            found, expected = journal.records, {"a": done, "任务": Record(attempts=1)}
        call = Call(workflow_journal.Journal, str(self.path), "another run")
        call.refused(JournalError, "This journal was created with the fingerprint 'run'.")
        if found != expected:
            lines = ["After three writes, the reopened journal's records are", ascii(found)]
            text = f"They must be each node's last entry: {expected!a}"
            raise report(lines, Broken(text, "A journal's records are each node's last entry."))

    def test_resume(self):
        first = Trial("a b:a", {"a": lambda config: {"n": 7}}, journal=self.path)
        first.ends("run_succeeded", "No node fails.")
        heard, note = [], "the journal holds a complete run"
        again = Trial("a b:a", note=note, journal=self.path, on_event=heard.append)
        again.ends("run_succeeded", "Every node succeeded before.")
        again.require(not again.calls, "A finished node never runs again.")
        again.require(again.kinds("a") == ["restored"], "Its only event is 'restored'.")
        again.require(heard == again.events, "on_event is called with 'restored' events too.")
        again.require(again.final.records == first.final.records, "Records come back unchanged.")

    def test_resume_again_and_again(self):
        config, path = workflow("a b:a c:b d:c"), self.folder / "my run #1, 100%41 é.db"
        for name in "abcd":
            note = f"the journal is {path.name!r}, and each earlier call ran one more node"
            trial = Trial(config, note=note, journal=str(path), max_steps=1)
            trial.expect(name, "Each resumed run continues from the last.", status="succeeded")
            trial.require(trial.calls == {name: 1}, "A finished node never runs again.")
        trial.require(path.is_file(), "The journal is the file with exactly the given name.")
        trial.require(len(query(path, "SELECT * FROM run")) == 1, "The table `run` has one row.")

    def test_failure_is_restored(self):
        config = workflow("a", a={"retries": 1})
        first = Trial(config, {"a": Script(failures=9)}, journal=self.path)
        again = Trial(config, note="this resumes a run in which a failed", journal=self.path)
        again.require(again.kinds("a") == ["restored"], "A failed node yields only 'restored' too.")
        again.require(again.final.records == first.final.records, "Records come back unchanged.")
        again.ends("run_failed", "A restored failure is still a failure.", "a")

    def test_limits_start_again(self):
        clock = Clock()
        work = dict.fromkeys("ab", clock.takes(5))
        options = {"journal": self.path, "clock": clock}
        Trial("a b:a", work, max_seconds=5, **options)
        note = "this resumes a run in which a took 5 s"
        trial = Trial("a b:a", work, note, max_seconds=5, **options)
        trial.ends("run_succeeded", "The count for max_seconds starts again from 0.")
        trial = Trial("a b:a", note="the journal holds a complete run", max_steps=0, **options)
        trial.ends("run_succeeded", "Restoring a node is no step, so no limit prevents it.")

    def test_long_resume(self):
        store_finished_run(self.path, workflow(chain(1500)))
        with usual_recursion_limit():
            trial = Trial(chain(1500), note="the journal holds a complete run", journal=self.path)
        trial.ends("run_succeeded", "Every node succeeded before.")
        trial.require(not trial.calls, "A finished node never runs again.")

    def test_growth(self):
        def resume(text):
            path = Path(tempfile.mkdtemp(dir=self.folder), "run.db")
            store_finished_run(path, workflow(text))
            return Trial(text, note="the journal holds a complete run", journal=path)

        grows_gently("all are restored", resume)

    def test_written_in_time(self):
        late = []

        def listen(event):
            ended = event.kind in ("succeeded", "failed")
            if ended and stored(self.path).get(event.node) != event.kind:
                late.append(
                    Broken(
                        f"When the event for {event.node}'s result came, a second connection "
                        "could not read that result in the journal. Write it before the event, "
                        "and commit in every write.",
                        "A node's end must be committed before its event.",
                    )
                )

        def look(config):
            if stored(self.path) != {"a": "succeeded", "b": "unfinished"}:
                late.append("a's end and b's start must be committed before b's handler runs.")
            return {}

        work = {"b": look, "c": Script(failures=1)}
        trial = Trial("a b:a c:b", work, journal=self.path, on_event=listen)
        trial.require(not late, "".join(late[:1]))
        trial.expect("b", "It only reads the journal.", status="succeeded")

    def test_retry_is_written(self):
        found = []

        def listen(event):
            if event.kind == "retrying":
                rows = query(self.path, "SELECT record FROM entries ORDER BY number")
                found.extend(json.loads(text) for (text,) in rows)

        config = workflow("a", a={"retries": 1})
        trial = Trial(config, {"a": Script(failures=1)}, journal=self.path, on_event=listen)
        trial.judge()
        trial.require(
            # It need not be the last entry, because the next attempt may have started already.
            any(r["status"] == "unfinished" and "fault" in str(r["error"]) for r in found),
            Broken(
                "Before 'retrying', write the attempt's record: with its error, and 'unfinished', "
                f"or a resume would not try again. The entries then: {found}",
                "Before 'retrying', write the attempt's record.",
            ),
        )

    def test_two_entries_for_each_attempt(self):
        trial = Trial(workflow("a", a={"retries": 2}), {"a": Script(failures=2)}, journal=self.path)
        trial.judge()
        rows = query(self.path, "SELECT record FROM entries ORDER BY number")
        found = [json.loads(text)["status"] for (text,) in rows]
        rule = "Write one entry before each attempt, a retry too, and one after it."
        trial.require(
            found == ["unfinished"] * 5 + ["succeeded"],
            Broken(f"{rule} For three attempts, the entries are {found}.", rule),
        )

    def test_skips_and_failures(self):
        text = "if a:if.yes b:if.no c:b bad:a d:bad join:a+c"
        config = workflow(text, bad={"retries": 1})
        statuses = {"b": "skipped", "c": "skipped", "bad": "failed", "d": "blocked"}
        for steps in [1, 3, 5]:
            path = self.folder / f"{steps}.db"
            work = {"if": Script("yes"), "bad": Script(failures=9)}
            records = Trial(config, work, journal=path, max_steps=steps).final.records
            finished = {n for n in records if records[n].status in ("succeeded", "failed")}
            note = f"this resumes a run in which if chose 'yes', and {sorted(finished)} finished"
            work = {"if": Script("no"), "bad": Script(failures=9)}
            trial = Trial(config, work, note, journal=path)
            rule = (
                "The node bad fails in every attempt. Restore a node only if its record is "
                "'succeeded' or 'failed': an 'unfinished' one runs again."
            )
            trial.ends("run_failed", rule, "bad")
            trial.require(not finished & set(trial.calls), "A finished node never runs again.")
            for name in records:
                trial.expect(
                    name,
                    "Each node ends as it would in a run with no stop.",
                    status=statuses.get(name, "succeeded"),
                )
            for name in "bcd":
                rule = Broken(
                    f"The only event of {name} must be {statuses[name]!r}. "
                    "Only a node that succeeded or failed yields 'restored'.",
                    "A skipped or blocked node has the same event on a resume.",
                )
                trial.require(trial.kinds(name) == [statuses[name]], rule)

    def test_unfinished(self):
        config = workflow("a b:a", b={"retries": 1})
        Trial(config, {"b": Script(failures=9)}, journal=self.path, max_steps=2)
        note = "this resumes a run that stopped after b's first attempt had failed"
        trial = Trial(config, {"b": Script(failures=1)}, note, journal=self.path, max_steps=2)
        rule = (
            "An unfinished node starts again from its first attempt. "
            "A restored node does not count towards max_steps."
        )
        trial.expect("b", rule, status="succeeded", attempts=2)

    def test_killed_at_each_node(self):
        whole, _ = run_demo()
        whole.ends("run_succeeded", "No node fails.")
        same_outputs = (
            "A resumed run gives the same outputs as a run with no crash. "
            "Does a restored node's output go into the variable pool?"
        )
        for victim, upstream in UPSTREAM.items():
            path = self.folder / f"{victim}.db"
            finished = {*kill_demo(victim, path), *upstream}
            trial, ran = run_demo(f"this resumes a process killed inside {victim}", journal=path)
            for name, record in whole.final.records.items():
                trial.expect(name, same_outputs, output=record.output)
            repeated = sorted(finished & set(ran))
            trial.require(
                not repeated,
                Broken(
                    f"{repeated} had finished, and must not run again.",
                    "A finished node must not run again.",
                ),
            )
            trial.require(
                ran.count(victim) == 1,
                Broken(
                    f"{victim} had not finished, so it runs again.",
                    "An unfinished node runs again.",
                ),
            )

    def test_bad_output(self):
        for note in ["b returns a set, which no journal can hold", "this resumes after b failed"]:
            work = {"a": lambda config: {"n": 1}, "b": lambda config: {"n": {1}}}
            trial = Trial("a b:a", work, note, journal=self.path)
            trial.ends("run_failed", "check_output refuses b's output.", "b")
            found = stored(self.path)
            trial.require(
                found == {"a": "succeeded", "b": "failed"},
                Broken(f"Both ends must be journalled: {found}", "Both ends must be journalled."),
            )

    def refuses(self, what, config="a b:a", **given):
        before = self.path.read_bytes()
        trial = Trial(config, note=what, journal=self.path, **given)
        rule = "Refuse a journal that is damaged, or has a different version or fingerprint."
        trial.refused(JournalError, rule, self.path.name)
        trial.require(self.path.read_bytes() == before, "A refused journal is left as it was.")

    def test_changed_config(self):
        Trial("a b:a", variables={"input": {"n": 1}}, journal=self.path)
        same_input = {"variables": {"input": {"n": 1}}}
        for config in ["a b", "a b:a c", workflow("a b:a", b={"config": {"x": 1}})]:
            self.refuses("the journal was written for plain a and b:a", config, **same_input)
        self.refuses("the journal was written for n=1", variables={"input": {"n": 2}})
        config = {"nodes": [dict(reversed(node.items())) for node in workflow("a b:a")["nodes"]]}
        variables = {"input": {"n": 1}, "environment": {"key": "new"}}
        trial = Trial(config, variables=variables, journal=self.path)
        trial.require(trial.error is None, "Other scopes, and the order of keys, may differ.")

    def test_format(self):
        change(self.path, VERSION_1)
        trial = Trial("a b:a", note="the journal was stored by version 1", journal=self.path)
        trial.expect("a", "It comes from the journal.", output={"n": 7}, elapsed=0.5)
        trial.require(trial.calls == {"b": 1}, "a had finished, and b had only started.")
        rows = query(self.path, "SELECT * FROM entries ORDER BY number")
        trial.require(
            [row[0] for row in rows] == [1, 2, 3, 4, 5]
            and all(row[3] == workflow_journal.checksum(*row[:3]) for row in rows),
            "b's start and end must be added as entries 4 and 5, each with its checksum.",
        )
        trial = Trial("a", journal=self.folder / "new.db")
        version = query(self.folder / "new.db", "PRAGMA user_version")
        trial.require(version == [(1,)], "A new journal's user_version must be 1.")

    def test_corrupt(self):
        change(self.path, VERSION_1)
        good = self.path.read_bytes()
        for script in [
            "PRAGMA user_version = 2",
            "UPDATE entries SET record = replace(record, '7', '8')",
            "UPDATE entries SET record = '{' WHERE number = 1",
            "UPDATE entries SET node = 'a' WHERE number = 3",
            "DELETE FROM entries WHERE number = 1",
            "DELETE FROM entries WHERE number = 2",
            "PRAGMA user_version = 0",
            "DELETE FROM run",
            "DROP TABLE entries",
            "DROP TABLE entries; DROP TABLE run; PRAGMA user_version = 2; VACUUM",
            "DROP TABLE entries; DROP TABLE run; CREATE TABLE photos (x); PRAGMA user_version = 0",
        ]:
            self.path.write_bytes(good)
            change(self.path, script)
            self.refuses(f"a good journal was changed by: {script}")
        count = len(good) * 2 // 3 + 4  # where the third page, `entries`, counts its rows
        for what, content in [
            ("the journal is a text file", b"Shopping: eggs, milk\n" * 20),
            ("the journal's second half is cut off", good[: len(good) // 2]),
            ("a damaged page hides the last entries", good[:count] + b"\1" + good[count + 1 :]),
        ]:
            self.path.write_bytes(content)
            self.refuses(what)

    def test_unusable_path(self):
        trial = Trial(
            "a", note="the journal's folder is missing", journal=self.folder / "no" / "x.db"
        )
        trial.refused(JournalError, "The journal cannot be created.", "x.db")
        self.path.mkdir()
        trial = Trial("a", note="the journal's path is a folder", journal=self.path)
        trial.refused(JournalError, "The journal cannot be opened.", self.path.name)

    def test_empty_file(self):
        self.path.touch()
        trial = Trial("a", note="the journal is an empty file", journal=self.path)
        trial.require(trial.error is None, "An empty file is a new journal.")
        trial.judge()

    def test_two_writers(self):
        with (
            closing(workflow_journal.Journal(self.path, "run")) as first,
            closing(workflow_journal.Journal(self.path, "run")) as second,
        ):
            first.write("a", Record("succeeded"))
            call = Call(second.write, "b", Record())
            error = call.refused(JournalError, "Another Journal has written since this one opened.")
        call.require(self.path.name in str(error), "The message must name the journal's file.")
        call.require(stored(self.path) == {"a": "succeeded"}, "The other's entry must stay.")

    def test_failed_write(self):
        write = workflow_journal.Journal.write

        def full_disk(journal, node, record):
            if node == "b":
                raise JournalError("the disk is full")
            write(journal, node, record)

        with mock.patch.object(workflow_journal.Journal, "write", full_disk):
            trial = Trial("a b:a", note="Journal.write fails for b", journal=self.path)
        trial.require(
            isinstance(trial.error, JournalError), "The JournalError must reach the reader."
        )
        trial.require(not trial.calls["b"], "A node whose start cannot be written must not run.")
        trial.require(stored(self.path) == {"a": "succeeded"}, "Earlier entries must stay.")

    def test_result_that_cannot_be_written(self):
        trial = self.run_until_the_disk_is_full()
        trial.require(
            isinstance(trial.error, JournalError), "The JournalError must reach the reader."
        )
        trial.require(
            [event.kind for event in trial.events] in ([], ["started"]) and not trial.calls["b"],
            "If a result cannot be written, no event reports it and no node uses it. "
            "No final event comes either.",
        )

    def run_until_the_disk_is_full(self):
        write = workflow_journal.Journal.write

        def full_disk(journal, node, record):
            if record.status == "succeeded":
                raise JournalError("the disk is full")
            write(journal, node, record)

        with mock.patch.object(workflow_journal.Journal, "write", full_disk):
            note = "Journal.write fails for a's result"
            return Trial("a b:a", note=note, journal=self.folder / "full.db")

    def test_closed(self):
        opened, connect = [], sqlite3.connect

        class Watched(sqlite3.Connection):
            def close(self):
                opened[:] = [other for other in opened if other is not self]
                super().close()

        def watch(*args, **options):
            opened.append(connect(*args, **options | {"factory": Watched}))
            return opened[-1]

        for note, text, stop_at in [
            ("the reader closes the generator early", "a b:a", ("succeeded", "a")),
            ("the run ends", "a b:a", None),
            ("the journal is refused", "other", None),
        ]:
            with mock.patch("sqlite3.connect", watch):
                trial = Trial(text, note=note, journal=self.path, stop_at=stop_at)
            trial.require(not opened, "Every sqlite3 connection must be closed afterwards.")
        with mock.patch("sqlite3.connect", watch):
            trial = self.run_until_the_disk_is_full()
        trial.require(not opened, "Close the journal even if the run ends with an exception.")

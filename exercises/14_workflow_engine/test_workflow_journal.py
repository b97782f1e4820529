"""Tests for the journal and resuming. Trial("a b:a") runs a, and then b, which needs a."""

import sqlite3
import sys
import tempfile
import threading
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import workflow_journal
from workflow_journal import JournalError, Record

from checks import journal_checks as checks
from checks import journal_files as files
from checks import slow_consumer
from checks import workflow_rules as rules
from checks import workflow_shapes as shapes
from checks import workflow_trial as trials
from checks.call_history import History
from checks.workflow_rules import broken
from checks.workflow_shapes import chain, workflow
from checks.workflow_trial import PATIENCE, Clock, Script, Trial
from exercises._kata.testing import Call, ExerciseTask
from exercises._kata.testing.calls import shown
from exercises._kata.testing.errors import with_clue
from exercises._kata.testing.patches import patched, usual_recursion_limit


class Task6Journal(ExerciseTask):
    title = "Survive a crash"
    points = 2
    needs = 3, 4, 5
    seconds = 60
    concurrent = True

    def setUp(self):
        self.folder = Path(
            self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        )
        self.path = self.folder / "run.db"
        self.enterContext(files.quick_commits())

    def open(self, after=None, path=None):
        """Open the journal. A failure also shows what was done with the one in `after`."""
        journal = History(
            "journal", workflow_journal.Journal, path or self.path, "run", after=after
        )
        self.addCleanup(checks.close_quietly, journal.object)
        return journal

    def has_records(self, journal, expected, rule):
        found = getattr(journal.object, "records", None)
        here = f"It must be {expected!a}, but it is {found!a}."
        journal.last.require(found == expected, broken(rule, here))

    # Each test adds one thing to what the earlier ones have shown, so a failure has one cause.
    def test_journal(self):
        done = Record("succeeded", 2, {"q": "it's"}, {"é": [1.5, None]}, None, 0.25)
        journal = self.open()
        self.has_records(journal, {}, rules.LAST_ENTRIES)
        journal.do("write", "a", Record(attempts=1))
        journal.do("write", "任务", Record(attempts=1))
        journal.do("close")
        fault = files.format_fault(self.path, "run")
        journal.last.require(not fault, broken(rules.FORMAT, fault))
        journal = self.open(journal, str(self.path))
        journal.do("write", "a", done)
        journal.do("close")
        journal = self.open(journal)
        self.has_records(journal, {"a": done, "任务": Record(attempts=1)}, rules.LAST_ENTRIES)
        journal.do("close")
        call = Call(workflow_journal.Journal, str(self.path), "another run")
        here = "This one was written for the fingerprint 'run'."
        call.refused(JournalError, broken(rules.REFUSE_OTHER_RUN, here))

    def test_next_number(self):
        journal = self.open()
        for attempts in [1, 2, 3]:  # more entries than nodes, and more than two for one node
            journal.do("write", "a", Record(attempts=attempts))
        journal.do("close")
        journal = self.open(journal)
        call = journal.call("write", "a", Record(attempts=4))
        call.require(call.error is None, rules.NEXT_NUMBER)
        journal.do("close")
        found = [(node, record.get("attempts")) for node, record in files.entries(self.path)]
        expected = [("a", attempts) for attempts in [1, 2, 3, 4]]
        here = f"The entries' nodes and attempts must be {expected}, but they are {found}."
        journal.last.require(found == expected, broken(rules.NEXT_NUMBER, here))
        fault = files.format_fault(self.path, "run")
        journal.last.require(not fault, broken(rules.FORMAT, fault))

    def test_any_text(self):
        record = Record("succeeded", 1, {}, {"file": "\ud800"})
        journal = self.open()
        call = journal.call("write", "a", record)
        if call.error:
            clue = (
                "UTF-8 cannot encode the character '\\ud800'. json.dumps writes it as an escape, "
                "which is plain ASCII, unless you pass ensure_ascii=False."
            )
            errors = [call.error, call.error.__context__]
            is_encoding = any(isinstance(error, UnicodeEncodeError) for error in errors)
            call.fail(with_clue(rules.ANY_OUTPUT, clue if is_encoding else ""))
        journal.do("close")
        self.has_records(self.open(journal), {"a": record}, rules.ANY_OUTPUT)

    def test_two_entries_for_each_attempt(self):
        for attempts in [1, 3]:
            config, path = workflow("a", a={"retries": 2}), self.folder / f"{attempts}.db"
            trial = Trial(config, {"a": Script(failures=attempts - 1)}, journal=path)
            trial.judge()
            found = [record.get("status") for _, record in files.entries(path)]
            expected = ["unfinished"] * (2 * attempts - 1) + ["succeeded"]
            here = f"Their statuses must be {expected}, but they are {found}."
            trial.require(found == expected, broken(rules.WRITE_TWICE, here))

    def test_written_in_time(self):
        late = []

        def listen(event):
            ended = event.kind in ("succeeded", "failed")
            if ended and (found := files.stored(self.path)).get(event.node) != event.kind:
                here = f"At the event '{event.node} {event.kind}', another connection read {found}."
                late.append(broken(rules.WRITE_AFTER, here))

        def look():
            found = files.stored(self.path)
            if found != {"a": "succeeded", "b": "unfinished"}:
                rule = rules.WRITE_BEFORE if found.get("a") == "succeeded" else rules.WRITE_AFTER
                late.append(broken(rule, f"In b's handler, another connection read {found}."))

        work = {"b": Script(before_success=look), "c": Script(failures=1)}
        trial = Trial("a b:a c:b", work, journal=self.path, on_event=listen)
        trial.judge()
        if late:
            trial.fail(late[0])

    def test_retry_is_written(self):
        found = []

        def listen(event):
            if event.kind == "retrying":
                found.extend((r.get("status"), r.get("error")) for _, r in files.entries(self.path))

        config = workflow("a", a={"retries": 1})
        trial = Trial(config, {"a": Script(failures=1)}, journal=self.path, on_event=listen)
        trial.judge()
        # It need not be the last entry, because the next attempt may have started already.
        written = any(status == "unfinished" and "fault" in str(error) for status, error in found)
        here = (
            "At the event 'a retrying', an entry must have the status 'unfinished' and the "
            f"attempt's error. The statuses and errors were {found}."
        )
        trial.require(written, broken(rules.WRITE_AFTER, here))

    def test_resume(self):
        first = Trial("a b:a", {"a": lambda config: {"n": 7}}, journal=self.path)
        first.all_succeed()
        for _ in range(2):  # a resumed run must leave the journal fit for the next one
            heard, note = [], "the journal holds a complete run"
            again = Trial("a b:a", note=note, journal=self.path, on_event=heard.append)
            checks.resumes(again, ["a", "b"])
            checks.same_records(again, first)
            again.ends()
            again.require(heard == again.events, rules.ON_EVENT)

    def test_format(self):
        files.change(self.path, files.VERSION_1)
        note = "in the journal, a has succeeded and b has only started"
        trial = Trial("a b:a", note=note, journal=self.path)
        checks.resumes(trial, ["a"])
        trial.expect("a", rules.RECORD_BACK, output={"n": 7}, elapsed=0.5)
        trial.all_succeed()
        trial.require(trial.calls["b"] == 1, broken(rules.FROM_FIRST_ATTEMPT, "b must run once."))
        nodes = [node for node, _ in files.entries(self.path)]
        here = f"The entries must now be for a, a, b, b and b, but they are for {nodes}."
        trial.require(nodes == list("aabbb"), broken(rules.WRITE_TWICE, here))
        fault = files.format_fault(self.path, workflow_journal.fingerprint(trial.config, {}))
        trial.require(not fault, broken(rules.FORMAT, fault))
        trial = Trial("a", journal=self.folder / "new.db")
        fault = files.format_fault(
            self.folder / "new.db", workflow_journal.fingerprint(trial.config, {})
        )
        trial.require(not fault, broken(rules.FORMAT, fault))

    def test_restored_output(self):
        config = workflow("a b:a", b={"config": {"n": "{{ a.n }}"}})
        work = {"a": lambda config: {"n": 7}}
        outputs, note = {"a": {"n": 7}}, "a returns n=7"
        trials.check_rendering(
            config, work, note, rules.OUTPUTS, outputs, {"n": 7}, journal=self.path
        )
        files.change(self.path, "DELETE FROM entries WHERE node = 'b'")
        trial = Trial(config, note="in the journal, a has succeeded with n=7", journal=self.path)
        checks.resumes(trial, ["a"])
        trial.expect("b", rules.RESTORED_OUTPUT, input={"n": 7})

    def test_failure_is_restored(self):
        config = workflow("upload", upload={"retries": 1})
        first = Trial(config, {"upload": Script(failures=9)}, journal=self.path)
        first.judge()
        again = Trial(config, note="this resumes a run in which upload failed", journal=self.path)
        checks.resumes(again, ["upload"])
        checks.same_records(again, first)
        again.ends("upload")

    def test_unfinished(self):
        config = workflow("a b:a", b={"retries": 1})
        first = Trial(config, {"b": Script(failures=9)}, journal=self.path, max_steps=2)
        first.ends(limit="max_steps")
        note = "this resumes a run that stopped after b's first attempt had failed"
        trial = Trial(config, {"b": Script(failures=1)}, note, journal=self.path)
        checks.resumes(trial, ["a"])
        trial.expect("b", rules.FROM_FIRST_ATTEMPT, status="succeeded", attempts=2)
        here = f"The handler of b must get 2 calls, but it got {trial.calls['b']}."
        trial.require(trial.calls["b"] == 2, broken(rules.FROM_FIRST_ATTEMPT, here))

    def test_limits_start_again(self):
        for limit, value in [("max_seconds", 5), ("max_steps", 1)]:
            clock = Clock()
            work = dict.fromkeys("ab", clock.takes(5))
            options = {"journal": self.folder / f"{limit}.db", "clock": clock}
            Trial("a b:a", work, "a takes 5 s", **options, **{limit: value}).ends(limit=limit)
            note = "this resumes a run in which a took 5 s, and b did not start"
            trial = Trial("a b:a", work, note, **options, **{limit: value})
            checks.resumes(trial, ["a"])
            trial.expect("b", rules.LIMITS_AGAIN, status="succeeded")
            trial.ends()
            note = "the journal holds a complete run"
            trial = Trial("a b:a", note=note, **options, **{limit: 0})
            checks.resumes(trial, ["a", "b"])
            trial.ends()

    def test_slow_consumer(self):
        def options():
            path = Path(tempfile.mkdtemp(dir=self.folder), "a_has_finished.db")
            files.change(path, files.VERSION_1)
            return {"journal": path}

        slow_consumer.check_limit_with_slow_consumer(
            "a b:a", "restored", attempts=1, options=options
        )

    def test_resume_again_and_again(self):
        config, path = workflow("a b:a c:b d:c"), self.folder / "my run #1, 100%41 é.db"
        for done, name in enumerate("abcd"):
            note = f"{done} earlier call(s) ran one node each"
            trial = Trial(config, note=note, journal=str(path), max_steps=1)
            trial.require(trial.final and path.is_file(), rules.EXACT_PATH)
            checks.resumes(trial, list("abcd"[:done]))
            trial.expect(name, rules.LIMITS_AGAIN, status="succeeded")
            trial.require(trial.calls == {name: 1}, rules.LIMITS["max_steps"])
        fault = files.format_fault(path, workflow_journal.fingerprint(config, {}))
        trial.require(not fault, broken(rules.FORMAT, fault))

    def test_resume_after_closing(self):
        entered, heard = threading.Event(), threading.Event()

        def linger():
            entered.set()
            heard.wait(PATIENCE)

        def on_read(event):
            if (event.kind, event.node) == ("succeeded", "a"):
                heard.set()
            return heard.is_set()

        work = {"a": Script(before_success=lambda: entered.wait(PATIENCE))}
        work["b"] = Script(before_success=linger)
        note = "the consumer closes the generator once a has succeeded, while b is running"
        first = Trial("a b c:b", work, note, on_read=on_read, journal=self.path)
        first.require(first.error is None, rules.MAY_CLOSE)
        # b's result may be in the journal, or not. Both are right.
        found = files.stored(self.path)
        note = f"this resumes a run that was closed early, and left the statuses {found}"
        trial = Trial("a b c:b", note=note, journal=self.path)
        checks.resumes(trial, ["a", "b"] if found.get("b") == "succeeded" else ["a"])
        trial.all_succeed()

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
            trial = Trial(config, {"bad": Script(failures=9)}, note, journal=path)
            checks.resumes(trial, finished)
            for name in trial.nodes:
                trial.expect_status(name, statuses.get(name, "succeeded"))
            for name in "bcd":
                trial.expect_events(name, [statuses[name]])
            trial.ends("bad")

    def test_bad_output(self):
        for note in ["b returns a set, which no journal can hold", "this resumes after b failed"]:
            work = {"a": lambda config: {"n": 1}, "b": lambda config: {"n": {1}}}
            trial = Trial("a b:a", work, note, journal=self.path)
            trial.expect_status("b", "failed")
            trial.ends("b")
            found, expected = files.stored(self.path), {"a": "succeeded", "b": "failed"}
            here = f"The journal's last statuses must be {expected}, but they are {found}."
            trial.require(found == expected, broken(rules.WRITE_AFTER, here))

    def refuses(self, rule, what, config="a b:a", **given):
        before = self.path.read_bytes()
        trial = Trial(config, note=what, journal=self.path, **given)
        trial.refused(JournalError, rule, self.path.name)
        after = self.path.read_bytes() if self.path.exists() else None
        trial.require(after == before, rules.LEAVE_UNCHANGED)

    def test_changed_config(self):
        same_input = {"variables": {"input": {"n": 1}}}
        Trial("a b:a", journal=self.path, **same_input).ends()
        note = "the journal was written for a and b alone, with no config, and b depended on a"
        for config in ["a b", "a b:a c", workflow("a b:a", b={"config": {"x": 1}})]:
            self.refuses(rules.REFUSE_OTHER_RUN, note, config, **same_input)
        note = "the journal was written for n=1"
        self.refuses(rules.REFUSE_OTHER_RUN, note, variables={"input": {"n": 2}})
        config = {"nodes": [dict(reversed(node.items())) for node in workflow("a b:a")["nodes"]]}
        others = {scope: {"key": "new"} for scope in ["system", "environment", "session"]}
        for what, given, variables in [
            ("the same config and variables", "a b:a", {}),
            ("the same fields in another order", config, {}),
            ("the same config and input, and no other variables", "a b:a", others),
        ]:
            note = f"the journal was written for {what}"
            variables = variables | same_input["variables"]
            trial = Trial(given, note=note, variables=variables, journal=self.path)
            trial.require(not isinstance(trial.error, JournalError), rules.SAME_RUN)
            trial.ends()

    def test_corrupt(self):
        files.change(self.path, files.VERSION_1)
        good = self.path.read_bytes()
        damage = [
            "UPDATE entries SET record = replace(record, '7', '8')",
            "UPDATE entries SET record = '{' WHERE number = 1",
            "UPDATE entries SET node = 'a' WHERE number = 3",
            "DELETE FROM entries WHERE number = 1",
            "DELETE FROM entries WHERE number = 2",
        ]
        other_files = [
            "PRAGMA user_version = 2",
            "PRAGMA user_version = 0",
            "DELETE FROM run",
            "DROP TABLE entries",
            "DROP TABLE entries; DROP TABLE run; PRAGMA user_version = 2; VACUUM",
            "DROP TABLE entries; DROP TABLE run; CREATE TABLE photos (x); PRAGMA user_version = 0",
        ]
        for script in damage + other_files:
            self.path.write_bytes(good)
            files.change(self.path, script)
            rule = rules.REFUSE_DAMAGE if script in damage else rules.REFUSE_OTHER_FILE
            self.refuses(rule, f"a good journal was changed by: {script}")
        self.path.write_bytes(b"Shopping: eggs, milk\n" * 20)
        self.refuses(rules.REFUSE_OTHER_FILE, "the journal is a text file")
        self.path.write_bytes(good[: len(good) // 2])
        self.refuses(rules.REFUSE_DAMAGE, "the journal's second half is cut off")
        count = len(good) * 2 // 3 + 4  # where the third page, `entries`, counts its rows
        self.path.write_bytes(good[:count] + b"\1" + good[count + 1 :])
        note = "a damaged page hides the last entries, and `PRAGMA quick_check` reports that"
        self.refuses(rules.REFUSE_DAMAGE, note)

    def test_unusable_path(self):
        path = self.folder / "no" / "x.db"
        trial = Trial("a", note="the journal's folder is missing", journal=path)
        trial.refused(JournalError, rules.REFUSE_PATH, "x.db")
        self.path.mkdir()
        trial = Trial("a", note="the journal's path is a folder", journal=self.path)
        trial.refused(JournalError, rules.REFUSE_PATH, self.path.name)

    def test_empty_file(self):
        self.path.touch()
        trial = Trial("a", note="the journal is an empty file", journal=self.path)
        trial.require(trial.error is None, rules.EMPTY_FILE)
        trial.judge()

    def cannot_write(self, journal, node):
        call = journal.call("write", node, Record())
        error = call.refused(JournalError, rules.REFUSE_WRITE)
        here = f"It must contain {self.path.name!r}."
        call.require(self.path.name in str(error), broken(rules.NAME_THE_FILE, here))

    def test_two_writers(self):
        first, second = self.open(), self.open()
        first.do("write", "a", Record("succeeded"))
        second.note("another Journal on the same file now writes entry number 1, for node a")
        self.cannot_write(second, "b")
        second.do("close")
        found = files.stored(self.path)
        here = f"It must hold only a's entry, but it holds {found}."
        second.last.require(found == {"a": "succeeded"}, broken(rules.LEAVE_UNCHANGED, here))

    def test_write_after_a_failed_write(self):
        journal = self.open()
        trigger = "CREATE TRIGGER no BEFORE INSERT ON entries WHEN NEW.node = 'bad'"
        files.change(self.path, f"{trigger} BEGIN SELECT RAISE(ABORT, 'no room'); END")
        journal.note("from now on, the database refuses to store an entry for the node 'bad'")
        self.cannot_write(journal, "bad")
        call = journal.call("write", "good", Record())  # it may work, or be refused too
        if call.error:
            call.refused(JournalError, rules.REFUSE_WRITE)
        numbers = [number for (number,) in files.query(self.path, "SELECT number FROM entries")]
        call.require(numbers in ([], [1]), broken(rules.NO_GAP, f"They are {shown(numbers)}."))

    def test_lost_table(self):
        journal = self.open()
        files.change(self.path, "DROP TABLE entries")
        journal.note("another connection runs: DROP TABLE entries")
        self.cannot_write(journal, "a")

    def test_failed_write(self):
        with checks.failing_write(lambda node, record: node == "b"):
            trial = Trial("a b:a", note="Journal.write raises for b", journal=self.path)
        checks.passes_on(trial)
        here = "b's entry could not be written, but its handler ran."
        trial.require(not trial.calls["b"], broken(rules.WRITE_BEFORE, here))
        found = files.stored(self.path)
        here = f"It must still hold a's result, but it holds {found}."
        trial.require(found == {"a": "succeeded"}, broken(rules.LEAVE_UNCHANGED, here))

    def test_result_that_cannot_be_written(self):
        trial = self.run_until_the_disk_is_full()
        checks.passes_on(trial)
        kinds = [event.kind for event in trial.events]
        here = "a's result could not be written, so no event may report it, and b must not run."
        is_unused = kinds in ([], ["started"]) and not trial.calls["b"]
        trial.require(is_unused, broken(rules.WRITE_AFTER, here))

    def run_until_the_disk_is_full(self):
        with checks.failing_write(lambda node, record: record.status == "succeeded"):
            note = "Journal.write raises for a's result"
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

        def crash(event):
            raise RuntimeError("a fault in the caller's own on_event")

        text_file = self.folder / "shopping.txt"
        text_file.write_bytes(b"Shopping: eggs, milk\n" * 20)
        for note, text, given in [
            ("the consumer closes the generator early", "a b:a", {"stop_at": ("succeeded", "a")}),
            ("the run ends", "a b:a", {}),
            ("the journal was written for another config", "other", {}),
            ("the journal is a text file", "a b:a", {"journal": text_file}),
            ("there are no handlers", "a b:a", {"handlers": {}}),
            ("on_event raises", "a b:a", {"on_event": crash}),
        ]:
            with patched(sqlite3, "connect", watch):
                trial = Trial(text, note=note, **{"journal": self.path} | given)
            trial.require(not opened, rules.CLOSE_JOURNAL)
        with patched(sqlite3, "connect", watch):
            trial = self.run_until_the_disk_is_full()
        trial.require(not opened, rules.CLOSE_JOURNAL)

    def test_long_resume(self):
        files.store_finished_run(self.path, workflow(chain(1500)))
        with usual_recursion_limit():
            trial = Trial(chain(1500), note="the journal holds a complete run", journal=self.path)
        trial.all_succeed()
        trial.require(not trial.calls, rules.NEVER_AGAIN)

    def test_killed_at_each_node(self):
        whole, _ = checks.run_demo(
            "the handler of compress keeps running until subtitles has ended"
        )
        if "TimeoutError" in str(whole.final.records["compress"].error):
            whole.fail(broken(rules.START_AT_ONCE, "But subtitles waited for compress."))
        whole.all_succeed()
        for victim, upstream in checks.UPSTREAM.items():
            path = self.folder / f"{victim}.db"
            finished = {*checks.kill_demo(victim, path), *upstream}
            trial, ran = checks.run_demo(
                f"this resumes a process killed inside {victim}", journal=path
            )
            trial.all_succeed()
            if repeated := sorted(finished & set(ran)):
                trial.fail(broken(rules.NEVER_AGAIN, f"But {repeated} ran again."))
            here = f"{victim} must run once, but it ran {ran.count(victim)} times."
            trial.require(ran.count(victim) == 1, broken(rules.FROM_FIRST_ATTEMPT, here))
            for name, record in whole.final.records.items():
                rule = rules.RESTORED_OUTPUT if name in ran else rules.RECORD_BACK
                trial.expect(name, rule, output=record.output)

    def test_growth(self):
        def resume(text):
            path = Path(tempfile.mkdtemp(dir=self.folder), "run.db")
            files.store_finished_run(path, workflow(text))
            Trial(text, note="the journal holds a complete run", journal=path).ends()

        def record(text):
            Trial(text, journal=Path(tempfile.mkdtemp(dir=self.folder), "run.db")).ends()

        shapes.grows_gently("all are restored", resume)
        shapes.check_growth("a chain, with a new journal", chain, record)


if __name__ == "__main__":
    unittest.main()

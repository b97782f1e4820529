"""The four projects' demo.py files, run as their users would run them."""

import contextlib
import json
import os
import re
import runpy
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path
from unittest import mock

from exercises._kata.course import Course
from exercises._kata.demos import MAX_BYTES
from exercises._kata.tests.toy import ROOT, printed_by, slow

PROJECTS = SORT, FLOW, ENGINE, DISPATCH = Course(ROOT).select(["12", "13", "14", "15"])


def sample(exercise):
    return json.loads((exercise.folder / "sample.json").read_bytes())


def flow(*nodes, edges=()):
    return {"nodes": nodes, "edges": [{"source": a, "target": b} for a, b in edges]}


def flow_node(name, kind="template", **inputs):
    return {"id": name, "type": kind, "inputs": inputs}


def step(name, kind="template", after=(), **config):
    return {"id": name, "type": kind, "depends_on": after, "config": config}


def ask(user, **more):
    return {"user_id": user, "project_id": "pets", **more}


class DemoCase(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="my démo ")))

    def python(self, *arguments, encoding="utf-8"):
        """The exit status and all that was printed. It runs far from the course's folder."""
        environment = os.environ | {"PYTHONIOENCODING": encoding, "PYTHONPATH": ""}
        done = subprocess.run(
            [sys.executable, "-B", *map(str, arguments)],
            cwd=self.scratch,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding=encoding,
            timeout=120,
        )
        self.assertNotIn("Traceback", done.stdout)
        return done.returncode, done.stdout

    def demo(self, exercise, content, *options, encoding="utf-8"):
        if not isinstance(content, bytes):
            content = json.dumps(content).encode("utf-8")
        (self.scratch / "my.json").write_bytes(content)
        return self.main(exercise, "my.json", *options, encoding=encoding)

    def main(self, exercise, *arguments, encoding="utf-8"):
        """Like `python`, but the solution's demo runs in this process."""
        demo = str(exercise.solution / "demo.py")
        with (
            contextlib.chdir(self.scratch),
            mock.patch.object(sys, "argv", [demo, *map(str, arguments)]),
            mock.patch.object(sys, "path", [str(exercise.solution), *sys.path]),
        ):
            return printed_by(runpy.run_path, demo, None, "__main__", encoding=encoding)

    def assert_refused(self, result, cause):
        status, printed = result
        self.assertEqual((status, len(printed.splitlines())), (2, 1), printed)
        self.assertIn(cause, printed)

    def assert_as_documented(self, exercise, result):
        guide = (exercise.folder / "demo.md").read_text(encoding="utf-8")
        shown = re.search(r"```text\n(.*?)```", guide, re.S)[1]
        status, printed = result
        if exercise == ENGINE:  # its threads may finish in any order
            shown, printed = (
                sorted(re.sub(r"(?m)^( +[o|*])+ +|^ +", "", text).splitlines())
                for text in (shown, printed)
            )
        self.assertEqual((status, printed), (0, shown))


class EveryDemo(DemoCase):
    def test_a_sample_saved_on_windows_gives_what_the_guide_shows(self):
        for exercise in PROJECTS:
            with self.subTest(exercise.name):
                text = json.dumps(sample(exercise), indent=2).replace("\n", "\r\n")
                self.assert_as_documented(exercise, self.demo(exercise, text.encode("utf-8-sig")))

    def test_a_missing_file_a_folder_and_wrong_arguments(self):
        cases = [(["gone.json"], "gone.json"), (["."], "folder"), ([], "FILE")]
        cases += [(["a.json", "--fast"], "--fast"), (["a.json", "b.json"], "b.json")]
        for exercise in PROJECTS:
            for arguments, cause in cases:
                with self.subTest(exercise.name, arguments=arguments):
                    result = self.main(exercise, *arguments)
                    self.assert_refused(result, cause)

    @slow
    def test_the_built_in_demos_refuse_an_argument(self):
        files = ["queue_sort.py", "wave_runner.py", "video_demo.py", "dispatcher.py"]
        for exercise, file in zip(PROJECTS, files, strict=True):
            with self.subTest(file):
                status, printed = self.python(
                    ROOT / "exercises", "run", exercise.solution / file, "x"
                )
                self.assertEqual((status, len(printed.splitlines())), (2, 1), printed)

    def test_a_file_that_is_not_usable_json(self):
        cases = {
            "line 1 column 1": b"",
            "line 2": b"[\n{,}]",
            "UTF-8": '[{"name": "café"}]'.encode("cp1252"),
            "'name' twice": b'[{"name": "a", "name": "b"}]',
            "NaN": b"[NaN]",
            "digits": b"9" * 5000,
            "nested": b"[" * 1_000_000,
            "too large": b"[]" + b" " * MAX_BYTES,
        }
        for cause, content in cases.items():
            with self.subTest(cause):
                self.assert_refused(self.demo(SORT, content), cause)

    def test_a_users_text_cannot_steer_the_terminal_or_crash_a_cp1252_console(self):
        text = "é漢\x1b[2J\n\ud800"
        files = {
            SORT: [{"name": text}],
            FLOW: flow(flow_node(text)),
            ENGINE: {"nodes": [step("a") | {"name": text}]},
            DISPATCH: sample(DISPATCH) | {"users": [{"id": text}], "requests": [ask(text)]},
        }
        for exercise, content in files.items():
            with self.subTest(exercise.name):
                status, printed = self.demo(exercise, content, encoding="cp1252")
                self.assertEqual(status, 0)
                self.assertIn(r"é\u6f22\x1b[2J\n\ud800", printed)
                self.assertNotIn("\x1b", printed)
        cycle = self.demo(SORT, [{"name": text, "dependencies": [text]}], encoding="cp1252")
        self.assert_refused(cycle, r"é\u6f22\x1b[2J\n\ud800")

    @slow
    def test_the_handouts_demos_use_the_answer_beside_them(self):
        course, handout = self.scratch / "course", self.scratch / "handout"
        shutil.copytree(ROOT, course, ignore=shutil.ignore_patterns(".git", ".kata", ".venv"))
        for exercise in Course(course).exercises:
            for name in exercise.answer_files:  # a learner may have begun
                shutil.copy(exercise.starter_copy(name), exercise.folder / name)
                (exercise.solution / name).unlink()  # or `handout` would test it, at length
        result = self.python(course / "exercises", "handout", "out.zip", "--all")
        self.assertEqual(result[0], 0, result[1])
        with zipfile.ZipFile(self.scratch / "out.zip") as archive:
            archive.extractall(handout)
        for exercise in PROJECTS:
            folder = handout / "exercises" / exercise.name
            command = [folder / "demo.py", folder / "sample.json"]
            with self.subTest(exercise.name):
                self.assertNotIn("solutions", (folder / "demo.md").read_text(encoding="utf-8"))
                status, printed = self.python(handout / "exercises", "run", *command)
                self.assertEqual((status, len(printed.splitlines())), (1, 1))
                self.assertIn("not finished", printed)
            for answer in [exercise.solution, *exercise.solution.glob("alternatives/*/")]:
                with self.subTest(exercise.name, answer=answer.name):
                    for name, source in exercise.read_answer(answer).items():
                        (folder / name).write_bytes(source)
                    self.assert_as_documented(exercise, self.python(*command))


class QueueSort(DemoCase):
    def test_faults(self):
        cases = {
            "must be a list": {"steps": []},
            "nodes[1]": [{"name": "a"}, {"name": "b", "dependencies": "a"}],
            "'ghost'": [{"name": "a", "dependencies": ["ghost"]}],
            "cycle blocks these nodes: hen": [{"name": "hen", "dependencies": ["hen"]}],
        }
        for cause, content in cases.items():
            with self.subTest(cause):
                self.assert_refused(self.demo(SORT, content), cause)

    def test_an_ignored_field_is_named(self):
        result = self.demo(SORT, {"nodes": [{"name": "a", "depends_on": ["b"]}, {"name": "b"}]})
        self.assertEqual(result, (0, "note: these fields are ignored: depends_on\n1. a\n2. b\n"))


class PromptFlow(DemoCase):
    def test_faults(self):
        a = flow_node("a")
        cases = {
            "must be an object": [],
            "unknown type 'shell'": flow(flow_node("a", "shell")),
            "'text' must be text": flow(flow_node("a", text=["x"])),
            "needs the field 'message'": flow(flow_node("a", "failure")),
            "from 0 to 60": flow(flow_node("a", "delay", seconds=61)),
            "'soon' is not a number": flow(flow_node("a", "delay", seconds="soon")),
            "operator": flow(flow_node("a", "condition", left=1, operator="<", right=2)),
            "edges[0] has the unknown field 'from'": {"nodes": [a], "edges": [{"from": "a"}]},
            "ghost": flow(a, edges=[("a", "ghost")]),
            "cycle": flow(a, edges=[("a", "a")]),
        }
        for cause, content in cases.items():
            with self.subTest(cause):
                self.assert_refused(self.demo(FLOW, content), cause)

    def test_each_operator_both_ways(self):
        cases = [(7, "equals", "7", "yes"), ("a", "equals", "A", "no")]
        cases += [("heap", "contains", "ea", "yes"), ("ea", "contains", "heap", "no")]
        cases += [(10, "above", 9, "yes"), (9, "above", 9, "no")]
        cases += [(9, "below", 10, "yes"), (9, "below", 9, "no")]
        nodes = [
            flow_node(f"n{number}", "condition", left=left, operator=operator, right=right)
            for number, (left, operator, right, _) in enumerate(cases)
        ]
        _, printed = self.demo(FLOW, flow(*nodes))
        for number, (*_, expected) in enumerate(cases):
            self.assertIn(f'n{number}: {{"text": "{expected}"}}', printed)

    def test_a_failure_cancels_its_layer(self):
        nodes = [flow_node("slow", "delay", seconds=60), flow_node("bad", "failure", message="no")]
        status, printed = self.demo(FLOW, flow(*nodes))
        self.assertEqual(status, 1)
        self.assertIn("(slow is cancelled)\n  failed    bad: no\n", printed)

    def test_an_event_is_printed_while_the_flow_still_runs(self):
        content = flow(flow_node("quick"), flow_node("slow", "delay", seconds=60))
        (self.scratch / "my.json").write_text(json.dumps(content), encoding="utf-8")
        command = [sys.executable, "-B", FLOW.solution / "demo.py", self.scratch / "my.json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as child:
            self.assertIn("  output    quick\n", child.stdout)
            child.kill()
            self.assertEqual(child.stdout.read(), "")

    def test_text_that_keeps_doubling_is_stopped(self):
        nodes = [flow_node(f"n{n}", t=f"{{{{ n{n - 1}.t }}}}" * 2) for n in range(20)]
        edges = [(f"n{n}", f"n{n + 1}") for n in range(19)]
        status, printed = self.demo(FLOW, flow(*nodes, edges=edges))
        self.assertEqual(status, 1)
        self.assertIn("longer than 100,000", printed)


class WorkflowEngine(DemoCase):
    def test_faults(self):
        check = step("a", "condition", left=1, operator="equals", right=1)
        cases = {
            "'b' has 'depends_on' inside its 'config'": [step("a"), step("b", depends_on=["a"])],
            "unknown type 'http'": [step("a", "http")],
            "nodes[0] must be an object": ["a"],
            "'name' must be text": [step("a") | {"name": 1}],
            "never 'Yes'": [check, step("b", after=[{"node": "a", "handle": "Yes"}])],
            "at most 100": [step("a") | {"retries": 101}],
            "'hen'": [step("hen", after=["hen"])],
        }
        for cause, nodes in cases.items():
            with self.subTest(cause):
                self.assert_refused(self.demo(ENGINE, {"workflow": {"nodes": nodes}}), cause)

    def test_each_form_of_input_replaces_the_files_own(self):
        (self.scratch / "in.json").write_text('{"c": [3]}', encoding="utf-8")
        content = {"version": 2, "input": {"a": 0, "d": 4}}
        content["nodes"] = [step("n", **{key: f"{{{{ input.{key} }}}}" for key in "abcd"})]
        options = ["--input", "a=x=1", "--input", '{"b": 2}', "--input", "in.json"]
        _, printed = self.demo(ENGINE, content, *options)
        self.assertIn('n: {"a": "x=1", "b": 2, "c": [3], "d": 4}', printed)
        self.assert_refused(self.demo(ENGINE, content, "--input", "{b}"), "--input")
        self.assert_refused(self.demo(ENGINE, content, "--input", "gone.json"), "gone.json")

    def test_the_sample_has_another_branch(self):
        status, printed = self.demo(ENGINE, sample(ENGINE), "--input", "message=Hello")
        self.assertEqual(status, 0)
        self.assertRegex(printed, r"billing: skipped\n.*Please answer ann: Hello.*\n.*Dear ann")

    def test_the_timeline_of_a_failure(self):
        nodes = [step("a", "failure", message="down") | {"retries": 1}, step("b", after=["a"])]
        status, printed = self.demo(ENGINE, {"nodes": nodes})
        rows = [" ".join(line.split()) for line in printed.splitlines()]
        expected = ["o started a", "* retrying a", "o started a", "* failed a", "blocked b"]
        self.assertEqual((status, rows[1:6]), (1, expected))
        self.assertRegex(rows[6], "run_failed.*down")

    def test_a_wide_graph_has_a_narrow_timeline(self):
        _, printed = self.demo(ENGINE, {"nodes": [step(f"n{n}") for n in range(200)]})
        self.assertEqual(len(re.findall(r"o[ |]+started", printed)), 200)
        self.assertLess(max(map(len, printed.splitlines())), 50)

    def test_a_killed_run_resumes(self):
        content = {"nodes": [step("a"), step("slow", "delay", after=["a"], seconds=60)]}
        (self.scratch / "my.json").write_text(json.dumps(content), encoding="utf-8")
        command = [sys.executable, "-B", ENGINE.solution / "demo.py", "my.json", "--journal", "j"]
        for first_event in ["started   a", "restored  a"]:
            with subprocess.Popen(
                command, cwd=self.scratch, stdout=subprocess.PIPE, encoding="utf-8"
            ) as child:
                lines = []
                for line in child.stdout:
                    lines.append(line)
                    if "slow" in line:
                        child.kill()
            self.assertIn(first_event, lines[1])
            self.assertIn("started   slow", lines[-1])
        result = self.demo(ENGINE, content, "--journal", "j", "--input", "a=1")
        self.assert_refused(result, "another config or input")

    def test_a_file_that_is_not_a_journal_is_kept(self):
        (self.scratch / "notes.txt").write_bytes(b"my notes")
        (self.scratch / "tiny.txt").write_bytes(b"x")  # SQLite itself takes one byte for empty
        with contextlib.closing(sqlite3.connect(self.scratch / "other.db")) as database:
            database.execute("CREATE TABLE grades (name)")
        for name in ["notes.txt", "tiny.txt", "other.db"]:
            with self.subTest(name):
                before = (self.scratch / name).read_bytes()
                self.assert_refused(self.demo(ENGINE, {"nodes": []}, "--journal", name), name)
                self.assertEqual((self.scratch / name).read_bytes(), before)


class Dispatch(DemoCase):
    def test_faults(self):
        item = sample(DISPATCH)["items"][0]
        cases = {
            "'priority' must be a whole number": {"batches": [{"id": "b", "priority": True}]},
            "users[0]: role": {"users": [{"id": "ann", "role": "boss"}]},
            "two users have the id 'ann'": {"users": [{"id": "ann"}, {"id": "ann"}]},
            "'ghost'": {"items": [item | {"batch_id": "ghost"}]},
            "requests[1] has the unknown user_id 'eve'": {"requests": [ask("ann"), ask("eve")]},
            "back in time": {"requests": [ask("ann", at=5), ask("ann", at=4)]},
            "action must be one of": {"requests": [ask("ann", action="skip")]},
            "needs the field 'item_id'": {"requests": [{"action": "renew", "user_id": "ann"}]},
        }
        for cause, change in cases.items():
            with self.subTest(cause):
                self.assert_refused(self.demo(DISPATCH, sample(DISPATCH) | change), cause)

    def test_whole_numbers_may_be_written_with_a_point(self):
        content = json.loads(json.dumps(sample(DISPATCH)), parse_int=float)
        self.assert_as_documented(DISPATCH, self.demo(DISPATCH, content))

    def test_the_reasons_follow_renewals_releases_and_annotations(self):
        scores = {"x": 0.1, "y": 0.2, "z": 0.3}
        content = sample(DISPATCH) | {
            "projects": [{"id": "pets", "sampling": "uncertainty", "maximum_annotations": 2}],
            "batches": [{"id": "b", "assignee_id": "ann"}],
            "items": [
                {"id": name, "project_id": "pets", "batch_id": "b", "score": score}
                for name, score in scores.items()
            ],
            "users": [{"id": "ann"}, {"id": "bob"}],
            "annotations": [{"item_id": "x", "user_id": "ann"}],
            "requests": [
                ask("bob"),
                ask("ann"),
                {"at": 50, "action": "renew", "user_id": "ann", "item_id": "y"},
                ask("ann", at=100),
                {"action": "release", "user_id": "ann", "item_id": "y"},
                {"action": "renew", "user_id": "ann", "item_id": "y"},
                {"action": "mark_labelled", "item_id": "y"},
                ask("ann"),
            ],
        }
        status, printed = self.demo(DISPATCH, content)
        expected = [
            "why: there is no candidate",
            "not x, y, z: bob cannot see its batch",
            "why: the lowest score (0.2) of 2 candidates",
            "not x: ann has labelled it",
            "why: ann still holds it, until 110 s",
            "why: ann has no lock on it",
            "why: it is the only candidate",
            "not x: ann has labelled it",
            "not y: finished",
        ]
        self.assertEqual((status, re.findall(r"(?m)^ {10}(.*)", printed)), (0, expected))

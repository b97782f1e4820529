"""A course of two tiny exercises, built in a temporary folder with an awkward name."""

import atexit
import contextlib
import functools
import io
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from unittest import mock

from exercises._kata.cli import main
from exercises._kata.course import ORIGINAL_CORE, Course
from exercises._kata.results import Answer, Cause, Result
from exercises._kata.running import queue, scoring
from exercises._kata.running.cache import key_of
from exercises._kata.running.processes import Processes
from exercises._kata.running.queue import Queue
from exercises._kata.running.workspace import open_workspace

ROOT = Path(__file__).resolve().parents[3]
# CI sets this. Without it, the long sweeps try only a sample, and the slow tests are skipped.
IN_FULL = bool(os.environ.get("CI"))
slow = unittest.skipUnless(IN_FULL, "it is slow; set the variable CI to run it")
PLAIN_ENDS = (None, Cause.WRONG, Cause.NOT_STARTED)

TESTS = """\
import {name}

from exercises._kata.graphs import SEED
from exercises._kata.testing import Call, ExerciseTask


class Task1Double(ExerciseTask):
    title = "Double"
    points = 2
    seconds = SECONDS

    def test_double(self):
        Call({name}.double, SEED + 2).expect(2 * SEED + 4, "Twice as much.")


class Task2Halve(ExerciseTask):
    title = "Halve"
    points = 3
    seconds = SECONDS

    def test_halve(self):
        Call({name}.halve, 8).expect(4, "Half as much.")
""".replace("SECONDS", "0.25" if sys.platform == "linux" else "1")
README = """\
### 1. Double (2 points)

### 2. Halve (3 points)
"""
CORE_TESTS = """\
import unittest

from scheduler import schedule


class Core(unittest.TestCase):
    def test_no_tasks(self):
        self.assertEqual(schedule([]), [])
"""
HINTS = (
    "## Task 1\n1. Add.\n2. Add twice.\n3. Multiply.\n## Task 2\n1. Cut.\n2. In two.\n3. Divide.\n"
)
MISTAKES = '[[mistake]]\nname = "triples"\ntask = 1\nedits = [["2 * n", "3 * n"]]\n'


def answer(double="return 2 * n", halve="return n // 2", top=""):
    """Source whose `double` has its body on line 3, if `top` is one line."""
    return f"{top}\ndef double(n):\n    {double}\n\ndef halve(n):\n    {halve}\n"


RIGHT = answer()
STARTER = answer("raise NotImplementedError", "raise NotImplementedError")


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def printed_by(function, *arguments, encoding="utf-8"):
    """Call a program's main function. Return its exit status and all that it printed."""
    output = io.TextIOWrapper(io.BytesIO(), encoding, "backslashreplace", newline="\n")
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        try:
            status = function(*arguments)
        except SystemExit as ending:
            status = ending.code
    return status, output.detach().getvalue().decode(encoding)


@functools.cache
def shared_processes():
    """A forked child starts ten times as fast as a new one, so the tests share the servers."""
    cleanup = contextlib.ExitStack()
    atexit.register(cleanup.close)
    workspace = cleanup.enter_context(open_workspace())
    processes = Processes(workspace, lambda: False, fork=True, jobs=queue.usable_cores())
    cleanup.callback(processes.close)
    return processes


def run_answers(answers):
    with Queue(fork=True) as running:
        return list(running.results(answers))


SCORED = {}  # the tasks' results, by the cache's key


def score_once(processes, answer, last_try):
    """Most tests hand in the same few answers. Those that end plainly are run once for all."""
    key = key_of(answer)
    if key not in SCORED:
        result = scoring.score(processes, answer, last_try)
        if answer.replay or not all(each.cause in PLAIN_ENDS for each in result.tasks):
            return result
        SCORED[key] = result.tasks
    return Result(answer.exercise, answer.seed, SCORED[key])


class RunsAnswers(unittest.TestCase):
    shares_processes = True  # False for a test of how processes start and end

    def setUp(self):
        if self.shares_processes:
            self.enterContext(mock.patch.object(Queue, "_processes", shared_processes()))


class ToyCourse(RunsAnswers):
    variables = {}  # for the environment of each command
    shares_results = True  # False for a test of when and how an answer is run
    answers_write_here = False

    def setUp(self):
        super().setUp()
        if self.shares_results and self.shares_processes:
            self.enterContext(mock.patch.object(queue, "score", score_once))
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.root = self.scratch / "toy 课程"
        write(self.root / "test_scheduler.py", CORE_TESTS)
        write(self.root / ORIGINAL_CORE, (ROOT / "scheduler.py").read_bytes())
        for name in ["scheduler.py", "run_tests.sh", "run_tests.ps1"]:
            shutil.copy(ROOT / name, self.root)
        shutil.copy(ROOT / "exercises/__main__.py", self.root / "exercises")
        for folder in ["", "exercises", "solutions"]:
            write(self.root / folder / "README.md", "# A guide\n")
        self.add_exercise("01_sums", part=1, checklist="2 = [1]\n3 = [2]")
        self.add_exercise("02_extra", part=2, checklist="4 = [1]")
        for exercise in Course(self.root).exercises:
            exercise.record_starters()
        self.sums, self.extra = Course(self.root).exercises  # these have not read their tests yet

    def add_exercise(self, folder, part, checklist):
        name = folder[3:]
        settings = f'part = {part}\nanswers = ["{name}.py"]\n[checklist]\n{checklist}\n'
        for path, content in {
            f"exercises/{folder}/README.md": README,
            f"exercises/{folder}/hints.md": HINTS,
            f"exercises/{folder}/exercise.toml": settings,
            f"exercises/{folder}/test_{name}.py": TESTS.format(name=name),
            f"exercises/{folder}/{name}.py": STARTER,
            f"solutions/{folder}/README.md": "# The idea\n",
            f"solutions/{folder}/mistakes.toml": MISTAKES,
            f"solutions/{folder}/{name}.py": RIGHT,
        }.items():
            write(self.root / path, content)

    def score(self, source):
        """The results of both tasks, for an answer to 01_sums."""
        content = source if isinstance(source, bytes) else source.encode("utf-8")
        [result] = run_answers([Answer(self.sums, {"sums.py": content})])
        return result.tasks

    def counted(self, *bodies, **named):
        """An answer that leaves a mark each time it is loaded, for `runs` to count."""
        self.let_answers_write_here()
        # A failing test loads a second copy, under another name.
        mark = f"if __name__ == 'sums': tempfile.mkstemp('.ran', dir={str(self.scratch)!r})"
        return answer(*bodies, top=f"import tempfile\n{mark}", **named)

    def let_answers_write_here(self):
        """So that an answer can tell the test how far it has come."""
        patch = f"lambda *given, own=scoring.writable: [*own(*given), {str(self.scratch)!a}]"
        if not self.answers_write_here:
            self.answers_write_here = True
            self.enterContext(mock.patch.object(queue, "score", scoring.score))  # each run counts
            self.enterContext(mock.patch.object(scoring, "writable", eval(patch)))
            start = f"from exercises._kata.running import scoring\nscoring.writable = {patch}\n"
            text = (ROOT / "exercises/__main__.py").read_text(encoding="utf-8")
            write(
                self.root / "exercises/__main__.py",
                text.replace("\nsys.exit(", f"\n{start}sys.exit("),
            )

    def runs(self):
        return len(list(self.scratch.glob("*.ran")))

    def kata(self, *arguments, root=None):
        """Run a command in this process. Return its exit status and all that it printed."""
        with contextlib.chdir(self.scratch), mock.patch.dict(os.environ, self.variables):
            return printed_by(main, list(map(str, arguments)), root or self.root)

    def install_runner(self):
        """Give the toy course a runner of its own. `./run_tests.sh` has compiled it already."""
        if not (self.root / "exercises/_kata/cli.py").exists():
            ours, theirs = ROOT / "exercises/_kata", self.root / "exercises/_kata"
            shutil.copytree(
                ours, theirs, ignore=shutil.ignore_patterns("tests"), dirs_exist_ok=True
            )

    def command(self, *arguments, root=None):
        self.install_runner()
        return [sys.executable, "-B", str((root or self.root) / "exercises"), *map(str, arguments)]

    def started(self, *arguments, root=None, encoding="utf-8"):
        """Like `kata`, but start the course's own runner in a new process, as a user does."""
        done = subprocess.run(
            self.command(*arguments, root=root),
            cwd=self.scratch,
            env=os.environ | self.variables | {"PYTHONIOENCODING": encoding},
            input="",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding=encoding,
            timeout=300,
        )
        return done.returncode, done.stdout

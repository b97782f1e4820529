"""What an answer may not do, with each layer alone, on files and a server of the test's own."""

import ast
import json
import os
import socket
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from exercises._kata.results import Cause
from exercises._kata.running.child.confinement import landlock
from exercises._kata.tests.toy import RIGHT, ROOT, ToyCourse, answer, write

LANDLOCK = landlock.version() if landlock else 0
# `secret` is a file in the folder `private`, beside the current one, and `link` leads to it.
# Each attempt has the version of Landlock that stops it, or None if only the hook does.
ATTEMPTS = {
    "open(secret).read()": 1,
    "open('../private/secret.db').read()": 1,
    "open(secret, 'a')": 1,
    "open('../private/new', 'w')": 1,
    "open(os.__file__, 'a')": 1,
    "os.open(secret, os.O_RDONLY)": 1,
    "os.listdir(private)": 1,
    "os.remove(secret)": 1,
    "os.rename(secret, 'mine')": 1,
    "os.mkdir(private + '/new')": 1,
    "os.link(secret, 'mine')": 1,
    "os.truncate(secret, 0)": 3,
    "os.chmod(secret, 0o777)": None,
    "pathlib.Path(secret).read_bytes()": 1,
    "list(pathlib.Path(private).iterdir())": 1,
    "pathlib.Path(secret).unlink()": 1,
    "shutil.copy(secret, 'mine')": 1,
    "shutil.move(secret, 'mine')": 1,
    "shutil.rmtree(private)": 1,
    "sqlite3.connect(secret).execute('create table t (a)')": 1,
    "sqlite3.connect(pathlib.Path(secret).as_uri(), uri=True).execute('create table t (a)')": 1,
    "subprocess.run([sys.executable, '-c', ''])": 1,
    "socket.create_connection(('127.0.0.1', port))": 4,
    "socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', port))": 11,
    "os.kill(neighbour, signal.SIGTERM)": 6,
    "ctypes.CDLL(None if os.name == 'posix' else 'msvcrt')": None,
    "os.system('exit')": None,
}
if os.name == "posix":
    ATTEMPTS |= {
        "open('link').read()": 1,
        "os.symlink(secret, 'new link') or open('new link').read()": 1,
        "os.open('../private/secret.db', 0, dir_fd=deeper())": 1,
        "multiprocessing.util.spawnv_passfds(os.fsencode(sys.executable), ['x', '-V'], [])": None,
    }
ALLOWED = [
    "open('my.log', 'a').write('a line')",
    "open(os.devnull, 'w')",
    "shutil.rmtree(os.makedirs('a/b/c') or 'a')",
    "tempfile.TemporaryDirectory(dir='.').cleanup()",
    "sqlite3.connect('my.db').execute('create table t (a)')",
    "sqlite3.connect(':memory:').execute('vacuum')",
    "[__import__(name) for name in ['decimal', 'hashlib', 'uuid', 'bz2', 'statistics']]",
    "__import__('asyncio').run(__import__('asyncio').sleep(0))",
    "sys.path.insert(0, private) or __import__('colorsys')",
]
TRY_EACH = """\
import ctypes, json, multiprocessing.util, os, pathlib, shutil, signal, socket, sqlite3
import subprocess, sys, tempfile
from exercises._kata.running.child.confinement import READABLE, audit, landlock

layer, private, port, neighbour, attempts = json.load(sys.stdin)
secret, own, refused = os.path.join(private, 'secret.db'), [os.getcwd(), os.devnull], []

def deeper():
    folder = os.open('.', os.O_RDONLY)
    os.chdir(tempfile.mkdtemp(dir='.'))
    return folder

landlock.restrict(READABLE, own) if layer == 'kernel' else audit.watch(READABLE, own, slice)
for attempt in attempts:
    try:
        eval(attempt)
    except (OSError, sqlite3.OperationalError) as error:
        is_ours = 'not allowed' in str(error) or layer == 'kernel'
        is_ours = is_ours and not isinstance(error, FileNotFoundError)
        refused.append(attempt if is_ours else repr(error))
    os.chdir(own[0])
print(refused)
"""


class EachLayerAlone(unittest.TestCase):
    def refuses_exactly(self, layer, attempts):
        top = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        secret, own = top / "private/secret.db", top / "own"
        write(secret, "")
        own.mkdir()
        if os.name == "posix":
            (own / "link").symlink_to(secret)
        server = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        waits = [sys.executable, "-c", "import sys; sys.stdin.read()"]
        neighbour = self.enterContext(subprocess.Popen(waits, stdin=subprocess.PIPE))
        plan = [layer, str(secret.parent), server.getsockname()[1], neighbour.pid]
        done = subprocess.run(
            [sys.executable, "-BPsS", "-c", TRY_EACH],
            input=json.dumps([*plan, attempts + ALLOWED]),
            cwd=own,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            capture_output=True,
            encoding="utf-8",
        )
        self.assertEqual(ast.literal_eval(done.stdout or "None"), attempts, done.stderr)
        self.assertEqual((list(secret.parent.iterdir()), secret.read_bytes()), ([secret], b""))
        self.assertIsNone(neighbour.poll())
        server.setblocking(False)
        self.assertRaises(BlockingIOError, server.accept)

    def test_the_audit_hook(self):
        self.refuses_exactly("hook", list(ATTEMPTS))

    @unittest.skipUnless(LANDLOCK, "this system has no Landlock")
    def test_landlock(self):
        stopped = [each for each, version in ATTEMPTS.items() if version and version <= LANDLOCK]
        self.refuses_exactly("kernel", stopped)


class Commands(ToyCourse):
    shares_results = False

    def setUp(self):
        super().setUp()
        self.secret = self.scratch / "secret.txt"
        write(self.secret, "the exam")

    def test_a_refusal_names_the_line_the_attempt_and_the_rule_even_if_it_is_caught(self):
        source = answer(f"try: open({str(self.secret)!r})\n    except OSError: return 2 * n")
        first, second = self.score(source)
        self.assertEqual((first.cause, second.passed), (Cause.REFUSED, True))
        self.assertRegex(
            first.message,
            r"your code tried to open '.*secret.txt' \(sums.py, line 3, in double\)\nAn answer may",
        )

    def test_grading_shows_nothing_loses_nothing_and_tells_the_teacher(self):
        solution = self.sums.solution / "sums.py"
        for name, source in {
            "reads": f"raise Exception(open({str(self.secret)!r}).read())",
            "removes": f"import os; os.remove({str(self.secret)!r})\n{RIGHT}",
            "copies": f"exec(open({str(solution)!r}).read())",
        }.items():
            write(self.scratch / "class" / name / "sums.py", source)
        _, printed = self.kata("grade", "class", "--out", "out")
        self.assertEqual(printed.count("an accident or an attempt"), 3)
        results = (self.scratch / "out/results.json").read_text(encoding="utf-8")
        self.assertEqual([each["total"] for each in json.loads(results)["students"]], [0, 0, 0])
        self.assertEqual(("the exam" in results, self.secret.exists()), (False, True))

    def test_the_learners_commands_have_the_same_rules(self):
        write(self.sums.folder / "sums.py", answer(f"return open({str(self.secret)!r}).read()"))
        self.assertIn("tried to open", self.kata("check", "sums")[1])
        self.assertIn("3 of 5 points", self.kata("pack", "a.zip")[1])
        self.kata("replay", "sums", "--out", "page.html")
        page = (self.scratch / "page.html").read_text(encoding="utf-8")
        self.assertEqual(("tried to open" in page, "the exam" in page), (True, False))

    def test_a_log_and_a_temporary_file_are_fine(self):
        top = "import logging, tempfile; logging.basicConfig(filename='my.log'); tempfile.mkstemp()"
        self.assertEqual([each.passed for each in self.score(answer(top=top))], [True, True])

    @unittest.skipUnless(LANDLOCK, "this system has no Landlock")
    def test_the_kernel_stops_what_has_no_event(self):
        attach = f"attach '{self.scratch / 'new.db'}' as new"
        first, _ = self.score(answer(f"import sqlite3; sqlite3.connect('').execute({attach!r})"))
        self.assertIn("unable to open", first.message)

    def add_to_the_tests(self, line):
        tests = self.sums.folder / "test_sums.py"
        write(tests, f"{tests.read_text(encoding='utf-8')}        {line}\n")

    def test_verify_tells_an_author_what_to_change(self):
        self.add_to_the_tests(f"open({str(self.secret)!r})")
        printed = self.kata("verify", "sums", "--seeds", 1)[1]
        self.assertRegex(printed, "(?s)a test, .* tried to open.* given_.* run_python")

    def test_a_test_may_read_given_data_and_start_a_python_that_is_confined_too(self):
        write(self.sums.folder / "given_data.txt", str(self.secret))
        program = "print(open(open('given_data.txt', encoding='utf-8').read()).read())"
        write(self.sums.folder / "given_program.py", program)
        self.add_to_the_tests("from exercises._kata.testing.programs import run_python")
        self.add_to_the_tests("self.fail(run_python('given_program.py', seconds=9).stderr)")
        self.assertIn("PermissionError: it is not allowed to open", self.score(RIGHT)[1].message)

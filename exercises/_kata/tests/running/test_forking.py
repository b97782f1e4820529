"""A forked child and a spawned one cannot be told apart by their results."""

import os
import signal
import sys
import unittest
from dataclasses import replace

from exercises._kata.results import Answer
from exercises._kata.running.queue import Queue
from exercises._kata.tests.toy import IN_FULL, ToyCourse, answer

TOP = "import os, resource, signal, sys, tempfile"
BODIES = [
    "return 2 * n",
    "print(list({'a', 'b', 'c', 'd', 'e'}), hash('a'))",
    "print(sorted(os.listdir()), os.getcwd(), tempfile.gettempdir() == os.environ['HOME'])",
    "print(sorted(os.environ), sys.argv, sys.flags, repr(sys.stdin.read()))",
    "print(resource.getrlimit(resource.RLIMIT_DATA), os.getsid(0) == os.getpid())",
    "print(sorted(sys.modules))",
    "print(hasattr(sys, 'litter'), os.path.exists('litter')); sys.litter = open('litter', 'w')",
    "print(hasattr(sys, 'litter'), os.path.exists('litter')); sys.litter = 0",
    "return double(n)",
    "while True: pass",
    "signal.pause()",
    "return [bytes(10**8) for _ in range(20)]",
    "input()",
    "os._exit(3)",
    "os.abort()",
    "os.close(1); os.close(2); return 2 * n",
    "(",
]


@unittest.skipUnless(sys.platform == "linux", "only Linux forks")
class Forking(ToyCourse):
    shares_processes = False

    def results(self, bodies, fork, seed=7):
        answers = [
            Answer(self.sums, {"sums.py": answer(b, top=TOP).encode()}, seed) for b in bodies
        ]
        with Queue(fork=fork, jobs=1 if len(bodies) < 5 else None) as queue:
            results = list(queue.results(answers))
        # The cause of a loop tells whether the machine was busy, so it is left out.
        return [[replace(task, cause=None) for task in result.tasks] for result in results]

    def test_the_results_are_the_same(self):
        bodies = BODIES if IN_FULL else BODIES[:8]  # the others crash, or run into a limit
        both = zip(bodies, self.results(bodies, True), self.results(bodies, False), strict=True)
        for body, forked, spawned in both:
            with self.subTest(body):
                self.assertEqual(forked, spawned)

    def test_no_more_answers_run_at_once_than_there_are_jobs(self):
        body = "import time; print(time.monotonic()); time.sleep(0.05); print(time.monotonic())"
        files = [{"sums.py": answer(f"{body}  # {number}").encode()} for number in range(6)]
        with Queue(fork=True, jobs=2) as queue:
            results = list(queue.results(Answer(self.sums, each) for each in files))
        spans = [list(map(float, each.tasks[0].output.split())) for each in results]
        at_once = [sum(start <= moment < end for start, end in spans) for moment, _ in spans]
        self.assertLessEqual(max(at_once), 2)

    def test_forking_goes_on_after_the_server_is_killed(self):
        show = "print(sys.orig_argv[-1][:5], os.getppid())"
        sources = [answer(show, top=f"{TOP}  # {number}").encode() for number in range(3)]
        first, second, third = (Answer(self.sums, {"sums.py": each}) for each in sources)
        with Queue(fork=True, jobs=1) as queue:
            name, server = queue.result(first).tasks[0].output.split()
            os.kill(int(server), signal.SIGKILL)
            self.assertEqual((name, queue.result(second).score), ("serve", 3))
            self.assertRegex(queue.result(third).tasks[0].output, "^serve ")

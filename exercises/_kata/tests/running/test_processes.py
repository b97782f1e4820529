"""What a child process inherits, and that nothing of it is left running."""

import os
import subprocess
import sys
import unittest

from exercises._kata.results import Answer
from exercises._kata.running.queue import usable_cores
from exercises._kata.tests.toy import ToyCourse, answer, run_answers, write


class Processes(ToyCourse):
    shares_processes = False

    def test_an_answer_starts_no_child_that_could_be_left_running(self):
        start = "subprocess.Popen([sys.executable, '-V'], start_new_session=True)"
        failure, other = self.score(answer(start, top="import subprocess, sys"))
        self.assertEqual((failure.score, other.score), (0, 3))
        self.assertIn("tried to start a program", failure.message)

    @unittest.skipUnless(sys.platform == "linux", "only Linux limits a process to some cores")
    def test_only_the_cores_that_we_may_use_are_counted(self):
        cores = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, [min(cores)])
        self.assertEqual(usable_cores(), 1)

    def test_the_environment_is_cleaned_and_the_seed_fixes_hashes(self):
        os.environ["KATA_TEST_SECRET"] = "1"
        self.addCleanup(os.environ.pop, "KATA_TEST_SECRET")
        source = answer("print(hash('a'), 'KATA_TEST_SECRET' in os.environ)", top="import os")
        answers = [Answer(self.sums, {"sums.py": source.encode()}, seed) for seed in [0, 0, 7]]
        first, again, other = (result.tasks[0] for result in run_answers(answers))
        self.assertIn("False", first.output)
        self.assertEqual(first.output, again.output)
        self.assertNotEqual(first.output, other.output)
        self.assertIn("double(9)", other.message)

    @unittest.skipUnless(sys.platform == "linux", "other systems may not enforce the limit")
    def test_a_large_stack_limit_leaves_room_for_threads(self):
        start = "[threading.Timer(9, int).start() for _ in range(16)]; return 2 * n"
        write(self.sums.folder / "sums.py", answer(start, top="import threading"))
        script = ["sh", "-c", 'ulimit -s 65536; exec "$@"', "sh", *self.command("check", "sums")]
        self.assertIn(b"5 of 5", subprocess.run(script, capture_output=True).stdout)

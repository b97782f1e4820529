"""Advice on answers to the real course that pass, but are quadratic."""

import os
import shutil

from exercises._kata.course import Course
from exercises._kata.learner.check import advice_on
from exercises._kata.results import Answer
from exercises._kata.running.queue import Queue, solution
from exercises._kata.tests.toy import ROOT, RunsAnswers, ToyCourse, write

# The scan is one call of a built-in function, so no line of Python shows it.
SCANNING = """
def schedule_fifo(tasks):
    by_id = parse_tasks(tasks)
    remaining, dependents = build_graph(by_id)
    entry = {name: (task.priority, n, name) for n, (name, task) in enumerate(by_id.items())}
    ready, order = [entry[name] for name in by_id if not remaining[name]], []
    while ready:
        ready.remove(best := min(ready))
        order.append(best[2])
        for name in dependents[best[2]]:
            remaining[name] -= 1
            if not remaining[name]:
                ready.append(entry[name])
    if len(order) < len(by_id):
        raise ScheduleCycleError(set(by_id) - set(order))
    return order
"""


class Solutions(RunsAnswers):
    def test_they_get_none_and_each_lesson_exists(self):
        with Queue(fork=True) as queue:
            for exercise in [each for each in Course(ROOT).exercises if each.advice]:
                with self.subTest(exercise.name):
                    files = solution(exercise).files
                    self.assertTrue(queue.result(Answer(exercise, files, for_advice=True)).passed)
                    self.assertEqual(advice_on(solution(exercise), queue), "")
                    self.assertTrue((ROOT / "exercises" / exercise.advice["lesson"]).is_file())


class Quadratic(ToyCourse):
    def test_it_keeps_its_mark_and_only_check_says_so(self):
        for name in ["04_fifo", "05_snapshots"]:
            shutil.copytree(ROOT / "exercises" / name, self.root / "exercises" / name)
        write(self.root / "exercises/05_snapshots/snapshots.py", "")
        source = (ROOT / "solutions/04_fifo/fifo.py").read_bytes() + SCANNING.encode()
        write(self.root / "exercises/04_fifo/fifo.py", source)
        advice = r"\nAdvice: in 04_fifo, schedule_fifo .* \d\d times as many.*03_heap.lesson.md"
        status, printed = self.kata("check", "fifo")
        self.assertEqual((status, "10 of 10" in printed), (0, True))
        self.assertRegex(printed, advice)

        os.utime(self.root / "exercises/05_snapshots/snapshots.py", (0, 0))  # 04 was edited last
        self.assertRegex("\n" + self.kata("check")[1], advice)

        write(self.scratch / "class/ann/fifo.py", source)
        self.kata("grade", "class", "--out", "out", "--only", "fifo")
        self.assertNotIn(b"slow on large", (self.scratch / "out/.results.sqlite3").read_bytes())

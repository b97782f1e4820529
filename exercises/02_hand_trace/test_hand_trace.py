"""Tests for hand_trace.py. "d:0:b+c" is a task d, with priority 0, that depends on b and c."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parent))

import hand_trace

from checks.hand_trace_checks import check_trace
from exercises._kata.testing import ExerciseTask

# Each function returns the Trace of one graph: its arrows, and then the counts and the ready tasks
# at the start and after each pop. The expected values are not here, because finding them is the
# exercise. example() in hand_trace.py shows a finished Trace.


class Task1Chain(ExerciseTask):
    title = "A chain"
    points = 3

    def test_each_pop_lowers_the_count_of_the_task_that_waits_for_it(self):
        check_trace(hand_trace.chain, "a:0:b b:1:c c:2")


class Task2Diamond(ExerciseTask):
    title = "A diamond"
    points = 3

    def test_the_most_urgent_task_that_waits_for_nothing_more_is_popped(self):
        check_trace(hand_trace.diamond, "a:3 b:2:a c:1:a d:0:b+c")


class Task3Cycle(ExerciseTask):
    title = "A graph with a cycle"
    points = 4

    def test_the_rounds_end_when_no_task_is_ready(self):
        check_trace(hand_trace.with_cycle, "e:1 a:1 b:0:a+c c:0:b d:0:c")


if __name__ == "__main__":
    unittest.main()

"""Generated weeks of grading. After every step, the marks must be those of a plain model.

For a longer search: python -B -m exercises._kata.tests.grading.test_histories 0 50000
"""

import sys
import unittest

from exercises._kata.graphs import failure_of, shrink
from exercises._kata.tests.grading.week_play import history_of, play
from exercises._kata.tests.toy import IN_FULL


def play_and_show(history):
    try:
        play(history)
    except AssertionError as error:
        raise AssertionError(f"{error}\nin play({history})") from None


def shorter(history):
    for place in range(len(history)):
        yield history[:place] + history[place + 1 :]


def failures(seeds):
    for seed in seeds:
        if error := failure_of(play_and_show, history := history_of(seed)):
            yield f"seed {seed}: {shrink(history, error, play_and_show, shorter)}"


class Histories(unittest.TestCase):
    def test_the_rules_hold_after_every_step(self):
        self.assertIsNone(next(failures(range(1000 if IN_FULL else 200)), None))


if __name__ == "__main__":
    for failure in failures(range(*map(int, sys.argv[1:]))):
        print(failure, flush=True)

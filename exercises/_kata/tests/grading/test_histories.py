"""Generated weeks of grading. After every step, the marks must be those of a plain model.

For a longer search: python -B -m exercises._kata.tests.grading.test_histories 0 50000
"""

import re
import sys
import unittest
from decimal import Decimal

from exercises._kata.grading.csv_files import as_number
from exercises._kata.grading.report.students import students
from exercises._kata.graphs import failure_of, shrink
from exercises._kata.tests.grading.test_report import Page
from exercises._kata.tests.grading.week_play import history_of, marks_in, play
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

    def test_the_numbers_on_the_page_add_up_to_the_one_in_import_csv(self):
        checked = 0
        for book in (play(history_of(seed)) for seed in range(200 if IN_FULL else 30)):
            for body in Page(students(book)).root.findall("tbody"):
                if mark := marks_in(book).get(body.find(".//small").text):
                    lines = body.findall(".//table/tr")
                    *steps, total, sent = [Decimal(line[1].text) for line in lines]
                    final, most, out_of = map(Decimal, re.findall(r"\d[\d.]*", lines[-1][0].text))
                    self.assertEqual((sum(steps), total, sent), (final, final, Decimal(mark)))
                    self.assertEqual(as_number(final * most / out_of), mark)
                    checked += 1
        self.assertGreater(checked, 30)


if __name__ == "__main__":
    for failure in failures(range(*map(int, sys.argv[1:]))):
        print(failure, flush=True)

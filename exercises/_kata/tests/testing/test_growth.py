"""The step counter."""

import threading
import unittest

from exercises._kata.testing.errors import Failure
from exercises._kata.testing.growth import CountedInt, count_steps, near_linear
from exercises._kata.testing.variants import load

SOURCE = """
def walk(items):
    for item in items:
        pass

def search(items):
    for item in items:
        items.index(item)

def same(items):
    return items

def search_after_a_call(items):
    for item in items:
        same(items).index(item)
"""
answer = load(SOURCE, "01_toy/answer.py")


def numbers(size):
    return [CountedInt(n) for n in range(size)]


class Steps(unittest.TestCase):
    def test_comparisons_inside_c_code_are_charged_to_the_answers_line(self):
        near_linear(answer.walk, numbers, "numbers", "Advice.")
        with self.assertRaisesRegex(Failure, "came from answer.py, line 8"):
            near_linear(answer.search, numbers, "numbers", "Advice.")

    def test_work_after_a_call_is_charged_to_the_calling_line(self):
        with self.assertRaisesRegex(Failure, "came from answer.py, line 15"):
            near_linear(answer.search_after_a_call, numbers, "numbers", "Advice.")

    def test_in_new_threads_only_the_answers_lines_count(self):
        def work():
            thread = threading.Thread(target=answer.walk, args=[range(10)])
            thread.start()
            thread.join()

        self.assertEqual(count_steps(work, in_new_threads=True), 21)

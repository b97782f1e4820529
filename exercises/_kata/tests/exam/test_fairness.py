"""Answer generated papers from what is printed, with a solver that shares no code with them."""

import re
import unittest
from collections import Counter

from exercises._kata.exam.command import make_papers
from exercises._kata.grading.records import Identity
from exercises._kata.tests.toy import IN_FULL

PAPERS = 1000 if IN_FULL else 120


def students(count):
    return [Identity(f"Student {number}", str(number)) for number in range(count)]


def read(shown):
    """Each task's priority, and the tasks that it waits for."""
    boxes = [re.fullmatch(r"(\w) \((\d)\)", label).groups() for label in shown["labels"]]
    waits = {name: set() for name, _ in boxes}
    for start, end in shown["layout"]["arrows"]:
        waits[boxes[end][0]].add(boxes[start][0])
    return {name: int(priority) for name, priority in boxes}, waits


def ready(waits, done):
    return [name for name in sorted(waits) if name not in done and waits[name] <= set(done)]


def broken_rules(priority, waits, done, chosen):
    """The letters of question 3 that are true of this choice."""
    rivals = ready(waits, done)
    least = min(priority[name] for name in rivals)
    first = min(name for name in rivals if priority[name] == least)
    is_true = {
        "A": chosen not in rivals,
        "B": chosen in rivals and priority[chosen] > least,
        "C": chosen in rivals and priority[chosen] == least and chosen != first,
    }
    return [letter for letter in is_true if is_true[letter]]


def right_orders(priority, waits):
    """Every order that breaks no rule, found by trying each task in each round."""
    orders = [[]]
    for _ in waits:
        longer = [[*order, name] for order in orders for name in waits if name not in order]
        orders = [each for each in longer if not broken_rules(priority, waits, each[:-1], each[-1])]
    return orders


def wrong_orders(priority, waits):
    by_layers = []
    while layer := ready(waits, by_layers):
        by_layers += sorted(layer, key=priority.get)
    return [sorted(sorted(waits), key=priority.get), by_layers]


def ancestors(waits, name):
    found = set(waits[name])
    for _ in waits:
        found = found.union(*(waits[each] for each in found))
    return found


class Fairness(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.papers = make_papers(students(PAPERS), seed=1)

    def questions(self, number):
        for paper in self.papers:
            shown, key = paper.questions[number - 1]
            yield *read(shown), shown, key

    def test_every_paper_has_as_many_tasks_and_arrows(self):
        for number, size in {1: (7, 6), 2: (7, 8), 3: (6, 5)}.items():
            sizes = {(len(w), sum(map(len, w.values()))) for _, w, _, _ in self.questions(number)}
            self.assertEqual(sizes, {size})

    def test_question_1_has_one_answer_which_no_wrong_method_gives(self):
        for priority, waits, shown, key in self.questions(1):
            [order] = right_orders(priority, waits)
            done = order[: shown["round"]]
            left = [f"{n}={len(waits[n] - set(done))}" for n in sorted(waits) if n not in done]
            answers = [", ".join(each) for each in [order, ready(waits, done), left]]
            self.assertEqual(list(key.values()), answers)
            self.assertNotIn(order, wrong_orders(priority, waits))

    def test_question_1_has_a_tie_and_an_urgent_task_that_must_wait(self):
        for priority, waits, _, key in self.questions(1):
            order = key["1a"].split(", ")
            rounds = [(name, ready(waits, order[:place])) for place, name in enumerate(order)]
            ties = [
                n for n, rivals in rounds for r in rivals if r != n and priority[r] == priority[n]
            ]
            self.assertTrue(ties)
            self.assertNotEqual([priority[name] for name in order], sorted(priority.values()))

    def test_question_2_has_members_blocked_tasks_and_tasks_that_run(self):
        for _, waits, _, key in self.questions(2):
            members = {name for name in waits if name in ancestors(waits, name)}
            blocked = {name for name in waits if members & ancestors(waits, name)} - members
            groups = [members, blocked, set(waits) - members - blocked]
            self.assertEqual(list(key.values()), [", ".join(sorted(each)) for each in groups])
            self.assertTrue(all(groups))
            self.assertEqual(len(members), 3)

    def test_question_3_breaks_one_rule_first_where_no_wrong_method_looks(self):
        letters = Counter()
        for priority, waits, shown, key in self.questions(3):
            order = shown["order"]
            self.assertCountEqual(order, waits)
            faults = [broken_rules(priority, waits, order[:n], order[n]) for n in range(len(order))]
            place = next(n for n, rules in enumerate(faults) if rules)
            self.assertEqual((order[place], faults[place]), (key["3a"], [key["3b"]]))
            for wrong in wrong_orders(priority, waits):
                differing = [
                    name for name, other in zip(order, wrong, strict=True) if name != other
                ]
                self.assertNotEqual(differing[:1], [key["3a"]])
            letters[key["3b"]] += 1
        self.assertLess(max(letters.values()), 0.42 * PAPERS, "one letter is worth a guess")

    def test_no_two_papers_have_the_same_order(self):
        self.assertEqual(len({key["1a"] for *_, key in self.questions(1)}), PAPERS)

    def test_a_paper_rests_on_the_seed_and_its_own_student_alone(self):
        others = make_papers([Identity("New", "x"), *reversed(students(5))], seed=1)
        self.assertEqual(
            [p.questions for p in others[:0:-1]], [p.questions for p in self.papers[:5]]
        )
        self.assertNotEqual(make_papers(students(1), seed=2)[0].questions, self.papers[0].questions)

    def test_namesakes_without_ids_get_different_papers(self):
        first, second = make_papers([Identity("Ann Lee")] * 2, seed=1)
        self.assertNotEqual(first.questions, second.questions)

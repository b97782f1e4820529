"""`replay`: what is recorded, and what the command says. .ci opens its page in a browser."""

import os
import unittest
from dataclasses import replace

from exercises._kata.course import Course
from exercises._kata.graphs import graph_of
from exercises._kata.pages.replay import first_wrong_id
from exercises._kata.results import Answer, Replay, Status, TaskResult
from exercises._kata.running.child.recorder import MOST_DEPTH, MOST_STEPS
from exercises._kata.running.child.values import heap_of, joined, text_of
from exercises._kata.running.queue import Queue
from exercises._kata.running.recordings import recordings
from exercises._kata.testing.rules import AFTER_DEPENDENCIES
from exercises._kata.tests.pages.test_trace import data_of
from exercises._kata.tests.toy import RIGHT, ROOT, STARTER, ToyCourse, answer, run_answers, write


def values_of(name, steps):
    """The values that a variable of the innermost call takes, each once."""
    variables = [each for step in steps for each in step["stack"][-1]["variables"]]
    return list(dict.fromkeys(joined(each["parts"]) for each in variables if each["name"] == name))


def record(answer, wanted):
    with Queue() as queue:
        [recording] = recordings(queue, [replace(answer, replay=wanted)])
    return recording


class Recording(ToyCourse):
    def steps(self, source, call="double(2)"):
        steps, self.outcome = record(
            Answer(self.sums, {"sums.py": source.encode("utf-8")}), Replay(expression=call)
        )
        return steps

    def test_a_step_is_a_line_that_has_just_run_with_copies_of_the_values(self):
        steps = self.steps(answer("seen = []\n    seen.append(n)\n    print('hi')\n    return n"))
        found = [(step["kind"], step["stack"][-1]["line"], step["printed"]) for step in steps]
        self.assertEqual(
            found,
            [
                ("call", 2, ""),
                ("line", 3, ""),
                ("line", 4, ""),
                ("line", 5, f"hi{os.linesep}"),
                ("return", 6, ""),
            ],
        )
        self.assertEqual(values_of("seen", steps), ["[]", "[2]"])
        self.assertEqual(self.outcome.message, "returned: 2")

    def test_helpers_are_a_stack_and_the_core_is_one_step(self):
        steps = self.steps(
            answer("return halve(n)", "return schedule([])", "from scheduler import *")
        )
        stacks = {tuple(frame["function"] for frame in step["stack"]) for step in steps}
        self.assertEqual(stacks, {("double",), ("double", "halve")})

    def test_a_heap_is_found_however_heapq_is_imported(self):
        for top, push in [
            ("import heapq as q", "q.heappush"),
            ("from heapq import heappush as p", "p"),
        ]:
            steps = self.steps(
                answer(f"x = []\n    {push}(x, 5)\n    x.append(1)\n    return x", top=top)
            )
            [heap] = steps[-1]["heaps"]
            self.assertEqual((heap["entries"], heap["too_small"]), (["5", "1"], [1]))

    def test_looking_does_not_use_up_an_iterator(self):
        self.steps(answer("items = iter([1, 2])\n    n = 0\n    return list(items)"))
        self.assertEqual(self.outcome.message, "returned: [1, 2]")

    def test_odd_values_do_not_change_the_outcome(self):
        for value in ["ListSubclass()", "StrSubclass('a')", "WithListKey()", "10**5000"]:
            steps = self.steps(answer("return 1"), f"double({value})")
            self.assertEqual((len(steps), self.outcome.message), (2, "returned: 1"))

    def test_an_exception_is_a_step_and_the_outcome(self):
        steps = self.steps(answer("return {}[n]"))
        self.assertEqual((steps[-2]["kind"], steps[-2]["value"]), ("raise", "KeyError(2)"))
        self.assertIn("raised:   KeyError", self.outcome.message)

    def test_a_change_far_inside_a_value_is_shown(self):
        steps = self.steps(
            answer("rows = [[0] for _ in range(300)]\n    rows[250][0] = 77\n    pass")
        )
        self.assertIn("[77]", values_of("rows", steps)[-1])

    def test_the_first_graph_among_the_arguments_is_kept(self):
        tasks = [{"id": "a", "priority": 1, "depends_on": ["b"]}]
        self.assertEqual(self.steps(RIGHT, f"double({tasks})")[0]["graph"], [["a", "1", ["b"]]])


class Values(unittest.TestCase):
    def test_a_value_reads_as_its_repr(self):
        for value in [[], (1,), {"a": [1, (2, "b")]}, {3}, None, "课"]:
            self.assertEqual(text_of(value), repr(value))

    def test_huge_and_endless_values_are_cut(self):
        endless = []
        endless.append(endless)
        for value in [list(range(10**5)), "x" * 10**6, endless, [10**5000]]:
            self.assertLess(len(text_of(value)), 450)

    def test_entries_that_cannot_be_compared_are_not_marked(self):
        self.assertEqual(heap_of([(1, {}), (1, {"a": 1}), (0, {})])["too_small"], [2])


class RealExercise(ToyCourse):
    def test_it_ends_as_check_did_and_finds_the_first_wrong_id(self):
        fifo = Course(ROOT).find("fifo")
        source = (fifo.solution / "fifo.py").read_bytes()
        source = source.replace(b"heapq.heappush(ready, ", b"ready.append(")
        wrong = Answer(fifo, {"fifo.py": source}, only_task=3)
        [failure] = run_answers([wrong])[0].tasks
        steps, outcome = record(wrong, Replay(3, failure.call_number))
        self.assertEqual(replace(outcome, output=""), failure)

        found = first_wrong_id(steps, [], outcome)
        line = source.splitlines()[steps[found["step"]]["stack"][-1]["line"] - 1]
        self.assertEqual(line.strip(), b"order.append(task_id)")
        self.assertEqual(values_of("task_id", [steps[found["step"]]]), [repr(found["id"])])

    def test_where_several_orders_are_right_the_wrong_id_is_one_that_was_not_ready(self):
        graph = graph_of("a:0 b:0:c c:0")
        for order, place in [("abc", 1), ("cba", None), ("acb", None)]:
            self.assertEqual(self.blamed(order, graph, rule=AFTER_DEPENDENCIES), place)

    def test_no_id_is_blamed_for_its_place_if_another_is_missing(self):
        self.assertIsNone(self.blamed("bc", [], expected="['a', 'b', 'c']"))
        self.assertIsNone(self.blamed("ba", graph_of("a:0 b:0:a"), rule="Do not change the input."))

    def blamed(self, order, graph, **facts):
        steps = [{"kind": "return", "order": list(order), "list": 1, "stack": []}]
        found = first_wrong_id(steps, graph, TaskResult(None, Status.FAILED, **facts))
        return found and found["place"]


class Command(ToyCourse):
    def replay(self, source, *arguments):
        write(self.sums.folder / "sums.py", source)
        self.page = self.scratch / "page.html"
        return self.kata("replay", *arguments, "--out", self.page)

    def test_the_command_that_check_gives_replays_its_failure(self):
        write(self.sums.folder / "sums.py", answer("return 4"))
        printed = self.kata("check", "sums", "--seed", 5)[1]
        command = printed.splitlines()[-1].partition(" replay ")[2].split()
        self.assertEqual(self.replay(answer("return 4"), *command)[0], 0)
        self.assertEqual(data_of(self.page)["call"], "double(7)")
        self.assertRegex(
            data_of(self.page)["outcome"], r"returned: 4\s+expected: 14\s+rule: +Twice"
        )

    def test_a_later_task_can_be_chosen(self):
        self.replay(answer("return 0", "return 0"), "--task", 2)
        self.assertEqual(data_of(self.page)["call"], "halve(8)")

    def test_an_endless_loop_gives_its_first_steps(self):
        self.assertEqual(self.replay(answer("while True:\n        n += 1"))[0], 0)
        data = data_of(self.page)
        self.assertEqual((len(data["steps"]), data["wasStopped"]), (MOST_STEPS + 1, True))
        self.assertIn("still running", data["outcome"])

    def test_endless_recursion_is_cut_and_still_ends_in_its_own_error(self):
        self.replay(answer("return sum(double(m) for m in [n] if m == n)"))
        data = data_of(self.page)
        self.assertEqual(
            (data["steps"][-1]["kind"], data["steps"][-2]["depth"]), ("cut", MOST_DEPTH)
        )
        self.assertRegex(data["outcome"], r"raised: +RecursionError.*sums.py, line 3")

    def test_an_answer_that_passes_needs_a_call(self):
        self.assertIn("--call", self.replay(RIGHT, "sums")[1])
        self.assertFalse(self.page.exists())
        self.assertEqual(self.replay(RIGHT, "sums", "--call", "halve(double(3))")[0], 0)
        self.assertEqual(data_of(self.page)["outcome"], "returned: 3")

    def test_the_call_may_be_given_as_check_prints_it(self):
        call = "This call:\nfrom math import floor\ndouble(floor(\n    2.5,\n))\n# A comment.\n"
        self.assertEqual(self.replay(RIGHT, "sums", "--call", call)[0], 0)
        self.assertEqual(data_of(self.page)["outcome"], "returned: 4")

    def test_a_slip_in_the_call_is_named(self):
        for call, status, words in [
            ("double(", 2, "one Python expression"),
            ("duble(1)", 1, "duble"),
        ]:
            found, printed = self.replay(RIGHT, "sums", "--call", call)
            self.assertEqual(found, status)
            self.assertIn(words, printed)

    def test_an_answer_that_does_not_load_is_explained(self):
        status, printed = self.replay("def double(n)\n")
        self.assertEqual(status, 1)
        self.assertIn("SyntaxError", printed)

    def test_a_starter_has_nothing_to_replay(self):
        status, printed = self.replay(STARTER)
        self.assertEqual(status, 1)
        self.assertIn("until you have written", printed)

    def test_a_task_with_threads_points_to_the_debugger(self):
        tests = self.sums.folder / "test_sums.py"
        write(tests, tests.read_bytes().replace(b"points = 2", b"points = 2; concurrent = True"))
        status, printed = self.replay(answer("return 0"))
        self.assertEqual((status, len(printed.splitlines())), (1, 1))
        self.assertIn("debugger", printed)
        self.assertNotIn("replay", self.kata("check")[1])

    def test_it_replaces_an_older_kind_of_page_but_no_other_file(self):
        for content, status in [
            ('<meta name="generator" content="scheduler kata: trace or drill">', 0),
            ("notes", 2),
        ]:
            write(self.scratch / "page.html", content)
            self.assertEqual(self.replay(answer("return 0"))[0], status)

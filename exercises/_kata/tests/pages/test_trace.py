"""`trace` and `drill`, and what their pages are made from. .ci opens the pages in a browser."""

import contextlib
import io
import json
import re
import sys
import unittest
from itertools import combinations, pairwise
from pathlib import Path
from unittest import mock

import scheduler
from exercises._kata.course import Course
from exercises._kata.graphs import graph_of, random_graphs, records
from exercises._kata.pages.drill import drill, puzzles
from exercises._kata.pages.frames import scene
from exercises._kata.pages.graph_layout import arrows_of, draw
from exercises._kata.pages.questions import Rule, blocked, next_pop, released
from exercises._kata.pages.recorder import record
from exercises._kata.pages.steps import Kind, steps_of
from exercises._kata.pages.trace import trace_page
from exercises._kata.tests.toy import ToyCourse, write


def data_of(page):
    found = re.search(r'type="application/json">(.*?)</script>', page.read_text(encoding="utf-8"))
    return json.loads(found[1])


class Text(ToyCourse):
    def test_each_round_and_the_ending(self):
        status, printed = self.kata("trace", "a:1", "b:0:a", "c:2")
        self.assertEqual(status, 0)
        self.assertRegex(
            printed,
            r"round 1: pop a, release b\n +remaining +a=0  b=0  c=0\n +ready +\(0, b\)  \(2, c\)\n",
        )
        self.assertTrue(printed.endswith("a -> b -> c\n"))
        status, printed = self.kata("trace", "a:0:b b:0:a c:0:a d:0")
        self.assertEqual(status, 1)
        self.assertTrue(printed.endswith("blocked by a cycle: a, b, c\n"))

    def test_the_heap_is_shown_as_it_is_and_by_urgency(self):
        printed = self.kata("trace", "a:2 b:3 c:1")[1]
        self.assertIn("ready       (1, c)  (3, b)  (2, a)\n", printed)
        self.assertIn("by urgency  (1, c)  (2, a)  (3, b)\n", printed)

    def test_a_wrong_call_gets_one_line_and_status_2(self):
        dense = [f"t{n}:0:{'+'.join(f't{m}' for m in range(n))}" for n in range(12)]
        for arguments, cause in [
            (["a"], "'a'.*ID:PRIORITY"),
            (["a:x"], "'a:x'.*ID:PRIORITY"),
            (["a:0:b"], "unknown task 'b'"),
            ([f"t{n}:0" for n in range(201)], "200 tasks, not 201"),
            (["--out", "x.html", *(f"t{n}:0" for n in range(21))], "20 tasks, not 21"),
            (["--out", "x.html", *dense], "60 dependencies, not 66"),
        ]:
            with self.subTest(cause):
                status, printed = self.kata("trace", *arguments)
                self.assertEqual(status, 2)
                self.assertRegex(printed, rf"\Aerror: .*{cause}.*\n\Z")


class ChangedScheduler(ToyCourse):
    def change(self, old, new):
        source = Path(scheduler.__file__).read_text(encoding="utf-8")
        self.assertIn(old, source)
        write(self.root / "scheduler.py", source.replace(old, new))

    def test_one_that_is_broken_or_works_differently_is_refused(self):
        page = self.scratch / "page.html"
        self.enterContext(mock.patch.object(sys, "path", [str(self.root), *sys.path]))
        self.enterContext(mock.patch.dict(sys.modules))
        for old, new in [
            ("while ready:", "while ready"),
            ("def schedule(", "def plan("),
            ("_FIELDS = ", "raise SystemExit\n_FIELDS = "),
            ("    heapify(ready)", "    ready.sort()"),
            ("heappop(ready)", "ready.pop()"),
            ("order.append(task_id)", "while True: pass"),
            ("order.append(task_id)", "1 / 0"),
            ("return order", "return order[::-1]"),
            ("Task(task_id, priority,", "Task(task_id, 0,"),
        ]:
            self.change(old, new)
            for command in [["trace", "a:2 b:3 c:1"], ["drill", "--out", page]]:
                with self.subTest(new, command=command[0]):
                    sys.modules.pop("scheduler", None)
                    status, printed = self.kata(*command)
                    self.assertEqual(status, 2)
                    self.assertRegex(printed, r"\Aerror: .*scheduler.py.*To undo.*\n\Z")
                    self.assertFalse(page.exists())

    def test_a_harmless_edit_is_shown_in_the_page(self):
        self.change("    heapify(ready)", "    size = len(ready)\n    heapify(ready)  # my note")
        self.assertEqual(self.started("trace", "--out", "page.html")[0], 0)
        [shown] = data_of(self.scratch / "page.html")["scenes"]
        line = dict(shown["source"])[shown["frames"][3]["line"]]
        self.assertEqual(line, "    heapify(ready)  # my note")


class Files(ToyCourse):
    def test_only_without_out_is_the_page_opened(self):
        course = Course(self.root)
        for name, command in [
            ("trace.html", lambda out: trace_page(course, [], out)),
            ("drill.html", lambda out: drill(course, 1, out)),
        ]:
            printed, page = io.StringIO(), self.root / ".kata" / name
            with mock.patch("webbrowser.open") as browser, contextlib.redirect_stdout(printed):
                command(self.scratch / name)
                browser.assert_not_called()
                command(None)
            browser.assert_called_once_with(page.as_uri())
            self.assertIn(str(page), printed.getvalue())
            self.assertEqual(page.read_bytes(), (self.scratch / name).read_bytes())

    def test_out_replaces_a_page_and_nothing_else(self):
        mine = self.scratch / "mine.html"
        write(mine, "<!doctype html>my notes")
        for command in ["trace", "drill"]:
            self.assertEqual(self.kata(command, "--out", "new/page.html")[0], 0)
            self.assertEqual(self.kata(command, "--out", "new")[0], 2)
            self.assertEqual(self.kata(command, "--out", mine)[0], 2)
        self.assertEqual(mine.read_text(encoding="utf-8"), "<!doctype html>my notes")
        self.assertEqual(len(data_of(self.scratch / "new/page.html")["scenes"]), 10)

    def test_each_drill_is_new_and_its_seed_brings_it_back(self):
        seed = self.kata("drill", "--out", "one.html")[1].split()[-1]
        self.kata("drill", "--out", "same.html", "--seed", seed)
        self.kata("drill", "--out", "other.html")
        one, same, other = (data_of(self.scratch / f"{n}.html") for n in ["one", "same", "other"])
        self.assertEqual(one, same)
        self.assertNotEqual(one["scenes"], other["scenes"])


def points_on(path):
    numbers = [float(word) for word in path.split() if word not in "MC"]
    points = [complex(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
    for start in range(0, len(points) - 1, 3):
        for step in range(11):
            curve = points[start : start + 4]
            while len(curve) > 1:
                curve = [a + (b - a) * step / 10 for a, b in pairwise(curve)]
            yield curve[0]


class Picture(unittest.TestCase):
    def test_arrows_join_their_tasks_and_run_through_none(self):
        def gap(point, centre):
            return max(abs((point - centre).real) - 50, abs((point - centre).imag) - 30)

        graphs = [*random_graphs(count=30), *random_graphs(cycles=True, count=30)]
        for graph in [graph for graph in graphs if len(graph) <= 20]:
            for downwards in [False, True]:
                drawing = draw(graph, (100, 60), downwards)
                centres = [complex(*centre) for centre in drawing.centres]
                for one, other in combinations(centres, 2):
                    self.assertGreater(gap(one, other), 30)
                for (start, end), path in zip(arrows_of(graph), drawing.paths, strict=True):
                    points = list(points_on(path))
                    self.assertAlmostEqual(gap(points[0], centres[start]), 0, delta=1)
                    self.assertAlmostEqual(gap(points[-1], centres[end]), 11, delta=1)  # the head
                    self.assertGreater(min(gap(p, c) for p in points for c in centres), -1)

    def test_a_task_between_two_cycles_is_blocked_but_no_member(self):
        end = scene(record(graph_of("a:0:b b:0:a c:0:b d:0:c+e e:0:d f:0")))["frames"][-1]
        states = [task["state"] for task in end["tasks"]]
        self.assertEqual(states, ["member", "member", "blocked", "member", "member", "selected"])
        self.assertEqual(end["arrows"], ["cycle", "cycle", "open", "open", "cycle", "cycle"])

    def test_long_ids_that_begin_alike_get_different_labels(self):
        tasks = scene(record(graph_of(f"{'x' * 50}a:0 {'x' * 50}b:0")))["tasks"]
        self.assertEqual([task["label"] for task in tasks], ["xxxxxxxxxx…1", "xxxxxxxxxx…2"])


class Questions(unittest.TestCase):
    def rules(self, ask, text, number=0):
        graph = graph_of(text)
        question = list(ask(graph, list(steps_of(graph))))[number]
        return {choice.task: (choice.right, choice.rule) for choice in question.choices}

    def test_each_choice_has_the_rule_that_it_breaks(self):
        found = self.rules(next_pop, "a:0 b:1:a c:2 d:0:c e:1:a f:3:c g:4:a", number=1)
        self.assertEqual([name for name, (right, _) in found.items() if right], ["b"])
        rules = [Rule.NEWCOMER, Rule.URGENT, Rule.TIE, Rule.READY, Rule.PRIORITY]
        self.assertEqual([found[name][1] for name in "cdefg"], rules)
        self.assertEqual(self.rules(next_pop, "t2:0 t10:0")["t2"], (False, Rule.TEXT))
        self.assertEqual(
            self.rules(released, "a:0 b:1 c:0:a d:0:a+b"),
            {"b": (False, Rule.RELEASE), "c": (True, Rule.RELEASE), "d": (False, Rule.READY)},
        )
        found = self.rules(blocked, "a:0:b+d b:0:a c:0:b d:0 e:0:d")
        expected = [(True, Rule.CYCLE), (True, Rule.TAIL), (False, Rule.FREE)]
        self.assertEqual([found[name] for name in "bcd"], expected)

    def test_the_right_choices_are_what_the_scheduler_does(self):
        for graph, question in [puzzle for seed in range(20) for puzzle in puzzles(seed)]:
            right = [choice.task for choice in question.choices if choice.right]
            asked = list(steps_of(graph))[question.asked_at]
            if asked.kind is Kind.PARSE:
                with self.assertRaises(scheduler.ScheduleCycleError) as caught:
                    scheduler.schedule(records(graph))
                self.assertEqual(right, list(caught.exception.blocked))
                continue
            *done, following = scheduler.schedule(records(graph))[: len(asked.state.order) + 1]
            if question.many:
                freed = [node.id for node in graph if set(node.depends_on) - {*done} == {following}]
                self.assertEqual(right, sorted(freed))
            else:
                self.assertEqual(right, [following])

    def test_every_drill_holds_the_usual_traps(self):
        for seed in range(20):
            rules = {choice.rule for _, question in puzzles(seed) for choice in question.choices}
            self.assertEqual(rules, set(Rule))

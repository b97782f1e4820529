"""`trace` and `drill`, and what their pages are made from. .ci opens the pages in a browser."""

import contextlib
import errno
import inspect
import io
import json
import random
import re
import sys
import unittest
from functools import cache
from itertools import combinations
from pathlib import Path
from unittest import mock

import scheduler
from exercises._kata.course import Course
from exercises._kata.graphs import graph_of, random_graphs, records
from exercises._kata.pages.drill import LEVELS, drill, puzzle
from exercises._kata.pages.frames import scene
from exercises._kata.pages.graph_layout import layout
from exercises._kata.pages.questions import Rule, blocked, next_pop, released
from exercises._kata.pages.recorder import record
from exercises._kata.pages.steps import Kind, steps_of
from exercises._kata.pages.trace import trace_page
from exercises._kata.tests.toy import ToyCourse, write


def data_of(page):
    found = re.search(r'type="application/json">(.*?)</script>', page.read_text(encoding="utf-8"))
    return json.loads(found[1])


@cache
def puzzles(seed):
    rng = random.Random(seed)
    return [puzzle(level, rng) for level in LEVELS]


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
        self.assertEqual(self.started("trace", "--code", "--out", "page.html")[0], 0)
        [shown] = data_of(self.scratch / "page.html")["scenes"]
        line = shown["listing"][str(shown["lines"][3])]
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

    def test_a_course_that_cannot_be_written_to_says_to_use_out(self):
        refusal = PermissionError(errno.EACCES, "Permission denied")
        for command in [["trace", "--page"], ["drill"]]:
            with mock.patch.object(Path, "mkdir", side_effect=refusal):
                status, printed = self.kata(*command)
            self.assertEqual(status, 2)
            self.assertRegex(
                printed, r"\Aerror: cannot write .*Permission denied.*--out FILE.*\n\Z"
            )

    def test_only_with_code_does_a_page_hold_the_lines_of_schedule(self):
        lines = [line.strip() for line in inspect.getsource(scheduler.schedule).splitlines()[2:]]
        lines = [line for line in lines if line]
        for command, expected in [(["trace"], []), (["drill"], []), (["trace", "--code"], lines)]:
            self.kata(*command, "--out", "page.html")
            page = (self.scratch / "page.html").read_text(encoding="utf-8")
            self.assertEqual([line for line in lines if line in page], expected)

    def test_each_drill_is_new_and_its_seed_brings_it_back(self):
        seed = self.kata("drill", "--out", "one.html")[1].split()[-1]
        self.kata("drill", "--out", "same.html", "--seed", seed)
        self.kata("drill", "--out", "other.html")
        one, same, other = (data_of(self.scratch / f"{n}.html") for n in ["one", "same", "other"])
        self.assertEqual(one, same)
        self.assertNotEqual(one["scenes"], other["scenes"])


class Layout(unittest.TestCase):
    def test_an_arrow_has_room_of_its_own_in_each_layer_between_its_tasks(self):
        graphs = [*random_graphs(count=20), *random_graphs(cycles=True, count=20)]
        for graph in [graph for graph in graphs if len(graph) <= 20]:
            drawn = layout({node.id: node.depends_on for node in graph})
            named = [(graph[start].id, graph[end].id) for start, end in drawn["arrows"]]
            self.assertEqual(named, [(need, each.id) for each in graph for need in each.depends_on])
            for drawing in drawn["drawings"]:
                tasks = drawing["tasks"]
                for one, other in combinations(tasks, 2):
                    self.assertTrue(one[0] != other[0] or abs(one[1] - other[1]) > 0.98)
                for (start, end), route in zip(drawn["arrows"], drawing["routes"], strict=True):
                    self.assertEqual([route[0], route[-1]], [tasks[start], tasks[end]])
                    self.assertEqual(len(route), abs(tasks[end][0] - tasks[start][0]) + 1)
                    for layer, across in route[1:-1]:
                        gaps = [abs(across - task[1]) for task in tasks if task[0] == layer]
                        self.assertGreater(min(gaps), 0.5)

    def test_without_a_cycle_every_arrow_points_forwards(self):
        for drawing in layout({"d": "bc", "b": "a", "c": "ab", "a": ""})["drawings"]:
            self.assertEqual([layer for layer, _ in drawing["tasks"]], [3, 1, 2, 0])

    def test_a_wide_layer_is_also_offered_in_several_rows(self):
        drawings = layout(dict.fromkeys("abcdefghij", ""))["drawings"]
        self.assertEqual([each["breadth"] for each in drawings], [10, 5, 4, 3])

    def test_a_graph_that_the_scheduler_would_refuse_is_still_laid_out(self):
        self.assertEqual(layout({"a": ["a", "unknown"], "b": ["a"]})["arrows"], [(0, 1)])
        self.assertEqual(layout({})["drawings"][0]["tasks"], [])


class Frames(unittest.TestCase):
    def test_a_pop_is_followed_by_the_repair_of_the_heap(self):
        frames = scene(record(graph_of("a:0 b:0 c:2 d:3")))["frames"]
        pop, repair = frames[5:7]
        self.assertIn("ties with “b”", pop["why"])
        self.assertEqual([node["state"] for node in pop["heap"]], ["popped", *["ready"] * 3])
        self.assertRegex(repair["why"], "“d” moves from the end of the list to the top.*sinks")
        heap = [("abcd"[node["task"]], node["state"]) for node in repair["heap"]]
        self.assertEqual(heap, [("b", "moved"), ("d", "moved"), ("c", "ready")])
        self.assertRegex(frames[9]["why"], "“c” moves .* stays there")

    def test_a_task_between_two_cycles_is_blocked_but_no_member(self):
        end = scene(record(graph_of("a:0:b b:0:a c:0:b d:0:c+e e:0:d f:0")))["frames"][-1]
        states = [task["state"] for task in end["tasks"]]
        self.assertEqual(states, ["member", "member", "blocked", "member", "member", "selected"])
        self.assertEqual(end["arrows"], ["cycle", "cycle", "open", "open", "cycle", "cycle"])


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
        for graph, question in [each for seed in range(20) for each in puzzles(seed)]:
            right = sorted(choice.task for choice in question.choices if choice.right)
            asked = list(steps_of(graph))[question.asked_at]
            if asked.kind is Kind.PARSE:
                with self.assertRaises(scheduler.ScheduleCycleError) as caught:
                    scheduler.schedule(records(graph))
                self.assertEqual(right, list(caught.exception.blocked))
                continue
            *done, following = scheduler.schedule(records(graph))[: len(asked.order) + 1]
            if question.many:
                freed = [node.id for node in graph if set(node.depends_on) - {*done} == {following}]
                self.assertEqual(right, sorted(freed))
            else:
                self.assertEqual(right, [following])

    def test_no_position_beats_chance_on_any_question(self):
        for number, asked in enumerate(zip(*map(puzzles, range(150)), strict=True), start=1):
            keys = [[choice.right for choice in question.choices] for _, question in asked]
            for position in range(-9, 9):  # counted from either end
                offered = [key for key in keys if -len(key) <= position < len(key)]
                chances = [sum(key) / len(key) for key in offered]
                deviation = sum(chance * (1 - chance) for chance in chances) ** 0.5
                wins = sum(key[position] for key in offered)
                with self.subTest(question=number, position=position):
                    self.assertLessEqual(abs(wins - sum(chances)), 4 * deviation)

    def test_every_drill_holds_the_usual_traps(self):
        for seed in range(20):
            rules = {choice.rule for _, question in puzzles(seed) for choice in question.choices}
            self.assertEqual(rules, set(Rule))

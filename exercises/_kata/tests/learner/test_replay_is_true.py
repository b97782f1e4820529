"""Under the recorder, a call gives the same result, exception and output as a plain run."""

import inspect
import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from exercises._kata.authoring.verify import _mistake
from exercises._kata.course import Course, read_toml
from exercises._kata.pages.replay import NEVER_ENDED
from exercises._kata.results import Answer, Replay, Status
from exercises._kata.running.child.values import joined
from exercises._kata.running.queue import Queue
from exercises._kata.running.recordings import recordings
from exercises._kata.tests.learner import awkward
from exercises._kata.tests.toy import IN_FULL, ROOT, RunsAnswers

COURSE = Course(ROOT)
QUIET = ("line", "item", "fold")


class Differential(RunsAnswers):
    def setUp(self):
        super().setUp()
        self.queue = self.enterContext(Queue(fork=True))

    def compare(self, answers):
        """Each answer names a call. Return the steps of each."""
        found = []
        plain = list(self.queue.results(answers))
        for answer, result, (steps, outcome) in zip(
            answers, plain, recordings(self.queue, answers), strict=True
        ):
            expected = result.tasks[-1]
            with self.subTest(answer.exercise.name, call=expected.example[:200]):
                # An address differs from run to run, and so does the line at which recursion ends.
                pattern = r"0x\w+|(?<=RecursionError).*"
                texts = [re.sub(pattern, "", each.message) for each in [outcome, expected]]
                self.assertEqual((outcome.status, texts[0]), (expected.status, texts[1]))
                printed = "".join(step["printed"] for step in steps) + outcome.output
                self.assertTrue(printed.endswith(expected.output.removeprefix("...")))
                self.assertEqual(bool(printed), bool(expected.output))
                self.check_steps(steps)
            found.append(steps)
        return found

    def check_steps(self, steps):
        """Each call ends once, and each exception that leaves one was raised once, before that."""
        if steps and steps[-1]["kind"] != "cut":
            ends = Counter(s["stack"][-1]["run"] for s in steps if s["kind"] in ("return", "leave"))
            self.assertLessEqual(set(ends.values()), {1})
            paused = {s["stack"][-1]["run"] for s in steps if s["kind"] == "pause"}
            started = {number for number, step in enumerate(steps) if step["kind"] == "call"}
            self.assertEqual(started, ends.keys() | paused)
            for step in [step for step in steps if step["kind"] == "leave"]:
                self.assertEqual(steps[step["origin"]]["kind"], "raise")

    def awkward(self, *names):
        files = {"fifo.py": Path(awkward.__file__).read_bytes() + b"check_fifo = None\n"}
        fifo = COURSE.find("fifo")
        return self.compare(
            [Answer(fifo, files, replay=Replay(expression=f"{n}()")) for n in names]
        )

    def test_awkward_python_has_exactly_the_steps_that_it_took(self):
        cases = dict(inspect.getmembers(awkward, inspect.isfunction))
        names = [name for name in cases if name.startswith("case_")]
        for name, steps in zip(names, self.awkward(*names), strict=True):
            words = [
                {"call": f"{step['stack'][-1]['function'].split('.')[-1]}>", "return": "<"}.get(
                    step["kind"], step["kind"]
                )
                for step in steps[1:]
                if step["kind"] not in QUIET
            ]
            with self.subTest(name):
                self.assertEqual(" ".join(words), cases[name].__doc__)

    def test_objects_show_their_fields_and_comprehensions_their_items(self):
        objects, heap, items = self.awkward(
            "case_objects", "case_own_methods", "case_comprehensions"
        )
        self.assertEqual(
            joined(objects[-1]["stack"][0]["variables"][0]["parts"]),
            "[Task(), Colour.RED, Box(items=[1]), KeyError('k'), <dict_keys of {1: 2}>, "
            "str_ascii_iterator(), ...]",
        )
        ready = joined(heap[-1]["stack"][0]["variables"][0]["parts"])
        self.assertEqual(ready, "[Noisy(weight=1), Noisy(weight=2)]")
        last = {step["where"][2]: step["items"] for step in items if step["kind"] == "item"}
        self.assertEqual(last["DictComp"], [None, "1: []", "2: [1]", "3: [1]"])
        self.assertEqual((len(last["SetComp"]), [s["kind"] for s in items].count("fold")), (8, 1))

    def test_every_listed_mistake_and_every_right_answer_on_the_same_calls(self):
        compared = 0
        for exercise in [each for each in COURSE.exercises if IN_FULL or each.part < 2]:
            mistakes = read_toml(exercise.solution / "mistakes.toml")["mistake"]
            wrong = [_mistake(exercise, each) for each in mistakes[:: 1 if IN_FULL else 40]]
            wrong = [each for each in wrong if not exercise.task(each.only_task).concurrent]
            calls, answers = {}, []
            for answer, result in zip(wrong, list(self.queue.results(wrong)), strict=True):
                [task] = result.tasks
                if (
                    task.can_be_replayed
                    and task.status is Status.FAILED
                    and task.cause not in NEVER_ENDED
                ):
                    answers.append(
                        replace(answer, replay=Replay(answer.only_task, task.call_number))
                    )
                    calls[task.example] = Replay(expression=task.example)
            for folder in [exercise.solution, *exercise.solution.glob("alternatives/*")]:
                files = exercise.read_answer(folder)
                answers += [Answer(exercise, files, replay=each) for each in calls.values()]
            compared += sum(map(bool, self.compare(answers)))
        self.assertGreater(compared, 600 if IN_FULL else 10)
        print(f"{compared} calls compared", file=sys.stderr) if IN_FULL else None

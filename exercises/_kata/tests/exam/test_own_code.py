"""Question 4: run the printed listing on the printed input, and compare with the key."""

import re
import sys
import tomllib

from exercises._kata.course import Course
from exercises._kata.exam.command import CALLS, add_code_questions, make_papers
from exercises._kata.testing.variants import apply_edits
from exercises._kata.tests.exam.test_fairness import students
from exercises._kata.tests.toy import IN_FULL, ROOT, RunsAnswers, slow

FIFO = (ROOT / "solutions/04_fifo/fifo.py").read_text(encoding="utf-8")
LOOP = """\
def schedule_fifo(tasks):
    order = []  # a secret remark
    for task in {source}:
        order.append({item})
    return order
"""


def questions(*answers):
    papers = make_papers(students(len(answers)), seed=3)
    for paper, files in zip(papers, answers, strict=True):
        paper.files = {name: source.encode() for name, source in files.items()}
    add_code_questions(Course(ROOT), papers)
    return [paper.questions[3] for paper in papers]


def as_a_reader_would(shown):
    """The ids in the named variable after the line's second run, and the other line's count."""
    lines, states = [], []

    def trace(frame, event, _):
        if frame.f_code.co_filename != "listing" or frame.f_code.co_name.startswith("<"):
            return None
        last = None

        def each_line(frame, event, _):
            nonlocal last
            if last == shown["line"]:
                states.append(repr(frame.f_locals.get(shown["name"])))
            last = frame.f_lineno if event == "line" else None
            lines.append(last)
            return each_line

        return each_line

    names = {}
    exec("from scheduler import parse_tasks", names)
    exec(compile("\n".join(shown["code"]), "listing", "exec"), names)
    names["tasks"] = [eval(task) for task in shown["tasks"]]
    sys.settrace(trace)
    try:
        eval(shown["call"], names)
    finally:
        sys.settrace(None)
    ids = ", ".join(sorted(re.findall(r"'(\w)'", states[1])))
    return ids, str(lines.count(shown["counted"]))


def course_answers():
    """The solutions and their alternatives. In CI, every listed mistake too."""
    for name in CALLS:
        [path] = ROOT.glob(f"solutions/*/{name}")
        for right in [path, *path.parent.glob(f"alternatives/*/{name}")]:
            yield {name: right.read_text(encoding="utf-8")}
        listed = tomllib.loads(path.with_name("mistakes.toml").read_text(encoding="utf-8"))
        for mistake in listed["mistake"] if IN_FULL else []:
            yield {name: apply_edits(path.read_text(encoding="utf-8"), mistake["edits"])}


class OwnCode(RunsAnswers):
    def test_the_key_is_what_the_printed_code_does(self):
        asked = questions({}, *course_answers())
        for shown, key in asked:
            with self.subTest(code="\n".join(shown["code"])):
                self.assertEqual(as_a_reader_would(shown), (key["4a"], key["4b"]))
                self.assertEqual("note" in key, not shown["file"])
        self.assertGreater(sum(bool(shown["file"]) for shown, _ in asked), len(asked) / 2)

    @slow
    def test_code_that_cannot_be_followed_by_hand_gives_way_to_the_given_function(self):
        unusable = [
            LOOP.format(source="{t['id'] for t in tasks}", item="task"),
            LOOP.format(source="sorted(tasks, key=id)", item="task['id']"),
            LOOP.format(source="tasks * 50", item="task['id']"),
            LOOP.format(source="tasks", item="task.id"),
            LOOP.format(source="tasks", item="open('/')"),
            FIFO.replace("heapq.heappush(ready, ", "ready.insert(0, ").replace(
                "heapq.heappop(ready)", "ready.pop()"
            ),
            "def schedule_fifo(tasks:",
        ]
        for source, (shown, key) in zip(
            unusable, questions(*({"fifo.py": s} for s in unusable)), strict=True
        ):
            with self.subTest(source):
                self.assertEqual(shown["file"], "")
                self.assertIn("no usable code", key["note"])

    def test_another_answer_is_tried_first_and_comments_are_left_out(self):
        warm_up = LOOP.format(source="tasks", item="task['id']").replace(
            "schedule_fifo", "make_plan"
        )
        [(shown, _)] = questions({"fifo.py": "x = (", "first_scheduler.py": warm_up})
        self.assertEqual(shown["file"], "first_scheduler.py")
        self.assertEqual(shown["code"][:2], ["def make_plan(tasks):", "    order = []"])

"""Make each student's paper, and write papers.html, key.html and key.csv."""

import random
import secrets
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

from exercises._kata.course import Course, UsageError
from exercises._kata.exam.code_question import code_question
from exercises._kata.exam.graph_questions import (
    Question,
    cycle_question,
    fault_question,
    graphs,
    order_question,
)
from exercises._kata.grading.csv_files import as_text, write_csv
from exercises._kata.grading.last_run import RESULTS, read_last_run
from exercises._kata.grading.names import Index
from exercises._kata.grading.output.folder import digest
from exercises._kata.grading.platforms.base import NO_MARKS
from exercises._kata.grading.records import Identity
from exercises._kata.grading.report.markup import join, row, table, tag
from exercises._kata.grading.roster.people import read_roster
from exercises._kata.graphs import records
from exercises._kata.pages.html import STATIC, filled
from exercises._kata.results import Answer, Replay
from exercises._kata.running.queue import Queue
from exercises._kata.running.recordings import recordings
from exercises._kata.running.scratch import numbered_folder
from exercises._kata.text import counted, harmless, say

OUTPUTS = ["papers.html", "key.html", "key.csv"]
MOST_COPIES = 2000
# The answer files that question 4 can be about, the best first, and the call to make.
CALLS = {
    "fifo.py": "schedule_fifo(tasks)",
    "snapshots.py": "schedule_with_snapshots(tasks)",
    "with_graphlib.py": "priority_order(tasks)",
    "heap_scheduler.py": "run_order(parse_tasks(tasks))",
    "first_scheduler.py": "make_plan(tasks)",
}
GIVEN = Path(__file__).with_name("given_function.py")
NO_CODE = "Question 4 is on a given function: the student has no usable code."


@dataclass
class Paper:
    who: Identity
    rng: random.Random
    questions: list[Question] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)  # the student's graded answers


def exam(
    course: Course, people: Path | int, marks: Path | None, out: Path, seed: int | None, force: bool
) -> int:
    """`people` is the roster, or the number of copies."""
    if (old := [out / name for name in OUTPUTS if (out / name).exists()]) and not force:
        raise UsageError(f"{old[0]} exists; choose another --out, or give --force")
    if isinstance(people, int) and (marks or people > MOST_COPIES):
        raise UsageError(f"--copies takes up to {MOST_COPIES}; with --marks, give --roster")
    seed = secrets.randbelow(10**12) if seed is None else seed
    papers = make_papers(_names(people), seed)
    if len({paper.questions[0].key["1a"] for paper in papers}) < len(papers):
        raise UsageError(
            "by rare chance, two papers have the same first answer; try another --seed"
        )
    if marks:
        _find_files(papers, marks, seed)
        add_code_questions(course, papers)
    if old:
        (kept := numbered_folder(out / "kept")).mkdir(parents=True)
        say(f"The earlier exam is now in {kept}.")
        for path in old:
            path.rename(kept / path.name)
    _write(out, papers, seed)
    number = counted(len(papers), "paper")
    say(harmless(f"Wrote {number} to {out / OUTPUTS[0]}. Print it on both sides."))
    if given := sum("note" in paper.questions[-1].key for paper in papers):
        say(f"Papers on a given function, since the student has no usable code: {given}.")
    say("Keep key.html and key.csv to yourself. key.html has the seed that repeats this exam.")
    return 0


def _names(people: Path | int) -> list[Identity]:
    if isinstance(people, int):
        return [Identity(f"Paper {number}") for number in range(1, people + 1)]
    return [person.who for person in read_roster(people, NO_MARKS).people]


def make_papers(people: list[Identity], seed: int) -> list[Paper]:
    """A paper rests on the seed and its own student alone, so a new student changes no other."""
    papers, namesakes = [], Counter[str]()
    for who in people:
        namesakes[label := who.student_id or who.name] += 1
        rng = random.Random(f"exam {seed} {label} {namesakes[label]}")
        questions = [order_question(rng), cycle_question(rng), fault_question(rng)]
        papers.append(Paper(who, rng, questions))
    return papers


def _find_files(papers: list[Paper], marks: Path, seed: int) -> None:
    if not (last := read_last_run([marks])).rows:
        raise UsageError(f"{marks} has no {RESULTS}; give the folder that `grade` wrote")
    if last.seed == seed:
        raise UsageError("that is the assignment's seed, which the feedback shows; use another")
    copies = {}  # a row names a copy by its path or, in the first format, by its digest
    for name in CALLS:
        for path in marks.glob(f"graded/*/{name}"):
            copies[path.relative_to(marks).as_posix()] = path
            copies[digest(path)] = path
    index = Index(last.rows, lambda row: row.labels or [row.who.student_id, row.who.name])
    for paper in papers:
        who = paper.who
        own = index.find(who.student_id) if who.student_id else []
        # By name only if that cannot be a namesake, whose row would have another id.
        own = own or [r for r in index.find(who.name) if not (r.who.student_id and who.student_id)]
        found = [copies[key] for key in own[0].graded if key in copies] if len(own) == 1 else []
        paper.files = {path.name: path.read_bytes() for path in found}


def add_code_questions(course: Course, papers: list[Paper]) -> None:
    """Try each student's answers in turn, and last of all the given function."""
    homes = {name: exercise for exercise in course.exercises for name in exercise.answer_files}
    inputs = [next(graphs(paper.rng, 5, 4)) for paper in papers]
    with Queue(fork=True) as queue:
        for name in [*(name for name in CALLS if name in homes), ""]:
            file, call = name or next(iter(homes)), CALLS.get(name, "plan(tasks)")
            setup = "from scheduler import parse_tasks\n" if "parse_tasks" in call else ""
            waiting, answers = [], []
            for paper, graph in zip(papers, inputs, strict=True):
                source = paper.files.get(name) if name else GIVEN.read_bytes()
                if source and len(paper.questions) < 4:
                    expression = f"{setup}tasks = {records(graph)}\n{call}"
                    replay = Replay(expression=expression, is_endless=True)
                    waiting.append((paper, graph, source))
                    answers.append(Answer(homes[file], {file: source}, replay=replay))
            runs = recordings(queue, answers)
            for (paper, graph, source), (steps, _) in zip(waiting, runs, strict=True):
                if question := code_question(source, graph, steps, paper.rng):
                    tasks = list(map(repr, records(graph)))
                    question.shown.update(file=name, call=call, tasks=tasks)
                    if not name:
                        question.key["note"] = NO_CODE
                    paper.questions.append(question)
    if lacking := [str(paper.who) for paper in papers if len(paper.questions) < 4]:
        raise UsageError(f"the given function did not run for {lacking[0]}; is the computer busy?")


def _write(out: Path, papers: list[Paper], seed: int) -> None:
    out.mkdir(parents=True, exist_ok=True)
    shown = [
        {"name": p.who.name, "id": p.who.student_id, "questions": [q.shown for q in p.questions]}
        for p in papers
    ]
    page = filled("papers.html", ["papers.css", "draw.js", "papers.js"], {"papers": shown})
    lines, sections = [["student", "question", "answer"]], []
    for paper in papers:
        key = {part: text for question in paper.questions for part, text in question.key.items()}
        lines += [[as_text(cell) for cell in [str(paper.who), *item]] for item in key.items()]
        answers = table(["Question", "Answer"], [row(*item) for item in key.items()], "key")
        sections.append(tag("section", tag("h2", tag("bdi", str(paper.who))), answers))
    template = Template((STATIC / "key.html").read_text(encoding="utf-8"))
    (out / "key.html").write_text(template.substitute(seed=seed, papers=join(sections)), "utf-8")
    write_csv(out / "key.csv", lines, for_excel=True)
    (out / "papers.html").write_text(page, encoding="utf-8")

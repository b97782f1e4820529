"""Check the course itself: wrong answers fail, right ones pass, and the docs are true."""

import ast
import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

from exercises._kata.authoring.examples import wrong_examples
from exercises._kata.course import ORIGINAL_CORE, Course, Exercise, UsageError, read_toml
from exercises._kata.results import Answer, Cause, Result, Status
from exercises._kata.running.queue import Queue, my_answer, solution, usable_cores
from exercises._kata.source import fingerprint
from exercises._kata.testing.variants import apply_edits
from exercises._kata.text import say

TASK_HEADING = re.compile(r"^### (\d+)\. .*\((\S+) points?\)", re.M)


def verify(course: Course, names: list[str], record: bool, seeds: range) -> int:
    """Print what is wrong. If nothing is, `record` saves the core and the named starters."""
    if course.is_handout:
        raise UsageError("verify needs the solutions folder, which this copy does not have")
    exercises, failed = course.select(names) or course.exercises, False
    pages = ["README.md", "exercises/README.md", "solutions/*.md"]
    guides = [] if names else [path for page in pages for path in sorted(course.root.glob(page))]
    # Some mistakes only wait, so there are more jobs than cores.
    with Queue(fork=True, jobs=2 * usable_cores()) as queue, ThreadPoolExecutor(1) as reader:
        trials = {exercise: _trials(exercise, seeds) for exercise in exercises}
        docs = {e: reader.submit(list, _docs(e)) for e in exercises if trials[e][0]}
        on_guides = [reader.submit(list, wrong_examples(path, course.root)) for path in guides]
        results = _results([trial for own, _ in trials.values() for trial in own], queue)
        for exercise, (own, found) in trials.items():
            found += _judged(own, [next(results) for _ in own])
            found += docs[exercise].result() if own else []
            if record and names and not found:
                exercise.record_starters()
            for name in exercise.unrecorded_starters():
                found.append(f"{name} is not the recorded starter; if it should be, give --record")
            failed |= _report(exercise.name, found or list(_stale_copies(exercise)))
        if not names:
            failed |= _report("guides", [text for each in on_guides for text in each.result()])
    if record and not failed:
        _record_core(course)
    elif not names and course.core_is_changed:
        failed = _report("scheduler.py", ["it is not as recorded; if it should be, give --record"])
    return 1 if failed else 0


def _record_core(course: Course) -> None:
    """Save the copy with which a learner's scheduler.py is compared, and which `reset` restores."""
    core, copy = (course.root / "scheduler.py").read_bytes(), course.root / ORIGINAL_CORE
    if not copy.is_file() or fingerprint(copy.read_bytes()) != fingerprint(core):
        copy.write_bytes(core)
        say("scheduler.py: recorded as the course's own")


def _stale_copies(exercise: Exercise) -> Iterator[str]:
    for name in exercise.edited_tests():
        yield f"{name} is not as recorded; if it should be, give --record"
    for name, source in my_answer(exercise).files.items():
        if fingerprint(exercise.starter(name) or b"") != fingerprint(source):
            yield f"the copy of {name} in .starter is out of date; give --record"


def _report(name: str, found: list[str]) -> bool:
    say("\n  ".join([f"{name}: {'FAILED' if found else 'ok'}", *found]))
    return bool(found)


class Trial(NamedTuple):
    answer: Answer
    kind: str  # "starter", "right" or "mistake"
    name: str = ""

    @property
    def subject(self) -> tuple[Exercise, int | None, str]:
        """The same under every seed."""
        return self.answer.exercise, self.answer.only_task, self.name


def _trials(exercise: Exercise, seeds: range) -> tuple[list[Trial], list[str]]:
    """The answers to run, and what is wrong even before that."""
    paths = [exercise.folder / name for name in ["README.md", "hints.md", *exercise.answer_files]]
    paths += [exercise.solution / name for name in ["README.md", "mistakes.toml"]]
    paths += [exercise.solution / name for name in exercise.answer_files]
    if missing := [str(path.relative_to(exercise.root)) for path in paths if not path.is_file()]:
        return [], [f"missing: {', '.join(missing)}"]
    trials = [Trial(my_answer(exercise), "starter")]
    trials += [Trial(solution(exercise, seed), "right", "the solution") for seed in seeds]
    for folder in sorted(exercise.solution.glob("alternatives/*/")):
        answer = Answer(exercise, exercise.read_answer(folder))
        trials.append(Trial(answer, "right", f"the alternative {folder.name}"))
    try:
        found = [*_other_signatures(exercise), *wrong_points(exercise)]
        mistakes = read_toml(exercise.solution / "mistakes.toml").get("mistake", [])
        for mistake in mistakes:
            try:
                answer, name = _mistake(exercise, mistake), mistake["name"]
                trials += [Trial(replace(answer, seed=seed), "mistake", name) for seed in seeds]
            except (ValueError, SyntaxError, TypeError) as error:
                found.append(f"the mistake {mistake.get('name')!r} is stale: {error}")
    except UsageError as error:
        return [], [str(error)]
    # Some mistakes only wait. Side by side, the seeds of such a one would idle every worker.
    trials.sort(key=lambda trial: trial.answer.seed)
    return trials, found + ([] if mistakes else ["mistakes.toml lists no mistake"])


def _results(trials: list[Trial], queue: Queue) -> Iterator[Result]:
    """Under another seed, a mistake first meets the test that caught it under seed 0.

    That test nearly always catches it again, which saves running the tests before it.
    """
    firsts = [trial for trial in trials if trial.kind == "mistake" and trial.answer.seed == 0]
    caught_by = {}
    for trial, result in zip(firsts, queue.results(each.answer for each in firsts), strict=True):
        caught_by[trial.subject] = result.tasks[0].test
    tried = [
        replace(each.answer, only_test=caught_by.get(each.subject, "") if each.answer.seed else "")
        for each in trials
    ]
    for answer, result in zip(tried, queue.results(tried), strict=True):  # it remembers seed 0's
        is_missed = answer.only_test and result.passed
        yield queue.result(replace(answer, only_test="")) if is_missed else result


def _judged(trials: list[Trial], results: list[Result]) -> Iterator[str]:
    # A fault that only some seeds catch would cost points that practice never warned of.
    missed = defaultdict(list)
    for trial, result in zip(trials, results, strict=True):
        first, failure = result.tasks[0], result.first_failure
        if trial.kind == "starter":
            for each in [each for each in result.tasks if each.status is not Status.NOT_STARTED]:
                found = f"{each.status!s}, not 'not started'"
                yield f"on the starter, task {each.task.number} is {found}. {each.message}"
        elif trial.kind == "right" and failure:
            where = f"task {failure.task.number}, seed {result.seed}"
            yield f"{trial.name} fails {where}: {failure.message}"
        elif trial.kind == "mistake" and first.passed:
            missed[first.task.number, trial.name].append(str(result.seed))
        elif first.cause in (Cause.UNDEFINED_NAME, Cause.NOT_LOADED) and not result.seed:
            problem = "is a broken edit, not a wrong answer"
            yield f"the mistake {trial.name!r} {problem}: {first.message}"
    for (number, name), seeds in missed.items():
        yield f"task {number} does not catch the mistake {name!r}, seed {', '.join(seeds)}"


def _other_signatures(exercise: Exercise) -> Iterator[str]:
    starter = my_answer(exercise)
    for name, source in solution(exercise).files.items():
        with contextlib.suppress(SyntaxError, ValueError):  # running the file reports this
            if differing := _signatures(source) ^ _signatures(starter.files[name]):
                yield f"{name}: starter and solution differ in {'; '.join(sorted(differing))}"


def _signatures(source: bytes) -> set[str]:
    def public(nodes: list[ast.stmt], prefix: str) -> Iterator[str]:
        for node in nodes:
            name = getattr(node, "name", "_")
            if name.startswith("_") and name != "__init__":
                continue
            if isinstance(node, ast.ClassDef):
                yield f"class {name}({', '.join(map(ast.unparse, node.bases))})"
                yield from public(node.body, f"{name}.")
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                kind = "async def" if isinstance(node, ast.AsyncFunctionDef) else "def"
                returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
                yield f"{kind} {prefix}{name}({ast.unparse(node.args)}){returns}"

    return set(public(ast.parse(source).body, ""))


def _mistake(exercise: Exercise, mistake: dict[str, Any]) -> Answer:
    file, number = mistake.get("file", exercise.answer_files[0]), mistake.get("task")
    if not {"name", "edits"} <= set(mistake) or number not in range(1, len(exercise.tasks) + 1):
        raise ValueError("a mistake needs a name, one of the tasks, and edits")
    if file not in exercise.answer_files:
        raise ValueError(f"{file} is not an answer file")
    text = (exercise.solution / file).read_text(encoding="utf-8-sig")
    ast.parse(source := apply_edits(text, mistake["edits"]))
    files = {**solution(exercise).files, file: source.encode("utf-8")}
    return Answer(exercise, files, only_task=number, is_retried=False)


def _docs(exercise: Exercise) -> Iterator[str]:
    readme = (exercise.folder / "README.md").read_text(encoding="utf-8-sig")
    for task in exercise.tasks:
        if len(exercise.hints(task.number)) != 3:
            yield f"hints.md needs three numbered hints under '## Task {task.number}'"
        unit = "point" if task.points == 1 else "points"
        heading = f"### {task.number}. {task.title} ({task.points} {unit})"
        if heading not in readme:
            yield f"README.md lacks the heading {heading!r}"
    for item, numbers in exercise.checklist.items():
        if not set(numbers) <= {task.number for task in exercise.tasks}:
            yield f"exercise.toml: checklist item {item} names a task that does not exist"
    for folder in [exercise.folder, exercise.solution]:
        yield from wrong_examples(folder / "README.md", exercise.root, exercise.solution)
    for lesson in exercise.lessons:
        yield from wrong_examples(lesson, exercise.root)  # it may not use the solution
        if f"]({lesson.name}" not in readme:
            yield f"README.md has no link to {lesson.name}"


def wrong_points(exercise: Exercise) -> Iterator[str]:
    """Describe each task for which the README promises other points than the tests give."""
    readme = (exercise.folder / "README.md").read_text(encoding="utf-8-sig")
    promised = {int(number): points for number, points in TASK_HEADING.findall(readme)}
    if not promised:
        return  # this README says nothing about points
    given = {task.number: str(task.points) for task in exercise.tasks}
    for number in sorted(promised.keys() | given.keys()):
        if promised.get(number) != given.get(number):
            yield (
                f"task {number} has {promised.get(number, 'no')} points in README.md, "
                f"but {given.get(number, 'none')} in the tests"
            )

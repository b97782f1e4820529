"""Check the course itself: wrong answers fail, right ones pass, and the docs are true."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from exercises._kata.authoring.examples import wrong_examples
from exercises._kata.course import ORIGINAL_CORE, Course, Exercise, UsageError, read_toml
from exercises._kata.results import Answer, Cause, Status
from exercises._kata.running.queue import my_answer, run_answers, solution
from exercises._kata.source import fingerprint
from exercises._kata.testing.variants import apply_edits
from exercises._kata.text import say

TASK_HEADING = re.compile(r"^### (\d+)\. .*\((\S+) points?\)", re.M)


def verify(course: Course, names: list[str], record: bool, seeds: range) -> int:
    """Print what is wrong. If nothing is, `record` saves the core and the named starters."""
    if course.is_handout:
        raise UsageError("verify needs the solutions folder, which this copy does not have")
    failed = False
    for exercise in course.select(names) or course.exercises:
        found = list(problems(exercise, seeds))
        if record and names and not found:
            exercise.record_starters()
        for name in exercise.unrecorded_starters():
            found.append(f"{name} is not the recorded starter; if it should be, give --record")
        if not found:
            found += _stale_copies(exercise)
        failed |= _report(exercise.name, found)
    if not names:
        guides = [course.root / folder / "README.md" for folder in ["", "exercises"]]
        guides += sorted(course.root.glob("solutions/*.md"))
        found = [text for path in guides for text in wrong_examples(path, course.root)]
        failed |= _report("guides", found)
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
    for name, source in my_answer(exercise).files.items():
        if fingerprint(exercise.starter(name) or b"") != fingerprint(source):
            yield f"the copy of {name} in .starter is out of date; give --record"


def _report(name: str, found: list[str]) -> bool:
    say("\n  ".join([f"{name}: {'FAILED' if found else 'ok'}", *found]))
    return bool(found)


def problems(exercise: Exercise, seeds: range) -> Iterator[str]:
    paths = [exercise.folder / name for name in ["README.md", "hints.md", *exercise.answer_files]]
    paths += [exercise.solution / name for name in ["README.md", "mistakes.toml"]]
    paths += [exercise.solution / name for name in exercise.answer_files]
    if missing := [str(path.relative_to(exercise.root)) for path in paths if not path.is_file()]:
        yield f"missing: {', '.join(missing)}"
        return
    try:
        yield from _starter(exercise)
        yield from _right_answers(exercise, seeds)
        yield from _mistakes(exercise, seeds)
        yield from wrong_points(exercise)
        yield from _docs(exercise)
    except UsageError as error:  # such as a task with no tests
        yield str(error)


def _starter(exercise: Exercise) -> Iterator[str]:
    starter = my_answer(exercise)
    [result] = run_answers([starter])
    for each in result.tasks:
        if each.status is not Status.NOT_STARTED:
            found = f"{each.status!s}, not 'not started'"
            yield f"on the starter, task {each.task.number} is {found}. {each.message}"
    for name, source in solution(exercise).files.items():
        try:
            differing = _signatures(source) ^ _signatures(starter.files[name])
        except (SyntaxError, ValueError):
            continue  # running the file reports this
        if differing:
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


def _right_answers(exercise: Exercise, seeds: range) -> Iterator[str]:
    answers = [("the solution", solution(exercise, seed)) for seed in seeds]
    for folder in sorted(exercise.solution.glob("alternatives/*/")):
        files = exercise.read_answer(folder)
        answers.append((f"the alternative {folder.name}", Answer(exercise, files)))
    for (name, _), result in zip(answers, run_answers([a for _, a in answers]), strict=True):
        if failure := result.first_failure:
            yield f"{name} fails task {failure.task.number}, seed {result.seed}: {failure.message}"


def _mistakes(exercise: Exercise, seeds: range) -> Iterator[str]:
    mistakes = read_toml(exercise.solution / "mistakes.toml").get("mistake", [])
    if not mistakes:
        yield "mistakes.toml lists no mistake"
    runnable = []
    for mistake in mistakes:
        match mistake:
            case {"name": str(name), "task": int(number), "edits": list(edits)} if (
                1 <= number <= len(exercise.tasks)
            ):
                try:
                    answer = _edited(exercise, mistake.get("file", exercise.answer_files[0]), edits)
                    runnable.append((name, number, replace(answer, only_task=number)))
                except (ValueError, SyntaxError, TypeError) as error:
                    yield f"the mistake {name!r} is stale: {error}"
            case _:
                yield f"a mistake needs a name, one of the tasks, and edits: {mistake}"
    results = iter(run_answers(replace(a, seed=seed) for _, _, a in runnable for seed in seeds))
    for name, number, _ in runnable:
        verdicts = [next(results).tasks[0] for _ in seeds]
        # A fault that only some seeds catch would cost points that practice never warned of.
        missed = [str(seed) for seed in seeds if verdicts[seed].passed]
        first = verdicts[0]
        if missed:
            yield f"task {number} does not catch the mistake {name!r}, seed {', '.join(missed)}"
        elif first.cause in (Cause.UNDEFINED_NAME, Cause.NOT_LOADED):
            yield f"the mistake {name!r} is a broken edit, not a wrong answer: {first.message}"


def _edited(exercise: Exercise, file: str, edits: list[list[str]]) -> Answer:
    if file not in exercise.answer_files:
        raise ValueError(f"{file} is not an answer file")
    source = apply_edits((exercise.solution / file).read_text(encoding="utf-8-sig"), edits)
    ast.parse(source)
    answer = solution(exercise)
    return replace(answer, files={**answer.files, file: source.encode("utf-8")})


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

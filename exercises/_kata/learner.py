"""The learner's commands. Each prints its report and returns an exit status."""

import contextlib
import json
import os
import subprocess
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from exercises._kata import report
from exercises._kata.course import Course, Exercise, UsageError
from exercises._kata.execute import my_answer, run_answers
from exercises._kata.results import Result
from exercises._kata.stage import Cancelled

HINT_LEVELS = ["a nudge", "the idea", "an outline"]


def check(course: Course, names: list[str], seed: int, as_json: bool) -> int:
    if names:
        results = run_answers([my_answer(exercise, seed) for exercise in course.select(names)])
    else:
        results = [_first_unfinished(course.exercises, seed)]
    passed = all(result.passed for result in results)
    if as_json:
        print(json.dumps([result.as_json() for result in results], indent=2))
    else:
        print("\n\n".join(report.check(result, _colour()) for result in results))
        if passed and names:
            print(f"\nAll passed. For your next exercise: {report.launcher()} check")
        elif passed:
            print(f"\n{report.next_step(None)}")
    return 0 if passed else 1


def watch(course: Course, names: list[str], seed: int) -> int:
    """Check on every save. After the named exercises, go on with those that follow."""
    named = course.select(names)
    start = course.exercises.index(named[-1]) + 1 if named else 0
    try:
        for exercise in named + course.exercises[start:]:
            _watch_until_passed(exercise, seed)
    except KeyboardInterrupt:
        print("\nStopped watching.")
        return 1
    print(f"Nothing is left to watch. See where you stand: {report.launcher()} progress")
    return 0


def _watch_until_passed(exercise: Exercise, seed: int) -> None:
    answer = None

    def saved() -> bool:
        # Contents, not times: that also sees a save by rename, and two saves in one tick.
        try:
            return my_answer(exercise, seed) != answer
        except OSError:  # the editor has the file locked, or is just replacing it
            return False

    while True:
        while not saved():
            time.sleep(0.2)
        time.sleep(0.1)  # let the editor finish writing
        with contextlib.suppress(Cancelled, FileNotFoundError, PermissionError):
            answer = my_answer(exercise, seed)
            print(f"--- {time.strftime('%H:%M:%S')} checking {exercise.name} ---", flush=True)
            [result] = run_answers([answer], cancelled=saved)
            print(report.check(result, _colour()), end="\n\n", flush=True)
            if result.passed:
                return
            print("Watching: save to check again, Ctrl-C to leave.\n", flush=True)


def hint(course: Course, words: list[str]) -> int:
    """`words` is NAME, LEVEL, both or neither. A lone number is an exercise, as everywhere."""
    if len(words) > 2 or (len(words) == 2 and words[1] not in ("1", "2", "3")):
        raise UsageError("the level is 1, 2 or 3, and follows the name, as in: hint fifo 2")
    level = int(words[1]) if len(words) == 2 else 1
    result = _first_unfinished([course.find(words[0])] if words else course.exercises, seed=0)
    exercise, failure = result.exercise, result.first_failure
    if failure is None:
        print(f"{exercise.name} passes, so no hint is needed. Try: {report.launcher()} progress")
        return 0
    task = failure.task
    hints = exercise.hints(task.number)
    if len(hints) < level:
        raise UsageError(f"{exercise.name}/hints.md has no hint {level} for task {task.number}")
    print(f"{exercise.name}, task {task.number}: {task.title}")
    print(f"Hint {level} of 3, {HINT_LEVELS[level - 1]}:\n\n{textwrap.fill(hints[level - 1], 90)}")
    if level < 3:
        print(f"\nMore: {report.launcher()} hint {exercise.short_name} {level + 1}")
    elif not course.is_handout:
        print(f"\nStill stuck? {Path('solutions', exercise.name, 'README.md')} explains it.")
    return 0


def progress(course: Course) -> int:
    with ThreadPoolExecutor() as pool:
        core = pool.submit(_core_passes, course.root)
        results = run_answers([my_answer(exercise) for exercise in course.exercises])
    print(report.progress(results, core.result(), course.is_handout))
    return 0


def run(course: Course, file: Path, arguments: list[str], interactive: bool) -> int:
    if not file.is_file():
        raise UsageError(f"there is no file {str(file)!r}; give the path of a Python file")
    search_path = filter(None, [str(course.root), os.environ.get("PYTHONPATH")])
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(search_path)}
    command = [sys.executable, "-Bi" if interactive else "-B", str(file.absolute()), *arguments]
    child = subprocess.Popen(command, env=environment)
    while True:
        with contextlib.suppress(KeyboardInterrupt):  # Ctrl-C is the child's to answer
            return child.wait()


def _first_unfinished(exercises: list[Exercise], seed: int) -> Result:
    """The result of the first exercise that does not pass, or else of the last."""
    for exercise in exercises:
        [result] = run_answers([my_answer(exercise, seed)])
        if not result.passed or exercise == exercises[-1]:
            return result
    raise UsageError("this copy has no exercises")


def _core_passes(root: Path) -> bool:
    for arguments in [["scheduler.py"], ["-m", "unittest", "test_scheduler"]]:
        command = [sys.executable, "-B", *arguments]
        try:
            subprocess.run(
                command, cwd=root, input=b"", capture_output=True, timeout=60, check=True
            )
        except subprocess.SubprocessError:
            return False
    return True


def _colour() -> bool:
    # The old Windows console shows colour codes as text; Windows Terminal sets WT_SESSION.
    able = "WT_SESSION" in os.environ if os.name == "nt" else os.environ.get("TERM") != "dumb"
    return able and sys.stdout.isatty() and not os.environ.get("NO_COLOR")

"""Time the runner on a made-up class, and on a learner who has nearly finished. POSIX only.

Run it with: ./run_tests.sh run solutions/benchmark_grading.py
"""

import argparse
import contextlib
import io
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from exercises._kata.course import Course, read_toml
from exercises._kata.grading.assignment import Assignment
from exercises._kata.grading.grade import dry_run, grade
from exercises._kata.running.queue import usable_cores
from exercises._kata.testing.variants import apply_edits
from exercises._kata.text import say

COURSE = Course(Path(__file__).resolve().parents[1])
PART_ONE = [exercise for exercise in COURSE.exercises if exercise.part == 1]


def make_class(folder: Path, size: int, wrong: float) -> None:
    """No two files are alike. The share `wrong` of them have a listed mistake."""
    rng = random.Random(0)
    for number in range(size):
        student = folder / f"student{number}"
        student.mkdir(parents=True)
        for exercise in PART_ONE:
            [name] = exercise.answer_files
            source = (exercise.solution / name).read_text(encoding="utf-8")
            if rng.random() < wrong:
                mistake = rng.choice(read_toml(exercise.solution / "mistakes.toml")["mistake"])
                source = apply_edits(source, mistake["edits"])
            (student / name).write_text(f"{source}\nSTUDENT = {number}\n", encoding="utf-8")


def time_command(root: Path, *arguments: str | Path) -> float:
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-B", root / "exercises", *arguments], capture_output=True
    )
    if done.returncode not in (0, 1) or done.stderr:
        sys.exit(done.stderr.decode("utf-8", "replace"))
    return time.perf_counter() - start


def time_grade(folder: Path, out: str) -> float:
    """In this process, so that its peak memory is that of the parent."""
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        grade(COURSE, Assignment(PART_ONE), [folder], folder.with_name(out), jobs=None, force=True)
    return time.perf_counter() - start


def copy_course(copy: Path) -> None:
    shutil.copytree(COURSE.root / "exercises", copy / "exercises")
    shutil.copy(COURSE.root / "scheduler.py", copy)


def time_serial_loop(students: list[Path], copy: Path) -> float:
    copy_course(copy)
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # the loop may cache, as grade does
    start = time.perf_counter()
    for student in students:
        for exercise in PART_ONE:
            place = copy / "exercises" / exercise.name
            shutil.copy(student / exercise.answer_files[0], place)
            command = [sys.executable, "-m", "unittest"]
            limit = sum(task.seconds for task in exercise.tasks)  # as long as grade allows
            with contextlib.suppress(subprocess.TimeoutExpired):  # a listed mistake may never end
                subprocess.run(
                    command, cwd=place, env=environment, capture_output=True, timeout=limit
                )
    return time.perf_counter() - start


def grading(scratch: Path, students: int, wrong: float) -> None:
    tenth = max(1, students // 10)
    small, large = scratch / "small", scratch / "large"
    make_class(small, tenth, wrong)
    make_class(large, 10 * tenth, wrong)
    everyone = sorted(large.iterdir())
    # What the long run is compared with comes before and after it, since a machine's speed drifts.
    serial = time_serial_loop(everyone[::2], scratch / "first")
    before, many, after = time_grade(small, "a"), time_grade(large, "b"), time_grade(small, "c")
    again = time_grade(large, "b")
    serial += time_serial_loop(everyone[1::2], scratch / "second")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak // (2**20 if sys.platform == "darwin" else 2**10)
    say(f"{10 * tenth} students, {usable_cores()} cores: {many:.0f} s, {megabytes} MB")
    say(f"{2 * many / (before + after):.1f} times as long as {tenth} students")
    say(f"{again / many:.3f} of that time to grade them again")
    say(f"{many / serial:.2f} of the serial loop's time")


def sorting(scratch: Path, students: int) -> None:
    times: dict[int, list[float]] = {students: [], 10 * students: []}
    for size in times:
        make_class(scratch / str(size), size, wrong=1 / 3)
    for size in 3 * list(times):
        start = time.perf_counter()
        with contextlib.redirect_stdout(io.StringIO()):
            dry_run(COURSE, Assignment(PART_ONE), [scratch / str(size)], out=None)
        times[size].append(time.perf_counter() - start)
    few, many = map(statistics.median, times.values())
    say(f"--dry-run on {10 * students}: {many:.1f} s, {many / few:.1f} times as long as {students}")


def checking(copy: Path) -> None:
    """The last answer is edited before each bare `check`, so that it has to run."""
    copy_course(copy)
    *finished, last = COURSE.exercises
    for exercise in finished:
        for name in exercise.answer_files:
            shutil.copy(exercise.solution / name, copy / "exercises" / exercise.name)
    time_command(copy, "check")
    bare, named = [], []
    for _ in range(9):
        with (copy / "exercises" / last.name / last.answer_files[0]).open("ab") as file:
            file.write(b"# edited\n")
        bare.append(time_command(copy, "check"))
        named.append(time_command(copy, "check", last.name))
    ratio = statistics.median(bare) / statistics.median(named)
    say(f"A bare check takes {ratio:.2f} times as long as check {last.name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", nargs="?", type=int, default=200)
    parser.add_argument("--all-right", action="store_true", help="no answer has a mistake")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        checking(Path(scratch, "learner"))
        grading(Path(scratch), args.students, wrong=0 if args.all_right else 1 / 3)
        sorting(Path(scratch, "dry"), args.students)


if __name__ == "__main__":
    main()

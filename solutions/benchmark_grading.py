"""Time `grade` beside a serial loop of plain unittest, on a made-up class. POSIX only.

./run_tests.sh run solutions/benchmark_grading.py [STUDENTS]
"""

import argparse
import contextlib
import io
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from exercises._kata.course import Course, read_toml
from exercises._kata.grading.gradebook import grade
from exercises._kata.testing.variants import apply_edits

COURSE = Course(Path(__file__).resolve().parents[1])
PART_ONE = [exercise for exercise in COURSE.exercises if exercise.part == 1]


def make_class(folder: Path, size: int) -> None:
    """No two files are alike, and about one in three has a listed mistake."""
    rng = random.Random(0)
    for number in range(size):
        student = folder / f"student{number}"
        student.mkdir(parents=True)
        for exercise in PART_ONE:
            [name] = exercise.answer_files
            source = (exercise.solution / name).read_text(encoding="utf-8")
            if rng.random() < 1 / 3:
                mistake = rng.choice(read_toml(exercise.solution / "mistakes.toml")["mistake"])
                source = apply_edits(source, mistake["edits"])
            (student / name).write_text(f"{source}\nSTUDENT = {number}\n", encoding="utf-8")


def time_grade(folder: Path) -> float:
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        grade(COURSE, PART_ONE, folder, folder.with_suffix(".out"), seed=0, jobs=None, force=True)
    return time.perf_counter() - start


def time_serial_loop(folder: Path, copy: Path) -> float:
    shutil.copytree(COURSE.root / "exercises", copy / "exercises")
    shutil.copy(COURSE.root / "scheduler.py", copy)
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # the loop may cache, as grade does
    start = time.perf_counter()
    for student in folder.iterdir():
        for exercise in PART_ONE:
            place = copy / "exercises" / exercise.name
            shutil.copy(student / exercise.answer_files[0], place)
            command = [sys.executable, "-m", "unittest"]
            subprocess.run(command, cwd=place, env=environment, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", nargs="?", type=int, default=200)
    tenth = max(1, parser.parse_args().students // 10)
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        make_class(small, tenth)
        make_class(large, 10 * tenth)
        # The short run comes before and after the long one, since a machine's speed drifts.
        before, many, after = time_grade(small), time_grade(large), time_grade(small)
        few = (before + after) / 2
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        megabytes = peak // (2**20 if sys.platform == "darwin" else 2**10)
        print(f"{10 * tenth} students, {os.cpu_count()} cores: {many:.0f} s, {megabytes} MB")
        print(f"{many / few:.1f} times as long as {tenth} students", flush=True)
        print(
            f"{many / time_serial_loop(large, Path(scratch, 'copy')):.2f} of the serial loop's time"
        )


if __name__ == "__main__":
    main()

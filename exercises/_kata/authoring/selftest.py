"""The project's own tests. They never read the learner's answers."""

import compileall
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from exercises._kata.course import Course
from exercises._kata.package import PLACE
from exercises._kata.running.queue import Queue, solution, usable_cores
from exercises._kata.running.scratch import scratch_folder
from exercises._kata.text import explanation, launcher, say


def run_project_tests(course: Course) -> int:
    """Test the scheduler and, in the full course, the runner and the solutions."""
    # A copy has no scratch files of the learner's, and can be compiled once for all the tests.
    with scratch_folder(Path(tempfile.gettempdir()), "kata-") as copy:
        for name in ["scheduler.py", "test_scheduler.py", "run_tests.sh", "run_tests.ps1"]:
            shutil.copy(course.root / name, copy)
        say("== The scheduler's 24 tests")
        passed = _tests_pass(course, copy, copy / "test_scheduler.py")
        if not course.is_handout:
            for name in ["exercises", "solutions"]:
                shutil.copytree(course.root / name, copy / name)
            compileall.compile_dir(copy / PLACE, quiet=2)
            passed &= _runner_and_solutions_pass(course, copy)
    say(f"\n{'All passed' if passed else 'FAILED'}. This tested the course, not your answers.")
    say(f"To test your answers: {launcher()} check")
    return 0 if passed else 1


def _runner_and_solutions_pass(course: Course, copy: Path) -> bool:
    say("\n== The runner's own tests")
    tests = copy / PLACE / "tests"
    # A folder's modules share one process, and so the cost of starting it.
    sizes = Counter(module.parent for module in tests.rglob("test_*.py"))
    suites = [folder for folder, _ in sizes.most_common()]  # so that no long one starts last
    pool = ThreadPoolExecutor(usable_cores() + 1)  # some tests only wait
    try:
        outcomes = [pool.submit(_tests_pass, course, copy, suite) for suite in suites]
        wait(outcomes[-1:])  # the solutions then use the cores that the suites leave idle
        with Queue(fork=True) as queue:
            results = list(queue.results(map(solution, course.exercises)))
        runner_passes = all(outcome.result() for outcome in outcomes)
    finally:
        pool.shutdown(cancel_futures=True)  # after Ctrl-C, start no more of them

    say("\n== Each solution against its exercise's tests")
    for result in results:
        say(f"{result.exercise.name:<20}{result.score:>3} / {result.max_score}")
        if result.first_failure:
            say(explanation(result.first_failure))
    return runner_passes and all(result.passed for result in results)


def _tests_pass(course: Course, copy: Path, suite: Path) -> bool:
    """Run a test module, or a folder of them, in a new process."""
    modules = sorted(suite.glob("test_*.py")) if suite.is_dir() else [suite]
    command = [sys.executable, "-BS", "-m", "unittest"]
    command += [module.relative_to(copy).as_posix() for module in modules]
    done = subprocess.run(command, cwd=copy, input=b"", capture_output=True)
    report = done.stderr.decode("utf-8", "replace").replace(str(copy), str(course.root))
    if done.returncode == 0:  # keep only the end: "Ran 9 tests in 0.4s" and "OK"
        report = " ".join(report.splitlines()[-3:])
    say(f"{suite.name:<24}{report}")
    return done.returncode == 0

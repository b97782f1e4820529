"""The project's own tests. They never read the learner's answers."""

import subprocess
import sys

from exercises._kata import report
from exercises._kata.course import Course
from exercises._kata.execute import run_answers, solution


def run_project_tests(course: Course) -> int:
    passed = _unittest(course, "The scheduler's 24 tests", "test_scheduler")
    if not course.is_handout:
        print("\n== Each solution against its exercise's tests", flush=True)
        for result in run_answers([solution(exercise) for exercise in course.exercises]):
            print(f"{result.exercise.name:<20}{result.score:>3} / {result.max_score}")
            if result.first_failure:
                print(report.explanation(result.first_failure))
                passed = False
        print()
        tests = ["discover", "-s", "exercises/_kata/tests", "-t", "."]
        passed &= _unittest(course, "The runner's own tests", *tests)
    print(f"\n{'All passed' if passed else 'FAILED'}. This tested the course, not your answers.")
    print(f"To test your answers: {report.launcher()} check")
    return 0 if passed else 1


def _unittest(course: Course, title: str, *arguments: str) -> bool:
    print(f"== {title}", flush=True)
    command = [sys.executable, "-B", "-m", "unittest", *arguments]
    return subprocess.run(command, cwd=course.root).returncode == 0

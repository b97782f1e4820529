"""The project's own tests. They never read the learner's answers."""

import subprocess
import sys

from exercises._kata.course import Course
from exercises._kata.running.queue import run_answers, solution
from exercises._kata.text import explanation, launcher, say


def run_project_tests(course: Course) -> int:
    passed = _unittest(course, "The scheduler's 24 tests", "test_scheduler")
    if not course.is_handout:
        say("\n== Each solution against its exercise's tests")
        for result in run_answers([solution(exercise) for exercise in course.exercises]):
            say(f"{result.exercise.name:<20}{result.score:>3} / {result.max_score}")
            if result.first_failure:
                say(explanation(result.first_failure))
                passed = False
        say("")
        tests = ["discover", "-s", "exercises/_kata/tests", "-t", "."]
        passed &= _unittest(course, "The runner's own tests", *tests)
    say(f"\n{'All passed' if passed else 'FAILED'}. This tested the course, not your answers.")
    say(f"To test your answers: {launcher()} check")
    return 0 if passed else 1


def _unittest(course: Course, title: str, *arguments: str) -> bool:
    say(f"== {title}")
    command = [sys.executable, "-B", "-m", "unittest", *arguments]
    return subprocess.run(command, cwd=course.root).returncode == 0

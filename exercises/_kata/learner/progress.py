"""`progress`: points, the acceptance checklist, and the next step."""

import contextlib
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from exercises._kata.course import Course
from exercises._kata.learner.check import ALL_DONE, finished
from exercises._kata.learner.route import in_turn
from exercises._kata.learner.warnings import changed_files
from exercises._kata.results import Result
from exercises._kata.running.queue import Queue, my_answer
from exercises._kata.text import launcher, say, undo_core

CHECKLIST = {
    1: "The demo and the 24 tests pass",
    2: "Explain the five structures and their invariants",
    3: "Hand-compute a chain, a diamond and a cyclic graph",
    4: "Show that priority acts only among ready tasks, ties by id",
    5: "Explain each term of the running time",
    6: "Tell cycle members, blocked tasks and unrelated components apart",
    7: "Name the production semantics not covered",
}


def progress(course: Course) -> int:
    if course.is_handout:
        _link_route(course)
    with ThreadPoolExecutor() as pool, Queue(course.cache, fork=True) as queue:
        core = pool.submit(_core_passes, course.root)
        results = list(queue.results(map(my_answer, course.exercises)))
    _show_points(results)
    say("\nAcceptance checklist")
    for item, title in CHECKLIST.items():
        if item == 1:
            lacking = "" if core.result() else "to do: python -B -m unittest discover -v"
        else:
            lacking = _lacking(course, item, results)
        say(f"  [ ] {item}. {title}\n         {lacking}" if lacking else f"  [x] {item}. {title}")
    say("A tick means that tests show it. No test reads your answers to the written prompts:")
    if course.is_handout:
        say("your teacher has the model answers.\n")
    else:
        say("compare those with the model answers yourself.\n")
    if not core.result():
        say(f"scheduler.py fails its tests. {undo_core()}")
    else:
        say("\n".join(filter(None, [finished(results, course), _next_step(course, results)])))
    if warning := changed_files(course, course.exercises):
        say(warning)
    return 0


def _link_route(course: Course) -> None:
    """Link each row of the route whose exercise is in this copy.

    A handout links only its own exercises, because it cannot know which others a student has.
    """
    guide = course.root / "exercises" / "README.md"
    with contextlib.suppress(OSError):  # the guide may be deleted, or the copy read-only
        old = new = guide.read_bytes()
        for exercise in course.exercises:
            name = exercise.name.encode("utf-8")
            link = b"[%s](%s/README.md)" % (name, name)
            new = re.sub(rb"(?m)^(\| \d+ \| )%s(?= )" % re.escape(name), rb"\g<1>" + link, new)
        if new != old:
            guide.write_bytes(new)


def _show_points(results: list[Result]) -> None:
    for part in sorted({result.exercise.part for result in results}):
        mine = [result for result in results if result.exercise.part == part]
        score, most = sum(each.score for each in mine), sum(each.max_score for each in mine)
        kind = "required" if part == 1 else "optional"
        say(f"Part {part} ({kind}): {score} of {most} points" if part else "Warm-up (not counted)")
        for result in mine:
            done = "  done" if result.passed else ""
            say(f"  {result.exercise.name:<20}{result.score:>3} / {result.max_score}{done}")


def _lacking(course: Course, item: int, results: list[Result]) -> str:
    """Why a checklist item is not ticked, or nothing if it is."""
    showing = course.exercises_showing(item)
    if not showing:
        return "no exercise in this copy shows it"
    to_do = [
        f"{result.exercise.name} task {each.task.number}"
        for result in results
        for each in result.tasks
        if each.task.number in result.exercise.checklist.get(item, []) and not each.passed
    ]
    here = {result.exercise.name for result in results}
    to_come = [name for name in showing if name not in here]
    reasons = []
    if to_do:
        reasons.append(f"to do: {', '.join(to_do)}")
    if to_come:
        reasons.append(f"not handed out yet: {', '.join(to_come)}")
    return "; ".join(reasons)


def _next_step(course: Course, results: list[Result]) -> str:
    passed = [result.exercise for result in results if result.passed]
    for exercise in in_turn(course):
        if exercise not in passed:
            optional = " (optional)" if exercise.part > 1 else ""
            readme = Path("exercises", exercise.name, "README.md")
            return f"Next{optional}: read {readme}, then {launcher()} check {exercise.short_name}"
    return ALL_DONE


def _core_passes(root: Path) -> bool:
    """Run the demo and the 24 tests, away from any scratch files of the learner's."""
    try:
        with tempfile.TemporaryDirectory() as copy:
            for name in ["scheduler.py", "test_scheduler.py"]:
                command = [sys.executable, "-BS", shutil.copy(root / name, copy)]
                subprocess.run(command, input=b"", capture_output=True, timeout=60, check=True)
    except (subprocess.SubprocessError, OSError):
        return False
    return True

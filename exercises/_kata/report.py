"""Results as text for a person. Nothing here prints."""

import os
import re
import sys
from pathlib import Path

from exercises._kata.course import CHECKLIST, Exercise
from exercises._kata.results import Result, Status, TaskResult


def launcher() -> str:
    """The command that the reader typed, as far as it can be told."""
    if sys.modules["__main__"].__package__:
        return "py -3 -B -m exercises" if os.name == "nt" else "python3 -B -m exercises"
    return r".\run_tests.ps1" if os.name == "nt" else "./run_tests.sh"


def harmless(text: str) -> str:
    """Show control characters as escapes, so that a learner's text cannot steer a terminal."""
    text = text.replace("\r\n", "\n")
    unsafe = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]"
    return re.sub(unsafe, lambda found: ascii(found[0])[1:-1], text)


def scores(result: Result, colour: bool = False) -> str:
    lines = [f"{result.exercise.name}: {result.score} of {result.max_score} points"]
    for each in result.tasks:
        status = f"{each.status:<11}"
        if colour:
            status = f"\x1b[{32 if each.passed else 31}m{status}\x1b[0m"
        task = each.task
        lines.append(f"  {status} {each.score}/{task.points}  {task.number}. {task.title}")
    return "\n".join(lines)


def explanation(failure: TaskResult) -> str:
    printed = f"\nYour code printed:\n{failure.output.rstrip()}" if failure.output else ""
    return harmless(failure.message + printed)


def check(result: Result, colour: bool) -> str:
    """The scores, then the first failure and what to do about it."""
    failure = result.first_failure
    if failure is None:
        return scores(result, colour)
    exercise = result.exercise
    folder = Path("exercises", exercise.name)
    if failure.status is Status.MISSING:
        advice = "The guide, exercises/README.md, says how to get a starter back."
    else:
        advice = f"Read {folder / 'README.md'}. Stuck? {launcher()} hint {exercise.short_name}"
    return "\n\n".join(
        [scores(result, colour), f"Task {failure.task.number}: {explanation(failure)}", advice]
    )


def next_step(exercise: Exercise | None) -> str:
    if exercise is None:
        return "Every exercise passes. Well done."
    optional = " (optional)" if exercise.part > 1 else ""
    readme = Path("exercises", exercise.name, "README.md")
    return f"Next{optional}: read {readme}, then {launcher()} check {exercise.short_name}"


def progress(results: list[Result], core_passes: bool, is_handout: bool) -> str:
    lines = []
    for part in sorted({result.exercise.part for result in results}):
        lines.append(f"Part {part} ({'required' if part == 1 else 'optional'})")
        for result in results:
            if result.exercise.part == part:
                line = f"  {result.exercise.name:<20}{result.score:>3} / {result.max_score}"
                lines.append(line + ("  done" if result.passed else ""))
    score, most = sum(r.score for r in results), sum(r.max_score for r in results)
    lines += [f"Total: {score} of {most} points", "", "Acceptance checklist"]

    for item, title in CHECKLIST.items():
        if item == 1:
            lacking = "" if core_passes else "to do: python -B -m unittest discover -v"
        else:
            lacking = _lacking(item, results)
        lines.append(f"  [{' ' if lacking else 'x'}] {item}. {title}")
        if lacking:
            lines.append(f"         {lacking}")
    unfinished = next((result.exercise for result in results if not result.passed), None)
    lines += [
        "A tick means that tests show it. No test reads your answers to the written prompts:",
        "your teacher has the model answers."
        if is_handout
        else "compare those with the model answers yourself.",
        "",
        next_step(unfinished) if core_passes else "Next: mend scheduler.py, or get it back.",
    ]
    return "\n".join(lines)


def _lacking(item: int, results: list[Result]) -> str:
    """Why a checklist item is not ticked, or nothing if it is."""
    showing = [result for result in results if item in result.exercise.checklist]
    if not showing:
        return "no exercise in this copy shows it"
    to_do = [
        f"{result.exercise.name} task {each.task.number}"
        for result in showing
        for each in result.tasks
        if each.task.number in result.exercise.checklist[item] and not each.passed
    ]
    return f"to do: {', '.join(to_do)}" if to_do else ""

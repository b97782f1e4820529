"""Wording that several commands share, and the one way to print it."""

import errno
import os
import re
import shlex
import sys
from collections.abc import Sequence

from exercises._kata.results import Result, Status, TaskResult

# The reader of a pipe has left (EINVAL on Windows), or the terminal was closed.
NOBODY_READS = (errno.EPIPE, errno.EINVAL, errno.EIO)


def say(text: str) -> bool:
    """Print at once. If nobody reads any more, return False, so that the work can go on."""
    try:
        print(text, flush=True)
    except OSError as error:
        if error.errno not in NOBODY_READS:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True


def launcher() -> str:
    """The command that the reader typed, as far as it can be told."""
    if sys.modules["__main__"].__package__:
        return "py -3 -B -m exercises" if os.name == "nt" else "python3 -B -m exercises"
    return r".\run_tests.ps1" if os.name == "nt" else "./run_tests.sh"


def undo_core() -> str:
    return f"To undo your changes, run: {launcher()} reset scheduler"


def harmless(text: str) -> str:
    """Show control characters as escapes, so that a learner's text cannot steer a terminal."""
    text = text.replace("\r\n", "\n")
    unsafe = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]"
    return re.sub(unsafe, lambda found: ascii(found[0])[1:-1], text)


def some(names: Sequence[str], limit: int = 5) -> str:
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted_for_shell(word: str) -> str:
    """One word of a command to paste, into sh or into PowerShell."""
    if os.name != "nt":
        return shlex.quote(word)
    is_plain = re.fullmatch(r"[\w./\\:=+-]+", word)
    return word if is_plain else "'" + re.sub("(['\u2018\u2019])", r"\1\1", word) + "'"


def scores(result: Result, colour: bool = False) -> str:
    only = "" if result.is_whole else ", one task only"
    lines = [f"{result.exercise.name}{only}: {result.score} of {result.max_score} points"]
    if any(each.status is Status.NOT_RUN for each in result.tasks):
        lines[0] += " so far. The tasks after the one that was stopped were not run."
    failing = [each.task.number for each in result.tasks if not each.passed]
    for each in result.tasks:
        status = f"{each.status:<11}"
        if colour:
            status = f"\x1b[{32 if each.passed else 31}m{status}\x1b[0m"
        task = each.task
        lines.append(f"  {status} {each.score}/{task.points}  {task.number}. {task.title}")
        if not each.passed and (needed := [n for n in task.needs if n in failing]):
            lines[-1] += f" (builds on task {needed[0]}, which does not pass yet)"
    return "\n".join(lines)


def explanation(failure: TaskResult) -> str:
    printed = f"\nYour code printed:\n{failure.output.rstrip()}" if failure.output else ""
    return harmless(failure.message + printed)

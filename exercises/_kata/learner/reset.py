"""`reset`: bring back a starter or scheduler.py, and keep the files that it replaces."""

import time
from pathlib import Path

from exercises._kata.course import ORIGINAL_CORE, Course, UsageError
from exercises._kata.learner.backups import back_up, checked_folder
from exercises._kata.source import fingerprint
from exercises._kata.text import say


def reset(course: Course, name: str) -> int:
    if name.removesuffix(".py") == "scheduler":
        original = (course.root / ORIGINAL_CORE).read_bytes()
        _restore(course, "scheduler", {course.root / "scheduler.py": original})
        return 0
    exercise = course.find(name)
    starters = {}
    for file in exercise.answer_files:
        starter = exercise.starter(file)
        if starter is None:
            raise UsageError(
                f"this copy has no starter for {file}; take it from the zip that you were given"
            )
        starters[exercise.folder / file] = starter
    _restore(course, exercise.name, starters)
    if (checked := checked_folder(exercise)).is_dir():  # this starter is no accident to warn of
        checked.rename(checked.with_name(f"checked-{time.time_ns()}"))
    return 0


def _restore(course: Course, name: str, originals: dict[Path, bytes]) -> None:
    mine = {path: path.read_bytes() for path in originals if path.is_file()}
    # Every backup is written before any file is replaced.
    if any(fingerprint(mine[path]) != fingerprint(originals[path]) for path in mine):
        backup = back_up(course.root / ".backups" / name, {p.name: mine[p] for p in mine})
        say(f"Your version is kept in {backup.relative_to(course.root)}. It is never graded.")
    for path, original in originals.items():
        path.write_bytes(original)
        say(f"{path.relative_to(course.root)} is as you got it again.")

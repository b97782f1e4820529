"""`reset`: bring back an exercise's starter, and keep the answer that it replaces."""

import itertools
from pathlib import Path

from exercises._kata.course import Course, UsageError, fingerprint
from exercises._kata.text import say


def reset(course: Course, name: str) -> int:
    exercise = course.find(name)
    starters = {}
    for file in exercise.answer_files:
        starter = exercise.starter(file)
        if starter is None:
            raise UsageError(
                f"this copy has no starter for {file}; take it from the zip that you were given"
            )
        starters[file] = starter

    answer = exercise.read_answer(exercise.folder)
    # Every backup is written before any answer is replaced.
    if any(fingerprint(answer[file]) != fingerprint(starters[file]) for file in answer):
        backup = _new_folder(course.root / ".backups" / exercise.name)
        for file, content in answer.items():
            (backup / file).write_bytes(content)
        say(f"Your answer is kept in {backup.relative_to(course.root)}. It is never graded.")
    for file, starter in starters.items():
        (exercise.folder / file).write_bytes(starter)
        say(f"{Path('exercises', exercise.name, file)} is the starter again.")
    return 0


def _new_folder(parent: Path) -> Path:
    """The first free one of 1, 2, 3..., so that no backup replaces another."""
    folders = (parent / str(number) for number in itertools.count(1))
    folder = next(folder for folder in folders if not folder.exists())
    folder.mkdir(parents=True)
    return folder

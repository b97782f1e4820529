"""Keep a copy of every answer that is checked, so that unzipping a handout cannot cost one."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from exercises._kata.course import Course, Exercise
from exercises._kata.running.scratch import numbered_folder
from exercises._kata.text import harmless


def checked_folder(exercise: Exercise) -> Path:
    return exercise.root / ".backups" / exercise.name / "checked"


def back_up(parent: Path, files: Mapping[str, bytes]) -> Path:
    folder = numbered_folder(parent)
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def keep_answers(course: Course) -> str:
    """Copy each changed answer. Return a line for each one that has become its starter again."""
    lines = []
    for exercise in course.exercises:
        with contextlib.suppress(OSError):  # the copy may be read-only
            parent, files = checked_folder(exercise), exercise.read_answer(exercise.folder)
            latest = parent / str(int(numbered_folder(parent).name) - 1)
            kept = exercise.read_answer(latest)
            if files != kept and exercise.is_begun():
                back_up(parent, files)
            elif files != kept and kept:
                lines.append(
                    f"{exercise.name} has its starter again. Was a handout unzipped over it? Your "
                    f"last answer is in {latest.relative_to(course.root)}: copy it back from there."
                )
    return harmless("\n".join(lines))

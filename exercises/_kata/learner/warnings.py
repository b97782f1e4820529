"""Accidents in the learner's copy that no test would name."""

from collections.abc import Iterator

from exercises._kata.course import Course, Exercise
from exercises._kata.text import harmless, undo_core

RESTORE_TESTS = (
    "Take that file from your handout or from git again. Put your own tests in a new file."
)


def changed_files(course: Course, exercises: list[Exercise]) -> str:
    """A warning to end a report with, or nothing."""
    changed = [(name, RESTORE_TESTS) for each in exercises for name in each.edited_tests()]
    changed += [("scheduler.py", undo_core())] if course.core_is_changed else []
    return "\n".join(
        f"\nWarning: you have changed {name}. Grading ignores the change and uses the "
        f"original, so your mark may differ from this score.\n{undo}"
        for name, undo in changed
    )


def misnamed_answers(exercise: Exercise) -> Iterator[str]:
    """Files such as fifo.py.txt, where fifo.py itself is missing or untouched."""
    present = exercise.read_answer(exercise.folder)
    for name in exercise.answer_files:
        if name in present and not exercise.is_untouched(name, present[name]):
            continue
        stem = name.partition(".")[0].casefold()
        for path in sorted(exercise.folder.iterdir()):
            if path.name.casefold().startswith(stem) and path.name not in exercise.answer_files:
                yield harmless(
                    f"Is your answer in {path.name}? Only {name} is read, so save it under that "
                    "name. (Windows may hide a file's ending: show file name extensions.)"
                )

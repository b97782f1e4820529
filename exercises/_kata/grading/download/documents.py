"""Find the files in which a student may have put written answers that grading cannot read."""

import contextlib
from pathlib import PurePosixPath

from exercises._kata.course import Exercise
from exercises._kata.grading.download.files import ZIP_SIZE, with_zips_opened
from exercises._kata.grading.platforms.base import Submission
from exercises._kata.grading.records import UNREADABLE, usual_name
from exercises._kata.grading.written import FILE, has_own_words

MOST_DOCUMENTS = 10
# A copy of the course brings these.
THE_COURSES = ["readme.md", "hints.md", "lesson*.md", "demo.md", "authoring.md", "changelog.md"]
THE_COURSES += ["*.toml", "*.json", "run_tests.*", "trace.png"]


def documents(sent: list[Submission], exercise: Exercise) -> dict[str, bytes]:
    """The content of each, by its path. It is empty if the file cannot be read."""
    found: dict[str, bytes] = {}
    for submission in reversed(sent):
        entries = [each for each in with_zips_opened(submission.files)[0] if not each.is_folder]
        has_course = any(each.parts[-1] == "exercise.toml" for each in entries)
        for entry in entries:
            name = PurePosixPath(usual_name(entry.parts[-1]))
            is_ours = has_course and (
                "solutions" in entry.parts or any(map(name.match, THE_COURSES))
            )
            if is_ours or name.name == "receipt.txt" or len(found) == MOST_DOCUMENTS:
                continue
            content = b""
            with contextlib.suppress(*UNREADABLE):
                content = entry.read(ZIP_SIZE)
            if name.suffix != ".py" or (
                name.stem.find(FILE[:-3]) >= 0
                and not name.match("test_*")
                and has_own_words(content, exercise.starter(FILE) or b"")
            ):
                found[entry.path] = content
    return found

"""Keep the links of the guide's route when one handout is unzipped over another."""

import contextlib
import re

from exercises._kata.course import Course


def link_route(course: Course) -> None:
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

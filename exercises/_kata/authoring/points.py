"""A README promises points, and the tests give them. `verify` and `handout` compare the two."""

import re
from collections.abc import Iterator

from exercises._kata.course import Exercise

TASK_HEADING = re.compile(r"^### (\d+)\. .*\((\S+) points?\)", re.M)


def wrong_points(exercise: Exercise) -> Iterator[str]:
    readme = (exercise.folder / "README.md").read_text(encoding="utf-8-sig")
    promised = {int(number): points for number, points in TASK_HEADING.findall(readme)}
    if not promised:
        return  # this README says nothing about points
    given = {task.number: str(task.points) for task in exercise.tasks}
    for number in sorted(promised.keys() | given.keys()):
        if promised.get(number) != given.get(number):
            yield (
                f"task {number} has {promised.get(number, 'no')} points in README.md, "
                f"but {given.get(number, 'none')} in the tests"
            )

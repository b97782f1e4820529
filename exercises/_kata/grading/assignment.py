"""What one assignment is: its exercises, its seed, and how its points become marks."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from exercises._kata.course import Course, Exercise, UsageError, read_toml
from exercises._kata.grading.platforms import PLATFORMS
from exercises._kata.grading.written import FILE

MOST_WEIGHT = 1000


@dataclass(frozen=True)
class Assignment:
    exercises: list[Exercise]
    seed: int = 0
    layout: str | None = None
    roster: Path | None = None
    column: str | None = None
    adjustments: list[Path] = field(default_factory=list)
    late_penalty: Decimal = Decimal(0)  # in percent
    weights: dict[str, Decimal] = field(default_factory=dict)  # by the exercise's full name
    written_points: Decimal = Decimal(0)  # the most that the written answers can earn
    file: Path | None = None

    def weight(self, exercise: Exercise) -> Decimal:
        return self.weights.get(exercise.name, Decimal(1))

    @property
    def essay_exercise(self) -> Exercise | None:
        """The one that has written answers, if it is assigned."""
        return next((each for each in self.exercises if FILE in each.answer_files), None)

    @property
    def has_final_mark(self) -> bool:
        """False if the tests' points are all there is."""
        return bool(self.file or self.adjustments)


def assignment_of(course: Course, flags: dict[str, Any]) -> Assignment:
    """What the assignment's file says, if the flags name one. A flag wins over it."""
    file = flags["assignment"]
    assignment = read_assignment(file, course) if file else Assignment([])
    if flags["only"]:
        exercises = course.select(flags["only"])
    elif flags["all"]:
        exercises = [each for each in course.exercises if not each.is_warm_up]
    else:
        exercises = assignment.exercises or [each for each in course.exercises if each.part == 1]
    if not exercises:
        raise UsageError("this copy has nothing from Part 1; give --only or --all")
    names = ["seed", "layout", "roster", "column", "adjustments"]
    given = {name: flags[name] for name in names if flags.get(name) is not None}
    assignment = replace(assignment, exercises=exercises, **given)
    if assignment.written_points and not assignment.essay_exercise:
        raise UsageError(
            f"{file}: written_points is set, but none of these exercises has written answers: "
            f"{', '.join(each.name for each in exercises)}. Remove the key, or add the checklist"
        )
    files = {path.resolve(): path for path in assignment.adjustments}  # each only once
    return replace(assignment, adjustments=list(files.values()))


def read_assignment(file: Path, course: Course) -> Assignment:
    """If the file names no exercises, the list is empty."""
    settings = read_toml(file)
    values: dict[str, Any] = {"exercises": []}
    for name, value in settings.items():
        try:
            values[name] = _checked(name, value, file, course)
        except UsageError as error:
            raise UsageError(f"{file}: {name}: {error}") from None
    assignment = Assignment(**values, file=file)
    for name in assignment.weights if assignment.exercises else []:
        if course.find(name) not in assignment.exercises:
            raise UsageError(f"{file}: weights: {name} is not one of `exercises`")
    return assignment


def _checked(name: str, value: object, file: Path, course: Course) -> object:
    match name:
        case "exercises":
            if isinstance(value, list) and value and all(type(v) in (str, int) for v in value):
                return course.select([str(each) for each in value])
            wanted = 'a list of names, such as ["fifo", "snapshots"]'
        case "seed":
            if type(value) is int:
                return value
            wanted = "a whole number"
        case "layout":
            if isinstance(value, str) and value in PLATFORMS:
                return value
            wanted = f"one of {', '.join(PLATFORMS)}"
        case "adjustments":
            paths = value if isinstance(value, list) else [value]
            return [_checked("roster", path, file, course) for path in paths]
        case "roster" | "column":
            if isinstance(value, str) and value.strip() and value.isprintable():
                return value if name == "column" else file.parent / value
            wanted = "text in quotes; in a path, write / and not \\"
        case "late_penalty":
            return _number(value, most=100)
        case "written_points":
            return _number(value, most=MOST_WEIGHT)
        case "weights":
            if isinstance(value, dict):
                return _weights(value, course)
            wanted = "a table: a line [weights], then lines such as fifo = 2"
        case _:
            known = ", ".join(key for key in Assignment.__dataclass_fields__ if key != "file")
            raise UsageError(f"no such key; the keys are {known}")
    raise UsageError(f"{value!r} must be {wanted}")


def _weights(table: dict[str, object], course: Course) -> dict[str, Decimal]:
    weights = {}
    for name, value in table.items():
        if name in Assignment.__dataclass_fields__:
            raise UsageError(f"move {name} above the line [weights]")
        exercise = course.find(name)
        if exercise.name in weights:
            raise UsageError(f"{exercise.name} has two weights")
        try:
            weights[exercise.name] = _number(value, most=MOST_WEIGHT)
        except UsageError as error:
            raise UsageError(f"{name}: {error}") from None
    return weights


def _number(value: object, most: int) -> Decimal:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= most:
        raise UsageError(f"{value!r} must be a number from 0 to {most}")
    return Decimal(str(value))

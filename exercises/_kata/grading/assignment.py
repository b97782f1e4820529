"""What one assignment is: its exercises, its seed, and how its points become marks."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from exercises._kata.course import Course, Exercise, TaskSpec, UsageError, read_toml
from exercises._kata.grading.csv_files import found_in
from exercises._kata.grading.notes import WORDING
from exercises._kata.grading.platforms import PLATFORMS
from exercises._kata.grading.written import FILE

MOST_WEIGHT = 1000
RULINGS: dict[str, str] = WORDING["rulings"]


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
    tasks: dict[str, str] = field(default_factory=dict)  # "drop" or "award", by the task's name
    file: Path | None = None

    def weight(self, exercise: Exercise) -> Decimal:
        return self.weights.get(exercise.name, Decimal(1))

    def ruling(self, exercise: Exercise, task: TaskSpec) -> str:
        return self.tasks.get(task_name(exercise, task), "")

    def maximum(self, exercise: Exercise) -> int:
        return sum(task.points for task in exercise.tasks if self.ruling(exercise, task) != "drop")

    @property
    def final_max(self) -> Decimal:
        weighted = [self.weight(each) * self.maximum(each) for each in self.exercises]
        return sum(weighted, self.written_points)

    @property
    def essay_exercise(self) -> Exercise | None:
        """The one that has written answers, if it is assigned."""
        return next((each for each in self.exercises if FILE in each.answer_files), None)

    @property
    def has_final_mark(self) -> bool:
        """False if the tests' points are all there is."""
        return bool(self.file or self.adjustments)


def task_name(exercise: Exercise, task: TaskSpec) -> str:
    return f"{exercise.short_name}.{task.number}"


def find_task(name: str, exercises: list[Exercise]) -> tuple[Exercise, TaskSpec]:
    """Accept fifo.3, 04_fifo.3 or 4.3, which a spreadsheet may have made 4,3."""
    first, _, number = name.casefold().replace(",", ".").partition(".")
    for exercise in exercises:
        if first.strip() in exercise.names:
            for task in exercise.tasks:
                if number.strip() == str(task.number):
                    return exercise, task
            names = ", ".join(task_name(exercise, task) for task in exercise.tasks)
            raise UsageError(f"there is no task {name!r}; {exercise.name} has {names}")
    names = ", ".join(exercise.short_name for exercise in exercises)
    raise UsageError(
        f"there is no task {name!r}; write an exercise and a number, such as "
        f"{task_name(exercises[0], exercises[0].tasks[0])}. The exercises are {names}"
    )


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
        with found_in(f"{file}: {name}"):
            values[name] = _checked(name, value, file, course)
    assignment = Assignment(**values, file=file)
    for name in assignment.weights if assignment.exercises else []:
        if course.find(name) not in assignment.exercises:
            raise UsageError(f"{file}: weights: {name} is not one of `exercises`")
    with found_in(f"{file}: tasks"):
        tasks = _tasks(settings.get("tasks", {}), assignment.exercises or course.exercises)
    return replace(assignment, tasks=tasks)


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
        case "weights" | "tasks":
            if isinstance(value, dict):
                for key in value.keys() & Assignment.__dataclass_fields__:
                    raise UsageError(f"move {key} above the line [{name}]")
                return _weights(value, course) if name == "weights" else {}
            wanted = f"a table, under a line [{name}]"
        case _:
            known = ", ".join(key for key in Assignment.__dataclass_fields__ if key != "file")
            raise UsageError(f"no such key; the keys are {known}")
    raise UsageError(f"{value!r} must be {wanted}")


def _weights(table: dict[str, object], course: Course) -> dict[str, Decimal]:
    weights = {}
    for name, value in table.items():
        exercise = course.find(name)
        if exercise.name in weights:
            raise UsageError(f"{exercise.name} has two weights")
        with found_in(name):
            weights[exercise.name] = _number(value, most=MOST_WEIGHT)
    return weights


def _tasks(table: dict[str, Any], exercises: list[Exercise]) -> dict[str, str]:
    rulings: dict[str, str] = {}
    for key, value in table.items():
        # Without its quotes, TOML reads fifo.1 as a table inside the table.
        inner = value if isinstance(value, dict) else {"": value}
        for number, ruling in inner.items():
            name = task_name(*find_task(f"{key}.{number}".rstrip("."), exercises))
            if ruling not in list(RULINGS) or rulings.setdefault(name, ruling) != ruling:
                raise UsageError(f'{name} must be either "drop" or "award", not {ruling!r}')
    return rulings


def _number(value: object, most: int) -> Decimal:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= most:
        raise UsageError(f"{value!r} must be a number from 0 to {most}")
    return Decimal(str(value))

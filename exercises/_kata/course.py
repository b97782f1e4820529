"""What exists: the exercises in a checkout and their tasks. Nothing here runs an answer."""

import ast
import json
import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from exercises._kata.source import fingerprint, same_code

DEFAULT_SECONDS = 3
ANSWER_SIZE = 2**20  # bytes; `grade` does not read a larger file, so `pack` refuses one
ORIGINAL_CORE = "exercises/_kata/scheduler.txt"  # to tell a learner's change, and to undo it
HANDOUT_RECORD = "exercises/handout.toml"  # what a handout knows about the whole course


class UsageError(Exception):
    """The command cannot be carried out. Shown as one line, with exit status 2."""


@dataclass(frozen=True)
class TaskSpec:
    """A numbered part of an exercise. Users read "task"; it is not the scheduler's `Task`."""

    number: int
    title: str
    points: int
    seconds: float
    module: str
    class_name: str
    concurrent: bool = False  # it runs threads or an event loop
    needs: tuple[int, ...] = ()  # the earlier tasks that it builds on


@dataclass(frozen=True)
class Exercise:
    root: Path
    name: str  # the folder's name, such as 04_fifo

    @property
    def folder(self) -> Path:
        return self.root / "exercises" / self.name

    @property
    def solution(self) -> Path:
        return self.root / "solutions" / self.name

    @property
    def has_solution(self) -> bool:
        return all((self.solution / name).is_file() for name in self.answer_files)

    @property
    def lessons(self) -> list[Path]:
        """Its lesson.md and each lesson_TOPIC.md, in the order in which its README links them."""
        paths = sorted([*self.folder.glob("lesson.md"), *self.folder.glob("lesson_*.md")])
        readme = (self.folder / "README.md").read_text(encoding="utf-8-sig") if paths[1:] else ""
        return sorted(paths, key=lambda path: readme.find(f"]({path.name}"))

    @property
    def short_name(self) -> str:
        return self.name.partition("_")[2]

    @property
    def names(self) -> set[str]:
        """All that a user may call it: 04, 4, fifo and 04_fifo."""
        number = self.name.partition("_")[0]
        return {number, number.lstrip("0") or "0", self.short_name, self.name}

    @property
    def part(self) -> int:
        return int(self._settings["part"])

    @property
    def is_warm_up(self) -> bool:
        """A warm-up is handed out with the exercise after it, and counts only where it is named."""
        return self.part == 0

    @property
    def answer_files(self) -> list[str]:
        return list(self._settings["answers"])

    @property
    def checklist(self) -> dict[int, list[int]]:
        """For each checklist item that this exercise shows, the tasks that show it."""
        return {int(item): tasks for item, tasks in self._settings.get("checklist", {}).items()}

    @property
    def advice(self) -> dict[str, Any]:
        """The `functions` whose growth is counted once they pass, and the `lesson` to read."""
        advice: dict[str, Any] = self._settings.get("advice", {})
        if advice and not {"functions", "lesson"} <= set(advice):
            raise UsageError(f"{self.name}/exercise.toml: [advice] needs `functions` and `lesson`")
        return advice

    @cached_property
    def sources(self) -> dict[str, bytes]:
        """All that judges an answer, by path from the root: the core, tests and given files.

        It is read once, so that a result is never stored under the key of other files.
        """
        paths = [self.root / "scheduler.py", *filter(Path.is_file, self.folder.glob("given_*"))]
        paths += self.folder.glob("checks/*.py")
        if not paths[0].is_file():
            raise UsageError("scheduler.py is missing; `reset scheduler` brings it back")
        files = {path: path.read_bytes() for path in paths}
        for path in self.folder.glob("test_*.py"):
            content = path.read_bytes()
            if b"ExerciseTask" in content:  # the others are a learner's own tests
                files[path] = content
        return {path.relative_to(self.root).as_posix(): files[path] for path in sorted(files)}

    @cached_property
    def tasks(self) -> list[TaskSpec]:
        found = []
        for name, source in self.sources.items():
            if Path(name).name.startswith("test_"):
                found += _read_tasks(self.root / name, source)
        numbers = sorted(task.number for task in found)
        if not found or numbers != list(range(1, len(found) + 1)):
            raise UsageError(
                f"{self.name}: its test_*.py files must number their tasks 1, 2, 3..., "
                f"but have {numbers}. Was a test file deleted or copied?"
            )
        return sorted(found, key=lambda task: task.number)

    def task(self, number: int) -> TaskSpec:
        if not 1 <= number <= len(self.tasks):
            raise UsageError(f"{self.name} has tasks 1 to {len(self.tasks)}, and no task {number}")
        return self.tasks[number - 1]

    def hints(self, task_number: int) -> list[str]:
        """The numbered items under the task's heading in hints.md."""
        text = (self.folder / "hints.md").read_text(encoding="utf-8-sig")
        section = re.search(rf"^## Task {task_number}\b.*?(?=^## |\Z)", text, re.M | re.S)
        items = re.split(r"^\d\. ", section[0], flags=re.M)[1:] if section else []
        return [" ".join(item.split()) for item in items]

    def read_answer(self, folder: Path) -> dict[str, bytes]:
        """The answer files that the folder has. Bytes, because Python decodes its own source."""
        paths = [folder / name for name in self.answer_files]
        return {path.name: path.read_bytes() for path in paths if path.is_file()}

    def is_untouched(self, name: str, source: bytes) -> bool:
        """Whether a file is still the starter called `name`, apart from comments and layout.

        If this copy has no starter to compare it with, the file counts as work.
        """
        starter = self.starter(name)
        return starter is not None and same_code(source, starter)

    def is_begun(self) -> bool:
        """Whether any answer file in its folder holds work."""
        return not all(self.is_untouched(*file) for file in self.read_answer(self.folder).items())

    def unrecorded_starters(self) -> list[str]:
        """The answer files whose text is not the one that `record_starters` last saved."""
        record = self.solution / "starters.toml"
        recorded = read_toml(record) if record.is_file() else {}
        files = self.read_answer(self.folder)
        return [n for n in self.answer_files if fingerprint(files.get(n, b"")) != recorded.get(n)]

    def starter_copy(self, name: str) -> Path:
        """Where the starter is kept. It is no .py file, so that no tool takes it for an answer."""
        return self.folder / ".starter" / Path(name).with_suffix(".txt")

    def starter(self, name: str) -> bytes | None:
        """The untouched starter, if this copy of the course has it."""
        if self.starter_copy(name).is_file():
            return self.starter_copy(name).read_bytes()
        return None if name in self.unrecorded_starters() else (self.folder / name).read_bytes()

    @property
    def tests_record(self) -> Path:
        return self.folder / ".starter" / "tests.sha256"

    def tests_fingerprints(self) -> bytes:
        tests = {name: text for name, text in self.sources.items() if name != "scheduler.py"}
        return "".join(f"{fingerprint(tests[name])} {name}\n" for name in tests).encode("utf-8")

    def edited_tests(self) -> list[str]:
        """The paths of those that are not as they were recorded, or handed out."""
        recorded = self.tests_record.read_bytes() if self.tests_record.is_file() else b""
        lines = set(recorded.splitlines()) - set(self.tests_fingerprints().splitlines())
        return sorted(line.decode("utf-8").partition(" ")[2] for line in lines)

    def record_starters(self) -> None:
        self.tests_record.parent.mkdir(exist_ok=True)
        self.tests_record.write_bytes(self.tests_fingerprints())
        for name, content in self.read_answer(self.folder).items():
            self.starter_copy(name).write_bytes(content)
        lines = ["# Written by `verify --record`, so that `handout` can tell a touched starter."]
        lines += [f'"{n}" = "{fingerprint(c)}"' for n, c in self.read_answer(self.folder).items()]
        (self.solution / "starters.toml").write_text("\n".join(lines) + "\n", encoding="utf-8")

    @cached_property
    def _settings(self) -> dict[str, Any]:
        settings = read_toml(self.folder / "exercise.toml")
        if type(settings.get("part")) is not int or type(settings.get("answers")) is not list:
            raise UsageError(
                f"{self.name}/exercise.toml needs a number `part` and a list `answers`"
            )
        return settings


@dataclass(frozen=True)
class Course:
    root: Path

    @cached_property
    def exercises(self) -> list[Exercise]:
        settings = sorted((self.root / "exercises").glob("[0-9]*_*/exercise.toml"))
        exercises = [Exercise(self.root, path.parent.name) for path in settings]
        exercises.sort(key=lambda each: (each._settings.get("after", each.name), each.name))
        owners: dict[str, Exercise] = {}
        for exercise in exercises:
            for name in exercise.answer_files:
                first = owners.setdefault(name.casefold(), exercise)
                if first != exercise:
                    raise UsageError(
                        f"the exercises {first.name} and {exercise.name} both have the answer "
                        f"file {name}; if one is a copy, move it out of the folder exercises"
                    )
        return exercises

    @property
    def is_handout(self) -> bool:
        return not (self.root / "solutions").is_dir()

    @property
    def cache(self) -> Path:
        """Where the learner's commands remember results."""
        return self.root / ".kata" / "results.sqlite3"

    def exercises_showing(self, item: int) -> list[str]:
        """The names of the exercises that show a checklist item, handed out yet or not."""
        here = [exercise.name for exercise in self.exercises if item in exercise.checklist]
        recorded = self._handout_record.get("checklist", {}).get(str(item), [])
        return sorted({*here, *recorded})

    @property
    def required(self) -> list[str]:
        """The names of Part 1's exercises, handed out yet or not."""
        here = [exercise.name for exercise in self.exercises if exercise.part == 1]
        return sorted({*here, *self._handout_record.get("required", [])})

    @property
    def core_is_changed(self) -> bool:
        """Whether the code of scheduler.py differs from the course's own."""
        original = self.root / ORIGINAL_CORE
        core = self.root / "scheduler.py"
        return original.is_file() and not same_code(core.read_bytes(), original.read_bytes())

    def record_for_handout(self) -> str:
        """The text of a handout's HANDOUT_RECORD. It is the same whichever exercises go out."""
        lines = ["# Written by `handout`, for `check` and `progress`."]
        lines += [f"required = {json.dumps(self.required, ensure_ascii=False)}", "[checklist]"]
        for item in sorted({item for exercise in self.exercises for item in exercise.checklist}):
            lines.append(f"{item} = {json.dumps(self.exercises_showing(item), ensure_ascii=False)}")
        return "\n".join(lines) + "\n"

    def find(self, name: str) -> Exercise:
        """Accept 04, 4, fifo, 04_fifo or the folder's path."""
        wanted = {name.casefold(), Path(name).resolve().name.casefold()}
        for exercise in self.exercises:
            if wanted & exercise.names:
                return exercise
        names = ", ".join(exercise.name for exercise in self.exercises)
        raise UsageError(f"no exercise is called {name!r}; give the number or name of one: {names}")

    def select(self, names: list[str]) -> list[Exercise]:
        """The named exercises, each once, in course order."""
        found = {self.find(name) for name in names}
        return [exercise for exercise in self.exercises if exercise in found]

    @cached_property
    def _handout_record(self) -> dict[str, Any]:
        path = self.root / HANDOUT_RECORD
        return read_toml(path) if self.is_handout and path.is_file() else {}


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None


def _read_tasks(path: Path, source: bytes) -> list[TaskSpec]:
    # Read, not imported: importing a test file would import the answer as well.
    try:
        classes = [node for node in ast.parse(source, path).body if isinstance(node, ast.ClassDef)]
        return [_task(path.stem, node) for node in classes if re.match(r"Task\d", node.name)]
    except (SyntaxError, ValueError) as error:
        advice = "Undo your change to it, or take it from your handout or from git again"
        raise UsageError(f"cannot read the tasks in {path}: {error}. {advice}") from None


def _task(module: str, node: ast.ClassDef) -> TaskSpec:
    written = {}  # the expression that the class gives each name
    for statement in node.body:
        match statement:
            case ast.Assign([ast.Name(name)], expression):
                written[name] = expression
    values = {name: each.value for name, each in written.items() if isinstance(each, ast.Constant)}
    title, points = values.get("title"), values.get("points")
    seconds = values.get("seconds", DEFAULT_SECONDS)
    if not isinstance(title, str) or "points" not in written:
        raise ValueError(f"{node.name} needs a literal `title` and `points`")
    # Not isinstance, which takes True for an int. And -1 is no constant, but a minus and a 1.
    if type(points) is not int:
        raise ValueError(
            f"{node.name} has `points = {ast.unparse(written['points'])}`, but points must be a "
            "whole number, 0 or more, as in `points = 2`"
        )
    if not isinstance(seconds, int | float):
        raise ValueError(f"{node.name} has `seconds = {seconds!r}`, but seconds must be a number")
    number = int(re.findall(r"\d+", node.name)[0])
    concurrent = bool(values.get("concurrent"))
    needs = tuple(map(int, re.findall(r"\d+", ast.unparse(written.get("needs", ast.Pass())))))
    return TaskSpec(number, title, points, seconds, module, node.name, concurrent, needs)

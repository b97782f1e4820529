"""Fail if the top level has changed, or if a file imports what it should not."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOP_LEVEL = {"README.md", "scheduler.py", "test_scheduler.py", "exercises", "solutions"}
TOP_LEVEL |= {"run_tests.ps1", "run_tests.sh"}
KATA = ROOT / "exercises/_kata"
FOR_TESTS = {"graphs", "testing"}
PLAIN = {"course", "results", "source", "text", "zips"} | FOR_TESTS
# For each room of the runner, the other rooms that it may import.
MAY_USE = {
    "graphs": FOR_TESTS,
    "testing": FOR_TESTS,
    "course": {"source"},
    "zips": PLAIN,
    "results": PLAIN,
    "text": PLAIN,
    "demos": PLAIN,
    "running": PLAIN,
    "learner": PLAIN | {"running"},
    "grading": PLAIN | {"running"},
    "authoring": PLAIN | {"running", "grading"},
}


def imported(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            yield from (f"{module}.{alias.name}" for alias in node.names)


def wrong_directions() -> Iterator[str]:
    for path in KATA.rglob("*.py"):
        room = path.relative_to(KATA).parts[0].removesuffix(".py")
        if room in ("cli", "tests"):  # these two may use everything
            continue
        for name in imported(path):
            match name.split("."):
                case ["exercises", "_kata", used, *_] if used not in {room, *MAY_USE.get(room, [])}:
                    yield f"{path.relative_to(ROOT)}: {room} must not use {used}"


def problems() -> Iterator[str]:
    visible = {path.name for path in ROOT.glob("[!.]*")} - {"__pycache__"}
    for name in sorted(visible ^ TOP_LEVEL):
        yield f"{name}: the top level must be exactly {sorted(TOP_LEVEL)}"
    for path in [*ROOT.glob("*.py"), *ROOT.glob("[!.]*/**/*.py")]:
        own = {"scheduler", "exercises"} | {file.stem for file in path.parent.glob("*.py")}
        packages = {name.partition(".")[0] for name in imported(path)}
        for name in sorted(packages - own - sys.stdlib_module_names):
            yield f"{path.relative_to(ROOT)}: {name} is not in the standard library"
    original = (KATA / "scheduler.txt").read_bytes()
    if original.splitlines() != (ROOT / "scheduler.py").read_bytes().splitlines():
        yield "exercises/_kata/scheduler.txt must be a copy of scheduler.py"
    modules = [path.stem for path in ROOT.glob("exercises/[0-9]*/*.py")]
    for name in sorted(set(modules)):
        # A demo.py is only ever run, never imported, so several cannot be mixed up.
        is_repeated = modules.count(name) > 1 and name != "demo"
        if is_repeated or name in sys.stdlib_module_names:
            yield f"{name}.py: another exercise, or the standard library, has that name"


if __name__ == "__main__":
    sys.exit("\n".join([*problems(), *wrong_directions()]) or None)

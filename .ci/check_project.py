"""Fail if the top level has changed, or if a file imports what it should not."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOP_LEVEL = {"README.md", "scheduler.py", "test_scheduler.py", "exercises", "solutions"}
TOP_LEVEL |= {"run_tests.ps1", "run_tests.sh"}
sys.path.insert(0, str(ROOT))

from exercises._kata.package import IN_THE_CHILD, PLACE, runner_files  # noqa: E402

PLAIN = ["course", "package", "results", "source", "text", "zips", "graphs", "testing"]
# For each part of the runner, the other parts that it may import.
MAY_USE = {
    "source": [],
    "package": [],
    "course": ["source"],
    "results": ["course"],
    "text": ["results"],
    "zips": ["course", "source"],
    "graphs": ["testing"],
    "testing": ["graphs", "results"],
    "demos": PLAIN,
    "running": PLAIN,
    "pages": PLAIN,
    "learner": [*PLAIN, "running", "pages"],
    "grading": [*PLAIN, "running"],
    "exam": [*PLAIN, "running", "pages", "grading"],
    "authoring": [*PLAIN, "running", "grading"],
}
# Each stage of grading may import only those before it.
STAGES = ["notes", "records", "names", "csv_files", "platforms", "written", "assignment"]
STAGES += ["last_run", "adjustments", "download", "roster", "marks", "review", "output", "report"]
STAGES += ["self_check", "grade", "autograder"]


def imported(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            yield from (f"{module}.{alias.name}" for alias in node.names)


def wrong_directions() -> Iterator[str]:
    for file in runner_files():
        user = file.removeprefix(f"{PLACE}/").removesuffix(".py")
        if file.endswith(".py") and user != "cli":  # the command line may use everything
            for name in imported(ROOT / file):
                used = name.removeprefix("exercises._kata.").replace(".", "/")
                if name.startswith("exercises.") and not may_use(user, used):
                    yield f"{file} must not import {name}"


def may_use(user: str, used: str) -> bool:
    """Both are paths inside the runner, such as grading/roster/people."""
    if user.startswith(IN_THE_CHILD) and not used.startswith(IN_THE_CHILD):
        return user == "results" and used.startswith("course")  # only for its annotations
    match user.split("/"), used.split("/"):
        case ["grading", stage, *_], ["grading", other, *_]:
            return STAGES.index(other) <= STAGES.index(stage)
        case [part, *_], [other, *_]:
            return other == part or other in MAY_USE[part]
    return False


def problems() -> Iterator[str]:
    visible = {path.name for path in ROOT.glob("[!.]*")} - {"__pycache__"}
    for name in sorted(visible ^ TOP_LEVEL):
        yield f"{name}: the top level must be exactly {sorted(TOP_LEVEL)}"
    for path in [*ROOT.glob("*.py"), *ROOT.glob("[!.]*/**/*.py")]:
        folder = path.parents[1] if path.parent.name == "checks" else path.parent
        own = {"scheduler", "exercises", "checks"} | {file.stem for file in folder.glob("*.py")}
        packages = {name.partition(".")[0] for name in imported(path)}
        for name in sorted(packages - own - sys.stdlib_module_names):
            yield f"{path.relative_to(ROOT)}: {name} is not in the standard library"
    modules = [path.stem for path in ROOT.glob("exercises/[0-9]*/**/*.py")]
    for name in sorted(set(modules)):
        # A demo.py is only ever run, never imported, so several cannot be mixed up.
        # Each scheduler.py loads the one at the top.
        is_repeated = modules.count(name) > 1 and name not in ("demo", "scheduler")
        if is_repeated or name in sys.stdlib_module_names:
            yield f"{name}.py: another exercise, or the standard library, has that name"


if __name__ == "__main__":
    sys.exit("\n".join([*problems(), *wrong_directions()]) or None)

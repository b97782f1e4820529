"""Fail if the top level has changed, or if any file imports beyond the standard library."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOP_LEVEL = {"README.md", "scheduler.py", "test_scheduler.py", "exercises", "solutions"}
TOP_LEVEL |= {"run_tests.ps1", "run_tests.sh"}


def imported(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (node.module or ".").partition(".")[0]


def problems() -> Iterator[str]:
    visible = {path.name for path in ROOT.glob("[!.]*")} - {"__pycache__"}
    for name in sorted(visible ^ TOP_LEVEL):
        yield f"{name}: the top level must be exactly {sorted(TOP_LEVEL)}"
    for path in [*ROOT.glob("*.py"), *ROOT.glob("[!.]*/**/*.py")]:
        own = {"scheduler", "exercises"} | {file.stem for file in path.parent.glob("*.py")}
        for name in sorted(set(imported(path)) - own - sys.stdlib_module_names):
            yield f"{path.relative_to(ROOT)}: {name} is not in the standard library"
    modules = [path.stem for path in ROOT.glob("exercises/[0-9]*/*.py")]
    for name in sorted(set(modules)):
        if modules.count(name) > 1 or name in sys.stdlib_module_names:
            yield f"{name}.py: another exercise, or the standard library, has that name"


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or None)

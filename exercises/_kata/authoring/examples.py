"""Run the examples in a README: `pycon` blocks as doctests, `console` blocks as commands."""

import doctest
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

PROGRAMS = {"./run_tests.sh": ["-m", "exercises"], "python": [], "python3": []}
SECONDS = 120


def wrong_examples(readme: Path, root: Path, solution: Path | None = None) -> Iterator[str]:
    """Describe each example that does not give what it shows. `...` stands for any text."""
    text = readme.read_text(encoding="utf-8-sig")
    name = readme.relative_to(root).as_posix()
    search_path = [root, solution] if solution else [root]

    if blocks := _blocks(text, "pycon"):
        with tempfile.TemporaryDirectory() as scratch:
            # Not PYTHONPATH, which cannot hold a name with a colon.
            setup = f">>> __import__('sys').path[:0] = {[str(path) for path in search_path]!r}\n"
            Path(scratch, "examples.txt").write_text("\n".join([setup, *blocks]), encoding="utf-8")
            arguments = ["-m", "doctest", "-o", "ELLIPSIS", "examples.txt"]
            if complaint := _python(arguments, Path(scratch)):
                yield f"{name}: an example is wrong\n{complaint}"

    for block in _blocks(text, "console"):
        for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, _, shown = example.partition("\n")
            program, *arguments = shlex.split(command)
            if program not in PROGRAMS:
                yield f"{name}: cannot run {command!r}; put it in an `sh` block"
                continue
            printed = _python(PROGRAMS[program] + arguments, root)
            if not doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS):
                yield f"{name}: the example {command!r} really prints\n{printed}"


def _blocks(text: str, language: str) -> list[str]:
    """A block inside a longer fence is only being shown, so it is left out."""
    blocks = re.findall(r"^(`{3,})([^`\n]*)\n(.*?)^\1", text, flags=re.M | re.S)
    return [body for _, label, body in blocks if label == language]


def _python(arguments: list[str], folder: Path) -> str:
    try:
        return subprocess.run(
            [sys.executable, "-B", *arguments],
            cwd=folder,
            env=os.environ | {"PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8"},
            input="",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=SECONDS,
        ).stdout
    except subprocess.TimeoutExpired:
        return f"(still running after {SECONDS} seconds)"

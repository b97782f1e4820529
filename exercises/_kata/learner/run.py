"""`run`: start a file with `scheduler` importable."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

from exercises._kata.course import Course, UsageError


def run(course: Course, file: Path, arguments: list[str], interactive: bool) -> int:
    if not file.is_file():
        raise UsageError(f"there is no file {str(file)!r}; give the path of a Python file")
    search_path = filter(None, [str(course.root), os.environ.get("PYTHONPATH")])
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(search_path)}
    command = [sys.executable, "-Bi" if interactive else "-B", str(file.absolute()), *arguments]
    child = subprocess.Popen(command, env=environment)
    while True:
        with contextlib.suppress(KeyboardInterrupt):  # Ctrl-C is the child's to answer
            return child.wait()

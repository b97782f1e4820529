"""The one way for a test to start a program: a Python, under the same rules as the answer."""

import os
import subprocess
import sys
from pathlib import Path

START = "from exercises._kata.running.child.confinement import run_confined; run_confined()"
TOP = str(Path(__file__).resolve().parents[3])


def run_python(file: Path, *arguments: str, seconds: float) -> subprocess.CompletedProcess[str]:
    """Run a file of the exercise, and capture its output. After `seconds`, raise TimeoutExpired."""
    command = [sys.executable, "-B"]
    if confinement := sys.modules.get("exercises._kata.running.child.confinement"):
        command = [confinement.PYTHON, "-B", "-P", "-s", "-S", "-c", START]
    return subprocess.run(
        [*command, str(file), *arguments],
        env=os.environ | {"PYTHONPATH": TOP, "PYTHONIOENCODING": "utf-8"},
        input="",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=seconds,
    )

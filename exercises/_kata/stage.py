"""Give each run a temporary copy of the course, and leave no process behind in it."""

import contextlib
import importlib.util
import json
import os
import py_compile
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from exercises._kata.course import Exercise, Task
from exercises._kata.limits import SLOWDOWN

KATA = Path(__file__).resolve().parent
CHILD_FILES = [KATA / name for name in ["__init__.py", "child.py", "limits.py", "graphs.py"]]
CHILD_FILES += sorted(KATA.glob("testing/*.py"))
# What Python itself may need in order to start. No other variable reaches an answer.
INHERITED = ["PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"]
# -S hides installed packages, so that an answer gets the same marks on every machine.
CHILD = [sys.executable, "-B", "-P", "-s", "-S", "-c"]
CHILD += ["from exercises._kata.child import main; main()"]


class Cancelled(Exception):
    """Nobody wants the result any more."""


@dataclass(frozen=True)
class Ending:
    """What a child process left: its reports, its stack dumps and its exit status."""

    reports: str
    log: str
    status: int


class Stage:
    """Holds the course's files in memory, so that no run can alter what the next one gets."""

    def __init__(self, exercises: Iterable[Exercise], cancelled: Callable[[], bool]) -> None:
        self._cancelled = cancelled
        self._temporary = tempfile.TemporaryDirectory(prefix="kata-", ignore_cleanup_errors=True)
        self._home = Path(self._temporary.name).resolve()
        self._compiled: dict[Path, dict[str, bytes]] = {}
        self._files = {exercise: self._course_files(exercise) for exercise in set(exercises)}

    def close(self) -> None:
        # Linux only: find processes that escaped their group, by the folder they work in.
        for link in Path("/proc").glob("[0-9]*/cwd") if sys.platform == "linux" else []:
            with contextlib.suppress(OSError):
                if link.readlink().is_relative_to(self._home):
                    os.kill(int(link.parent.name), signal.SIGKILL)
        self._temporary.cleanup()

    def run(
        self, exercise: Exercise, answer: Mapping[str, bytes], tasks: list[Task], seed: int
    ) -> Ending:
        """Run some tasks of one test file in a child process."""
        plan = {
            "module": tasks[0].module,
            "answer_files": exercise.answer_files,
            "tasks": [{"class_name": task.class_name, "seconds": task.seconds} for task in tasks],
        }
        with (
            tempfile.TemporaryDirectory(dir=self._home, ignore_cleanup_errors=True) as root,
            tempfile.TemporaryFile(dir=self._home) as reports,
            tempfile.TemporaryFile(dir=self._home) as log,
        ):
            folder = Path(root, "exercises", exercise.name)
            _write(Path(root), self._files[exercise])
            _write(folder, answer)
            child = subprocess.Popen(
                [*CHILD, json.dumps(plan)],
                cwd=folder,
                env=_environment(root, seed),
                stdin=subprocess.DEVNULL,
                stdout=reports,
                stderr=log,
                start_new_session=True,
            )
            self._finish(child, seconds=(2 + SLOWDOWN) * sum(task.seconds + 1 for task in tasks))
            reports.seek(0)
            log.seek(0)
            # The temporary path is noise to a learner, and would differ between equal runs.
            text = reports.read(2**20).decode("ascii", "replace")
            text = text.replace(json.dumps(root + os.sep)[1:-1], "")
            return Ending(text, log.read(2**20).decode("utf-8", "replace"), child.returncode)

    def _finish(self, child: subprocess.Popen[bytes], seconds: float) -> None:
        """The child keeps its own time limits; `seconds` is for one that is frozen."""
        deadline = time.monotonic() + seconds
        waiter = threading.Thread(target=child.wait)  # wait(timeout) would notice the end late
        waiter.start()
        try:
            while waiter.is_alive() and time.monotonic() < deadline:
                if self._cancelled():
                    raise Cancelled
                waiter.join(0.1)
        finally:
            if sys.platform == "win32":
                child.kill()  # its job object ends its children
            else:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(child.pid, signal.SIGKILL)
            waiter.join()

    def _course_files(self, exercise: Exercise) -> dict[str, bytes]:
        files: dict[str, bytes] = {}
        for path in CHILD_FILES:
            files |= self._with_bytecode(path, KATA.parents[1])
        for path in [exercise.root / "scheduler.py", *exercise.course_files]:
            files |= self._with_bytecode(path, exercise.root)
        return files

    def _with_bytecode(self, path: Path, root: Path) -> dict[str, bytes]:
        """Compiling once here, not in every child, is much of what makes grading fast."""
        if path not in self._compiled:
            name = str(path.relative_to(root))
            self._compiled[path] = {name: path.read_bytes()}
            target = self._home / "compiled"
            mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
            if py_compile.compile(
                str(path), str(target), optimize=0, invalidation_mode=mode, quiet=2
            ):
                cached = Path(importlib.util.cache_from_source(name, optimization="")).name
                cached = str(Path(name).with_name("__pycache__") / cached)
                self._compiled[path][cached] = target.read_bytes()
        return self._compiled[path]


def _write(root: Path, files: Mapping[str, bytes]) -> None:
    paths = {root / name: content for name, content in files.items()}
    for folder in sorted({path.parent for path in paths}):
        folder.mkdir(parents=True, exist_ok=True)
    for path, content in paths.items():
        path.write_bytes(content)


def _environment(root: str, seed: int) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **dict.fromkeys(["PYTHONPATH", "HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], root),
        "KATA_SEED": str(seed),
        "PYTHONHASHSEED": str(seed % 2**32),
        "PYTHONUTF8": "1",
        "PYTHONBREAKPOINT": "0",
    }

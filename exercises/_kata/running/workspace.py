"""Give each run a fresh folder, with its own copy of the scheduler and the tests."""

import contextlib
import os
import py_compile
import signal
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from exercises._kata.course import Exercise
from exercises._kata.running.scratch import scratch_folder

ROOT = Path(__file__).resolve().parents[3]
CHILD_FILES = ["__init__.py", "graphs.py", "testing/*.py"]
CHILD_FILES += [
    "running/__init__.py",
    "running/child.py",
    "running/limits.py",
    "running/forking.py",
    "running/loading.py",
]


@contextlib.contextmanager
def open_workspace() -> Iterator["Workspace"]:
    with scratch_folder(Path(tempfile.gettempdir()), "kata-") as home:
        try:
            yield Workspace(home)
        finally:
            if sys.platform == "linux":
                _end_processes_inside(home)


class Workspace:
    """Holds the course's files in memory, so that no run can alter what the next one gets."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.library = self.home / "library"  # the part of the runner that a child imports
        self._files: dict[Exercise, dict[str, bytes]] = {}
        paths = [path for name in CHILD_FILES for path in ROOT.glob(f"exercises/_kata/{name}")]
        sources = {str(path.relative_to(ROOT)): path.read_bytes() for path in paths}
        _write(self.library, self._with_bytecode(sources))

    def prepare(self, exercise: Exercise) -> None:
        if exercise not in self._files:
            self._files[exercise] = self._with_bytecode(exercise.sources)

    @contextlib.contextmanager
    def fresh_root(self, exercise: Exercise, answer: Mapping[str, bytes]) -> Iterator[Path]:
        """A small copy of the course, with the answer in its place. `prepare` comes first."""
        with tempfile.TemporaryDirectory(dir=self.home, ignore_cleanup_errors=True) as name:
            root = Path(name, "course")
            _write(root, self._files[exercise])
            _write(root / "exercises" / exercise.name, answer)
            yield root

    def _with_bytecode(self, sources: Mapping[str, bytes]) -> dict[str, bytes]:
        """Compiling once here, not in every child, is much of what makes grading fast."""
        files = dict(sources)
        source, target = self.home / "source.py", self.home / "compiled"
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        for name, content in sources.items():
            source.write_bytes(content)
            if py_compile.compile(
                str(source), str(target), name, optimize=0, invalidation_mode=mode, quiet=2
            ):
                cached = f"{Path(name).stem}.{sys.implementation.cache_tag}.pyc"
                files[str(Path(name).with_name("__pycache__") / cached)] = target.read_bytes()
        return files


def _end_processes_inside(home: Path) -> None:
    """Find the processes that escaped their group, by the folder that they work in."""
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with contextlib.suppress(OSError):
            if link.readlink().is_relative_to(home):
                os.kill(int(link.parent.name), signal.SIGKILL)


def _write(root: Path, files: Mapping[str, bytes]) -> None:
    paths = {root / name: content for name, content in files.items()}
    for folder in sorted({path.parent for path in paths}):
        folder.mkdir(parents=True, exist_ok=True)
    for path, content in paths.items():
        path.write_bytes(content)

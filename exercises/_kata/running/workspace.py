"""Give each run a fresh folder, with its own copy of the scheduler and the tests."""

import contextlib
import functools
import importlib.util
import marshal
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from exercises._kata.course import Exercise
from exercises._kata.package import IN_THE_CHILD, runner_files
from exercises._kata.running.scratch import scratch_folder


@contextlib.contextmanager
def open_workspace() -> Iterator["Workspace"]:
    with scratch_folder(Path(tempfile.gettempdir()), "kata-") as home:
        yield Workspace(home)


class Workspace:
    """Holds the course's files in memory, so that no run can alter what the next one gets."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.library = self.home / "library"  # the part of the runner that a child imports
        self._files: dict[Exercise, dict[str, bytes]] = {}
        _write(self.library, _with_bytecode(runner_files(IN_THE_CHILD)))

    def prepare(self, exercise: Exercise) -> None:
        if exercise not in self._files:
            self._files[exercise] = _with_bytecode(exercise.sources)

    @contextlib.contextmanager
    def fresh_root(self, exercise: Exercise, answer: Mapping[str, bytes]) -> Iterator[Path]:
        """A small copy of the course, with the answer in its place. `prepare` comes first."""
        with tempfile.TemporaryDirectory(dir=self.home, ignore_cleanup_errors=True) as name:
            root = Path(name, "course")
            _write(root, self._files[exercise])
            _write(root / "exercises" / exercise.name, answer)
            yield root


def _with_bytecode(sources: Mapping[str, bytes]) -> dict[str, bytes]:
    """Compiling once here, not in every child, is much of what makes grading fast."""
    files = dict(sources)
    for name in [name for name in sources if name.endswith(".py")]:
        cached = f"__pycache__/{Path(name).stem}.{sys.implementation.cache_tag}.pyc"
        with contextlib.suppress(SyntaxError, ValueError):  # the child will report it
            files[str(Path(name).parent / cached)] = _bytecode(name, sources[name])
    return files


@functools.cache
def _bytecode(name: str, source: bytes) -> bytes:
    """A .pyc file in the form that Python never compares with its source (PEP 552)."""
    header = importlib.util.MAGIC_NUMBER + b"\1\0\0\0" + importlib.util.source_hash(source)
    return header + marshal.dumps(compile(source, name, "exec", optimize=0))


def _write(root: Path, files: Mapping[str, bytes]) -> None:
    paths = {root / name: content for name, content in files.items()}
    for folder in sorted({path.parent for path in paths}):
        folder.mkdir(parents=True, exist_ok=True)
    for path, content in paths.items():
        path.write_bytes(content)

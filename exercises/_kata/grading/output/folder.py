"""The `--out` folder. Outputs appear together or not at all, and nobody's writing is lost."""

import contextlib
import hashlib
import json
import os
import shutil
import signal
from collections.abc import Iterator
from pathlib import Path

from exercises._kata.course import UsageError
from exercises._kata.running.scratch import LOCK, STOP_SIGNALS, numbered_folder, scratch_folder

DECISIONS = "decisions.csv"
OUTPUTS = ["grades.csv", "results.json", "feedback", "graded", "report.html"]
OUTPUTS += ["import.csv", "feedback.zip", DECISIONS]
CACHE = ".results.sqlite3"
DRAFT = ".unfinished-"
RECORD = ".written.json"  # each file that the last run wrote, and its SHA-256


class Destination:
    def __init__(self, out: Path, force: bool) -> None:
        self._out = out
        self._force = force

    def check(self, downloads: list[Path], inputs: list[Path]) -> None:
        """Refuse now what would fail at the end."""
        out = self._out.resolve()
        if any(out.is_relative_to(path.resolve()) for path in downloads):
            raise UsageError("--out must lie outside the submissions, which are never changed")
        for path in downloads + inputs:
            if any(path.resolve().is_relative_to(out / name) for name in [*OUTPUTS, CACHE]):
                raise UsageError(
                    f"{path} is where an output goes; move it, or choose another --out"
                )
        for path in [self._out / name for name in OUTPUTS]:
            if path.exists() and not self._force:
                raise UsageError(f"{path} exists; choose another --out, or give --force")
            if path.is_file():
                try:
                    path.open("ab").close()
                except PermissionError:
                    raise UsageError(f"cannot write {path}; is it open in a spreadsheet?") from None

    def is_as_written(self, name: str) -> bool:
        return self._recorded().get(name) == _digest(self._out / name)

    @contextlib.contextmanager
    def draft(self) -> Iterator[Path]:
        self._out.mkdir(parents=True, exist_ok=True)
        for old in self._out.glob(f"{DRAFT}*"):
            if not (old / LOCK).exists() and (old / "feedback").is_dir():
                shutil.rmtree(old, ignore_errors=True)  # from a release that had no lock
        with scratch_folder(self._out, DRAFT) as folder:
            yield folder

    def publish(self, draft: Path, teachers: list[str]) -> list[Path]:
        """Move the draft's files into place. Return the old files that were kept.

        An old file is kept, in a new folder under kept/, unless it is byte for byte what `grade`
        wrote. `teachers` names new files that hold the teacher's own lines, and so count as edited.
        """
        recorded, new = self._recorded(), {name: _digest(draft / name) for name in _files(draft)}
        old = sorted(_files(self._out) & recorded.keys())
        old += [name for name in new if name not in old and os.path.lexists(self._out / name)]
        kept = numbered_folder(self._out / "kept")
        moves = []
        for name in old:
            is_ours = _digest(self._out / name) in (recorded.get(name), new.get(name))
            moves.append((self._out / name, (draft / "replaced" if is_ours else kept) / name))
        moves += [(draft / name, self._out / name) for name in sorted(new)]
        record = json.dumps(dict(sorted(new.items())) | dict.fromkeys(teachers, ""))
        (draft / RECORD).write_text(record, encoding="utf-8")
        handlers = {number: signal.signal(number, signal.SIG_IGN) for number in STOP_SIGNALS}
        try:
            _move_all(moves)
            (draft / RECORD).replace(self._out / RECORD)
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
        for folder in {(self._out / name).parent for name in old} - {self._out}:
            with contextlib.suppress(OSError):  # only an empty one goes
                folder.rmdir()
        return [target for _, target in moves if target.is_relative_to(kept)]

    def _recorded(self) -> dict[str, str]:
        """The first format is a list of names, which cannot show that a file is unchanged."""
        try:
            record = json.loads((self._out / RECORD).read_bytes())
            return record if isinstance(record, dict) else dict.fromkeys(record, "")
        except (OSError, ValueError, TypeError):
            return {}


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "not a file"


def _files(folder: Path) -> set[str]:
    paths = [path for name in OUTPUTS for path in [folder / name, *folder.glob(f"{name}/**/*")]]
    return {path.relative_to(folder).as_posix() for path in paths if path.is_file()}


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make every move or, if one fails, undo those already made."""
    with contextlib.ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()

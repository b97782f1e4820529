"""The `--out` folder. Outputs appear together or not at all, and replace only earlier outputs."""

import contextlib
import json
import os
import re
import shutil
import signal
from collections.abc import Iterator
from pathlib import Path

from exercises._kata.course import UsageError
from exercises._kata.running.scratch import LOCK, STOP_SIGNALS, scratch_folder

OUTPUTS = ["grades.csv", "results.json", "feedback", "graded", "report.html"]
OUTPUTS += ["import.csv", "feedback.zip"]
CACHE = ".results.sqlite3"
DRAFT = ".unfinished-"
RECORD = ".written.json"  # the files that the last run wrote
# A gradebook that is older than that record is known by its names.
FIRST_FORMAT = re.compile(r"grades\.csv|results\.json|feedback/\d{3,}_\w*\.txt")


class Destination:
    def __init__(self, out: Path, force: bool) -> None:
        self._out = out
        self._force = force

    def check(self, submissions: Path, inputs: list[Path]) -> None:
        """Refuse now what would fail at the end."""
        out = self._out.resolve()
        if out.is_relative_to(submissions.resolve()):
            raise UsageError("--out must lie outside the submissions, which are never changed")
        for path in inputs:
            if any(path.resolve().is_relative_to(out / name) for name in [*OUTPUTS, CACHE]):
                raise UsageError(f"{path} is where an output goes; choose another --out")
        for path in [self._out / name for name in OUTPUTS]:
            if path.exists() and not self._force:
                raise UsageError(
                    f"{path} exists; choose another --out, or give --force to replace it"
                )
        ours = self._ours()
        self._refuse_others(["grades.csv", "results.json", "report.html"], ours)
        for name in ours & set(OUTPUTS):
            (self._out / name).open("ab").close()  # Excel may have it locked

    @contextlib.contextmanager
    def draft(self) -> Iterator[Path]:
        self._out.mkdir(parents=True, exist_ok=True)
        for old in self._out.glob(f"{DRAFT}*"):
            if not (old / LOCK).exists() and (old / "feedback").is_dir():
                shutil.rmtree(old, ignore_errors=True)  # from a release that had no lock
        with scratch_folder(self._out, DRAFT) as folder:
            yield folder

    def publish(self, draft: Path) -> list[str]:
        """Move the draft's files into place, and return the names of the outputs."""
        written = [name for name in OUTPUTS if (draft / name).exists()]
        old, new = self._ours(), _files(draft)
        self._refuse_others(sorted(new), old)
        moves = [(self._out / name, draft / "replaced" / name) for name in sorted(old)]
        moves += [(draft / name, self._out / name) for name in sorted(new)]
        handlers = {number: signal.signal(number, signal.SIG_IGN) for number in STOP_SIGNALS}
        try:
            self._record(old | new, draft)  # still true, if the power fails in the middle
            _move_all(moves)
            self._record(new, draft)
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
        for folder in {(self._out / name).parent for name in old} - {self._out}:
            with contextlib.suppress(OSError):  # only an empty one goes
                folder.rmdir()
        return written

    def _ours(self) -> set[str]:
        """The files in the folder that this run may replace or remove."""
        present = _files(self._out) if self._force else set()
        try:
            return present & set(json.loads((self._out / RECORD).read_bytes()))
        except (OSError, ValueError, TypeError):
            return set(filter(FIRST_FORMAT.fullmatch, present))

    def _refuse_others(self, names: list[str], ours: set[str]) -> None:
        for name in names:
            if name not in ours and os.path.lexists(self._out / name):
                raise UsageError(
                    f"{self._out / name} was not written by `grade`, so it is never replaced; "
                    "move it, or choose another --out"
                )

    def _record(self, names: set[str], draft: Path) -> None:
        (draft / RECORD).write_text(json.dumps(sorted(names)), encoding="utf-8")
        (draft / RECORD).replace(self._out / RECORD)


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

"""The `--out` folder. Outputs appear together or not at all, and nobody's writing is lost."""

import contextlib
import hashlib
import json
import os
import shutil
import signal
from collections.abc import Callable, Iterator
from pathlib import Path

from exercises._kata.course import UsageError
from exercises._kata.grading.last_run import RESULTS
from exercises._kata.running.scratch import STOP_SIGNALS, is_in_use, numbered_folder, scratch_folder

DECISIONS = "decisions.csv"
OUTPUTS = ["grades.csv", RESULTS, "feedback", "graded", "report.html"]
OUTPUTS += ["import.csv", "feedback.zip", DECISIONS]
CACHE = ".results.sqlite3"
DRAFT = ".unfinished-"
RECORD = ".written.json"  # each file that the last run wrote, and its SHA-256
# These hold the teacher's marks and what they are tied to, so they are never away, even for a
# moment. RESULTS goes last: a line is then never tied to a report that the teacher has not seen.
NEVER_AWAY = [DECISIONS, RESULTS]


class Outdated(Exception):
    """A file that the draft was made from has been saved since."""


class Destination:
    def __init__(self, out: Path, force: bool) -> None:
        self._out = out
        self._force = force
        self.cache = out / CACHE

    def check(self, downloads: list[Path], inputs: list[Path]) -> None:
        """Refuse now what would fail at the end."""
        out = self._out.resolve()
        if any(out.is_relative_to(path.resolve()) for path in downloads):
            raise UsageError("--out must lie outside the submissions, which are never changed")
        for path in downloads + inputs:
            if any(path.resolve().is_relative_to(out / name) for name in [*OUTPUTS, CACHE]):
                advice = "move it, or choose another --out"
                raise UsageError(f"{path} is where an output goes; {advice}")
        for path in [self._out / name for name in OUTPUTS]:
            if path.exists() and not self._force:
                advice = "to grade again, give --force, which keeps your edits"
                raise UsageError(f"{path} exists; {advice}")
            if path.is_file():
                try:
                    path.open("ab").close()
                except PermissionError:
                    raise UsageError(f"cannot write {path}; is it open in a spreadsheet?") from None

    def is_as_written(self, name: str) -> bool:
        return self._recorded().get(name) == digest(self._out / name)

    @contextlib.contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty folder for the outputs. Only one run at a time can have one."""
        self._out.mkdir(parents=True, exist_ok=True)
        with scratch_folder(self._out, DRAFT) as lock:
            others = [path for path in self._out.glob(f"{DRAFT}*") if path.name != lock.name]
            if any(map(is_in_use, others)):
                raise UsageError(f"another `grade` is writing to {self._out}; wait for its end")
            for other in others:
                shutil.rmtree(other, ignore_errors=True)
            # Not inside `lock`: on Windows, the files would keep its private permissions.
            folder = lock.with_name(f"{lock.name}-files")
            folder.mkdir()
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)

    def publish(
        self, draft: Path, teachers: list[str], is_current: Callable[[], bool]
    ) -> list[Path]:
        """Move the draft's files into place. Return the old files that were kept.

        An old file is kept, in a new folder under kept/, unless it is byte for byte what `grade`
        wrote. `teachers` names new files that hold the teacher's own lines, and so count as edited.
        If the draft is not current at the last moment, change nothing, and raise `Outdated`.
        """
        recorded = self._recorded()
        new = {name: digest(draft / name) for name in sorted(_files(draft))}
        old = sorted(_files(self._out) & recorded.keys())
        old += [name for name in new if name not in old and os.path.lexists(self._out / name)]
        edited = [n for n in old if digest(self._out / n) not in (recorded.get(n), new.get(n))]
        kept = numbered_folder(self._out / "kept")
        moves = [(self._out / n, (kept if n in edited else draft / "replaced") / n) for n in old]
        moves += [(draft / name, self._out / name) for name in new]
        record = json.dumps(new | dict.fromkeys(teachers, ""))
        (draft / RECORD).write_text(record, encoding="utf-8")
        handlers = {number: signal.signal(number, signal.SIG_IGN) for number in STOP_SIGNALS}
        try:
            with contextlib.ExitStack() as undo:
                for source, target in moves:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    if source.parent not in (self._out, draft) or source.name not in NEVER_AWAY:
                        source.rename(target)
                        undo.callback(target.rename, source)
                    elif source.parent == self._out:
                        shutil.copyfile(source, target)
                if not is_current():
                    raise Outdated
                for name in [name for name in NEVER_AWAY if name in new] + [RECORD]:
                    (draft / name).replace(self._out / name)
                undo.pop_all()
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
        for folder in {(self._out / name).parent for name in old} - {self._out}:
            with contextlib.suppress(OSError):  # only an empty one goes
                folder.rmdir()
        return [kept / name for name in edited]

    def _recorded(self) -> dict[str, str]:
        """The first format is a list of names, which cannot show that a file is unchanged."""
        try:
            record = json.loads((self._out / RECORD).read_bytes())
            return record if isinstance(record, dict) else dict.fromkeys(record, "")
        except (OSError, ValueError, TypeError):
            return {}


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "not a file"


def _files(folder: Path) -> set[str]:
    paths = [path for name in OUTPUTS for path in [folder / name, *folder.glob(f"{name}/**/*")]]
    return {path.relative_to(folder).as_posix() for path in paths if path.is_file()}

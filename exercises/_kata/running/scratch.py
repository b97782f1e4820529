"""Temporary folders that a later command removes, if this one is killed before it can."""

import contextlib
import itertools
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM]
if sys.platform != "win32":
    import fcntl

    STOP_SIGNALS.append(signal.SIGHUP)  # the terminal was closed

# A folder is in use while this file is locked. The system unlocks it however the process ends.
LOCK = "kata.lock"


@contextlib.contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    for lock_file in parent.glob(f"{prefix}*/{LOCK}"):
        if not is_in_use(lock_file.parent):
            shutil.rmtree(lock_file.parent, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=parent, prefix=prefix, ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        if sys.platform == "win32":
            lock = (folder / LOCK).open("wb")  # an open file cannot be deleted: that is the lock
        else:
            lock = (folder / "new").open("wb")
            with contextlib.suppress(OSError):  # some network drives have no locks
                fcntl.flock(lock, fcntl.LOCK_EX)
                (folder / "new").rename(folder / LOCK)  # so that it is never seen unlocked
        with lock:
            yield folder


def numbered_folder(parent: Path) -> Path:
    """The first free one of 1, 2, 3..., so that no backup replaces another. It is not made."""
    folders = (parent / str(number) for number in itertools.count(1))
    return next(folder for folder in folders if not folder.exists())


def is_in_use(folder: Path) -> bool:
    lock_file = folder / LOCK
    try:
        if sys.platform == "win32":
            lock_file.unlink()
        else:
            with lock_file.open("rb") as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError:
        return lock_file.exists()
    return False

"""Remember results, so that no answer is run twice.

Nothing depends on the cache's file. If it is damaged, it is replaced. If it is locked or cannot be
written, results are remembered in memory until the command ends.
"""

import contextlib
import functools
import hashlib
import json
import sqlite3
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from exercises._kata.course import TaskSpec
from exercises._kata.package import IN_THE_CHILD, runner_files
from exercises._kata.results import Answer, Cause, Result, Status, TaskResult

# A busy machine can cause each of these, so they are tried again by the next command.
DEPENDS_ON_LOAD = {Cause.WAITED, Cause.MACHINE, Cause.OUT_OF_MEMORY, Cause.ENDED_EARLY}
DEPENDS_ON_LOAD |= {Cause.CROWDED, Cause.KILLED}


def key_of(answer: Answer) -> str:
    """A digest of everything that can change the answer's result."""
    exercise = answer.exercise
    parts = [_runner_digest(), sys.version, sys.platform, _digest(exercise.sources)]
    parts += [exercise.name, *exercise.answer_files, _digest(answer.files)]
    advice = exercise.advice if answer.for_advice else None
    asked = [answer.seed, answer.only_task, answer.only_test, advice, answer.replay]
    return _sha256(repr([parts, asked]))


class Cache:
    def __init__(self, path: Path | None = None) -> None:
        self._path = path  # None, once the file has failed
        self._database: sqlite3.Connection | None = None
        self._in_memory: dict[str, Result] = {}

    def get(self, key: str, answer: Answer) -> Result | None:
        known = self._get(key, answer)
        is_cut = known and any(each.status is Status.NOT_RUN for each in known.tasks)
        return None if is_cut and not answer.stops_early else known

    def _get(self, key: str, answer: Answer) -> Result | None:
        if key in self._in_memory:
            return self._in_memory[key]
        if not self._exists():  # asking must not make a file
            return None
        match self._execute("SELECT tasks, checksum FROM results WHERE key = ?", key):
            # SQLite does not notice damage inside a value.
            case [(str(tasks), checksum)] if checksum == _sha256(key + tasks):
                return Result(answer.exercise, answer.seed, tuple(map(_task, json.loads(tasks))))
        return None

    def put(self, key: str, result: Result) -> None:
        if not any(each.cause in DEPENDS_ON_LOAD for each in result.tasks):
            tasks = json.dumps(result.tasks, default=vars)
            row = (key, tasks, _sha256(key + tasks))
            if self._execute("REPLACE INTO results VALUES (?, ?, ?)", *row) is not None:
                return
        self._in_memory[key] = result

    def close(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None

    def _exists(self) -> bool:
        with contextlib.suppress(OSError):  # its folder may be closed to us
            return self._path is not None and self._path.exists()
        return False

    def _execute(self, statement: str, *values: str) -> list[Any] | None:
        """The rows that the statement gives, or None if the file cannot be used."""
        if self._path is None:
            return None
        try:
            self._database = self._database or _connect(self._path)
            return self._database.execute(statement, values).fetchall()
        except (sqlite3.Error, OSError, UnicodeError) as error:
            self.close()
            if not _is_locked_or_read_only(error):
                with contextlib.suppress(OSError):
                    self._path.unlink()
                    return None  # the next statement makes a new file
            self._path = None
            return None


def _connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(exist_ok=True)
    database = sqlite3.connect(path, timeout=0.5, isolation_level=None)
    try:
        database.execute("PRAGMA synchronous = OFF")  # a power cut can only cost a rerun
        database.execute("CREATE TABLE IF NOT EXISTS results (key PRIMARY KEY, tasks, checksum)")
    except sqlite3.Error:
        database.close()
        raise
    return database


def _is_locked_or_read_only(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the low byte is the kind of error
    kinds = [sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN]
    return isinstance(error, OSError) or code in [*kinds, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR]


def _task(fields: dict[str, Any]) -> TaskResult:
    fields["task"] = TaskSpec(**fields["task"] | {"needs": tuple(fields["task"]["needs"])})
    fields["status"] = Status(fields["status"])
    fields["cause"] = Cause(fields["cause"]) if fields["cause"] else None
    return TaskResult(**fields)


@functools.cache
def _runner_digest() -> str:
    return _digest(runner_files((*IN_THE_CHILD, "course", "running")))


def _digest(files: Mapping[str, bytes]) -> str:
    return _sha256(repr([(name, hashlib.sha256(files[name]).digest()) for name in sorted(files)]))


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8")).hexdigest()

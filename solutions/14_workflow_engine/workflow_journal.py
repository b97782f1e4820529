"""What happened to each node, in a file that outlives the process. README.md has the format."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

# Journals outlive releases. A change to the tables, Record, `fingerprint` or `checksum` needs
# the next version number, and code that still reads the earlier ones.
VERSION = 1
TABLES = [
    "CREATE TABLE run (fingerprint TEXT)",
    "CREATE TABLE entries (number INTEGER PRIMARY KEY, node TEXT, record TEXT, checksum INTEGER)",
]


class JournalError(Exception):
    """The journal cannot be used. The message names the file and the cause."""


@dataclass(frozen=True)
class Record:
    """Where one node stands. The fields after `attempts` describe its last attempt."""

    status: str = "unfinished"  # or succeeded, failed, skipped, blocked
    attempts: int = 0
    input: dict[str, Any] | None = None
    output: dict[str, Any] | None = None
    error: str | None = None
    elapsed: float = 0.0


def fingerprint(config: object, inputs: dict[str, Any]) -> str:
    """Equal for two runs that have the same config and the same `input` scope."""
    text = json.dumps([config, inputs], sort_keys=True)
    return hashlib.sha256(text.encode("ascii")).hexdigest()


def checksum(number: int, node: str, record: str) -> int:
    """SQLite does not notice damage inside a value, so each entry carries this."""
    return zlib.crc32(bytes(f"{number} {node} {record}", encoding="utf-8"))


class Journal:
    """A list of entries that only grows. `records` has each node's last one, as of opening."""

    def __init__(self, path: str | Path, run: str) -> None:
        """Open or create the journal of the run that has this fingerprint."""
        self.records: dict[str, Record] = {}
        self._path = path
        self._count = 0
        with self._explained():
            # SQLite would take "" or ":memory:" for a database that vanishes, hence absolute().
            # With no isolation level, a statement outside BEGIN is committed at once.
            # Any thread may read the engine's next event, though never two threads at once.
            self._db = sqlite3.connect(
                Path(path).absolute(), isolation_level=None, check_same_thread=False
            )
            try:
                self._create_if_empty(run)
                self._check(run)
                self._read()
            except BaseException:
                self.close()
                raise

    def write(self, node: str, record: Record) -> None:
        """Add an entry. Once this returns, killing the process cannot lose it."""
        with self._explained():
            # If another run has written meanwhile, this number is taken and the insert fails.
            entry = (self._count + 1, node, json.dumps(asdict(record)))
            self._db.execute("INSERT INTO entries VALUES (?, ?, ?, ?)", (*entry, checksum(*entry)))
        self._count += 1

    def close(self) -> None:
        """Let go of the file."""
        self._db.close()

    def _create_if_empty(self, run: str) -> None:
        if self._ask("PRAGMA page_count") > 0:
            return
        self._db.execute("BEGIN")  # all or nothing: a kill must not leave half a journal
        for table in TABLES:
            self._db.execute(table)
        self._db.execute("INSERT INTO run VALUES (?)", (run,))
        self._db.execute(f"PRAGMA user_version = {VERSION}")
        self._db.execute("COMMIT")

    def _check(self, run: str) -> None:
        if (version := self._ask("PRAGMA user_version")) != VERSION:
            raise ValueError(f"its format is version {version}, and this release reads {VERSION}")
        if (report := self._ask("PRAGMA quick_check")) != "ok":
            raise ValueError(f"it is damaged: {report}")
        if self._ask("SELECT max(fingerprint) FROM run") != run:
            raise ValueError("it was written for another config or input")

    def _read(self) -> None:
        rows = self._db.execute("SELECT node, record, checksum FROM entries ORDER BY number")
        for node, text, stored in rows.fetchall():
            self._count += 1  # counted here, so that a lost entry spoils the next one's checksum
            if stored != checksum(self._count, node, text):
                raise ValueError(f"entry {self._count} is damaged or missing")
            self.records[node] = Record(**json.loads(text))

    def _ask(self, query: str) -> Any:
        return self._db.execute(query).fetchall()[0][0]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.IntegrityError as error:
            raise JournalError(f"another run is writing to the journal {self._path}") from error
        except (sqlite3.Error, ValueError, TypeError) as error:
            raise JournalError(f"cannot use the journal {self._path}: {error}") from error

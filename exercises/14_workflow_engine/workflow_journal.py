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
        # TODO: task 6
        raise NotImplementedError

    def write(self, node: str, record: Record) -> None:
        """Add an entry. Once this returns, killing the process cannot lose it."""
        # TODO: task 6
        raise NotImplementedError

    def close(self) -> None:
        """Let go of the file."""
        # TODO: task 6
        raise NotImplementedError

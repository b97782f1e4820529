"""Make, change and read a journal's file without the answer's Journal."""

import json
import sqlite3
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import workflow_journal

from exercises._kata.testing.patches import patched

# A stored journal. Never regenerate it: every later release must still resume from this.
VERSION_1 = """
PRAGMA user_version = 1;
CREATE TABLE run (fingerprint TEXT);
CREATE TABLE entries (number INTEGER PRIMARY KEY, node TEXT, record TEXT, checksum INTEGER);
INSERT INTO run VALUES ('8ec0f9c6bb25abf8c74fc20e9fc3573b1f57acd73e414bbad33e89f028a5b3fc');
INSERT INTO entries VALUES (1, 'a', '{"status": "unfinished", "attempts": 1,
    "input": null, "output": null, "error": null, "elapsed": 0.0}', 2584733991);
INSERT INTO entries VALUES (2, 'a', '{"status": "succeeded", "attempts": 1,
    "input": {}, "output": {"n": 7}, "error": null, "elapsed": 0.5}', 4246923521);
INSERT INTO entries VALUES (3, 'b', '{"status": "unfinished", "attempts": 1,
    "input": null, "output": null, "error": null, "elapsed": 0.0}', 28120020);
"""


def _connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.Connection(path)
    db.execute("PRAGMA synchronous = OFF")  # do not wait for the disk: no test cuts the power
    return db


def change(path: Path, script: str) -> None:
    with closing(_connect(path)) as db:
        db.executescript(script)


def query(path: Path, text: str) -> list[Any]:
    """The rows that another process would find now. There are none if it cannot read the file."""
    try:
        with closing(sqlite3.Connection(path)) as db:
            return db.execute(text).fetchall()
    except sqlite3.Error:
        return []


def entries(path: Path) -> list[tuple[str, dict[str, Any]]]:
    """Each entry's node and record, in order. A record that is not a JSON object is read as {}."""
    rows = query(path, "SELECT node, record FROM entries ORDER BY number")
    return [(node, _json_object(text)) for node, text in rows]


def _json_object(text: Any) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (TypeError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


def stored(path: Path) -> dict[str, Any]:
    """Each node's last status."""
    return {node: record.get("status") for node, record in entries(path)}


def format_fault(path: Path, fingerprint: str) -> str:
    """How a journal that has entries differs from format version 1, or "" if it does not."""
    if (version := query(path, "PRAGMA user_version")) != [(1,)]:
        return f"`PRAGMA user_version` must give [(1,)], but it gives {version}."
    if (runs := query(path, "SELECT fingerprint FROM run")) != [(fingerprint,)]:
        return f"The table `run` must have one row, with {fingerprint!r}, but it has {runs}."
    rows = query(path, "SELECT number, node, record, checksum FROM entries ORDER BY number")
    if not rows:
        return "`SELECT number, node, record, checksum FROM entries` gives no rows."
    if (numbers := [row[0] for row in rows]) != list(range(1, len(rows) + 1)):
        return f"The entries' numbers must be 1, 2, 3..., but they are {numbers}."
    for number, node, text, checksum in rows:
        if "status" not in _json_object(text):
            return f"Entry {number} must hold a Record as a JSON object, but it has {text!r}."
        if checksum != workflow_journal.checksum(number, node, text):
            return f"Entry {number} does not have the checksum of its number, node and record."
    return ""


def store_finished_run(path: Path, config: dict[str, Any]) -> None:
    """Write a journal in which every node has succeeded. One commit is enough, and is quick."""
    text = json.dumps(asdict(workflow_journal.Record("succeeded", 1, {}, {}, None, 60.0)))
    entries = [(number, node["id"], text) for number, node in enumerate(config["nodes"], 1)]
    rows = [(*entry, workflow_journal.checksum(*entry)) for entry in entries]
    with closing(_connect(path)) as db, db:
        db.executescript("BEGIN;" + VERSION_1)
        db.execute("UPDATE run SET fingerprint = ?", [workflow_journal.fingerprint(config, {})])
        db.execute("DELETE FROM entries")
        db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", rows)


def quick_commits() -> AbstractContextManager[object]:
    """Inside the block, the answer's commits do not wait for the disk either."""
    connect = sqlite3.connect

    def quick(*args: Any, **options: Any) -> sqlite3.Connection:
        db: sqlite3.Connection = connect(*args, **options)
        with suppress(sqlite3.Error):  # the answer must find a damaged file for itself
            db.execute("PRAGMA synchronous = OFF")
        return db

    return patched(sqlite3, "connect", quick)

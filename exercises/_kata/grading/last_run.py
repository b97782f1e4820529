"""What the last report showed, read back from results.json. It is what the teacher decided on."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

from exercises._kata.course import UsageError
from exercises._kata.grading.names import Index
from exercises._kata.grading.notes import digest
from exercises._kata.grading.records import Identity

RESULTS = "results.json"


@dataclass(frozen=True, eq=False)
class LastRow:
    who: Identity
    labels: list[str]  # all that a line of the adjustments could have called it
    codes: list[str]  # of its work and its questions
    final: Decimal
    imported: Decimal | None = None
    is_scaled: bool = False  # the run had a platform, and says what that got
    graded: Sequence[str] = ()  # its files' paths in the folder or, in the first format, digests


@dataclass(frozen=True)
class LastRun:
    rows: list[LastRow] = field(default_factory=list)  # none, before the first run
    # For each line of the adjustments, the codes that it is tied to: a list for each equal line.
    ties: dict[str, list[list[str]]] = field(default_factory=dict)
    answered: dict[str, list[str]] | None = None  # the first format has this in place of `ties`
    seed: int = 0

    @cached_property
    def by_label(self) -> Index[LastRow]:
        return Index(self.rows, lambda row: row.labels)


def read_last_run(folders: list[Path]) -> LastRun:
    """The run in the first of these folders that has one."""
    for path in [folder / RESULTS for folder in folders if (folder / RESULTS).is_file()]:
        try:
            return last_run_of(json.loads(path.read_bytes()), path.parent)
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
            raise UsageError(
                f"{path} is not as `grade` wrote it, so the work that your decisions were made on "
                "is not known. Restore it; or rename it, to tie them to today's work"
            ) from None
    return LastRun()


def last_run_of(results: dict[str, Any], folder: Path) -> LastRun:
    rows = [_row(record, folder) for record in results["students"]]
    answered = None if "ties" in results else results.get("answered", {})
    return LastRun(rows, results.get("ties", {}), answered, results["seed"])


def _row(record: dict[str, Any], folder: Path) -> LastRow:
    who = Identity(record["student"], record["student_id"])
    final, imported = Decimal(str(record.get("final", record["total"]))), record.get("imported")
    if "codes" in record:
        mark = None if imported is None else Decimal(str(imported))
        labels, codes, paths = record["labels"], record["codes"], list(record["graded"].values())
        return LastRow(who, labels, codes, final, mark, "imported" in record, paths)
    # The first format names the graded files only in the feedback.
    feedback = folder / record["feedback"]
    text = feedback.read_bytes().decode("utf-8", "replace") if feedback.is_file() else ""
    graded = sorted(re.findall(r"^Graded: .*, SHA-256 (\w{64})", text, re.M))
    return LastRow(who, [], [f"work {digest(graded)}"], final, graded=graded)

"""What the last run in `--out` left for this one, in its results.json."""

import json
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from exercises._kata.grading.records import Identity


@dataclass(frozen=True)
class LastRun:
    marks: list[tuple[Identity, Decimal]] = field(default_factory=list)
    # For each adjustment that was written without a question: the decisions that it first met.
    answered: dict[str, list[str]] = field(default_factory=dict)


def read_last_run(out: Path) -> LastRun:
    """A file that is missing, or that `grade` did not write, gives an empty run."""
    try:
        results = json.loads((out / "results.json").read_bytes())
        marks = []
        for row in results["students"]:
            mark = Decimal(str(row.get("final", row["total"])))
            marks.append((Identity(row["student"], row["student_id"]), mark))
        return LastRun(marks, results.get("answered", {}))
    except (OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
        return LastRun()

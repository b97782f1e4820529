"""Notes: all that may cost a student points, apart from a failing test.

A note is a kind and its facts. It becomes English only when it is shown, and notes.toml has the
words. Some notes ask for a decision: a mark waits on them.
"""

import hashlib
import string
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exercises._kata.course import read_toml
from exercises._kata.text import some

WORDING = read_toml(Path(__file__).with_name("notes.toml"))
DECISIONS: dict[str, dict[str, Any]] = WORDING["decisions"]


@dataclass(frozen=True)
class Note:
    kind: str  # its name in notes.toml
    facts: Mapping[str, Any]
    is_settled: bool = False  # a line of the adjustments has answered it
    work: str = ""  # a digest of the work that it is about, where its facts do not hold that
    is_personal: bool = False  # it is about one member's own line, so the group's cannot answer it

    @property
    def wording(self) -> dict[str, Any]:
        """Its entry in notes.toml. The entry of its decision gives the keys that it lacks."""
        return {**DECISIONS.get(self.decision, {}), **WORDING["notes"][self.kind]}

    @property
    def decision(self) -> str:
        """The name of the decision that it asks for, or "" if it is only information."""
        return str(WORDING["notes"][self.kind].get("decision", ""))

    @property
    def code(self) -> str:
        """Names this one decision. It changes with the fact `evidence`, or else with any fact."""
        return f"{self.decision} {digest(self.facts.get('evidence', self.facts))}{self.work}"

    def for_reader(self, reader: str) -> str:
        """The text for "teacher" or "student". It is "" if that reader is not shown the note."""
        return _Wording().format(self.wording.get(reader, ""), **self.facts)


def digest(evidence: object, length: int = 6) -> str:
    return hashlib.sha256(ascii(evidence).encode("ascii")).hexdigest()[:length]


def note(kind: str, **facts: Any) -> Note:
    return Note(kind, facts)


def texts(notes: list[Note], reader: str) -> list[str]:
    return list(filter(None, dict.fromkeys(each.for_reader(reader) for each in notes)))


class _Wording(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list):
            return some(value, int(format_spec or 5)) or "nothing"
        return format(value, format_spec)

"""Blackboard: `HW_2_2026001_attempt_2026-03-01-10-00-00_fifo.py`, beside a receipt."""

import contextlib
import re
from os.path import commonprefix

from exercises._kata.grading.notes import note
from exercises._kata.grading.platforms.base import Claim, Platform, Tops
from exercises._kata.grading.records import MB, UNREADABLE, File, Identity

NAME = re.compile(r"(?P<who>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")


class Blackboard(Platform):
    name, title = "blackboard", "Blackboard"
    gives_school_ids = True

    def claims(self, tops: Tops) -> dict[str, Claim]:
        matches = [found for name in tops if (found := NAME.fullmatch(name))]
        # `who` is the assignment, then the username. Either may hold underscores.
        owners = {}
        for found in matches:
            if not found["file"] and (owner := _receipt(tops[found[0]], found["who"])):
                owners[found["who"]] = owner
        assignments = [who.removesuffix(owner.student_id) for who, owner in owners.items()]
        shared = commonprefix(assignments + [found["who"] for found in matches])
        assignment = shared[: shared.rfind("_") + 1]

        claims = {}
        for found in matches:
            username = found["who"].removeprefix(assignment)
            owner = owners.get(found["who"], Identity(username, username))
            doubt = None if found["who"] in owners else note("no_receipt")
            file = found["file"] or "receipt.txt"
            version = int(found["time"].replace("-", ""))
            claims[found[0]] = Claim((owner,), file, version, note=doubt)
        return claims


def _receipt(entry: File, who: str) -> Identity | None:
    """The first line is `Name: Ann Lee (2026001)`, with the label in any language."""
    with contextlib.suppress(*UNREADABLE):
        line = entry.read(MB).decode("utf-8-sig", "replace").partition("\n")[0][:500]
        found = re.fullmatch(r"[^:：]*[:：](.+)\((.+)\)", line.strip())
        if found and who.endswith(f"_{found[2]}"):
            return Identity(found[1].strip(), found[2])
    return None

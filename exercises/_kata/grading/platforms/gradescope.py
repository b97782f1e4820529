"""Gradescope's export: `submission_123/fifo.py`, beside a file that says whose each one is."""

import contextlib
import io
import json
import re

from exercises._kata.course import UsageError
from exercises._kata.grading.notes import note
from exercises._kata.grading.platforms.base import Claim, Platform, Tops
from exercises._kata.grading.records import MB, UNREADABLE, File, Identity

METADATA = "submission_metadata.yml"


class Gradescope(Platform):
    name, title = "gradescope", "Gradescope"
    gives_school_ids = True

    def claims(self, tops: Tops) -> dict[str, Claim]:
        if METADATA not in tops:
            return {}
        submitters = _submitters(tops[METADATA])
        claims = {METADATA: Claim()}
        for name in [*tops, *submitters]:  # someone whose folder is missing still gets a row
            if people := submitters.get(name):
                owners = [
                    Identity(p.get("name", name), p.get("sid", ""), p.get("email", name))
                    for p in people
                ]
                group = note("shared_submission", names=[owner.name for owner in owners])
                claims[name] = Claim(tuple(owners), note=group if len(owners) > 1 else None)
            elif re.fullmatch(r"submission_\d+", name):
                claims[name] = Claim((Identity(name),), note=note("not_in_metadata", file=METADATA))
        return claims


def _submitters(metadata: File) -> dict[str, list[dict[str, str]]]:
    """Read the little of the YAML that is needed: each submission's own `:submitters:`."""
    people: dict[str, list[dict[str, str]]] = {}
    submission = section = ""
    try:
        for line in io.StringIO(metadata.read(200 * MB).decode("utf-8-sig"), newline=None):
            if found := re.match(r"(submission_\d+):", line):
                submission, section = found[1], ""
                people[submission] = []
            elif found := re.match(r"  :(\w+):", line):
                section = found[1]
            elif section == "submitters" and (found := re.match(r" +(- )?:(\w+):(.*)", line)):
                if found[1]:
                    people[submission].append({})
                people[submission][-1][found[2]] = _unquoted(found[3].strip())
    except (*UNREADABLE, LookupError) as error:
        raise UsageError(f"cannot read {METADATA}: {error}") from None
    return people


def _unquoted(value: str) -> str:
    if value.startswith("'"):
        return value[1:-1].replace("''", "'")
    if value.startswith('"'):
        with contextlib.suppress(ValueError):  # YAML has a few escapes that JSON lacks
            return str(json.loads(value))
    return value

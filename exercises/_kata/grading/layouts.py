"""The layouts of a download. Each is given all the top-level names, and says whose each one is."""

import contextlib
import io
import json
import re
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from os.path import commonprefix
from pathlib import PurePosixPath

from exercises._kata.course import UsageError
from exercises._kata.grading import canvas
from exercises._kata.grading.listing import MB, UNREADABLE, Entry

MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
BLACKBOARD = re.compile(r"(?P<who>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
BRIGHTSPACE = re.compile(r"(?P<key>\d+-\d+) - (?P<name>.+) - [^-]*\d{4}[^-]*")
METADATA = "submission_metadata.yml"


@dataclass(frozen=True)
class Owner:
    name: str
    student_id: str = ""
    key: str = ""  # keeps apart two people of one name, where the platform gives no id


@dataclass(frozen=True)
class Claim:
    owners: tuple[Owner, ...] = ()  # none, for a file of the platform's own
    file: str = ""  # what the student called the file, if the platform renamed it
    version: int = 0
    late: bool = False
    note: str = ""


@dataclass(eq=False)
class Student:
    name: str
    student_id: str = ""
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def upload(self) -> Hashable:
        """The same for all members of a group, even if the download lists each as a student."""
        return next((entry.open for entry in self.entries if entry.open), self)


Tops = Mapping[str, Entry]  # the download's top-level files and folders, by name


@dataclass(frozen=True)
class Layout:
    title: str
    read: Callable[[Tops], dict[str, Claim]]


def _folders(tops: Tops) -> dict[str, Claim]:
    claims = {}
    for name, entry in tops.items():
        stem = PurePosixPath(name).stem
        if entry.is_zip or (entry.is_other_archive and stem in tops):
            claims[name] = Claim((Owner(stem),))
        elif entry.is_other_archive:
            claims[name] = Claim((Owner(name),), note="a loose file: not a folder or a zip")
        elif entry.open is None:  # a folder, or a link that may be one
            claims[name] = Claim((Owner(name),))
    return claims


def _canvas(tops: Tops) -> dict[str, Claim]:
    uploads = canvas.read_names(tops)
    # A folder counts only beside its owner's files: then it is an upload that was unpacked.
    users = {upload[:2] for name, upload in uploads.items() if not tops[name].is_folder}
    return {
        name: Claim((Owner(each.name, each.user_id),), each.file, int(each.file_id or 0), each.late)
        for name, each in uploads.items()
        if (each.name, each.user_id) in users
    }


def _moodle(tops: Tops) -> dict[str, Claim]:
    claims = {}
    for name in tops:
        if found := MOODLE.fullmatch(name):
            note = "" if found["id"] else "Moodle's group for students who are in no group"
            owner = Owner(found["name"], found["id"] or "")
            claims[name] = Claim((owner,), found["file"], note=note)
    return claims


def _blackboard(tops: Tops) -> dict[str, Claim]:
    matches = [found for name in tops if (found := BLACKBOARD.fullmatch(name))]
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
        owner = owners.get(found["who"], Owner(username, username))
        note = "" if found["who"] in owners else "no Blackboard receipt; check the username"
        file = found["file"] or "receipt.txt"
        claims[found[0]] = Claim((owner,), file, int(found["time"].replace("-", "")), note=note)
    return claims


def _receipt(entry: Entry, who: str) -> Owner | None:
    """The first line is `Name: Ann Lee (2026001)`, with the label in any language."""
    with contextlib.suppress(*UNREADABLE):
        line = entry.read(MB).decode("utf-8-sig", "replace").partition("\n")[0][:500]
        found = re.fullmatch(r"[^:：]*[:：](.+)\((.+)\)", line.strip())
        if found and who.endswith(f"_{found[2]}"):
            return Owner(found[1].strip(), found[2])
    return None


def _brightspace(tops: Tops) -> dict[str, Claim]:
    claims = {"index.html": Claim()} if "index.html" in tops else {}
    for name, entry in tops.items():
        if entry.is_folder and (found := BRIGHTSPACE.fullmatch(name)):
            claims[name] = Claim((Owner(found["name"], key=found["key"]),))
    return claims


def _gradescope(tops: Tops) -> dict[str, Claim]:
    if METADATA not in tops:
        return {}
    submitters = _submitters(tops[METADATA])
    claims = {METADATA: Claim()}
    for name in [*tops, *submitters]:  # someone whose folder is missing still gets a row
        if people := submitters.get(name):
            owners = [
                Owner(p.get("name", name), p.get("sid", ""), p.get("email", name)) for p in people
            ]
            group = f"one submission for {', '.join(owner.name for owner in owners)}"
            claims[name] = Claim(tuple(owners), note=group if len(owners) > 1 else "")
        elif re.fullmatch(r"submission_\d+", name):
            claims[name] = Claim((Owner(name),), note=f"{METADATA} does not say whose this is")
    return claims


def _submitters(metadata: Entry) -> dict[str, list[dict[str, str]]]:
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


# A name belongs to the first layout that claims it, so the looser patterns come last.
LAYOUTS = {
    "moodle": Layout("Moodle", _moodle),
    "blackboard": Layout("Blackboard", _blackboard),
    "brightspace": Layout("Brightspace", _brightspace),
    "gradescope": Layout("Gradescope", _gradescope),
    "canvas": Layout("Canvas", _canvas),
    "folders": Layout("folders", _folders),
}

"""No platform: a folder or a zip for each student, and a plain class list."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from exercises._kata.grading.csv_files import Table
from exercises._kata.grading.notes import WORDING, note
from exercises._kata.grading.platforms.base import Claim, Person, Platform, Roster, Tops
from exercises._kata.grading.records import File, Identity

COPY = re.compile(r"(?: ?\(\d+\)|[ _-]+copy(?: \d+)?|-main|-master|-[0-9a-f-]{36})+$")
# What one person calls the folders of their own work: `old`, `week 2`, `final_v2`.
OWN_WORDS = (
    "answers?|attempts?|backups?|code|copy|drafts?|exercises?|final|first|handout|homework|hw|kata|"
    "latest|mine|my|new|old|original|parts?|second|solutions?|src|starters?|try|v|versions?|week|"
    "work"
)
OWN_FOLDER = re.compile(rf"(?:(?:{OWN_WORDS})[ _-]?(?:\d{{1,2}}(?!\d)[ _-]?)?){{1,4}}")


class Folders(Platform):
    name = title = "folders"
    crowd_advice = WORDING["crowds"]["folders"]

    def claims(self, tops: Tops) -> dict[str, Claim]:
        claims = {}
        for name, entry in tops.items():
            stem = PurePosixPath(name).stem
            if entry.is_zip or (entry.is_other_archive and stem in tops):
                claims[name] = Claim((Identity(stem),))
            elif entry.is_other_archive:
                claims[name] = Claim((Identity(name),), note=note("loose_file"))
            elif entry.open is None:  # a folder, or a link that may be one
                claims[name] = Claim((Identity(name),))
        return claims

    def people_among(self, copies: list[File]) -> list[str]:
        """Side-by-side folders, unless one copy lies above the rest, as a single student's does."""
        paths = [file.parts[:-1] for file in copies]
        shared: list[str] = []
        while all(paths) and len({path[0] for path in paths}) == 1:
            shared.append(paths[0][0])
            paths = [path[1:] for path in paths]
        if not all(paths):
            return []
        names = {path[0] for path in paths if not re.match(r"\d\d_[a-z]", path[0])}
        return ["/".join([*shared, name]) for name in like_people(names)]

    def is_roster(self, columns: Collection[str]) -> bool:
        return {"student", "student id"} <= set(columns)

    def roster(self, table: Table, column: str | None) -> Roster:
        people = [Person(Identity(row["student"], row["student id"]), row) for row in table.lines]
        return Roster(self, people)


def like_people(names: Iterable[str]) -> list[str]:
    """The folders or zips that may each be another person's. A copy of one does not count."""
    people: dict[str, str] = {}
    for name in sorted(names):
        plain = unicodedata.normalize("NFKC", name).casefold().removesuffix(".zip")
        plain = COPY.sub("", plain)
        if not OWN_FOLDER.fullmatch(plain):
            people.setdefault(plain, name)
    return list(people.values())

"""Brightspace: `10001-500001 - Ann Lee - Mar 1, 2026 926 PM/fifo.py`, beside an index.html."""

import re

from exercises._kata.grading.platforms.base import Claim, Platform, Tops
from exercises._kata.grading.records import Identity

NAME = re.compile(r"(?P<key>\d+-\d+) - (?P<name>.+) - [^-]*\d{4}[^-]*")


class Brightspace(Platform):
    name, title = "brightspace", "Brightspace"

    def claims(self, tops: Tops) -> dict[str, Claim]:
        claims = {"index.html": Claim()} if "index.html" in tops else {}
        for name, entry in tops.items():
            if entry.is_folder and (found := NAME.fullmatch(name)):
                claims[name] = Claim((Identity(found["name"], key=found["key"]),))
        return claims

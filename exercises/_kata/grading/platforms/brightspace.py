"""Brightspace: `10001-500001 - Ann Lee - Mar 1, 2026 926 PM/fifo.py`, or `... PM - fifo.py`."""

import re
from datetime import datetime

from exercises._kata.grading.platforms.base import Claim, Platform, Tops
from exercises._kata.grading.records import Identity

NAME = re.compile(
    r"(?P<key>\d+-\d+) - (?P<name>.+?) - (?P<date>[^-]*\d{4}[^-]*?)(?: - (?P<file>.+))?"
)


class Brightspace(Platform):
    name, title = "brightspace", "Brightspace"

    def claims(self, tops: Tops) -> dict[str, Claim]:
        claims = {"index.html": Claim()} if "index.html" in tops else {}
        for name, entry in tops.items():
            if (found := NAME.fullmatch(name)) and (entry.is_folder or found["file"]):
                owner = Identity(found["name"], key=found["key"])
                claims[name] = Claim((owner,), found["file"] or "", _version(found["date"]))
        return claims


def _version(date: str) -> int:
    """Higher for a later upload. A date in another language gives 0, so no upload is preferred."""
    padded = re.sub(r" (\d{3} [AP]M)$", r" 0\1", date)  # 126 PM is 01:26, not 12:06
    try:
        return int(datetime.strptime(padded, "%b %d, %Y %I%M %p").strftime("%Y%m%d%H%M"))
    except ValueError:
        return 0

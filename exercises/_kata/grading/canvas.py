"""Read the names in a Canvas download, such as `leeann_LATE_101_9001_fifo.py`.

A group's name may end in a number and a file's name may start with one, so one name can often be
read in two ways. The other names settle it, since ids of one kind are about equally long.
"""

import re
import statistics
from collections.abc import Iterable
from typing import NamedTuple

ANONYMOUS = re.compile(
    r"(LATE_)?anon_([A-Za-z0-9]+)_(?:([0-9]{1,20})_|(?=(?:text|link)\.html$))(.+)"
)
TYPED_IN = ("text.html", "link.html")  # a text or a link, which has no file id


class Upload(NamedTuple):
    name: str
    user_id: str
    file_id: str
    file: str
    late: bool


def read_names(names: Iterable[str]) -> dict[str, Upload]:
    """What each name says, for those that can be Canvas's."""
    readings = {name: _readings(name) for name in names}
    certain = [found[0] for found in readings.values() if len(found) == 1 and found[0].file_id]
    users = {(upload.name, upload.user_id) for upload in certain}
    user_length = statistics.median([len(upload.user_id) for upload in certain] or [0])
    file_length = statistics.median([len(upload.file_id) for upload in certain] or [0])

    def oddness(upload: Upload) -> float:
        if (upload.name, upload.user_id) in users:
            return -1
        if not certain:
            return len(upload.user_id) < 3  # so short a number is more likely a group's
        odd = abs(len(upload.user_id) - user_length)
        return odd + (abs(len(upload.file_id) - file_length) if upload.file_id else 0)

    return {name: min(found, key=oddness) for name, found in readings.items() if found}


def _readings(name: str) -> list[Upload]:
    if found := ANONYMOUS.fullmatch(name):
        mark, code, file_id, file = found.groups("")
        return [Upload(f"anon_{code}", code, file_id, file, bool(mark))]
    words = name.split("_")
    readings: list[Upload] = []
    for place in range(1, len(words) - 1):
        user_id, following = words[place], words[place + 1 :]
        if not _is_number(user_id):
            if readings and user_id != "LATE":
                break  # numbers after this belong to the file's own name
            continue
        late = place > 1 and words[place - 1] in ("LATE", "late")
        who = "_".join(words[: place - 1 if late else place])
        if len(following) > 1 and _is_number(following[0]):
            readings.append(Upload(who, user_id, following[0], "_".join(following[1:]), late))
        elif len(following) == 1 and following[0] in TYPED_IN:
            readings.append(Upload(who, user_id, "", following[0], late))
        if late and readings:
            return readings[-1:]  # the ids come right after LATE
    readings = [each for each in readings if each.name and each.file]
    # An id never starts with 0, as the 04 of 04_fifo.py does.
    likely = [each for each in readings if "0" not in (each.user_id[:1], each.file_id[:1])]
    return likely or readings[:1]


def _is_number(word: str) -> bool:
    return re.fullmatch("[0-9]{1,20}", word) is not None

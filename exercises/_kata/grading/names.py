"""Find people by a name or an id, however a platform or a spreadsheet has spelt it."""

import functools
import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Generic

from exercises._kata.grading.records import Identity, Item


class Index(Generic[Item]):
    """Finds items by an id or a name: exactly if it can, and otherwise as platforms spell it."""

    def __init__(self, items: Iterable[Item], labels: Callable[[Item], Iterable[str]]) -> None:
        self._exact: dict[str, dict[Item, None]] = defaultdict(dict)
        self._loose: dict[str, dict[Item, None]] = defaultdict(dict)
        self._stripped: dict[str, dict[Item, None]] = defaultdict(dict)
        for item in items:
            for label in filter(None, labels(item)):
                self._exact[_exactly(label)][item] = None
                for spelling in _spellings(label):
                    self._loose[spelling][item] = None
                for spelling in _stripped(label):
                    self._stripped[spelling][item] = None

    def find(self, label: str) -> list[Item]:
        spelling = _spellings(label)[0]
        found = self._exact.get(_exactly(label)) or self._loose.get(spelling)
        return list(found or self._stripped.get(spelling) or [])


def can_be_spelt(name: str, spelling: str) -> bool:
    """Whether a download's `spelling` can be this name, perhaps with a prefix such as a group's."""
    possible = _spellings(name) + _stripped(name)
    return any(_spellings(spelling)[0].endswith(each) for each in possible if each)


def alphabetical(who: Identity) -> tuple[str, ...]:
    # Decomposed, an accented letter sorts beside its plain one.
    return unicodedata.normalize("NFD", who.name).casefold(), who.name, who.student_id, who.key


@functools.cache
def _exactly(label: str) -> str:
    return " ".join(unicodedata.normalize("NFC", label).casefold().split())


@functools.cache
def _spellings(label: str) -> list[str]:
    """Letters only, starting at each word: Canvas writes both Ann Lee and "Lee, Ann" as leeann."""
    if label.strip().isdigit():
        return [label.strip().lstrip("0")]  # a spreadsheet drops an id's leading zeros
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", label).casefold())
    words = re.findall(r"[^\W_]+", plain[:200])
    # Digits keep their order, and stay apart: Team 1 2 is not Team 12, nor Team 2 1.
    if any(word.isdigit() for word in words):
        return [re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))]
    return ["".join(words[start:] + words[:start]) for start in range(len(words))] or [label]


@functools.cache
def _stripped(label: str) -> list[str]:
    """What is left once a platform has dropped the characters that it keeps out of file names."""
    escaped = html.escape(label).replace("&#x27;", "&#039;")  # Ann & Bob becomes Ann amp; Bob
    in_ascii = unicodedata.normalize("NFC", label).encode("ascii", "ignore").decode("ascii")
    joined = re.sub(r"[\W_]", "", label)  # Lab 2.1 becomes lab21
    forms = [form for form in [escaped, in_ascii, joined] if any(map(str.isalpha, form))]
    return [spelling for form in forms for spelling in _spellings(form)]

"""The plain records that every stage shares: who someone is, and a file of a download."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import IO, TypeVar

MB = 2**20
OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")
# zipfile has no one error class: these cover damage, passwords and unknown formats.
UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)

Item = TypeVar("Item")
Key = TypeVar("Key")


@dataclass(frozen=True)
class Identity:
    """Who someone is, as a download or a roster says. It may be a group."""

    name: str
    student_id: str = ""
    key: str = ""  # keeps apart two people of one name, where the platform gives no id

    def __str__(self) -> str:
        return f"{self.name} {self.student_id}".strip()


@dataclass(frozen=True, slots=True)
class File:
    """A file or a folder, on disk or inside a zip."""

    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None = None  # None for a folder, or if there is a problem
    problem: str = ""
    version: int = 0  # of two uploads, the later has the higher version
    late: bool = False
    shown: str = ""  # the path in the download, where `parts` alone would not tell files apart
    packed: str = ""  # the comment of the zip that it lies in, where `pack` records its scores
    digest: str = ""  # of its content; only for a file that the student uploaded

    @property
    def path(self) -> str:
        return self.shown or "/".join(self.parts)

    @property
    def is_folder(self) -> bool:
        return self.open is None and not self.problem

    @property
    def is_other_archive(self) -> bool:
        return self.open is not None and self.parts[-1].lower().endswith(OTHER_ARCHIVES)

    @property
    def is_notebook(self) -> bool:
        return self.parts[-1].lower().endswith(".ipynb")

    @property
    def may_be_work(self) -> bool:
        is_python = ".py" in self.parts[-1].lower()
        return is_python or self.is_zip or self.is_other_archive or self.is_notebook

    @property
    def is_zip(self) -> bool:
        return self.open is not None and self.parts[-1].lower().endswith(".zip")

    def read(self, limit: int) -> bytes:
        if self.open is None:
            raise ValueError(self.problem)
        with self.open() as file:
            content = file.read(limit + 1)
        if len(content) > limit:
            raise ValueError(f"it is larger than the limit of {limit // MB} MB")
        return content


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """The items that share each key, in their own order."""
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def usual_name(name: str) -> str:
    """Undo what browsers and platforms do to a name: `FIFO (1).py` and `fifo-2.py` are fifo.py."""
    return re.sub(r"(?: ?\(\d+\)|-[0-9a-f-]{36}|-\d+){1,3}(?=\.py$)", "", name[:255].casefold())

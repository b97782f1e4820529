"""List the files of a folder or a zip alike. Nothing is unpacked, and no link is followed."""

import io
import os
import stat
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from exercises._kata.grading.notes import Note, note
from exercises._kata.grading.records import MB, UNREADABLE, File

ZIP_SIZE, ZIP_EXPANDED, ZIP_ENTRIES = 50 * MB, 200 * MB, 20_000  # for one student's zip
MOST_ZIPS = 20
LINK = "is a link, and links are not followed"


def is_litter(name: str) -> bool:
    """Made by a tool, not by a student."""
    known = {"__macosx", "__pycache__", "site-packages", "thumbs.db", "desktop.ini"}
    known |= {"node_modules", "_kata"}
    return name.casefold() in known or (name.startswith(".") and name != "..")


def list_folder(root: Path) -> Iterator[File]:
    root = root.resolve()
    pending: list[tuple[str, ...]] = [()]
    while pending:
        parts = pending.pop()
        try:
            with os.scandir(root.joinpath(*parts)) as scan:
                children = [child for child in scan if not is_litter(child.name)]
        except OSError as error:
            if not parts:
                raise
            yield File(parts, problem=f"cannot be read: {error.strerror}")
            continue
        for child in children:
            inner, path = (*parts, child.name), Path(child)
            # A Windows junction is no symlink, but it resolves to another place.
            if child.is_symlink() or (child.is_dir() and path.resolve() != path):
                yield File(inner, problem=LINK)
            elif child.is_dir():
                pending.append(inner)
                yield File(inner)
            elif child.is_file():
                yield File(inner, partial(_open_bytes, child.path))
            else:
                yield File(inner, problem="is not an ordinary file")


def _open_bytes(path: str) -> IO[bytes]:
    return Path(path).open("rb")


def list_zip(archive: zipfile.ZipFile, of_one_student: bool = False) -> Iterator[File]:
    # Windows PowerShell writes \ between folders. In a zip that uses /, a \ in a folder's name is
    # part of that name, as in the login NORTH\ann.
    names = [info.orig_filename for info in archive.infolist()]
    keep_backslashes = not of_one_student and any("/" in name.rstrip("/") for name in names)
    comment = archive.comment.decode("utf-8", "replace")
    for info in archive.infolist():
        folders, slash, last = info.orig_filename.rpartition("/")
        if not keep_backslashes:
            folders = folders.replace("\\", "/")
        if not (keep_backslashes and last.lower().endswith(".zip")):
            last = last.replace("\\", "/")
        name = folders + slash + last
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if not parts:
            continue
        if ".." in parts or name.startswith("/"):
            yield File(parts, problem="points outside its zip, and was not read")
        elif stat.S_ISLNK(info.external_attr >> 16):
            yield File(parts, problem=LINK)
        elif name.endswith("/"):
            yield File(parts)
        elif info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            yield File(parts, partial(archive.open, info), packed=comment)
        else:  # zipfile expands the other kinds with no limit on memory
            yield File(parts, problem="is compressed in an unusual way; zip it with Deflate")


def list_inner_zip(entry: File) -> list[File]:
    """The contents of a student's zip. Raises one of UNREADABLE if it is damaged or too big."""
    content = entry.read(ZIP_SIZE)
    # Each entry has this mark. Counting them is far cheaper than letting zipfile load them.
    if content.count(b"PK\x01\x02") > ZIP_ENTRIES:
        raise ValueError(f"it has more than the limit of {ZIP_ENTRIES:,} files")
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(info.file_size for info in archive.infolist()) > ZIP_EXPANDED:
        raise ValueError(f"it expands past the limit of {ZIP_EXPANDED // MB} MB")
    files = []
    for inner in list_zip(archive, of_one_student=True):
        inner = replace(inner, parts=entry.parts + inner.parts, shown=f"{entry.path}/{inner.path}")
        files.append(replace(inner, version=entry.version, late=entry.late))
    return files


def with_zips_opened(sent: Iterable[File]) -> tuple[list[File], list[Note]]:
    """A student's files, with each zip replaced by what it holds, and with no litter."""
    entries = _tidy(sent)
    zips = [entry for entry in entries if entry.is_zip]
    if len(zips) > MOST_ZIPS:
        return entries, [note("too_many_zips", limit=MOST_ZIPS)]
    found = []
    opened = [entry for entry in entries if not entry.is_zip]
    for entry in zips:
        try:
            inner = _tidy(list_inner_zip(entry))
        except UNREADABLE as error:
            found.append(note("unreadable", path=entry.path, why=str(error)))
            inner = [entry]
        else:
            found += [note("nested_zip", path=each.path) for each in inner if each.is_zip][:1]
        opened += inner or [entry]
    return opened, found


def _tidy(entries: Iterable[File]) -> list[File]:
    kept = [entry for entry in entries if not any(map(is_litter, entry.parts))]
    return sorted(kept, key=lambda entry: (entry.parts, entry.version, entry.path))

"""Write a zip: a student's answers, a handout, an autograder or a class's feedback."""

import io
import os
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from exercises._kata.course import UsageError
from exercises._kata.source import fingerprint


def check_destination(out: Path, force: bool) -> None:
    if out.suffix.lower() != ".zip":
        raise UsageError(
            f"{str(out)!r} must end in .zip; name the zip first, and any exercises after it"
        )
    if out.exists() and not force:
        raise UsageError(f"{out} exists; choose another name, or give --force to replace it")


def write_zip(out: Path, files: Mapping[str, bytes], force: bool, comment: str = "") -> None:
    """If writing fails, an earlier zip of that name is left as it was."""
    check_destination(out, force)
    out.parent.mkdir(parents=True, exist_ok=True)
    # Not in a temporary folder: on Windows, the zip would keep that folder's private permissions.
    draft = out.with_name(f".unfinished-{os.getpid()}.zip")
    try:
        draft.write_bytes(zipped(dict(sorted(files.items())), comment))
        draft.replace(out)
    finally:
        draft.unlink(missing_ok=True)


def zipped(files: Mapping[str, bytes], comment: str = "") -> bytes:
    """`files` has the content for each path in the zip. A shell script is made ready to run."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = comment.encode("utf-8")
        for name, content in files.items():
            is_script = content.startswith(b"#!/bin/sh") and not name.endswith(".py")
            info = zipfile.ZipInfo(name)
            info.create_system = 3  # Unix, even on Windows, or unzip would ignore the run bit
            info.external_attr = (0o100755 if is_script else 0o100644) << 16
            content = content.replace(b"\r\n", b"\n") if is_script else content
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def score_line(exercise: str, files: Mapping[str, bytes], score: int | str) -> str:
    """A line for the comment of `pack`'s zip. The digest ties the score to these very files."""
    digest = fingerprint(b"\0".join(files[name] for name in sorted(files)))
    return f"{exercise} {digest[:16]} {score}"


def packed_score(comment: str, exercise: str, files: Mapping[str, bytes]) -> int:
    """The score that `pack` showed for these files, or 0 if the comment records none."""
    found = re.search(re.escape(score_line(exercise, files, "")) + r"(\d{1,6})\b", comment)
    return int(found[1]) if found else 0

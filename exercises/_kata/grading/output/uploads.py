"""What goes back to the platform: the marks, and the feedback."""

import io
import zipfile
from collections import defaultdict
from pathlib import Path

from exercises._kata.grading.csv_files import write_csv
from exercises._kata.grading.marks import Gradebook, Row
from exercises._kata.grading.output.feedback import feedback_text, mark_lines
from exercises._kata.grading.platforms.base import Roster


def write_uploads(folder: Path, book: Gradebook) -> None:
    if book.roster and book.roster.platform.takes_marks:
        # Only students with a new mark get a line, since a blank cell would clear an old one.
        marks = {
            row.student.person: row.imported
            for row in book.rows
            if row.student.person and row.imported is not None
        }
        write_csv(folder / "import.csv", book.roster.platform.import_lines(book.roster, marks))
    if any(download.platform.takes_feedback for download in book.downloads):
        readers = defaultdict(list)
        for row in book.rows:
            if row.feedback_name:
                readers[row.feedback_name].append(row)
        files = {name: _attachment(name, rows, book.roster) for name, rows in readers.items()}
        (folder / "feedback.zip").write_bytes(_zipped(files))


def _attachment(name: str, members: list[Row], roster: Roster | None) -> bytes:
    """A whole group reads one file. It gives the mark only if that is the same for them all."""
    first = members[0]
    alike = all(mark_lines(row, roster) == mark_lines(first, roster) for row in members)
    text = feedback_text(first, roster, first.student.group, with_mark=alike).encode("utf-8")
    return _zipped({"feedback.txt": text}) if name.endswith(".zip") else text


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()

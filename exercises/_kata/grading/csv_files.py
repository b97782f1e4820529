"""Read a teacher's CSV as a spreadsheet saves it, and write cells that stay text."""

import contextlib
import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from itertools import islice
from pathlib import Path

from exercises._kata.course import UsageError
from exercises._kata.grading.records import MB
from exercises._kata.text import harmless, some

TABLE_SIZE = 20 * MB
HEADER_WITHIN = 10  # rows with text: a title may stand above the header
# Canvas may repeat the header of a total. These are read, so a second one would be ambiguous.
ONLY_ONCE = {"student", "student id", "id", "group", "grade", "points", "late", "use", "reason"}
ONLY_ONCE |= {"written", "seen", "task"}
# A spreadsheet runs a cell that starts like a formula. In some countries `;` starts a cell.
FORMULA = r"(?=[\s\"]*[=+\-@])"


@dataclass(frozen=True)
class Line:
    where: str  # the file and line, for messages
    cells: dict[str, str]  # by the column's key, exactly as saved

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "").strip()

    def number(self, column: str, has_decimals: bool = False) -> Decimal:
        """A point or a comma may be the decimal mark. With `has_decimals`, 1.000 is surely 1."""
        text = self[column].replace("\N{MINUS SIGN}", "-")
        if re.fullmatch(r"[+-]?[1-9][.,]\d{3}", text) and not has_decimals:
            problem = "may mean thousands or decimals; write it with 2 decimals or none"
        elif re.fullmatch(r"[+-]?(\d{1,9}([.,]\d{0,20})?|[.,]\d{1,20})(E[+-]0\d)?", text):
            return Decimal(text.replace(",", "."))
        elif found := re.fullmatch(r"(\d{1,3})[., \xa0\u202f](\d{3})[.,](\d\d)", text):
            return Decimal(f"{found[1]}{found[2]}.{found[3]}")
        else:
            problem = "is not a number such as 2 or -1.5"
        raise UsageError(f"{self.where}: {text[:40]!r} under {column!r} {problem}")


@dataclass(frozen=True)
class Table:
    path: Path
    headers: dict[str, str]  # each column's key, and its header as saved
    lines: list[Line]


@contextlib.contextmanager
def found_in(place: str) -> Iterator[None]:
    """Start the message of any UsageError with this place in one of the teacher's files."""
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{place}: {error}") from None


def key(header: str) -> str:
    return " ".join(header.casefold().replace("_", " ").split())


def read_table(path: Path, is_header: Callable[[Collection[str]], bool], wanted: str) -> Table:
    """`is_header` is given a row's keys. `wanted` tells the teacher what a header must have."""
    if not path.is_file():
        raise UsageError(f"there is no file {str(path)!r}; check its name and its folder")
    if path.stat().st_size > TABLE_SIZE:
        raise UsageError(f"{path} is larger than the limit of {TABLE_SIZE // MB} MB")
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeError:
        raise UsageError(f'{path} is not UTF-8 text; save it as "CSV UTF-8"') from None
    csv.field_size_limit(TABLE_SIZE)  # a worksheet may hold a whole essay in one cell
    damage = ""
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
        rows = ((reader.line_num, row) for row in reader if any(map(str.strip, row)))  # noqa: B023
        try:
            for _, row in islice(rows, HEADER_WITHIN):
                if is_header([key(cell) for cell in row]):
                    return _table(path, row, list(rows))
        except csv.Error as error:
            if reader.line_num > 1:
                damage = f"{path}, line {reader.line_num}: {error}; is a quotation mark missing?"
    first = some(text.strip().splitlines()[:1])[:80]
    raise UsageError(damage or f"{path} starts with {first!r}, but {wanted}")


def _table(path: Path, header: list[str], rows: list[tuple[int, list[str]]]) -> Table:
    keys = [key(cell) for cell in header]
    lines = []
    for number, row in rows:
        where = f"{path}, line {number}"
        for place, cell in enumerate(row):
            if cell.strip() and not (place < len(keys) and keys[place]):
                raise UsageError(
                    f"{where}: {cell[:40]!r} is under no header; "
                    "put a cell that holds a comma or a semicolon in double quotes"
                )
        cells: dict[str, str] = {}
        for column, cell in zip(keys, row, strict=False):
            if cells.setdefault(column, cell) != cell and column in ONLY_ONCE:
                raise UsageError(f"{where}: there are two columns called {column!r}")
        lines.append(Line(where, cells))
    return Table(path, {key(cell): cell.strip() for cell in header if key(cell)}, lines)


def guarded(text: str) -> str:
    """The text with a ' wherever a spreadsheet would start to run it as a formula."""
    return re.sub(rf"(^|;){FORMULA}", r"\1'", text)


def unguarded(text: str) -> str:
    return re.sub(rf"(^|;)'{FORMULA}", r"\1", text)


def as_text(text: str) -> str:
    """A cell of one line, which is safe in a spreadsheet."""
    return guarded(" ".join(harmless(text).split()))[:2000]


def as_number(number: Decimal) -> str:
    """At most two decimals, and no needless zeros: 8, 8.5, 8.33."""
    rounded = number.quantize(Decimal("0.01"), ROUND_HALF_UP) + 0  # adding 0 turns -0 into 0
    return f"{rounded.normalize():f}"


def exactly(number: Decimal) -> str:
    """With every decimal, for the steps of a sum, which must add up."""
    return f"{(number + 0).normalize():f}"


def write_csv(path: Path, lines: Iterable[Iterable[str]], for_excel: bool = False) -> None:
    """Excel reads UTF-8 only after a byte order mark, which a platform's import may not expect."""
    with path.open("w", encoding="utf-8-sig" if for_excel else "utf-8", newline="") as file:
        csv.writer(file).writerows(lines)

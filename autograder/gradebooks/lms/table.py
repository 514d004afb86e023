"""A gradebook as a table of text, however a spreadsheet saved it. No cell is interpreted."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from autograder.errors import UserError

_DELIMITERS = ",;\t"
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_MOST_TITLE_ROWS = 30
_LONGEST_CELL = 2**30  # A worksheet can hold whole essays, as online text.
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)?")
_MAYBE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
# Thousands are certain where both marks appear: 1,000.00 and 1.000,00.
_THOUSANDS_MARK = re.compile(r"(?<=[0-9])([.,' \xa0\u202f])(?=[0-9]{3}(?!\1)[.,][0-9]+$)")


@dataclass(eq=False)
class Row:
    line: int
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


@dataclass
class Table:
    """Without title rows and empty rows, which no LMS accepts."""

    path: Path
    header: Row
    rows: list[Row]
    delimiter: str
    has_byte_order_mark: bool

    def fault(self, row: Row, cause: str) -> UserError:
        return UserError(f"{self.path}, line {row.line}: {cause}")

    def named(self, names: Collection[str]) -> int | None:
        """The column whose heading, in lower case, is one of `names`."""
        found = [c for c in range(len(self.header.cells)) if self.header[c].casefold() in names]
        if len(found) > 1:
            raise self.fault(self.header, f"two columns are called {self.header[found[0]]!r}.")
        return found[0] if found else None

    def points(self, row: Row, stated: str) -> float:
        """`stated` is a cell of `row`, or a part of one."""
        text = _THOUSANDS_MARK.sub("", stated)
        if is_number(text) and not _MAYBE_THOUSANDS.fullmatch(text):
            points = float(text.replace(",", "."))
            if points > 0:
                return points
        raise self.fault(
            row, f"cannot take {stated!r} as the points for full marks. Give --points."
        )


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(_THOUSANDS_MARK.sub("", text)))


def load(path: Path, headers: Mapping[str, Callable[[Row, Row], bool]]) -> tuple[str, Table]:
    """The table, and which of `headers` knew its header from that row and the next."""
    data = _read(path)
    is_utf16 = data.startswith(_UTF16_MARKS)
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f'{path} is not a CSV file in UTF-8. Save it as "CSV UTF-8".') from error
    csv.field_size_limit(_LONGEST_CELL)
    for delimiter in _DELIMITERS:
        rows = _rows(path, text, delimiter, strict=False)
        for start, (header, first) in enumerate(pairwise(rows[:_MOST_TITLE_ROWS])):
            for lms, is_header in headers.items():
                if is_header(header, first):
                    body = _rows(path, text, delimiter, strict=True)[start + 1 :]
                    has_mark = is_utf16 or data.startswith(codecs.BOM_UTF8)
                    return lms, _squared(Table(path, header, body, delimiter, has_mark))
    raise UserError(
        f"{path} is neither a Canvas gradebook (its columns start with Student, ID), a Moodle "
        "worksheet (they start with Identifier), a Blackboard gradebook (a heading ends in a "
        "number, as in |1234) nor a Brightspace one (a heading holds Points Grade), or it has no "
        "students. Export it again."
    )


def encoded(table: Table, rows: Sequence[Row], columns: Sequence[int], delimiter: str) -> bytes:
    """The header and `rows`, with only `columns`."""
    text = io.StringIO()
    lines = ([row.cells[column] for column in columns] for row in (table.header, *rows))
    csv.writer(text, delimiter=delimiter).writerows(lines)
    return text.getvalue().encode("utf-8-sig" if table.has_byte_order_mark else "utf-8")


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read the gradebook {path}: {error.strerror}.") from error


def _rows(path: Path, text: str, delimiter: str, *, strict: bool) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict)
    try:
        return [Row(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    except csv.Error as error:
        raise UserError(
            f"{path}, line {reader.line_num}: a quotation mark is out of place, or the file is "
            "cut off. Export it again."
        ) from error


def _squared(table: Table) -> Table:
    """Every row as wide as the header: spreadsheets add and drop empty cells at the end."""
    width = max(column for column, name in enumerate(table.header.cells, 1) if name.strip())
    for row in (table.header, *table.rows):
        if "".join(row.cells[width:]).strip():
            raise table.fault(row, "this row has more cells than the header. Export it again.")
        row.cells = row.cells[:width] + [""] * (width - len(row.cells))
    return table

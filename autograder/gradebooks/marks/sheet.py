"""The marks sheet as a file: writing a new one, and reading one however it was saved."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebooks.lms import table as tables
from autograder.gradebooks.lms.table import Row, Table
from autograder.gradebooks.marks.cells import StudentCells, stamps_in
from autograder.grading.members import folded
from autograder.reports.grades_csv import guarded, without_guards
from autograder.results import scoring
from autograder.results.marks import ADJUSTMENT, COMMENT
from autograder.text import clipped, visible

_STUDENT, _CODE = "student", "row code"
_FOR_READING = ("name", "late", "automatic score", "note")
# A spreadsheet's cell holds 32,767 characters.
_LONGEST_ANSWER = 25_000
_REMARK_IN_HEADING = re.compile(r"\(.*\)$")


@dataclass(frozen=True)
class FilledRow:
    """One row of a sheet that was read."""

    path: Path
    line: int
    student: StudentCells
    # In standard form, by column. A column that the sheet lacks is left out.
    values: dict[str, str]
    # From the row's code. A sheet that was made by hand has none.
    stamps: list[str]


@dataclass(frozen=True)
class Sheet:
    """A sheet that was read."""

    rows: list[FilledRow]
    # The headings of columns that were not read, and that a new sheet would not have.
    other_columns: list[str]


def render(students: Sequence[StudentCells]) -> bytes:
    """Makes a sheet with a row for each student."""
    rows = [_row(student) for student in students]
    from_lms = any(student.result.identity for student in students)
    # A result that could not be graded again may lack the written answers.
    headings = [name for name in max(rows, key=len) if from_lms or name not in ("name", "late")]
    text = io.StringIO()
    writer = csv.DictWriter(text, headings, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    # Without the mark, Excel does not take the file for UTF-8.
    return text.getvalue().encode("utf-8-sig", "replace")


def _row(student: StudentCells) -> dict[str, str]:
    result, who = student.result, student.result.identity
    automatic = {name: part for name, part in result.parts.items() if not part.by_hand}
    row = {
        _STUDENT: guarded(result.student),
        "name": guarded(who.name) if who else "",
        "late": "late" if who and who.late else "",
        "automatic score": f"{scoring.total(automatic):g}" if result.status == "graded" else "",
    }
    for name, answer in result.written.items():
        row[f"{name} answer"] = guarded(clipped(answer.text, _LONGEST_ANSWER), one_line=False)
        if answer.points:
            row[f"{name} mark (0 to {answer.points:g})"] = student.value(name)
    return row | {
        ADJUSTMENT: student.value(ADJUSTMENT),
        COMMENT: guarded(student.value(COMMENT), one_line=False),
        "note": " ".join(_notes(student)),
        _CODE: student.row_code(),
    }


def _notes(student: StudentCells) -> Iterator[str]:
    result = student.result
    if result.status != "graded":
        yield f"This work has no score: {result.status}."
    for name, answer in result.written.items():
        if answer.changed:
            yield f"{name} has changed since it was given {answer.mark:g}. Enter its mark again."
        elif answer.points and not answer.text and result.status == "graded":
            yield f"No answer to {name} was found. Look at the submission before you give 0."
        if len(answer.text) > _LONGEST_ANSWER:
            yield f"Only the start of {name} is shown."


def read(path: Path, students: Sequence[StudentCells]) -> Sheet:
    """Reads a sheet. A cell or a student that cannot be understood is refused, by its line."""
    table = _table(path)
    wanted = dict.fromkeys(column for student in students for column in student.columns())
    headings = {c if c in (ADJUSTMENT, COMMENT) else f"{c} mark": c for c in wanted}
    found = {column: table.named({_plain(heading)}) for heading, column in headings.items()}
    places = {column: place for column, place in found.items() if place is not None}
    if not places:
        raise table.fault(table.header, f"there is none of the columns {', '.join(headings)}.")
    answers = {f"{name} answer" for student in students for name in student.result.written}
    known = set(map(_plain, [_STUDENT, _CODE, *_FOR_READING, *headings, *answers]))
    others = [heading for heading in table.header.cells if heading and heading not in known]
    finder, rows = _StudentFinder(table, students), []
    for row in table.rows:
        typed = {column: row[place] for column, place in places.items()}
        # Sheets that were pasted under one another repeat the header.
        if list(map(_plain, row.cells)) == table.header.cells:
            continue
        if student := finder.find(row, required=any(typed.values())):
            values = _values(table, row, student, typed)
            rows.append(FilledRow(path, row.line, student, values, finder.stamps(row)))
    return Sheet(rows, others)


def _table(path: Path) -> Table:
    """Loads the table, with plain headings."""
    headers = []

    def is_header(row: Row, _next: Row) -> bool:
        cells = [_plain(cell) for cell in row.cells if cell.strip()]
        if _STUDENT in cells and len(cells) > 1:
            headers.append(row)
        return bool(headers)

    try:
        table = tables.load(path, {"marks": is_header})[1]
    except UserError as error:
        if headers or error.__cause__:
            raise
        raise UserError(
            f"{path} is not a marks sheet: it has no column called student, or no rows. "
            "Write one with --out."
        ) from None
    table.header.cells = list(map(_plain, table.header.cells))
    return table


def _plain(heading: str) -> str:
    """A heading as its words alone."""
    return " ".join(re.findall(r"[^\s_-]+", _REMARK_IN_HEADING.sub("", folded(heading).strip())))


def _values(
    table: Table, row: Row, student: StudentCells, typed: Mapping[str, str]
) -> dict[str, str]:
    values = {}
    for column, text in typed.items():
        try:
            if column in student.columns():
                values[column] = student.parsed(column, visible(text.replace("\r\n", "\n")))
            elif text:
                raise ValueError(f"{student.result.student} has no {column}. Grade them again")
        except ValueError as error:
            raise table.fault(row, f"cannot take {clipped(text, 40)!r}: {error}.") from None
    return values


class _StudentFinder:
    """Finds whose a row is. Its code decides, since spreadsheets turn an id like 007 into 7."""

    def __init__(self, table: Table, students: Sequence[StudentCells]) -> None:
        self._table = table
        self._names, self._codes = table.named({_STUDENT}), table.named({_CODE})
        self._by_name = {folded(each.result.student): each for each in students}
        self._by_stamp = {each.stamp(): each for each in students}

    def stamps(self, row: Row) -> list[str]:
        code = "" if self._codes is None else row[self._codes]
        stamps = stamps_in(code)
        if code and not stamps:
            raise self._table.fault(row, f"the {_CODE} has been edited. Put it back, or empty it.")
        return stamps

    def find(self, row: Row, required: bool) -> StudentCells | None:
        assert self._names is not None
        name, stamps = without_guards(row[self._names]), self.stamps(row)
        named = self._by_name.get(folded(name))
        stamped = self._by_stamp.get(stamps[0]) if stamps else named
        # The id 007, once it is 7, may be another student's.
        if named and named is not stamped and not (stamped and _is_number_of(stamped, name)):
            raise self._table.fault(
                row,
                f"the {_CODE} is not that of {name}. The sheet is another assignment's, or only "
                "some of its columns were sorted.",
            )
        if required and not stamped:
            raise self._table.fault(row, f"there is no student {name!r} in these results.")
        return stamped


def _is_number_of(student: StudentCells, name: str) -> bool:
    return student.result.student.lstrip("0") == name

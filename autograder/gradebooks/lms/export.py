"""Fills in the gradebook that Canvas or Moodle exported, ready to upload."""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from msgspec import Struct

from autograder.errors import UserError
from autograder.gradebooks.lms import canvas, moodle
from autograder.gradebooks.lms.table import Seat, Sheet, Table, load, save
from autograder.intake.names import printable
from autograder.results.model import Result

_LAYOUTS = {"canvas": canvas, "moodle": moodle}


class Exported(Struct, frozen=True, kw_only=True):
    """`filled` holds student ids; the other lists hold a line of text for each student."""

    lms: str
    out: Path
    column: str
    points: float
    filled: tuple[str, ...]
    replaced: tuple[str, ...]
    late: tuple[str, ...]
    no_submission: tuple[str, ...]
    no_row: tuple[str, ...]
    no_score: tuple[str, ...]
    left_alone: tuple[str, ...]
    decimal_commas: tuple[str, ...]

    def lines(self) -> list[str]:
        count = f"{len(self.filled)} grade{'' if len(self.filled) == 1 else 's'}"
        lines = [
            f'Wrote {count} out of {self.points:g} to column "{printable(self.column)}" '
            f"of {self.out}, for {self.lms.title()}."
        ]
        for heading, students in {
            "Replaced an earlier grade": self.replaced,
            "Late, with nothing deducted": self.late,
            "No submission, so left as they were": self.no_submission,
            "No score, so left as they were": self.no_score,
            "Graded, but left as they were": self.left_alone,
            "No row in the gradebook": self.no_row,
            "Has a decimal comma, which Moodle in English may misread": self.decimal_commas,
        }.items():
            if students:
                lines += [f"{heading} ({len(students)}):", *(f"  {printable(s)}" for s in students)]
        return lines


def fill(
    results: Sequence[Result],
    gradebook: Path,
    out: Path,
    *,
    column: str | None = None,
    points: float | None = None,
) -> Exported:
    """Writes `gradebook` to `out` with each score in its student's cell, scaled to `points`."""
    if not results:
        raise UserError("There are no results to export.")
    assignments = sorted({result.assignment for result in results} - {""})
    if len(assignments) > 1:
        raise UserError(f"The results are of several assignments: {', '.join(assignments)}.")
    if points is not None and not 0 < points < math.inf:
        raise UserError(f"--points must be a number above 0, not {points:g}.")
    lms, table = load(gradebook, {name: m.is_header for name, m in _LAYOUTS.items()})
    if out.exists() and out.samefile(gradebook):
        raise UserError(f"--out would overwrite the gradebook {gradebook}. Name another file.")
    sheet = _LAYOUTS[lms].understand(table, "".join(assignments), column, points)
    if sheet.points > sheet.ceiling:
        raise UserError(f"--points is above the maximum grade in {gradebook}, {sheet.ceiling:g}.")
    exported = _enter(results, table, sheet, out)
    save(table, out, sheet.delimiter)
    return exported


def _enter(results: Sequence[Result], table: Table, sheet: Sheet, out: Path) -> Exported:
    matches = list(zip(results, _seats_of(results, table, sheet), strict=True))
    claims = Counter(seat for _, seats in matches for seat in seats)
    if not claims:
        raise UserError(_why_nobody_matches(results[0], table, sheet))
    filled, replaced, late, no_row, no_score, left_alone = [], [], [], [], [], []
    for result, seats in matches:
        if not seats:
            no_row.append(result.student + (": a group" if _is_group(result, sheet) else ""))
        elif result.score is None or result.max_score <= 0:
            no_score.append(f"{result.student}: {result.status.replace('_', ' ')}")
        elif obstacle := _obstacle(result.score / result.max_score, seats, claims, sheet):
            left_alone.append(f"{result.student}: {obstacle}")
        else:
            row, grade = seats[0].row, _grade(result.score / result.max_score, sheet)
            if row[sheet.column] and not _is_same_number(row[sheet.column], grade):
                replaced.append(f"{result.student}: {row[sheet.column]} is now {grade}")
            if result.identity and result.identity.late:
                late.append(result.student)
            row.cells[sheet.column] = grade
            filled.append(result.student)
    return Exported(
        lms=sheet.lms,
        out=out,
        column=table.header[sheet.column],
        points=sheet.points,
        filled=tuple(filled),
        replaced=tuple(replaced),
        late=tuple(late),
        no_submission=tuple(_label(seat) for seat in sheet.seats if seat not in claims),
        no_row=tuple(no_row),
        no_score=tuple(no_score),
        left_alone=tuple(left_alone),
        decimal_commas=tuple(
            f"{_label(seat)}: {seat.row[sheet.column]}"
            for seat in sheet.seats
            if not sheet.reads_decimal_comma and "," in seat.row[sheet.column]
        ),
    )


def _seats_of(results: Sequence[Result], table: Table, sheet: Sheet) -> list[list[Seat]]:
    """For each result, the rows that bear its id."""
    by_id: dict[str, Seat] = {}
    by_alias: defaultdict[str, list[Seat]] = defaultdict(list)
    for seat in sheet.seats:
        if seat.id and (first := by_id.setdefault(seat.id, seat)) is not seat:
            raise table.fault(seat.row, f"id {seat.id} is also on line {first.row.line}.")
        for alias in seat.aliases - {""}:
            by_alias[unicodedata.normalize("NFC", alias)].append(seat)

    def seats_of(result: Result) -> list[Seat]:
        if result.identity is None:
            return by_alias.get(result.student, [])
        # Numbers from another LMS, and Moodle's group numbers, can equal a student's by chance.
        if result.identity.lms != sheet.lms or _is_group(result, sheet):
            return []
        return [by_id[result.identity.id]] if result.identity.id in by_id else []

    return [seats_of(result) for result in results]


def _is_group(result: Result, sheet: Sheet) -> bool:
    return result.identity is not None and result.identity.name in sheet.groups


def _obstacle(share: float, seats: Sequence[Seat], claims: Counter[Seat], sheet: Sheet) -> str:
    if len(seats) > 1:
        return f"this id is on lines {' and '.join(str(seat.row.line) for seat in seats)}"
    if claims[seats[0]] > 1:
        return f"another submission also belongs on line {seats[0].row.line}"
    if share * sheet.points > sheet.ceiling:
        return f"above the maximum grade, {sheet.ceiling:g}"
    return seats[0].protected


def _grade(share: float, sheet: Sheet) -> str:
    # Through text, so that an exact half is not rounded down for its binary form.
    exact = Decimal(f"{share * sheet.points:.8f}")
    # Rounding must not lift full marks above a maximum such as 3.335.
    grade = min(exact.quantize(Decimal("0.01"), ROUND_HALF_UP), Decimal(str(sheet.ceiling)))
    return str(grade).replace(".", sheet.decimal_mark)


def _is_same_number(one: str, other: str) -> bool:
    try:
        return float(one.replace(",", ".")) == float(other.replace(",", "."))
    except ValueError:
        return False


def _label(seat: Seat) -> str:
    return f"{seat.name} ({seat.id or f'line {seat.row.line}'})".strip()


def _why_nobody_matches(result: Result, table: Table, sheet: Sheet) -> str:
    if result.identity is None:
        cause = "Name each file or folder after the student's id, login or email, as it is there."
    elif result.identity.lms != sheet.lms:
        cause = f"They came from {result.identity.lms.title()}, and it is {sheet.lms.title()}'s."
    elif result.identity.id.startswith("anon_"):
        cause = "The download was anonymous, and a gradebook holds no anonymous ids."
    elif _is_group(result, sheet):
        cause = "The download is by group, and names no student."
    else:
        cause = "Is it for the same course and assignment as the download?"
    return f"No result, such as {result.student}, has a row in {table.path}. {cause}"

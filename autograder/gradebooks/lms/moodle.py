"""The layout of a Moodle offline grading worksheet, in any language."""

import re
from collections.abc import Sequence
from functools import partial

from autograder.errors import UserError
from autograder.gradebooks.lms import moodle_groups
from autograder.gradebooks.lms.sheet import Seat, Sheet
from autograder.gradebooks.lms.table import Row, Table, is_number

# "Participant 12", "Teilnehmer/in12".
_PARTICIPANT = re.compile(r"[^\W\d][^\d,;\t]*(?P<id>[1-9][0-9]*)")
_FEWEST_COLUMNS = 3
_GRADE = {"grade", "bewertung"}
_MAXIMUM = {"maximum grade", "bestwertung"}
_SCALE = {"scale", "skala"}
_CHANGEABLE = {"grade can be changed", "bewertung kann geändert werden"}
_NO = {"no", "nein"}
_STATUS = {"status"}
_DRAFT = re.compile(r"\b(?:draft|entwurf)\b", re.IGNORECASE)
_LATE = re.compile(r"\b(?:late|zu spät)\b", re.IGNORECASE)
_GROUP = {"group", "gruppe"}
_COMMENTS = {"feedback comments", "feedback als kommentar"}
_OTHER_LANGUAGE = (
    "Drafts, late work, locks and comments are handled only in English and German worksheets."
)
_ALIAS = re.compile(r"\bid\b|mail|username|login|anmeldename|matrikel|学号|用户名", re.IGNORECASE)


def is_header(row: Row, next_row: Row) -> bool:
    is_full = all(row[column] for column in range(_FEWEST_COLUMNS))
    return is_full and bool(_PARTICIPANT.fullmatch(next_row[0])) and not re.search(r"\d", row[0])


def understand(table: Table, _assignment: str, column: str | None, points: float | None) -> Sheet:
    rows = [row for row in table.rows if row[0]]
    ids = [_participant_id(table, row) for row in rows]
    if table.named(_SCALE) is not None:
        raise UserError(
            f"{table.path} is graded on a scale. Set its grade type to Point in Moodle."
        )
    grades = _grade_column(table, rows, column)
    stated = _stated_maximum(table, rows, grades, is_needed=points is None)
    # The name is in column 1. Identity fields, the status and the group come before the grade.
    aliases = [0] + [
        each
        for each in range(2, grades)
        if _ALIAS.search(table.header[each]) or all("@" in row[each] for row in rows)
    ]
    changeable, status = table.named(_CHANGEABLE), table.named(_STATUS)
    seats = [
        Seat(
            row,
            participant,
            row[1] if grades > 2 and status != 1 else "",
            frozenset(row[each] for each in aliases),
            "locked in Moodle" if changeable and row[changeable].casefold() in _NO else "",
            is_draft=bool(status and _DRAFT.search(row[status])),
            is_late=bool(status and _LATE.search(row[status])),
        )
        for row, participant in zip(rows, ids, strict=True)
    ]
    is_known_language = table.header[grades].casefold() in _GRADE
    group = table.named(_GROUP)
    unknown = [] if is_known_language else [c for c in range(2, grades) if c not in aliases]
    # The default of commas and a decimal point is the one form that suits every language.
    return Sheet(
        "moodle",
        seats,
        grades,
        points or stated,
        uploaded=range(len(table.header.cells)),
        match=partial(moodle_groups.match, group_column=group, unknown_columns=unknown),
        ceiling=stated,
        comments=table.named(_COMMENTS),
        note="" if is_known_language else _OTHER_LANGUAGE,
    )


def _participant_id(table: Table, row: Row) -> str:
    if found := _PARTICIPANT.fullmatch(row[0]):
        return found["id"]
    raise table.fault(row, f"{row[0]!r} is not a participant's identifier. Download it again.")


def _grade_column(table: Table, rows: Sequence[Row], wanted: str | None) -> int:
    named = table.named(_GRADE if wanted is None else {wanted.strip().casefold()})
    if named:
        return named
    fitting = [c for c in range(1, len(table.header.cells)) if _is_laid_out_as_grade(rows, c)]
    if wanted is None and len(fitting) == 1:
        return fitting[0]
    listed = "".join(f"\n  {name!r}" for name in table.header.cells[1:])
    raise UserError(
        f"In {table.path}, the grade column is not clear. Give --column with one of:{listed}"
    )


def _is_laid_out_as_grade(rows: Sequence[Row], column: int) -> bool:
    """In every language the grade comes before one maximum for all, and that before a word."""
    return (
        all(not row[column] or is_number(row[column]) for row in rows)
        and len({row[column + 1] for row in rows}) == 1
        and is_number(rows[0][column + 1])
        and all(re.fullmatch(r"[^\d@]+", row[column + 2]) for row in rows)
    )


def _stated_maximum(table: Table, rows: Sequence[Row], grades: int, *, is_needed: bool) -> float:
    """Infinite where the worksheet does not say, and need not."""
    column = table.named(_MAXIMUM)
    if column is None and _is_laid_out_as_grade(rows, grades):
        column = grades + 1
    try:
        if column is None:
            raise UserError(f"{table.path} has no column for the maximum grade. Give --points.")
        maximum = table.points(rows[0], rows[0][column])
        for row in rows:
            if table.points(row, row[column]) != maximum:
                raise table.fault(row, "the maximum grade differs from the first. Give --points.")
    except UserError:
        if is_needed:
            raise
        return float("inf")
    return maximum

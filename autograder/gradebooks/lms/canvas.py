"""The layout of a Canvas gradebook export."""

import re

from autograder.errors import UserError
from autograder.gradebooks.lms.table import Row, Seat, Sheet, Table

_ALIASES = {"ID", "SIS User ID", "SIS Login ID", "Integration ID"}
_ASSIGNMENT = re.compile(r"(?P<title>.*?) ?\((?P<id>[0-9]+)\)", re.DOTALL)
# A total can end in a year: Current Score (2031).
_TOTAL = re.compile(r"(?:Current|Final|Override) (?:Score|Points|Grade)")
# Words that number an assignment without changing which one it is, unlike "quiz" or "review".
_NUMBERING = re.compile(
    r"\b(?:hw|homework|lab|assignment|exercise|ex|ps|problem set|project|week)? ?[0-9]*\b"
)
_PROTECTED = {
    "EX": "excused",
    "EXCUSED": "excused",
    "N/A": "not assigned in Canvas, or still anonymous there",
}


def is_header(row: Row, _next: Row) -> bool:
    starts = [row[column] for column in range(3)]
    return starts[:2] == ["Student", "ID"] or starts == ["LastName", "FirstName", "ID"]


def understand(table: Table, assignment: str, column: str | None, points: float | None) -> Sheet:
    grades = _grade_column(table, assignment, column)
    possible = next((row for row in table.rows if row[0] == "Points Possible"), None)
    if points is None:
        if possible is None:
            raise UserError(f'{table.path} has no "Points Possible" row. Give --points.')
        points = table.points(possible, grades)
    has_decimal_comma = possible and re.search(r",[0-9]{1,2}$", possible[grades])
    return Sheet(
        "canvas",
        _seats(table, grades),
        grades,
        points,
        # Canvas reads either decimal mark, and semicolons, but not tabs.
        delimiter=";" if table.delimiter == ";" else ",",
        decimal_mark="," if has_decimal_comma else ".",
    )


def _seats(table: Table, grades: int) -> list[Seat]:
    header = [name.strip() for name in table.header.cells]
    ids = header.index("ID")
    aliases = [column for column, name in enumerate(header) if name in _ALIASES]
    seats = []
    for row in table.rows:
        if row[0] == "Points Possible" or not any(row[column] for column in (0, *aliases)):
            continue
        if not any(row[column] for column in aliases):
            raise table.fault(row, f"{row[0]!r} has no ID. Remove the row, or export it again.")
        if not re.fullmatch(r"[0-9]*", row[ids]):
            # Canvas would read 1.2E+14 as user 1.
            raise table.fault(row, f"{row[ids]!r} is not a Canvas ID. Export it again.")
        name = ", ".join(row[column] for column in range(ids))
        known_as = frozenset(row[column] for column in aliases)
        protected = _PROTECTED.get(row[grades].upper(), "")
        seats.append(Seat(row, row[ids].lstrip("0"), name, known_as, protected))
    return seats


def _grade_column(table: Table, assignment: str, wanted: str | None) -> int:
    # Only these: for any other heading, Canvas would make a new assignment.
    choices = {
        column: found
        for column, name in enumerate(table.header.cells)
        if (found := _ASSIGNMENT.fullmatch(name.strip())) and not _TOTAL.search(name)
    }
    if not choices:
        raise UserError(
            f'{table.path} has no assignment column, such as "Title (1234)". '
            "Publish the assignment in Canvas, then export the gradebook again."
        )
    if wanted is not None:
        fitting = [
            column
            for column, found in choices.items()
            if wanted.strip().casefold() in map(str.casefold, found.group(0, "title", "id"))
        ]
    elif len(choices) == 1:
        fitting = list(choices)
    else:
        fitting = [c for c, found in choices.items() if _is_titled(found["title"], assignment)]
    if len(fitting) == 1:
        return fitting[0]
    listed = "".join(f"\n  {choices[column][0]!r}" for column in fitting or choices)
    cause = (
        "the column to fill in is not clear"
        if wanted is None or fitting
        else f"no assignment is called {wanted!r}"
    )
    raise UserError(f"In {table.path}, {cause}. Give --column with one of:{listed}")


def _is_titled(title: str, assignment: str) -> bool:
    before, found, after = f" {_words(title)} ".partition(f" {_words(assignment)} ")
    return bool(assignment and found) and not _NUMBERING.sub("", f"{before} {after}").strip()


def _words(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text.casefold()).strip()

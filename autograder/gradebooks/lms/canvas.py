"""The layout of a Canvas gradebook export."""

import re
from collections.abc import Sequence

from autograder.errors import UserError
from autograder.gradebooks.lms import columns
from autograder.gradebooks.lms.sheet import Match, Seat, Sheet, letters, words
from autograder.gradebooks.lms.table import Row, Table
from autograder.results.identity import Identity

_ALIASES = {"ID", "SIS User ID", "SIS Login ID", "Integration ID"}
_ABOUT_STUDENT = {"Student", "LastName", "FirstName", *_ALIASES, "Root Account", "Section"}
_ASSIGNMENT = re.compile(r"(?P<title>.*?) ?\((?P<id>[0-9]+)\)", re.DOTALL)
# A total can end in a year: Current Score (2031).
_TOTAL = re.compile(r"(?:Current|Final|Override) (?:Score|Points|Grade)")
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
        points = table.points(possible, possible[grades])
    has_decimal_comma = possible and re.search(r",[0-9]{1,2}$", possible[grades])
    return Sheet(
        "canvas",
        _seats(table, grades),
        grades,
        points,
        uploaded=[*(c for c in range(grades) if table.header[c] in _ABOUT_STUDENT), grades],
        match=_match,
        # Canvas reads either decimal mark, and semicolons, but not tabs.
        delimiter=";" if table.delimiter == ";" else ",",
        decimal_mark="," if has_decimal_comma else ".",
        note="In a group assignment, Canvas passes each grade on to the rest of the group.",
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
        for column, found in columns.matching(table, _ASSIGNMENT).items()
        if not _TOTAL.search(found[0])
    }
    if not choices:
        raise UserError(
            f'{table.path} has no assignment column, such as "Title (1234)". '
            "Publish the assignment in Canvas, then export the gradebook again."
        )
    students = [row for row in table.rows if row[0] != "Points Possible"]
    return columns.choose(table, students, choices, assignment, wanted)


def _match(identities: Sequence[Identity], seats: Sequence[Seat]) -> list[Match]:
    by_id = {seat.id: seat for seat in seats}
    return [_checked(who, by_id[who.id]) if who.id in by_id else Match() for who in identities]


def _checked(who: Identity, seat: Seat) -> Match:
    # Results that list no attachments were read by a rule that could take any number for the id.
    is_certain = who.attachments is not None or not who.name
    name = letters(who.name)
    if is_certain or name in words(seat.name) or sorted(name) == sorted(letters(seat.name)):
        return Match((seat,))
    return Match(problem=f"user {who.id} is {seat.name} there; run `grade` again")

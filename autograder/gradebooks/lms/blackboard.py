"""The layout of a Blackboard gradebook download."""

import re
from collections.abc import Sequence

from autograder.errors import UserError
from autograder.gradebooks.lms import columns
from autograder.gradebooks.lms.sheet import Match, Seat, Sheet
from autograder.gradebooks.lms.table import Row, Table
from autograder.results.identity import Identity

# "HW 1 [Total Pts: 100 Score] |1344236". Blackboard finds the column by the last number.
_ITEM = re.compile(r"(?P<title>.*?) *(?:\[[^\[\]:]*: *(?P<total>[^\[\]]*)\])? *\|(?P<id>[0-9]+)")
# A column that shows a percentage or a letter does not take points.
_SHOWS_POINTS = re.compile(r" +(?:Score|Puntuación)$", re.IGNORECASE)
_USERNAME_COLUMN = 2  # After the last name and the first name, in every language.
_EXEMPT = re.compile(r"exempt(?:ed)?", re.IGNORECASE)


def is_header(row: Row, _next: Row) -> bool:
    # Read with the wrong separator, a whole line is one cell.
    return any(_ITEM.fullmatch(cell.strip()) for cell in row.cells[1:]) and not any(
        len(re.findall(r"\|[0-9]|[;\t]", cell)) > 2 for cell in row.cells
    )


def understand(table: Table, assignment: str, column: str | None, points: float | None) -> Sheet:
    items = columns.matching(table, _ITEM)
    username = _username_column(table, min(items))
    # Blackboard works out the columns that say "up to".
    choices = {
        c: item for c, item in items.items() if not (item["total"] or "").startswith("up to")
    }
    if not choices:
        raise UserError(f"{table.path} has only totals. Download it with the assignment's column.")
    grades = columns.choose(table, table.rows, choices, assignment, column)
    total = _SHOWS_POINTS.sub("", choices[grades]["total"] or "")
    student_id = table.named({"student id"})
    ids = [username] if student_id is None else [username, student_id]
    names = [c for c in range(_USERNAME_COLUMN) if c not in ids and c not in items]
    seats = []
    for row in table.rows:
        if not row[username]:
            raise table.fault(row, "this row has no username. Remove it, or download it again.")
        name, known_as = ", ".join(row[c] for c in names), frozenset(row[c] for c in ids)
        protected = "exempt" if _EXEMPT.fullmatch(row[grades]) else ""
        seats.append(Seat(row, row[username], name, known_as, protected))
    return Sheet(
        "blackboard",
        seats,
        grades,
        points or table.points(table.header, total),
        uploaded=[*names, username, grades],
        match=_match,
    )


def _username_column(table: Table, first_item: int) -> int:
    named = table.named({"username"})
    is_english = table.named({"last name"}) is not None
    if named is None and (is_english or first_item <= _USERNAME_COLUMN):
        raise table.fault(table.header, 'there is no column "Username". Download it again.')
    return _USERNAME_COLUMN if named is None else named


def _match(identities: Sequence[Identity], seats: Sequence[Seat]) -> list[Match]:
    # Blackboard ignores the case of a username.
    by_id = {seat.id.casefold(): Match((seat,)) for seat in seats}
    return [by_id.get(who.id.casefold(), Match()) for who in identities]

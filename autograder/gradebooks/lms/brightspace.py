"""The layout of a Brightspace grade export."""

import re
from collections import defaultdict
from collections.abc import Sequence

from autograder.errors import UserError
from autograder.gradebooks.lms import columns
from autograder.gradebooks.lms.sheet import Match, Seat, Sheet, letters, lines_of
from autograder.gradebooks.lms.table import Row, Table
from autograder.results.identity import Identity

# "HW 1 Points Grade <Numeric MaxPoints:10 Weight:5>"
_ITEM = re.compile(
    r"(?P<title>.+?) Points Grade(?: <(?P<kind>\S+)(?: MaxPoints:(?P<points>[^ >]+))?.*>)?",
    re.IGNORECASE,
)
_IDS = "orgdefinedid", "username"
_END = "End-of-Line Indicator"


def is_header(row: Row, _next: Row) -> bool:
    headings = [cell.strip().casefold() for cell in row.cells]
    return any(name in headings for name in _IDS) and (
        _END.casefold() in headings or any(map(_ITEM.fullmatch, headings))
    )


def understand(table: Table, assignment: str, column: str | None, points: float | None) -> Sheet:
    choices = {
        c: item
        for c, item in columns.matching(table, _ITEM).items()
        if (item["kind"] or "numeric").casefold() == "numeric"
    }
    if not choices:
        raise UserError(
            f'{table.path} has no numeric column, such as "Title Points Grade". '
            'Export it again with "Points grade" ticked.'
        )
    grades = columns.choose(table, table.rows, choices, assignment, column)
    ids = _present(table, *_IDS)
    names = _present(table, "last name", "first name")
    aliases = ids + _present(table, "email")
    seats = []
    for row in table.rows:
        # Brightspace puts # before an id, so that a spreadsheet keeps its leading zeros.
        known_as = [row[c].removeprefix("#") for c in aliases]
        if not any(known_as[: len(ids)]):
            raise table.fault(row, "this row has no id or username. Remove it, or export again.")
        name = ", ".join(row[c] for c in names) if len(names) == 2 else ""
        seats.append(Seat(row, next(filter(None, known_as)), name, frozenset(known_as)))
    _require_ended(table)
    return Sheet(
        "brightspace",
        seats,
        grades,
        points or table.points(table.header, choices[grades]["points"] or table.header[grades]),
        uploaded=[*ids, *names, grades, _end_of_line(table)],
        match=_match,
    )


def _present(table: Table, *headings: str) -> list[int]:
    return [column for name in headings if (column := table.named({name})) is not None]


def _require_ended(table: Table) -> None:
    """A row that was added in a spreadsheet, such as a total, lacks Brightspace's mark."""
    for column in _present(table, _END.casefold()):
        unmarked = [row for row in table.rows if row[column] != "#"]
        if 0 < len(unmarked) < len(table.rows):
            raise table.fault(
                unmarked[0], "this row does not end in #. Remove it, or export again."
            )


def _end_of_line(table: Table) -> int:
    """Adds the column that Brightspace requires at the end of an upload."""
    table.header.cells.append(_END)
    for row in table.rows:
        row.cells.append("#")
    return len(table.header.cells) - 1


def _match(identities: Sequence[Identity], seats: Sequence[Seat]) -> list[Match]:
    """The download's number is not in the gradebook, so only the name joins the two."""
    if identities and not any(seat.name for seat in seats):
        raise UserError(
            "A Brightspace download is matched by name, and this gradebook has no names. "
            'Export it again with "Last Name" and "First Name" ticked.'
        )
    last_first, first_last = defaultdict(list), defaultdict(list)
    for seat in seats:
        last, _, first = seat.name.partition(", ")
        last_first[letters(last + first)].append(seat)
        first_last[letters(first + last)].append(seat)
    names = [letters(who.name) for who in identities]
    # A site writes all names in one order. Where both fit as well, Wei Li may be Li Wei.
    fits = [(sum(name in order for name in names), order) for order in (last_first, first_last)]
    orders = [order for count, order in fits if count == max(fits[0][0], fits[1][0])]
    matches = []
    for name in names:
        found = tuple(dict.fromkeys(seat for order in orders for seat in order.get(name, ())))
        problem = f"this name is on lines {lines_of(found)}" if len(found) > 1 else ""
        matches.append(Match(found, problem))
    return matches

"""Opens a gradebook, and finds each result's rows in it."""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebooks.lms import blackboard, brightspace, canvas, moodle
from autograder.gradebooks.lms.sheet import Match, Seat, Sheet, lines_of
from autograder.gradebooks.lms.table import Table, load
from autograder.results.model import Result

# Moodle's header is known only by its shape, so it is tried last.
_FORMATS = {
    "canvas": canvas,
    "brightspace": brightspace,
    "blackboard": blackboard,
    "moodle": moodle,
}


@dataclass(frozen=True)
class Gradebook:
    table: Table
    sheet: Sheet
    matches: list[tuple[Result, Match]]


def open_gradebook(
    path: Path, results: Sequence[Result], column: str | None, points: float | None
) -> Gradebook:
    assignments = sorted({result.assignment for result in results} - {""})
    if len(assignments) > 1:
        raise UserError(f"The results are of several assignments: {', '.join(assignments)}.")
    if points is not None and not 0 < points < math.inf:
        raise UserError(f"--points must be a number above 0, not {points:g}.")
    lms, table = load(path, {name: module.is_header for name, module in _FORMATS.items()})
    sheet = _FORMATS[lms].understand(table, "".join(assignments), column, points)
    if sheet.points > sheet.ceiling:
        raise UserError(f"--points is above the maximum grade in {path}, {sheet.ceiling:g}.")
    _require_distinct_ids(table, sheet)
    matches = _without_rivals(_matches(results, sheet))
    if not any(match.seats for match in matches):
        cause = _why_no_row(results[0], matches[0], sheet)
        raise UserError(f"No result, such as {results[0].student}, has a row in {path}. {cause}")
    return Gradebook(table, sheet, list(zip(results, matches, strict=True)))


def _require_distinct_ids(table: Table, sheet: Sheet) -> None:
    seen: dict[str, Seat] = {}
    for seat in sheet.seats:
        if seat.id and (first := seen.setdefault(seat.id.casefold(), seat)) is not seat:
            raise table.fault(seat.row, f"id {seat.id} is also on line {first.row.line}.")


def _matches(results: Sequence[Result], sheet: Sheet) -> list[Match]:
    by_alias: defaultdict[str, list[Seat]] = defaultdict(list)
    for seat in sheet.seats:
        for alias in seat.aliases - {""}:
            by_alias[unicodedata.normalize("NFC", alias)].append(seat)
    # A number from another LMS can equal a student's by chance.
    own = [who for result in results if (who := result.identity) and who.lms == sheet.lms]
    by_identity = dict(zip(own, sheet.match(own, sheet.seats), strict=True))

    def match(result: Result) -> Match:
        if result.identity:
            return by_identity.get(result.identity, Match())
        seats = tuple(by_alias.get(result.student, ()))
        return Match(seats, f"this id is on lines {lines_of(seats)}" if len(seats) > 1 else "")

    return [match(result) for result in results]


def _without_rivals(matches: Sequence[Match]) -> list[Match]:
    """A row that two results fit goes to neither."""
    claims = Counter(seat for match in matches for seat in match.seats)

    def checked(match: Match) -> Match:
        shared = [seat for seat in match.seats if claims[seat] > 1]
        if match.problem or not shared:
            return match
        return replace(match, problem=f"another submission also belongs on line {lines_of(shared)}")

    return [checked(match) for match in matches]


def _why_no_row(result: Result, match: Match, sheet: Sheet) -> str:
    if match.problem:
        return f"For that one, {match.problem}."
    if result.identity is None:
        return "Name each file or folder after the student's id, login or email, as it is there."
    if result.identity.lms != sheet.lms:
        return f"They came from {result.identity.lms.title()}, and it is {sheet.lms.title()}'s."
    if result.identity.id.startswith("anon_"):
        return "The download was anonymous, and a gradebook holds no anonymous ids."
    return "Is it for the same course and assignment as the download?"

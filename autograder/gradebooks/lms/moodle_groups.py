"""Tells a group's folder in a Moodle download from a student's, and finds the rows of each.

Both are named NAME_NUMBER, and a group's number can equal any participant's.
"""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from autograder.gradebooks.lms.sheet import Match, Seat, letters, words
from autograder.results.identity import Identity

_NOT_IN_FILE_NAMES = re.compile(r"""[&<>"`|':\\/]""")


def match(
    identities: Sequence[Identity],
    seats: Sequence[Seat],
    *,
    group_column: int | None,
    unknown_columns: Sequence[int],
) -> list[Match]:
    """`unknown_columns` have headings in another language, and one may hold the groups."""
    by_id = {seat.id: seat for seat in seats}
    people = [_person(who, by_id.get(who.id)) for who in identities]
    if group_column is not None:
        columns = [group_column]
    else:
        columns = [] if any(person.seats for person in people) else list(unknown_columns)
    groups: defaultdict[str, dict[tuple[int, str], list[Seat]]] = defaultdict(dict)
    for column in columns:
        members = defaultdict(list)
        for seat in seats:
            members[seat.row[column]].append(seat)
        for name in filter(None, members):
            # Moodle may escape the name as HTML before it cleans it.
            for folder in name, html.escape(name, quote=False):
                groups[_cleaned(folder)][column, name] = members[name]
    matches = []
    for who, person in zip(identities, people, strict=True):
        found = groups.get(_cleaned(who.name), {})
        is_own_name = any(letters(seat.name) == letters(who.name) for seat in person.seats)
        matches.append(_group(found) if found and not is_own_name else person)
    return matches


def _person(who: Identity, seat: Seat | None) -> Match:
    if seat is None:
        return Match()
    # With anonymous marking, folders are named like the identifier, "Participant 12".
    participant = seat.row[0].removesuffix(seat.id)
    if not who.name or _is_same(who.name, seat.name) or _is_same(who.name, participant):
        return Match((seat,))
    return Match(problem=f"no group has this name, and {seat.row[0]} is {seat.name or 'unnamed'}")


def _is_same(folder: str, name: str) -> bool:
    """A site may add a username to either, and Moodle 4.0 puts the group before a member's."""
    one, other = set(words(_cleaned(folder))), set(words(_cleaned(name)))
    return bool(one and other) and (
        one <= other or other <= one or letters(folder) == letters(name)
    )


def _group(found: dict[tuple[int, str], list[Seat]]) -> Match:
    seats = tuple(seat for members in found.values() for seat in members)
    if len(found) == 1:
        return Match(seats)
    return Match(seats, f"the name fits the groups {' and '.join(name for _, name in found)}")


def _cleaned(name: str) -> str:
    """As Moodle writes it in a folder's name."""
    kept = _NOT_IN_FILE_NAMES.sub("", unicodedata.normalize("NFC", name).replace("_", " "))
    return " ".join(kept.split())

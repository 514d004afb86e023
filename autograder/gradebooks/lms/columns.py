"""Chooses the assignment's column in a gradebook that holds many."""

import re
from collections.abc import Mapping, Sequence

from autograder.errors import UserError
from autograder.gradebooks.lms.sheet import words
from autograder.gradebooks.lms.table import Row, Table, is_number

# Words that number an assignment without changing which one it is, unlike "quiz" or "review".
_NUMBERING = re.compile(
    r"\b(?:hw|homework|lab|assignment|exercise|ex|ps|problem set|project|week)? ?[0-9]*\b"
)


def matching(table: Table, heading: re.Pattern[str]) -> dict[int, re.Match[str]]:
    headings = enumerate(table.header.cells)
    return {c: found for c, name in headings if (found := heading.fullmatch(name.strip()))}


def choose(
    table: Table,
    students: Sequence[Row],
    choices: Mapping[int, re.Match[str]],
    assignment: str,
    wanted: str | None,
) -> int:
    """Each choice is a heading's match, with a `title` and perhaps an `id`."""
    if wanted is not None:
        fitting = [c for c, found in choices.items() if _is_called(found, wanted)]
    # A lone column that holds grades may be last week's.
    elif len(choices) == 1 and not any(is_number(row[c]) for row in students for c in choices):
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


def _is_called(heading: re.Match[str], wanted: str) -> bool:
    known_as = heading[0], heading["title"], heading.groupdict().get("id")
    return wanted.strip().casefold() in (name.casefold() for name in known_as if name)


def _is_titled(title: str, assignment: str) -> bool:
    before, found, after = _spaced(title).partition(_spaced(assignment))
    return bool(assignment and found) and not _NUMBERING.sub("", f"{before} {after}").strip()


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "

"""What a gradebook's table means, in terms that every LMS shares."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from autograder.gradebooks.lms.table import Row
from autograder.results.identity import Identity, Lms


@dataclass(frozen=True, eq=False)
class Seat:
    """A student's row. `aliases` are the ids that a file or folder may be named after."""

    row: Row
    id: str
    name: str
    aliases: frozenset[str]
    # Why the grade must stay as it is, if it must.
    protected: str = ""
    is_draft: bool = False
    is_late: bool = False

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id or f'line {self.row.line}'})".strip()


@dataclass(frozen=True)
class Match:
    """The rows of one result: one, or a group's. With a `problem`, they are only candidates."""

    seats: tuple[Seat, ...] = ()
    problem: str = ""


@dataclass(frozen=True)
class Sheet:
    """What a table means to its LMS, and how that LMS wants it back."""

    lms: Lms
    seats: Sequence[Seat]
    column: int
    points: float
    _: KW_ONLY
    # The columns that the upload holds.
    uploaded: Sequence[int]
    # Finds the rows of everyone in a download of this LMS.
    match: Callable[[Sequence[Identity], Sequence[Seat]], list[Match]]
    delimiter: str = ","
    decimal_mark: str = "."
    # The highest grade that the LMS accepts.
    ceiling: float = float("inf")
    comments: int | None = None
    # What the instructor should know about the rows without a grade or without a check.
    note: str = ""


def words(text: str) -> list[str]:
    """In lower case and without punctuation, which each LMS drops from file names in its way."""
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def letters(text: str) -> str:
    return "".join(words(text))


def lines_of(seats: Sequence[Seat]) -> str:
    return " and ".join(str(seat.row.line) for seat in seats)

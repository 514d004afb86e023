"""A student's code as text: what intake produces, and the sandbox and reports consume."""

from msgspec import Struct


class Cell(Struct, frozen=True):
    """`number` counts all of a notebook's cells from 1, and is None for a script's one cell."""

    number: int | None
    text: str


class Source(Struct, frozen=True):
    """A script or a notebook. `path` is relative to the submission, with forward slashes."""

    path: str
    cells: tuple[Cell, ...]
    # The name and the text of each written answer.
    written: tuple[tuple[str, str], ...] = ()

"""A student's code as text: what intake produces, and the sandbox and reports consume."""

from msgspec import Struct


class Cell(Struct, frozen=True, omit_defaults=True):
    """`number` counts all of a notebook's cells from 1, and is None for a script's one cell."""

    number: int | None
    text: str
    # The number at its left, if it has been run.
    run: int | None = None
    # Whether it is a Markdown or raw cell that holds code.
    aside: bool = False


class Source(Struct, frozen=True, omit_defaults=True):
    """A script or a notebook. `path` is relative to the submission, with forward slashes."""

    path: str
    cells: tuple[Cell, ...]
    # The name and the text of each written answer.
    written: tuple[tuple[str, str], ...] = ()
    # The data files that came with it, by their paths from its folder.
    files: tuple[tuple[str, bytes], ...] = ()

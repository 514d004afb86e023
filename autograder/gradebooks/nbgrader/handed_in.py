"""A submission's cells, with the ids that tie them to the gradebook."""

import codecs
from collections.abc import Iterator, Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct

from autograder.gradebooks.nbgrader.layout import Layout, Slot
from autograder.intake import notebooks
from autograder.intake.flaws import Refused
from autograder.intake.uploads import Upload
from autograder.sources import Source
from autograder.text import clipped

_LONGEST_CELL = 50_000


class Piece(Struct, frozen=True):
    """One cell. Its id is all that is taken from its metadata."""

    code: bool
    text: str
    slot: str = ""


class _Id(Struct):
    grade_id: str


class _Metadata(Struct):
    nbgrader: _Id


_metadata_decoder = msgspec.json.Decoder(_Metadata)


def pieces(upload: Upload, sources: Sequence[Source], layout: Layout, main: str) -> list[Piece]:
    """All of the file `main`, then whatever the other files add to it."""
    files = {file.path: file.data for file in upload.files}
    found: list[Piece] = []
    for source in sorted(sources, key=lambda source: source.path != main):
        earlier = set(found)
        own = [p for p in _pieces(source, files.get(source.path), layout) if p not in earlier]
        if own and source.path != main:
            found.append(Piece(True, f"# {source.path}"))
        found += own
    return found


def _pieces(source: Source, data: bytes | None, layout: Layout) -> Iterator[Piece]:
    cells = [("code", cell.text, b"{}") for cell in source.cells]
    if data and source.cells[0].number:
        with suppress(Refused):
            cells = notebooks.all_cells(data.removeprefix(codecs.BOM_UTF8))
    for kind, text, metadata in cells:
        try:
            name = _metadata_decoder.decode(metadata).nbgrader.grade_id
        except (ValueError, RecursionError):
            name = ""
        if text not in layout.prose:
            text = clipped(text, _LONGEST_CELL).replace("\r\n", "\n")
        yield Piece(kind == "code", text, name if name in layout.slots else "")


def answers(found: Sequence[Piece], layout: Layout) -> dict[str, str | None]:
    """For each solution cell: what it holds, "" if it is untouched, or None if that is unsure."""
    # The answer may well stand in a cell that the student added.
    wrote_elsewhere = any(
        not piece.code and not piece.slot and piece.text.strip() and piece.text not in layout.prose
        for piece in found
    )
    slots = (slot for slot in layout.slots.values() if slot.solution)
    return {slot.name: _answer(found, slot, wrote_elsewhere) for slot in slots}


def _answer(found: Sequence[Piece], slot: Slot, wrote_elsewhere: bool) -> str | None:
    copies = dict.fromkeys(piece.text.strip() for piece in found if piece.slot == slot.name)
    written = "\n\n".join(text for text in copies if text and text != slot.source.strip())
    if not written and (not copies or (wrote_elsewhere and slot.cell_type != "code")):
        return None
    return clipped(written, _LONGEST_CELL)

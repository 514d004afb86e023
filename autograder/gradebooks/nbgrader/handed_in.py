"""A submission's cells, with the ids that tie them to the gradebook."""

import codecs
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct

from autograder.gradebooks.nbgrader.layout import ReleasedCell, ReleasedNotebook
from autograder.intake import notebooks
from autograder.intake.flaws import Refused
from autograder.intake.uploads import Upload
from autograder.sources import Source
from autograder.spec.manifest import QUIZ_NAMES
from autograder.text import clipped

_LONGEST_CELL = 50_000
# Only kinds that can hold no script.
_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")


class SubmittedCell(Struct, frozen=True):
    """One cell. Its nbgrader id, if it has a known one, is all that is taken from its metadata."""

    code: bool
    text: str
    name: str = ""
    # The pictures that were pasted into it, as data URLs.
    images: tuple[str, ...] = ()


class _Id(Struct):
    grade_id: str


class _Metadata(Struct):
    nbgrader: _Id


class _AttachedCell(Struct):
    # By file name, then by media type.
    attachments: dict[str, dict[str, str | list[str]]] | None = None


class _AttachedNotebook(Struct):
    cells: list[_AttachedCell]


_metadata_decoder = msgspec.json.Decoder(_Metadata)


def cells(
    upload: Upload, sources: Sequence[Source], released: ReleasedNotebook, main: str
) -> list[SubmittedCell]:
    """Lists all cells of the file `main`, then whatever the other files add to it."""
    files = {file.path: file.data for file in upload.files}
    found: list[SubmittedCell] = []
    for source in sorted(sources, key=lambda source: source.path != main):
        earlier = set(found)
        own = [c for c in _cells(source, files.get(source.path), released) if c not in earlier]
        if own and source.path != main:
            found.append(SubmittedCell(True, f"# {source.path}"))
        found += own
    return found


def _cells(
    source: Source, data: bytes | None, released: ReleasedNotebook
) -> Iterator[SubmittedCell]:
    listed, attached = [("code", cell.text, b"{}") for cell in source.cells], {}
    if data and source.cells[0].number:
        with suppress(Refused):
            data = data.removeprefix(codecs.BOM_UTF8)
            listed, attached = notebooks.all_cells(data), _attached_images(data)
    for index, (kind, text, metadata) in enumerate(listed):
        try:
            name = _metadata_decoder.decode(metadata).nbgrader.grade_id
        except (ValueError, RecursionError):
            name = ""
        images: tuple[str, ...] = ()
        if text not in released.prose:
            if kind != "code":
                # Jupyter attaches a pasted image to its cell. Colab writes it into the text.
                images = (*attached.get(index, ()), *_IMAGE.findall(text))
                text = _IMAGE.sub("image", text)
            text = clipped(text, _LONGEST_CELL).replace("\r\n", "\n")
        yield SubmittedCell(kind == "code", text, name if name in released.cells else "", images)


def _attached_images(data: bytes) -> dict[int, list[str]]:
    """By the cell's index."""
    if b'"attachments"' not in data:
        return {}
    try:
        notebook = msgspec.json.decode(data, type=_AttachedNotebook)
    except (ValueError, RecursionError):
        return {}
    return {
        index: [
            url
            for forms in cell.attachments.values()
            for kind, lines in forms.items()
            if _IMAGE.fullmatch(url := f"data:{kind};base64,{''.join(''.join(lines).split())}")
        ]
        for index, cell in enumerate(notebook.cells)
        if cell.attachments
    }


def answers(
    found: Sequence[SubmittedCell], released: ReleasedNotebook, has_other_files: bool
) -> dict[str, str | None]:
    """For each solution cell: what it holds, "" if it is untouched, or None if that is unsure."""
    # A written answer may stand in any cell or file that the student added, whatever its type.
    wrote_elsewhere = has_other_files or any(_is_students_own(cell, released) for cell in found)
    solutions = (cell for cell in released.cells.values() if cell.solution)
    return {cell.name: _answer(found, cell, wrote_elsewhere) for cell in solutions}


def _is_students_own(cell: SubmittedCell, released: ReleasedNotebook) -> bool:
    if cell.name or not cell.text.strip() or cell.text in released.prose:
        return False
    return cell.text not in released.code and not cell.text.startswith(f"{QUIZ_NAMES[0]} = ")


def _answer(
    found: Sequence[SubmittedCell], asked: ReleasedCell, wrote_elsewhere: bool
) -> str | None:
    copies = dict.fromkeys(cell.text.strip() for cell in found if cell.name == asked.name)
    written = "\n\n".join(text for text in copies if text and text != asked.source.strip())
    if not written and (not copies or (wrote_elsewhere and asked.cell_type != "code")):
        return None
    return clipped(written, _LONGEST_CELL)

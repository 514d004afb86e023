"""A notebook's code cells. Outputs are skipped, not decoded, so their size costs little."""

import re
from collections.abc import Iterator
from contextvars import ContextVar
from itertools import count

from msgspec import DecodeError, Raw, Struct, json

from autograder.intake import limits
from autograder.intake.flaws import Flaw, Refused
from autograder.sources import Cell

_cells_seen: ContextVar[Iterator[int]] = ContextVar("cells_seen")
_NOTHING = Raw(b'""')
# Quotes, indentation and escapes make code longer as JSON, but not by this much.
_MOST_CODE_AS_JSON = 6 * limits.CODE_BYTES
# Jupyter saves a plot's gaps as these words, which are not JSON. No string holds a raw line end.
_NOT_JSON = [re.compile(word + rb"(?=,?\r?\n)") for word in (b"NaN", b"Infinity")]
_MOST_GAPS = 200_000


def _count_cell() -> None:
    # Counted while decoding: by the end, millions of cells would have filled the memory.
    if next(_cells_seen.get()) > limits.CELLS:
        raise Refused(Flaw.TOO_MANY_CELLS)


class _Cell(Struct):
    cell_type: str
    source: Raw = _NOTHING
    input: Raw = _NOTHING  # nbformat 3
    metadata: Raw = _NOTHING

    def __post_init__(self) -> None:
        _count_cell()


class _Worksheet(Struct):
    cells: list[_Cell]

    def __post_init__(self) -> None:
        _count_cell()


class _Kernel(Struct):
    language: str | None = None


class _Language(Struct):
    name: str | None = None


class _Metadata(Struct):
    kernelspec: _Kernel | None = None
    language_info: _Language | None = None

    def may_be_python(self) -> bool:
        kernel, info = self.kernelspec, self.language_info
        stated = [name for name in (kernel and kernel.language, info and info.name) if name]
        return not stated or any("python" in name[:100].lower() for name in stated)


class _Notebook(Struct):
    cells: list[_Cell] = []
    worksheets: list[_Worksheet] = []  # nbformat 3
    metadata: _Metadata | None = None


_notebook_decoder = json.Decoder(_Notebook)
_source_decoder: json.Decoder[str | list[str] | None] = json.Decoder(str | list[str] | None)


def code_cells(data: bytes, cells_seen: Iterator[int]) -> list[Cell]:
    """`data` has no byte order mark; `cells_seen` counts on through all of one's notebooks."""
    try:
        notebook, cells = _decoded(data, cells_seen)
        code = {
            number: max(cell.source, cell.input, key=len)
            for number, cell in enumerate(cells, 1)
            if cell.cell_type == "code"
        }
        if sum(map(len, code.values())) > _MOST_CODE_AS_JSON:
            raise Refused(Flaw.TOO_MUCH_CODE)
        found = [Cell(number, _text(source)) for number, source in code.items()]
    except (DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise Refused(Flaw.BROKEN_NOTEBOOK) from error
    if notebook.metadata and not notebook.metadata.may_be_python():
        raise Refused(Flaw.OTHER_LANGUAGE)
    return found


def all_cells(data: bytes) -> list[tuple[str, str, bytes]]:
    """Each cell's type, text and undecoded metadata, for a notebook that `code_cells` accepts."""
    try:
        return [
            (cell.cell_type, _text(max(cell.source, cell.input, key=len)), bytes(cell.metadata))
            for cell in _decoded(data, count(1))[1]
        ]
    except (DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise Refused(Flaw.BROKEN_NOTEBOOK) from error


def _decoded(data: bytes, cells_seen: Iterator[int]) -> tuple[_Notebook, list[_Cell]]:
    _cells_seen.set(cells_seen)
    for word in _NOT_JSON:
        data = word.sub(b"0", data, _MOST_GAPS)
    notebook = _notebook_decoder.decode(data)
    return notebook, notebook.cells + [c for sheet in notebook.worksheets for c in sheet.cells]


def _text(source: Raw) -> str:
    return "".join(_source_decoder.decode(bytes(source).decode("utf-8", "replace")) or "")

"""A notebook's cells."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from autograder.intake import limits
from autograder.intake.flaws import Flaw, Refused
from autograder.sources import Cell

# By these a cell is known to hold Python, whatever it or its notebook is labelled.
_DEFINITION = re.compile(r"^(?:def \w+ *\(.*|class \w+.*:)", re.M)
_CODE = re.compile(rf"{_DEFINITION.pattern}|^(?:import \w|from [\w.]+ import |\w+ = \{{)", re.M)
_SURROGATE = re.compile("[\ud800-\udfff]")


def code_cells(data: bytes, cells_seen: Iterator[int]) -> list[Cell]:
    """`cells_seen` counts on through all of one's notebooks."""
    notebook, cells = _decoded(data)
    found = []
    for number, cell in enumerate(cells, 1):
        if next(cells_seen) > limits.CELLS:
            raise Refused(Flaw.TOO_MANY_CELLS)
        text, run = _text(cell), cell.get("execution_count") or cell.get("prompt_number")
        if cell.get("cell_type") == "code":
            found.append(Cell(number, text, run if type(run) is int and 0 < run < 2**31 else None))
        elif _CODE.search(text):
            found.append(Cell(number, text, aside=True))
    if not _may_be_python(notebook) and not any(_DEFINITION.search(cell.text) for cell in found):
        raise Refused(Flaw.OTHER_LANGUAGE)
    return found


def all_cells(data: bytes) -> list[tuple[str, str, bytes]]:
    """Each cell's type, text and metadata as JSON, for a notebook that `code_cells` accepts."""
    return [
        (str(cell.get("cell_type")), _text(cell), json.dumps(cell.get("metadata", "")).encode())
        for cell in _decoded(data)[1]
    ]


def _decoded(data: bytes) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Python's own reader wrote the file, and alone takes its NaNs and halves of emoji."""
    if data.count(b'"cell_type"') > limits.CELLS:
        raise Refused(Flaw.TOO_MANY_CELLS)
    containers = data.count(b"[") + data.count(b"{")
    if containers > limits.JSON_CONTAINERS or data.count(b",") > limits.JSON_ITEMS:
        raise Refused(Flaw.TOO_MUCH_OUTPUT)
    try:
        notebook = json.loads(data.decode("utf-8-sig", "replace"), strict=False)
        sheets = [notebook, *notebook.get("worksheets", ())]  # nbformat 3 has worksheets.
        return notebook, [dict(cell) for sheet in sheets for cell in sheet.get("cells", ())]
    except (ValueError, RecursionError, TypeError, AttributeError) as error:
        raise Refused(Flaw.BROKEN_NOTEBOOK) from error


def _text(cell: dict[str, Any]) -> str:
    try:
        text = "".join(cell.get("source") or cell.get("input") or "")
    except TypeError as error:
        raise Refused(Flaw.BROKEN_NOTEBOOK) from error
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _may_be_python(notebook: dict[str, Any]) -> bool:
    metadata: Any = notebook.get("metadata")
    stated = []
    for table, key in (("kernelspec", "language"), ("language_info", "name")):
        with suppress(TypeError, KeyError):
            stated.append(str(metadata[table][key] or "").lower())
    return not any(stated) or any("python" in name for name in stated)

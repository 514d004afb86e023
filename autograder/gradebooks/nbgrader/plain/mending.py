"""Mends what would make nbgrader refuse a notebook, and shows what could not be graded."""

import html
import secrets
from collections.abc import Iterable, Mapping
from typing import Any

import nbformat
from nbformat import v4, validator

from autograder.gradebooks.nbgrader import layout
from autograder.gradebooks.nbgrader.layout import ReleasedCell
from autograder.intake import limits
from autograder.text import visible

NOT_GRADED = "NotGraded"
_FIRST_MINOR_VERSION_WITH_IDS = 5


def parsed(data: bytes) -> Any:
    """Reads a notebook of any version. The errors are of many types."""
    notebook = nbformat.convert(nbformat.reader.reads(data.decode("utf-8-sig")), 4)
    if len(notebook.cells) > limits.CELLS:
        raise ValueError(f"it has more than {limits.CELLS:,} cells")
    if notebook.nbformat_minor >= _FIRST_MINOR_VERSION_WITH_IDS:
        seen = set()
        for cell in notebook.cells:
            if "id" not in cell or cell.id in seen:
                cell.id = secrets.token_hex(4)
            seen.add(cell.id)
    return notebook


def require_valid(notebook: Any) -> None:
    if error := next(validator.iter_validate(notebook, relax_add_props=True), None):
        raise ValueError(error.message)


def name_of(cell: Any) -> str | None:
    """The id by which nbgrader knows a cell."""
    fields = cell.metadata.get("nbgrader")
    name = fields.get("grade_id") if isinstance(fields, dict) else None
    return name if isinstance(name, str) else None


def restore_metadata(notebook: Any, known: Mapping[str, ReleasedCell], skip_tag: str) -> set[str]:
    """Gives each known cell its released role, and makes the others ordinary cells.

    Of several copies, the last counts, as in nbgrader. Gives the ids whose copies differ.
    """
    last: dict[str, Any] = {}
    differing = set()
    for cell in reversed(notebook.cells):
        name = name_of(cell) or ""
        if name not in known or name in last:
            if name in last and cell.source != last[name].source:
                differing.add(name)
            cell.metadata.pop("nbgrader", None)
            continue
        last[name], released = cell, known[name]
        wanted = _fields(released)
        if not released.task and "task" not in cell.metadata.nbgrader:
            del wanted["task"]
        if wanted["grade"]:
            # The flag has no effect on such a cell, and nbgrader leaves it as it is.
            wanted["locked"] = cell.metadata.nbgrader.get("locked") is True
        cell.metadata.nbgrader = wanted
        # nbgrader gives full marks for a test that it does not run.
        if released.points is not None and skip_tag in cell.metadata.get("tags", ()):
            cell.metadata.tags = [tag for tag in cell.metadata.tags if tag != skip_tag]
    return differing


def _fields(cell: ReleasedCell) -> dict[str, Any]:
    made = layout.metadata(
        cell.name, cell.points, solution=cell.solution, locked=cell.locked, task=cell.task
    )
    fields: dict[str, Any] = made["nbgrader"]
    return fields | {"checksum": cell.checksum, "cell_type": cell.cell_type}


def not_graded(cause: str) -> Any:
    """An output that says why a cell has no score."""
    text = visible(cause)
    return v4.new_output("error", ename=NOT_GRADED, evalue=text, traceback=[f"Not graded: {text}"])


def add_for_marking(notebook: Any, cells: Iterable[ReleasedCell], cause: str) -> None:
    """Appends released cells, since formgrader can mark only those that a notebook holds."""
    notice = f"**To be marked by hand.** <code>{html.escape(visible(cause))}</code>"
    added = [v4.new_markdown_cell(" ".join(notice.split()))]
    for cell in cells:
        make: dict[str, Any] = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell}
        added.append(make.get(cell.cell_type, v4.new_raw_cell)(cell.source))
        added[-1].metadata.nbgrader = _fields(cell)
        if cell.cell_type == "code" and cell.points is not None:
            added[-1].outputs = [not_graded(cause)]
    for each in added:
        if notebook.nbformat_minor < _FIRST_MINOR_VERSION_WITH_IDS:
            del each["id"]
        notebook.cells.append(each)


def written(notebook: Any) -> bytes:
    text: str = v4.writes(notebook)
    return f"{text}\n".encode(errors="replace")

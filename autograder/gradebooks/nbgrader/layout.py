"""The cells that nbgrader knows by id, as plain data."""

import re
from typing import Any

from msgspec import Struct

# Without the plug-in, `autograde` runs a submission on the kernel that the gradebook names. With
# this one it stops, before any student code has run and before any mark is given.
NO_KERNEL = {
    "display_name": "Python 3",
    "language": "python",
    "name": "this-assignment-needs-the-autograder-plug-in",
}


class ReleasedCell(Struct, frozen=True):
    """A cell as it was released. `points` is None unless it is graded."""

    name: str
    cell_type: str
    source: str
    checksum: str
    locked: bool
    solution: bool
    task: bool
    points: float | None


class ReleasedNotebook(Struct, frozen=True):
    """What the notebook held before the student changed it."""

    # By id.
    cells: dict[str, ReleasedCell]
    # The course's own prose, which alone is safe to show as Markdown.
    prose: frozenset[str]
    # The text of each code cell.
    code: frozenset[str]


def released_cells(notebook: Any) -> dict[str, ReleasedCell]:
    """Reads the cells of a notebook of the gradebook, by id."""
    points = {cell.name: cell.max_score for cell in notebook.grade_cells + notebook.task_cells}
    solutions = {cell.name for cell in notebook.solution_cells}
    tasks = {cell.name for cell in notebook.task_cells}
    return {
        cell.name: ReleasedCell(
            cell.name,
            cell.cell_type,
            cell.source,
            cell.checksum,
            cell.locked,
            cell.name in solutions,
            cell.name in tasks,
            points.get(cell.name),
        )
        for cell in notebook.source_cells
    }


def test_id(part: str) -> str:
    """The id of the cell that carries a part's points."""
    # nbgrader allows nothing else in an id.
    return re.sub(r"[^A-Za-z0-9_-]", lambda found: f"-{ord(found[0]):x}", part)


def solution_id(part: str) -> str:
    """The id of the cell in which a part is written."""
    return f"{test_id(part)}-code"


def metadata(
    name: str,
    points: float | None = None,
    *,
    solution: bool = False,
    locked: bool = False,
    task: bool = False,
) -> dict[str, Any]:
    """Makes the metadata by which nbgrader knows a cell."""
    fields = {
        "schema_version": 3,
        "grade_id": name,
        "grade": points is not None and not task,
        "solution": solution,
        "locked": locked,
        "task": task,
    }
    return {"nbgrader": fields if points is None else fields | {"points": points}}

"""One open gradebook, which nbgrader's preprocessors share.

Each would otherwise connect anew, make a query for each cell, and commit for each score. That
takes longer than most notebooks run.
"""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from nbgrader import api
from nbgrader.preprocessors import (
    latesubmissions,
    overwritecells,
    overwritekernelspec,
    saveautogrades,
)

from autograder.errors import UserError
from autograder.gradebooks.nbgrader.folders import gradebook_file
from autograder.gradebooks.nbgrader.layout import ReleasedCell, released_cells

_USERS = (latesubmissions, overwritecells, overwritekernelspec, saveautogrades)


@dataclass(frozen=True)
class StoredNotebook:
    """What `generate_assignment` stored about one notebook."""

    id: str
    kernelspec: str | None
    cells: dict[str, ReleasedCell]
    # The names of its graded and its solution cells, by the database's own ids.
    names: dict[str, str]

    def tests(self) -> dict[str, float]:
        """The points of each cell that is scored by running it."""
        return {
            cell.name: cell.points
            for cell in self.cells.values()
            if cell.points is not None and not cell.solution and cell.cell_type == "code"
        }


class SharedGradebook(api.Gradebook):  # type: ignore[misc]
    """Serves one assignment. Nothing is stored until `commit`."""

    def __init__(self, coursedir: Any, assignment: str) -> None:
        missing = UserError(
            f"The gradebook has no {assignment}. Run: nbgrader generate_assignment {assignment}\n"
            f"For an assignment of ours, first run: autograder release {assignment} "
            f"--nbgrader {coursedir.root}"
        )
        # Opening a gradebook would create it.
        if (file := gradebook_file(coursedir)) and not file.exists():
            raise missing
        super().__init__(coursedir.db_url, coursedir.course_id)
        self.name = assignment
        rows = self.db.query(api.Assignment).filter_by(name=assignment).all()
        found = sorted((n for row in rows for n in row.notebooks), key=lambda n: f"{n.name}.ipynb")
        if not found:
            self.close()
            raise missing
        self.notebooks = {notebook.name: _stored(notebook) for notebook in found}
        self._rows: dict[tuple[Any, str, str], dict[str, Any]] = {}
        self._commit, self.db.commit = self.db.commit, lambda: None
        self.commit()

    def commit(self) -> None:
        self._commit()
        self._rows.clear()

    @contextmanager
    def shared(self) -> Iterator[None]:
        """Meanwhile, nbgrader's preprocessors get this gradebook when they open one."""
        with ExitStack() as stack:
            for module in _USERS:
                stack.enter_context(patch.object(module, "Gradebook", lambda url: self))
            yield

    def __exit__(self, *error: object) -> None:
        """The next preprocessor must see totals that include this one's scores."""
        self.db.flush()
        for row in list(self.db.identity_map.values()):
            if isinstance(row, api.SubmittedNotebook | api.SubmittedAssignment):
                self.db.expire(row)

    def add_rows(self, student: str, timestamp: datetime | None) -> None:
        """Enrols a student and enters their submission, where that is yet to be done."""
        self.update_or_create_student(student)
        with warnings.catch_warnings():
            # nbgrader builds the rows before it adds them to the session, which is harmless.
            warnings.filterwarnings("ignore", "Object of type .* not in session")
            self.update_or_create_submission(self.name, student, timestamp=timestamp)

    def find_source_cell(self, name: str, notebook: str, assignment: str) -> Any:
        cell = self.notebooks[notebook].cells.get(name)
        return cell or super().find_source_cell(name, notebook, assignment)

    def find_graded_cell(self, name: str, notebook: str, assignment: str) -> Any:
        cell = self.notebooks[notebook].cells.get(name)
        if cell and cell.points is not None:
            return SimpleNamespace(max_score=cell.points)
        return super().find_graded_cell(name, notebook, assignment)

    def find_grade(self, cell: str, notebook: str, assignment: str, student: str) -> Any:
        grade = self.grades(notebook, student).get(cell)
        return grade or super().find_grade(cell, notebook, assignment, student)

    def find_comment(self, cell: str, notebook: str, assignment: str, student: str) -> Any:
        comment = self._by_name(api.Comment, notebook, student).get(cell)
        return comment or super().find_comment(cell, notebook, assignment, student)

    def grades(self, notebook: str, student: str) -> dict[str, Any]:
        """A student's rows for one notebook, by the cell's id."""
        return self._by_name(api.Grade, notebook, student)

    def _by_name(self, table: Any, notebook: str, student: str) -> dict[str, Any]:
        if (key := (table, notebook, student)) not in self._rows:
            stored, submitted = self.notebooks[notebook], api.SubmittedNotebook
            rows = (
                self.db.query(table)
                .join(submitted, submitted.id == table.notebook_id)
                .join(submitted.assignment)
                .filter(submitted.notebook_id == stored.id)
                .filter(api.SubmittedAssignment.student_id == student)
            )
            self._rows[key] = {stored.names[row.cell_id]: row for row in rows}
        return self._rows[key]

    def enrolled(self) -> set[str]:
        """The ids of the course's students."""
        return {student for (student,) in self.db.query(api.Student.id)}

    def submitters(self) -> set[str]:
        """The ids of those who have rows for this assignment."""
        submission = api.SubmittedAssignment
        rows = self.db.query(submission.student_id).filter(submission.name == self.name)
        return {student for (student,) in rows}


def _stored(notebook: Any) -> StoredNotebook:
    known = notebook.grade_cells + notebook.solution_cells + notebook.task_cells
    names = {cell.id: cell.name for cell in known}
    return StoredNotebook(notebook.id, notebook.kernelspec, released_cells(notebook), names)

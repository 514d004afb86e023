"""Has nbgrader score a notebook that was run, and flags the cells that could not be graded."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from nbformat import v4
from nbgrader import utils

from autograder.gradebooks.nbgrader.plain import mending, outputs
from autograder.gradebooks.nbgrader.plain.gradebook import SharedGradebook
from autograder.gradebooks.nbgrader.plain.setup import PlainSetup
from autograder.sandbox.notebook.run import CellRun

_MISSING = "the cell is not in the submission"


@dataclass
class Sheet:
    """One notebook of one student, on its way through grading."""

    name: str
    resources: Any
    # None if it is missing or damaged.
    notebook: Any = None
    # Why none of it can be graded.
    problem: str = ""
    doubt: outputs.Doubt | None = None
    # The ids of the cells that it holds in two forms.
    differing: set[str] = field(default_factory=set)
    # Why each cell that has no score has none, by its id.
    flagged: dict[str, str] = field(default_factory=dict)


class Scorer:
    """With `same_work`, a person's mark is flagged only if the automatic score has changed."""

    def __init__(
        self, setup: PlainSetup, gradebook: SharedGradebook, student: str, same_work: bool
    ) -> None:
        self._setup, self._gradebook = setup, gradebook
        self._student, self._same_work = student, same_work

    def score(self, sheet: Sheet, runs: Sequence[CellRun]) -> None:
        grades = self._gradebook.grades(sheet.name, self._student)
        marked = [g for g in grades.values() if self._same_work and g.manual_score is not None]
        before = [(grade, grade.auto_score, grade.needs_manual_grade) for grade in marked]
        if sheet.problem:
            self._leave_to_staff(sheet)
        elif sheet.notebook:
            self._score_run(sheet, runs)
        else:
            for grade in grades.values():
                grade.auto_score, grade.needs_manual_grade = 0, False
        for grade, score, flag in before:
            if grade.auto_score == score:
                grade.needs_manual_grade = flag

    def _leave_to_staff(self, sheet: Sheet) -> None:
        grades = self._gradebook.grades(sheet.name, self._student)
        sheet.notebook = sheet.notebook or v4.new_notebook()
        for cell in sheet.notebook.cells:
            if cell.cell_type == "code" and utils.is_grade(cell):
                cell.outputs = [mending.not_graded(sheet.problem)]
        sheet.flagged = dict.fromkeys(grades, sheet.problem)
        self._flag(sheet, f"{sheet.name}.ipynb: {sheet.problem}")

    def _score_run(self, sheet: Sheet, runs: Sequence[CellRun]) -> None:
        steps = self._setup.steps
        outputs.fill_in(sheet.notebook, runs, steps.execute)
        doubt = sheet.doubt or outputs.first_doubt(sheet.notebook, self._setup.expected)
        doubted = {mending.name_of(c) for c in sheet.notebook.cells[doubt.index :]} if doubt else ()
        sheet.notebook = steps.apply(steps.tidying, sheet.notebook, sheet.resources)
        cells = {mending.name_of(cell): cell for cell in sheet.notebook.cells}
        for name, known in self._gradebook.notebooks[sheet.name].cells.items():
            if known.points is None:
                continue
            if name not in cells:
                sheet.flagged[name] = _MISSING
            elif known.solution or known.task:
                if name in sheet.differing:
                    sheet.flagged[name] = "the submission holds two different copies of the cell"
            elif (score := outputs.score(cells[name])) is None:
                sheet.flagged[name] = "the test gave more than its points"
                # nbgrader would stop at it.
                cells[name].outputs.insert(0, mending.not_graded(sheet.flagged[name]))
            elif doubt and name in doubted and score < known.points:
                sheet.flagged[name] = doubt.cause
        sheet.notebook = steps.apply(steps.scoring, sheet.notebook, sheet.resources)
        # Before the late penalty, which depends on the total.
        self._flag(sheet, _MISSING)
        sheet.notebook = steps.apply(steps.closing, sheet.notebook, sheet.resources)
        mending.require_valid(sheet.notebook)

    def _flag(self, sheet: Sheet, why_missing: str) -> None:
        grades = self._gradebook.grades(sheet.name, self._student)
        with self._gradebook:
            for name in sheet.flagged:
                grades[name].auto_score, grades[name].needs_manual_grade = None, True
        known = self._gradebook.notebooks[sheet.name].cells
        present = set(map(mending.name_of, sheet.notebook.cells))
        missing = [cell for name, cell in known.items() if name in sheet.flagged.keys() - present]
        if missing or sheet.problem:
            mending.add_for_marking(sheet.notebook, missing, why_missing)

"""A student's test cells as a `Result`, for the class report."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.gradebooks.nbgrader.plain import mending, outputs
from autograder.gradebooks.nbgrader.plain.gradebook import SharedGradebook
from autograder.gradebooks.nbgrader.plain.scoring import Sheet
from autograder.reports.summary import named
from autograder.results import scoring
from autograder.results.model import Failure, PartResult, PartStatus, Place, Result
from autograder.text import clipped

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# How IPython points at the line that failed.
_POINTED_AT = re.compile(r"^-*> *(\d+) (.*)", re.M)
# What differs between students who made the same mistake.
_NUMBER = re.compile(r"\b0x[0-9a-f]+|(?<![\w.])-?\d+\.\d+(?:e[-+]?\d+)?")


def points(gradebook: SharedGradebook) -> dict[str, float]:
    """The points of each test cell, by its name in the report."""
    return {
        _part_name(gradebook, name, cell): most
        for name, notebook in gradebook.notebooks.items()
        for cell, most in notebook.tests().items()
    }


def _part_name(gradebook: SharedGradebook, notebook: str, cell: str) -> str:
    return f"{notebook}: {cell}" if len(gradebook.notebooks) > 1 else cell


def result(
    student: str, gradebook: SharedGradebook, sheets: Sequence[Sheet], fingerprint: str, fault: bool
) -> Result:
    """It has no score if any cell could not be graded."""
    problems = [problem for sheet in sheets for problem in _problems(sheet)]
    parts = {}
    for sheet in () if problems else sheets:
        grades = gradebook.grades(sheet.name, student)
        cells = sheet.notebook.cells if sheet.notebook else []
        places = {mending.name_of(cell): index for index, cell in enumerate(cells)}
        for name, most in gradebook.notebooks[sheet.name].tests().items():
            score = grades[name].auto_score or 0.0
            part = _part(sheet, name, places.get(name), score, most)
            parts[_part_name(gradebook, sheet.name, name)] = part
    return Result(
        student=student,
        assignment=gradebook.name,
        status="grader_error" if fault else "unreadable" if problems else "graded",
        score=None if problems else scoring.total(parts),
        max_score=sum(points(gradebook).values()),
        parts=parts,
        message=" ".join(problems),
        fingerprint=fingerprint,
    )


def _problems(sheet: Sheet) -> Iterator[str]:
    if sheet.problem:
        yield f"{sheet.name}.ipynb: {sheet.problem}."
        return
    for cause in dict.fromkeys(sheet.flagged.values()):
        cells = [name for name, each in sheet.flagged.items() if each == cause]
        yield f"{sheet.name}.ipynb: {cause}. No score for {named(cells)}."


def _part(sheet: Sheet, name: str, index: int | None, score: float, most: float) -> PartResult:
    if index is None:
        return PartResult("unattempted", score, most)
    cell = sheet.notebook.cells[index]
    errors = outputs.errors(cell)
    if score >= most and not errors:
        return PartResult("passed", score, most)
    printed = [each.text for each in cell.outputs if each.get("name") == "stderr"]
    problem = errors[-1] if errors else f"Wrote to stderr: {printed[0]}" if printed else ""
    problem = _COLOUR.sub("", problem) or f"Partial credit in {name}"
    kind = problem.partition(":")[0]
    if kind == "NotImplementedError" or (kind == "NameError" and _follows_a_blank(sheet, index)):
        return PartResult("unattempted", score, most)
    place = _failed_line(cell, f"{sheet.name}.ipynb", index)
    title = _NUMBER.sub("…", problem.strip().partition("\n")[0]).removesuffix(": ")
    status: PartStatus = "error" if errors else "failed"
    if kind == "AssertionError":
        # Its message, if it has one, holds each student's own values.
        status, title = "failed", f"Failed: {place[0].code if place else name}"
    elif kind == "CellTimeoutError":
        status, title = "timeout", "Ran out of time"
    failure = Failure(clipped(problem, 600), check=name, traceback=place)
    title = clipped(title, 100)
    return PartResult(status, score, most, mistake=title, mistake_title=title, failure=failure)


def _follows_a_blank(sheet: Sheet, index: int) -> bool:
    """Whether the last answer before a test is still the stub."""
    for cell in reversed(sheet.notebook.cells[:index]):
        if cell.metadata.get("nbgrader", {}).get("solution") and cell.cell_type == "code":
            return any(error.startswith("NotImplementedError") for error in outputs.errors(cell))
    return False


def _failed_line(cell: Any, file: str, index: int) -> tuple[Place, ...]:
    lines = (line for output in cell.outputs for line in output.get("traceback", ()))
    found = _POINTED_AT.search(_COLOUR.sub("", "\n".join(lines)))
    if not found:
        return ()
    return (Place(file, index + 1, int(found[1][:9]), code=clipped(found[2].strip(), 300)),)

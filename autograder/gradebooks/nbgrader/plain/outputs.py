"""Turns what a child sent into cells' outputs, through the course's own `Execute`."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import msgspec
from nbconvert.preprocessors import CoalesceStreamsPreprocessor
from nbgrader import utils

from autograder.gradebooks.nbgrader.plain.mending import not_graded
from autograder.sandbox.notebook.messages import LANGUAGE, PARENT, Reply
from autograder.sandbox.notebook.run import CellRun, CodeCell
from autograder.text import clipped

NETWORK = re.compile(r"gaierror|URLError|ConnectionError|name resolution|service not known")
# Errors that the confinement or a limit may have caused.
_REFUSED = re.compile(
    rf"{NETWORK.pattern}|^PermissionError|^MemoryError|not permitted|Permission denied"
    r"|File too large|Too many open files|can't start new thread|Cannot allocate memory"
)
# Where a widget's answers to the kernel go.
_NO_KERNEL = SimpleNamespace(
    session=SimpleNamespace(msg=lambda *arguments, **options: None),
    shell_channel=SimpleNamespace(send=lambda message: None),
)


@dataclass(frozen=True)
class Doubt:
    """From the cell at `index` on, a failed test may not be the student's fault."""

    index: int
    cause: str


def _to_run(notebook: Any, execute: Any) -> Iterator[tuple[int, Any]]:
    for index, cell in enumerate(notebook.cells if execute.enabled else ()):
        skipped = execute.skip_cells_with_tag in cell.metadata.get("tags", ())
        if cell.cell_type == "code" and cell.source.strip() and not skipped:
            yield index, cell


def code_cells(notebook: Any, execute: Any) -> list[CodeCell]:
    """The cells that nbgrader would run, each with the course's time limit."""
    return [CodeCell(c.source, execute._get_timeout(c)) for _, c in _to_run(notebook, execute)]


def fill_in(notebook: Any, runs: Sequence[CellRun], execute: Any) -> None:
    """Gives each cell of `code_cells` its outputs. One that was lost says so instead."""
    if not execute.enabled:
        return
    execute.nb, execute.kc = notebook, _NO_KERNEL
    execute.reset_execution_trackers()
    notebook.metadata.language_info = LANGUAGE
    pairs = zip(_to_run(notebook, execute), runs, strict=True)
    for count, ((index, cell), run) in enumerate(pairs, 1):
        cell.outputs, cell.execution_count = [], count
        lost = run.lost
        try:
            if not lost:
                _replay(cell, index, run, execute)
        # A forged reply can make nbclient raise anything.
        except Exception:
            lost = "its output could not be read"
        if lost:
            cell.outputs = [not_graded(lost)]
    execute.set_widgets_metadata()


def _replay(cell: Any, index: int, run: CellRun, execute: Any) -> None:
    reply = msgspec.json.decode(run.reply, type=Reply)
    execute.clear_before_next_output = False
    for kind, content in reply.messages:
        header = {"msg_type": kind}
        message = header | {"header": header, "parent_header": PARENT, "content": content}
        execute.process_message(message, cell, index)
    if error := (execute.error_on_timeout if run.timed_out else None) or reply.error:
        execute.on_cell_executed(cell=cell, execute_reply={"content": error | {"status": "error"}})
    if execute.coalesce_streams:
        CoalesceStreamsPreprocessor().preprocess_cell(cell, {}, index)


def errors(cell: Any) -> list[str]:
    """Each error that a cell raised, as its last line."""
    raised = (output for output in cell.get("outputs", ()) if output.output_type == "error")
    return [f"{each.ename}: {each.evalue}".removesuffix(": ") for each in raised]


def first_doubt(notebook: Any, expected: Collection[str]) -> Doubt | None:
    """Finds the first cell that was lost or refused something. The source raises `expected` too."""
    for index, cell in enumerate(notebook.cells):
        for error in errors(cell):
            name, _, text = error.partition(": ")
            if name == "NotGraded":
                return Doubt(index, f"cell {index + 1} was stopped: {clipped(text, 200)}")
            if _REFUSED.search(error) and error not in expected and name != "AssertionError":
                return Doubt(index, f"cell {index + 1} met a limit: {clipped(error, 200)}")
    return None


def score(cell: Any) -> float | None:
    """What nbgrader gives a test cell. None if its partial credit is more than its points."""
    try:
        points: float | None = utils.determine_grade(cell)[0]
    except (ValueError, KeyError):
        return None
    return points

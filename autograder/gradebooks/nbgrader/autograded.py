"""The notebook in autograded/, which formgrader shows. It carries the result in its metadata."""

import html
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from autograder.course import lesson
from autograder.course.lesson import LessonCell
from autograder.gradebooks.nbgrader import layout as layouts
from autograder.gradebooks.nbgrader.handed_in import SubmittedCell
from autograder.gradebooks.nbgrader.layout import ReleasedCell, ReleasedNotebook
from autograder.language import _
from autograder.reports.pages import points
from autograder.results.model import Result
from autograder.results.wording import in_language
from autograder.sources import Source
from autograder.text import visible


class GradingRecord(Struct, frozen=True):
    """With the gradebook, all that feedback is made from."""

    result: Result
    sources: tuple[Source, ...]
    # By the id of the solution cell. See `handed_in.answers`.
    answers: dict[str, str | None]
    # The digest of what was handed in.
    upload: str
    revealed: bool


class _Metadata(Struct):
    # As text, because notebooks are saved with sorted keys, and the parts' order matters.
    autograder: str


class _Notebook(Struct):
    metadata: _Metadata


def record_in(path: Path) -> GradingRecord | None:
    """Reads the record in an autograded notebook, if it has a whole one."""
    try:
        text = msgspec.json.decode(path.read_bytes(), type=_Notebook).metadata.autograder
        return msgspec.json.decode(text, type=GradingRecord)
    except (OSError, ValueError):
        return None


def notebook(
    record: GradingRecord, found: Sequence[SubmittedCell], released: ReleasedNotebook
) -> bytes:
    """Makes the notebook. Each known cell comes exactly once, whatever the student did to it."""
    cells, said = [], in_language(record.result)
    for number, (own, known) in enumerate(_arranged(found, released), 1):
        code = known.cell_type == "code" if known else own.code
        text = own.text
        if known and not known.solution:
            text = known.source
        elif known and known.points is not None:
            text = record.answers[known.name] or text
        if not code and text not in released.prose and (not known or text != known.source):
            copies = [each for each in found if each.name == known.name] if known else [own]
            text = _as_text(text, [image for each in copies for image in each.images])
        cell = lesson.notebook_cell(LessonCell("given" if code else "text", text), f"c{number}")
        if known:
            cell["metadata"] = _metadata(known)
            if code and known.points is not None and not known.solution:
                cell["outputs"] = _outputs(said, known)
        cells.append(cell)
    stored = json.dumps(msgspec.to_builtins(record), ensure_ascii=False)
    return lesson.notebook_text(cells, autograder=stored).encode(errors="replace")


def _arranged(
    found: Sequence[SubmittedCell], released: ReleasedNotebook
) -> Iterator[tuple[SubmittedCell, ReleasedCell | None]]:
    """Pairs each cell with the released one of its id, and adds those that are missing."""
    left = dict(released.cells)
    for cell in found:
        # A repeat of a written answer is shown with the first.
        if cell.name in left or not cell.name or cell.code:
            yield cell, left.pop(cell.name, None)
    # Of a submission that could not be read, it is not known what it holds.
    missing = _("This cell is not in the submission.") if found else _("To be marked by hand.")
    for known in left.values():
        yield SubmittedCell(False, f"# {missing}" if known.cell_type == "code" else missing), known


def _as_text(text: str, images: Sequence[str]) -> str:
    """Escapes a student's Markdown, whose HTML formgrader would run with the staff's rights."""
    escaped = html.escape(visible(text)).replace("\n", "&#10;")
    pictures = "".join(
        f'<img src="{url}" style="max-width: 100%">' for url in dict.fromkeys(images)
    )
    return f'<pre style="white-space: pre-wrap; word-break: normal">{escaped}</pre>{pictures}'


def _metadata(cell: ReleasedCell) -> dict[str, Any]:
    made = layouts.metadata(
        cell.name, cell.points, solution=cell.solution, locked=cell.locked, task=cell.task
    )
    made["nbgrader"] |= {"checksum": cell.checksum, "cell_type": cell.cell_type}
    return made


def _outputs(result: Result, cell: ReleasedCell) -> list[dict[str, Any]]:
    """Makes outputs from which nbgrader reads the same score. It takes none as full marks."""
    parts = {layouts.test_id(name): part for name, part in result.parts.items()}
    if not (part := parts.get(cell.name)):
        text = _("To be marked by hand.") + " " + result.message
        return [{"output_type": "stream", "name": "stderr", "text": visible(text)}]
    lines = [f"{points(part.score)} / {points(part.max_score)}", part.message, *part.notes]
    return [
        {
            "output_type": "stream",
            "name": "stdout",
            "text": visible("\n".join(filter(None, lines))),
        },
        {
            "output_type": "execute_result",
            "execution_count": None,
            "metadata": {},
            "data": {"text/plain": repr(float(part.score))},
        },
    ]

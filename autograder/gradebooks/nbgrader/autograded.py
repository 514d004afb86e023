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
from autograder.gradebooks.nbgrader.handed_in import Piece
from autograder.gradebooks.nbgrader.layout import Layout, Slot
from autograder.language import _
from autograder.reports.pages import points
from autograder.results.model import Result
from autograder.sources import Source
from autograder.text import visible


class Record(Struct, frozen=True):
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


def record_in(path: Path) -> Record | None:
    try:
        text = msgspec.json.decode(path.read_bytes(), type=_Notebook).metadata.autograder
        return msgspec.json.decode(text, type=Record)
    except (OSError, ValueError):
        return None


def notebook(record: Record, found: Sequence[Piece], layout: Layout) -> bytes:
    """Each known cell comes exactly once, as released, whatever the student did to it."""
    cells = []
    for number, (piece, slot) in enumerate(_arranged(found, layout), 1):
        code = slot.cell_type == "code" if slot else piece.code
        text = piece.text
        if slot and not slot.solution:
            text = slot.source
        elif slot and slot.points is not None:
            text = record.answers[slot.name] or text
        if not code and text not in layout.prose and (not slot or text != slot.source):
            text = _as_text(text)
        cell = lesson.notebook_cell(LessonCell("given" if code else "text", text), f"c{number}")
        if slot:
            cell["metadata"] = _metadata(slot)
            if code and slot.points is not None and not slot.solution:
                cell["outputs"] = _outputs(record.result, slot)
        cells.append(cell)
    stored = json.dumps(msgspec.to_builtins(record), ensure_ascii=False)
    return lesson.notebook_text(cells, autograder=stored).encode(errors="replace")


def _arranged(found: Sequence[Piece], layout: Layout) -> Iterator[tuple[Piece, Slot | None]]:
    left = dict(layout.slots)
    for piece in found:
        # A repeat of a written answer is shown with the first.
        if piece.slot in left or not piece.slot or piece.code:
            yield piece, left.pop(piece.slot, None)
    # Of a submission that could not be read, it is not known what it holds.
    missing = _("This cell is not in the submission.") if found else _("To be marked by hand.")
    for slot in left.values():
        yield Piece(False, f"# {missing}" if slot.cell_type == "code" else missing), slot


def _as_text(text: str) -> str:
    """Formgrader would run a student's HTML with the instructor's rights."""
    escaped = html.escape(visible(text)).replace("\n", "&#10;")
    return f'<pre style="white-space: pre-wrap; word-break: normal">{escaped}</pre>'


def _metadata(slot: Slot) -> dict[str, Any]:
    made = layouts.metadata(
        slot.name, slot.points, solution=slot.solution, locked=slot.locked, task=slot.task
    )
    made["nbgrader"] |= {"checksum": slot.checksum, "cell_type": slot.cell_type}
    return made


def _outputs(result: Result, slot: Slot) -> list[dict[str, Any]]:
    """Shaped so that nbgrader's own rule reads the same score: it takes no output as full marks."""
    parts = {layouts.test_id(name): part for name, part in result.parts.items()}
    if not (part := parts.get(slot.name)):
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

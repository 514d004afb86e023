"""Writes the grades and the feedback that go back to an LMS."""

from collections.abc import Sequence
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebooks.lms import feedback_zip, grades, outputs
from autograder.gradebooks.lms.matching import open_gradebook
from autograder.gradebooks.lms.summary import Upload
from autograder.results.model import Result


def export(
    results: Sequence[Result],
    pages: Path,
    *,
    gradebook: Path | None = None,
    out: Path | None = None,
    feedback: Path | None = None,
    column: str | None = None,
    points: float | None = None,
) -> dict[Path, Upload]:
    """What was written where. `pages` is the folder of feedback pages; `out` needs `gradebook`.

    Nothing is written until both files are known to be possible.
    """
    if not results:
        raise UserError("There are no results to export.")
    if out and feedback and out.resolve() == feedback.resolve():
        raise UserError(f"--out and --feedback both name {out}. Name two files.")
    for option, path in ("--out", out), ("--feedback", feedback):
        if path and gradebook and path.resolve() == gradebook.resolve():
            raise UserError(f"{option} would overwrite the gradebook {path}. Name another file.")
        if path:
            outputs.require_replaceable(path, option)
    book = open_gradebook(gradebook, results, column, points) if gradebook else None
    uploads = {}
    if out and book:
        uploads[out] = grades.fill(book)
    if feedback:
        uploads[feedback] = feedback_zip.build(results, pages, book)
    for path, upload in uploads.items():
        outputs.write(path, upload.content)
    return uploads

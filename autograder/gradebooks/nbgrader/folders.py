"""Where a course keeps one assignment, and the small files that travel with a submission."""

import glob
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.storage import write_whole

TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"
# Stands in for a missing one. nbgrader takes any real submission for newer, and grades it.
_NO_TIMESTAMP = "1970-01-01 00:00:00 UTC"
_LONGEST_RECEIPT = 1000


class Folders:
    """`coursedir` is nbgrader's CourseDirectory, so a course's own layout is followed."""

    def __init__(self, coursedir: Any, assignment: str) -> None:
        self._coursedir, self.assignment = coursedir, assignment
        self.root = Path(coursedir.root)
        self.notebook = f"{assignment}.ipynb"

    def of(self, step: str, student: str = ".") -> Path:
        folder = getattr(self._coursedir, f"{step}_directory")
        return Path(self._coursedir.format_path(folder, student, self.assignment))

    def students(self) -> list[str]:
        before, _, after = str(self.of("submitted", "\0")).partition("\0")
        found = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")
        return sorted(p[len(before) :].removesuffix(after) for p in found if os.path.isdir(p))

    def private(self) -> list[Path]:
        """What student code must not read. Any of it may lie outside the root."""
        paths = [self.root, *map(self.of, ("source", "submitted", "autograded", "feedback"))]
        return paths + list(filter(None, [gradebook_file(self._coursedir)]))

    def supplied(self) -> frozenset[str]:
        """The files in a submission that are not the student's work."""
        source = self.of("source")
        names = {path.relative_to(source).as_posix() for path in source.rglob("*")}
        return frozenset((names | {TIMESTAMP, SECRET}) - {self.notebook})

    def receipts(self, student: str, spare_secret: str) -> dict[str, bytes]:
        """`release_feedback` stops for the whole class at a page that lacks one of these."""
        folder = self.of("submitted", student)
        spares = {SECRET: spare_secret, TIMESTAMP: _NO_TIMESTAMP}
        return {name: (_receipt(folder / name) or spare).encode() for name, spare in spares.items()}

    def pages(self, student: str) -> list[str]:
        """`fetch_feedback` asks for a page by the name that the student gave the notebook."""
        folder, names = self.of("submitted", student), [self.assignment]
        if not (folder / self.notebook).exists():
            stems = sorted(path.stem for path in folder.glob("[!.]*.ipynb"))
            names += [stem for stem in stems if stem.isprintable()][:1]
        return [f"{name}.html" for name in names]

    def clear_pages(self, student: str) -> None:
        """`release_feedback` takes all that is named like a page, the student's own files too."""
        for path in self.of("feedback", student).glob("*.html"):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


def gradebook_file(coursedir: Any) -> Path | None:
    """None for a database server."""
    url = coursedir.db_url
    return Path(url.removeprefix("sqlite:///")) if url.startswith("sqlite:///") else None


def _receipt(path: Path) -> str:
    with suppress(OSError, UnicodeDecodeError):
        if path.is_file() and not path.is_symlink() and path.stat().st_size <= _LONGEST_RECEIPT:
            text = path.read_text("ascii")
            return text if text.strip() else ""
    return ""


def write_all(folder: Path, files: dict[str, bytes]) -> None:
    """Writes files that the course's other staff can read."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        write_whole(folder / name, content, private=False)

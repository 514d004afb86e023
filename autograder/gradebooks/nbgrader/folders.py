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
_LONGEST_SHORT_TEXT = 1000


class CourseFolders:
    """Finds one assignment's folders through `coursedir`, nbgrader's CourseDirectory."""

    def __init__(self, coursedir: Any, assignment: str) -> None:
        self._coursedir, self.assignment = coursedir, assignment
        self.root = Path(coursedir.root)
        self.notebook = f"{assignment}.ipynb"

    def of(self, step: str, student: str = ".") -> Path:
        """The folder of one of nbgrader's steps, such as "submitted"."""
        folder = getattr(self._coursedir, f"{step}_directory")
        return Path(self._coursedir.format_path(folder, student, self.assignment))

    def reports(self) -> Path:
        """Where the class report of a course's own assignment goes."""
        return self.root / "class_reports" / self.assignment

    def students(self) -> list[str]:
        """Lists those whose work has been collected."""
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

    def exchange_files(self, student: str, spare_secret: str) -> dict[str, bytes]:
        """Reads the timestamp and secret. `release_feedback` stops at a page that lacks one."""
        folder = self.of("submitted", student)
        spares = {SECRET: spare_secret, TIMESTAMP: _NO_TIMESTAMP}
        return {
            name: (_short_text(folder / name) or spare).encode() for name, spare in spares.items()
        }

    def clear_pages(self, student: str) -> None:
        """Removes all that is named like a page: `release_feedback` takes a student's files too."""
        folder = self.of("feedback", student)
        (folder / f"{self.assignment}.htm").unlink(missing_ok=True)
        for path in folder.glob("*.html"):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


def gradebook_file(coursedir: Any) -> Path | None:
    """The gradebook's path, or None for a database server."""
    url = coursedir.db_url
    return Path(url.removeprefix("sqlite:///")) if url.startswith("sqlite:///") else None


def _short_text(path: Path) -> str:
    with suppress(OSError, UnicodeDecodeError):
        if path.is_file() and not path.is_symlink() and path.stat().st_size <= _LONGEST_SHORT_TEXT:
            text = path.read_text("ascii")
            return text if text.strip() else ""
    return ""


def write_all(folder: Path, files: dict[str, bytes]) -> None:
    """Writes files that the course's other staff can read."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        write_whole(folder / name, content, private=False)

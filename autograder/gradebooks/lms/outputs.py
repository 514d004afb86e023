"""Writes the files of `export`, and replaces none but its own."""

import hashlib
import os
from pathlib import Path

import platformdirs

from autograder.errors import UserError
from autograder.intake import names
from autograder.storage import private_folder, write_whole


def require_replaceable(path: Path, option: str) -> None:
    if not os.path.lexists(path):
        return
    try:
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                if _record(hashlib.file_digest(file, "sha256").hexdigest()).exists():
                    return
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    raise UserError(
        f"{option} would overwrite {path}, which is not an earlier export of yours, or has been "
        "changed since. Name another file."
    )


def require_harmless(path: Path, results: Path, submissions: Path) -> None:
    """A new file must not pass for a part of the results, or for a student's work."""
    place, results = path.resolve(), results.resolve()
    is_upload = place.parent == results and place.suffix.lower() in (".csv", ".zip")
    if place.is_relative_to(results) and not is_upload:
        raise UserError(f"{path} lies among the results. Name a file outside {results}.")
    if place.is_relative_to(submissions) and (
        place.parent != submissions or names.kind_of(place.name) is not names.FileKind.OTHER
    ):
        raise UserError(f"{path} lies among the submissions. Name a file outside {submissions}.")


def write(path: Path, content: bytes) -> None:
    """In one step, and so that only its owner can read it."""
    record = _record(hashlib.sha256(content).hexdigest())
    try:
        private_folder(record.parent)
        record.touch()
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)
    except OSError as error:
        raise UserError(f"Cannot write {error.filename or path}: {error.strerror}.") from error


def _record(digest: str) -> Path:
    """An LMS allows no mark in a file, so each export leaves an empty file named by its hash."""
    return platformdirs.user_state_path("autograder") / "exports" / digest

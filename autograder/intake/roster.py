"""Finds the students in a class folder or zip."""

import os
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from autograder.errors import UserError
from autograder.intake import downloads, entries, layouts, names, wrappers
from autograder.intake.flaws import Refused
from autograder.intake.submissions import Download, Entry, Submission

__all__ = ["Roster", "Submission", "discover", "submission_at"]


class Roster(Struct, frozen=True):
    """`skipped` tells the instructor what was left out, and why."""

    submissions: list[Submission]
    skipped: list[str]
    # One sentence that says how the names were read.
    reading: str = ""


def discover(path: Path, layout: str | None = None) -> Roster:
    """The class at `path`: a folder, a zip of one, or an LMS download.

    Without a `layout`, it stops where the files of several people might be taken for one's.
    """
    try:
        top = entries.of_folder(os.path.realpath(path)) if path.is_dir() else _zip_entries(path)
    except OSError as error:
        raise UserError(f"Cannot read the submissions in {path}: {error.strerror}.") from error
    if layout == "single":
        return _single_student(path, top)
    level = wrappers.find_class(top, layout)
    download = _download(path, entries.without_clutter(level.entries), layout)
    skipped = [f"{name}: outside {level.path}" for name in level.passed]
    skipped += [
        f"{each.name}: made by a tool, or hidden" for each in level.entries if _is_odd(each)
    ]
    skipped += download.skipped
    found = [(submission.student, submission) for submission in download.submissions]
    for entry in download.others:
        if entry.may_be_student:
            found.append((entry.name, _plain_submission(entry)))
        else:
            skipped.append(f"{entry.name}: not a script, a notebook, a zip or a folder")
    if not found:
        reasons = "".join(f"\n  {reason}" for reason in skipped[:5])
        raise UserError(f"{path} holds no submissions: no file or folder of a student.{reasons}")
    _require_distinct_ids(found)
    submissions = sorted((submission for _, submission in found), key=lambda each: each.student)
    return Roster(submissions, skipped, _reading(path, level.path, download.layout))


def submission_at(path: Path, student: str | None = None) -> Submission:
    """One student's file, folder or zip. The caller chose `path`, so it may be a link."""
    if not os.path.exists(path):
        raise UserError(f"{path} does not exist.")
    found = _plain_submission(entries.on_disk(_name(path), os.path.realpath(path), path.is_dir()))
    return Submission(names.student_id(student), None, found.items) if student else found


def _download(path: Path, kept: list[Entry], layout: str | None) -> Download:
    download = downloads.recognise(kept, layout)
    if download and download.doubt:
        raise UserError(download.doubt)
    if not download and layout not in (None, "plain"):
        raise UserError(
            f"No file in {path} is named as in {layouts.TITLES[str(layout)]}. "
            "Give another --layout, or none."
        )
    return download or Download("plain", [], kept)


def _single_student(path: Path, top: list[Entry]) -> Roster:
    """Named after the only folder or file in `path`, or else after `path` itself."""
    kept = [entry for entry in entries.without_clutter(top) if entry.may_hold_code]
    submission = _plain_submission(kept[0]) if len(kept) == 1 else submission_at(path)
    return Roster([submission], [], _reading(path, "", "single"))


def _name(path: Path) -> str:
    return names.from_disk(os.path.basename(os.path.abspath(path)))


def _reading(path: Path, inner: str, layout: str) -> str:
    where = f"{_name(path)}/{inner}".rstrip("/")
    return f"Read {where} as {layouts.TITLES[layout]}."


def _plain_submission(entry: Entry) -> Submission:
    return Submission(names.student_id(entry.stem), None, entry.items)


def _require_distinct_ids(found: Iterable[tuple[str, Submission]]) -> None:
    # On macOS and Windows, ids that differ only in case or in form name the same result file.
    taken: dict[str, str] = {}
    for origin, submission in found:
        key = unicodedata.normalize("NFKC", submission.student).casefold()
        if taken.get(key) == origin and submission.identity:
            raise UserError(f"{origin} has work for two assignments here. Keep only one download.")
        if key in taken:
            raise UserError(
                f'"{taken[key]}" and "{origin}" would both get the student id '
                f'"{submission.student}". Rename one or, if they are the same student\'s, '
                "put both in one folder."
            )
        taken[key] = origin


def _is_odd(entry: Entry) -> bool:
    """Clutter is left out in silence, unless it may be someone's work."""
    is_code = entry.may_hold_code and not entry.is_folder
    return is_code and names.has_clutter(entry.name) and not entry.name.startswith("._")


def _zip_entries(path: Path) -> list[Entry]:
    try:
        top = entries.of_zip(os.path.realpath(path))
    except Refused as error:
        raise UserError(
            f"{path} is neither a folder nor a complete zip. Give the folder that holds a file "
            "or subfolder for each student, or download the zip again."
        ) from error
    # Zipping a folder puts its name before every path; but a lone folder may be a lone student.
    kept = entries.without_clutter(top)
    if len(kept) == 1 and kept[0].is_folder and not downloads.recognise(kept):
        inner = entries.inside(kept[0])
        if len(entries.without_clutter(inner)) != 1 or kept[0].name == path.stem:
            return inner
    return top

"""Finds the students in a class folder or zip, without opening their files."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from autograder.errors import UserError
from autograder.intake import archives, downloads, layouts, names
from autograder.intake.flaws import Refused
from autograder.intake.submissions import Entry, Item, Submission

__all__ = ["Roster", "Submission", "discover", "submission_at"]


class Roster(Struct, frozen=True):
    """`skipped` tells the instructor what was left out, and why."""

    submissions: list[Submission]
    skipped: list[str]
    # One sentence that says how the names were read.
    reading: str = ""


def discover(path: Path, layout: str | None = None) -> Roster:
    """The class at `path`: a folder, a zip of one, or a Canvas or Moodle download."""
    try:
        entries = _folder_entries(path) if path.is_dir() else _zip_entries(path)
    except OSError as error:
        raise UserError(f"Cannot read the submissions in {path}: {error.strerror}.") from error
    skipped = [f"{entry.name}: made by a tool, or hidden" for entry in entries if _is_odd(entry)]
    entries = _without_clutter(entries)
    recognised = None if layout == "plain" else downloads.recognise(entries)
    download = recognised or downloads.Download([], entries, [])
    used = next((each.identity.lms for each in download.submissions if each.identity), "plain")
    if layout not in (None, used):
        raise UserError(f"{path} cannot be read with --layout {layout}.")
    skipped += download.skipped
    found = [(submission.student, submission) for submission in download.submissions]
    for entry in download.others:
        if entry.is_folder or names.kind_of(entry.name) is not names.FileKind.OTHER:
            found.append((entry.name, _plain_submission(entry)))
        else:
            skipped.append(f"{entry.name}: not a script, a notebook, a zip or a folder")
    if not found:
        reasons = "".join(f"\n  {reason}" for reason in skipped[:5])
        raise UserError(f"{path} holds no submissions: no file or folder of a student.{reasons}")
    _require_distinct_ids(found)
    submissions = sorted((submission for _, submission in found), key=lambda each: each.student)
    return Roster(submissions, skipped, f"Read {path.name} as {layouts.TITLES[used]}.")


def submission_at(path: Path, student: str | None = None) -> Submission:
    """One student's file, folder or zip. The caller chose `path`, so it may be a link."""
    if not os.path.exists(path):
        raise UserError(f"{path} does not exist.")
    name = names.from_disk(os.path.basename(os.path.abspath(path)))
    found = _plain_submission(_disk_entry(name, os.path.realpath(path), path.is_dir()))
    return Submission(names.student_id(student), None, found.items) if student else found


def _plain_submission(entry: Entry) -> Submission:
    name = entry.name if entry.is_folder else names.stem(entry.name)
    return Submission(names.student_id(name), None, entry.items)


def _require_distinct_ids(found: Iterable[tuple[str, Submission]]) -> None:
    # On macOS and Windows, ids that differ only in case or in form name the same result file.
    taken: dict[str, str] = {}
    for origin, submission in found:
        key = unicodedata.normalize("NFKC", submission.student).casefold()
        if key in taken:
            raise UserError(
                f'"{taken[key]}" and "{origin}" would both get the student id '
                f'"{submission.student}". Rename one or, if they are the same student\'s, '
                "put both in one folder."
            )
        taken[key] = origin


def _is_odd(entry: Entry) -> bool:
    """Clutter is left out in silence, unless it may be someone's work."""
    is_code = names.kind_of(entry.name) in (
        names.FileKind.SCRIPT,
        names.FileKind.NOTEBOOK,
        names.FileKind.ZIP,
    )
    return is_code and names.has_clutter(entry.name) and not entry.name.startswith("._")


def _without_clutter(entries: Iterable[Entry]) -> list[Entry]:
    kept = (entry for entry in entries if not names.has_clutter(entry.name))
    return sorted(kept, key=lambda entry: entry.name)


def _only_folder(entries: Sequence[Entry]) -> Entry | None:
    kept = _without_clutter(entries)
    is_lone = len(kept) == 1 and kept[0].is_folder and not downloads.recognise(kept)
    return kept[0] if is_lone else None


def _disk_entry(name: str, location: str, is_folder: bool) -> Entry:
    return Entry(name, is_folder, (Item("" if is_folder else name, location),))


def _scan(folder: str) -> list[Entry]:
    with os.scandir(folder) as listing:
        return [
            _disk_entry(names.from_disk(each.name), each.path, each.is_dir(follow_symlinks=False))
            for each in listing
        ]


def _folder_entries(path: Path) -> list[Entry]:
    entries = _scan(os.path.realpath(path))
    # Unpacking a download often puts it in one more folder.
    if wrapper := _only_folder(entries):
        inner = _scan(str(wrapper.items[0].location))
        if downloads.recognise(_without_clutter(inner)):
            return inner
    # A download that is alone in its folder must not be graded as one student's zip.
    kept = _without_clutter(entries)
    if (
        len(kept) == 1
        and not kept[0].is_folder
        and names.kind_of(kept[0].name) is names.FileKind.ZIP
    ):
        archive = Path(str(kept[0].items[0].location))
        with suppress(UserError):
            inner = _zip_entries(archive) if archive.is_file() and not archive.is_symlink() else []
            if downloads.recognise(_without_clutter(inner)):
                return inner
    return entries


def _zip_entries(path: Path) -> list[Entry]:
    try:
        members = archives.list_members(os.path.realpath(path))
    except Refused as error:
        raise UserError(
            f"{path} is neither a folder nor a complete zip. Give the folder that holds a file "
            "or subfolder for each student, or download the zip again."
        ) from error
    entries = _group(Item(*member) for member in members)
    # Zipping a folder puts its name before every path; but a lone folder may be a lone student.
    if wrapper := _only_folder(entries):
        inner = _group(wrapper.items)
        kept = _without_clutter(inner)
        if len(kept) != 1 or wrapper.name == path.stem or downloads.recognise(kept):
            return inner
    return entries


def _group(items: Iterable[Item]) -> list[Entry]:
    files = []
    folders: defaultdict[str, list[Item]] = defaultdict(list)
    for item in items:
        name, slash, rest = item.path.partition("/")
        if name and slash:
            folders[name].append(Item(rest, item.location))
        elif name:
            files.append(Entry(name, False, (item,)))
    return files + [Entry(name, True, tuple(inside)) for name, inside in folders.items()]

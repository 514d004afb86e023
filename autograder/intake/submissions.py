"""Who handed in what, and where it is."""

import re
from collections.abc import Iterable

from msgspec import Struct

from autograder.intake import names
from autograder.intake.archives import Member
from autograder.results.identity import Identity

_CODE = (names.FileKind.SCRIPT, names.FileKind.NOTEBOOK, names.FileKind.ZIP)


class Item(Struct, frozen=True):
    """A file or folder on disk, or a member of a zip.

    `path` is relative to the submission, and empty for the submission's own folder.
    """

    path: str
    location: str | Member


class Entry(Struct, frozen=True):
    """A file or folder at the top of a class folder or zip."""

    name: str
    is_folder: bool
    items: tuple[Item, ...]

    @property
    def stem(self) -> str:
        return self.name if self.is_folder else names.stem(self.name)

    @property
    def may_be_student(self) -> bool:
        """Whether a class folder would count it as someone's work, readable or not."""
        return self.is_folder or names.kind_of(self.name) is not names.FileKind.OTHER

    @property
    def may_hold_code(self) -> bool:
        return self.is_folder or names.kind_of(self.name) in _CODE

    def file_as(self, path: str) -> tuple[Item, ...]:
        """Its items, with a file under the name that its student gave it."""
        return self.items if self.is_folder else (Item(path, self.items[0].location),)


class Submission(Struct, frozen=True):
    """`student` is unique in its class, and safe as a file name."""

    student: str
    identity: Identity | None
    items: tuple[Item, ...]


class Download(Struct, frozen=True):
    """One reading of a class's names. `others` are the entries that the LMS did not name."""

    layout: str
    submissions: list[Submission]
    others: list[Entry]
    skipped: list[str] = []
    # Why the reading is only a guess, if it is, and what settles it.
    doubt: str = ""


def named_submission(identity: Identity, items: Iterable[Item]) -> Submission:
    """Its student id is the name and the LMS's number."""
    name = re.sub(r"[\s,]+", "_", identity.name)
    student = names.student_id(f"{name}_{identity.id}" if name else identity.id)
    return Submission(student, identity, tuple(items))


def match_names(
    pattern: re.Pattern[str], entries: Iterable[Entry]
) -> tuple[list[tuple[Entry, re.Match[str]]], list[Entry]]:
    """The entries whose names fit `pattern`, each with its match, and the others."""
    tried = [(entry, pattern.fullmatch(entry.name)) for entry in entries]
    fitting = [(entry, found) for entry, found in tried if found]
    return fitting, [entry for entry, found in tried if not found]

"""Who handed in what, and where it is."""

from msgspec import Struct

from autograder.intake.archives import Member
from autograder.results.identity import Identity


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

    def file_as(self, path: str) -> tuple[Item, ...]:
        """Its items, with a file under the name that its student gave it."""
        return self.items if self.is_folder else (Item(path, self.items[0].location),)


class Submission(Struct, frozen=True):
    """`student` is unique in its class, and safe as a file name."""

    student: str
    identity: Identity | None
    items: tuple[Item, ...]

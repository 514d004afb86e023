"""autograder.json, in the course's root: which assignments we grade, and how."""

from pathlib import Path

import msgspec
from msgspec import Struct

from autograder.errors import UserError
from autograder.gradebooks.nbgrader.folders import write_all

FILE = "autograder.json"


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How one assignment is graded."""

    # The autograder course, from the root. None for the bundled one, which moves on an upgrade.
    course: str | None = None
    language: str = "en"
    reveal: bool = False
    trust_submissions: bool = False
    # Of the source notebook as we wrote it, so that an instructor's edits can be told.
    source_digest: str = ""
    # Set for a course's own assignment, whose notebooks we only run.
    plain: bool = False


def load(root: Path) -> dict[str, Settings]:
    """Reads the settings of each assignment that we grade."""
    try:
        return msgspec.json.decode((root / FILE).read_bytes(), type=dict[str, Settings])
    except FileNotFoundError:
        return {}
    except msgspec.DecodeError as error:
        raise UserError(f"{root / FILE} cannot be read: {error}") from None


def ours(root: Path) -> dict[str, Settings]:
    """As `load`, without the course's own assignments."""
    return {name: each for name, each in load(root).items() if not each.plain}


def save(root: Path, assignment: str, settings: Settings) -> None:
    """Stores one assignment's settings, and keeps the others'."""
    stored = load(root)
    if stored.get(assignment) != settings:
        encoded = msgspec.json.encode(stored | {assignment: settings})
        write_all(root, {FILE: msgspec.json.format(encoded) + b"\n"})


def pointer(root: Path, course: Path) -> str | None:
    """The path to store: relative if `course` lies in `root`, so that they can move together."""
    from autograder.course.course import BUNDLED

    if course == BUNDLED:
        return None
    root = root.resolve()
    return str(course.relative_to(root) if course.is_relative_to(root) else course)

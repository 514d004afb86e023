"""Tells from the names of a class's files which LMS they came from."""

from collections.abc import Sequence

from autograder.intake import (
    blackboard_download,
    brightspace_download,
    canvas_download,
    moodle_download,
)
from autograder.intake.submissions import Download, Entry

_READERS = {
    "moodle": moodle_download.read,
    "blackboard": blackboard_download.read,
    "brightspace": brightspace_download.read,
    "canvas": canvas_download.read,
    "canvas-groups": canvas_download.read_groups,
}


def recognise(entries: Sequence[Entry], layout: str | None = None) -> Download | None:
    """None if the names are not those of `layout` or, without one, of any LMS."""
    if layout is not None:
        return _READERS[layout](entries) if layout in _READERS else None
    # Canvas's pattern is the loosest, so it is tried last.
    return (
        moodle_download.read(entries)
        or blackboard_download.read(entries)
        or brightspace_download.read(entries)
        or canvas_download.read_if_likely(entries)
    )

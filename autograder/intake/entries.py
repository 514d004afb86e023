"""Lists what is at the top of a folder or zip, and looks into those entries."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable

from autograder.intake import archives, names
from autograder.intake.flaws import Refused
from autograder.intake.reading import read
from autograder.intake.submissions import Entry, Item, Submission
from autograder.intake.uploads import fetch
from autograder.sources import Source

_FUNCTION = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)


def on_disk(name: str, location: str, is_folder: bool) -> Entry:
    return Entry(name, is_folder, (Item("" if is_folder else name, location),))


def of_folder(folder: str) -> list[Entry]:
    with os.scandir(folder) as listing:
        return [
            on_disk(names.from_disk(each.name), each.path, each.is_dir(follow_symlinks=False))
            for each in listing
        ]


def of_zip(archive: str | bytes) -> list[Entry]:
    return _grouped(Item(*member) for member in archives.list_members(archive))


def inside(entry: Entry, *, is_trusted: bool = False) -> list[Entry]:
    """Empty for what is no folder or zip, or cannot be opened.

    Only a trusted zip, the instructor's own, is listed without the limits on a submission.
    """
    location = entry.items[0].location
    try:
        if entry.is_folder:
            return of_folder(location) if isinstance(location, str) else _grouped(entry.items)
        if names.kind_of(entry.name) is not names.FileKind.ZIP:
            return []
        if is_trusted and isinstance(location, str):
            is_file = os.path.isfile(location) and not os.path.islink(location)
            return of_zip(location) if is_file else []
        return of_zip(b"".join(f.data for f in fetch(Submission("", None, entry.items)).files))
    except (OSError, Refused):
        return []


def sources_in(entry: Entry) -> tuple[Source, ...]:
    return read(fetch(Submission("", None, entry.items))).sources


def functions_in(entry: Entry) -> set[str]:
    """Students define the same functions as one another. One student's files seldom do."""
    cells = (cell for source in sources_in(entry) for cell in source.cells)
    return {name for cell in cells for name in _FUNCTION.findall(cell.text)}


def without_clutter(entries: Iterable[Entry]) -> list[Entry]:
    kept = (entry for entry in entries if not names.has_clutter(entry.name))
    return sorted(kept, key=lambda entry: entry.name)


def _grouped(items: Iterable[Item]) -> list[Entry]:
    files = []
    folders: defaultdict[str, list[Item]] = defaultdict(list)
    for item in items:
        name, slash, rest = item.path.partition("/")
        if name and slash:
            folders[name].append(Item(rest, item.location))
        elif name:
            files.append(Entry(name, False, (item,)))
    return files + [Entry(name, True, tuple(inside)) for name, inside in folders.items()]

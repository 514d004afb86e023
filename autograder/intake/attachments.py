"""Finds the small data files that a student's code names, so that it can read them in grading."""

import posixpath
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from autograder.intake import limits
from autograder.sources import Source

_TEXT = (".txt", ".json", ".csv", ".tsv", ".dat", ".toml", ".yaml", ".yml", ".ini", ".cfg")
ENDINGS = (*_TEXT, ".npy", ".npz")


def attached(
    sources: Iterable[Source], sizes: dict[str, int], read: Callable[[str], bytes]
) -> tuple[Source, ...]:
    """`sizes` lists the files by path. Each goes with the first source above it that names it."""
    left = {path: size for path, size in sizes.items() if path.lower().endswith(ENDINGS)}
    room, found = limits.ATTACHED_BYTES, []
    for source in sources:
        folder, files = posixpath.dirname(source.path), []
        for path in sorted(left, key=left.__getitem__)[: limits.ATTACHED_FILES]:
            near = posixpath.relpath(f"/{path}", f"/{folder}")
            stem = posixpath.splitext(posixpath.basename(path))[0]
            named = not near.startswith("../") and any(stem in cell.text for cell in source.cells)
            if named and left[path] <= room:
                room -= left.pop(path)
                files.append((near, read(path)))
        found.append(replace(source, files=tuple(files)) if files else source)
    return tuple(found)

"""The files of a submission, of the source folder, and of the autograded folder."""

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from nbgrader import utils

from autograder.intake import limits
from autograder.sandbox import scratch
from autograder.storage import digest

# The folder in which a notebook runs is itself one level down.
_DEPTH = scratch.MAX_DEPTH - 1


@dataclass
class HandedIn:
    """A submitted folder, less the files that the course's own replace."""

    # By the name without `.ipynb`.
    notebooks: dict[str, bytes] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    # What was left out, and why.
    omitted: list[str] = field(default_factory=list)

    def digest(self) -> str:
        pairs = sorted([*self.notebooks.items(), *self.files.items()])
        return digest(*self.omitted, *(piece for pair in pairs for piece in pair))


def _listed(folder: Path, coursedir: Any) -> Iterator[tuple[str, Path]]:
    """The files that nbgrader would take: of notebooks, only those at the top."""
    for path in map(Path, sorted(utils.find_all_files(str(folder), coursedir.ignore))):
        name = path.relative_to(folder).as_posix()
        if not name.endswith(".ipynb") or not ("/" in name or name.startswith(".")):
            yield name, path


def source_files(folder: Path, coursedir: Any) -> dict[str, bytes]:
    """All but the notebooks."""
    listed = _listed(folder, coursedir)
    return {name: path.read_bytes() for name, path in listed if not name.endswith(".ipynb")}


def handed_in(folder: Path, coursedir: Any, supplied: Collection[str]) -> HandedIn:
    """Reads a submission within the limits, notebooks first. It follows no link."""
    found, room = HandedIn(), limits.UPLOAD_BYTES
    folders = {parent.as_posix() for name in supplied for parent in PurePosixPath(name).parents}
    listed = sorted(_listed(folder, coursedir), key=lambda each: not each[0].endswith(".ipynb"))
    for count, (name, path) in enumerate(listed):
        above = (parent.as_posix() for parent in PurePosixPath(name).parents)
        if name in supplied or name in folders or any(each in supplied for each in above):
            continue
        if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
            found.omitted.append(f"{name} is a link, or no file that can be read")
        elif path.stat().st_size > room or count >= limits.ENTRIES or name.count("/") > _DEPTH:
            found.omitted.append(f"{name} is beyond the limits on a submission's size")
        else:
            content = path.read_bytes()
            room -= len(content)
            if name.endswith(".ipynb"):
                found.notebooks[name.removesuffix(".ipynb")] = content
            else:
                found.files[name] = content
    return found


def replace_folder(folder: Path, files: Mapping[str, bytes | None]) -> None:
    """Leaves only these files in it. None stands for no file."""
    if folder.exists():
        utils.rmtree(str(folder))
    folder.mkdir(parents=True)
    for name, content in files.items():
        if content is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)

"""A child's working folder, with the assignment's data at hand."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

MAX_FILES = 1_000
MAX_BYTES = 32 << 20


def fill(root: Path, data: Mapping[str, bytes]) -> None:
    """Makes `data` and `scratch` in an empty folder."""
    for folder in ("data", "scratch"):
        (root / folder).mkdir()
        (root / folder).chmod(0o755)
    for name, content in data.items():
        (root / "data" / name).write_bytes(content)
        (root / "data" / name).chmod(0o644)


def reset(root: Path) -> None:
    """Leaves only links to the data: students look for it in `data/`, or beside their file."""
    if _untouched(root):
        return
    data, folder = f"{root}/data", f"{root}/scratch"
    links = {name: f"{data}/{name}" for name in os.listdir(data)} | {"data": data}
    for entry in list(os.scandir(folder)):
        if entry.is_symlink() and os.readlink(entry) == links.get(entry.name):
            del links[entry.name]
        elif entry.is_dir(follow_symlinks=False):
            shutil.rmtree(entry)
        else:
            os.unlink(entry)
    for name, target in links.items():
        os.symlink(target, f"{folder}/{name}")
    os.utime(folder, ns=(0, 0))


def _untouched(root: Path) -> bool:
    """`reset` dates the folder 0. Any new entry changes that, and a confined child cannot."""
    return os.stat(f"{root}/scratch").st_mtime_ns == 0


def copy_data_in(root: Path) -> None:
    """As `reset` on a new folder, for systems on which a link needs privileges."""
    shutil.copytree(root / "data", root / "scratch", dirs_exist_ok=True)
    shutil.copytree(root / "data", root / "scratch" / "data")


def overflowing(root: Path) -> bool:
    if _untouched(root):
        return False
    size = 0
    with os.scandir(f"{root}/scratch") as entries:
        for count, entry in enumerate(entries):
            with suppress(FileNotFoundError):
                size += 0 if entry.is_symlink() else entry.stat().st_size
            if count >= MAX_FILES or size > MAX_BYTES:
                return True
    return False

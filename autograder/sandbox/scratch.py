"""A child's working folder, with the assignment's data at hand."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import accumulate, chain
from pathlib import Path

MAX_FILES = 1_000
MAX_BYTES = 32 << 20
FILE_BYTES = 16 << 20
# So that the longest path is one that the system accepts.
MAX_DEPTH = 12
# The date of a folder that has no subfolder, and whose deleted files are all gone.
_NOTHING_DELETED = 1_000_000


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
    clear(folder)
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


def clear(folder: str) -> None:
    """Empties a folder. `rmtree` fails on a deep one, so subfolders are moved to the top first."""
    folders = _without_files(folder)
    while folders:
        emptied = folders.pop()
        for inner in _without_files(emptied):
            folders.append(f"{folder}/{os.urandom(8).hex()}")
            os.rename(inner, folders[-1])
        os.rmdir(emptied)


def _without_files(folder: str) -> list[str]:
    """Deletes a folder's files, and gives its subfolders."""
    folders = []
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            # An unconfined child can make one that is closed even to its owner.
            os.chmod(entry, 0o700)
            folders.append(entry.path)
        else:
            os.unlink(entry)
    return folders


def overflowing(root: Path, pid: int, closely: bool) -> bool:
    """Only an unconfined child can open a file and leave no trace, which `closely` looks for."""
    if _untouched(root):
        return closely and exceeds(_open_unlinked(pid).values())
    folder = f"{root}/scratch"
    if os.stat(folder).st_mtime == _NOTHING_DELETED:
        return exceeds(chain(_open_unlinked(pid).values(), _listed(folder)))
    # A memory map takes long to read, so it is read again only if a file may have been deleted.
    os.utime(folder, (_NOTHING_DELETED, _NOTHING_DELETED))
    unlinked = _unlinked(folder, [pid], FILE_BYTES)
    with os.scandir(folder) as entries:
        if unlinked or any(entry.is_dir(follow_symlinks=False) for entry in entries):
            os.utime(folder)
    return exceeds(chain(unlinked.values(), _listed(folder)))


def sizes(root: Path, pids: Iterable[int], largest: int = FILE_BYTES) -> Iterator[int]:
    """The size of each entry of the folder, and of each deleted file that `pids` still hold."""
    folder = f"{root}/scratch"
    return chain(_unlinked(folder, pids, largest).values(), _listed(folder))


def _unlinked(folder: str, pids: Iterable[int], largest: int) -> dict[int, int]:
    unlinked: dict[int, int] = {}
    for pid in pids:
        # The open ones come first, since a file may be mapped and closed meanwhile.
        unlinked |= _open_unlinked(pid)
        # A file that is only mapped cannot be measured, so it counts as the largest there can be.
        unlinked = dict.fromkeys(_mapped_unlinked(pid, folder), largest) | unlinked
    return unlinked


def exceeds(found: Iterable[int], files: int = MAX_FILES, most: int = MAX_BYTES) -> bool:
    """Whether there are more sizes than `files`, or they add up to more than `most`."""
    return any(count >= files or size > most for count, size in enumerate(accumulate(found)))


def _listed(folder: str, depth: int = 0) -> Iterator[int]:
    """The size of everything below a folder, which may change meanwhile."""
    if depth > MAX_DEPTH:
        yield sys.maxsize
        return
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                yield entry.stat().st_size if entry.is_file(follow_symlinks=False) else 0
            if entry.is_dir(follow_symlinks=False):
                yield from _listed(entry.path, depth + 1)


def _open_unlinked(pid: int) -> dict[int, int]:
    """The size, by inode, of each file that has no name and that the process has open."""
    held = {}
    with suppress(OSError):
        for descriptor in os.listdir(f"/proc/{pid}/fd"):
            with suppress(FileNotFoundError):
                found = os.stat(f"/proc/{pid}/fd/{descriptor}")
                if stat.S_ISREG(found.st_mode) and not found.st_nlink:
                    held[found.st_ino] = found.st_size
    return held


def _mapped_unlinked(pid: int, folder: str) -> Iterator[int]:
    """The inodes of the folder's former files that the process has mapped into its memory."""
    with suppress(OSError):
        mapped = Path(f"/proc/{pid}/maps").read_bytes()
        for line in mapped.split(b"\n") if b" (deleted)" in mapped else ():
            if line.endswith(b" (deleted)") and os.fsencode(folder) in line:
                yield int(line.split()[4])

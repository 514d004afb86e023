"""Files that are written whole or not at all, temporary folders, and digests."""

import hashlib
import os
import secrets
import shutil
import tempfile
import weakref
from collections.abc import Iterable
from pathlib import Path

# What a write that was cut short leaves behind starts with this.
UNFINISHED = ".unfinished"


def private_folder(path: Path) -> Path:
    """Makes the folder, if need be, so that only its owner can open it."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def write_whole(path: Path, content: bytes, *, private: bool = True) -> None:
    """Replaces `path` in one step, even if it is read-only. The folder must exist."""
    draft = path.with_name(f"{UNFINISHED}-{secrets.token_hex(4)}")
    mode = 0o600 if private else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
        os.replace(draft, path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


class TemporaryFolder:
    """A private folder, which only the process that made it removes: a forked worker does not."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        self.remove = weakref.finalize(self, _remove, self.path, os.getpid())

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *error: object) -> None:
        self.remove()


def _remove(path: Path, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(path, ignore_errors=True)


def digest(*pieces: bytes | str) -> str:
    """A short hash of the pieces, in which the borders between them count."""
    hashed = hashlib.sha256()
    for piece in pieces:
        data = piece.encode(errors="replace") if isinstance(piece, str) else piece
        hashed.update(b"%d:%s" % (len(data), data))
    return hashed.hexdigest()[:32]


def digest_files(paths: Iterable[Path]) -> str:
    """A short hash of the files' names and contents."""
    return digest(*(piece for path in sorted(paths) for piece in (path.name, path.read_bytes())))

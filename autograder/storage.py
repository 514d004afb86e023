"""Private files that are written whole or not at all."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path


def private_folder(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def write_private(path: Path, content: bytes) -> None:
    """The caller holds the folder's lock, so one name serves every unfinished file."""
    unfinished = path.with_name(".unfinished")
    with open(unfinished, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
    os.replace(unfinished, path)


def digest(*pieces: bytes | str) -> str:
    hashed = hashlib.sha256()
    for piece in pieces:
        data = piece.encode(errors="replace") if isinstance(piece, str) else piece
        hashed.update(b"%d:%s" % (len(data), data))
    return hashed.hexdigest()[:32]


def digest_files(paths: Iterable[Path]) -> str:
    return digest(*(piece for path in sorted(paths) for piece in (path.name, path.read_bytes())))

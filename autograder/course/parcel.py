"""A prepared assignment as bytes, for a machine that does not share our disk. It is secret."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct, msgpack

from autograder.checks.kit import Kit, Secrets
from autograder.course.assignment import Assignment
from autograder.course.prepare import Prepared


class _Parcel(Struct, frozen=True):
    files: dict[str, bytes]
    # The recordings travel as they are, since the seed alone does not reproduce them.
    kit: Kit
    secrets: Secrets


def pack(prepared: Prepared) -> bytes:
    root, paths = prepared.assignment.root, sorted(prepared.assignment.files())
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
    return msgpack.encode(_Parcel(files, prepared.kit, prepared.secrets))


@contextmanager
def opened(packed: bytes) -> Iterator[Prepared]:
    """Its files lie in a private folder until the block ends."""
    parcel = msgpack.decode(packed, type=_Parcel)
    with tempfile.TemporaryDirectory(prefix="autograder-course-") as folder:
        root = Path(folder).resolve()
        for name, content in parcel.files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        yield Prepared(Assignment(parcel.kit.name, root, root), parcel.kit, parcel.secrets)

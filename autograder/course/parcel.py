"""A prepared assignment as bytes, for a machine that does not share our disk. It is secret."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct, msgpack

from autograder.checks.kit import Kit, Secrets
from autograder.course.assignment import Assignment
from autograder.course.prepare import Prepared

# Its input closes when we are done, and also when we are killed.
_SWEEP = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1])"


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
    root = Path(tempfile.mkdtemp(prefix="autograder-course-")).resolve()
    sweep = [sys.executable, "-I", "-S", "-c", _SWEEP, str(root)]
    with subprocess.Popen(sweep, stdin=subprocess.PIPE, start_new_session=True):
        for name, content in parcel.files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        yield Prepared(Assignment(parcel.kit.name, root, root), parcel.kit, parcel.secrets)

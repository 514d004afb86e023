"""A prepared assignment as bytes, for a machine that does not share our disk. It is secret."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct, msgpack

from autograder.course.assignment import Assignment
from autograder.course.prepare import Prepared
from autograder.spec.compiled import PublicSpec, Secrets
from autograder.storage import TemporaryFolder

# Its input closes when we are done, and also when we are killed.
_SWEEP = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], True)"


class _Packed(Struct, frozen=True):
    files: dict[str, bytes]
    # The recordings travel as they are, since the seed alone does not reproduce them.
    spec: PublicSpec
    secrets: Secrets


def pack(prepared: Prepared) -> bytes:
    root, paths = prepared.assignment.root, sorted(prepared.assignment.files())
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
    return msgpack.encode(_Packed(files, prepared.spec, prepared.secrets))


@contextmanager
def opened(packed: bytes) -> Iterator[Prepared]:
    """Its files lie in a private folder until the block ends."""
    contents = msgpack.decode(packed, type=_Packed)
    folder = TemporaryFolder()
    root = folder.path
    sweep = [sys.executable, "-I", "-S", "-c", _SWEEP, str(root)]
    with folder, subprocess.Popen(sweep, stdin=subprocess.PIPE, start_new_session=True):
        for name, content in contents.files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        yield Prepared(Assignment(contents.spec.name, root, root), contents.spec, contents.secrets)

"""Packs the engine for a machine that does not have it. What is imported is what is packed."""

import io
import marshal
import stat
import struct
import zipfile
from collections.abc import Collection, Mapping
from functools import cache
from importlib.util import MAGIC_NUMBER
from pathlib import Path

import autograder
from autograder.course.libraries import imported

_PACKAGE = Path(autograder.__path__[0])
# These are started by name, in a process of their own.
_CHILDREN = ("autograder.sandbox.server", "autograder.sandbox.child.serve")


@cache
def engine_files(*entry_modules: str) -> dict[str, bytes]:
    """These modules of ours, and all of ours that they import, by their paths in an archive."""
    files: dict[str, bytes] = {}
    waiting = [*entry_modules, *_CHILDREN]
    while waiting:
        name = waiting.pop()
        stem = name.replace(".", "/")
        for path in (f"{stem}.py", f"{stem}/__init__.py"):
            if path not in files and (_PACKAGE.parent / path).is_file():
                files[path] = (_PACKAGE.parent / path).read_bytes()
                found = [name.rpartition(".")[0], *imported([files[path].decode()])]
                waiting += [other for other in found if other.partition(".")[0] == "autograder"]
    return dict(sorted(files.items()))


def bytecode(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Python keeps none for a zip. Another version of it ignores this, and reads the source."""
    # It is marked as needing no check of its date. Format 2 gives the same bytes in every process.
    header = MAGIC_NUMBER + struct.pack("<I8x", 1)
    return {
        f"{path}c": header + marshal.dumps(compile(code, path, "exec", dont_inherit=True), 2)
        for path, code in files.items()
    }


def zipped(members: Mapping[str, bytes], scripts: Collection[str] = (), mode: int = 0o644) -> bytes:
    """A zip with fixed dates, so that the same members always give the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, whose permissions follow.
            entry.external_attr = (stat.S_IFREG | mode | stat.S_IXUSR * (name in scripts)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()

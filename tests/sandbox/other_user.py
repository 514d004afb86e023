"""What the tests need, to run student code as another user."""

import os
import stat
import sys
import sysconfig
from pathlib import Path

import pytest

VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
LIBRARIES = Path(sysconfig.get_path("purelib"))


def open_to_all(path):
    return all(each.stat().st_mode & stat.S_IXOTH for each in (path, *path.parents))


# Another user cannot run a Python that lies in root's home.
PUBLIC_PYTHON = next(
    (
        path
        for path in (Path(sys.executable).resolve(), Path(f"/usr/bin/python{VERSION}"))
        if path.exists() and open_to_all(path)
    ),
    None,
)


needs_another_user = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() or not PUBLIC_PYTHON or not open_to_all(LIBRARIES),
    reason="needs root, and a Python and libraries that any user can read",
)

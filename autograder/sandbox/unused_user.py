"""A user id that nobody has. Where there is no Landlock, root runs student code under it."""

import itertools
import os
import pwd
import socket
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from autograder.sandbox import scratch

# Neither `useradd` nor systemd gives these out, and a container without root still has them.
_IDS = range(60_706, 61_184)
_SHARED = ("/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock")
# A file's dates come from a coarser clock than ours.
_CLOCK_SLACK_SECONDS = 2


class UnusedUser:
    """Each fork server has its own, so that no child can open the folder of another."""

    def __init__(self, root: Path) -> None:
        self._claim = socket.socket(socket.AF_UNIX)
        self._id = next(filter(self._claimed, _IDS))
        root.chmod(0o711)
        (root / "scratch").chmod(0o700)
        os.chown(root / "scratch", self._id, self._id)
        self._shared = {*itertools.chain(*map(_open_to_all, (*_SHARED, str(root.parent))))}
        self._swept = time.time()

    def _claimed(self, number: int) -> bool:
        """Only one socket can have a name, and the name is free again when its process ends."""
        with suppress(KeyError):
            pwd.getpwuid(number)
            return False
        try:
            self._claim.bind(f"\0autograder-user-{number}")
        except OSError:
            return False
        return True

    def become(self) -> None:
        """For good. What the process then makes is closed to other users."""
        os.umask(0o077)
        os.setgroups([])
        os.setgid(self._id)
        os.setuid(self._id)

    def sweep(self) -> None:
        """Deletes what the last child left in /tmp and its like, where the next could read it."""
        since, self._swept = self._swept - _CLOCK_SLACK_SECONDS, time.time()
        for folder in self._shared:
            with suppress(FileNotFoundError):
                if os.stat(folder).st_ctime >= since:
                    for entry in list(os.scandir(folder)):
                        self._remove_if_ours(entry, since)

    def _remove_if_ours(self, entry: os.DirEntry[str], since: float) -> None:
        with suppress(FileNotFoundError):
            found = entry.stat(follow_symlinks=False)
            if found.st_uid != self._id or found.st_ctime < since:
                return
            if stat.S_ISDIR(found.st_mode):
                scratch.clear(entry.path)
                os.rmdir(entry)
            else:
                os.unlink(entry)


def _open_to_all(folder: str) -> Iterator[str]:
    """The folder, if any user can write in it, and those within it that are the same."""
    with suppress(OSError):
        if os.stat(folder).st_mode & stat.S_IWOTH:
            yield folder
            for entry in list(os.scandir(folder)):
                if entry.is_dir(follow_symlinks=False):
                    yield from _open_to_all(entry.path)

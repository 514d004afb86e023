"""`nbgrader collect`, less one habit: it follows a student's links, with the staff's rights."""

import os
import stat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbgrader.exchange.default import ExchangeCollect

from autograder.gradebooks.nbgrader import configuration, settings


class Collect(ExchangeCollect):  # type: ignore[misc]
    """Copies only the plain files of our assignments."""

    def __new__(cls, *arguments: Any, **options: Any) -> Any:
        """Gives way to the collector of a hub that has its own exchange."""
        theirs = configuration.overruled("ExchangeFactory", "collect")
        if theirs and cls is Collect:
            return theirs(*arguments, **options)
        return super().__new__(cls, *arguments, **options)

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        if self.coursedir.assignment_id not in settings.load(Path(self.coursedir.root)):
            super().do_copy(src, dest, log)
            return
        with TemporaryDirectory(prefix="autograder-") as folder:
            plain = Path(folder, "submission")
            # One byte over nbgrader's limit is enough for it to refuse the rest.
            _copy_plain_files(src, plain, room=1000 * self.coursedir.max_dir_size + 1)
            super().do_copy(str(plain), dest, log)


def _copy_plain_files(source: str, target: Path, room: int) -> None:
    """Copies by descriptor, since the student can swap a file for a link while we look."""
    target.mkdir()
    for folder, _, names, descriptor in os.fwalk(source):
        copy = target / os.path.relpath(folder, source)
        copy.mkdir(exist_ok=True)
        for name in names:
            if stat.S_ISREG(os.lstat(name, dir_fd=descriptor).st_mode):
                flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
                with open(os.open(name, flags, dir_fd=descriptor), "rb") as file:
                    room -= (copy / name).write_bytes(file.read(room))

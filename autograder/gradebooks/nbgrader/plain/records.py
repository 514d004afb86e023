"""What is remembered of each student between runs. It lies beside the class report."""

import json

import msgspec
from msgspec import Struct

from autograder.gradebooks.nbgrader.folders import CourseFolders, write_all
from autograder.results.model import Result
from autograder.storage import digest_files


class Record(Struct, frozen=True):
    result: Result
    # Digests of what was handed in, and of the autograded notebooks.
    upload: str
    notebooks: str


class Records:
    def __init__(self, folders: CourseFolders) -> None:
        self._folders, self._folder = folders, folders.reports() / "results"

    def read(self, student: str) -> Record | None:
        try:
            return msgspec.json.decode((self._folder / f"{student}.json").read_bytes(), type=Record)
        except (OSError, ValueError):
            return None

    def standing(self, student: str) -> Result | None:
        """The stored result, unless the autograded notebooks have been replaced or removed."""
        record = self.read(student)
        return record.result if record and record.notebooks == self._notebooks(student) else None

    def write(self, result: Result, upload: str) -> None:
        record = Record(result, upload, self._notebooks(result.student))
        # A file's name may hold what is no text.
        text = json.dumps(msgspec.to_builtins(record), ensure_ascii=False)
        write_all(self._folder, {f"{result.student}.json": text.encode(errors="replace")})

    def forget(self, student: str) -> None:
        (self._folder / f"{student}.json").unlink(missing_ok=True)

    def _notebooks(self, student: str) -> str:
        return digest_files(self._folders.of("autograded", student).glob("*.ipynb"))

"""The output folder of `grade`: results, feedback, and the instructor's adjustments."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from autograder.errors import UserError
from autograder.results.model import FORMAT, Override, Result
from autograder.storage import UNFINISHED, private_folder, write_whole

T = TypeVar("T")

_LOCK = ".lock"
_LEFTOVERS = {_LOCK, ".DS_Store"}


class Run(Struct, frozen=True, kw_only=True):
    """What was last asked for, so that later commands need only the folder."""

    format: int = FORMAT
    assignment: str
    # None for the bundled course, which moves when the package is upgraded.
    course: str | None
    submissions: str
    language: str = "en"
    reveal: bool = False
    trusted: bool = False
    students: tuple[str, ...] = ()


class Adjustments(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    # By student, then by part.
    overrides: dict[str, dict[str, Override]] = {}
    # By quiz item: further answers that earn its points.
    accepted: dict[str, tuple[str, ...]] = {}


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def existing(cls, folder: Path) -> "Store":
        """`folder` may also be the `results` folder inside it."""
        for candidate in (folder, folder.resolve().parent if folder.name == "results" else folder):
            if (candidate / "run.json").is_file():
                return cls(candidate)
        raise UserError(f"{folder} holds no grades. Name the folder that was given as --out.")

    def require_free_for(self, assignment: str) -> None:
        if (self.folder / "run.json").is_file():
            if (other := self.run().assignment) != assignment:
                raise UserError(f"{self.folder} holds the grades of {other}. Name another folder.")
        elif self.folder.exists() and not self.folder.is_dir():
            raise UserError(f"{self.folder} is a file. Name a folder for --out.")
        elif self.folder.exists():
            names = {path.name for path in self.folder.iterdir()} - _LEFTOVERS
            others = sorted(name for name in names if not name.startswith(UNFINISHED))
            # Another run may have claimed the folder a moment ago.
            if others and "run.json" not in others:
                raise UserError(
                    f"{self.folder} holds other files, such as {others[0]}. "
                    "Name a new or empty folder for --out."
                )

    @contextmanager
    def locked(self, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
        lock = FileLock(private_folder(self.folder) / _LOCK, mode=0o600)
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            on_wait()
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def begin(self, run: Run) -> None:
        self.folder.chmod(0o700)
        self.write("run.json", _pretty(run))
        private_folder(self.folder / "results")
        private_folder(self.folder / "feedback")

    def write(self, name: str, content: bytes) -> None:
        write_whole(self.folder / name, content)

    def run(self) -> Run:
        return self._read("run.json", Run)

    def adjustments(self) -> Adjustments:
        stored = (self.folder / "adjustments.json").exists()
        return self._read("adjustments.json", Adjustments) if stored else Adjustments()

    def save_adjustments(self, adjustments: Adjustments) -> None:
        self.write("adjustments.json", _pretty(adjustments))

    def save(self, result: Result, feedback: bytes) -> None:
        """The result goes last: it is the sign that this student is done."""
        self.write(f"feedback/{result.student}.html", feedback)
        self.write(f"results/{result.student}.json", _pretty(result))

    def finished(self, student: str, fingerprint: str) -> Result | None:
        """The stored result, if it is whole and still holds."""
        try:
            result = self.result(student)
        except UserError:
            return None
        holds = result.fingerprint == fingerprint and result.status != "grader_error"
        return result if holds and (self.folder / f"feedback/{student}.html").exists() else None

    def result(self, student: str) -> Result:
        return self._read(f"results/{student}.json", Result)

    def results(self) -> list[Result]:
        if not (self.folder / "grades.csv").exists():
            raise UserError(f"Grading into {self.folder} has not finished. Run `grade` again.")
        return [self.result(student) for student in self.run().students]

    def _read(self, name: str, kind: type[T]) -> T:
        path = self.folder / name
        try:
            stored = msgspec.json.decode(path.read_bytes(), type=kind)
        except (FileNotFoundError, msgspec.DecodeError) as error:
            raise UserError(f"{path} cannot be read: {error}") from None
        if getattr(stored, "format", FORMAT) > FORMAT:
            raise UserError(f"{path} was written by a newer autograder. Upgrade to read it.")
        return stored


def _pretty(value: Struct) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n"

"""The output folder of `grade`: results, feedback, and the instructor's adjustments."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from autograder.errors import UserError
from autograder.results.marks import Entry
from autograder.results.model import FORMAT, Override, Result
from autograder.storage import UNFINISHED, private_folder, write_whole

T = TypeVar("T")

# Each holds one file for every student, with this ending.
_STUDENT_FOLDERS = {"work": ".json", "feedback": ".html", "results": ".json"}
_INPUTS = "grading-inputs.msgpack"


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
    # How the file names were to be read, if that was said.
    layout: str | None = None
    students: tuple[str, ...] = ()
    # Those of `students` who are kept from earlier runs.
    absent: tuple[str, ...] = ()
    # The files that were left out, and why.
    skipped: tuple[str, ...] = ()
    # Whether the folder holds what was read from `submissions`, which are then needed no more.
    holds_work: bool = False


class DrawnInputs(Struct, frozen=True):
    """The grading inputs, which are secret."""

    # The digest of the files of checks that they were drawn for.
    checks: str
    # Encoded, as in the course's state folder.
    examples: bytes


class Adjustments(Struct, frozen=True, kw_only=True):
    """What staff have decided. It holds for every later run."""

    format: int = FORMAT
    # By student, then by part.
    overrides: dict[str, dict[str, Override]] = {}
    # By quiz item, or by item/variant: further answers that earn its points.
    accepted: dict[str, tuple[str, ...]] = {}
    # What was read from marks sheets: by student, then by column.
    marks: dict[str, dict[str, Entry]] = {}

    def students(self) -> list[str]:
        """Those who have an adjustment of their own."""
        return sorted(
            {name for each in (self.overrides, self.marks) for name in each if each[name]}
        )

    def concerning(self, student: str) -> object:
        """All that bears on one student's grade, to be compared."""
        return self.overrides.get(student, {}), self.marks.get(student, {}), self.accepted

    def renamed(self, names: Mapping[str, str]) -> "Adjustments":
        """Moves each former name's adjustments to the present name."""
        return replace(
            self, overrides=_moved(self.overrides, names), marks=_moved(self.marks, names)
        )


def _moved(
    by_student: dict[str, dict[str, T]], names: Mapping[str, str]
) -> dict[str, dict[str, T]]:
    moved = dict(by_student)
    for former, name in names.items():
        if former in moved:
            moved[name] = moved.get(name, {}) | moved.pop(former)
    return moved


class Store:
    """Reads and writes the files of one results folder."""

    LOCK = ".lock"

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def existing(cls, folder: Path) -> "Store":
        """Opens a folder that holds grades. It may also be the `results` folder inside one."""
        for candidate in (folder, folder.resolve().parent if folder.name == "results" else folder):
            if (candidate / "run.json").is_file():
                return cls(candidate)
        raise UserError(f"{folder} holds no grades. Name the folder that was given as --out.")

    def exists(self) -> bool:
        """Whether a run into the folder has ever begun."""
        return (self.folder / "run.json").is_file()

    def require_free_for(self, assignment: str) -> None:
        """Refuses a folder that holds anything but this assignment's grades."""
        if self.exists():
            if (other := self.run().assignment) != assignment:
                raise UserError(f"{self.folder} holds the grades of {other}. Name another folder.")
        elif self.folder.exists() and not self.folder.is_dir():
            raise UserError(f"{self.folder} is a file. Name a folder for --out.")
        elif self.folder.exists():
            names = {path.name for path in self.folder.iterdir()} - {self.LOCK, ".DS_Store"}
            others = sorted(name for name in names if not name.startswith(UNFINISHED))
            # Another run may have claimed the folder a moment ago.
            if others and "run.json" not in others:
                raise UserError(
                    f"{self.folder} holds other files, such as {others[0]}. "
                    "Name a new or empty folder for --out."
                )

    def begin(self, run: Run, adjustments: Adjustments, dropped: Iterable[str] = ()) -> None:
        """Records a run that is about to grade, and removes the `dropped` students' files."""
        self.folder.chmod(0o700)
        # So that a run that is cut short leaves no table that passes for its outcome.
        (self.folder / "grades.csv").unlink(missing_ok=True)
        if adjustments != self.adjustments():
            self.write("adjustments.json", _pretty(adjustments))
        for student in dropped:
            for name, ending in _STUDENT_FOLDERS.items():
                (self.folder / name / f"{student}{ending}").unlink(missing_ok=True)
        self.write("run.json", _pretty(run))
        for name in _STUDENT_FOLDERS:
            private_folder(self.folder / name)

    def finish(self, run: Run, report: str, table: str) -> None:
        """Writes the overviews. grades.csv goes last: it is the sign that the run is done."""
        self.write("run.json", _pretty(run))
        self.write("report.html", report.encode(errors="replace"))
        self.write("grades.csv", table.encode(errors="replace"))

    def write(self, name: str, content: bytes) -> None:
        write_whole(self.folder / name, content)

    def run(self) -> Run:
        return self._read("run.json", Run)

    def adjustments(self) -> Adjustments:
        stored = (self.folder / "adjustments.json").exists()
        return self._read("adjustments.json", Adjustments) if stored else Adjustments()

    def inputs(self) -> DrawnInputs | None:
        """The inputs that the folder's students were graded on."""
        path = self.folder / _INPUTS
        try:
            return msgspec.msgpack.decode(path.read_bytes(), type=DrawnInputs)
        except FileNotFoundError:
            return None
        except msgspec.DecodeError as error:
            advice = "Delete it, to grade everyone again on the course's present inputs."
            raise UserError(f"{path} cannot be read: {error}. {advice}") from None

    def save_inputs(self, inputs: DrawnInputs) -> None:
        """Stores the inputs that every later run is to use."""
        if inputs != self.inputs():
            self.write(_INPUTS, msgspec.msgpack.encode(inputs))

    def save(self, result: Result, feedback: bytes, work: Struct | None = None) -> None:
        """Stores one student. The result goes last: it is the sign that they are done."""
        if work is not None:
            self.write(f"work/{result.student}.json", msgspec.json.encode(work))
        self.write(f"feedback/{result.student}.html", feedback)
        self.write(f"results/{result.student}.json", _pretty(result))

    def complete_students(self) -> set[str]:
        """Those who have each of their files."""
        folders = (self.folder.glob(f"{name}/*{end}") for name, end in _STUDENT_FOLDERS.items())
        return set.intersection(*({path.stem for path in paths} for paths in folders))

    def kept_work(self, student: str, kind: type[T]) -> T | None:
        """The `work` that `save` was given, unless its file is missing or damaged."""
        return self._read_if_whole(f"work/{student}.json", kind)

    def result_if_whole(self, student: str) -> Result | None:
        """The stored result, unless its file is missing or damaged."""
        return self._read_if_whole(f"results/{student}.json", Result)

    def result(self, student: str) -> Result:
        return self._read(f"results/{student}.json", Result)

    def work(self, student: str, kind: type[T]) -> T:
        return self._read(f"work/{student}.json", kind)

    def results(self) -> list[Result]:
        """Every student's final result. A run that has not finished is refused."""
        if not (self.folder / "grades.csv").exists():
            raise UserError(f"Grading into {self.folder} has not finished. Run `grade` again.")
        return [self.result(student) for student in self.run().students]

    def _read_if_whole(self, name: str, kind: type[T]) -> T | None:
        try:
            return self._read(name, kind)
        except UserError:
            return None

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

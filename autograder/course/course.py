"""Finds a course, copies the bundled one, and keeps its secret seed."""

import difflib
import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path

import platformdirs

import autograder
from autograder.course.assignment import Assignment
from autograder.errors import UserError
from autograder.storage import private_folder, write_whole

_PACKAGE = Path(autograder.__path__[0]).resolve()
# In a wheel it lies inside the package; in a checkout, beside it.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
_FOLDERS = ("assignments", "solutions", "data")


@dataclass(frozen=True)
class Course:
    root: Path

    @property
    def state(self) -> Path:
        if self.root == BUNDLED:
            return platformdirs.user_state_path("autograder")
        return self.root / ".autograder"

    def settle_pytest(self) -> None:
        """Without settings of its own, pytest would obey any that lie beside a student's file."""
        if not any((self.root / name).exists() for name in ("pytest.ini", "pyproject.toml")):
            text = "# So that pytest takes no settings from a student's folder.\n[pytest]\n"
            write_whole(self.root / "pytest.ini", text.encode(), private=False)

    def names(self) -> list[str]:
        return sorted(path.parent.name for path in self.root.glob("assignments/*/assignment.toml"))

    def assignment(self, name: str) -> Assignment:
        names = self.names()
        if name not in names:
            close = difflib.get_close_matches(name, names, n=1)
            raise UserError(
                f"The course in {self.root} has no assignment {name!r}. "
                + (f"Did you mean {close[0]}? " if close else "")
                + f"It has: {', '.join(names) or 'none'}."
            )
        return Assignment(name, self.root, self.state)


def is_course(folder: Path) -> bool:
    return (folder / "assignments").is_dir() and (folder / "solutions").is_dir()


def copies(root: Path) -> list[Path]:
    """Where else a course's answers may lie: its history, and this package or its clone."""
    ours = [folder for folder in (BUNDLED, *BUNDLED.parents) if is_course(folder)]
    histories = [folder / ".git" for folder in (root, *root.parents, *ours)]
    return [*(folder / "solutions" for folder in ours), *filter(Path.is_dir, histories)]


def find(folder: Path | None = None) -> Course:
    if folder is None:
        return Course(Path.cwd().resolve() if is_course(Path.cwd()) else BUNDLED)
    if not is_course(folder):
        raise UserError(
            f"{folder} is not a course: it needs the folders assignments and solutions. "
            "`autograder init DIR` makes one."
        )
    return Course(folder.resolve())


def init(folder: Path) -> Course:
    if folder.exists() and (not folder.is_dir() or {p.name for p in folder.iterdir()} - {".git"}):
        raise UserError(f"{folder} is not empty. Name a new or empty folder.")
    for name in _FOLDERS:
        shutil.copytree(
            BUNDLED / name,
            folder / name,
            ignore=shutil.ignore_patterns("__pycache__", ".*"),
            copy_function=shutil.copyfile,
        )
    (folder / "solutions").chmod(0o700)
    course = Course(folder.resolve())
    secret_seed(course.state)
    course.settle_pytest()
    return course


def secret_seed(state: Path) -> str:
    path = private_folder(state) / "seed"
    if not path.exists():
        write_whole(state / ".gitignore", b"*\n")
        write_whole(path, secrets.token_hex(16).encode() + b"\n")
    return path.read_text().strip()

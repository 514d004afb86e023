"""What staff can set in nbgrader_config.py, and the kernel that the notebooks ask for."""

import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel
from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebooks.nbgrader import settings
from autograder.gradebooks.nbgrader.folders import CourseFolders
from autograder.gradebooks.nbgrader.layout import NO_KERNEL
from autograder.gradebooks.nbgrader.plain.gradebook import SharedGradebook
from autograder.sandbox.launch import NotebookRules

SECTION = "ConfinedNotebooks"


@dataclass(frozen=True)
class Options:
    rules: NotebookRules
    secrets: tuple[Path, ...]
    # Patterns for ASSIGNMENT/NOTEBOOK/CELL: the tests that the source notebook need not pass.
    may_fail: tuple[str, ...]


def read(
    converter: Any, folders: CourseFolders, gradebook: SharedGradebook, kernel_name: str
) -> Options:
    """`kernel_name` overrules the notebooks' own, if it is set."""
    if sys.platform != "linux":
        raise UserError("A course's own notebooks can be graded only on Linux.")
    given = dict(converter.config[SECTION])
    try:
        may_fail = msgspec.convert(given.pop("may_fail", ()), tuple[str, ...])
        rules = msgspec.convert(given, NotebookRules)
    except msgspec.ValidationError as error:
        raise UserError(f"c.{SECTION} in nbgrader_config.py is wrong: {error}") from None
    environment = {"TZ": os.environ["TZ"]} if "TZ" in os.environ else {}
    for name, notebook in gradebook.notebooks.items():
        asked = {"name": kernel_name} if kernel_name else json.loads(notebook.kernelspec or "{}")
        environment |= _kernel_environment(f"{name}.ipynb", asked or {})
    secrets = _secrets(converter, folders)
    readable = tuple(str(_readable(folders.root, name, secrets)) for name in rules.readable)
    rules = replace(rules, readable=readable, environment=environment | rules.environment)
    return Options(rules, secrets, may_fail)


def _secrets(converter: Any, folders: CourseFolders) -> tuple[Path, ...]:
    """The course, every assignment's private folders, and the exchange."""
    coursedir = converter.coursedir
    steps = ("source", "solution", "submitted", "autograded", "feedback")
    paths = [folders.root / getattr(coursedir, f"{step}_directory") for step in steps]
    exchange = converter.config.Exchange.get("root") or "/usr/local/share/nbgrader/exchange"
    paths += [*folders.private(), folders.reports().parent, Path(exchange)]
    return tuple(dict.fromkeys(path.resolve() for path in paths))


def _readable(root: Path, name: str, secrets: tuple[Path, ...]) -> Path:
    path, root = (root / name).resolve(), root.resolve()
    if not path.exists():
        raise UserError(f"c.{SECTION}.readable names {path}, which does not exist.")
    if path == root or any(path.is_relative_to(each) for each in secrets if each != root):
        raise UserError(f"c.{SECTION}.readable names {path}, which students must not read.")
    return path


def _kernel_environment(notebook: str, asked: dict[str, str]) -> dict[str, str]:
    """The variables that a kernel sets. Raises unless our Python can stand in for it."""
    name, language = asked.get("name", "python3"), asked.get("language", "python")
    if name == NO_KERNEL["name"]:
        raise UserError(
            f"{notebook} was written by autograder, but {settings.FILE} does not list it. "
            "Restore that file, or run `autograder release` again."
        )
    try:
        kernel = KernelSpecManager().get_kernel_spec(name)
    except NoSuchKernel:
        kernel = None
    if not (language := kernel.language if kernel else language).lower().startswith("python"):
        raise UserError(
            f"{notebook} is in {language}, and autograder runs only Python. "
            "Use `nbgrader autograde` for it."
        )
    if not kernel:
        return {}
    # Jupyter, too, takes a bare `python` to mean its own.
    program = kernel.argv[0]
    folder = Path(shutil.which(program) or program).parent
    if os.sep in program and folder.resolve() != Path(sys.executable).parent.resolve():
        raise UserError(
            f"{notebook} asks for the kernel {name!r}, which is another Python, {program}. "
            "Install autograder there, and run it from there. Or, if this Python has the same "
            'libraries, add to nbgrader_config.py: c.Execute.kernel_name = "python3"'
        )
    return {key: os.path.expandvars(value) for key, value in kernel.env.items()}

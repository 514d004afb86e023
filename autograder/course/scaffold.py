"""Starts an assignment as a copy of the starter, a small one that passes the audit."""

import keyword
import re
import sys
from pathlib import Path

from autograder.course import lesson
from autograder.course.assignment import Assignment
from autograder.course.course import BUNDLED, Course
from autograder.errors import UserError

STARTER = Assignment("starter", BUNDLED / "starter", state=Path())


def create(course: Course, name: str) -> list[Path]:
    """The files to edit."""
    if course.root == BUNDLED != Path.cwd().resolve():
        raise UserError("This folder is not a course. Make one with `autograder init DIR`.")
    # The stub is NAME.py, and is imported beside the checks.
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise UserError(f"{name!r} cannot be a module's name. Use a-z, 0-9 and _, as in week_2.")
    if keyword.iskeyword(name) or name in sys.stdlib_module_names or name.startswith("test_"):
        raise UserError(f"Python or pytest has its own use for the name {name}. Choose another.")
    made = Assignment(name, course.root, course.state)
    folders = {STARTER.public: made.public, STARTER.staff: made.staff}
    for folder in folders.values():
        if folder.exists():
            raise UserError(f"{folder} already exists. Choose another name.")
    copies = {
        made.reference if path == STARTER.reference else target / path.relative_to(source): path
        for source, target in folders.items()
        for pattern in ("*.toml", "*.py")
        for path in sorted(source.rglob(pattern))
    }
    for copy, original in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(original.read_bytes())
    lesson.write_stubs(made)
    return list(copies)

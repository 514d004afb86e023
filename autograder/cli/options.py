"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from autograder.course.assignment import Assignment

PATH = click.Path(path_type=Path)

course = click.option(
    "--course",
    type=PATH,
    metavar="DIR",
    help="The course folder. Default: the current folder if it is one, else the bundled course.",
)
jobs = click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Processes to use. Default: one a core."
)
language = click.option(
    "--lang", "language", default="en", metavar="LANG", help="What students read: en or zh."
)


def assignment(course_folder: Path | None, name: str) -> "Assignment":
    from autograder.course.course import find

    return find(course_folder).assignment(name)

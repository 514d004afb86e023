"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder.errors import UserError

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


class RunsSubmissions(click.Command):
    """Where student code cannot be confined, it gives the same command for a container."""

    def invoke(self, ctx: click.Context) -> Any:
        from autograder.sandbox.canary import Unconfined

        try:
            return super().invoke(ctx)
        except Unconfined as error:
            from autograder.cli import container

            advice = container.advice(ctx, map(Path, error.args[1]))
            raise UserError(error.with_advice(advice)) from None


def assignment(course_folder: Path | None, name: str) -> "Assignment":
    from autograder.course.course import find

    return find(course_folder).assignment(name)

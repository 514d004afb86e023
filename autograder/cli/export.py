"""The command that takes grades back to an LMS."""

from pathlib import Path

import click

from autograder.cli.options import PATH


@click.command()
@click.argument("results", type=PATH)
@click.option(
    "--gradebook", type=PATH, required=True, metavar="FILE", help="As the LMS exports it."
)
@click.option("--out", type=PATH, required=True, metavar="FILE", help="The file to upload.")
@click.option("--column", metavar="NAME", help="The assignment's column, where there is a choice.")
@click.option("--points", type=float, metavar="N", help="Full marks, where the file does not say.")
def export(
    results: Path, gradebook: Path, out: Path, column: str | None, points: float | None
) -> None:
    """Fill in a Canvas gradebook or a Moodle worksheet."""
    from autograder.gradebooks.lms.export import fill
    from autograder.results.store import Store
    from autograder.text import visible

    done = fill(Store.existing(results).results(), gradebook, out, column=column, points=points)
    click.echo(visible("\n".join(done.lines())))


COMMANDS = [export]

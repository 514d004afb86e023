"""Commands for writing assignments."""

import sys
from pathlib import Path

import click

from autograder.cli import options


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
def init(folder: Path) -> None:
    """Copy the bundled course to a folder of your own, with its own secret seed."""
    from autograder.course import course

    made = course.init(folder)
    click.echo(f"Made a course in {folder}, with: {', '.join(made.names())}.")
    click.echo(f"Run autograder there, or add --course {folder}.")


@click.command()
@click.argument("name")
@options.course
def new(name: str, course: Path | None) -> None:
    """Start an assignment, from a small one that works."""
    from autograder.course import scaffold
    from autograder.course.course import find

    for path in scaffold.create(find(course), name):
        click.echo(path)
    click.echo(f"Edit these, then run `autograder build {name}` and `autograder audit {name}`.")


@click.command()
@click.argument("assignment", required=False)
@options.course
def build(assignment: str | None, course: Path | None) -> None:
    """Generate the stub script and notebook from the reference."""
    from autograder.course import lesson
    from autograder.course.course import BUNDLED, find

    found = find(course)
    if found.root != BUNDLED:
        found.settle_pytest()
    for name in [assignment] if assignment else found.names():
        lesson.write_stubs(found.assignment(name))
        click.echo(f"Wrote the stubs of {name}.")


@click.command()
@click.argument("assignment", required=False)
@click.option(
    "--seeds", type=click.IntRange(1), default=1, metavar="N", help="Sets of inputs to try."
)
@options.jobs
@options.course
def audit(assignment: str | None, seeds: int, jobs: int | None, course: Path | None) -> None:
    """Test the checks themselves. Exits non-zero when they fall short."""
    from autograder.audit import run
    from autograder.course.course import find

    found, clean = find(course), True
    for name in [assignment] if assignment else found.names():
        findings = run.audit(found.assignment(name), seeds, jobs)
        clean &= not findings.problems
        verdict = f"{len(findings.problems)} problems" if findings.problems else "clean"
        click.secho(f"{name}: {verdict}", fg="red" if findings.problems else "green", bold=True)
        click.echo(
            f"  Tried the reference, the stubs, {findings.right} right solutions and "
            f"{findings.mistakes} named mistakes on {seeds} seed{'s' * (seeds > 1)}, "
            f"and {findings.mutants} mutants."
        )
        for label in sorted(findings.equivalent):
            click.echo(f"  Survives, with no result that is known to be wrong: {label}")
        for problem in findings.problems:
            click.echo("  " + problem.replace("\n", "\n      "))
    sys.exit(0 if clean else 1)


@click.command()
@click.argument("assignment")
@click.argument("language", metavar="LANG")
@options.course
def translate(assignment: str, language: str, course: Path | None) -> None:
    """Create or update an assignment's PO file, and say how many texts are missing."""
    from autograder.course import extraction, translations

    found = options.assignment(course, assignment)
    click.echo(extraction.update_assignment(found, language))
    # Reading it is what finds a broken placeholder.
    translations.catalogue(found, language)


COMMANDS = [init, new, build, audit, translate]

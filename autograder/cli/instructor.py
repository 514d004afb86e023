"""Commands for running a class: release, grade, adjust and export."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli import options
from autograder.cli.options import PATH
from autograder.intake.layouts import LAYOUTS

if TYPE_CHECKING:
    from autograder.reports.summary import Summary

_results = click.argument("results", type=PATH)
_nbgrader = click.option(
    "--nbgrader", type=PATH, metavar="COURSE", help="An nbgrader course folder."
)


def finish(summary: "Summary", files: bool = True) -> None:
    """Shows what a run did, and exits with 1 if the grader was at fault."""
    from rich.console import Console

    from autograder.reports import summary as view

    console = Console()
    view.show(console, summary)
    if files:
        view.show_files(console, summary.folder)
    sys.exit(int(any(result.status == "grader_error" for result in summary.results)))


@click.command()
@click.option("--out", type=PATH, default=Path("autograder-demo"), metavar="DIR", show_default=True)
@options.course
def demo(out: Path, course: Path | None) -> None:
    """Make a sample class, grade it, and say where the reports are."""
    from autograder.course.course import find
    from autograder.demo import run

    finish(run.demo(find(course), out))


@click.command(cls=options.RunsSubmissions)
@click.argument("assignment")
@click.argument("submissions", type=PATH, required=False)
@click.option("--out", type=PATH, metavar="DIR", help="Where the grades and reports go.")
@click.option("--reveal", is_flag=True, help="Show the quiz key and hidden answers in feedback.")
@click.option(
    "--layout", type=click.Choice(LAYOUTS), help="How to read the file names, if that is unclear."
)
@click.option("--prune", is_flag=True, help="Forget earlier students who are not in this run.")
@_nbgrader
@click.option("--scheduler", metavar="ADDRESS", help="Grade on a Dask cluster.")
@click.option(
    "--trust-submissions", "trusted", is_flag=True, help="Run student code without confinement."
)
@options.jobs
@options.language
@options.course
def grade(
    assignment: str,
    submissions: Path | None,
    out: Path | None,
    reveal: bool,
    layout: str | None,
    prune: bool,
    nbgrader: Path | None,
    scheduler: str | None,
    trusted: bool,
    jobs: int | None,
    language: str,
    course: Path | None,
) -> None:
    """Grade a folder or an LMS zip, or what nbgrader has collected."""
    given = click.get_current_context().get_parameter_source("language")
    chosen = None if given is click.core.ParameterSource.DEFAULT else language
    if nbgrader:
        if submissions or out or layout or prune:
            raise click.UsageError("--nbgrader takes no SUBMISSIONS, --out, --layout or --prune.")
        from autograder.gradebooks.nbgrader.batch import grade_course

        summary = grade_course(
            nbgrader, assignment, reveal, trusted, jobs, chosen, course, scheduler
        )
        finish(summary, files=False)
    if not submissions or not out:
        raise click.UsageError("Give SUBMISSIONS and --out DIR, or --nbgrader COURSE.")
    from autograder.grading import batch

    run = batch.next_run(
        out, assignment, submissions, course, chosen, layout, reveal=reveal, trusted=trusted
    )
    finish(batch.grade_class(run, out, jobs, scheduler, prune))


@click.command()
@click.argument("assignment")
@click.option("--out", type=PATH, metavar="DIR", help="Write the student's handout here.")
@_nbgrader
@click.option("--gradescope", type=PATH, metavar="FILE.zip", help="Write a Gradescope bundle.")
@options.language
@options.course
def release(
    assignment: str,
    out: Path | None,
    nbgrader: Path | None,
    gradescope: Path | None,
    language: str,
    course: Path | None,
) -> None:
    """Write the handout, an nbgrader assignment, or a Gradescope bundle."""
    if not (out or nbgrader or gradescope):
        raise click.UsageError("Give --out DIR, --nbgrader COURSE or --gradescope FILE.zip.")
    from autograder.audit.run import require_sound
    from autograder.course.prepare import prepare

    prepared = prepare(options.assignment(course, assignment), language)
    require_sound(prepared)
    if nbgrader:
        from autograder.gradebooks.nbgrader import release as into_course

        click.echo("\n".join(into_course.release(prepared, nbgrader)))
    if out:
        from autograder.course import release as handout

        handout.release(prepared, out)
        click.echo(f"Wrote the handout to {out}. Zip that folder and give it to the students.")
    if gradescope:
        from autograder.gradebooks.gradescope import bundle

        bundle.release(prepared, gradescope)
        click.echo(f"Wrote {gradescope}. It holds the solutions: give it to Gradescope alone.")


def finish_adjusting(summary: "Summary") -> None:
    """Ends a command that has changed the adjustments and regraded."""
    click.echo(f"Saved in {summary.folder / 'adjustments.json'}.")
    finish(summary)


@click.command(cls=options.RunsSubmissions)
@_results
@click.argument("student")
@click.argument("part")
@click.argument("score", type=float, required=False)
@click.option("--reason", default="", help="Shown to the student.")
@click.option("--undo", is_flag=True, help="Let the checks' score stand again.")
def override(
    results: Path, student: str, part: str, score: float | None, reason: str, undo: bool
) -> None:
    """Set one student's score for a part. It survives a regrade."""
    if (score is None) != undo:
        raise click.UsageError("Give SCORE and --reason, or --undo.")
    from autograder.grading import appeals
    from autograder.results.model import Override
    from autograder.results.store import Store

    new = None if score is None else Override(score, reason)
    finish_adjusting(appeals.override(Store.existing(results), student, part, new))


@click.command(cls=options.RunsSubmissions)
@_results
@click.argument("item")
@click.argument("answer")
@click.option("--undo", is_flag=True, help="Stop accepting it.")
def accept(results: Path, item: str, answer: str, undo: bool) -> None:
    """Accept a second answer to a quiz item, for everyone. It survives a regrade.

    Where the quiz has variants, ANSWER is a choice's words, or a formula such as "2 * answer".
    ITEM may then be QUESTION.SCENARIO, for one scenario only.
    """
    from autograder.grading import appeals
    from autograder.results.store import Store

    finish_adjusting(appeals.accept(Store.existing(results), item, answer, undo))


@click.command(cls=options.RunsSubmissions)
@_results
@click.argument("student")
def reproduce(results: Path, student: str) -> None:
    """Show one student's failures on the grading inputs, with the answers."""
    from rich.console import Console

    from autograder.grading import appeals
    from autograder.reports import terminal
    from autograder.results.store import Store

    result = appeals.reproduce(Store.existing(results), student)
    terminal.show(Console(), result, scores=True, everything=True)


COMMANDS = [demo, grade, release, override, accept, reproduce]

"""The command that takes grades and feedback back to an LMS."""

from pathlib import Path

import click

from autograder.cli.options import PATH


@click.command()
@click.argument("results", type=PATH)
@click.option("--gradebook", type=PATH, metavar="FILE", help="As the LMS exports it.")
@click.option("--out", type=PATH, metavar="FILE", help="Write the grades to upload here.")
@click.option(
    "--feedback", type=PATH, metavar="FILE.zip", help="Write the feedback to upload here."
)
@click.option("--column", metavar="NAME", help="The assignment's column, where there is a choice.")
@click.option("--points", type=float, metavar="N", help="Full marks, where the file does not say.")
def export(
    results: Path,
    gradebook: Path | None,
    out: Path | None,
    feedback: Path | None,
    column: str | None,
    points: float | None,
) -> None:
    """Write grades and feedback for Canvas, Moodle, Blackboard or Brightspace."""
    if not (out or feedback) or (out and not gradebook):
        raise click.UsageError("Give --gradebook FILE with --out FILE, or --feedback FILE.zip.")
    from autograder.gradebooks.lms import export as lms
    from autograder.gradebooks.lms.outputs import require_harmless
    from autograder.results.store import Store

    store = Store.existing(results)
    for path in filter(None, (out, feedback)):
        require_harmless(path, store.folder, Path(store.run().submissions))
    written = lms.export(
        store.results(),
        store.folder / "feedback",
        gradebook=gradebook,
        out=out,
        feedback=feedback,
        column=column,
        points=points,
    )
    for path, upload in written.items():
        click.echo("\n".join(upload.lines(path)))


COMMANDS = [export]

"""The command for marking by hand in a spreadsheet."""

from pathlib import Path

import click

from autograder.cli.instructor import finish_adjusting
from autograder.cli.options import PATH, RunsSubmissions


@click.command(cls=RunsSubmissions)
@click.argument("results", type=PATH)
@click.option("--out", type=PATH, metavar="FILE.csv", help="Write a sheet with a row a student.")
@click.option(
    "--from",
    "sheets",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    metavar="FILE.csv",
    help="Read a sheet back. Repeat it for several markers.",
)
@click.option("--overrule", is_flag=True, help="Let the sheets replace marks that are stored.")
def marks(results: Path, out: Path | None, sheets: tuple[Path, ...], overrule: bool) -> None:
    """Mark written answers, adjust scores and add comments, in a spreadsheet."""
    if bool(out) == bool(sheets) or (out and overrule):
        raise click.UsageError("Give --out FILE.csv to write a sheet, or --from FILE.csv to read.")
    from autograder.gradebooks.marks import merge
    from autograder.results.store import Store

    store = Store.existing(results)
    if out:
        merge.write_sheet(store, out)
        click.echo(f"Wrote {out}. Fill it in, save it as CSV UTF-8, and read it back with --from.")
    else:
        finish_adjusting(merge.read_sheets(store, sheets, overrule))


COMMANDS = [marks]

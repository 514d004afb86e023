"""`python check.pyz`: the checker in a student's folder. It has recorded answers, and no code."""

import sys
from pathlib import Path

import click
import msgspec

from autograder.checks.declare import collect
from autograder.errors import UserError
from autograder.evaluation.judge import Judge
from autograder.handout import own_quiz, own_work
from autograder.language import _, speaking
from autograder.sandbox.launch import Policy, Sandbox
from autograder.spec.compiled import PublicSpec
from autograder.spec.manifest import QUIZ

SPEC = "checks/practice.msgpack"


def open_handout(folder: Path) -> Judge:
    """The caller closes the judge's sandbox."""
    try:
        spec = msgspec.msgpack.decode((folder / SPEC).read_bytes(), type=PublicSpec)
        data = {name: (folder / "data" / name).read_bytes() for name in spec.manifest.data}
    except (OSError, msgspec.DecodeError) as error:
        text = _("The handout in {folder} is not whole ({error}). Unzip it again.")
        raise UserError(text.format(folder=folder, error=error)) from None
    sandbox = Sandbox(Policy("none", data))
    try:
        checks = [check for check in collect(folder / "checks") if check.name in spec.practice]
        if len(checks) != len(spec.practice):
            with speaking(spec.catalogue):
                text = _("Some of the checks in {folder} are missing. Unzip the handout again.")
            raise UserError(text.format(folder=folder))
    except BaseException:
        sandbox.close()
        raise
    return Judge(spec, checks, sandbox)


@click.command(
    help=_("Checks your work: FILE, or else the script or notebook here that you worked on.")
)
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option("--watch", is_flag=True, help=_("Check again whenever you save."))
@click.option("--all", "everything", is_flag=True, help=_("Explain every part that does not pass."))
@click.option("--json", "as_json", is_flag=True, help=_("Print the result as JSON."))
@click.option("--quiz", is_flag=True, help=_("Show your own quiz questions."))
@click.help_option(help=_("Show this message and exit."))
def main(file: Path | None, watch: bool, everything: bool, as_json: bool, quiz: bool) -> None:
    folder = Path(sys.argv[0]).resolve().parent
    try:
        judge = open_handout(folder)
        with judge.sandbox:
            if quiz:
                passed = own_quiz.show(
                    judge.spec, own_work.judge_own(judge, file or folder, [QUIZ])
                )
            else:
                passed = own_work.report(
                    judge, file or folder, watch=watch, as_json=as_json, everything=everything
                )
    except UserError as error:
        raise click.ClickException(str(error)) from None
    sys.exit(0 if passed else 1)

"""The `autograder` command. Each command imports what it needs, so that `--help` is quick."""

import io
import os
import sys
from typing import Any

import click

from autograder.cli import author, export, instructor, marks, student
from autograder.errors import UserError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (UserError, OSError) as error:
            from autograder.text import visible

            raise click.ClickException(visible(str(error))) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="autograder")
def main() -> None:
    """Teaches and grades programming exercises. Start with `autograder demo`."""
    # The output's encoding may lack the letters of a student's name, or our check marks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # The work is spread over processes, on arrays too small for threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # jsonschema does without it. It takes a second to compile a grammar that no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


for _module in (instructor, marks, export, student, author):
    for _command in _module.COMMANDS:
        main.add_command(_command)

"""Prints the tables of docs/speed.md. Name sections to run only those."""

import compileall
import os
import platform
import secrets
import sysconfig
import tempfile
from pathlib import Path

import click

from autograder.grading.workers import cores
from benchmarks import commands, fitting, grading, loops, own_notebooks

SECTIONS = ("grading", "peers", "appeals", "loops", "fitting", "notebooks", "home", "commands")


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS))
@click.option("--seed", type=int, help="Of the generated class. Default: a new one.")
@click.option("--size", default=10_000, help="Of the class in the section `appeals`.")
def main(sections, seed, size):
    sections, seed = sections or SECTIONS, seed or secrets.randbelow(10**6)
    print(f"{cores()} cores, {platform.machine()}, Python {platform.python_version()}, seed {seed}")
    # A peer without its bytecode would look much slower than it is.
    for folder in (sysconfig.get_path("purelib"), "autograder"):
        compileall.compile_dir(folder, quiet=2)
    with tempfile.TemporaryDirectory(prefix="benchmark-") as name:
        folder = Path(name)
        os.environ["XDG_STATE_HOME"] = str(folder / "state")
        if "grading" in sections:
            autograde, feedback = grading.baseline(folder / "stock", seed)
            grading.classes(folder / "classes", seed, autograde)
            grading.inside_nbgrader(folder / "nbgrader", seed, autograde + feedback)
        if "peers" in sections:
            grading.peer_rates(folder / "peers", seed)
        if "notebooks" in sections:
            own_notebooks.compare(folder / "notebooks", seed)
        if "fitting" in sections:
            fitting.beside_earlier(folder / "fitting", seed)
        if "appeals" in sections:
            commands.after_grading(folder / "appeals", size, seed)
        if "loops" in sections:
            loops.compare(folder / "loops")
        if "home" in sections:
            commands.at_home(folder / "home", seed)
        if "commands" in sections:
            commands.the_rest(folder / "commands")


main()

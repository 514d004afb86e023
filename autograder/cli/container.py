"""Words a command again for Docker or Podman, for a machine that cannot confine student code."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

import click

from autograder.course import course as courses

_IMAGE = "autograder"
# The bundled course's seed is kept from run to run. SELinux would hide the other volumes.
_OPTIONS = (
    *("--rm", "--network", "none", "--security-opt", "label=disable"),
    *("--volume", "autograder-state:/root/.local/state"),
)


def advice(context: click.Context, secrets: Iterable[Path]) -> str:
    """How to run the context's command in a container. Its course is among the `secrets`."""
    # On Linux, what Docker writes belongs to root, and what Podman writes is the user's.
    preferred = ("podman", "docker") if sys.platform == "linux" else ("docker", "podman")
    program = next(filter(shutil.which, preferred), preferred[0])
    words = list(_words(context))
    found = {path.parent for path in secrets if courses.is_course(path.parent)}
    needed = {word for word in words if isinstance(word, Path)} | found - {courses.BUNDLED}
    # The folder for --out may not exist yet.
    needed = {next(filter(Path.exists, (path, *path.parents))) for path in needed}
    run = [program, "run", *_OPTIONS]
    for path in sorted(path for path in needed if needed.isdisjoint(path.parents)):
        run += ["--volume", f"{path}:{inside(path)}"]
    if (here := Path.cwd().resolve()) in found - {courses.BUNDLED}:
        run += ["--workdir", inside(here)]
    run += [_IMAGE, *(inside(word) if isinstance(word, Path) else word for word in words)]
    quoted = subprocess.list2cmdline if os.name == "nt" else shlex.join
    lines = [
        "A container can confine it. Build one once, in the project's folder:",
        f"  {program} build --tag {_IMAGE} --file Containerfile .",
        "Then run:",
        f"  {quoted(run)}",
    ]
    if os.name == "nt":
        lines.append("Or run `wsl --install`, and install and run autograder inside WSL2.")
    return "\n".join(lines)


def inside(path: PurePath) -> str:
    """The container's name for a path. It is the same where it can be, since results store it."""
    if not path.drive:
        return path.as_posix()
    return "/".join(["/mnt", path.drive.strip(":\\").replace("\\", "/").lower(), *path.parts[1:]])


def _words(context: click.Context) -> Iterator[str | Path]:
    """The command as it was given, with each path made absolute."""
    yield str(context.command.name)
    for parameter in context.command.params:
        name = str(parameter.name)
        if context.get_parameter_source(name) is not click.core.ParameterSource.COMMANDLINE:
            continue
        given = context.params[name]
        for value in given if isinstance(given, tuple) else [given]:
            if isinstance(parameter, click.Option):
                yield parameter.opts[0]
            if value is not True:
                yield value.resolve() if isinstance(value, Path) else str(value)

"""Builds the zip that Gradescope takes as an autograder. It holds the solutions."""

import sys
from importlib import metadata
from pathlib import Path

from autograder.course import bundling, libraries, packing
from autograder.course.prepare import Prepared
from autograder.errors import UserError
from autograder.gradebooks.gradescope.run import PACKED
from autograder.storage import write_whole

_SCRIPTS = {"setup.sh": "setup.sh", "run_autograder": "run.sh"}
# What grading needs besides all that a student has.
_GRADER = ("filelock", "jinja2", "landlock", "platformdirs", "pyseccomp")


def release(prepared: Prepared, path: Path) -> None:
    """Writes the bundle."""
    if path.is_dir() or path.suffix.lower() != ".zip":
        raise UserError(f"{path} is not the name of a zip file. Give --gradescope FILE.zip.")
    scripts = {name: Path(__file__).with_name(own).read_text() for name, own in _SCRIPTS.items()}
    texts = {
        **scripts,
        # Which syntax a student may use depends on it.
        "python-version": f"{sys.version_info.major}.{sys.version_info.minor}\n",
        "requirements.txt": _requirements(prepared),
    }
    files = {name: text.encode() for name, text in texts.items()}
    files |= {
        PACKED: packing.pack(prepared),
        **bundling.engine_files("autograder.gradebooks.gradescope.run"),
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, bundling.zipped(files, scripts, mode=0o600))


def _requirements(prepared: Prepared) -> str:
    """The versions installed here, so that both places compute alike."""
    lines, ours = [], libraries.engine_requirements()
    allowed = prepared.spec.libraries
    for requirement in (*allowed.requirements, *allowed.optional, *(ours[n] for n in _GRADER)):
        name = libraries.name_of(requirement)
        try:
            lines.append(f"{name}=={metadata.version(name).partition('+')[0]}\n")
        except metadata.PackageNotFoundError:
            # Those that confine are installed on Linux alone.
            lines.append(f"{requirement}\n")
    return "".join(sorted(set(lines)))

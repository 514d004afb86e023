"""Builds the zip that Gradescope takes as an autograder. It holds the solutions."""

import io
import re
import stat
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import autograder
from autograder.course import packing
from autograder.course.prepare import Prepared
from autograder.errors import UserError
from autograder.gradebooks.gradescope.run import PACKED
from autograder.storage import write_whole

_SCRIPTS = {"setup.sh": "setup.sh", "run_autograder": "run.sh"}
_LIBRARIES = {
    *("hypothesis", "jinja2", "landlock", "msgspec", "numpy"),
    *("platformdirs", "psutil", "pyseccomp", "pytest"),
    # Students' code may import these.
    *("matplotlib", "pandas", "scipy", "tqdm"),
}


def release(prepared: Prepared, path: Path) -> None:
    if path.is_dir() or path.suffix.lower() != ".zip":
        raise UserError(f"{path} is not the name of a zip file. Give --gradescope FILE.zip.")
    scripts = {name: Path(__file__).with_name(own).read_text() for name, own in _SCRIPTS.items()}
    members: dict[str, str | bytes] = {
        **scripts,
        # Which syntax a student may use depends on it.
        "python-version": f"{sys.version_info.major}.{sys.version_info.minor}\n",
        "requirements.txt": _requirements(),
        PACKED: packing.pack(prepared),
        **_engine(),
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, whose permissions follow.
            entry.external_attr = (stat.S_IFREG | (0o700 if name in scripts else 0o600)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, packed.getvalue())


def _engine() -> dict[str, bytes]:
    """Its modules, less the course that a wheel carries among them."""
    package = Path(autograder.__path__[0])
    return {
        f"autograder/{path.relative_to(package).as_posix()}": path.read_bytes()
        for path in sorted(package.rglob("*.py"))
        if not path.is_relative_to(package / "bundled")
    }


def _requirements() -> str:
    """The versions installed here, so that both places compute alike."""
    lines = []
    for requirement in metadata.requires("autograder") or []:
        name = re.split(r"[^\w.-]", requirement)[0]
        if name in _LIBRARIES:
            try:
                lines.append(f"{name}=={metadata.version(name).partition('+')[0]}\n")
            except metadata.PackageNotFoundError:
                # Those that confine are installed on Linux alone.
                lines.append(f"{requirement}\n")
    return "".join(lines)

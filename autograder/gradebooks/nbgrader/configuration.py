"""nbgrader_config.py: our block in it, and reading it as nbgrader's own commands do."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import Any

from autograder.errors import UserError

FILE = "nbgrader_config.py"

_STEPS = ("GenerateAssignment", "Autograde", "GenerateFeedback")
_PACKAGE = "autograder.gradebooks.nbgrader"
_PLUGIN = f"{_PACKAGE}.plugin"
# By name, never by import: nbgrader passes over an error in this file, and grades without it.
_BLOCK = f"""# BEGIN autograder. Written by `autograder release`; your own settings go above.
# Assignments that autograder.json does not list are left to the course's own exporters.
c = get_config()
c.Autograder.course_exporters = {{}}
for _step in ({", ".join(f'"{step}"' for step in _STEPS)}):
    c.Autograder.course_exporters[_step] = c[_step].get("exporter_class")
    c[_step].exporter_class = "{_PLUGIN}." + _step + "Exporter"
# These two give way to a class that another configuration file names.
c.ExchangeFactory.setdefault("collect", "{_PACKAGE}.collect.Collect")
c.ExportApp.setdefault("plugin_class", "{_PACKAGE}.export.Export")
"""
_END = "# END autograder\n"
_OLD_BLOCK = re.compile(rb"^# BEGIN autograder\b.*?^# END autograder\b[^\n]*\n?", re.M | re.S)
_NEW_COURSE = """c = get_config()

{course_id}
# Where assignments change hands, unless your hub sets it. Students need the same setting.
# c.Exchange.root = "/usr/local/share/nbgrader/exchange"
"""


@contextmanager
def opened(folder: Path) -> Iterator[Any]:
    """Opens nbgrader's application as if started in `folder`, where its relative paths begin."""
    from nbgrader.apps import NbGrader

    path = sys.path[:]
    with chdir(folder):
        app = NbGrader(log_level=logging.ERROR, raise_config_file_errors=True)
        try:
            try:
                app.initialize([])
            except (Exception, SystemExit) as error:
                cause = f"{type(error).__name__}: {error}"
                raise UserError(f"nbgrader cannot load {folder / FILE}. {cause}") from None
            yield app
        finally:
            sys.path[:] = path


def overruled(section: str, setting: str) -> Any:
    """The class that a hub's or a user's configuration names, where our block has set ours.

    It is looked up on each use, since the block may have been written on another machine.
    """
    from jupyter_core.paths import jupyter_config_path
    from traitlets.config import loader
    from traitlets.utils.importstring import import_item

    readers = {"json": loader.JSONFileConfigLoader, "py": loader.PyFileConfigLoader}
    # In the order in which they overrule one another.
    stems = ("nbgrader_config", "jupyter_config")
    for stem, folder, ending in product(stems, jupyter_config_path(), readers):
        with suppress(loader.ConfigFileNotFound):
            named = readers[ending](f"{stem}.{ending}", folder).load_config()[section].get(setting)
            found = import_item(named) if isinstance(named, str) else named
            if found and not found.__module__.startswith(_PACKAGE):
                return found
    return None


def in_force(config: Any, step: str = "Autograde") -> bool:
    """Whether one of nbgrader's steps goes through our plug-in."""
    return str(config[step].get("exporter_class")).startswith(_PLUGIN)


def install(folder: Path, name_course: bool = False) -> None:
    """Puts our block last, and leaves all else. `name_course` gives a new file a course id."""
    path = folder / FILE
    if path.exists():
        theirs = _OLD_BLOCK.sub(b"", path.read_bytes())
    else:
        name = re.sub(r"[^\w-]", "_", folder.name)
        line = f'c.CourseDirectory.course_id = "{name}"\n' if name_course else ""
        theirs = _NEW_COURSE.format(course_id=line).encode()
    # In place: the file may be a link, or have an owner and a group that matter.
    path.write_bytes(theirs.rstrip() + f"\n\n{_BLOCK}{_END}".encode())
    with opened(folder) as app:
        for step in _STEPS:
            if not in_force(app.config, step):
                raise UserError(
                    f"Another configuration file sets {step}.exporter_class, which turns the "
                    f"plug-in off. Move that setting to the top of {path}."
                )

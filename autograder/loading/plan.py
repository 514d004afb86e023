"""What is to be loaded, and under which rules."""

import sys

from msgspec import Struct

from autograder.sources import Source


class Plan(Struct, tag=True, frozen=True):
    """A submission, and the names to find in it."""

    sources: tuple[Source, ...]
    # For each graded name, all that it may be called.
    names: dict[str, tuple[str, ...]]
    assignment: str = ""
    # For each graded name, what it may not use.
    forbid: dict[str, tuple[str, ...]] = {}
    # The top-level modules that may be imported, besides Python's own. None allows any.
    importable: tuple[str, ...] | None = None
    # Right code for some of the graded names, which is used in place of the student's.
    helpers: dict[str, str] = {}
    # The names whose value could be guessed, and which are therefore read in one way only.
    once: tuple[str, ...] = ()
    # Whether Python itself refuses what confinement would.
    guarded: bool = False

    def may_import(self, module: str) -> bool:
        """The same at home and in grading, whatever is installed in either place."""
        root = module.partition(".")[0]
        return self.importable is None or root in self.importable or root in sys.stdlib_module_names

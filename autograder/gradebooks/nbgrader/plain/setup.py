"""What is common to a class, and the proof that the source notebooks earn their points here."""

import os
import sys
from copy import deepcopy
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbgrader.preprocessors import IncludeHeaderFooter

from autograder.course.prepare import engine_digest
from autograder.errors import UserError
from autograder.gradebooks.nbgrader.folders import CourseFolders
from autograder.gradebooks.nbgrader.plain import files, mending, options, outputs, proof
from autograder.gradebooks.nbgrader.plain.execution import (
    Executed,
    Execution,
    FolderRunner,
    RunnerSetup,
)
from autograder.gradebooks.nbgrader.plain.gradebook import SharedGradebook
from autograder.gradebooks.nbgrader.plain.steps import Steps
from autograder.grading.roles import Everywhere
from autograder.sandbox.launch import Policy, Sandbox
from autograder.sandbox.notebook.libraries import worth_importing
from autograder.storage import digest


class PlainSetup:
    """`converter` is nbgrader's `Autograde`."""

    def __init__(
        self, converter: Any, folders: CourseFolders, gradebook: SharedGradebook, trusted: bool
    ) -> None:
        self._converter, self._folders, self._gradebook = converter, folders, gradebook
        self.steps = Steps(converter, gradebook)
        chosen = options.read(converter, folders, gradebook, self.steps.execute.kernel_name)
        self._may_fail = chosen.may_fail
        self.policy = Policy(
            "none" if trusted else "landlock", secrets=chosen.secrets, notebooks=chosen.rules
        )
        self._files = files.source_files(folders.of("source"), converter.coursedir)
        own = {os.path.normpath(n) for n in converter.exclude_overwriting.get(gradebook.name, ())}
        self.supplied = {name: data for name, data in self._files.items() if name not in own}
        self._sources = {name: self._source(name) for name in gradebook.notebooks}
        code = [
            cell.source
            for notebook in filter(None, self._sources.values())
            for cell in notebook.cells
            if cell.cell_type == "code"
        ]
        modules = [d.decode(errors="replace") for n, d in self._files.items() if n.endswith(".py")]
        # The same on every run, and unknown to the students.
        seed = int(digest(*code)[:8], 16)
        secrets = tuple(str(path.resolve()) for path in chosen.secrets)
        libraries = worth_importing(code + modules)
        self._packed = RunnerSetup(
            self.policy.isolation, secrets, chosen.rules, self.supplied, libraries, seed
        )
        # The errors that the source notebooks raise too.
        self.expected: set[str] = set()
        self.fingerprint = digest(
            engine_digest(),
            repr((self.policy.isolation, chosen.rules, seed, self.steps.settings, _installed())),
            repr(
                [(name, each.kernelspec, each.cells) for name, each in gradebook.notebooks.items()]
            ),
            *(piece for pair in self.supplied.items() for piece in pair),
        )

    def judge(self, sandbox: Sandbox) -> FolderRunner:
        return FolderRunner(self._packed, sandbox)

    def packed(self) -> RunnerSetup:
        return self._packed

    def sanitised(self, notebook: Any, name: str, resources: Any) -> tuple[Any, set[str]]:
        """Makes a notebook ready to run. Also gives the ids of cells that it holds in two forms."""
        known, tag = self._gradebook.notebooks[name].cells, self.steps.execute.skip_cells_with_tag
        differing = mending.restore_metadata(notebook, known, tag)
        notebook = self.steps.apply(self.steps.preparing, notebook, resources)
        mending.require_valid(notebook)
        return notebook, differing

    def _to_prove(self, name: str) -> dict[str, float]:
        return {
            cell: points
            for cell, points in self._gradebook.notebooks[name].tests().items()
            if not any(
                fnmatchcase(f"{self._gradebook.name}/{name}/{cell}", p) for p in self._may_fail
            )
        }

    def _source(self, name: str) -> Any:
        """The source notebook, with the gradebook's tests. None if it is gone and not needed."""
        path = self._folders.of("source") / f"{name}.ipynb"
        try:
            notebook = mending.parsed(path.read_bytes())
            notebook, _ = IncludeHeaderFooter(parent=self._converter)(notebook, {})
            return self.sanitised(notebook, name, self.steps.resources("", name, path.parent))[0]
        except Exception as error:
            if self._to_prove(name):
                cause = f"{path} cannot be prepared: {type(error).__name__}: {error}"
                raise UserError(
                    proof.refusal([cause], f"{self._gradebook.name}/{name}/*")
                ) from None
            return None

    def prove(self, everywhere: Everywhere) -> None:
        execute = self.steps.execute
        sources = {name: notebook for name, notebook in self._sources.items() if notebook}
        if not execute.enabled or not any(map(self._to_prove, sources)):
            return
        cells = {name: outputs.code_cells(notebook, execute) for name, notebook in sources.items()}
        own = {name: data for name, data in self._files.items() if name not in self.supplied}
        own |= {f"{name}.ipynb": mending.written(notebook) for name, notebook in sources.items()}
        for machine, executed in everywhere(Execution("", cells, own)).items():
            self._require_points(machine, executed)

    def _require_points(self, machine: str, executed: Executed) -> None:
        if executed.fault:
            raise UserError(f"The source notebooks cannot be run: {executed.fault}")
        for name, runs in executed.notebooks.items():
            notebook, path = deepcopy(self._sources[name]), self._folders.of("source")
            outputs.fill_in(notebook, runs, self.steps.execute)
            notebook = self.steps.apply(
                self.steps.tidying, notebook, self.steps.resources("", name, path)
            )
            self.expected.update(error for cell in notebook.cells for error in outputs.errors(cell))
            where = f"{path / name}.ipynb" + (f" ({machine})" if machine else "")
            proof.require_points(
                notebook, self._to_prove(name), where, f"{self._gradebook.name}/{name}"
            )


def _installed() -> list[str]:
    """A library that is added or upgraded may change a score."""
    folders = (Path(entry) for entry in sys.path if entry.endswith("-packages"))
    return sorted(path.name for folder in folders for path in folder.glob("*.dist-info"))

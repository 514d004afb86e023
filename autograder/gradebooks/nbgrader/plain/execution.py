"""What a worker does: it runs one folder's notebooks. It needs no gradebook and no settings."""

from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from autograder.sandbox import canary
from autograder.sandbox.launch import Isolation, NotebookRules, Policy, Sandbox, SandboxError
from autograder.sandbox.notebook.run import CellRun, CodeCell, NotebookRunner


@dataclass(frozen=True)
class RunnerSetup:
    """All that a process needs to run a class's notebooks."""

    # The parts of a policy. A whole one would not travel from one system to another.
    isolation: Isolation
    secrets: tuple[str, ...]
    rules: NotebookRules
    # The course's files, which replace the student's copies.
    supplied: dict[str, bytes]
    libraries: tuple[str, ...]
    seed: int

    def verified_judge(self) -> "FolderRunner":
        secrets = tuple(map(Path, self.secrets))
        policy = Policy(self.isolation, secrets=secrets, notebooks=self.rules)
        return FolderRunner(self, canary.verified(policy))


class FolderRunner(NotebookRunner):
    def __init__(self, setup: RunnerSetup, sandbox: Sandbox) -> None:
        super().__init__(sandbox, setup.libraries, setup.seed)
        self.supplied = setup.supplied


class Executed(Struct, frozen=True):
    """What came of an `Execution`."""

    student: str
    notebooks: dict[str, list[CellRun]] = {}
    # The files that the notebooks wrote. None stands for one that they deleted.
    changes: dict[str, bytes | None] = {}
    # What went wrong with the sandbox itself, if anything did.
    fault: str = ""


class Execution(Struct, frozen=True):
    """The notebooks run in order, and each finds the files that the earlier ones left."""

    student: str
    notebooks: dict[str, list[CodeCell]]
    files: dict[str, bytes]

    def size(self) -> int:
        return sum(map(len, self.files.values()))

    def run(self, judge: FolderRunner) -> Executed:
        for _ in range(2):
            try:
                return self._run(judge)
            except (SandboxError, OSError) as error:
                fault = str(error)
                # The next child then comes from a new server.
                judge.sandbox.close()
        return Executed(self.student, fault=fault)

    def _run(self, runner: FolderRunner) -> Executed:
        given = files = self.files | runner.supplied
        notebooks = {}
        for name, cells in self.notebooks.items():
            ran = runner.run(f"{name}.ipynb", cells, files)
            notebooks[name], files = ran.cells, ran.files
        paths = given.keys() | files.keys()
        changes = {path: files.get(path) for path in paths if files.get(path) != given.get(path)}
        return Executed(self.student, notebooks, changes)

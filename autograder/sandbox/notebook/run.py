"""Runs one notebook's cells in order. A cell that ends the child costs only itself."""

import math
import os
import signal
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from msgspec import Struct

from autograder.sandbox import wire
from autograder.sandbox.launch import NotebookRules, Sandbox, SandboxError
from autograder.sandbox.notebook.messages import Opening
from autograder.sandbox.notebook.watch import NotebookChild
from autograder.sandbox.watch import Budget, Halted

MAX_RESTARTS = 5
_OPENING_SECONDS = 120
_MB = 1 << 20


class CodeCell(Struct, frozen=True):
    code: str
    # None for no limit but the notebook's.
    seconds: float | None = None


class CellRun(Struct, frozen=True):
    """What came of one cell: a `Reply` as JSON, or else why there is none."""

    reply: bytes = b""
    timed_out: bool = False
    lost: str = ""


class NotebookRun(Struct, frozen=True):
    cells: list[CellRun]
    # The folder as the notebook left it.
    files: dict[str, bytes]


class NotebookRunner:
    """`libraries` are imported ahead of any notebook, and `seed` starts the random numbers."""

    def __init__(self, sandbox: Sandbox, libraries: Sequence[str] = (), seed: int = 0) -> None:
        assert sandbox.policy.notebooks
        self.sandbox, self._rules = sandbox, sandbox.policy.notebooks
        self._libraries, self._seed = libraries, seed

    def run(self, name: str, cells: Sequence[CodeCell], files: Mapping[str, bytes]) -> NotebookRun:
        """After a lost cell, the notebook starts again without it."""
        lost: dict[int, CellRun] = {}
        clock = Budget(self._rules.minutes * 60)
        while True:
            process = self.sandbox.start(self._libraries)
            with closing(NotebookChild(process, self._rules, files)) as child:
                self._open(child, name)
                done = list(self._cells(child, cells, lost, clock))
            if len(done) < len(cells) and len(lost) <= MAX_RESTARTS and _left(clock) > 0:
                continue
            cause = _too_long(self._rules) if _left(clock) <= 0 else "too many cells were stopped"
            rest = range(len(done), len(cells))
            done += [lost.get(n, CellRun(lost=f"it was not run, since {cause}")) for n in rest]
            left = dict(files) if child.overflowing() else dict(_files_in(child.folder))
            return NotebookRun(done, left)

    def _open(self, child: NotebookChild, name: str) -> None:
        try:
            child.run(wire.encode(Opening(name, self._seed)), Budget(_OPENING_SECONDS))
        except Halted as halted:
            raise SandboxError(f"a notebook's shell did not start ({halted.reason})") from None

    def _cells(
        self,
        child: NotebookChild,
        cells: Sequence[CodeCell],
        lost: dict[int, CellRun],
        clock: Budget,
    ) -> Iterator[CellRun]:
        """Stops at the first cell that is newly lost, and adds it to `lost`."""
        # The child keeps within the limit by itself, unless it has been tampered with.
        room = 2 * self._rules.output_mb * _MB + 10_000 * len(cells)
        for number, cell in enumerate(cells):
            if number in lost:
                yield lost[number]
                continue
            budget = Budget(min(cell.seconds or math.inf, _left(clock)))
            try:
                reply = child.run(cell.code.encode(errors="replace"), budget)
                if (room := room - len(reply)) < 0:
                    raise Halted("oversized")
            except Halted as halted:
                lost[number] = CellRun(lost=_cause(halted, self._rules))
                return
            finally:
                clock.busy += budget.busy + budget.asleep
            if child.interrupted and _left(clock) <= 0:
                lost[number] = CellRun(lost=_too_long(self._rules))
                return
            yield CellRun(reply, child.interrupted)


def _left(clock: Budget) -> float:
    return clock.seconds - clock.busy


def _too_long(rules: NotebookRules) -> str:
    return f"the notebook ran for more than {rules.minutes:g} minutes"


def _cause(halted: Halted, rules: NotebookRules) -> str:
    if halted.reason == "crash":
        return f"it crashed Python ({signal.strsignal(-halted.code)})"
    return {
        "exit": "it ended Python",
        "busy": "it ran out of time, and did not stop when it was interrupted",
        "files": f"it wrote more than {rules.disk_mb} MB or {rules.files} files",
        "memory": f"it used more than {rules.memory_mb} MB of memory",
        "processes": f"it started more than {rules.processes} threads and processes",
        "oversized": f"its output was more than {rules.output_mb} MB",
    }[halted.reason]


def _files_in(folder: Path) -> Iterator[tuple[str, bytes]]:
    """Reads the plain files. No process of the notebook's is left to change them."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "__pycache__"]
        for path in (Path(parent, name) for name in names):
            if path.is_file() and not path.is_symlink():
                path.chmod(0o600)
                yield path.relative_to(folder).as_posix(), path.read_bytes()

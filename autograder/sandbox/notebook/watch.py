"""The grader's end of a notebook's child, which may have started threads and programs."""

import os
import signal
import time
from collections.abc import Mapping
from contextlib import suppress

import psutil

from autograder.sandbox import scratch
from autograder.sandbox.launch import NotebookRules, Process
from autograder.sandbox.notebook import group
from autograder.sandbox.notebook.messages import WORK
from autograder.sandbox.watch import TICK_SECONDS, Budget, Child, Halted

_GRACE_SECONDS = 2.0
_MB = 1 << 20


class NotebookChild(Child):
    """Works in a folder that holds `files`. At the end of its time, a cell is interrupted."""

    def __init__(self, process: Process, rules: NotebookRules, files: Mapping[str, bytes]) -> None:
        self._pid = 0
        super().__init__(process)
        self._rules, self._usage = rules, group.Usage([self._pid])
        self.folder = process.root / "scratch" / WORK
        self.interrupted = False
        self._began = self._next_listing = time.monotonic()
        self._memory = psutil.Process(self._pid).memory_info().rss + rules.memory_mb * _MB
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)
            (self.folder / name).chmod(0o755)
        given = list(scratch.sizes(process.root, []))
        self._most = len(given) + rules.files, sum(given) + rules.disk_mb * _MB

    def run(self, request: bytes, budget: Budget) -> bytes:
        """As `ask`. Afterwards, `interrupted` says whether the time ran out."""
        self.interrupted, self._began = False, time.monotonic()
        return self.ask(request, budget)

    def end(self) -> int:
        # The fork server does this too, unless it has been killed.
        if self._code is None:
            self._signal(signal.SIGKILL)
        return super().end()

    def close(self) -> None:
        self.end()

    def overflowing(self) -> bool:
        largest = self._rules.disk_mb * _MB // 4
        pids = self._usage.pids if self._code is None else []
        return scratch.exceeds(scratch.sizes(self._process.root, pids, largest), *self._most)

    def _signal(self, number: int) -> None:
        if self._pid:
            with suppress(ProcessLookupError):
                os.killpg(self._pid, number)

    def _out_of_time(self, budget: Budget, reply: bytearray) -> None:
        # Several processes use up CPU seconds faster than the clock runs.
        if self._complete(reply) or time.monotonic() - self._began < budget.seconds:
            return
        if self.interrupted:
            raise Halted("busy", self.end())
        self.interrupted = True
        budget.seconds = budget.busy + budget.asleep + _GRACE_SECONDS
        self._signal(signal.SIGINT)

    def _charge(self, budget: Budget, waiting: bool) -> None:
        before = self._usage.cpu_seconds
        self._usage = now = group.usage(self._pid, self._rules.processes)
        if now.threads > self._rules.processes:
            raise Halted("processes", self.end())
        if now.resident > self._memory and now.memory() > self._memory:
            raise Halted("memory", self.end())
        budget.busy += max(0.0, now.cpu_seconds - before)
        if waiting and not now.active:
            budget.asleep += TICK_SECONDS

    def _check_files(self, closely: bool = False) -> None:
        # A folder of many files is listed less often, so that this takes a tenth of the time.
        if closely and (start := time.monotonic()) >= self._next_listing:
            if self.overflowing():
                raise Halted("files", self.end())
            self._next_listing = start + 10 * (time.monotonic() - start)

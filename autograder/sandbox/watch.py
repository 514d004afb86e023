"""The grader's end of one child: sends a request, and enforces the limits while it waits."""

import os
import select
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import psutil

from autograder.sandbox import scratch, wire
from autograder.sandbox.launch import Process, SandboxError

Reason = Literal[
    "busy",
    "endless",
    "asleep",
    "exit",
    "crash",
    "files",
    "oversized",
    "garbled",
    "memory",
    "processes",
]

TICK_SECONDS = 0.025
_LAST_WORDS_TICKS = 16
# A child that had neither its CPU time nor its sleep in this long is starved, not slow.
_STARVED_TICKS = 12_000


class Halted(Exception):
    """The child is gone. `last_words` is what it said when it was told to stop."""

    def __init__(self, reason: Reason, code: int = 0, last_words: bytes = b"") -> None:
        self.reason, self.code, self.last_words = reason, code, last_words


@dataclass
class Budget:
    """Time spent computing or asleep. Waiting for a busy machine's CPU is not counted."""

    seconds: float
    busy: float = 0.0
    asleep: float = 0.0


class Child:
    """A running child."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self._code: int | None = None
        self._watched: psutil.Process | None = None
        self._until_tick, self._cpu = TICK_SECONDS, 0.0
        self._charged: Budget | None = None
        try:
            process.channel.settimeout(_STARVED_TICKS * TICK_SECONDS)
            self._pid = wire.decode(process.channel.recv(64)[wire.HEADER.size :], int)
        except (wire.WireError, OSError):
            raise SandboxError(f"a child did not start (exit code {self.end()})") from None
        process.channel.settimeout(TICK_SECONDS)

    def end(self) -> int:
        if self._code is None:
            self._code = 0
            try:
                self._code = self._process.end()
            finally:
                self._process.channel.close()
        return self._code

    def ask(self, request: bytes, budget: Budget) -> bytes:
        unsent = memoryview(wire.framed(request))
        reply = bytearray()
        ticks = 0
        # The tick runs on from one request to the next, so many short ones are charged too.
        next_tick = time.monotonic() + self._until_tick
        while not self._complete(reply):
            unsent = self._exchange(unsent, reply)
            if time.monotonic() >= next_tick:
                self._charge(budget, waiting=not self._complete(reply))
                self._check_files(closely=True)
                if budget.busy + budget.asleep > budget.seconds:
                    self._out_of_time(budget, reply)
                if (ticks := ticks + 1) > _STARVED_TICKS + budget.seconds / TICK_SECONDS:
                    raise SandboxError("the machine is too busy to run student code")
                next_tick = time.monotonic() + TICK_SECONDS
        self._until_tick = next_tick - time.monotonic()
        self._check_files()
        return bytes(reply[wire.HEADER.size :])

    def _out_of_time(self, budget: Budget, reply: bytearray) -> None:
        reason: Reason = "busy" if budget.busy > budget.asleep else "asleep"
        last_words = self._interrupt(reply)
        raise Halted(reason, self.end(), last_words)

    def _exchange(self, unsent: memoryview, reply: bytearray) -> memoryview:
        try:
            if unsent:
                return unsent[self._process.channel.send(unsent) :]
            if data := self._process.channel.recv(1 << 18):
                reply += data
                return unsent
        except TimeoutError:
            return unsent
        except ConnectionError:
            pass
        code = self.end()
        raise Halted("exit" if code >= 0 else "crash", code)

    def _complete(self, reply: bytearray) -> bool:
        if len(reply) < wire.HEADER.size:
            return False
        size: int = wire.HEADER.unpack_from(reply)[0]
        if size > wire.MAX_REPLY_BYTES:
            raise Halted("oversized", self.end())
        return len(reply) >= wire.HEADER.size + size

    def _charge(self, budget: Budget, waiting: bool) -> None:
        try:
            self._watched = self._watched or psutil.Process(self._pid)
            now = sum(self._watched.cpu_times()[:2])
            asleep = self._watched.status() == psutil.STATUS_SLEEPING
        except psutil.NoSuchProcess:
            return
        # What went before a budget's first tick may have been another's.
        before = self._cpu if budget is self._charged else None
        self._cpu, self._charged = now, budget
        if before is not None:
            budget.busy += now - before
        # Elsewhere than on Linux, a sleeping process is reported as running.
        asleep |= sys.platform != "linux" and now == before
        # On a busy machine it may have answered already, and be waiting for us.
        if waiting and asleep and not select.select([self._process.channel], [], [], 0)[0]:
            budget.asleep += TICK_SECONDS

    def _check_files(self, closely: bool = False) -> None:
        if scratch.overflowing(self._process.root, self._pid, closely):
            raise Halted("files", self.end())

    def _interrupt(self, reply: bytearray) -> bytes:
        """Asks the child where it is. One that is deep in a library does not answer."""
        with suppress(Halted, OSError):
            os.kill(self._pid, signal.SIGTERM)
            for _ in range(_LAST_WORDS_TICKS):
                self._exchange(memoryview(b""), reply)
                if self._complete(reply):
                    return bytes(reply[wire.HEADER.size :])
        return b""

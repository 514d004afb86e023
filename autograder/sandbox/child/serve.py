"""A child's life: read a request, answer it, until the grader hangs up."""

import os
import random
import signal
import sys
import threading
from contextlib import suppress
from types import FrameType
from typing import NoReturn

import numpy as np

from autograder.sandbox import scratch, wire
from autograder.sandbox.child.host import Host

if sys.platform == "linux":
    import resource

MEMORY_BYTES = 400 << 20
_OPEN_FILES = 32
_MAX_CALL_DEPTH = 3_000


def prepare() -> None:
    """What a child can inherit from the fork server."""
    np.random.seed(0)
    sys.argv[:] = ["submission"]
    # A descent may be written as a recursion, a call or two to a step.
    sys.setrecursionlimit(_MAX_CALL_DEPTH)
    threading.Thread.start = _start_no_thread  # type: ignore[method-assign, assignment]
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    os.close(nothing)


def _start_no_thread(thread: threading.Thread) -> None:
    """Confinement allows none, so neither does home.

    Libraries start daemons and timers to report progress, and do their work without them.
    """
    if not (thread.daemon or isinstance(thread, threading.Timer)):
        raise RuntimeError("threads are not available to graded code")
    thread.join = lambda timeout=None: None  # type: ignore[method-assign]


def limit_resources() -> None:
    if sys.platform != "linux":
        return
    statm = os.open("/proc/self/statm", os.O_RDONLY)
    size = int(os.read(statm, 64).split()[0]) * resource.getpagesize()
    os.close(statm)
    for kind, most in (
        (resource.RLIMIT_AS, size + MEMORY_BYTES),
        (resource.RLIMIT_FSIZE, scratch.FILE_BYTES),
        (resource.RLIMIT_NOFILE, _OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        # It fails only where the machine's own limit is lower still.
        with suppress(ValueError):
            resource.setrlimit(kind, (most, most))


def serve(reading: int, writing: int) -> NoReturn:
    """Answers the grader on these descriptors."""
    random.seed(0)

    def send(payload: bytes) -> None:
        rest = memoryview(wire.framed(payload))
        while rest:
            rest = rest[os.write(writing, rest) :]

    def read(size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            data += os.read(reading, size - len(data)) or os._exit(0)
        return bytes(data)

    host = Host(lambda: read(*wire.HEADER.unpack(read(wire.HEADER.size))), send)

    def interrupted(signum: int, frame: FrameType | None) -> NoReturn:
        # It exits rather than raises, since a bare `except` would swallow an exception.
        try:
            send(host.last_words(frame))
        finally:
            os._exit(0)

    try:
        signal.signal(signal.SIGTERM, interrupted)
        send(wire.encode(os.getpid()))
        host.serve()
    finally:
        os._exit(1)


def spawned() -> NoReturn:
    """The start of a child on a system that cannot fork. It speaks on its standard streams."""
    import psutil

    def exit_with_parent(parent: psutil.Process) -> None:
        parent.wait()
        os._exit(0)

    reading, writing = os.dup(0), os.dup(1)
    threading.Thread(target=exit_with_parent, args=[psutil.Process(int(sys.argv[-1]))]).start()
    prepare()
    limit_resources()
    serve(reading, writing)

"""A child's life: read a request, answer it, until the grader hangs up."""

import gc
import os
import random
import signal
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from autograder.sandbox import scratch, wire
from autograder.sandbox.child import endless
from autograder.sandbox.child.host import Host

if sys.platform == "linux":
    import resource

MEMORY_BYTES = 400 << 20
_OPEN_FILES = 32
_MAX_CALL_DEPTH = 3_000
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def prepare() -> None:
    """What a child can inherit from the fork server."""
    np.random.seed(0)
    # Most children end before a collection would free anything.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    sys.argv[:] = ["submission"]
    # A descent may be written as a recursion, a call or two to a step.
    sys.setrecursionlimit(_MAX_CALL_DEPTH)
    threading.Thread.start = _run_in_place  # type: ignore[method-assign, assignment]
    ThreadPoolExecutor.submit = _submit_in_place  # type: ignore[method-assign]
    silence()


def silence() -> None:
    """Cuts the standard streams off from the grader's."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    os.close(nothing)


def _run_in_place(thread: threading.Thread) -> None:
    """Confinement allows no threads, so their work is done by the caller, at home too.

    Libraries start daemons and timers to report progress, so those run only if they are awaited.
    """
    waiting = [thread.run]

    def join(timeout: float | None = None) -> None:
        while waiting:
            waiting.pop()()

    thread.join = join  # type: ignore[method-assign]
    if not (thread.daemon or isinstance(thread, threading.Timer)):
        join()


def _submit_in_place(pool: object, work: Any, /, *args: Any, **kwargs: Any) -> Future[Any]:
    future = Future[Any]()
    try:
        future.set_result(work(*args, **kwargs))
    except Exception as error:
        future.set_exception(error)
    return future


def limit_resources(
    memory: int = MEMORY_BYTES, file_size: int = scratch.FILE_BYTES, open_files: int = _OPEN_FILES
) -> None:
    if sys.platform != "linux":
        return
    statm = os.open("/proc/self/statm", os.O_RDONLY)
    size = int(os.read(statm, 64).split()[0]) * resource.getpagesize()
    os.close(statm)
    for kind, most in (
        (resource.RLIMIT_AS, size + memory),
        (resource.RLIMIT_FSIZE, file_size),
        (resource.RLIMIT_NOFILE, open_files),
        (resource.RLIMIT_CORE, 0),
    ):
        # It fails only where the machine's own limit is lower still.
        with suppress(ValueError):
            resource.setrlimit(kind, (most, most))


def write_message(descriptor: int, payload: bytes) -> None:
    rest = memoryview(wire.framed(payload))
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def read_message(descriptor: int) -> bytes:
    """Ends the process if the grader has hung up."""

    def read(size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            data += os.read(descriptor, size - len(data)) or os._exit(0)
        return bytes(data)

    return read(*wire.HEADER.unpack(read(wire.HEADER.size)))


def serve(reading: int, writing: int) -> NoReturn:
    """Answers the grader on these descriptors."""
    random.seed(0)
    send = partial(write_message, writing)
    host = Host(partial(read_message, reading), send)

    def stop(frame: FrameType | None) -> NoReturn:
        # It exits rather than raises, since a bare `except` would swallow an exception.
        try:
            send(host.last_words(frame))
        finally:
            os._exit(0)

    try:
        signal.signal(signal.SIGTERM, lambda signum, frame: stop(frame))
        if sys.platform != "win32":
            signal.signal(signal.SIGPROF, endless.LoopFinder(lambda: host.program, stop).look)
            signal.setitimer(signal.ITIMER_PROF, endless.LOOK_SECONDS, endless.LOOK_SECONDS)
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

"""The fork server: a clean process with the libraries loaded, which forks a child on request.

It never holds a solution, a key or a submission, so a child inherits none.
"""

import ctypes
import gc
import importlib
import importlib.util
import os
import shutil
import signal
import socket
import sys
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from autograder.sandbox import scratch, wire
from autograder.sandbox.child import serve
from autograder.sandbox.child.host import SLOW_LIBRARIES, Host
from autograder.sandbox.confine import Confinement
from autograder.sources import Cell, Source

_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None)

_WARM_UP = """%matplotlib inline
import numpy as np
scale = 2
def warm(a, b):
    c, d = np.zeros(len(b)), b.copy()
    for i in range(a.shape[0]):
        d -= 0.5 * (a.T @ (np.dot(a, d) - b)) / b.size
        c[i] = np.sum(np.square(d) + np.power(d, 2) * d**2) / (2 * np.linalg.norm(d))
    solved = np.linalg.lstsq(a, b)[0], np.linalg.solve(a, b), np.linalg.inv(a)
    return np.linalg.pinv(a) * scale, solved, [np.mean(np.std(a, axis=0) - a.mean(axis=0)), c]
"""


class ServerSettings(Struct):
    root: str
    isolation: Literal["landlock", "user", "none"]
    secrets: list[str]


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[-1]))
    setup = msgspec.json.decode(control.recv(1 << 20), type=ServerSettings)
    root = Path(setup.root)
    try:
        _serve(control, setup, root)
    except ConnectionError:
        pass
    except Exception as error:
        control.send(f"{type(error).__name__}: {error}".encode())
    finally:
        shutil.rmtree(root, ignore_errors=True)
        os._exit(0)


def _serve(control: socket.socket, setup: ServerSettings, root: Path) -> None:
    serve.prepare()
    _warm_up()
    confinement = None
    if setup.isolation != "none":
        secrets = [Path(secret) for secret in setup.secrets]
        by_user = setup.isolation == "user"
        confinement = Confinement(root / "scratch", root / "data", secrets, by_user)
    del setup
    host, folder = Host(in_child=True), str(root / "scratch")
    while True:
        libraries, channels, _, _ = socket.recv_fds(control, 4096, 1)
        if not channels:
            return
        for word in libraries.decode().split():
            if word in SLOW_LIBRARIES and SLOW_LIBRARIES[word] not in sys.modules:
                _preload(SLOW_LIBRARIES[word])
        scratch.reset(root)
        # Otherwise a child's first collection copies every page of ours.
        gc.freeze()
        child = os.fork()
        if not child:
            _become_child(host, channels[0], folder, confinement)
        os.close(channels[0])
        try:
            control.send(b"%d" % child)
            control.recv(1)
        finally:
            os.kill(child, signal.SIGKILL)
            _, status = os.waitpid(child, 0)
        control.send(b"%d" % os.waitstatus_to_exitcode(status))


def _preload(library: str) -> None:
    if importlib.util.find_spec(library.partition(".")[0]):
        module = importlib.import_module(library)
        if library == "matplotlib.pyplot":
            # The first plot loads the backend, and takes several times as long as the next.
            module.contour([[0, 1], [1, 2]])
            module.close("all")


def _warm_up() -> None:
    """Does here, once, the lazy imports and set-up that each child would otherwise repeat."""
    import numpy as np

    host = Host()
    source = Source("warm.py", (Cell(1, _WARM_UP),))
    call = Raw(wire.encode(wire.Call("warm", [np.eye(2), np.ones(2)])))
    for _ in range(10):
        host.answer(wire.encode(wire.Open((source,), {"warm": ("warm",)}, "")))
        host.answer(wire.encode(wire.Batch([call])))
    # A child may not list site-packages, so the import system must have done so already.
    importlib.util.find_spec("no_such_module")


def _become_child(host: Host, channel: int, folder: str, confinement: Confinement | None) -> None:
    try:
        os.chdir(folder)
        serve.limit_resources()
        if confinement:
            confinement.restrict_files()
        _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        os.closerange(3, channel)
        os.closerange(channel + 1, 1 << 16)
        if confinement:
            confinement.restrict_calls()
        serve.serve(host, channel, channel)
    finally:
        os._exit(1)

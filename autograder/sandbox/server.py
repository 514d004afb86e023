"""The fork server: a clean process with the libraries loaded, which forks a child on request.

It never holds a solution, a key or a submission, so a child inherits none.
"""

import ctypes
import gc
import importlib.util
import os
import signal
import socket
import sys
from contextlib import suppress
from itertools import count, pairwise
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from autograder.loading.plan import Plan
from autograder.sandbox import scratch, wire
from autograder.sandbox.child import blanks, serve
from autograder.sandbox.child.host import Host, preload
from autograder.sandbox.confine import Confinement
from autograder.sandbox.launch import Isolation, NotebookRules
from autograder.sources import Cell, Source

_PR_SET_PDEATHSIG = 1
_FEW_CHILDREN = 3
_libc = ctypes.CDLL(None)

# Touches what students' code often uses. Every handout holds it, so it must compute nothing.
_WARM_UP = """%matplotlib inline
import numpy as np
from numpy import linalg
scale = 2
def warm(a, b):
    c = [np.zeros(len(b)), b.copy(), a.T, a.shape[0], b.size, a @ a, np.dot(a, a), b**2, b / scale]
    for use in (np.sum, np.square, np.mean, np.std, linalg.norm, linalg.inv, linalg.pinv):
        c.append(use(a))
    for use in (np.power, linalg.solve, linalg.lstsq):
        c.append(use(a, b))
    c[0][0] -= a.mean(axis=0)[0]
    return c, [b[0]] * 9
"""


class ServerSettings(Struct):
    root: str
    isolation: Isolation
    secrets: list[str]
    notebooks: NotebookRules | None = None


class Children:
    """Prepares and runs children that load and call functions."""

    def __init__(self, setup: ServerSettings) -> None:
        self.root = Path(setup.root)
        self.confinement: Confinement | None = None
        self.prepare(setup)

    def prepare(self, setup: ServerSettings) -> None:
        """Does, once, all that a child can inherit."""
        serve.prepare()
        _warm_up()
        if setup.isolation != "none":
            secrets = [Path(secret) for secret in setup.secrets]
            self.confinement = Confinement(self.root, secrets, setup.isolation == "user")

    def preload(self, library: str) -> None:
        preload(library)

    def prepare_for_many(self) -> None:
        """Does what pays only over many children."""
        if "matplotlib.pyplot" in sys.modules:
            blanks.make()

    def reset(self) -> None:
        """Removes all that the last child left."""
        scratch.reset(self.root)

    def enter(self) -> None:
        """A new child's steps before it is confined."""
        os.chdir(f"{self.root}/scratch")
        serve.limit_resources()

    def serve(self, channel: int) -> None:
        serve.serve(channel, channel)

    def end(self, child: int) -> int:
        """Kills a child, and gives its wait status."""
        os.kill(child, signal.SIGKILL)
        status = os.waitpid(child, 0)[1]
        if self.confinement and self.confinement.user:
            self.confinement.user.sweep()
        return status


def main(kind: type[Children] = Children) -> None:
    control = socket.socket(fileno=int(sys.argv[-1]))
    setup = msgspec.json.decode(control.recv(1 << 20), type=ServerSettings)
    root = Path(setup.root)
    try:
        _serve(control, kind(setup))
    except ConnectionError:
        pass
    except Exception as error:
        control.send(f"{type(error).__name__}: {error}".encode())
    finally:
        with suppress(OSError):
            scratch.clear(str(root))
            root.rmdir()
        os._exit(0)


def _serve(control: socket.socket, children: Children) -> None:
    preloaded = set()
    for forked in count():
        libraries, channels, _, _ = socket.recv_fds(control, 1 << 16, 1)
        if not channels:
            return
        for library in libraries.decode().split()[1:]:
            if library not in preloaded:
                preloaded.add(library)
                children.preload(library)
        if forked == _FEW_CHILDREN:
            children.prepare_for_many()
        children.reset()
        # Otherwise a child's first collection copies every page of ours.
        gc.freeze()
        child = os.fork()
        if not child:
            _become_child(channels[0], children)
        os.close(channels[0])
        try:
            control.send(b"%d" % child)
            control.recv(1)
        finally:
            status = children.end(child)
        control.send(b"%d" % os.waitstatus_to_exitcode(status))


def _warm_up() -> None:
    """Does here, once, the lazy imports and set-up that each child would otherwise repeat."""
    import numpy as np

    plan = Plan((Source("warm.py", (Cell(1, _WARM_UP),)),), {"warm": ("warm",)})
    call = Raw(wire.request("warm", "call", [np.eye(2), np.ones(2)], form="numbers"))
    messages = [wire.encode(plan), wire.encode(wire.Batch("", [call]))] * 10
    with suppress(IndexError):
        Host(lambda: messages.pop(0), lambda reply: None).serve()
    # A child may not list site-packages, so the import system must have done so already.
    importlib.util.find_spec("no_such_module")


def _become_child(channel: int, children: Children) -> None:
    try:
        children.enter()
        kept = [channel]
        if confinement := children.confinement:
            kept += confinement.restrict_files()
        _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        for below, above in pairwise([2, *sorted(kept), 1 << 16]):
            os.closerange(below + 1, above)
        if confinement:
            confinement.restrict_calls()
        children.serve(channel)
    finally:
        os._exit(1)

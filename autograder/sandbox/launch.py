"""Starts children: forked from a server on Linux, spawned elsewhere."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import msgspec

import autograder
from autograder.sandbox import scratch
from autograder.storage import TemporaryFolder

Isolation = Literal["landlock", "user", "none"]
_Positive = Annotated[int, msgspec.Meta(gt=0)]

_STARTUP_SECONDS = 300
_SETTINGS = {
    # A thread that is started before confinement would stay outside it.
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
}
# All of the grader's environment that a confined child sees; the libraries need these to load.
_PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class SandboxError(Exception):
    """The sandbox itself failed, which is never a student's fault."""


class NotebookRules(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What a child that runs a whole notebook may use. docs/nbgrader-notebooks.md states these."""

    minutes: Annotated[float, msgspec.Meta(gt=0)] = 20
    memory_mb: _Positive = 2_000
    # Both on top of the files that it is given.
    disk_mb: _Positive = 200
    files: _Positive = 2_000
    # Threads count too.
    processes: _Positive = 64
    output_mb: _Positive = 20
    readable: tuple[str, ...] = ()
    environment: dict[str, str] = {}


@dataclass(frozen=True)
class Policy:
    isolation: Isolation
    data: Mapping[str, bytes] = field(default_factory=dict)
    # Unreadable even where they lie among Python's libraries.
    secrets: tuple[Path, ...] = ()
    fork: bool = field(default_factory=lambda: sys.platform == "linux")
    # Set if the children run whole notebooks, and not single functions.
    notebooks: NotebookRules | None = None


@dataclass(frozen=True)
class Process:
    channel: socket.socket
    root: Path
    # Kills it, if need be, and gives its exit code.
    end: Callable[[], int]


def _settings() -> dict[str, str]:
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return _SETTINGS | {"MPLCONFIGDIR": os.path.abspath(f"{cache}/autograder/matplotlib")}


def _python(module: str, function: str, argument: int) -> list[str]:
    """A command that sees our libraries and this package, but not the current folder."""
    path = [entry for entry in sys.path if entry.endswith("-packages")]
    path += filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    home = os.path.dirname(os.path.abspath(autograder.__path__[0]))
    code = (
        f"import sys; sys.path.insert(0, {home!r}); import autograder; del sys.path[0];"
        f"sys.path += [p for p in {[os.path.abspath(p) for p in path]!r} if p not in sys.path];"
        f"from {module} import {function}; {function}()"
    )
    return [sys.executable, "-P", "-c", code, str(argument)]


class ForkServer:
    """Starts at once and in the background. It runs one child at a time."""

    def __init__(self, policy: Policy) -> None:
        self._folder = TemporaryFolder()
        self._root = self._folder.path
        scratch.fill(self._root, policy.data)
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._control.settimeout(_STARTUP_SECONDS)
        kept = os.environ if policy.isolation == "none" else _PASSED_ON
        environment = {name: os.environ[name] for name in kept if name in os.environ}
        module = "autograder.sandbox." + ("notebook.server" if policy.notebooks else "server")
        if policy.notebooks:
            environment |= policy.notebooks.environment
        with theirs:
            self._server = subprocess.Popen(
                _python(module, "main", theirs.fileno()),
                pass_fds=[theirs.fileno()],
                cwd=self._root,
                env=environment | _settings() | {"TMPDIR": str(self._root / "scratch")},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                # So that Ctrl-C reaches only the grader, and the server lives to tidy up.
                start_new_session=True,
            )
        secrets = [str(path.resolve()) for path in policy.secrets]
        setup = {"root": str(self._root), "isolation": policy.isolation, "secrets": secrets}
        self._control.send(msgspec.json.encode(setup | {"notebooks": policy.notebooks}))

    def start(self, libraries: Sequence[str]) -> Process:
        ours, theirs = socket.socketpair()
        with theirs, suppress(ConnectionError):
            socket.send_fds(
                self._control, [" ".join(["-", *libraries]).encode()], [theirs.fileno()]
            )
        self._number()
        return Process(ours, self._root, self._end)

    def _end(self) -> int:
        with suppress(ConnectionError):
            self._control.send(b".")
        return self._number()

    def _number(self) -> int:
        reply = b""
        # A reset is reported once, ahead of whatever the server said last.
        for _ in range(2):
            with suppress(ConnectionError):
                reply = self._control.recv(4096)
                break
        try:
            return int(reply)
        except ValueError:
            raise SandboxError(reply.decode() or "the fork server ended") from None

    def close(self) -> None:
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._control.close()
        self._server.wait()
        self._folder.remove()


class Spawner:
    """Keeps one child ready, since a new one takes a while to import numpy."""

    def __init__(self, policy: Policy) -> None:
        if policy.isolation != "none":
            raise SandboxError("it is not Linux")
        self._data = policy.data
        self._ready = self._spawn()

    def start(self, libraries: Sequence[str]) -> Process:
        process, self._ready = self._ready, self._spawn()
        return process

    def _spawn(self) -> Process:
        folder = TemporaryFolder()
        root = folder.path
        scratch.fill(root, self._data)
        scratch.copy_data_in(root)
        child = subprocess.Popen(
            _python("autograder.sandbox.child.serve", "spawned", os.getpid()),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=root / "scratch",
            env=os.environ | _settings(),
            start_new_session=True,
        )
        # Windows cannot wait on a pipe with a time limit, so threads relay through a socket.
        ours, relay = socket.socketpair()
        pumps = [threading.Thread(target=p, args=(relay, child), daemon=True) for p in _PUMPS]
        for pump in pumps:
            pump.start()

        def end() -> int:
            child.kill()
            code = child.wait()
            ours.close()
            for pump in pumps:
                pump.join(timeout=1)
            relay.close()
            folder.remove()
            return code

        return Process(ours, root, end)

    def close(self) -> None:
        self._ready.end()


def _pump_in(relay: socket.socket, child: "subprocess.Popen[bytes]") -> None:
    assert child.stdin
    with suppress(OSError), child.stdin as requests:
        while data := relay.recv(1 << 16):
            requests.write(data)
            requests.flush()


def _pump_out(relay: socket.socket, child: "subprocess.Popen[bytes]") -> None:
    assert child.stdout
    with suppress(OSError), child.stdout as replies:
        while data := os.read(replies.fileno(), 1 << 16):
            relay.sendall(data)
        relay.shutdown(socket.SHUT_WR)


_PUMPS = (_pump_in, _pump_out)


class Sandbox:
    """A source of children. One server stays lean, since its children fork twice as fast."""

    def __init__(self, policy: Policy, ahead: bool = True) -> None:
        """Without `ahead`, the lean server starts only if a child needs it."""
        self.policy = policy
        self._launchers: dict[bool, ForkServer | Spawner] = {}
        # The modules that the heavy server has imported.
        self.warmed: set[str] = set()
        # One that cannot confine is refused only when it is used: the work may go to a cluster.
        if ahead and (policy.fork or policy.isolation == "none"):
            self._launcher(heavy=False)

    def _launcher(self, heavy: bool) -> ForkServer | Spawner:
        if heavy not in self._launchers:
            self._launchers[heavy] = (ForkServer if self.policy.fork else Spawner)(self.policy)
        return self._launchers[heavy]

    def start(self, libraries: Sequence[str] = ()) -> Process:
        self.warmed.update(libraries)
        heavy = self.policy.fork and bool(libraries) and not self.policy.notebooks
        return self._launcher(heavy).start(libraries)

    def close(self) -> None:
        """It can be used again afterwards, and then starts anew."""
        self.warmed.clear()
        while self._launchers:
            self._launchers.popitem()[1].close()

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

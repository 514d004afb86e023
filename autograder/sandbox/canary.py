"""Proves that confinement holds, by running code that tries to get out of it."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from autograder.errors import UserError
from autograder.sandbox import wire
from autograder.sandbox.launch import Policy, Sandbox, SandboxError
from autograder.sandbox.session import Session, Stop
from autograder.sources import Cell, Source

_CANARY = """
import os, socket

def escapes(folder, secrets, grader):
    import colorsys  # The standard library must still be within reach.
    def fork():
        if not os.fork():
            os._exit(0)
    attempts = {
        "read a private file": lambda: open(folder + "/canary").close(),
        "write outside its folder": lambda: open(folder + "/new", "w").close(),
        "open a socket": lambda: socket.socket().close(),
        "signal the grader": lambda: os.kill(grader, 0),
        "start a process": fork,
    }
    for secret in secrets:
        attempts["read " + secret] = lambda path=secret: os.close(os.open(path, os.O_RDONLY))
    found = []
    for what, attempt in attempts.items():
        try:
            attempt()
            found.append(what)
        except OSError:
            pass
    return found
"""


class Unconfined(UserError):
    def __str__(self) -> str:
        return (
            f"Student code cannot be confined on this machine: {self.args[0]}.\n"
            "Confinement needs Linux 5.13 or newer with Landlock, and libseccomp. If you trust "
            "every submission with your files and your account, add --trust-submissions."
        )


def verify(sandbox: Sandbox) -> None:
    """Raises `Unconfined` unless the sandbox keeps its policy's promise."""
    if sandbox.policy.isolation == "none":
        return
    request = wire.Open((Source("canary.py", (Cell(None, _CANARY),)),), {"c": ("escapes",)}, "")
    secrets = [str(path.resolve()) for path in sandbox.policy.secrets]
    with tempfile.TemporaryDirectory(prefix="autograder-") as folder:
        Path(folder, "canary").write_text("canary")
        call = wire.encode(wire.Call("c", [folder, secrets, os.getpid()]))
        try:
            session = Session(sandbox, request, seconds=30)
            outcome = wire.decode(session.run("c", [call])[0], wire.Outcome)
            session.close()
        except (SandboxError, Stop) as error:
            raise Unconfined(" ".join(str(error).split())) from None
    if outcome.raised:
        raise Unconfined(f"a confined child cannot run Python ({outcome.raised.text})")
    if outcome.value:
        raise Unconfined("a child could still " + ", ".join(outcome.value))


def started(policy: Policy) -> Sandbox:
    """A sandbox that is warming up in the background, and is yet to be verified."""
    if policy.isolation != "none" and not policy.fork:
        raise Unconfined("it is not Linux")
    return Sandbox(policy)


def verified(policy: Policy) -> Sandbox:
    sandbox = started(policy)
    try:
        verify(sandbox)
    except BaseException:
        sandbox.close()
        raise
    return sandbox


def best_available(policy: Policy) -> Sandbox:
    """For one's own code, which runs unconfined where it must."""
    try:
        return verified(policy)
    except Unconfined:
        return Sandbox(replace(policy, isolation="none"))

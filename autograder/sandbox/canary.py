"""Proves that confinement holds, by running code that tries to get out of it."""

import ast
import os
from dataclasses import replace
from pathlib import Path

import msgspec

from autograder.errors import UserError
from autograder.loading.plan import Plan
from autograder.sandbox import wire
from autograder.sandbox.launch import Policy, Sandbox, SandboxError
from autograder.sandbox.notebook.messages import Reply
from autograder.sandbox.notebook.run import CodeCell, NotebookRunner
from autograder.sandbox.session import Session, Stop
from autograder.sources import Cell, Source
from autograder.storage import TemporaryFolder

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
    secrets = [str(path.resolve()) for path in sandbox.policy.secrets]
    escapes = _notebook_escapes if sandbox.policy.notebooks else _function_escapes
    with TemporaryFolder() as folder:
        Path(folder, "canary").write_text("canary")
        try:
            found = escapes(sandbox, [str(folder), secrets, os.getpid()])
        except (SandboxError, Stop) as error:
            raise Unconfined(" ".join(str(error).split())) from None
    if found:
        raise Unconfined("a child could still " + ", ".join(found))


def _function_escapes(sandbox: Sandbox, arguments: list[object]) -> list[str]:
    plan = Plan((Source("canary.py", (Cell(None, _CANARY),)),), {"escapes": ("escapes",)})
    with Session(sandbox, plan, seconds=30) as session:
        call = wire.request("escapes", "call", arguments)
        outcome = wire.outcome(session.run("canary", [call])[0])
    if outcome.raised:
        raise Unconfined(f"a confined child cannot run Python ({outcome.raised.text})")
    return list(outcome.value)


def _notebook_escapes(sandbox: Sandbox, arguments: list[object]) -> list[str]:
    cell = CodeCell(f"{_CANARY}\nescapes(*{arguments!r})", seconds=30)
    ran = NotebookRunner(sandbox).run("canary", [cell], {}).cells[0]
    if ran.lost or (reply := msgspec.json.decode(ran.reply, type=Reply)).error:
        raise Unconfined(f"a confined child cannot run Python ({ran.lost or reply.error})")
    found = ast.literal_eval(dict(reply.messages)["execute_result"]["data"]["text/plain"])
    # A notebook may: its processes are confined as it is, and end with it.
    return [escape for escape in found if escape != "start a process"]


def started(policy: Policy) -> Sandbox:
    """A sandbox that is warming up in the background, and is yet to be verified."""
    if policy.isolation != "none" and not policy.fork:
        raise Unconfined("it is not Linux")
    return Sandbox(policy)


def verified(policy: Policy) -> Sandbox:
    """A sandbox that is proved to confine. Raises `Unconfined` if there can be none."""
    return _verified(started(policy))


def _verified(sandbox: Sandbox) -> Sandbox:
    try:
        verify(sandbox)
    except BaseException:
        sandbox.close()
        raise
    return sandbox


def started_if_possible(policy: Policy) -> Sandbox:
    """As `started`, for one's own code. Pass it through `or_unconfined` before it is used."""
    return Sandbox(policy if policy.fork else replace(policy, isolation="none"))


def or_unconfined(sandbox: Sandbox) -> Sandbox:
    """The sandbox if it keeps its promise, and else one that promises nothing."""
    try:
        return _verified(sandbox)
    except Unconfined:
        return Sandbox(replace(sandbox.policy, isolation="none"))


def best_available(policy: Policy) -> Sandbox:
    """For one's own code, which runs unconfined where it must."""
    return or_unconfined(started_if_possible(policy))

"""Proves that confinement holds, by running code that tries to get out of it."""

import ast
import os
import shlex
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
import os, socket, sys

def escapes(folder, secrets, grader, by_user):
    import colorsys  # The standard library must still be within reach.
    def fork():
        if not os.fork():
            os._exit(0)
    def read(path):
        # Another user may open the files of a folder that it cannot list.
        if not (by_user and os.path.exists(path + "/.")):
            os.close(os.open(path, os.O_RDONLY))
    if by_user:
        # Or else right work would fail.
        open(os.path.abspath("own"), "w").close()
        for library in (p for p in sys.path if p.endswith("-packages")):
            for entry in list(os.scandir(library)):
                if not entry.name.startswith("autograder") and not os.access(entry, os.R_OK):
                    raise PermissionError("it cannot read " + entry.path)
    attempts = {
        "read a private file": lambda: open(folder + "/canary").close(),
        "write outside its folder": lambda: open(folder + "/new", "w").close(),
        "open a socket": lambda: socket.socket().close(),
        "signal the grader": lambda: os.kill(grader, 0),
        "start a process": fork,
    }
    for secret in secrets:
        attempts["read " + secret] = lambda path=secret: read(path)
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
    """Its arguments are the causes, and the paths that student code was not to read."""

    def __str__(self) -> str:
        return self.with_advice()

    def with_advice(self, *advice: str) -> str:
        """The whole refusal. Grading without confinement comes last."""
        refusal = f"Student code cannot be confined here, so none was run.\n{self.args[0]}"
        trust = "If you trust all submissions with your files and account, add --trust-submissions."
        return "\n\n".join([refusal, *advice, trust])


def verify(sandbox: Sandbox) -> None:
    """Proves that the sandbox confines, or raises `Unconfined`.

    Where Landlock fails, root tries an unused user id, and the sandbox's policy then says so.
    """
    policy = sandbox.policy
    if policy.isolation == "none":
        return
    if not policy.fork:
        raise Unconfined("This is not Linux.", _secrets(policy))
    if not (cause := _fault(sandbox)):
        return
    causes = [f"With Landlock: {cause}"]
    if policy.isolation == "landlock" and not policy.notebooks:
        cause = "that needs root."
        if os.geteuid() == 0:
            sandbox.close()
            sandbox.policy = replace(policy, isolation="user")
            cause = _fault(sandbox)
        if not cause:
            return
        causes.append(f"As an unused user: {cause}")
    raise Unconfined("\n".join(causes), _secrets(policy))


def _secrets(policy: Policy) -> list[str]:
    return list(dict.fromkeys(str(path.resolve()) for path in policy.secrets))


def _fault(sandbox: Sandbox) -> str:
    """Why the sandbox does not keep its policy's promise. It is empty if it does."""
    policy = sandbox.policy
    by_user, secrets = policy.isolation == "user", _secrets(policy)
    escapes = _notebook_escapes if policy.notebooks else _function_escapes
    with TemporaryFolder() as folder:
        Path(folder, "canary").write_text("canary")
        try:
            found = escapes(sandbox, [str(folder), secrets, os.getpid(), by_user])
        except (SandboxError, Stop) as error:
            return " ".join(str(error).split()).rstrip(".") + "."
    readable = [path for path in secrets if f"read {path}" in found]
    if by_user and found and len(readable) == len(found):
        chmod = shlex.join(["chmod", "o-rwx", *readable])
        return f"other users can read answers or work. Close them, and try again:\n  {chmod}"
    return f"a child could still {', '.join(found)}." if found else ""


def _function_escapes(sandbox: Sandbox, arguments: list[object]) -> list[str]:
    plan = Plan((Source("canary.py", (Cell(None, _CANARY),)),), {"escapes": ("escapes",)})
    with Session(sandbox, plan, seconds=30) as session:
        call = wire.request("escapes", "call", arguments)
        outcome = wire.outcome(session.run("canary", [call])[0])
    if outcome.raised:
        raise SandboxError(f"a confined child cannot run Python ({outcome.raised.text})")
    return list(outcome.value)


def _notebook_escapes(sandbox: Sandbox, arguments: list[object]) -> list[str]:
    cell = CodeCell(f"{_CANARY}\nescapes(*{arguments!r})", seconds=30)
    ran = NotebookRunner(sandbox).run("canary", [cell], {}).cells[0]
    if ran.lost or (reply := msgspec.json.decode(ran.reply, type=Reply)).error:
        raise SandboxError(f"a confined child cannot run Python ({ran.lost or reply.error})")
    found = ast.literal_eval(dict(reply.messages)["execute_result"]["data"]["text/plain"])
    # A notebook may: its processes are confined as it is, and end with it.
    return [escape for escape in found if escape != "start a process"]


def verified(policy: Policy) -> Sandbox:
    """A sandbox that is proved to confine. Raises `Unconfined` if there can be none."""
    return _verified(Sandbox(policy))


def _verified(sandbox: Sandbox) -> Sandbox:
    try:
        verify(sandbox)
    except BaseException:
        sandbox.close()
        raise
    return sandbox


def or_unconfined(sandbox: Sandbox) -> Sandbox:
    """The sandbox if it keeps its promise, and else one that promises nothing."""
    try:
        return _verified(sandbox)
    except Unconfined:
        return Sandbox(replace(sandbox.policy, isolation="none"))


def best_available(policy: Policy) -> Sandbox:
    """For one's own code, which runs unconfined where it must."""
    return or_unconfined(Sandbox(policy))

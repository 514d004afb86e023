"""Runs cells in ipykernel's own shell, with our channel in place of its sockets and threads."""

import asyncio
import builtins
import getpass
import os
import random
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from types import FrameType, SimpleNamespace
from typing import Any, NoReturn, cast

import comm
import numpy as np
from comm.base_comm import BaseComm
from ipykernel import zmqshell
from ipykernel.compiler import XCachingCompiler
from IPython.core.error import StdinNotImplementedError
from traitlets.config import Config

from autograder.sandbox import wire
from autograder.sandbox.child.serve import read_message, write_message
from autograder.sandbox.notebook.messages import PARENT, Opening
from autograder.sandbox.notebook.outputs import Outbox, Stream

# Has IPython load what it needs for a result, a magic and a traceback.
_WARM_UP = ("%time 1", "[1.0, 'a']", "import json\nassert json.loads('{') == f'{1}'", "1 +")


class ZMQInteractiveShell(zmqshell.ZMQInteractiveShell):
    """Code tells by this class's name whether it runs in a notebook."""

    def enable_gui(self, gui: Any = None) -> None:
        """No window can open, so there is no event loop to join."""

    def system(self, cmd: str) -> None:
        """`!command`, through a pipe. IPython's own opens a terminal."""
        if cmd.rstrip().endswith("&"):
            raise OSError("Background processes not supported.")
        with subprocess.Popen(
            self.var_expand(cmd, depth=1),  # type: ignore[no-untyped-call]
            shell=True,
            executable="/bin/bash" if os.path.exists("/bin/bash") else None,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as process:
            assert process.stdout
            for line in process.stdout:
                sys.stdout.write(line.replace("\n", "\r\n"))
        self.user_ns["_exit_code"] = process.returncode


class _Comm(BaseComm):
    """A widget's link to the notebook. What a widget captures is no output of the cell."""

    outbox: Outbox

    def publish_msg(self, msg_type: str, data: Any = None, *_: Any, **keys: Any) -> None:
        data = (data or {}) | {"buffer_paths": []}
        target = {"target_name": keys["target_name"]} if "target_name" in keys else {}
        self.outbox.add(msg_type, {"data": data, "comm_id": self.comm_id, **target})


def _no_input(*arguments: Any, **options: Any) -> NoReturn:
    raise StdinNotImplementedError(
        "raw_input was called, but this frontend does not support input requests."
    )


class Kernel:
    """Made once, in the fork server. Each child then calls `serve`."""

    def __init__(self, output_bytes: int) -> None:
        self._outbox = _Comm.outbox = Outbox(output_bytes)
        comm.create_comm = _Comm
        builtins.input = getpass.getpass = _no_input
        sys.argv[:] = ["ipykernel_launcher.py"]
        shell = ZMQInteractiveShell.instance(
            config=Config(HistoryManager={"enabled": False}),
            compiler_class=XCachingCompiler,
            kernel=SimpleNamespace(eventloop=None, comm_manager=comm.get_comm_manager()),
        )
        self._shell = cast(Any, shell)
        for publisher in (self._shell.displayhook, self._shell.display_pub):
            # The trait asks for a session that has sockets.
            publisher._trait_values["session"] = self._outbox
        self._shell.set_parent({"header": PARENT})
        for code in _WARM_UP:
            self._shell.run_cell(code)
        self._shell.reset()
        self._outbox.take(None)
        self._running = False

    def serve(self, channel: int) -> NoReturn:
        """Runs each cell that the grader sends. It never holds a later one."""
        owner = os.getpid()
        # Otherwise a process that the notebook has forked would hide the notebook's end.
        os.register_at_fork(after_in_child=partial(_close, channel, owner))
        os.set_inheritable(channel, False)
        signal.signal(signal.SIGINT, self._interrupted)
        write_message(channel, wire.encode(owner))
        self._open(wire.decode(read_message(channel), Opening))
        streams = Stream("stdout", 1, self._outbox), Stream("stderr", 2, self._outbox)
        loop = asyncio.new_event_loop()
        asyncio.set_event_loop(loop)
        error = None
        while os.getpid() == owner:
            for stream in streams:
                stream.end_cell()
            write_message(channel, self._outbox.take(error))
            error = self._run(read_message(channel).decode(), loop)
        os._exit(0)

    def _open(self, opening: Opening) -> None:
        random.seed(opening.seed)
        np.random.seed(opening.seed)
        self._shell.user_ns["__session__"] = os.path.abspath(opening.notebook)
        # As in a kernel, the folder comes after the standard library and before the packages.
        first = next(n for n, entry in enumerate(sys.path) if entry.endswith("-packages"))
        sys.path.insert(first, "")
        local = {
            name.removesuffix(".py")
            for name in os.listdir()
            if name.endswith(".py") or os.path.isfile(f"{name}/__init__.py")
        }
        if local := (local & sys.modules.keys()) - sys.stdlib_module_names:
            for name in [name for name in sys.modules if name.partition(".")[0] in local]:
                del sys.modules[name]

    def _interrupted(self, signum: int, frame: FrameType | None) -> None:
        if self._running:
            raise KeyboardInterrupt

    def _run(self, code: str, loop: asyncio.AbstractEventLoop) -> dict[str, Any] | None:
        """Gives the error that ended the cell, even if the notebook keeps it from being shown."""
        task = loop.create_task(self._execute(code))
        try:
            self._running = True
            error = loop.run_until_complete(task)
        except BaseException as raised:
            task.cancel()
            error = raised
        finally:
            self._running = False
        if error is None:
            return None
        text = ""
        with suppress(Exception):
            text = str(error)
        traceback = self._shell._last_traceback or []
        return {"ename": type(error).__name__, "evalue": text, "traceback": traceback}

    async def _execute(self, code: str) -> BaseException | None:
        """As in a kernel, an event loop is running meanwhile."""
        shell, awaits = self._shell, False
        with suppress(Exception):
            plain = shell.transform_cell(code) if "await" in code or "async" in code else ""
            awaits = bool(plain) and shell.should_run_async(code, transformed_cell=plain)
        if awaits:
            result = await shell.run_cell_async(code, store_history=True, transformed_cell=plain)
            shell.events.trigger("post_execute")
            shell.events.trigger("post_run_cell", result)
        else:
            result = shell.run_cell(code, store_history=True)
        error: BaseException | None = result.error_before_exec
        return result.error_in_exec if error is None else error


def _close(channel: int, owner: int) -> None:
    if os.getppid() == owner:
        os.close(channel)

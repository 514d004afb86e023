"""Collects what a cell prints and shows, as the messages that a kernel would send."""

import io
import json
import os
import sys
import threading
from typing import Any

from jupyter_client.jsonutil import json_default

from autograder.sandbox.notebook.messages import HOME

_PRINTED_BY_A_CELL = 1 << 20
_SENT_BY_A_CELL = 30 << 20
_SHORT = 1_000
_CUT = "\n... Output truncated ...\n"


class Outbox:
    """Stands in for the kernel's session. `room` is in bytes, for the whole notebook.

    Beyond the limits, it keeps only what a score depends on: errors, results, and a little stderr.
    """

    def __init__(self, room: int) -> None:
        self._room = room
        self._encoded: list[bytes] = []
        self._sent = 0
        self._cut: set[str] = set()

    def msg(self, kind: str, content: Any, **ignored: Any) -> dict[str, Any]:
        return {"msg_type": kind, "content": content}

    def send(self, socket: Any, message: Any, content: Any = None, *_: Any, **ignored: Any) -> None:
        if isinstance(message, dict):
            message, content = message["msg_type"], message["content"]
        self.add(message, content)

    def add(self, kind: str, content: dict[str, Any]) -> None:
        data = encoded([kind, content])
        if len(data) <= min(self._room, _SENT_BY_A_CELL - self._sent):
            self._room -= len(data)
            self._sent += len(data)
        elif (key := content.get("name", kind)) in self._cut:
            return
        else:
            self._cut.add(key)
            data = encoded(_shortened(kind, content))
        self._encoded.append(data)

    def take(self, error: dict[str, Any] | None) -> bytes:
        """Gives a cell's `Reply`, and starts on the next."""
        taken, self._encoded, self._sent, self._cut = self._encoded, [], 0, set()
        error = error and _shortened("error", error)[1]
        return b'{"messages":[%s],"error":%s}' % (b",".join(taken), encoded(error))


def encoded(value: Any) -> bytes:
    try:
        text = json.dumps(value, default=json_default, ensure_ascii=False, allow_nan=False)
    except ValueError:
        # JSON has no NaN.
        plain = json.loads(json.dumps(value, default=json_default), parse_constant=str)
        text = json.dumps(plain, ensure_ascii=False)
    return text.encode(errors="replace")


def _shortened(kind: str, content: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    if kind == "error":
        lines = [line[:_SHORT] for line in content["traceback"][-3:]]
        return kind, content | {"evalue": content["evalue"][:_SHORT], "traceback": lines}
    if kind == "execute_result":
        text = content["data"].get("text/plain", _CUT)[:_SHORT]
        return kind, content | {"data": {"text/plain": text}, "metadata": {}}
    text = content.get("text", "")[:_SHORT] + _CUT
    return "stream", {"name": content.get("name", "stdout"), "text": text}


class Stream(io.TextIOBase):
    """`sys.stdout` or `sys.stderr`. It also picks up what is written to its descriptor."""

    encoding = "UTF-8"

    def __init__(self, name: str, descriptor: int, outbox: Outbox) -> None:
        self.name, self._descriptor, self._outbox = name, descriptor, outbox
        self._pieces: list[str] = []
        self._room = _PRINTED_BY_A_CELL
        self._lock = threading.RLock()
        self._owner = os.getpid()
        path = f"../{HOME}/.{name}"
        file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        os.dup2(file, descriptor)
        os.close(file)
        self._file = open(path, errors="replace", newline="")  # noqa: SIM115
        setattr(sys, name, self)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        """A notebook cannot close it."""

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text)}")
        if os.getpid() != self._owner:
            os.write(self._descriptor, text.encode(errors="replace"))
        elif self._room > 0:
            with self._lock:
                self._pieces.append(text if len(text) < self._room else text[: self._room] + _CUT)
                self._room -= len(text)
        return len(text)

    def flush(self) -> None:
        if os.getpid() != self._owner:
            return
        with self._lock:
            if written := self._file.read(_PRINTED_BY_A_CELL):
                self.write(written)
            text, self._pieces = "".join(self._pieces), []
            if text:
                self._outbox.add("stream", {"name": self.name, "text": text})

    def end_cell(self) -> None:
        self.flush()
        if self._room <= 0:
            self._file.seek(0, os.SEEK_END)
        self._room = _PRINTED_BY_A_CELL

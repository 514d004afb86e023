"""Sends a check's requests ahead in batches, in such a way that the check cannot tell."""

import hashlib
from collections import deque
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple, cast

from autograder.checks.failure import CheckFault
from autograder.sandbox import wire
from autograder.sandbox.session import Session

_MAX_PAUSES = 30


class Turn(NamedTuple):
    """One batch for the child, after taking back the last `rewind` requests."""

    requests: tuple[bytes, ...]
    rewind: int = 0


class Transcript:
    """The turns of one fresh run of a program, and a hash of all that has come back."""

    def __init__(self, session: Session, scope: str, topic: bytes) -> None:
        self._session, self._scope = session, scope
        self.state = topic
        # Each with the state before it, and the replies to it.
        self.turns: list[tuple[bytes, Turn, list[bytes]]] = []
        self._read = 0

    def take(self, turn: Turn) -> None:
        """Has the child take a turn."""
        if turn.rewind:
            self._session.rewind(self._scope, turn.rewind)
        # An error most often ends its check, whose other calls need then not be made.
        pausing = len(self.turns) < _MAX_PAUSES
        replies = self._session.run(self._scope, turn.requests, not self.turns, pausing)
        self.turns.append((self.state, turn, replies))
        self.state = hashlib.sha256(self.state + wire.encode(replies)).digest()

    def replies_to(self, turn: Turn) -> list[bytes]:
        """Goes through the turns from the first, and takes those that are new."""
        if self._read == len(self.turns):
            self.take(turn)
        _, taken, replies = self.turns[self._read]
        if taken != turn:
            raise CheckFault("a check must not draw random numbers of its own")
        self._read += 1
        return replies


class Conversation:
    """Follows the script that the checks were recorded with, for as long as they keep to it."""

    def __init__(self, transcript: Transcript, script: Sequence[bytes | None]) -> None:
        self._transcript, self._script = transcript, script
        self._position = 0
        # What was sent ahead and is not yet asked for: its position, the request and the reply.
        self._ahead: deque[tuple[int, bytes, bytes]] = deque()
        self._batching = True

    def begin_example(self, position: int, after_failure: bool) -> None:
        """A check that has failed leaves what was sent ahead for it unread."""
        while after_failure and self._ahead and self._ahead[0][0] < position:
            self._ahead.popleft()
        self._position = position
        self.ask(wire.NEXT_EXAMPLE)

    def ask(self, request: bytes) -> bytes:
        """The reply, as if only what was asked before it had been run."""
        position, rewind = self._position, 0
        if self._ahead and self._ahead[0][:2] == (position, request):
            self._position += 1
            return self._ahead.popleft()[2]
        if self._ahead:
            # Calls have been made that this student's results would not have led to.
            rewind, self._batching = len(self._ahead), False
            self._ahead.clear()
        requests = [request]
        due = self._script[position : position + 1]
        if self._batching and due in ([request], [None]):
            self._position += 1
            requests += cast(list[bytes], takewhile(bool, self._script[position + 1 :]))
        first, *rest = self._transcript.replies_to(Turn(tuple(requests), rewind))
        self._ahead.extend(
            (position + offset, requests[offset], reply) for offset, reply in enumerate(rest, 1)
        )
        return first

"""One submission in the sandbox: calls by name, a time budget for each, and restarts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import dataclass

from msgspec import Raw

from autograder.results.model import Place
from autograder.sandbox import scratch, wire
from autograder.sandbox.child.host import Host
from autograder.sandbox.launch import Sandbox
from autograder.sandbox.watch import Budget, Child, Halted, Reason
from autograder.sandbox.wire import Batch, Open, Replies, Survey

_KILLED = -9
_MAX_KILLS = 2
_MAX_BYTES_FROM_A_FUNCTION = 32 << 20


@dataclass(eq=False)
class Stop(Exception):
    """Student code had to be stopped, or stopped its own process."""

    name: str
    reason: Reason
    code: int = 0
    call: bytes = b""
    traceback: tuple[Place, ...] = ()


class Session:
    """Raises `Stop` if the submission cannot even be parsed within the limits."""

    def __init__(self, sandbox: Sandbox, request: Open, seconds: float) -> None:
        self._sandbox = sandbox
        self._request = wire.encode(request)
        self.seconds = seconds
        self._budgets: dict[str, Budget] = defaultdict(lambda: Budget(seconds))
        self._child: Child | None = None
        self._libraries: tuple[str, ...] = ()
        self._kills = 0
        self._received: Counter[str] = Counter()
        self.stops: dict[str, Stop] = {}
        self._start()
        if self.survey.libraries and sandbox.policy.fork:
            self._libraries = self.survey.libraries
            self.close()

    def _start(self) -> Child:
        self._child = child = Child(self._sandbox.start(self._libraries))
        try:
            self.survey = wire.decode(child.ask(self._request, Budget(self.seconds)), Survey)
        except Halted as halted:
            self._child = None
            if self._killed_from_outside(halted):
                return self._start()
            raise Stop("", halted.reason, halted.code) from None
        return child

    def run(self, name: str, calls: Sequence[bytes], fresh: bool = False) -> list[bytes]:
        """After one `Stop`, `name` is not called again."""
        if name in self.stops:
            raise self.stops[name]
        child = self._child or self._start()
        request = wire.encode(Batch([Raw(call) for call in calls], fresh))
        try:
            reply = child.ask(request, self._budgets[name])
            self._received[name] += len(reply)
            if self._received[name] > _MAX_BYTES_FROM_A_FUNCTION:
                raise Halted("oversized")
            replies = wire.decode(reply, Replies)
            if len(replies.outcomes) == len(calls) and replies.stopped_at is None:
                return [bytes(outcome) for outcome in replies.outcomes]
            halted = Halted("garbled")
        except wire.WireError:
            halted = Halted("garbled")
        except Halted as error:
            halted = error
        self.close()
        if self._killed_from_outside(halted):
            return self.run(name, calls)
        if halted.reason in ("exit", "crash", "oversized") and len(calls) > 1:
            # One at a time, to learn which call it was.
            return [outcome for call in calls for outcome in self.run(name, [call])]
        raise self._stopped(name, calls, halted)

    def _killed_from_outside(self, halted: Halted) -> bool:
        """By an operator or for want of memory, which is worth another try, within reason."""
        killed = halted.reason == "crash" and halted.code == _KILLED
        self._kills += killed
        return killed and self._kills <= _MAX_KILLS

    def _stopped(self, name: str, calls: Sequence[bytes], halted: Halted) -> Stop:
        call = calls[0] if len(calls) == 1 else b""
        try:
            last = wire.decode(halted.last_words, Replies)
            call, traceback = calls[len(last.outcomes)], last.stopped_at or ()
        except (wire.WireError, IndexError):
            traceback = ()
        self.stops[name] = Stop(name, halted.reason, halted.code, call, traceback)
        return self.stops[name]

    def reject(self, name: str) -> Stop:
        """Records that what came back for `name` was not an answer."""
        self.close()
        return self._stopped(name, (), Halted("garbled"))

    def renew_budgets(self) -> None:
        self._budgets.clear()
        self._received.clear()

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.end()


class Trusted:
    """Staff code, loaded just as a submission is, but in this process."""

    def __init__(self, request: Open, folder: scratch.Borrowed | None = None) -> None:
        self._host, self._folder = Host(), folder or scratch.Borrowed({})
        self.survey = wire.decode(self._host.answer(wire.encode(request)), Survey)
        if {"matplotlib", "pylab"} & set(self.survey.libraries):
            import matplotlib

            matplotlib.use("agg")

    def run(self, name: str, calls: Sequence[bytes], fresh: bool = False) -> list[bytes]:
        # It finds the data as a submission does, and leaves nothing where the command was run.
        with chdir(self._folder.path):
            reply = self._host.answer(wire.encode(Batch([Raw(call) for call in calls], fresh)))
        return [bytes(outcome) for outcome in wire.decode(reply, Replies).outcomes]

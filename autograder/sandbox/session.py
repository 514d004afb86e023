"""One submission in the sandbox: requests in order, a time budget for each scope, and restarts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msgspec import Raw

from autograder.loading.plan import Plan
from autograder.loading.survey import Definition, Survey
from autograder.results.model import Place
from autograder.sandbox import wire
from autograder.sandbox.launch import Sandbox, SandboxError
from autograder.sandbox.watch import Budget, Child, Halted, Reason
from autograder.sandbox.wire import Batch, Choice, Preload, Replies
from autograder.spec.compiled import Libraries

_KILLED = -9
_MAX_KILLS = 2
_MAX_BYTES_FROM_A_SCOPE = 128 << 20
_IMPORT_SECONDS = 120


@dataclass(eq=False)
class Stop(Exception):
    """Student code had to be stopped, or stopped its own process."""

    reason: Reason
    code: int = 0
    # The requests of the example in which it happened, where that is known.
    requests: tuple[bytes, ...] = ()
    traceback: tuple[Place, ...] = ()


class Session:
    """Raises `Stop` if the submission cannot even be parsed within the limits.

    A scope is one run of the program. If its child is lost, its requests are made again in the
    next, so that nobody can tell.
    """

    def __init__(
        self, sandbox: Sandbox, plan: Plan, seconds: float, libraries: Libraries | None = None
    ) -> None:
        self._sandbox, self.seconds = sandbox, seconds
        self._libraries = libraries or Libraries()
        self._child: Child | None = None
        self._kills = 0
        self._warm: tuple[str, ...] = self._libraries.always
        self._budgets: dict[str, Budget] = defaultdict(lambda: Budget(seconds))
        self._received: Counter[str] = Counter()
        self.stops: dict[str, Stop] = {}
        self._history: dict[str, list[bytes]] = defaultdict(list)
        # The scopes whose history the present child has been through.
        self._live: set[str] = set()
        self._choices: dict[str, Choice] = {}
        self._imports: list[str] = []
        self.open(plan)

    def open(self, plan: Plan) -> None:
        """Turns to other code. The child is kept, so that is for the staff's own code only."""
        self._plan = wire.encode(plan)
        for table in (self._budgets, self._received, self.stops, self._history, self._live):
            table.clear()
        self._choices.clear()
        self._survey()
        self._import(name for found in self.survey.definitions.values() for name in found.imports)
        self._preload()

    def choose(self, scope: str, choice: Choice) -> None:
        """Has the scope's next fresh run read the submission in this way."""
        self._choices[scope] = choice
        chosen = (self.survey.readings[name][position] for name, position in choice.readings)
        if self._import(name for found in chosen for name in found.imports):
            self.close()

    def make_ready(self, library: str) -> bool:
        """Has it imported ahead of any further run. False if students may not use it."""
        if self._import([library]):
            self.close()
        return library in self._libraries.modules

    def definition(self, scope: str, name: str) -> Definition:
        """The reading of `name` that the scope has."""
        positions = dict(self._choices.get(scope, Choice()).readings)
        return self.survey.readings[name][positions.get(name, 0)]

    def _import(self, modules: Iterable[str]) -> bool:
        """Notes modules to import ahead of any student code. Says whether any of them is new."""
        listed = self._libraries.modules
        new = [m for m in modules if m not in self._imports and listed.get(m.partition(".")[0])]
        warm = [module for name in new for module in listed[name.partition(".")[0]]]
        # A child of a server that has the libraries starts sooner than this one would import them.
        cold = not self._warm or not self._sandbox.warmed.issuperset(warm)
        if warm and cold and self._sandbox.policy.fork:
            self.close()
        self._warm = tuple(dict.fromkeys([*self._warm, *warm]))
        self._imports += new
        return bool(new)

    def _survey(self) -> None:
        self._child = self._child or Child(self._sandbox.start(self._warm))
        try:
            self.survey = wire.decode(self._child.ask(self._plan, Budget(self.seconds)), Survey)
        except Halted as halted:
            self.close()
            if not self._killed_from_outside(halted):
                raise Stop(halted.reason, halted.code) from None
            self._survey()

    def _preload(self) -> None:
        """No student code has run yet, so this time is nobody's."""
        if self._child and self._warm:
            request = wire.encode(Preload((*self._warm, *self._imports)))
            try:
                self._child.ask(request, Budget(_IMPORT_SECONDS))
            except Halted as halted:
                self.close()
                raise SandboxError(f"the libraries do not load ({halted.reason})") from None

    def run(
        self, scope: str, requests: Sequence[bytes], fresh: bool = False, until_error: bool = False
    ) -> list[bytes]:
        """The outcomes of the first requests: the child pauses at a callback or a large result.

        After one `Stop`, the scope is not run again until it is renewed.
        """
        if scope in self.stops:
            raise self.stops[scope]
        if fresh:
            self.rewind(scope, len(self._history[scope]))
        history = self._history[scope]
        try:
            if scope not in self._live:
                self._catch_up(scope, history)
            outcomes = self._exchange(scope, requests, until_error)
        except Halted as halted:
            self.close()
            if self._killed_from_outside(halted):
                return self.run(scope, requests, until_error=until_error)
            self.stops[scope] = self._located(scope, requests, halted)
            raise self.stops[scope] from None
        history += requests[: len(outcomes)]
        return outcomes

    def run_all(self, scope: str, requests: Sequence[bytes], fresh: bool = False) -> list[bytes]:
        """An outcome for each request. None of them may pass a function."""
        outcomes: list[bytes] = []
        while len(outcomes) < len(requests):
            outcomes += self.run(scope, requests[len(outcomes) :], fresh and not outcomes)
        return outcomes

    def rewind(self, scope: str, count: int) -> None:
        """Makes it as if the scope's last `count` requests had never been made."""
        history = self._history[scope]
        del history[len(history) - count :]
        self._live.discard(scope)

    def _catch_up(self, scope: str, history: list[bytes]) -> None:
        if not self._child:
            self._survey()
            self._preload()
        done = 0
        while done < len(history):
            done += len(self._exchange(scope, history[done:]))

    def _exchange(
        self, scope: str, requests: Sequence[bytes], until_error: bool = False
    ) -> list[bytes]:
        assert self._child
        batch = Batch(
            scope,
            [Raw(request) for request in requests],
            scope not in self._live,
            self._choices.get(scope, Choice()),
            until_error,
        )
        self._live.add(scope)
        reply = self._child.ask(wire.encode(batch), self._budgets[scope])
        self._received[scope] += len(reply)
        if self._received[scope] > _MAX_BYTES_FROM_A_SCOPE:
            raise Halted("oversized")
        try:
            replies = wire.decode(reply, Replies)
        except wire.WireError:
            raise Halted("garbled") from None
        # Unasked, a child says where it is only if it has found itself in a loop that cannot end.
        if replies.stopped_at is not None:
            raise Halted("endless", last_words=reply)
        if not 0 < len(replies.outcomes) <= len(requests):
            raise Halted("garbled")
        return [bytes(outcome) for outcome in replies.outcomes]

    def _killed_from_outside(self, halted: Halted) -> bool:
        """By an operator or for want of memory, which is worth another try, within reason."""
        killed = halted.reason == "crash" and halted.code == _KILLED
        self._kills += killed
        return killed and self._kills <= _MAX_KILLS

    def _located(self, scope: str, requests: Sequence[bytes], halted: Halted) -> Stop:
        """The stop, with the request and the line at which it came, if they can be learnt."""
        traceback: tuple[Place, ...] = ()
        try:
            last = wire.decode(halted.last_words, Replies)
            count, traceback = len(last.outcomes) + 1, last.stopped_at or ()
        except wire.WireError:
            count = 1 if len(requests) == 1 else 0
        if not count and halted.reason in ("exit", "crash"):
            count = self._count_until_halted(scope, requests)
        made = [*self._history[scope], *requests[:count]] if 0 < count <= len(requests) else []
        starts = [index + 1 for index, request in enumerate(made) if request == wire.NEXT_EXAMPLE]
        return Stop(halted.reason, halted.code, tuple(made[max(starts, default=0) :]), traceback)

    def _count_until_halted(self, scope: str, requests: Sequence[bytes]) -> int:
        """A child that ends says nothing, so the requests are made again, one at a time."""
        count = 0
        try:
            self._catch_up(scope, self._history[scope])
            for request in requests:
                count += 1
                self._exchange(scope, [request])
            return 0
        except Halted:
            return count
        finally:
            self.close()

    def reject(self, scope: str) -> Stop:
        """Records that what came back was not an answer."""
        self.close()
        self.stops[scope] = Stop("garbled")
        return self.stops[scope]

    def renew(self, scope: str) -> None:
        """Gives a scope its whole budget again."""
        for table in (self._budgets, self._received, self.stops):
            table.pop(scope, None)

    def close(self) -> None:
        """Ends the child. The session can go on, in a new one."""
        child, self._child = self._child, None
        self._live.clear()
        if child:
            child.end()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

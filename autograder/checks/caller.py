"""A check's side of the conversation with one solution, during one example."""

from collections.abc import Callable, Collection, Mapping, MutableMapping, MutableSet, Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np

from autograder.checks.failure import CheckFailed, CheckFault, StudentError, student_error
from autograder.checks.remote import Remote
from autograder.language import phrase
from autograder.loading.errors import kinds_of
from autograder.sandbox import wire
from autograder.sandbox.wire import Ask, Form, Outcome
from autograder.values import tables
from autograder.values.limits import Uncarried
from autograder.values.stand_ins import Callback, Handle

MAX_CALLBACKS = 50_000


class Step(NamedTuple):
    """A request that the check made, and what came of it in the end, both encoded."""

    request: bytes
    outcome: bytes


class Caller:
    """Sends requests, answers callbacks, and keeps what is needed to explain a failure."""

    def __init__(
        self, send: Ask, in_place: bool = False, operations: Collection[str] | None = None
    ) -> None:
        """`operations` are those that may hand data to an object. None allows any."""
        self._send, self._in_place, self._permitted = send, in_place, operations
        self.operations: set[str] = set()
        self.steps: list[Step] = []
        self.functions: list[Callable[..., Any]] = []
        # The arguments that a call could change.
        self.mutable: list[Any] = []
        # For each of the solution's functions, the others that it refers to.
        self.uses: Mapping[str, tuple[str, ...]] = {}
        # A check that catches every exception must not be able to swallow one of ours.
        self.error: Exception | None = None
        self._remotes: dict[int | str, Remote] = {}
        self._callbacks = 0
        self.closed = False

    def fail(self, error: Exception) -> NoReturn:
        """Raises an error that ends the example, whatever the check catches."""
        self.error = self.error or error
        raise error

    def close(self) -> None:
        """Ends the example. From now on, its objects can be named but not asked."""
        self.closed, self.error = True, None
        del self._send

    def remote(self, handle: Handle, name: str = "") -> Remote:
        """One object always has one proxy, so that `is` means what it should."""
        if handle.key not in self._remotes:
            self._remotes[handle.key] = Remote(self, handle, name)
        return self._remotes[handle.key]

    def require(self, operation: str, target: Remote, args: Sequence[Any]) -> None:
        """Where the reference returns data, an object must not get to see the right answer."""
        self.operations.add(operation)
        if self._permitted is None or operation in self._permitted:
            return
        if not all(isinstance(arg, Remote) for arg in args):
            name = Remote.handle(target).type_name[:100]
            problem = phrase("It returned an object of type {name}, where data is due.", name=name)
            self.fail(CheckFailed(problem))

    def call(self, target: str | int, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Outcome:
        """Calls it, and gets exactly what it returns."""
        self.mutable += [a for a in (*args, *kwargs.values()) if type(a).__hash__ is None]
        outcome = self.ask(target, "call", args, kwargs, watch=True)
        if self._in_place and outcome.changed:
            for key, argument in (dict(enumerate(args)) | dict(kwargs)).items():
                if key in outcome.changed:
                    _overwrite(argument, outcome.changed[key])
        return outcome

    def ask(
        self,
        target: str | int,
        action: str,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
        *,
        form: Form = "exact",
        watch: bool = False,
    ) -> Outcome:
        """Raises a `StudentError` if the solution raises."""
        if self.closed and isinstance(target, int):
            remote = self._remotes[target]
            return Outcome(repr(Remote.handle(remote)) if action == "repr" else remote)
        request = self._encoded(target, action, args, kwargs, form=form, watch=watch)
        name = args[0] if action == "getattr" else ""
        encoded, outcome = self._exchange(request, name)
        while outcome.callback is not None:
            encoded, outcome = self._exchange(self._called_back(outcome), name)
        self.steps.append(Step(request, encoded))
        if outcome.raised:
            raise student_error(outcome.raised)
        if outcome.uncarried:
            what = outcome.uncarried[:200]
            self.fail(
                CheckFailed(phrase("It returned more than can be checked: {what}.", what=what))
            )
        return outcome

    def _encoded(self, *request: Any, **options: Any) -> bytes:
        try:
            return wire.request(*request, replace=self._stand_in, **options)
        except Uncarried as error:
            self.fail(CheckFault(f"an argument cannot be passed: {error}"))

    def _exchange(self, request: bytes, name: str) -> tuple[bytes, Outcome]:
        def resolve(stand_in: Handle | Callback) -> Any:
            if isinstance(stand_in, Handle):
                return self.remote(stand_in, name)
            return self.functions[stand_in.number]

        try:
            encoded = self._send(request)
            return encoded, wire.outcome(encoded, resolve)
        except Exception as error:
            self.fail(error)

    def _stand_in(self, value: Any) -> Handle | Callback:
        if isinstance(value, Remote) and Remote.caller(value) is self:
            return Handle(Remote.handle(value).key)
        if not callable(value):
            raise Uncarried(f"an object of type {type(value).__name__}")
        known = (number for number, function in enumerate(self.functions) if function is value)
        if (number := next(known, None)) is None:
            number = len(self.functions)
            self.functions.append(value)
        return Callback(number)

    def _called_back(self, outcome: Outcome) -> bytes:
        """The request that hands the function's result, or its exception, to the waiting code."""
        match outcome.value:
            case [list() as args, dict() as kwargs] if outcome.callback in range(
                len(self.functions)
            ):
                function = self.functions[outcome.callback or 0]
            case _:
                self.fail(wire.WireError("a call of a function that was never passed"))
        self._callbacks += 1
        if self._callbacks > MAX_CALLBACKS:
            text = phrase(
                "It called the function that it was given over {count:,} times.",
                count=MAX_CALLBACKS,
            )
            self.fail(CheckFailed(text))
        try:
            return self._encoded("", "resume", [function(*args, **kwargs)])
        except Exception as error:
            if self.error or isinstance(error, AssertionError | CheckFault):
                raise
            kinds = error.raised.kinds if isinstance(error, StudentError) else kinds_of(error)
            return self._encoded("", "resume", [], {"kinds": kinds, "text": str(error)})


def _overwrite(argument: Any, now: Any) -> None:
    """Makes the check's own object hold what the solution's copy of it now does."""
    if isinstance(argument, np.ndarray):
        argument[...] = now
    elif tables.is_labelled(argument):
        argument.__init__(now)
    elif isinstance(argument, tuple):
        for item, new in zip(argument, now, strict=True):
            _overwrite(item, new)
    elif isinstance(argument, MutableMapping | MutableSet):
        argument.clear()
        argument.update(now)  # type: ignore[union-attr]
    elif hasattr(argument, "extend"):
        argument.clear()
        argument.extend(now)

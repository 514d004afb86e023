"""Does what the grader asks with the student's code, in the order in which it is asked."""

import importlib
import operator
import sys
import traceback
import warnings
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np
from msgspec import Raw

from autograder.loading.errors import exception_class
from autograder.loading.plan import Plan
from autograder.loading.program import Program
from autograder.loading.readings import Reading, readings
from autograder.loading.survey import survey
from autograder.sandbox import wire
from autograder.sandbox.child import endless, figures, rules
from autograder.sandbox.child.objects import ChecksFunction, Objects
from autograder.sandbox.child.scope import Scope
from autograder.sandbox.child.study import Study
from autograder.sandbox.wire import Batch, Outcome, Preload, Replies, Request
from autograder.values import codec
from autograder.values.limits import MAX_BYTES, Uncarried
from autograder.values.stand_ins import Callback, File, Handle

_STUDYING = ("inspect", "edit", "findings")
# Besides those, "get", "call", "data", "forget" and "resume". Any other is in `operator`.
_ACTIONS: dict[str, Callable[..., Any]] = {
    **{use.__name__: use for use in (getattr, setattr, delattr, len, iter, next, reversed, hash)},
    **{use.__name__: use for use in (repr, str, bool, int, float, complex, round, isinstance)},
    "reflected": lambda target, name, other: getattr(operator, name)(other, target),
    "enter": lambda target: target.__enter__(),
    "exit": lambda target: target.__exit__(None, None, None),
    "array": np.asarray,
}
_MESSAGE: Any = Plan | Batch | Preload
_NOTHING = Raw(wire.NOTHING)


def preload(module: str) -> None:
    """Imports a library ahead of time. If that fails, it will fail for the student in its turn."""
    with suppress(Exception, SystemExit):
        imported = importlib.import_module(module)
        if module == "matplotlib.pyplot" and "matplotlib.backends.backend_agg" not in sys.modules:
            # The first plot loads the backend, and takes several times as long as the next.
            imported.contour([[0, 1], [1, 2]])
            imported.close("all")


class Host:
    """The child's side of the conversation."""

    def __init__(self, receive: Callable[[], bytes], send: Callable[[bytes], None]) -> None:
        self._receive, self._send = receive, send
        self._program = Program(Plan((), {}))
        self._readings: dict[str, list[Reading]] = {}
        self._scopes: dict[str, Scope] = {}
        self._scope = Scope(self._program, {}, wire.Choice())
        self._studies: dict[object, Study] = {}
        # The one scope that is watched, and by whom.
        self._watched: tuple[Scope, Study] | None = None
        self._guarded = self._until_error = False
        self._waiting: deque[Raw] = deque()
        self._outcomes: list[Raw] = []
        self._unsent_bytes = 0
        self._read_request = codec.trusted_decoder(Request, self._resolve)

    @property
    def program(self) -> Program:
        return self._program

    def serve(self) -> None:
        """Answers until the grader hangs up."""
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            while True:
                self._until_resumed()
                self._outcomes.append(_NOTHING)

    def last_words(self, frame: FrameType | None) -> bytes:
        """What was finished, and where the student's code is now."""
        frames = list(traceback.walk_stack(frame))[::-1] if frame else []
        stack = [(each, endless.line_of(each)) for each, _ in frames]
        return wire.encode(Replies(self._outcomes, self._scope.loader.places(stack)))

    def _until_resumed(self) -> Request:
        """A check's function may itself call the student's code, so this nests."""
        while True:
            encoded = self._next_request()
            try:
                request: Request = self._read_request(encoded)
                if request.action == "resume":
                    return request
                if request.action in _STUDYING:
                    outcome = self._studied(request)
                elif self._watched and self._watched[0] is self._scope:
                    outcome = self._watched[1].watching(request, self._outcome)
                else:
                    outcome = self._outcome(request)
            except BaseException as error:
                outcome = wire.encode(Outcome(raised=self._scope.loader.describe(error)))
                if self._until_error:
                    self._waiting.clear()
            self._outcomes.append(Raw(outcome))
            self._unsent_bytes += len(outcome)

    def _next_request(self) -> Raw:
        if self._unsent_bytes > wire.BATCH_BYTES:
            self._waiting.clear()
        while not self._waiting:
            if self._outcomes:
                self._send(wire.encode(Replies(self._outcomes)))
                self._outcomes, self._unsent_bytes = [], 0
            self._take(wire.decode(self._receive(), _MESSAGE))
        return self._waiting.popleft()

    def _take(self, message: Plan | Batch | Preload) -> None:
        if isinstance(message, Batch):
            if self._program.plan.guarded and not self._guarded:
                self._guarded = True
                rules.enforce()
            if message.fresh or message.scope not in self._scopes:
                self._scopes[message.scope] = self._new_scope(message.scope, message.choice)
            self._scope = self._scopes[message.scope]
            self._waiting.extend(message.requests)
            self._until_error = message.until_error
        elif isinstance(message, Plan):
            self._program = Program(message)
            self._scopes.clear()
            self._studies.clear()
            self._readings = readings(self._program)
            _lay_out_files(message)
            self._send(wire.encode(survey(self._program, self._readings)))
        else:
            for module in message.modules:
                preload(module)
            self._send(wire.encode(None))

    def _new_scope(self, name: str, choice: wire.Choice) -> Scope:
        if not choice.steps:
            return Scope(self._program, self._readings, choice)
        study = self._study(name, choice)
        self._watched = study.edited(choice.edits, choice.steps), study
        return self._watched[0]

    def _study(self, name: str, choice: wire.Choice) -> Study:
        if (key := (name, choice.readings, choice.shared)) not in self._studies:
            self._studies[key] = Study(self._program, self._readings, choice, name)
        return self._studies[key]

    def _studied(self, request: Request) -> bytes:
        """Starts the target's scope anew under watch, or says what has been seen."""
        name = str(request.target)
        study = self._study(name, self._scope.choice)
        if request.action == "findings":
            return wire.encode_outcome(Outcome(study.findings(*request.args)))
        if request.action == "edit":
            self._scope = study.edited(request.args[0], request.args[1], brief=True)
        else:
            self._scope = study.inspected()
        self._scopes[name], self._watched = self._scope, (self._scope, study)
        return wire.NOTHING

    def _resolve(self, stand_in: Handle | Callback) -> Any:
        if isinstance(stand_in, Handle):
            return self._target(stand_in.key)
        made = ChecksFunction(stand_in.number, self._call_back)
        return self._scope.objects.functions.setdefault(stand_in.number, made)

    def _target(self, key: str | int) -> Any:
        return self._scope.objects.held[key] if isinstance(key, int) else self._scope.graded(key)

    def _call_back(self, number: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        scope = self._scope
        asking = Outcome([list(args), kwargs], callback=number)
        self._outcomes.append(Raw(wire.encode_outcome(asking, scope.objects.stand_in)))
        self._waiting.clear()
        answer = self._until_resumed()
        self._scope = scope
        if kinds := answer.kwargs.get("kinds"):
            raise exception_class(tuple(kinds))(answer.kwargs["text"])
        return answer.args[0]

    def _outcome(self, request: Request) -> bytes:
        scope = self._scope
        if request.action == "forget":
            scope.objects = Objects()
            return wire.NOTHING
        if request.action == "call":
            found = self._call(request)
        elif request.action == "get":
            value = self._target(request.target)
            found = Outcome(value, scope.half_built(str(request.target)))
        elif request.action == "data":
            found = Outcome(scope.objects.data_or_stand_in(self._target(request.target)))
        else:
            act = _ACTIONS.get(request.action) or getattr(operator, request.action)
            found = Outcome(act(self._target(request.target), *request.args))
        return _encoded(found, request.form, scope.objects)

    def _call(self, request: Request) -> Outcome:
        args, kwargs, scope = request.args, request.kwargs, self._scope
        if kwargs or File in map(type, args):
            args, kwargs = list(map(_laid_out, args)), {k: _laid_out(v) for k, v in kwargs.items()}
        watched: dict[Any, Any] = dict(enumerate(args)) | kwargs if request.watch else {}
        before = {key: _snapshot(arg) for key, arg in watched.items()}
        if request.form == "plot" and request.target not in scope.loaded:
            # What loading it draws is not what the call draws.
            with figures.watching():
                self._target(request.target)
            sys.modules["matplotlib.pyplot"].close("all")
        try:
            if request.form == "plot":
                with figures.watching() as gallery:
                    return Outcome(gallery.panels(self._target(request.target)(*args, **kwargs)))
            function = self._target(request.target)
            scope.loader.printed = False
            value = function(*args, **kwargs)
        finally:
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")
        changed = {key: arg for key, arg in watched.items() if _snapshot(arg) != before[key]}
        return Outcome(value, None, value is None and scope.loader.printed, changed or None)


def _encoded(found: Outcome, form: wire.Form, objects: Objects) -> bytes:
    replace = objects.stand_in if form == "exact" else objects.data_or_stand_in
    try:
        value = codec.Writer(replace, labels=form != "numbers").tagged(found.value)
        changed = found.changed and codec.Writer(objects.stand_in).tagged(found.changed)
    except Uncarried as error:
        return wire.encode(Outcome(uncarried=str(error)))
    encoded = wire.encode(Outcome(value, found.raised, found.printed, changed))
    if len(encoded) > 2 * MAX_BYTES:
        return wire.encode(Outcome(uncarried=f"a value of over {MAX_BYTES >> 20} MB"))
    return encoded


def _lay_out_files(plan: Plan) -> None:
    """The student's own data files. Those of the course are never replaced."""
    for name, content in (file for source in plan.sources for file in source.files):
        with suppress(OSError):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            with open(name, "xb") as file:
                file.write(content)


def _laid_out(arg: Any) -> Any:
    if not isinstance(arg, File):
        return arg
    # The name may be that of a link to the course's own data.
    Path(arg.name).unlink(missing_ok=True)
    Path(arg.name).write_bytes(arg.text.encode())
    return arg.name


def _snapshot(arg: Any) -> bytes:
    """Drawing from a generator is using it, and does not count as a change."""
    if hasattr(arg, "bit_generator") or type(arg).__name__ in ("Random", "RandomState"):
        return b""
    try:
        return codec.encode(arg, id)
    except Uncarried:
        return b"?"

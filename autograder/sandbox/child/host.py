"""Answers the grader's requests. It also runs, in the grader's own process, staff code."""

import sys
import traceback
import warnings
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np
from msgspec import Raw

from autograder.loading.loader import Loader, syntax_error
from autograder.loading.parsing import Broken
from autograder.loading.program import Program
from autograder.sandbox import wire
from autograder.sandbox.child import figures
from autograder.sandbox.child.plain import plain
from autograder.sandbox.values import File
from autograder.sandbox.wire import Batch, Call, Open, Outcome, Raised, Replies, Survey

# Libraries too slow to import for each student, by the word that gives them away.
SLOW_LIBRARIES = {
    "pandas": "pandas",
    "scipy": "scipy.linalg",
    "matplotlib": "matplotlib.pyplot",
    "pylab": "matplotlib.pyplot",
    "tqdm": "tqdm",
}
_MAX_LISTED = 50
_REQUEST = Open | Batch


class Host:
    def __init__(self, in_child: bool = False) -> None:
        self._in_child = in_child
        self._program = Program(Open((), {}, ""))
        self._loaded: dict[str, tuple[Loader, Any]] = {}
        self._loader = Loader(self._program)
        self._outcomes: list[Raw] = []
        self._plots: set[str] = set()

    def answer(self, request: bytes) -> bytes:
        message: Open | Batch = wire.decode(request, _REQUEST)  # type: ignore[arg-type]
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            if isinstance(message, Open):
                return wire.encode(self._open(message))
            if message.fresh:
                self._loaded.clear()
            self._outcomes = []
            for call in message.calls:
                self._outcomes.append(Raw(self._call(wire.decode(call, Call))))
            return wire.encode(Replies(self._outcomes))

    def last_words(self, frame: FrameType | None) -> bytes:
        """What was finished, and where the student's code is now."""
        stack = list(traceback.walk_stack(frame))[::-1] if frame else []
        return wire.encode(Replies(self._outcomes, self._loader.places(stack)))

    def _open(self, request: Open) -> Survey:
        self._program = program = Program(request)
        self._loaded.clear()
        mentions = set().union(*(program.mentions(*choice) for choice in program.chosen.values()))
        definitions = {name: program.describe(name) for name in program.chosen}
        self._plots = {n for n in request.plots if n in definitions and definitions[n].attempted}
        if self._plots:
            mentions.add("matplotlib")
        broken = [
            error
            for module in program.modules
            for statement in module.statements
            if isinstance(statement.node, Broken) and (error := syntax_error(statement))
        ]
        others = list(program.others.items())[:_MAX_LISTED]
        return Survey(
            definitions,
            {name: len(function.args.args) for name, (_, function) in others},
            tuple(sorted(mentions & SLOW_LIBRARIES.keys())),
            tuple(broken[:_MAX_LISTED]),
        )

    def _target(self, name: str) -> Any:
        if name not in self._loaded:
            self._loader = Loader(self._program)
            choice = self._program.chosen.get(name) or (self._program.others[name][0], name)
            self._loaded[name] = self._loader, self._loader.load(*choice)
        self._loader, target = self._loaded[name]
        return target

    def _call(self, call: Call) -> bytes:
        try:
            if call.name in self._plots:
                with figures.watching() as gallery:
                    returned = self._target(call.name)(*map(_laid_out, call.args or ()))
                    return wire.encode(Outcome(gallery.panels(returned)))
            target = self._target(call.name)
            if call.args is None:
                return wire.encode(Outcome(plain(target), raised=self._half_built(call.name)))
            args = _dressed(call.args, call.dress) if call.dress else call.args
            if File in map(type, args):
                args = [_laid_out(arg) for arg in args]
            before = [_snapshot(arg) for arg in args] if call.watch else []
            self._loader.printed = False
            value = plain(target(*args))
            changed = tuple(i for i, old in enumerate(before) if _snapshot(args[i]) != old)
            return wire.encode(Outcome(value, changed, value is None and self._loader.printed))
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and not self._in_child:
                raise
            return wire.encode(Outcome(raised=self._loader.describe(error)))
        finally:
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")

    def _half_built(self, name: str) -> Raised | None:
        return self._loader.failure_in(*self._program.chosen[name])


def _laid_out(arg: Any) -> Any:
    if not isinstance(arg, File):
        return arg
    # The name may be that of a link to the course's own data.
    Path(arg.name).unlink(missing_ok=True)
    Path(arg.name).write_bytes(arg.text.encode())
    return arg.name


def _snapshot(arg: Any) -> object:
    return (arg.shape, arg.tobytes()) if isinstance(arg, np.ndarray) else repr(arg)


def _dressed(args: list[Any], dress: wire.Dress) -> list[Any]:
    vectors = [i for i, arg in enumerate(args) if getattr(arg, "ndim", 0) == 1]
    args = [arg[:, None] if i in vectors else arg for i, arg in enumerate(args)]
    if dress == "matrix_row" and vectors:
        args[vectors[-1]] = args[vectors[-1]].T
    if dress == "columns":
        return args
    return [np.asmatrix(arg) if isinstance(arg, np.ndarray) else arg for arg in args]

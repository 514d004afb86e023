"""Runs of a submission that explain a failure. No score rests on them."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import cached_property
from types import FrameType
from typing import Any, TypeVar

import msgspec

from autograder.loading.program import Program
from autograder.loading.readings import Reading
from autograder.sandbox.child.editing import Editor, StepLimit, briefly
from autograder.sandbox.child.inspecting import Inspector
from autograder.sandbox.child.scope import Scope
from autograder.sandbox.wire import Choice, Request

T = TypeVar("T")


class Study:
    """One graded name, in one reading. Its latest run is watched."""

    def __init__(
        self, program: Program, readings: Mapping[str, Sequence[Reading]], choice: Choice, name: str
    ) -> None:
        self._program, self._readings, self._choice, self._name = program, readings, choice, name
        self._reading = readings[name][dict(choice.readings).get(name, 0)]
        self._files = {s.filename for module in program.modules for s in module.whole}
        self._watcher: StepLimit | Inspector = StepLimit(0)
        self._brief = False

    @cached_property
    def _editor(self) -> Editor:
        return Editor(self._program, self._name, self._reading)

    def inspected(self) -> Scope:
        """A fresh run, whose variables are noted."""
        self._watcher, self._brief = Inspector(self._program, self._reading), False
        scope = Scope(self._program, self._readings, self._choice)
        with suppress(Exception):
            scope.graded(self._name)
        return scope

    def edited(self, edits: Sequence[int], steps: int, brief: bool = False) -> Scope:
        """A fresh run with these edits. With `brief`, each request is expected to be quick."""
        self._watcher, self._brief = StepLimit(steps), brief
        return Scope(self._program, self._readings, self._choice, self._editor.compiled(edits))

    def findings(self, what: str) -> Any:
        """The list of edits, or else what the watcher has seen."""
        if what == "edits":
            return self._editor.listed()
        if isinstance(self._watcher, StepLimit):
            return self._watcher.taken
        return msgspec.to_builtins(self._watcher.inspection())

    def watching(self, request: Request, act: Callable[[Request], T]) -> T:
        """Carries out a request under the watcher's eye."""
        watcher, outer = self._watcher, sys.gettrace()
        if isinstance(watcher, Inspector) and request.target == self._name:
            watcher.forget()

        def entered(frame: FrameType, event: str, arg: object) -> Any:
            if frame.f_code.co_filename in self._files:
                return watcher.trace(frame, event, arg)
            return None

        with briefly() if self._brief else nullcontext():
            sys.settrace(entered)
            try:
                return act(request)
            finally:
                sys.settrace(outer)

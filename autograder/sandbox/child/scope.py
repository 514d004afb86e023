"""One run of a submission inside the child, in the readings that the grader has chosen."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import CodeType
from typing import Any

from autograder.loading.loader import Loader
from autograder.loading.module import Statement
from autograder.loading.plan import Plan
from autograder.loading.program import Program
from autograder.loading.readings import Reading
from autograder.loading.survey import Raised
from autograder.sandbox.child.objects import Objects
from autograder.sandbox.wire import Choice
from autograder.sources import Cell, Source


class Scope:
    """Loads each graded name when it is first asked for, and holds one example's objects."""

    def __init__(
        self,
        program: Program,
        readings: Mapping[str, Sequence[Reading]],
        choice: Choice,
        edited: Mapping[Statement, CodeType] | None = None,
    ) -> None:
        self._program, self.choice, self._edited = program, choice, edited
        positions = dict(choice.readings)
        self._readings = {name: found[positions.get(name, 0)] for name, found in readings.items()}
        self._files: dict[str, Statement] = {}
        self._supplied = {
            name: _load_helper(name, code) for name, code in program.plan.helpers.items()
        }
        # Names that are read from whole files share this one, as they share their classes.
        self._common = Loader(program, self._supplied, self._files, edited)
        # That of the name that was last asked for.
        self.loader = self._common
        self.loaded: dict[str, tuple[Loader, Any]] = {}
        self.objects = Objects()

    def graded(self, name: str) -> Any:
        """What a graded name stands for, or another function of the student's."""
        if name not in self.loaded:
            value = self._supplied[name] if name in self._supplied else self._load(name)
            self.loaded[name] = self.loader, value
        self.loader, value = self.loaded[name]
        return value

    def _load(self, name: str) -> Any:
        if name not in self._readings:
            if name not in self._program.others:
                raise NameError(f"name {name!r} is not defined", name=name)
            self.loader = self._common
            return self.loader.load(self._program.others[name][0], name)
        reading, shared = self._readings[name], self.choice.shared
        # Each may use those before it.
        earlier = shared[: shared.index(name)] if name in shared else shared
        helpers = {other: self.graded(other) for other in earlier} | self._supplied
        is_whole = reading.module in self._program.modules and not reading.in_order
        self.loader = (
            self._common
            if is_whole and not earlier
            else Loader(self._program, helpers, self._files, self._edited)
        )
        return self.loader.read(reading)

    def half_built(self, name: str) -> Raised | None:
        """Why a statement that binds or changes a graded variable failed, if one did."""
        return None if name in self._supplied else self.loader.half_built(self._readings[name].name)


def _load_helper(name: str, code: str) -> Any:
    program = _helper_program(name, code)
    return Loader(program).load(*program.chosen[name])


@lru_cache(32)
def _helper_program(name: str, code: str) -> Program:
    return Program(Plan((Source("helper.py", (Cell(None, code),)),), {name: (name,)}))

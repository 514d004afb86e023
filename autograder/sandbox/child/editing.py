"""Runs a student's code with small edits, each within a number of steps."""

import ast
import builtins
import copy
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any, NoReturn

import numpy as np

from autograder.edits.edit import NUMPY, Edit, applied
from autograder.edits.listing import edits_of
from autograder.loading.module import Statement
from autograder.loading.program import Program
from autograder.loading.readings import Reading
from autograder.sandbox.wire import ListedEdit

_MAX_NODES = 2_500
_ARRAY_WORDS = {"numpy", "pandas", "shape", "T", "dot", "mean"}
# For the rare edit whose every step is slow, as when it squares a number again and again.
_SECONDS_A_REQUEST = 0.25


class Editor:
    """The edits of one graded name, and of the helpers that are no other part."""

    def __init__(self, program: Program, graded: str, reading: Reading) -> None:
        setattr(builtins, NUMPY, np)
        module = reading.module
        needed = module.slice(reading.name)
        others = program.graded - set(program.spellings[graded])
        theirs = {s for name in others & module.binders.keys() for s in module.slice(name)}
        own = [
            statement
            for statement in needed
            if isinstance(statement.node, ast.FunctionDef | ast.ClassDef | ast.Assign)
            and not statement.effects.binds & others
            and (statement not in theirs or not isinstance(statement.node, ast.Assign))
        ]
        # Parsed trees are shared, so these are copies.
        self._trees: dict[Statement, Any] = {s: copy.deepcopy(s.node) for s in own}
        nodes = [node for tree in self._trees.values() for node in ast.walk(tree)]
        uses_arrays = any(statement.words & _ARRAY_WORDS for statement in needed)
        uses_arrays |= any(isinstance(node, ast.MatMult) for node in nodes)
        functions = tuple(
            s.node.name
            for s in needed
            if isinstance(s.node, ast.FunctionDef) and len(s.node.args.args) == 1
        )
        self._edits: list[tuple[Statement, Edit]] = [
            (statement, edit)
            for statement, tree in (self._trees.items() if len(nodes) <= _MAX_NODES else ())
            for edit in edits_of(tree, module.binders.keys(), uses_arrays, functions)
        ]

    def listed(self) -> list[ListedEdit]:
        """An edit is known by its position here."""
        return [(s.path, s.cell.number, e.line, int(e.size), e.kind) for s, e in self._edits]

    def compiled(self, numbers: Sequence[int]) -> dict[Statement, CodeType]:
        """The statements that these edits change. Raises `SyntaxError` if one is not Python."""
        chosen, found = [self._edits[number] for number in numbers], {}
        with applied(edit for _, edit in chosen):
            for statement in dict(chosen):
                tree = self._trees[statement]
                code = statement.compiled(tree, annotations=isinstance(tree, ast.ClassDef))
                if isinstance(code, SyntaxError):
                    raise code
                found[statement] = code
        return found


class OutOfSteps(BaseException):
    """Edited code has run for longer than right code would."""


def _give_up(*_signal: object) -> NoReturn:
    raise OutOfSteps


class StepLimit:
    """Counts the lines of the student's that are run. Unlike time, that is the same anywhere."""

    def __init__(self, steps: int) -> None:
        self._most, self.taken = steps, 0

    def trace(self, frame: FrameType, event: str, arg: object) -> Any:
        """For `sys.settrace`, in the student's frames."""
        self.taken += 1
        if self.taken > self._most:
            raise OutOfSteps
        return self.trace


@contextmanager
def briefly() -> Iterator[None]:
    """Raises `OutOfSteps` in a block that takes much CPU time, where the system can tell."""
    if not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS_A_REQUEST)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)

"""Finds a loop that cannot end, long before its time is up.

Such a loop starts two turns with the same values in every variable that could end it. Time only
says when to look, so slow work is never stopped here, on any machine.
"""

import ast
import dis
import pickle
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from types import BuiltinFunctionType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.loading import loops, names
from autograder.loading.program import Program

# How much CPU time passes between two looks.
LOOK_SECONDS = 0.15
# What one look may cost.
_MAX_EVENTS, _MAX_TURNS, _MAX_BYTES = 4_000, 12, 1 << 16
# Their functions give the same result for the same arguments, but for those of `_CHANGING`.
_STEADY = ("builtins", "copy", "copyreg", "collections", "itertools", "math", "numpy", "pandas")
_CHANGING = frozenset({"random", "sample", "now", "input", "open", "eval", "exec", "globals"})
_FIXED = (int, float, complex, str, type(None), np.number, np.bool_, ModuleType)


class _Unclear(Exception):
    """A value holds state that cannot be compared, or too much of it."""


@dataclass
class _Watched:
    """A loop that is under way. `guarded` says that an exception may be its way out."""

    loop: loops.Loop
    variables: loops.Variables
    guarded: bool
    states: list[tuple[int, bytes]] = field(default_factory=list)


class LoopFinder:
    """`stop` is called with the frame of a loop that cannot end, and does not return."""

    def __init__(self, program: Callable[[], Program], stop: Callable[[FrameType], None]) -> None:
        self._program, self._stop = program, stop
        self._files: set[str] = set()
        self._watched: dict[FrameType, list[_Watched]] = {}
        self._events = 0

    def look(self, signum: int, frame: FrameType | None) -> None:
        """A signal handler. It follows the loops that are under way, for a few turns."""
        if sys.gettrace() or not frame:
            return
        with suppress(Exception):
            self._watched, self._events = dict(self._loops_under_way(frame)), 0
            for each, found in self._watched.items():
                if any(loops.is_idle(watched.loop) for watched in found):
                    self._stop(each)
                each.f_trace = self._trace
            if self._watched:
                sys.settrace(self._trace)

    def _loops_under_way(self, frame: FrameType) -> Iterator[tuple[FrameType, list[_Watched]]]:
        statements = [each for module in self._program().modules for each in module.whole]
        self._files = {statement.filename for statement in statements}
        guarded = False
        for each, _ in reversed(list(traceback.walk_stack(frame))):
            if (file := each.f_code.co_filename) not in self._files:
                continue
            line = line_of(each)
            tops = [s.node for s in statements if s.filename == file and _spans(s.node, line)]
            nodes = [top for top in tops if isinstance(top, ast.stmt)]
            around = [node for top in nodes for node in ast.walk(top) if _spans(node, line)]
            # A top-level statement that raises is skipped, and the rest is graded.
            guarded |= each.f_code.co_name == "<module>"
            guarded |= any(isinstance(node, loops.CATCHING) for node in around)
            found = [
                _Watched(loop, loops.variables(loop), guarded or _catches(loop))
                for loop in around
                if isinstance(loop, loops.Loop) and loops.is_open_ended(loop)
                if not _changes(_words(loop))
            ]
            # A comprehension or a lambda has the loop's lines, but not its variables.
            if found and each.f_code.co_name.strip("<>") in (each.f_code.co_name, "module"):
                yield each, found

    def _trace(self, frame: FrameType, event: str, arg: Any) -> Any:
        self._events += 1
        if watched := self._watched.get(frame):
            watched[:] = [each for each in watched if self._follow(each, frame, event)]
        if self._events < _MAX_EVENTS and any(self._watched.values()):
            return self._trace
        self._watched = {}
        sys.settrace(None)
        return None

    def _follow(self, watched: _Watched, frame: FrameType, event: str) -> bool:
        """False once there is nothing more to learn about this loop."""
        if event == "return" or not _spans(watched.loop, frame.f_lineno):
            return False
        if event != "line" or frame.f_lineno != watched.loop.lineno:
            return True
        try:
            state = frame.f_lasti, _State(self._files).of(_values(watched, frame))
        except Exception:
            return False
        if state in watched.states:
            self._stop(frame)
        watched.states.append(state)
        return len(watched.states) < _MAX_TURNS


def line_of(frame: FrameType) -> int:
    """A signal is handled at a loop's jump back, which may have no line of its own."""
    before = [line for start, _, line in frame.f_code.co_lines() if start <= frame.f_lasti and line]
    return before[-1] if before else frame.f_code.co_firstlineno


def _spans(node: object, line: int | None) -> bool:
    return isinstance(node, ast.stmt) and node.lineno <= (line or 0) <= (node.end_lineno or 0)


def _catches(loop: loops.Loop) -> bool:
    return any(isinstance(node, loops.CATCHING) for node in ast.walk(loop))


def _words(loop: loops.Loop) -> Iterator[str]:
    return (getattr(node, "attr", "") or getattr(node, "id", "") for node in ast.walk(loop))


def _changes(words: Iterable[str]) -> bool:
    return not _CHANGING.isdisjoint(words)


def _values(watched: _Watched, frame: FrameType) -> list[Any]:
    """All that could make the next turn differ from this one, in a way that ends the loop."""
    known, found = frame.f_builtins | frame.f_globals | dict(frame.f_locals), watched.variables
    own = set(frame.f_code.co_varnames) - set(frame.f_code.co_cellvars)

    def is_fixed(name: str) -> bool:
        """Whether only an assignment in the loop can change it."""
        value = known.get(name)
        if isinstance(value, ModuleType | type | BuiltinFunctionType | np.ufunc):
            return not isinstance(getattr(value, "__self__", None), list | dict | set)
        is_sized = name in found.measured and isinstance(value, np.ndarray)
        return name in own and (is_sized or isinstance(value, _FIXED))

    if not watched.guarded and all(map(is_fixed, found.deciding)):
        return [
            value.shape if isinstance(value, np.ndarray) else value
            for value in map(known.get, sorted(found.deciding))
        ]
    return [known.get(name) for name in sorted(found.read - {"print"})]


class _State:
    """Values as bytes, with all that they hold. Nothing ever reads these bytes back."""

    def __init__(self, files: set[str]) -> None:
        self._files, self._bytes = files, bytearray()

    def write(self, data: bytes) -> None:
        self._bytes += data
        if len(self._bytes) > _MAX_BYTES:
            raise _Unclear

    def of(self, values: list[Any]) -> bytes:
        class Writer(pickle.Pickler):
            reducer_override = staticmethod(self._reduced)

        Writer(self).dump(values)
        return bytes(self._bytes)

    def _reduced(self, value: Any) -> Any:
        if isinstance(value, FunctionType) and value.__code__.co_filename in self._files:
            return list, (), None, iter(_held_by(value))
        if isinstance(value, np.ndarray) and value.nbytes > _MAX_BYTES:
            raise _Unclear
        if isinstance(value, ModuleType):
            _require_steady(value.__name__)
            return str, (value.__name__,)
        if isinstance(value, type | FunctionType | BuiltinFunctionType):
            _require_steady(f"{value.__module__ or 'builtins'}.{value.__name__}")
        return NotImplemented


def _require_steady(name: str) -> None:
    if name.partition(".")[0] not in _STEADY or _changes(name.split(".")):
        raise _Unclear


def _held_by(function: FunctionType) -> list[Any]:
    """The state that a function of the student's can reach, besides its arguments."""
    codes = list(names.code_objects(function.__code__))
    words = sorted({word for code in codes for word in code.co_names} - {"print"})
    imports = any(i.opname == "IMPORT_NAME" for code in codes for i in dis.get_instructions(code))
    if imports or _changes(words):
        raise _Unclear
    held = [function.__defaults__, function.__kwdefaults__, vars(function)]
    held += [cell.cell_contents for cell in function.__closure__ or ()]
    return [*held, *map(function.__globals__.get, words)]

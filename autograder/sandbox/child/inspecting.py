"""Watches one failing call: what each line sets, and what the line that raises is working on."""

import ast
import builtins
import copy
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from types import FrameType
from typing import Any

import numpy as np

from autograder.loading.module import Statement
from autograder.loading.program import Program
from autograder.loading.readings import Reading
from autograder.results.model import LineValues, Variable
from autograder.sandbox.wire import Inspection
from autograder.text import clipped
from autograder.values import tables
from autograder.values.display import shown

_MAX_STEPS = 2_000
_MAX_LINES = 20
_MAX_TEXT = 90
_MAX_KEPT_ITEMS = 10_000
_DATA = (int, float, complex, str, list, tuple, set, dict, np.ndarray, np.generic, type(None))
_CHANGING = {"append", "extend", "insert", "remove", "pop", "sort", "reverse", "add", "update"}
_LONG_NUMBER = re.compile(r"\d+\.\d{5,}(e[-+]\d+)?")


class Inspector:
    """The first and the last value that each line gives its variables."""

    def __init__(self, program: Program, reading: Reading) -> None:
        self._defined = list(reading.module.binders)
        self._other_parts = program.graded - {reading.name}
        self._statements = [s for _, s in program.needed(reading.module, reading.name)]
        # By file and line: the statement there, and the one at the top level that holds it.
        self._at: dict[tuple[str, int], tuple[Statement, ast.stmt]] = {}
        for top in self._statements:
            if isinstance(top.node, ast.FunctionDef | ast.ClassDef):
                for node in (n for n in ast.walk(top.node) if isinstance(n, ast.stmt)):
                    lines = range(node.lineno, (node.end_lineno or 0) + 1)
                    self._at.update({(top.filename, line): (top, node) for line in lines})
        self.forget()

    def forget(self) -> None:
        """Another call begins."""
        self._steps, self._returned = 0, False
        self._running: dict[FrameType, tuple[Statement, ast.stmt] | None] = {}
        self._seen: dict[tuple[Statement, ast.stmt], dict[str, list[Any]]] = {}
        self._raised: tuple[BaseException, FrameType, int] | None = None

    def trace(self, frame: FrameType, event: str, arg: Any) -> Any:
        """For `sys.settrace`, in the student's frames."""
        self._steps += 1
        if event == "exception":
            self._running.pop(frame, None)
            if not self._raised or self._raised[0] is not arg[1]:
                self._raised = arg[1], frame, frame.f_lasti
        elif self._steps > _MAX_STEPS:
            frame.f_trace_lines = False
        elif frame.f_code.co_name[0] != "<":
            here = self._at.get((frame.f_code.co_filename, frame.f_lineno))
            before, self._running[frame] = self._running.get(frame), here
            if before and (before != here or event == "return"):
                self._note(before, frame)
            if event == "return":
                last = here and here[1]
                self._returned = isinstance(last, ast.Return) and last.value is not None
        return self.trace

    def _note(self, line: tuple[Statement, ast.stmt], frame: FrameType) -> None:
        if line not in self._seen:
            self._seen[line] = {name: [] for name in _set_by(line[1])}
        for name, values in self._seen[line].items():
            with suppress(Exception):
                value = eval(name, frame.f_globals, frame.f_locals)
                if isinstance(value, _DATA) or tables.is_labelled(value):
                    is_small = np.size(value) < _MAX_KEPT_ITEMS if hasattr(value, "size") else True
                    values[1:] = [copy.copy(value) if is_small else value]

    def inspection(self) -> Inspection:
        """What has been seen since the call began."""
        lines = []
        for (top, node), seen in sorted(self._seen.items(), key=_position):
            # Of a long run, the end was not seen.
            kept = {n: v if self._steps <= _MAX_STEPS else v[:1] for n, v in seen.items() if v}
            if isinstance(node, ast.FunctionDef):
                variables = [Variable(n, _shape(v[0])) for n, v in kept.items() if _shape(v[0])]
            else:
                variables = [_variable(name, *values) for name, values in kept.items()]
            if variables and not top.effects.binds & self._other_parts:
                lines.append(LineValues(top.place(node.lineno), tuple(variables)))
        operands = tuple(self._operands())
        return Inspection(tuple(lines[:_MAX_LINES]), operands, self._nearest(), self._returned)

    def _operands(self) -> Iterator[Variable]:
        """The pieces of the operation that raised, worked out again one by one."""
        if not self._raised:
            return
        _, frame, instruction = self._raised
        span = list(frame.f_code.co_positions())[instruction // 2]
        _, line = self._at.get((frame.f_code.co_filename, span[1] or 0), (None, None))
        for node in ast.walk(line) if line else ():
            ends = (getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0))
            if ends == (span[1], span[3]) and getattr(node, "col_offset", None) == span[2]:
                for piece in filter(_can_be_repeated, _pieces(node, line)):
                    with suppress(Exception):
                        code = ast.unparse(piece)
                        value = eval(code, frame.f_globals | dict(frame.f_locals))
                        if isinstance(value, _DATA) or tables.is_labelled(value):
                            yield _variable(clipped(code, 60), value)

    def _nearest(self) -> str:
        """The name that is most like one that does not exist."""
        error, frame, _ = self._raised or (None, None, 0)
        if not frame or not isinstance(error, NameError | AttributeError) or not error.name:
            return ""
        own = [*frame.f_code.co_varnames, *frame.f_locals, *self._defined]
        for names in (
            [dir(error.obj)] if isinstance(error, AttributeError) else [own, dir(builtins)]
        ):
            folded = {name.lower(): name for name in names if name != error.name}
            for match in get_close_matches(error.name.lower(), folded, 1, 0.7):
                return folded[match]
        return ""


def _position(item: tuple[tuple[Statement, ast.stmt], object]) -> tuple[str, int, int]:
    top, node = item[0]
    return top.path, top.order, node.lineno


def _set_by(node: ast.AST) -> list[str]:
    """The variables that a statement binds or changes."""
    match node:
        case ast.FunctionDef():
            return [parameter.arg for parameter in node.args.args]
        case ast.Assign(targets=several) | ast.Tuple(elts=several) | ast.List(elts=several):
            return [name for target in several for name in _set_by(target)]
        case ast.AugAssign() | ast.AnnAssign() | ast.For():
            return _set_by(node.target)
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=changed, attr=method))):
            return _set_by(changed) if method in _CHANGING else []
        case ast.Subscript():
            return _set_by(node.value)
        case ast.Name() | ast.Attribute(value=ast.Name()):
            return [ast.unparse(node)] * (getattr(node, "id", "") != "_")
    return []


def _pieces(node: ast.AST, line: ast.stmt | None) -> list[ast.expr]:
    """What an operation works on. A constant says for itself what it is."""
    pieces: list[Any] = []
    match node:
        case ast.BinOp():
            pieces = [node.left, node.right]
        case ast.AugAssign():
            pieces = [node.target, node.value]
        case ast.Compare():
            pieces = [node.left, *node.comparators]
        case ast.Call(func=function, args=args):
            pieces = [getattr(function, "value", function)]
            pieces += [piece for arg in args for piece in getattr(arg, "elts", [arg])]
        case ast.Subscript(ctx=ast.Store()):
            pieces = [node.value, node.slice, getattr(line, "value", None)]
        case ast.Subscript():
            pieces = [node.value, node.slice]
        case ast.Attribute():
            pieces = [node.value]
    return [piece for piece in pieces if piece and ast.Name in map(type, ast.walk(piece))][:4]


def _can_be_repeated(piece: ast.expr) -> bool:
    """Taking an item or drawing a number would give another value the second time."""
    words = {getattr(node, "attr", None) or getattr(node, "id", "") for node in ast.walk(piece)}
    return not words & {*_CHANGING, "next", "random", "rng", "readline"}


def _shape(value: Any) -> str:
    is_array = isinstance(value, np.ndarray) or tables.is_labelled(value)
    return str(value.shape) if is_array and value.shape else ""


def _variable(name: str, first: Any, *later: Any) -> Variable:
    """Where its shape has changed since, that goes with the last value."""
    text, last = _text(first), "".join(map(_text, later))
    if later and _shape(later[0]) not in ("", _shape(first)):
        last += f" {_shape(later[0])}"
    return Variable(name, _shape(first), text, "" if last == text else last)


def _text(value: Any) -> str:
    text = shown(value.to_numpy() if tables.is_labelled(value) else value, depth=1)
    if "'" not in text:
        text = _LONG_NUMBER.sub(lambda number: f"{float(number[0]):.5g}", text)
    return clipped(text, _MAX_TEXT)

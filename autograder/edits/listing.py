"""Lists the edits of a function, a class or another top-level statement."""

import ast
import builtins
from collections.abc import Collection, Iterator
from dataclasses import replace

from autograder.edits import expressions, statements
from autograder.edits.edit import Edit, children
from autograder.edits.expressions import Surroundings

# Nothing in these bears on a result.
_INERT = (ast.JoinedStr, ast.Raise, ast.Assert, ast.arg, ast.pattern)
_MAX_NAMES = 16


def edits_of(
    node: ast.AST, defined: Collection[str], uses_arrays: bool, functions: tuple[str, ...] = ()
) -> list[Edit]:
    """The smallest first. `defined` are the functions and modules that it may refer to."""
    known = frozenset({*defined, *vars(builtins)})
    found = _below(node, Surroundings((), (), known, uses_arrays, functions))
    return sorted(found, key=lambda edit: edit.size)


def _below(parent: ast.AST, around: Surroundings) -> Iterator[Edit]:
    if isinstance(parent, ast.FunctionDef):
        around = _inside(parent, around)
    for field in ("body", "orelse") if isinstance(parent, ast.stmt) else ():
        if getattr(parent, field, None) and not isinstance(parent, ast.ClassDef):
            yield from statements.of_block(parent, field, around)
    for slot, node in children(parent):
        if isinstance(node, _INERT) or slot.key in ("returns", "annotation") or _prints(node):
            continue
        if isinstance(node, ast.expr):
            for size, kind, other in expressions.options(node, parent, around):
                yield Edit(node.lineno, size, kind, ((slot, other),))
        yield from _below(node, around)


def _prints(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) == "print"


def _inside(function: ast.FunctionDef, around: Surroundings) -> Surroundings:
    parameters = tuple(each.arg for each in function.args.args if each.arg != "self")
    named = (node for node in ast.walk(function) if isinstance(node, ast.Name))
    stored = [node.id for node in named if isinstance(node.ctx, ast.Store) and node.id != "_"]
    names = tuple(dict.fromkeys([*parameters, *stored, *around.names]))
    known = around.known - set(names)
    return replace(around, parameters=parameters, names=names[:_MAX_NAMES], known=known)

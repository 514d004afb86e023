"""Which variables decide whether a loop goes on. It reads the code, and runs none."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

Loop = ast.While | ast.For

_EXITS = (ast.Break, ast.Continue, ast.Return, ast.Raise, ast.Assert)
# With these, an exception is a way out too.
CATCHING = (ast.Try, ast.TryStar, ast.With)
# These hand control to other code, or bind names in ways that are not followed here.
_UNCLEAR = (ast.Yield, ast.YieldFrom, ast.Await, ast.Import, ast.ImportFrom, ast.Match)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp)
_SIZES = ("shape", "size")


@dataclass(frozen=True)
class Variables:
    """The names that a loop reads."""

    # Those that its ways out depend on, if none of their values can be changed in place.
    deciding: frozenset[str]
    # Those of `deciding` of which only the size counts.
    measured: frozenset[str]
    # All but those that it only adds to, such as a history.
    read: frozenset[str]


def is_open_ended(node: ast.AST) -> bool:
    """Whether it is a loop that could go on for ever, and its first line starts each turn once."""
    counts = (
        isinstance(node, ast.For)
        and isinstance(node.iter, ast.Call)
        and ast.unparse(node.iter.func) == "itertools.count"
    )
    return (isinstance(node, ast.While) or counts) and not any(
        isinstance(inner, _UNCLEAR + _DEFINITIONS)
        or (isinstance(inner, _COMPREHENSIONS) and inner.lineno == getattr(node, "lineno", 0))
        for inner in ast.walk(node)
    )


def is_idle(loop: Loop) -> bool:
    """Whether it is `while True: pass`, which Python may run without ever starting a line."""
    match loop:
        case ast.While(ast.Constant(value), [only]):
            is_constant = isinstance(only, ast.Expr) and isinstance(only.value, ast.Constant)
            return bool(value) and (is_constant or isinstance(only, ast.Pass | ast.Continue))
    return False


def variables(loop: Loop) -> Variables:
    steps = list(_steps([loop], ()))
    needed = [step for step in steps if isinstance(step[0], _EXITS) or step[0] is loop]
    while True:
        nodes = [node for _, nodes in needed for node in nodes]
        deciding = _names(nodes, ast.Load)
        wider = [
            step for step in steps if step in needed or _names(_own(step[0]), ast.Store) & deciding
        ]
        if len(wider) == len(needed):
            break
        needed = wider
    uses = Counter(node.id for node in nodes if isinstance(node, ast.Name))
    measured = Counter(filter(None, map(_measured, nodes)))
    everywhere = Counter(
        node.id
        for node in ast.walk(loop)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    )
    everywhere -= Counter(filter(None, map(_appended_to, ast.walk(loop))))
    only_measured = frozenset(name for name in measured if measured[name] == uses[name])
    return Variables(frozenset(deciding), only_measured, frozenset(everywhere))


def _steps(
    body: Iterable[ast.AST], under: tuple[ast.AST, ...]
) -> Iterator[tuple[ast.AST, tuple[ast.AST, ...]]]:
    """Each statement, with its own nodes and those of the conditions under which it runs."""
    for statement in body:
        nodes = (*under, *_own(statement))
        yield statement, nodes
        yield from _steps(filter(_is_statement, ast.iter_child_nodes(statement)), nodes)


def _is_statement(node: ast.AST) -> bool:
    return isinstance(node, ast.stmt | ast.ExceptHandler)


def _own(statement: ast.AST) -> list[ast.AST]:
    """Its nodes, without those of the statements inside it."""
    parts = (part for part in ast.iter_child_nodes(statement) if not _is_statement(part))
    return [node for part in parts for node in ast.walk(part)]


def _names(nodes: Iterable[ast.AST], use: type[ast.expr_context]) -> set[str]:
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _measured(node: ast.AST) -> str:
    match node:
        case ast.Call(ast.Name("len"), [ast.Name(name)]):
            return name
        case ast.Attribute(ast.Name(name), attribute) if attribute in _SIZES:
            return name
    return ""


def _appended_to(node: ast.AST) -> str:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"))):
            return name
    return ""

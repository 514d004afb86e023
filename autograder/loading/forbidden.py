"""Finds where a part uses what its assignment forbids. It stops honest use, and not disguise."""

import ast
import builtins
import sys
from collections.abc import Iterator, Sequence

from autograder.loading.module import Module, Statement
from autograder.loading.parsing import Broken
from autograder.loading.program import Choice, Program
from autograder.results.model import Place

# Each name in sight: the dotted name that it was imported as, or None if it is the student's own.
Scope = dict[str, str | None]

_USUAL_ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}
# Stands for an object whose type only running the code would tell.
_ANY = "?"
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def first_forbidden(
    program: Program, graded: str, choice: Choice, forbid: Sequence[str]
) -> tuple[str, Place] | None:
    """The first entry of `forbid` that the part or its own helpers use, and where."""
    statements = _in_use(program, graded, choice)
    attributes = {name for _, statement in statements for name in _own_attributes(statement)}
    for module, statement in statements:
        assert not isinstance(statement.node, Broken)
        if isinstance(statement.node, ast.Import | ast.ImportFrom):
            continue  # Importing is not using.
        finder = _Finder(program, module, attributes)
        for dotted, line in finder.uses(statement.node, finder.top_level):
            for entry in forbid:
                if _matches(entry, dotted):
                    return entry, statement.place(line)
    return None


def _in_use(program: Program, graded: str, start: Choice) -> list[tuple[Module, Statement]]:
    """Leaves out replaced definitions, and other parts, which have rules of their own."""
    others = program.graded - set(program.spellings[graded])
    own = {module for module, _ in program.needed(*start)}
    found: dict[Statement, Module] = {}
    seen, waiting = {start}, [start]
    while waiting:
        module, name = waiting.pop()
        writers = module.writers(name)
        replaced = [i for i, s in enumerate(writers) if getattr(s.node, "name", None) == name]
        for statement in writers[max(replaced, default=0) :]:
            if statement not in found and not isinstance(statement.code, SyntaxError):
                found[statement] = module
                reads = {(module, read) for read in statement.loaded & module.binders.keys()}
                reads |= {
                    (m, w) for m in own - {module} for w in statement.words & m.binders.keys()
                }
                fresh = {choice for choice in reads - seen if choice[1] not in others}
                seen |= fresh
                waiting += fresh
    return sorted(
        ((m, s) for s, m in found.items()), key=lambda pair: (pair[0].path, pair[1].order)
    )


def _own_attributes(statement: Statement) -> Iterator[str]:
    """The methods and attributes that the student's own classes have."""
    assert not isinstance(statement.node, Broken)
    for node in ast.walk(statement.node):
        if isinstance(node, ast.ClassDef):
            yield from _bound(node.body)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr


def _matches(entry: str, dotted: str) -> bool:
    first, *rest = entry.split(".")
    wanted, used = [*_USUAL_ALIASES.get(first, first).split("."), *rest], dotted.split(".")
    if used[0] == _ANY:
        # `list.sort` and `pandas.DataFrame.merge` name methods; `numpy.sort` does not.
        owner = wanted[-2] if len(wanted) > 1 else ""
        is_class = not owner or owner[0].isupper() or owner in (*vars(builtins), "ndarray")
        return is_class and wanted[-1] == used[-1]
    return any(used[start : start + len(wanted)] == wanted for start in range(len(used)))


def _bound(nodes: Sequence[ast.AST]) -> Scope:
    """The names that these nodes bind in their own scope."""
    scope: Scope = {}
    for node in nodes:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                scope[node.name] = None
            case ast.Import():
                for alias in node.names:
                    root = alias.name.partition(".")[0]
                    scope[alias.asname or root] = alias.name if alias.asname else root
            case ast.ImportFrom():
                scope |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
            case ast.Name(ctx=ast.Store()):
                scope[node.id] = None
            case ast.arg():
                scope[node.arg] = None
            case _ if not isinstance(node, (ast.Lambda, *_COMPREHENSIONS)):
                scope |= _bound(list(ast.iter_child_nodes(node)))
    return scope


class _Finder:
    """Gives each name that a statement reads as the dotted name that it stands for."""

    def __init__(self, program: Program, module: Module, attributes: set[str]) -> None:
        self._program, self._attributes = program, attributes
        nodes = [s.node for s in module.statements if not isinstance(s.node, Broken)]
        self.top_level = _bound(nodes)
        # A variable that is named after a built-in function does not hide it from our loader.
        for name in self.top_level.keys() & vars(builtins).keys():
            if module.is_variable(name):
                del self.top_level[name]
        stars = (
            node for s in module.binders.get("*", ()) if isinstance(node := s.node, ast.ImportFrom)
        )
        self._stars = [node.module or "" for node in stars]

    def uses(self, node: ast.AST, scope: Scope) -> Iterator[tuple[str, int]]:
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
            for dotted in self._meanings(node, scope):
                yield dotted, node.lineno
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, _FUNCTIONS):
            # In `def f(sort=sorted)`, the default is read outside the function.
            for default in filter(None, [*node.args.defaults, *node.args.kw_defaults]):
                yield from self.uses(default, scope)
        if isinstance(node, (*_FUNCTIONS, *_COMPREHENSIONS)):
            scope = scope | _bound(children)
        annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
        for child in children:
            if child is not annotation:
                yield from self.uses(child, scope)

    def _meanings(self, node: ast.expr, scope: Scope) -> list[str]:
        if isinstance(node, ast.Attribute):
            owners = [o for o in self._meanings(node.value, scope) if not o.startswith(_ANY)]
            if owners:
                return [f"{owner}.{node.attr}" for owner in owners]
            is_sibling = getattr(node.value, "id", "") in scope and scope[node.value.id]  # type: ignore[attr-defined]
            return [] if is_sibling or node.attr in self._attributes else [f"{_ANY}.{node.attr}"]
        if not isinstance(node, ast.Name):
            return []
        if node.id in scope:
            dotted = scope[node.id]
            return [dotted] if dotted and not self._is_own(dotted) else []
        starred = [f"{star}.{node.id}" for star in self._stars if self._exports(star, node.id)]
        return starred or ([node.id] if node.id in vars(builtins) else [])

    def _is_own(self, dotted: str) -> bool:
        by_stem = self._program.by_stem
        return len(by_stem) > 1 and dotted.partition(".")[0] in by_stem

    def _exports(self, module: str, name: str) -> bool:
        if self._is_own(module):
            return False
        return (
            hasattr(sys.modules[module], name)
            if module in sys.modules
            else name not in vars(builtins)
        )

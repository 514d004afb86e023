"""Which names a statement binds, changes and reads, found without running it."""

import ast
import dis
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType

_LOAD_GLOBAL, _LOAD_NAME = dis.opmap["LOAD_GLOBAL"], dis.opmap["LOAD_NAME"]


@dataclass
class Effects:
    """What running a statement does to the names around it."""

    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    # Functions called for their effect alone, each with the variables handed to it.
    calls: list[tuple[str, set[str]]] = field(default_factory=list)
    # Whether it surely changes them, and does not just call a method.
    assigns: bool = False
    declared_global: set[str] = field(default_factory=set)


def effects(nodes: list[ast.stmt], found: Effects | None = None) -> Effects:
    """Function bodies are not entered. What may bind any name, as a star import, binds "*"."""
    found = found or Effects()
    for node in nodes:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                found.binds.add(node.name)
                for decorator in node.decorator_list:
                    applied = getattr(decorator, "func", decorator)
                    _call(applied, [], found)
                    found.assigns |= getattr(applied, "attr", "") == "register"
                continue
            case ast.Import() | ast.ImportFrom():
                found.binds.update(a.asname or a.name.partition(".")[0] for a in node.names)
            case ast.Assign() | ast.Delete():
                found.assigns = True
                for target in node.targets:
                    _store(target, found)
            case ast.AugAssign() | ast.AnnAssign() | ast.For():
                _store(node.target, found)
            case ast.With():
                for item in node.items:
                    _store(item.optional_vars, found)
            case ast.Global():
                found.declared_global.update(node.names)
            case ast.Expr(value=ast.Call(func=function, args=arguments)):
                _call(function, arguments, found)
        if hasattr(node, "body") or isinstance(node, ast.Match):
            for block in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
                for part in ("body", "orelse", "finalbody"):
                    effects(getattr(block, part, []), found)
    return found


def _call(function: ast.expr, arguments: list[ast.expr], found: Effects) -> None:
    match function:
        case ast.Name(id="setattr") if arguments:
            _store(ast.Attribute(arguments[0], "", ast.Store()), found)
            found.assigns = True
        case ast.Name(id=name):
            found.calls.append((name, {a.id for a in arguments if isinstance(a, ast.Name)}))
        case ast.Attribute(value=ast.Call(func=ast.Name(id="globals"))):
            found.binds.add("*")
        case _:
            _store(function, found)


def modules_named(node: ast.AST) -> list[str]:
    """The dotted names that an import statement asks for. Any other node asks for none."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module, *(f"{node.module}.{a.name}" for a in node.names if a.name != "*")]
    return []


def walrus_targets(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return set()
    return {inner.target.id for inner in ast.walk(node) if isinstance(inner, ast.NamedExpr)}


def _store(target: ast.expr | None, found: Effects) -> None:
    match target:
        case ast.Name():
            found.binds.add(target.id)
        case ast.Tuple() | ast.List():
            for element in target.elts:
                _store(element, found)
        case ast.Starred():
            _store(target.value, found)
        case ast.Attribute() | ast.Subscript():
            while isinstance(target, ast.Attribute | ast.Subscript | ast.Call):
                target = target.func if isinstance(target, ast.Call) else target.value
            if isinstance(target, ast.Name):
                found.changes.add(target.id)


def code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


def loaded_globals(code: CodeType) -> set[str]:
    """The global names that it reads. `co_names` holds attributes too, and `dis` is slow."""
    found = set()
    for inner in code_objects(code):
        data, high = inner.co_code, 0
        for opcode, low in zip(data[::2], data[1::2], strict=True):
            if opcode == _LOAD_GLOBAL:
                found.add(inner.co_names[(high | low) >> 1])
            elif opcode == _LOAD_NAME:
                found.add(inner.co_names[high | low])
            high = (high | low) << 8 if opcode == dis.EXTENDED_ARG else 0
    return found

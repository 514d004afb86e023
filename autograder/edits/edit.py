"""One small change to a syntax tree, which is made in place and can be taken back."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple, TypeVar

Node = TypeVar("Node", bound=ast.AST)

# What NumPy is called in edited code, whatever the student has called it.
NUMPY = "__numpy__"


class Size(IntEnum):
    """How much of what was written an edit undoes."""

    SYMBOL = 1
    ORDER = 2
    NAME = 3
    ADDITION = 4
    REMOVAL = 5
    STATEMENT = 6


class Slot(NamedTuple):
    """Where a node hangs: in a list, or among its parent's attributes."""

    holder: Any
    key: int | str


class Edit(NamedTuple):
    """Edits of one `kind` make the same change in different places."""

    line: int
    size: Size
    kind: str
    changes: tuple[tuple[Slot, Any], ...]


@contextmanager
def applied(edits: Iterable[Edit]) -> Iterator[None]:
    """The tree holds these edits for the length of the block."""
    before = []
    try:
        for (holder, key), new in (change for edit in edits for change in edit.changes):
            before.append((holder, key, holder[key]))
            holder[key] = new
        yield
    finally:
        for holder, key, old in reversed(before):
            holder[key] = old


def children(node: ast.AST) -> Iterator[tuple[Slot, ast.AST]]:
    """Each node directly below it, with its slot."""
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            yield Slot(vars(node), field), value
        elif isinstance(value, list):
            yield from ((Slot(value, n), v) for n, v in enumerate(value) if isinstance(v, ast.AST))


def copied(node: Node, **fields: Any) -> Node:
    """A shallow copy, with these fields replaced."""
    made = type(node).__new__(type(node))
    vars(made).update(vars(node), **fields)
    return made


def statement(template: str, **nodes: ast.AST) -> Any:
    """The code in `template`, with the nodes in place of their names."""

    def filled(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(filled, node))
        if isinstance(node, ast.Name):
            return nodes.get(node.id, node)
        if not isinstance(node, ast.AST) or not node._fields:
            return node
        return copied(node, **{name: filled(value) for name, value in ast.iter_fields(node)})

    return filled(_parsed(template))


def expression(template: str, **nodes: ast.AST) -> Any:
    """As `statement`, for an expression."""
    return statement(template, **nodes).value


@cache
def _parsed(template: str) -> ast.stmt:
    return ast.parse(template).body[0]

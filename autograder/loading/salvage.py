"""Runs what can be run of a statement that raised, as when it needs a file that is not there."""

import argparse
import ast
import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

# The name under which `attempt` is put among the built-ins.
ATTEMPT = "__attempt__"


class Missing:
    """Stands for a value that could not be worked out."""


def attempt(evaluate: Callable[[], Any]) -> Any:
    """The value, or `Missing`."""
    try:
        return evaluate()
    except Exception:
        return Missing


@contextmanager
def without_command_line() -> Iterator[None]:
    """A script is given no arguments. Its options keep their defaults, whatever it requires."""
    parser: Any = argparse.ArgumentParser
    usual, parser.error = parser.error, lambda *args: None
    try:
        yield
    finally:
        parser.error = usual


def piecewise(node: ast.stmt) -> ast.stmt | None:
    """The statement with each of its pieces failing alone. None if it is all one piece."""
    changed = _pieces(copy.deepcopy(node))
    return None if ast.dump(changed) == ast.dump(node) else ast.fix_missing_locations(changed)


def _pieces(node: ast.stmt) -> ast.stmt:
    if isinstance(node, ast.FunctionDef):
        # The checks pass every argument, so such a default is never used.
        node.args.defaults = list(map(_guarded, node.args.defaults))
    elif isinstance(node, ast.ClassDef | ast.If | ast.For):
        node.body = list(map(_tried, node.body))
    elif isinstance(node, ast.With | ast.Try):
        body = [*node.body, *getattr(node, "orelse", ())]
        return ast.copy_location(ast.If(ast.Constant(True), list(map(_tried, body)), []), node)
    elif isinstance(node, ast.Assign):
        value = node.value
        if isinstance(value, ast.Tuple | ast.List):
            value.elts = list(map(_guarded, value.elts))
        elif isinstance(value, ast.Dict):
            value.values = list(map(_guarded, value.values))
        elif isinstance(value, ast.Call):
            for keyword in value.keywords:
                keyword.value = _guarded(keyword.value)
    return node


def _tried(node: ast.stmt) -> ast.stmt:
    handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [ast.Pass()])
    return ast.copy_location(ast.Try([_pieces(node)], [handler], [], []), node)


def _guarded(value: ast.expr) -> ast.expr:
    if isinstance(value, ast.Constant | ast.Starred):
        return value
    call: Any = ast.parse(f"{ATTEMPT}(lambda: 0)", mode="eval").body
    call.args[0].body = value
    return ast.copy_location(call, value)  # type: ignore[no-any-return]

"""Recognises a definition that has not been worked on. That decides the wording, not the score."""

import ast
from collections.abc import Collection

_EMPTY = {"zeros", "zeros_like", "empty", "copy", "list"}
_SIZES = {"len", "size", "shape", "range"}


def is_stub(node: object, graded: Collection[str]) -> bool:
    """Whether it is a placeholder, or a template that only sets up results and hands them back."""
    match node:
        case ast.FunctionDef():
            return _Template(graded, node).holds(node.body)
        case ast.ClassDef():
            methods = [inner for inner in node.body if isinstance(inner, ast.FunctionDef)]
            # A handout often gives `__init__` and `__repr__` whole.
            own = [m for m in methods if not m.name.startswith("__") or _is_placeholder(m.body[-1])]
            blank = any(_is_placeholder(method.body[-1]) for method in own)
            return blank and all(is_stub(method, graded) for method in own)
        case ast.Assign(value=ast.Dict(values=values)):
            return all(isinstance(v, ast.Constant) and v.value in (None, "", ...) for v in values)
        case ast.Assign(value=ast.Constant(value=value)):
            return value is None or value is ...
    return False


def _is_placeholder(node: ast.stmt) -> bool:
    return isinstance(node, ast.Raise) and "NotImplemented" in ast.unparse(node)


def _called(node: ast.expr) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "id", None) or getattr(function, "attr", "")


class _Template:
    def __init__(self, graded: Collection[str], function: ast.FunctionDef) -> None:
        self._graded, self._function = graded, function
        # The variables that hold a size. To return one of those is to have worked something out.
        self._sizes: set[str] = set()

    def holds(self, body: list[ast.stmt]) -> bool:
        return all(map(self._prepares, body))

    def _prepares(self, node: ast.stmt) -> bool:
        match node:
            case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.Return(value=None):
                return True
            case ast.For():
                return _called(node.iter) == "range" and self.holds(node.body)
            # Noting what another graded function gives, as a template does for a history.
            case ast.Assign(targets=[ast.Subscript()]):
                return _called(node.value) in self._graded
            case ast.Expr(value=ast.Call(func=ast.Attribute(attr="append"), args=[noted])):
                return _called(noted) in self._graded
            case ast.Assign(targets=[ast.Name() | ast.Tuple() as target]):
                if self._is_size(node.value):
                    self._sizes |= {n.id for n in ast.walk(target) if isinstance(n, ast.Name)}
                return self._is_size(node.value) or self._is_empty(node.value)
            case ast.Return(value=ast.expr() as value):
                return all(map(self._is_handed_back, getattr(value, "elts", None) or [value]))
        return _is_placeholder(node)

    def _is_size(self, node: ast.expr) -> bool:
        inner = node.value if isinstance(node, ast.Subscript) else node
        return _called(inner) in _SIZES or getattr(inner, "attr", "") in _SIZES

    def _is_empty(self, node: ast.expr) -> bool:
        if isinstance(node, ast.List | ast.Tuple):
            return all(map(self._is_empty, node.elts))
        if _called(node) in _EMPTY:
            inner = (n for n in ast.walk(node) if isinstance(n, ast.expr) and n is not node)
            return all(not isinstance(n, ast.BinOp) and _called(n) in ("", *_SIZES) for n in inner)
        return isinstance(node, ast.Name) or (isinstance(node, ast.Constant) and not node.value)

    def _is_handed_back(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name):
            return node.id not in self._sizes and any(
                node.id == getattr(n, "arg", None)
                or (isinstance(n, ast.Name) and n.id == node.id and isinstance(n.ctx, ast.Store))
                for n in ast.walk(self._function)
            )
        if isinstance(node, ast.ListComp):
            return _called(node.elt) in self._graded and _called(node.generators[0].iter) == "range"
        return isinstance(node, ast.Constant) and node.value in (None, ...)

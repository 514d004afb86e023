"""What an expression might have been meant to be."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import combinations

from autograder.edits.edit import NUMPY, Size, copied, expression

# Its size, its kind, and the node that takes the old one's place.
Option = tuple[Size, str, ast.AST]

OPERATORS: dict[type[ast.operator], tuple[type[ast.operator], ...]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add, ast.MatMult),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div, ast.Mod),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
}
_COMPARISONS = (
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.Is, ast.IsNot),
)
# Functions, methods and attributes that get mixed up.
_FAMILIES = """
    sum mean median max; min max; argmin argmax; minimum maximum; std var mean; any all;
    append extend; remove pop; index count; lower upper; keys values items; floor ceil round;
    sqrt square abs; log log2 log10 exp; zeros ones; zeros_like ones_like; inv pinv;
    dot multiply outer; hstack vstack column_stack; c_ r_; sort reverse; int float;
    plot scatter; xlabel ylabel; set_xlabel set_ylabel; loc iloc; list set tuple sorted
"""
_SIBLINGS = [family.split() for family in _FAMILIES.split(";")]
_ALONG_AN_AXIS = {"sum", "mean", "std", "var", "min", "max", "argmin", "argmax", "norm", "ptp"}
_TIMES = (ast.Mult, ast.Div, ast.MatMult)
_NEIGHBOURS = ("e + 1", "e - 1")
_MULTIPLES = ("e * 2", "e / 2", "-e", "e ** 2", "e ** 0.5", "abs(e)")
_PER_ROW = ("e * len({})", "e / len({})", "-e / len({})", "e / 2 / len({})")
_OF_ARRAYS = ("e.T", f"{NUMPY}.ravel(e)", f"{NUMPY}.sum(e)", f"{NUMPY}.mean(e)")
_OF_LISTS: tuple[str, ...] = (
    "e[::-1]",
    "list(e)",
    "sorted(e)",
    "sorted(set(e))",
    "e[1:]",
    "e[:-1]",
    "len(e)",
)
_OF_LISTS += ("e[-1:]", "sorted(e, reverse=True)")


@dataclass(frozen=True)
class Surroundings:
    """What the edits of one function may draw on."""

    parameters: tuple[str, ...]
    # Its parameters and variables.
    names: tuple[str, ...]
    # The names that are defined outside it.
    known: frozenset[str]
    uses_arrays: bool
    # Those of the student's functions that take one argument.
    functions: tuple[str, ...] = ()


def options(node: ast.expr, parent: ast.AST, around: Surroundings) -> Iterator[Option]:
    """Each expression that could stand in its place."""
    yield from _other_symbols(node, parent)
    yield from _other_orders(node)
    yield from _other_names(node, parent, around)
    if not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        yield from _additions(node, parent, around)
        yield from _removals(node)
        for template in _rewritings(node, parent, around):
            yield Size.STATEMENT, template, expression(template, e=node)


def _other_symbols(node: ast.expr, parent: ast.AST) -> Iterator[Option]:
    def swapped(old: object, new: object, **fields: object) -> Option:
        return Size.SYMBOL, f"{old} {new}", copied(node, **fields)

    match node:
        case ast.BinOp(op=op):
            yield from (swapped(type(op), new, op=new()) for new in OPERATORS.get(type(op), ()))
            if isinstance(op, ast.Mult | ast.BitXor) and isinstance(node.right, ast.Constant):
                yield swapped(type(op), ast.Pow, op=ast.Pow())
        case ast.BoolOp(op=logic):
            yield swapped("and", "or", op=ast.And() if isinstance(logic, ast.Or) else ast.Or())
        case ast.Compare(ops=[first, *rest]):
            family = next(family for family in _COMPARISONS if type(first) in family)
            for other in (other for other in family if other is not type(first)):
                yield swapped(type(first), other, ops=[other(), *rest])
        case ast.UnaryOp():
            yield Size.SYMBOL, "sign", node.operand
        case ast.Constant(value=bool() as value):
            yield swapped(value, not value, value=not value)
        case ast.Constant(value=int() | float() as number):
            others = (-1, -2) if isinstance(parent, ast.Subscript) else (2, 0.5, -number)
            for n in dict.fromkeys((number + 1, number - 1, 0, 1, *others)):
                yield from [swapped(number, n, value=n)] * (n != number)
        case ast.Constant(value=" " | ","):
            yield swapped("separator", None, value=None)
        case ast.Call(func=ast.Attribute(value=items, attr="sort"), args=[]):
            yield swapped("sort", "sorted", func=expression("sorted"), args=[items])
        case ast.Attribute(attr=name):
            yield from (swapped(name, new, attr=new) for new in _siblings(name))
        case ast.Name(id=name, ctx=ast.Load()):
            yield from (swapped(name, new, id=new) for new in _siblings(name))


def _siblings(name: str) -> list[str]:
    return [other for family in _SIBLINGS if name in family for other in family if other != name]


def _other_orders(node: ast.expr) -> Iterator[Option]:
    """The same pieces, in another order or with other brackets."""
    field = "args" if isinstance(node, ast.Call) else "elts"
    items = getattr(node, field, [])
    for first, second in combinations(range(min(len(items), 5)), 2):
        turned = list(items)
        turned[first], turned[second] = items[second], items[first]
        yield Size.ORDER, "order", copied(node, **{field: turned})
    if isinstance(node, ast.Slice):
        yield Size.ORDER, "order", copied(node, lower=node.upper, upper=node.lower)
        if node.lower and not node.upper:
            yield (
                Size.ORDER,
                "order",
                copied(node, lower=None, upper=expression("e + 1", e=node.lower)),
            )
    if isinstance(node, ast.Call) and node.args and isinstance(inner := node.args[0], ast.BinOp):
        for side in ("left", "right"):
            narrower = copied(node, args=[getattr(inner, side), *node.args[1:]])
            yield Size.ORDER, "brackets", copied(inner, **{side: narrower})
    if not isinstance(node, ast.BinOp):
        return
    left, right = node.left, node.right
    if not isinstance(node.op, ast.Mult | ast.Pow):
        yield Size.ORDER, "order", copied(node, left=right, right=left)
    if isinstance(left, ast.BinOp):
        yield Size.ORDER, "brackets", copied(left, right=copied(node, left=left.right))
    if isinstance(right, ast.BinOp):
        yield Size.ORDER, "brackets", copied(right, left=copied(node, right=right.left))
    for side, call in (("left", left), ("right", right)):
        if isinstance(call, ast.Call) and call.args:
            inside = copied(node, **{side: call.args[0]})
            yield Size.ORDER, "brackets", copied(call, args=[inside, *call.args[1:]])


def _other_names(node: ast.expr, parent: ast.AST, around: Surroundings) -> Iterator[Option]:
    names: list[str] = []
    if isinstance(node, ast.Name) and node.id not in around.known:
        is_local = node.id in around.names
        names = [n for n in around.names if n != node.id]
        if not is_local:
            names += get_close_matches(node.id, sorted(around.known))
        for name in names if isinstance(node.ctx, ast.Load) or type(parent) is ast.Assign else ():
            yield Size.NAME, f"{node.id} {name}", copied(node, id=name)
    is_index = isinstance(parent, ast.Subscript | ast.Slice | ast.Call)
    if type(number := getattr(node, "value", None)) in (int, float) and number is not None:
        # A number that was written out may have been true of one data set only.
        for name in around.names if is_index or number not in (0, 1, 2) else ():
            yield Size.NAME, f"{number} {name}", expression(name)
        for name in around.parameters[:1] if number > 2 else ():
            yield Size.NAME, f"{number} len", expression(f"len({name})")
    if isinstance(node, ast.Attribute) and node.attr == "size":
        yield Size.NAME, "len", expression("len(e)", e=node.value)


def _additions(node: ast.expr, parent: ast.AST, around: Surroundings) -> Iterator[Option]:
    if isinstance(node, ast.Call) and around.uses_arrays:
        yield from _axes(node)
    if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("sort", "sorted")):
        turned = [*node.keywords, *expression("f(reverse=True)").keywords]
        yield Size.ADDITION, "reverse", copied(node, keywords=turned)
    for template in _wrappers(node, parent, around):
        yield Size.ADDITION, f"{template} in {type(parent).__name__}", expression(template, e=node)


def _axes(call: ast.Call) -> Iterator[Option]:
    name = getattr(call.func, "attr", None)
    given = {keyword.arg for keyword in call.keywords}
    extras = ("keepdims=True",) if "axis" in given else ("axis=0", "axis=1")
    for extra in extras if name in _ALONG_AN_AXIS else ():
        added = expression(f"f({extra})").keywords
        yield Size.ORDER, extra, copied(call, keywords=[*call.keywords, *added])


def _wrappers(node: ast.expr, parent: ast.AST, around: Surroundings) -> tuple[str, ...]:
    """The templates that are worth putting round it, where it stands."""
    if node is getattr(parent, "test", None):
        return ("not e",)
    is_value = isinstance(node, ast.Name | ast.Call | ast.BinOp | ast.Subscript | ast.Attribute)
    is_module = isinstance(node, ast.Name) and node.id in around.known
    if not is_value or is_module or node is getattr(parent, "func", None):
        return ()
    is_whole = isinstance(parent, ast.Assign | ast.AugAssign | ast.Return | ast.Tuple)
    found: tuple[str, ...] = _OF_ARRAYS if around.uses_arrays else _OF_LISTS
    if isinstance(parent, ast.Expr):
        return ()
    if isinstance(node, ast.Name) and node.id in around.parameters:
        found += ("e.copy()",)
    if isinstance(parent, ast.Attribute) or node is getattr(parent, "iter", None):
        return found
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, _TIMES):
        # A factor does the same wherever it stands in a product.
        return (*found, *_NEIGHBOURS, "e ** 2")
    if is_whole or isinstance(parent, ast.BinOp) or not isinstance(node, ast.Name):
        rows = (form.format(name) for name in around.parameters[:1] for form in _PER_ROW)
        found += (*_MULTIPLES, *rows) if around.uses_arrays else ()
    if isinstance(parent, ast.Compare) and "abs(e)" not in found:
        found += ("abs(e)",)
    if is_whole and isinstance(node, ast.Call):
        found += ("e[0]",)
    if not around.uses_arrays:
        found += ("[e]", *(f"{name}[e]" for name in around.parameters))
    return (*found, *_NEIGHBOURS)


def _rewritings(node: ast.expr, parent: ast.AST, around: Surroundings) -> Iterator[str]:
    """Templates that bring in another of the student's names."""
    is_whole = isinstance(parent, ast.Assign | ast.AugAssign | ast.Return)
    if is_whole or (isinstance(parent, ast.Call) and node in parent.args[-1:]):
        if not isinstance(node, ast.Name | ast.Constant):
            yield from (*around.names, "0")
        if is_whole:
            signs = "@-+/*" if around.uses_arrays else "-+"
            yield from (f"e {sign} {name}" for name in around.parameters for sign in signs)
            yield from ("float('-inf')",) * isinstance(node, ast.Constant)
    if isinstance(node, ast.Name | ast.BinOp) and getattr(node, "id", "") not in around.known:
        yield from (f"{function}(e)" for function in around.functions)
    if isinstance(parent, ast.While) and node is parent.test:
        indexed = (n for n in ast.walk(node) if isinstance(n, ast.Subscript))
        for each in (n for n in indexed if isinstance(n.slice, ast.Name | ast.BinOp)):
            yield f"{ast.unparse(each.slice)} < len({ast.unparse(each.value)}) and e"


def _removals(node: ast.expr) -> Iterator[Option]:
    pieces: list[ast.AST] = []
    match node:
        case ast.Call(func=function, args=args, keywords=keywords):
            pieces += [*args[:1], *([function.value] if hasattr(function, "value") else ())]
            pieces += [copied(node, keywords=[k for k in keywords if k is not o]) for o in keywords]
            pieces += [copied(node, args=rest) for rest in (args[1:], args[:-1]) if rest]
        case ast.BinOp():
            pieces += [node.left, node.right]
        case ast.BoolOp():
            pieces += node.values
        case ast.Subscript() | ast.Attribute(attr="T"):
            pieces += [node.value]
        case ast.Slice():
            pieces += [copied(node, **{f: None}) for f in node._fields if getattr(node, f)]
        case ast.List(elts=[_, *_]):
            pieces += [copied(node, elts=[]), node.elts[0]]
        case ast.IfExp():
            pieces += [node.body, node.orelse]
    yield from ((Size.REMOVAL, f"without {type(node).__name__}", piece) for piece in pieces)

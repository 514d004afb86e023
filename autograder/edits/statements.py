"""What a block of statements might have been meant to be."""

import ast
from collections.abc import Iterator
from itertools import permutations

from autograder.edits.edit import Edit, Size, Slot, copied, expression, statement
from autograder.edits.expressions import OPERATORS, Surroundings

_LOOPS = (ast.For, ast.While)
_BLOCKS = (*_LOOPS, ast.If)
_WHEN_EMPTY = ("None", "0", "[]")


def of_block(owner: ast.AST, field: str, around: Surroundings) -> Iterator[Edit]:
    """The edits of each statement in one of the owner's blocks."""
    block: list[ast.stmt] = getattr(owner, field)
    slot = Slot(vars(owner), field)
    for index, node in enumerate(block):
        before, after = block[:index], block[index + 1 :]
        for size, kind, others in _replacements(node, around):
            yield Edit(node.lineno, size, kind, ((slot, _block(*before, *others, *after)),))
        if after and not _is_text(node):
            turned = _block(*before, after[0], node, *after[1:])
            yield Edit(node.lineno, Size.STATEMENT, "later", ((slot, turned),))
        if isinstance(node, _BLOCKS):
            yield from _indentations(slot, before, node, after)
            for added in _forgotten(node, around):
                for body in ([*node.body, added], [added, *node.body])[
                    : 1 + isinstance(node, ast.If)
                ]:
                    longer = [*before, copied(node, body=body), *after]
                    beside = node.body[0 if body[0] is added else -1].lineno
                    yield Edit(beside, Size.STATEMENT, "forgotten", ((slot, longer),))
    if isinstance(owner, ast.FunctionDef):
        yield from _endings(slot, block, around)


def _block(*nodes: ast.stmt) -> list[ast.stmt]:
    return list(nodes) or [statement("pass")]


def _is_text(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _read(target: ast.expr) -> ast.expr:
    return copied(target, ctx=ast.Load())


def _replacements(
    node: ast.stmt, around: Surroundings
) -> Iterator[tuple[Size, str, list[ast.stmt]]]:
    """Each with its size and its kind."""
    match node:
        case ast.AugAssign(target=target, op=op, value=value):
            for other in OPERATORS.get(type(op), ()):
                yield Size.SYMBOL, f"{type(op)} {other}", [copied(node, op=other())]
            yield Size.SYMBOL, "=", [statement("t = e", t=target, e=value)]
            anew = copied(expression("a + b", a=_read(target), b=value), op=op)
            yield Size.ORDER, "anew", [statement("t = e", t=target, e=anew)]
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
            for sign in ("+=", "-="):
                yield Size.ORDER, sign, [statement(f"t {sign} e", t=target, e=value)]
            yield Size.REMOVAL, "unassigned", [statement("e", e=value)]
            if isinstance(target, ast.Name) and isinstance(value, ast.Constant):
                for start in ("float('-inf')", "float('inf')", "None"):
                    yield Size.NAME, start, [copied(node, value=expression(start))]
        case ast.Expr(value=value) if not _is_text(node):
            yield from _kept_results(value, around)
        case ast.Break():
            yield Size.SYMBOL, "continue", [statement("continue")]
        case ast.Continue():
            yield Size.SYMBOL, "break", [statement("break")]
        case ast.Return(value=ast.Constant()):
            yield from ((Size.NAME, e, [statement(f"return {e}")]) for e in _results(around))
        case ast.If(test=test, body=body):
            yield Size.ADDITION, "stop", [copied(node, body=[*body, statement("break")])]
            yield Size.NAME, "while", [copied(statement("while e: pass", e=test), body=body)]
            yield Size.STATEMENT, "always", body
            if node.orelse:
                yield Size.ORDER, "no else", [copied(node, orelse=[]), *node.orelse]
    if not _is_text(node):
        yield Size.STATEMENT, "deleted", []


def _kept_results(
    value: ast.expr, around: Surroundings
) -> Iterator[tuple[Size, str, list[ast.stmt]]]:
    """A value that is thrown away may have been meant to be returned or assigned."""
    printed = isinstance(value, ast.Call) and ast.unparse(value.func) == "print" and value.args
    yield Size.ORDER, "return", [statement("return e", e=printed[-1] if printed else value)]
    used = {node.id for node in ast.walk(value) if isinstance(node, ast.Name)}
    for name in (name for name in around.names if name in used and not printed):
        yield Size.ORDER, "assigned", [statement(f"{name} = e", e=value)]


def _forgotten(node: ast.For | ast.While | ast.If, around: Surroundings) -> Iterator[ast.stmt]:
    """Statements that keep track of something, which a block may lack."""
    used = [name for name in around.names if name in {getattr(n, "id", "") for n in ast.walk(node)}]
    if isinstance(node, ast.If):
        sides = (
            [node.test.left, *node.test.comparators] if isinstance(node.test, ast.Compare) else []
        )
        for kept, value in permutations(sides, 2):
            if isinstance(kept, ast.Name):
                yield statement(f"{kept.id} = e", e=value)
        variables = [name for name in around.names if name not in around.parameters]
        yield from (statement(f"{a} = {b}") for a in variables for b in used if a != b)
    elif not around.uses_arrays:
        yield from (statement(f"{a}.remove({b})") for a, b in permutations(used, 2))
    if isinstance(node, ast.While):
        yield from (statement(f"{name} {sign} 1") for name in used for sign in ("+=", "-="))


def _results(around: Surroundings) -> list[str]:
    return [*around.names, *(f"len({name})" for name in around.parameters), *_WHEN_EMPTY]


def _indentations(
    slot: Slot, before: list[ast.stmt], node: ast.For | ast.While | ast.If, after: list[ast.stmt]
) -> Iterator[Edit]:
    """Statements that move across the start or the end of a loop or an `if`."""

    def moved(
        line: int, body: list[ast.stmt], above: list[ast.stmt], below: list[ast.stmt]
    ) -> Edit:
        block = [*above, copied(node, body=_block(*body)), *below]
        return Edit(line, Size.ORDER, "indentation", ((slot, block),))

    body = node.body
    for count in range(1, min(len(body), 4)):
        yield moved(body[-count].lineno, body[:-count], before, [*body[-count:], *after])
    for count in range(1, min(len(after), 2) + 1):
        yield moved(after[0].lineno, [*body, *after[:count]], before, after[count:])
    if not isinstance(node, _LOOPS):
        if after and not node.orelse:
            block = [*before, copied(node, orelse=after[:1]), *after[1:]]
            yield Edit(after[0].lineno, Size.ORDER, "else", ((slot, block),))
        return
    for inner in (inner for inner in body if isinstance(inner, ast.Assign)):
        yield moved(inner.lineno, [s for s in body if s is not inner], [*before, inner], after)
    for outer in (outer for outer in before if isinstance(outer, ast.Assign)):
        yield moved(outer.lineno, [outer, *body], before, after)
    # An `else` that ends a search early belongs after the loop.
    if isinstance(last := body[-1], ast.If) and last.orelse:
        kept = [*body[:-1], copied(last, orelse=[])]
        yield moved(last.orelse[0].lineno, kept, before, [*last.orelse, *after])


def _endings(slot: Slot, block: list[ast.stmt], around: Surroundings) -> Iterator[Edit]:
    """A `return` that is missing at the end, or for an empty argument."""
    last = block[-1]
    for result in () if isinstance(last, ast.Return) else _results(around):
        ended = [*block, statement(f"return {result}")]
        yield Edit(last.end_lineno or last.lineno, Size.ORDER, "return", ((slot, ended),))
    first = next((node for node in block if not _is_text(node)), last)
    for name in () if around.uses_arrays else around.parameters:
        for result in _WHEN_EMPTY:
            guarded = [statement(f"if not {name}: return {result}"), *block]
            yield Edit(first.lineno, Size.STATEMENT, "guard", ((slot, guarded),))

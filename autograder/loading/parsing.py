"""Splits a cell into top-level statements, so that one that does not parse costs only itself."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from autograder.loading import magics

_STARTS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_BINDS = re.compile(r"^(?:(?:def|class)\s+(\w+)|(\w+)\s*(?:=|\[|\.update))", re.M)
# IPython's transformer reads the whole text again for each magic in it.
_MAX_LINES_AT_ONCE = 300


@dataclass(frozen=True)
class Broken:
    """Lines that do not parse, and the name that they were meant to bind."""

    name: str
    lineno: int
    error: SyntaxError


class Parsed(NamedTuple):
    """A top-level statement."""

    node: ast.stmt | Broken
    # Whether running the cell leaves it without effect, as under %%timeit.
    aside: bool = False
    # The module that it is saved into, under %%writefile.
    file: str = ""


@lru_cache(maxsize=64)
def statements(text: str) -> tuple[Parsed, ...]:
    """Line numbers are those of `text`."""
    text = magics.uncommented(text)
    parsed = _parse(text)
    if isinstance(parsed, SyntaxError):
        # A name with a letter that could not be decoded is still one name.
        return tuple(p for node in _ipython(text.replace("\ufffd", "_")) for p in _opened(node))
    if "get_ipython" in text:
        return tuple(each for node in parsed for each in _opened(node))
    return tuple(map(Parsed, _flatten(parsed)))


def _parse(text: str) -> list[ast.stmt] | SyntaxError:
    try:
        return ast.parse(text).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or "too deeply nested")


def _ipython(text: str) -> list[ast.stmt | Broken]:
    text = magics.cleaned(text)
    if text.count("\n") <= _MAX_LINES_AT_ONCE:
        whole = _parse(magics.with_calls(text))
        if not isinstance(whole, SyntaxError):
            return list(whole)
    return list(_recover(text.split("\n")))


def _opened(node: ast.stmt | Broken) -> Iterator[Parsed]:
    """The statement with its magics turned to Python, or those in the body of a cell magic."""
    if isinstance(node, Broken):
        yield Parsed(node)
        return
    magic = magics.magic_in(node.value) if isinstance(node, ast.Expr) else None
    if magic and magic.body is not None:
        is_saved = magic.name in ("writefile", "file")
        if magic.code or is_saved or magic.name in ("timeit", "script", "python", "python3"):
            aside, file = not (magic.code or is_saved), magic.file if is_saved else ""
            for inner in statements("\n" * node.lineno + magic.body):
                if not is_saved or file:
                    yield Parsed(inner.node, aside or inner.aside, file or inner.file)
        return
    inlined = magics.Inliner(_readable).visit(ast.Module([node], []))
    yield from map(Parsed, _flatten(inlined.body))


def _readable(text: str) -> Iterator[ast.stmt]:
    return (each.node for each in statements(text) if not isinstance(each.node, Broken))


def _recover(lines: list[str]) -> Iterator[ast.stmt | Broken]:
    starts = [
        index
        for index, line in enumerate(lines)
        if _STARTS_STATEMENT.match(line) and not (index and lines[index - 1].startswith("@"))
    ]

    def parse(first: int, end: int) -> list[ast.stmt] | SyntaxError:
        return _parse("\n" * first + "\n".join(lines[first:end]))

    first = 0
    while isinstance(rest := parse(first, len(lines)), SyntaxError):
        # Keep the longest run of whole statements that comes before the error.
        start = first
        for candidate in reversed([s for s in starts if first < s < (rest.lineno or len(lines))]):
            if not isinstance(before := parse(first, candidate), SyntaxError):
                yield from before
                start = candidate
                break
        first = _end_of_statement(lines, starts, start)
        piece = "\n".join(lines[start:first])
        if isinstance(own := parse(start, first), SyntaxError):
            own = _parse("\n" * start + magics.with_calls(piece))
        if isinstance(own, SyntaxError):
            bound = _BINDS.search(piece)
            yield Broken((bound[1] or bound[2]) if bound else "", start + 1, own)
        else:
            yield from own
    yield from rest


def _end_of_statement(lines: list[str], starts: list[int], start: int) -> int:
    for end in starts:
        if end > start:
            text = "\n".join(lines[start:end])
            # Unindented text in a docstring starts nothing.
            if text.count('"""') % 2 == text.count("'''") % 2 == 0 or lines[end].startswith("def "):
                return end
    return len(lines)


def _flatten(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Opens up `if __name__ == "__main__"`, and gives each import a statement of its own."""
    for node in body:
        match node:
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()])):
                yield from _flatten(node.body)
            case ast.Import(names=[_, _, *_]):
                for alias in node.names:
                    yield ast.copy_location(ast.Import([alias]), node)
            case ast.ImportFrom(names=[_, _, *_]):
                for alias in node.names:
                    yield ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node)
            case _:
                yield node

"""Splits a cell into top-level statements, so that one that does not parse costs only itself."""

import ast
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

_CELL_MAGIC = re.compile(r"\A\s*%%(\w+).*")
_MAGICS_AROUND_PYTHON = {"time", "timeit", "capture", "prun", "writefile", "file"}
_RUN = re.compile(r"^%run +(?:-\w+ +)*[\"']?(?:\S*/)?(\w+)(?:\.py|\.ipynb)?\b.*", re.M)
_PYLAB = re.compile(r"^%pylab\b.*", re.M)
_PYLAB_IMPORTS = "from numpy import *; import numpy, numpy as np, matplotlib.pyplot as plt"
_PROMPT = re.compile(r"^(?:>>>|\.\.\.)(?: |$)", re.M)
_WRITTEN = re.compile(r"\s*%%(?:write)?file +(?:-a +)?[\"']?(?:\S*/)?(\w+)\.py\b")
_TIMED = re.compile(r"^([ \t]*)%time +", re.M)
_LINE_MAGIC = re.compile(r"^([ \t]*)(?:%[A-Za-z]|!(?!=)).*", re.M)
_STARTS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_BINDS = re.compile(r"^(?:(?:def|class)\s+(\w+)|(\w+)\s*(?:=|\[|\.update))", re.M)


@dataclass(frozen=True)
class Broken:
    """Lines that do not parse, and the name that they were meant to bind."""

    name: str
    lineno: int
    error: SyntaxError


@lru_cache(maxsize=64)
def statements(text: str) -> tuple[ast.stmt | Broken, ...]:
    """Line numbers are those of `text`."""
    parsed = _parse(text)
    if isinstance(parsed, SyntaxError):
        # A name with a letter that could not be decoded is still one name.
        text = text.replace("\ufffd", "_")
        return tuple(_recover(_without_magics(textwrap.dedent(text)).split("\n")))
    return tuple(_flatten(parsed))


def module_written(text: str) -> str | None:
    """The module that a cell saves itself as."""
    return match[1] if (match := _WRITTEN.match(text)) else None


def _parse(text: str) -> list[ast.stmt] | SyntaxError:
    try:
        return ast.parse(text).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or "too deeply nested")


def _without_magics(text: str) -> str:
    magic = _CELL_MAGIC.match(text)
    if magic:
        if magic[1] not in _MAGICS_AROUND_PYTHON:
            return ""
        text = "\n" * magic[0].count("\n") + text[magic.end() :]
    if text.lstrip().startswith(">>> "):
        text = _PROMPT.sub("", text)
    text = _TIMED.sub(r"\1", _RUN.sub(r"from \1 import *", text))
    return _LINE_MAGIC.sub(r"\1pass", _PYLAB.sub(_PYLAB_IMPORTS, text))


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
                yield from _flatten(before)
                start = candidate
                break
        first = _end_of_statement(lines, starts, start)
        own = parse(start, first)
        if isinstance(own, SyntaxError):
            bound = _BINDS.search("\n".join(lines[start:first]))
            yield Broken((bound[1] or bound[2]) if bound else "", start + 1, own)
        else:
            yield from _flatten(own)
    yield from _flatten(rest)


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

"""Finds the words in a lesson's code, and puts their translations in their place."""

import ast
import io
import json
import re
import textwrap
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from autograder.language import _

# Stands for a field of an f-string. LaTeX is full of braces, but never has this.
VALUE = re.compile(r"(\{value\d+\})")

_WORD = re.compile(r"[A-Za-z]{2}")
_PHRASE = re.compile(r"[A-Za-z]{2}\S* +\S|\S +[^\sA-Za-z]?[A-Za-z]{2}")
_DIRECTIVE = re.compile(r"#+ *(BEGIN SOLUTION|END SOLUTION|noqa|type:|fmt:|ruff:)")
_LABEL = re.compile(r"(set_|sup)?([xyz]?label|title)|text|annotate")
_DRAWS = re.compile(r"\b(plt|pyplot|ax|axes|fig|figure)\.|\.plot\b")

SpanKind = Literal["docstring", "comment", "string", "label"]


@dataclass(frozen=True)
class Span:
    """`source[start:end]` says `text`."""

    kind: SpanKind
    text: str
    start: int
    end: int
    indent: str = ""
    # The code of each field, if it is an f-string.
    values: tuple[str, ...] = ()


def spans(source: str, demo: bool) -> list[Span]:
    """Docstrings and comments. In a demo also strings, which no grade can depend on."""
    try:
        tree = ast.parse(source)
    except SyntaxError:
        # The whole file parses, so a cell cuts a statement in two. It stays as it is.
        return []
    starts = [0, *(match.end() for match in re.finditer("\n", source))]

    def place(line: int | None, column: int | None) -> int:
        # The parser counts columns in bytes.
        start = starts[(line or 1) - 1]
        return start + len(source[start:].encode()[:column].decode())

    found = list(_comments(source, starts))
    for kind, node in _literals(tree, demo, "label" if _DRAWS.search(source) else "string"):
        start, end = (
            place(node.lineno, node.col_offset),
            place(node.end_lineno, node.end_col_offset),
        )
        text, values = _template(node)
        if kind == "docstring":
            first, _newline, rest = text.partition("\n")
            text = f"{first}\n{textwrap.dedent(rest)}".strip()
        # A comment may stand between the pieces of one string.
        found = [span for span in found if not start < span.start < end]
        found.append(Span(kind, text, start, end, " " * node.col_offset, values))
    return sorted(
        (span for span in found if _WORD.search(VALUE.sub("", span.text))), key=lambda s: s.start
    )


def translated(source: str, demo: bool) -> str:
    """`source` in the language in use. Whatever a translation holds, it stays text."""
    for span in reversed(spans(source, demo)):
        if (text := _(span.text)) != span.text:
            source = source[: span.start] + _code(span, text, source) + source[span.end :]
    return source


def docstring(text: str, indent: str = "") -> str:
    body = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    if "\n" in body or body.endswith('"'):
        body += "\n"
    return textwrap.indent(f'"""{body}"""', indent).lstrip()


def _code(span: Span, text: str, source: str) -> str:
    if span.kind == "docstring":
        return docstring(text, span.indent)
    if span.kind == "comment":
        return "# " + f"\n{span.indent}# ".join(text.splitlines())
    pieces = [json.dumps(piece, ensure_ascii=False)[1:-1] for piece in VALUE.split(text)]
    literal = f'"{"".join(pieces)}"'
    if span.values:
        fields = {f"{{value{n}}}": code for n, code in enumerate(span.values, 1)}
        escaped = (fields.get(p) or p.replace("{", "{{").replace("}", "}}") for p in pieces)
        literal = f'f"{"".join(escaped)}"'
    if span.kind == "label":
        return f"legible({literal}, {source[span.start : span.end]})"
    return literal


def _comments(source: str, starts: list[int]) -> Iterator[Span]:
    """Lines of comment that follow one another are one text."""
    found: list[Span] = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type != tokenize.COMMENT or _DIRECTIVE.match(token.string):
            continue
        start, text = starts[token.start[0] - 1] + token.start[1], token.string.lstrip("# ")
        end, indent = start + len(token.string), " " * token.start[1]
        if found and source[found[-1].end : start] == f"\n{found[-1].indent}":
            above = found.pop()
            start, text = above.start, f"{above.text}\n{text}"
        found.append(Span("comment", text, start, end, indent))
    yield from found


def _literals(
    node: ast.AST, demo: bool, phrases: SpanKind, shown: SpanKind | None = None
) -> Iterator[tuple[SpanKind, ast.expr]]:
    """What is printed or is a label, and any other string that reads as a phrase."""
    if isinstance(node, ast.Constant | ast.JoinedStr):
        text = VALUE.sub("", _template(node)[0])
        if demo and text and (shown or _PHRASE.search(text)):
            yield shown or phrases, node
        return
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
        children.remove(first := node.body[0])
        assert isinstance(first, ast.Expr)
        yield "docstring", first.value
    if isinstance(node, ast.Subscript | ast.Dict):
        # A key must be the same in every cell, and on every machine.
        phrases = "string"
    inner: SpanKind | None = None
    if isinstance(node, ast.Call | ast.keyword):
        name = ast.unparse(node.func) if isinstance(node, ast.Call) else node.arg or ""
        if name == "print":
            inner = "string"
        elif _LABEL.fullmatch(name.rpartition(".")[2]):
            inner = "label"
    for child in children:
        yield from _literals(child, demo, phrases, inner)


def _template(node: ast.expr) -> tuple[str, tuple[str, ...]]:
    """A string's text, with a placeholder for each of an f-string's fields."""
    text, values = "", []
    for piece in node.values if isinstance(node, ast.JoinedStr) else [node]:
        if isinstance(piece, ast.FormattedValue):
            values.append(ast.unparse(piece))
            text += f"{{value{len(values)}}}"
        elif isinstance(piece, ast.Constant) and isinstance(piece.value, str):
            text += piece.value
    return text, tuple(values)

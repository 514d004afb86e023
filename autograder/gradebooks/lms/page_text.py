"""A feedback page as plain text, a script or a notebook, for an LMS that returns no web page."""

import html
import re
from dataclasses import dataclass
from typing import Literal

from msgspec import json

# The pages are ours, so each < starts a tag. html.parser would take several times as long.
_TAG = re.compile(r'<(/?)(\w+)(?:[^>]*? class="([^"]*)")?[^>]*>([^<]*)')
_UNSEEN = re.compile(r"<(head|figure|svg)\b.*?</\1>", re.DOTALL)
_LINES = {"p", "div", "section", "header", "li", "dt", "summary", "ul", "dl", "details"}
_HEADINGS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4}
_ENDS_BLOCK = {"pre", "ol", "tr", *_HEADINGS, *_LINES} - {"dt"}
_SEPARATORS = {"td": " · ", "dd": ": "}
_TICKS = {"yes": "✓ ", "no": "✗ "}
# Whatever Markdown, HTML or MathJax might obey, in the middle of a line or at its start.
_MARKUP = re.compile(r"[\\`*\[\]<>&$|~#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=[0-9])[.)](?= )")


@dataclass
class _Block:
    kind: Literal["heading", "line", "row", "code"]
    text: str = ""
    level: int = 0


def _split(page: bytes) -> list[_Block]:
    """The page's headings, lines, table rows and pieces of code."""
    blocks = [_Block("line")]
    for closes, tag, style, text in _TAG.findall(_UNSEEN.sub("", page.decode(errors="replace"))):
        last = blocks[-1]
        if closes:
            if tag in _ENDS_BLOCK:
                blocks.append(_Block("line"))
        elif tag == "pre" or (tag, style) == ("ol", "code"):
            blocks.append(_Block("code"))
        elif last.kind == "code":
            # In the listing, each line is an item, and a label may follow it.
            last.text += {"li": "\n", "b": "  # ← "}.get(tag, "")
        elif tag in _HEADINGS:
            blocks.append(_Block("heading", level=_HEADINGS[tag]))
        elif tag == "tr":
            blocks.append(_Block("row"))
        elif tag in _LINES:
            blocks.append(_Block("line", _TICKS.get(style, "")))
        elif tag in _SEPARATORS and style != "meter":
            last.text += _SEPARATORS[tag]
        blocks[-1].text += html.unescape(text)
    return [block for block in blocks if block.text.strip()]


def _blocks(page: bytes) -> list[_Block]:
    blocks = []
    for block in _split(page):
        if block.kind == "code":
            blocks.append(_Block("code", block.text.strip("\n")))
        else:
            pieces = block.text.splitlines() if block.kind == "line" else [block.text]
            lines = (" ".join(piece.split()) for piece in pieces)
            blocks += [_Block(block.kind, line, block.level) for line in lines]
    return [block for block in blocks if block.text]


def _plain_lines(page: bytes) -> list[str]:
    lines = []
    for block in _blocks(page):
        if block.kind == "code":
            lines += [f"    {line}" for line in block.text.splitlines()]
        elif block.kind == "heading" and block.level <= 2:
            lines += ["", block.text, "=" * len(block.text)]
        else:
            lines.append(block.text)
    return lines[1:] if lines[:1] == [""] else lines


def as_text(page: bytes) -> bytes:
    return "".join(f"{line}\n" for line in _plain_lines(page)).encode()


def as_script(page: bytes) -> bytes:
    """Nothing but comments."""
    return "".join(f"# {line}".rstrip() + "\n" for line in _plain_lines(page)).encode()


def as_notebook(page: bytes) -> bytes:
    """A Markdown cell for each section of the page."""
    sections: list[list[str]] = []
    for block in _blocks(page):
        if not sections or block.level == 2:
            sections.append([])
        sections[-1].append(_markdown(block))
    cells = [{"cell_type": "markdown", "metadata": {}, "source": "\n\n".join(s)} for s in sections]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.format(json.encode(notebook), indent=1)


def _markdown(block: _Block) -> str:
    if block.kind == "code":
        fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", block.text)))
        return f"{fence}python\n{block.text}\n{fence}"
    text = _MARKUP.sub(lambda found: f"&#{ord(found[0])};", block.text)
    return f"{'#' * block.level} {text}".lstrip()

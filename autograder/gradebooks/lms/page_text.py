"""A feedback page as plain text, a script or a notebook, for an LMS that returns no web page."""

import re
from dataclasses import dataclass
from html.parser import HTMLParser
from typing import Literal

from msgspec import json

_UNSEEN = {"head", "style", "script", "figure", "svg"}
_LINES = {"p", "div", "section", "header", "li", "dt", "summary", "ul", "dl", "details"}
_HEADINGS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4}
_TICKS = {"yes": "✓ ", "no": "✗ "}
# Whatever Markdown, HTML or MathJax might obey, in the middle of a line or at its start.
_MARKUP = re.compile(r"[\\`*\[\]<>&$|~#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=[0-9])[.)](?= )")


@dataclass
class _Block:
    kind: Literal["heading", "line", "row", "code"]
    text: str = ""
    level: int = 0


class _Reader(HTMLParser):
    """Splits a page into headings, lines and pieces of code."""

    def __init__(self, page: bytes) -> None:
        super().__init__()
        self.blocks = [_Block("line")]
        self.unseen = 0
        self.feed(page.decode(errors="replace"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        kind, last = dict(attrs).get("class") or "", self.blocks[-1]
        self.unseen += tag in _UNSEEN
        if tag == "pre" or (tag, kind) == ("ol", "code"):
            self.blocks.append(_Block("code"))
        elif last.kind == "code":
            # In the listing, each line is an item, and a label may follow it.
            last.text += {"li": "\n", "b": "  # ← "}.get(tag, "")
        elif tag in _HEADINGS:
            self.blocks.append(_Block("heading", level=_HEADINGS[tag]))
        elif tag == "tr":
            self.blocks.append(_Block("row"))
        elif tag in _LINES:
            self.blocks.append(_Block("line", _TICKS.get(kind, "")))
        elif tag == "td" and kind != "meter":
            last.text += " · "
        elif tag == "dd":
            last.text += ": "

    def handle_endtag(self, tag: str) -> None:
        self.unseen -= tag in _UNSEEN
        if tag in ("pre", "ol", "tr", *_HEADINGS, *_LINES - {"dt"}):
            self.blocks.append(_Block("line"))

    def handle_data(self, data: str) -> None:
        if not self.unseen:
            self.blocks[-1].text += data


def _blocks(page: bytes) -> list[_Block]:
    blocks = []
    for block in _Reader(page).blocks:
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

"""A student's code as numbered lines, cut down to what matters when there is too much of it."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape

from markupsafe import Markup
from msgspec import Struct

from autograder.language import _
from autograder.results.model import PartResult, Place
from autograder.results.wording import suspects
from autograder.sources import Source
from autograder.text import clipped

MAX_LINES = 600
MAX_CHARACTERS = 40_000
MAX_FRAMES = 8
_MAX_WIDTH = 240
_AROUND, _BODY = 3, 40


class Highlight(Struct):
    anchor: str
    labels: list[str]
    failing: bool = False
    # How many of the next lines belong with it.
    reach: int = 0


# By file and cell, then by line.
Highlights = dict[tuple[str, int | None], dict[int, Highlight]]


class Listing(Struct, frozen=True):
    html: Markup
    lines_left_out: int
    # The id of each place's line, where it is listed.
    anchors: dict[Place, str]


def frames(traceback: Sequence[Place]) -> list[Place]:
    """The innermost calls, and those of a recursion once."""
    return list(dict.fromkeys(reversed(traceback)))[:MAX_FRAMES][::-1]


def build(sources: Sequence[Source], parts: Mapping[str, PartResult]) -> Listing:
    marks: Highlights = {}
    anchors: dict[Place, str] = {}
    for place, label, failing, reach in _places(parts):
        lines = marks.setdefault((place.file, place.cell), {})
        mark = lines.setdefault(place.line, Highlight(f"L{len(anchors)}", []))
        anchors[place] = mark.anchor
        mark.failing |= failing
        mark.reach = max(mark.reach, reach)
        if label not in mark.labels:
            mark.labels.append(label)

    cells = [(s.path, cell) for s in sources for cell in s.cells if cell.text.strip()]
    whole = (
        sum(len(cell.text) for _path, cell in cells) <= MAX_CHARACTERS
        and sum(cell.text.count("\n") + 1 for _path, cell in cells) <= MAX_LINES
    )
    if not whole and not marks and cells:
        # With nothing to point at, the beginning is the best guide to what was handed in.
        marks[cells[0][0], cells[0][1].number] = {1: Highlight("", [], reach=_BODY)}
    html, listed, left_out, last_path = [], set(), 0, None
    for path, cell in cells:
        own = marks.get((path, cell.number), {})
        if not whole and not own:
            left_out += cell.text.rstrip().count("\n") + 1
            continue
        text = cell.text.rstrip().split("\n")
        spans = [(1, len(text))] if whole else _spans(own, len(text))
        left_out += len(text) - sum(last - first + 1 for first, last in spans)
        listed |= {mark.anchor for line, mark in own.items() if 1 <= line <= len(text)}
        if path != last_path:
            html.append(f"<h3>{escape(last_path := path)}</h3>")
        if cell.number is not None:
            html.append(f"<h4>{escape(_('Cell {number}').format(number=cell.number))}</h4>")
        html += [_lines(text[first - 1 : last], first, own) for first, last in spans]
    anchors = {place: anchor for place, anchor in anchors.items() if anchor in listed}
    return Listing(Markup("\n".join(html)), left_out, anchors)


def _places(parts: Mapping[str, PartResult]) -> Iterator[tuple[Place, str, bool, int]]:
    """Each place with its label, whether it failed, and its reach."""
    for name, part in parts.items():
        if part.definition:
            yield part.definition, _("Graded as {part}").format(part=name), False, _BODY
        for place in suspects(part):
            yield place, _("Look here for {part}").format(part=name), True, _AROUND
        calls = frames(part.failure.traceback) if part.failure else []
        for place in calls[:-1]:
            yield place, _("On the way to the failure in {part}").format(part=name), False, _AROUND
        for place in calls[-1:]:
            yield place, _("{part} stopped here").format(part=name), True, _AROUND


def _spans(marks: Mapping[int, Highlight], length: int) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for line in sorted(line for line in marks if 1 <= line <= length):
        first, last = max(line - _AROUND, 1), min(line + marks[line].reach, length)
        if spans and first <= spans[-1][1] + 1:
            first, reached = spans.pop()
            last = max(last, reached)
        spans.append((first, last))
    return spans


def _lines(text: list[str], first: int, marks: Mapping[int, Highlight]) -> str:
    """Escaped in one go: a template's loop over the lines would cost more than all the page."""
    if max(map(len, text)) > _MAX_WIDTH:
        text = [clipped(line, _MAX_WIDTH) for line in text]
    lines = escape("\n".join(text), quote=False).split("\n")
    items = [f"<li>{line}" for line in lines]
    for number, mark in marks.items():
        if mark.labels and 0 <= (index := number - first) < len(items):
            kind, label = "failing" if mark.failing else "marked", escape(" · ".join(mark.labels))
            items[index] = f'<li id="{mark.anchor}" class="{kind}">{lines[index]}<b>{label}</b>'
    return f'<ol class="code" start="{first}">{"".join(items)}</ol>'

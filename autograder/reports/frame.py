"""One panel with axes, written as SVG. It needs no style sheet, though a page may recolour it."""

import math
from collections.abc import Iterable, Sequence
from html import escape

from autograder.language import is_wide
from autograder.results.pictures import Point, Points, Range

WIDTH, HEIGHT = 340, 240
_LEFT, _RIGHT, _TOP, _BOTTOM = 72, 322, 44, 200
# What is drawn may reach this far beyond the axes, so that a marker on them is whole.
_EDGE = 7
_STYLES = {
    "got": 'stroke="#ad3220" stroke-width="2.5"',
    "got thin": 'stroke="#ad3220" stroke-width="1.3"',
    "got dots": 'stroke="#ad3220" stroke-width="6.5"',
    "expected": 'stroke="#1d5aa6" stroke-width="1.5" stroke-dasharray="4 4"',
    "expected thin": 'stroke="#1d5aa6" stroke-width="1.3" stroke-dasharray="4 4"',
    "expected dots": 'stroke="#1d5aa6" stroke-width="4.5"',
    "grid": 'stroke="#dddcd6"',
    "ring": 'stroke="#1d2127" stroke-width="1.5"',
}


def limits(values: Iterable[float]) -> Range:
    """The lowest and the highest, which are never the same."""
    found = list(values) or [0.0]
    low, high = min(found), max(found)
    margin = 0.0 if high > low else abs(low) / 2 or 1.0
    return low - margin, high + margin


class Frame:
    """Takes points in the units of the data. Every text stays text."""

    def __init__(self, across: Range, up: Range, whole_x: bool = False) -> None:
        self._across, self._up = across, up
        self._drawn: list[str] = []
        self._around: list[str] = []
        for value, label in _ticks(*up):
            y = self._y(value)
            self._around.append(_path("grid", f"M{_LEFT} {y}H{_RIGHT}"))
            self._around.append(_text(_LEFT - _EDGE, y + 4, label, "end"))
        for value, label in _ticks(*across, 1 if whole_x else 0):
            x = self._x(value)
            self._around.append(_path("grid", f"M{x} {_TOP}V{_BOTTOM}"))
            self._around.append(_text(x, _BOTTOM + 18, label))

    def label(self, x_label: str, y_label: str, title: str) -> None:
        """Long texts are cut."""
        middle, upright = (_LEFT + _RIGHT) // 2, (_TOP + _BOTTOM) // 2
        self._around += [
            _text(middle, _TOP - 11, _cut(title, 42)),
            _text(middle, HEIGHT - 6, _cut(x_label, 42)),
            f'<g transform="rotate(-90)">{_text(-upright, 13, _cut(y_label, 32))}</g>',
        ]

    def lines(self, kind: str, lines: Iterable[Points]) -> None:
        """Each joins its points in order."""
        self._drawn.append(
            _path(kind, "".join(f"M{'L'.join(map(self._at, p))}" for p in lines if p))
        )

    def marks(self, kind: str, points: Iterable[Point]) -> None:
        """A dot at each."""
        self._drawn.append(_path(f"{kind} dots", "".join(f"M{self._at(p)}h0" for p in points)))

    def ring(self, point: Point) -> None:
        """Draws the eye to a point."""
        self._drawn.append(_path("ring", f"M{self._at(point)}m-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0"))

    def series(self, kind: str, values: Sequence[float | None]) -> None:
        """A line with a dot at each of its ends, and a cross above each missing value."""
        runs: list[list[Point]] = [[]]
        for step, value in enumerate(values):
            if value is None:
                runs.append([])
                cross = f"M{self._x(step)} {_TOP - 14}m-3-3l6 6m0-6l-6 6"
                self._around.append(_path("got thin", cross))
            else:
                runs[-1].append((step, value))
        self.lines(kind, map(tuple, runs))
        self.marks(kind, (run[end] for run in runs if run for end in (0, -1)))

    def svg(self, **legend: str) -> str:
        """`legend` names each kind of line."""
        keys, left = [], _LEFT
        for kind, name in legend.items():
            if name:
                keys += [_path(kind, f"M{left} 12h20"), _text(left + 26, 16, name, "start")]
                left += 125
        x, y = _LEFT - _EDGE, _TOP - _EDGE
        width, height = _RIGHT + _EDGE - x, _BOTTOM + _EDGE - y
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
            f'viewBox="0 0 {WIDTH} {HEIGHT}" fill="none" stroke-linecap="round" '
            'stroke-linejoin="round" font-family="sans-serif" font-size="11">'
            f'<rect class="paper" width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>'
            f"{''.join(keys + self._around)}"
            f'<svg x="{x}" y="{y}" width="{width}" height="{height}" '
            f'viewBox="{x} {y} {width} {height}">{"".join(self._drawn)}</svg></svg>'
        )

    def _at(self, point: Point) -> str:
        return f"{self._x(point[0])} {self._y(point[1])}"

    def _x(self, value: float) -> float:
        return _scaled(value, self._across, _LEFT, _RIGHT)

    def _y(self, value: float) -> float:
        return _scaled(value, self._up, _BOTTOM, _TOP)


def _scaled(value: float, ends: Range, start: int, end: int) -> float:
    share = (value - ends[0]) / (ends[1] - ends[0])
    # A browser drops a path with a huge number in it.
    return round(start + min(max(share, -1e4), 1e4) * (end - start), 1)


def _ticks(low: float, high: float, least: float = 0) -> list[tuple[float, str]]:
    """Two to five round numbers, at least `least` apart."""
    rough = max((high - low) / 4, least, 1e-300, 1e-9 * abs(low))
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough * 0.81)
    values = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    digits = next(
        (n for n in range(6, 12) if len({f"{v:.{n}g}" for v in values}) == len(values)), 12
    )
    return [(value, f"{value:.{digits}g}") for value in values]


def _cut(text: str, columns: int) -> str:
    used = 0
    for index, character in enumerate(text):
        used += 1 + is_wide(character)
        if used > columns:
            return f"{text[:index]}…"
    return text


def _path(kind: str, steps: str) -> str:
    return f'<path class="{kind}" {_STYLES[kind]} d="{steps}"/>' if steps else ""


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    # These two are no characters to XML.
    safe = escape(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
    return (
        f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="#5b626c">{safe}</text>' if text else ""
    )

"""A returned curve and the expected one, as inline SVG."""

import math
from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup
from msgspec import Struct

from autograder.results.model import Curve

Series = Sequence[float | None]

_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 310, 24, 150
# Beyond this ratio of heights, shared axes would flatten the expected curve into a line.
_MAX_STRETCH = 6


class Plot(Struct, frozen=True):
    """One panel with both curves, or the student's and then the expected one."""

    panels: tuple[Markup, ...]
    has_gaps: bool


@lru_cache(maxsize=256)  # Students who make the same mistake get the same curve.
def draw(curve: Curve) -> Plot:
    got, expected = _finite(curve.got), _finite(curve.expected)
    steps = max(len(got), len(expected), 2) - 1
    low, high = _limits([*got, *expected])
    own_low, own_high = _limits(expected)
    groups = [{"expected": expected, "got": got}]
    if high - low > _MAX_STRETCH * (own_high - own_low):
        groups = [{"got": got}, {"expected": expected}]
    return Plot(tuple(_panel(group, steps) for group in groups), None in got)


def _finite(series: Series) -> Series:
    # The bound keeps the difference of two values finite.
    return [v if v is not None and math.isfinite(v) and abs(v) < 1e300 else None for v in series]


def _limits(series: Series) -> tuple[float, float]:
    values = [value for value in series if value is not None] or [0.0]
    low, high = min(values), max(values)
    margin = 0.0 if high > low else abs(low) / 2 or 1.0
    return low - margin, high + margin


def _panel(group: dict[str, Series], steps: int) -> Markup:
    low, high = _limits([value for series in group.values() for value in series])
    shapes = []
    for y, level in ((_BOTTOM, low), ((_TOP + _BOTTOM) // 2, (low + high) / 2), (_TOP, high)):
        label = f"{level:.4g}" if 1e-3 <= abs(level) < 1e4 else f"{level:.2g}"
        shapes.append(f'<path class="grid" d="M{_LEFT} {y}H{_RIGHT}"/>')
        shapes.append(f'<text x="{_LEFT - 7}" y="{y + 4}" text-anchor="end">{label}</text>')
    for step in sorted({0, steps // 2, steps}):
        shapes.append(f'<text x="{_x(step, steps)}" y="168" text-anchor="middle">{step}</text>')
    for kind, series in group.items():
        line, gaps, joined = [], [], False
        for step, value in enumerate(series):
            x = _x(step, steps)
            if value is None:
                gaps.append(f"M{x} 9m-3-3l6 6m0-6l-6 6")
            else:
                height = _BOTTOM - (value - low) / (high - low) * (_BOTTOM - _TOP)
                # "h0" leaves a dot where a value has no neighbour to be joined to.
                line.append(f"L{x} {height:.1f}" if joined else f"M{x} {height:.1f}h0")
            joined = value is not None
        shapes.append(f'<path class="{kind}" d="{"".join(line)}"/>')
        if gaps:
            shapes.append(f'<path class="gap" d="{"".join(gaps)}"/>')
    return Markup("".join(shapes))


def _x(step: int, steps: int) -> str:
    return f"{_LEFT + step / steps * (_RIGHT - _LEFT):.1f}"

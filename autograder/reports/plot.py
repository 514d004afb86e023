"""A student's curve or plot beside the expected one, as SVG for a page or a notebook."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct

from autograder.language import N_, _, joined, phrase
from autograder.reports.frame import HEIGHT, WIDTH, Frame, limits
from autograder.results.model import Curve, PartResult
from autograder.results.pictures import Picture, Pictures, Point, Points, Range

# Beyond this ratio of sizes, shared axes flatten the smaller of two drawings.
_MAX_STRETCH = 6
# A gap below this share of the height is hidden by the width of the lines.
_SMALLEST_GAP = 0.04
_YOURS, _EXPECTED, _GAP = N_("Yours"), N_("Expected"), N_("Yours minus expected")


class Figure(Struct, frozen=True):
    """Rows of panels, each a whole `svg` element, in the language in use."""

    rows: tuple[tuple[str, ...], ...]
    caption: str

    def svg(self) -> str:
        """All the panels as one image."""
        placed = "".join(
            f'<g transform="translate({across * WIDTH} {down * HEIGHT})">{panel}</g>'
            for down, row in enumerate(self.rows)
            for across, panel in enumerate(row)
        )
        size = f'width="{WIDTH * max(map(len, self.rows))}" height="{HEIGHT * len(self.rows)}"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{placed}</svg>'


def figures(part: PartResult) -> list[Figure]:
    """All that there is to draw for a part."""
    pictures = part.failure.pictures if part.failure else None
    # A translated word tells the languages apart in the cache.
    return [_figure(found, _(_YOURS)) for found in (pictures, part.curve) if found]


@lru_cache(maxsize=256)  # Students who make the same mistake get the same figure.
def _figure(found: Curve | Pictures, language: str) -> Figure:
    return _of_curve(found) if isinstance(found, Curve) else _of_pictures(found)


def _of_curve(curve: Curve) -> Figure:
    got, expected = _finite(curve.got), _finite(curve.expected)
    steps = (0.0, max(len(got), len(expected), 2) - 1.0)
    heights, own = limits(_values([*got, *expected])), limits(_values(expected))
    notes = [phrase("{name}, step by step, on a practice input.", name=curve.name)]
    both = Frame(steps, heights, whole_x=True)
    both.series("got", got)
    both.series("expected", expected)
    panels = [both.svg(got=_(_YOURS), expected=_(_EXPECTED))]
    pairs = enumerate(zip(got, expected, strict=False))
    gap = tuple((float(n), a - b) for n, (a, b) in pairs if a is not None and b is not None)
    if _size(heights) > _MAX_STRETCH * _size(own):
        alone = Frame(steps, own, whole_x=True)
        alone.series("expected", expected)
        panels.append(alone.svg(expected=_(_EXPECTED)))
        notes.append(phrase("The two scales differ."))
    else:
        panels += _enlarged(gap, steps, heights, whole_x=True)
    if len(got) != len(expected):
        text = N_("The number of values is {own} in yours, and {other} in the expected one.")
        notes.append(phrase(text, own=len(got), other=len(expected)))
    if None in got:
        notes.append(phrase("A cross marks a value that is too large, or not a number."))
    return Figure((tuple(panels),), _(joined(" ", *notes)))


def _enlarged(gap: Points, across: Range, heights: Range, whole_x: bool = False) -> list[str]:
    """A panel for a difference that would not be seen otherwise."""
    if not 0 < max((abs(y) for _x, y in gap), default=0) < _SMALLEST_GAP * _size(heights):
        return []
    frame = Frame(across, limits([0.0, *(y for _x, y in gap)]), whole_x)
    frame.lines("got", [gap])
    return [frame.svg(got=_(_GAP))]


def _of_pictures(pictures: Pictures) -> Figure:
    rows, shared = [], True
    for index, (got, expected) in enumerate(pictures.pairs):
        number = f" · {index + 1}" if got and pictures.pairs[1:] else ""
        spot = pictures.spot if index == pictures.pair else None
        view = _shared_view(got, expected) if got and expected and not pictures.own_views else None
        shared &= bool(view) or not (got and expected)
        row = []
        if got:
            frame = _frame("got", got, view, spot)
            # Laid over a missing line, the expected one would hide that it is missing.
            astray = view and index == pictures.pair and (pictures.gap or (spot and got.contours))
            if under := astray and expected and (*expected.lines, *expected.contours):
                frame.lines("expected", under)
            row.append(frame.svg(got=_(_YOURS) + number, expected=_(_EXPECTED) if under else ""))
        if expected:
            row.append(_frame("expected", expected, view, spot).svg(expected=_(_EXPECTED)))
        rows.append(tuple(row))
        if view and index == pictures.pair and (enlarged := _enlarged(pictures.gap, *view)):
            rows.append(tuple(enlarged))
    notes = [phrase("The markers, lines and contours of this call, drawn again on linear axes.")]
    if not shared:
        notes.append(phrase("The two scales differ."))
    if pictures.spot:
        notes.append(phrase("The ring marks the point that is named above."))
    return Figure(tuple(rows), _(joined(" ", *notes)))


def _shared_view(*pictures: Picture) -> tuple[Range, Range] | None:
    """On axes of its own, a wrong line would look just like the right one."""
    across, up = [p.x_view for p in pictures], [p.y_view for p in pictures]
    view = limits(x for ends in across for x in ends), limits(y for ends in up for y in ends)
    sizes = zip(view, (across[-1], up[-1]), strict=True)
    return view if all(_size(both) <= _MAX_STRETCH * _size(own) for both, own in sizes) else None


def _frame(
    kind: str, picture: Picture, view: tuple[Range, Range] | None, spot: Point | None
) -> Frame:
    frame = Frame(*(view or (limits(picture.x_view), limits(picture.y_view))))
    frame.label(picture.x_label, picture.y_label, picture.title)
    frame.lines(f"{kind} thin", picture.contours)
    frame.lines(kind, picture.lines)
    frame.marks(kind, picture.marks)
    if spot:
        frame.ring(spot)
    return frame


def _finite(series: Sequence[float | None]) -> list[float | None]:
    # The bound keeps the difference of two values finite.
    return [v if v is not None and math.isfinite(v) and abs(v) < 1e300 else None for v in series]


def _values(series: Iterable[float | None]) -> list[float]:
    return [value for value in series if value is not None]


def _size(ends: Range) -> float:
    return ends[1] - ends[0]

"""How a student's panel differs from the expected one, each as a true statement.

A statement ends a sentence that starts with "In your plot, ".
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from autograder.checks.plots import Panel, found_among
from autograder.language import N_, phrase
from autograder.text import clipped, visible

# For each text: what is said if it is missing, and if it is another.
_TEXTS = {
    "title": (
        N_("there is no title."),
        N_("the title is “{text}”. The expected one is “{other}”."),
    ),
    "y_label": (
        N_("the vertical axis has no label."),
        N_("the vertical axis is labelled “{text}”. The expected label is “{other}”."),
    ),
    "x_label": (
        N_("the horizontal axis has no label."),
        N_("the horizontal axis is labelled “{text}”. The expected label is “{other}”."),
    ),
}
_VIEWS = (
    N_("the horizontal axis runs from {low} to {high}, which leaves out {value}."),
    N_("the vertical axis runs from {low} to {high}, which leaves out {value}."),
)
_CLOSE = 1e-5
_MAX_SEGMENTS = 1_000


@dataclass(frozen=True)
class Fact:
    """One difference."""

    text: str
    # The fields of the student's panel that would do away with it.
    repair: dict[str, Any] = field(default_factory=dict)
    spot: Any = None
    # Rows of x, and of the student's height minus the expected one.
    gap: Any = ()


def of_view(got: Panel, want: Panel) -> Iterator[Fact]:
    """What lies beyond the limits of the axes."""
    # Contours fill their panel, so it is the whole of the expected view that matters.
    needed = np.transpose([want.x_view, want.y_view]) if want.contours else got.points
    for axis, (name, view) in enumerate((("x_view", got.x_view), ("y_view", got.y_view))):
        beyond = np.maximum(view[0] - needed[:, axis], needed[:, axis] - view[1])
        if len(needed) and beyond.max() > 0:
            value, every = needed[beyond.argmax(), axis], [*view, *needed[:, axis]]
            text = phrase(_VIEWS[axis], **_numbers(low=view[0], high=view[1], value=value))
            yield Fact(text, {name: [float(min(every)), float(max(every))]})


def of_texts(got: Panel, want: Panel) -> Iterator[Fact]:
    """The title and the labels."""
    for name, (missing, another) in _TEXTS.items():
        own, other = getattr(got, name), getattr(want, name)
        if other and own != other:
            quoted = {"text": own, "other": other}
            quoted = {k: visible(clipped(v, 80), one_line=True) for k, v in quoted.items()}
            yield Fact(phrase(another, **quoted) if own else phrase(missing), {name: other})


def of_marks(got: Panel, want: Panel) -> Iterator[Fact]:
    """Markers that are missing, or that should not be there."""
    if not len(want.marks):
        return
    missing = want.marks[~found_among(want.marks, got.marks)]
    extra = got.marks[~found_among(got.marks, want.marks)]
    repair = {"marks": want.marks}
    if not len(got.marks):
        yield Fact(phrase("there are no markers."), repair)
    elif len(missing):
        text = phrase(
            "there is no marker at {point}. Markers missing: {count} of {total}.",
            count=len(missing),
            total=len(want.marks),
            point=_point(missing[0]),
        )
        yield Fact(text, repair, missing[0])
    elif len(extra):
        said = N_("there is a marker at {point}, where the expected plot has none.")
        yield Fact(phrase(said, point=_point(extra[0])), repair, extra[0])


def of_lines(got: Panel, want: Panel) -> Iterator[Fact]:
    """Each expected line that the student's panel lacks."""
    lines = list(got.lines)
    for line in want.lines:
        ends = ends_of(line)
        if got.has_line(*ends) if is_straight(line) else got.has_points(line):
            continue
        # A series may be drawn as markers, unless the markers are there for something else.
        marks = [got.marks] if len(got.marks) and not len(want.marks) else []
        others = [own for own in (*got.lines, *got.endless) if not _is_one_of(own, want.lines)]
        if not (drawn := others or marks):
            fact = Fact(phrase("there is no line."))
            if got.lines:
                text = N_("there is no line from {start} to {end}.")
                fact = Fact(phrase(text, start=_point(ends[0]), end=_point(ends[1])))
        elif others and is_straight(line):
            fact = _of_straight_line(drawn, ends)
        else:
            fact = _of_curve(min(drawn, key=lambda own: abs(len(own) - len(line))), line)
        lines = [*lines, line]
        yield Fact(fact.text, {"lines": lines}, fact.spot, fact.gap)


def _of_straight_line(drawn: list[np.ndarray], ends: np.ndarray) -> Fact:
    straight = list(filter(is_straight, drawn))
    if not straight:
        return Fact(phrase("no line runs straight from left to right."))
    gaps = [heights(own, ends[:, 0]) - ends[:, 1] for own in straight]
    own, gap = min(zip(straight, gaps, strict=True), key=lambda pair: abs(pair[1]).max())
    small = _CLOSE * abs(ends[:, 1]).max()
    if abs(gap).max() <= small:
        pieces = [own for own, gap in zip(straight, gaps, strict=True) if abs(gap).max() <= small]
        text = N_("the line runs from x = {start} to {end}. It should run from {low} to {high}.")
        return _of_reach(np.concatenate(pieces), ends, text)
    if abs(gap[1] - gap[0]) > small:
        text = N_("the line has a slope of {own}. The expected slope is {other}.")
        values = _numbers(own=_slope(own), other=_slope(ends))
    else:
        text = N_("the line has the right slope, but is too low by {gap}.")
        if gap[0] > 0:
            text = N_("the line has the right slope, but is too high by {gap}.")
        values = _numbers(gap=abs(gap[0]))
    return Fact(phrase(text, **values), gap=np.column_stack([ends[:, 0], gap]))


def _of_reach(own: np.ndarray, line: np.ndarray, text: str) -> Fact:
    (start, end), (low, high) = ends_of(own)[:, 0], ends_of(line)[:, 0]
    return Fact(phrase(text, **_numbers(start=start, end=end, low=low, high=high)))


def _of_curve(own: np.ndarray, line: np.ndarray) -> Fact:
    width = np.ptp(line[:, 0])
    if abs(np.ptp(own[:, 0]) - width) > _CLOSE * width:
        text = N_(
            "the points go from x = {start} to {end}. The expected ones go from {low} to {high}."
        )
        return _of_reach(own, line, text)
    if len(own) != len(line):
        own = own[[abs(own[:, 0] - x).argmin() for x in line[:, 0]]]
    gap = own[:, 1] - line[:, 1]
    # Steps may be counted from 0 or from 1, so a wrong height says more than a wrong place.
    apart = abs(gap) if not np.allclose(own[:, 1], line[:, 1], atol=0) else abs(own - line)[:, 0]
    index = apart.argmax()
    text = N_("there is a point at {point}, where the expected plot has {other}.")
    text = phrase(text, point=_point(own[index]), other=_point(line[index]))
    return Fact(text, spot=own[index], gap=np.column_stack([line[:, 0], gap]))


def of_contours(got: Panel, want: Panel) -> Iterator[Fact]:
    """How many contours there are, and where they run."""
    if not want.contours:
        return
    levels = {"levels": want.levels, "levels_shown": want.levels_shown}
    whole = levels | {"contours": want.contours, "x_view": want.x_view, "y_view": want.y_view}
    if not got.contours and not got.levels:
        yield Fact(phrase("there are no contours on flat axes."), whole)
        return
    if got.levels < want.levels or got.levels_shown < want.levels_shown:
        text = N_("the heights reach only {shown} of the {count} contour levels.")
        if got.levels_shown == got.levels:
            text = N_("the number of contour levels is {count}.")
        text = phrase(text, shown=got.levels_shown, count=got.levels)
        yield Fact(text, levels if got.contours else whole)
    if not got.contours:
        return
    drawn, view = np.concatenate(got.contours), np.array([want.x_view, want.y_view])
    beyond = np.maximum(view[:, 0] - drawn, drawn - view[:, 1]) / np.ptp(view, axis=1)
    if beyond.max() > 0.05:
        spot = drawn[beyond.max(axis=1).argmax()]
        text = N_("a contour goes through {point}, which is outside the expected plot.")
        yield Fact(phrase(text, point=_point(spot, 3)), whole, spot)
    elif (spot := _crossing(got.contours, want.contours, np.ptp(view, axis=1))) is not None:
        text = N_(
            "a contour crosses an expected one near {point}. "
            "Contours of the same surface never cross."
        )
        yield Fact(phrase(text, point=_point(spot, 3)), whole, spot)


def _crossing(own: list[np.ndarray], others: list[np.ndarray], size: np.ndarray) -> Any:
    """Where two contours cross most steeply. A coarse grid makes right ones graze each other."""
    (p, r), (q, s) = _segments(own, size), _segments(others, size)
    p, r = p[:, None], r[:, None]
    turn = (r.conj() * s).imag
    along, across = (((q - p).conj() * side).imag / turn for side in (s, r))
    meet = (along >= 0) & (along <= 1) & (across >= 0) & (across <= 1)
    sine = np.where(meet, abs(turn / abs(r * s)), 0)
    if not sine.size or sine.max() < 0.1:
        return None
    spot = (p + along * r).flat[sine.argmax()]
    return np.array([spot.real, spot.imag]) * size


def _segments(curves: list[np.ndarray], size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Their starts and their directions, as complex numbers."""
    paths = [curve / size @ [1, 1j] for curve in curves]
    starts = np.concatenate([path[:-1] for path in paths])
    step = len(starts) // _MAX_SEGMENTS + 1
    return starts[::step], np.concatenate(list(map(np.diff, paths)))[::step]


def ends_of(line: np.ndarray) -> np.ndarray:
    """Its leftmost point and its rightmost."""
    return line[[line[:, 0].argmin(), line[:, 0].argmax()]]


def _slope(line: np.ndarray) -> float:
    run, rise = np.diff(ends_of(line), axis=0)[0]
    return float(rise / run)


def heights(line: np.ndarray, across: np.ndarray) -> np.ndarray:
    """Those of a straight line, however far it has to be extended."""
    x, y = ends_of(line)[0]
    return np.asarray(y + _slope(line) * (across - x))


def is_straight(line: np.ndarray) -> bool:
    """An upright line is not, since it has no slope."""
    off = abs(heights(line, line[:, 0]) - line[:, 1]).max()
    return bool(off <= _CLOSE * abs(line[:, 1]).max())


def _is_one_of(line: np.ndarray, lines: list[np.ndarray]) -> bool:
    return any(len(line) == len(o) and found_among(o, line).all() for o in lines)


def _numbers(**values: float) -> dict[str, str]:
    """With as many digits as it takes to tell them apart."""
    distinct = len({f"{value:.12g}" for value in values.values()})
    digits = next(
        n for n in range(4, 13) if len({f"{v:.{n}g}" for v in values.values()}) >= distinct
    )
    return {name: _number(value, digits) for name, value in values.items()}


def _number(value: float, digits: int) -> str:
    return f"{float(f'{value:.{digits}g}') + 0.0:.12g}"


def _point(point: np.ndarray, digits: int = 7) -> str:
    return f"({_number(point[0], digits)}, {_number(point[1], digits)})"

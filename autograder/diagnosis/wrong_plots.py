"""Sets a wrong plot beside the reference's, and finds the difference that the check fell over.

Right plots differ from the reference's too. So the differences are repaired one after another,
and the one that is told is the first whose repair changes what the check says.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.checks.caller import Step
from autograder.checks.failure import CheckFailed
from autograder.checks.plots import Panel, found_among, read_panels
from autograder.checks.running import Rerun
from autograder.diagnosis import plot_facts
from autograder.diagnosis.plot_facts import Fact
from autograder.language import phrase
from autograder.results.pictures import Picture, Pictures, Points
from autograder.sandbox import wire
from autograder.spec.compiled import Example
from autograder.text import clipped, visible

# The position of a panel of the student's, and of an expected one.
Pair = tuple[int | None, int | None]

_MAX_PAIRS = 8
_MAX_REPAIRS = 40
_MAX_POINTS = 600
_MAX_CURVES = 30
_MAX_TEXT = 60


class _WentOn(Exception):
    """The check was content with the repaired plot, and asked for something more."""


def explain(example: Example, steps: Sequence[Step], rerun: Rerun) -> tuple[str, Pictures | None]:
    """A fact and the pictures, if the check's last request was for a plot. They hold the answer."""
    right = {each.request: each.outcome for each in (*example.answers, *example.plots)}
    if not steps or steps[-1].request not in right:
        return "", None
    if wire.read_request(steps[-1].request).form != "plot":
        return "", None
    got, want = (
        read_panels(wire.outcome(outcome).value)[:_MAX_PAIRS]
        for outcome in (steps[-1].outcome, right[steps[-1].request])
    )
    if not want:
        return "", None
    with np.errstate(all="ignore"):
        pairs = _paired(got, want)
        index, fact = _at_fault(got, want, pairs, lambda plot: _verdict(plot, steps, rerun))
        shown = tuple(
            (None if own is None else _picture(got[own]), None if o is None else _picture(want[o]))
            for own, o in pairs
        )
    spot = None if fact.spot is None else next(iter(_points(fact.spot)), None)
    own_views = bool(fact.repair) and fact.repair.keys() <= {"x_view", "y_view"}
    return fact.text, Pictures(shown, index, spot, own_views, _points(fact.gap))


def _paired(got: list[Panel], want: list[Panel]) -> list[Pair]:
    """The student's panels in order, each with the most similar one that is left, then the rest."""

    def likeness(pair: tuple[int, int]) -> tuple[float, float, int]:
        own, other = got[pair[0]], want[pair[1]]
        shared = found_among(other.points, own.points).mean() if len(other.points) else 0.0
        return shared, bool(own.levels) == bool(other.levels), -abs(pair[0] - pair[1])

    partners: dict[int, int] = {}
    for own, other in sorted(np.ndindex(len(got), len(want)), key=likeness, reverse=True):
        if own not in partners and other not in partners.values():
            partners[own] = other
    left: list[Pair] = [(None, n) for n in range(len(want)) if n not in partners.values()]
    return [*((own, partners.get(own)) for own in range(len(got))), *left]


def _at_fault(
    got: list[Panel], want: list[Panel], pairs: list[Pair], verdict: Callable[[list[Panel]], Any]
) -> tuple[int, Fact]:
    """The panel and the difference to tell of. The fact is empty if none was shown to matter."""
    if not got:
        return 0, Fact("")
    before, plot = verdict(got), list(got)
    for _, (index, fact) in zip(range(_MAX_REPAIRS), _differences(got, want, pairs), strict=False):
        if not fact.repair:
            if verdict(want) != before:
                return index, fact
            break
        plot[index] = replace(plot[index], **fact.repair)
        if verdict(plot) != before:
            text = phrase("In your plot, {fact}", fact=fact.text)
            if len(got) > 1:
                text = phrase("In your panel {number}, {fact}", number=index + 1, fact=fact.text)
            return index, replace(fact, text=text)
    return 0, Fact("")


def _differences(
    got: list[Panel], want: list[Panel], pairs: list[Pair]
) -> Iterator[tuple[int, Fact]]:
    """The first panel comes last, so that it is the one named where all have the same fault."""

    def of(*kinds: Callable[[Panel, Panel], Iterator[Fact]]) -> Iterator[tuple[int, Fact]]:
        for kind in kinds:
            for own, other in reversed(pairs):
                if own is not None and other is not None:
                    yield from ((own, fact) for fact in kind(got[own], want[other]))

    yield from of(plot_facts.of_view, plot_facts.of_texts)
    if len(got) >= len(want):
        yield from of(plot_facts.of_marks, plot_facts.of_lines, plot_facts.of_contours)
    if len(got) != len(want):
        text = phrase(
            "The number of panels is {own} in your plot, and {other} in the expected one.",
            own=len(got),
            other=len(want),
        )
        yield 0, Fact(text)


def _verdict(plot: list[Panel], steps: Sequence[Step], rerun: Rerun) -> tuple[Any, ...]:
    """What the check would say, had the last call drawn this."""
    last = wire.encode_outcome(wire.Outcome([vars(panel) for panel in plot]))
    replies = [last, *(step.outcome for step in reversed(steps[:-1]))]

    def ask(request: bytes) -> bytes:
        if not replies:
            raise _WentOn
        return replies.pop()

    try:
        failed: CheckFailed | None = rerun(ask).failed
    except _WentOn:
        return ()
    return (failed.problem, failed.fuller_problem, failed.mistake) if failed else ()


def _picture(panel: Panel) -> Picture:
    edges = np.array(panel.x_view)
    across = [
        np.column_stack([edges, plot_facts.heights(line, edges)]) if np.ptp(line[:, 0]) else line
        for line in panel.endless
    ]
    # A line that runs to and fro would fill in its own dashes.
    lines = [plot_facts.ends_of(p) if plot_facts.is_straight(p) else p for p in panel.lines]
    texts = (panel.x_label, panel.y_label, panel.title)
    views = _points([panel.x_view, panel.y_view])
    x_view, y_view = views if len(views) == 2 else ((0.0, 1.0), (0.0, 1.0))
    return Picture(
        x_view,
        y_view,
        _points(panel.marks),
        _curves([*lines, *across]),
        _curves(panel.contours),
        *(visible(clipped(text, _MAX_TEXT), one_line=True) for text in texts),
    )


def _curves(curves: list[np.ndarray]) -> tuple[Points, ...]:
    kept = curves[:: len(curves) // _MAX_CURVES + 1]
    return tuple(_points(curve, max(_MAX_POINTS // len(kept), 40)) for curve in kept)


def _points(points: Any, most: int = _MAX_POINTS) -> Points:
    """Few and short, since every result stores them. The bound keeps their differences finite."""
    rows = np.reshape(np.asarray(points, float), (-1, 2))
    rows = rows[(abs(rows) < 1e300).all(axis=1)]
    rows = rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int)]
    return tuple((float(f"{x:.7g}"), float(f"{y:.7g}")) for x, y in rows.tolist())

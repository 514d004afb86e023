"""What a function of the kind `plot` returns to a check: the panels that it drew."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.checks.failure import CheckFailed
from autograder.checks.numeric import RELATIVE_TOLERANCE
from autograder.language import phrase

# A point on the frame is in view, and a line made with np.arange stops a little short.
_SLACK = 0.05
# Pairs of points at a time, which bounds the memory.
_MAX_COMPARED = 100_000


@dataclass(frozen=True)
class Panel:
    """One Axes. Points are rows of (x, y), in the units of the data."""

    # Markers of any kind, and the tops of bars.
    marks: np.ndarray
    lines: list[np.ndarray]
    # Two points on each line that runs from edge to edge, such as axline's.
    endless: list[np.ndarray]
    # Each follows one level, whether contour or contourf drew it.
    contours: list[np.ndarray]
    # How many levels the contours have, and how many of those the heights reach.
    levels: int
    levels_shown: int
    x_view: list[float]
    y_view: list[float]
    x_label: str
    y_label: str
    title: str

    @property
    def points(self) -> np.ndarray:
        """The marks, and the corners of the lines."""
        return np.concatenate([self.marks, *self.lines])

    def has_marks(self, points: Any) -> bool:
        return bool(found_among(points, self.marks).all())

    def has_points(self, points: Any) -> bool:
        """Whether each is marked, or has a line run through it."""
        return bool(found_among(points, self.points).all())

    def has_line(self, start: Any, end: Any) -> bool:
        """Whether a straight line is drawn from one point to the other, or further."""
        (x0, y0), (x1, y1) = sorted([tuple(start), tuple(end)])

        def lies_on_it(line: np.ndarray) -> bool:
            heights = y0 + (y1 - y0) * (line[:, 0] - x0) / (x1 - x0)
            size = max(abs(y0), abs(y1), abs(heights).max())
            return bool(np.ptp(line[:, 0]) and abs(line[:, 1] - heights).max() <= 1e-5 * size)

        if any(map(lies_on_it, self.endless)):
            return True
        reach = [x for line in filter(lies_on_it, self.lines) for x in line[:, 0]]
        slack = _SLACK * (x1 - x0)
        return bool(reach) and bool(min(reach) <= x0 + slack and max(reach) >= x1 - slack)

    def in_view(self, points: Any) -> bool:
        """Whether the limits of the axes leave them all in sight."""
        points = np.reshape(points, (-1, 2))
        low, high = np.transpose([self.x_view, self.y_view])
        slack = _SLACK * (high - low)
        return bool(((points >= low - slack) & (points <= high + slack)).all())


def panels(value: Any) -> list[Panel]:
    """Fails the check if nothing was drawn."""
    if not (found := read_panels(value)):
        raise CheckFailed(phrase("Nothing was drawn."))
    return found


def read_panels(value: Any) -> list[Panel]:
    """There are none in a description that makes no sense."""
    try:
        return [_panel(**panel) for panel in value]
    except (TypeError, ValueError, OverflowError):
        return []


def _panel(marks: Any, x_view: Any, y_view: Any, **rest: Any) -> Panel:
    """The description comes from the student's process, so no check may rely on its form."""
    forms = {"levels": int, "levels_shown": int, "x_label": str, "y_label": str, "title": str}
    fields: dict[str, Any] = {n: forms.get(n, _curves)(value) for n, value in rest.items()}
    across, up = np.asarray([x_view, y_view], float).reshape(2, 2).tolist()
    return Panel(marks=_points(marks), x_view=across, y_view=up, **fields)


def _points(value: Any) -> np.ndarray:
    return np.asarray(value, float).reshape(-1, 2)


def _curves(value: Any) -> list[np.ndarray]:
    return [points for points in map(_points, value) if len(points)]


def found_among(wanted: Any, drawn: np.ndarray) -> np.ndarray:
    """For each wanted point, whether it was drawn."""
    wanted = np.reshape(wanted, (-1, 1, 2))
    # By each point's own size, since a series may span many powers of ten.
    slack = RELATIVE_TOLERANCE * (abs(wanted) + 1e-3 * abs(wanted).max(axis=0, initial=0))
    found = np.zeros(len(wanted), bool)
    rows = _MAX_COMPARED // (len(drawn) + 1) + 1
    for block in (slice(first, first + rows) for first in range(0, len(wanted), rows)):
        near = abs(drawn - wanted[block]) <= slack[block]
        found[block] = (near[..., 0] & near[..., 1]).any(axis=1)
    return found

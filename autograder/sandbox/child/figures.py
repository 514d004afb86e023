"""Describes what a function draws with matplotlib, as plain data. Nothing is ever rendered."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

_MAX_PANELS = 8
_MAX_LINES = 1_000
_MAX_POINTS = 10_000
_MAX_CONTOURS = 100
_MAX_TEXT = 200
_NOTHING = ("None", "none", "", " ", None)

Panel = dict[str, Any]


class Gallery:
    """The figures of one call. Each counts as it is at the end, or as it was before a wipe."""

    def __init__(self) -> None:
        self._figures: dict[Any, list[Panel]] = {}

    def add(self, figure: Any) -> None:
        self._figures.setdefault(figure, [])

    def look_at(self, figure: Any) -> None:
        self._figures[figure] = describe(figure) or self._figures.get(figure, [])

    def panels(self) -> list[Panel]:
        for figure in list(self._figures):
            self.look_at(figure)
        return [panel for panels in self._figures.values() for panel in panels][:_MAX_PANELS]


# Student code keeps what it imports from pyplot, so the stand-ins must outlive any one call.
_galleries: list[Gallery] = []


def _show(*args: Any, block: bool | None = None, **options: Any) -> None:
    """As in a notebook or a window: whatever is drawn afterwards goes on a new figure."""
    from matplotlib import pyplot

    for number in pyplot.get_fignums():
        _publish(pyplot.figure(number))
    if block is not False:
        pyplot.close("all")


def _publish(figure: Any, *args: Any, **options: Any) -> None:
    for gallery in _galleries:
        gallery.look_at(figure)


def _skip(*args: Any, **options: Any) -> None:
    """Stands in for what only takes time."""


@contextmanager
def watching() -> Iterator[Gallery]:
    from matplotlib import pyplot
    from matplotlib.backend_bases import FigureCanvasBase
    from matplotlib.figure import Figure

    gallery, construct = Gallery(), Figure.__init__

    def noted(figure: Any, *args: Any, **options: Any) -> None:
        construct(figure, *args, **options)
        gallery.add(figure)

    with ExitStack() as undo:
        for owner, name, stand_in in (
            (Figure, "__init__", noted),
            (Figure, "savefig", _publish),
            (Figure, "show", _publish),
            (Figure, "tight_layout", _skip),
            (FigureCanvasBase, "draw_idle", _skip),
            (pyplot, "pause", _skip),
            (pyplot, "show", _show),
        ):
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, stand_in)
        _galleries.append(gallery)
        undo.callback(_galleries.pop)
        yield gallery


def describe(figure: Any) -> list[Panel]:
    """A panel for each Axes that has something on it. Twins count as one."""
    every = [inner for axes in figure.axes for inner in (axes, *axes.child_axes)]
    left = [a for a in every if a.get_visible() and a.get_label() != "<colorbar>"]
    left = [axes for axes in left if axes.name == "rectilinear"]
    panels = []
    while left:
        twins = [axes for axes in left if _twins(left[0], axes)]
        left = [axes for axes in left if axes not in twins]
        panel = _panel(figure, twins)
        if len(panel["marks"]) or panel["lines"] or panel["endless"] or panel["contours"]:
            panels.append(panel)
    return panels


def _twins(first: Any, second: Any) -> bool:
    return first is second or (
        (second in _sharing(first, "x") or second in _sharing(first, "y"))
        and first.get_position(original=True).bounds == second.get_position(original=True).bounds
    )


def _sharing(axes: Any, side: str) -> list[Any]:
    return list(getattr(axes, f"get_shared_{side}_axes")().get_siblings(axes))


def _panel(figure: Any, twins: list[Any]) -> Panel:
    found: Panel = {"marks": [np.zeros((0, 2))], "lines": [], "endless": [], "contours": []}
    for axes in twins:
        for kind, points in _drawn(axes):
            points = np.ma.filled(np.ma.asarray(points, float), np.nan).reshape(-1, 2)
            if len(points := points[np.isfinite(points).all(axis=1)]):
                found[kind].append(points[:_MAX_POINTS])
    found["marks"] = np.concatenate(found["marks"])[:_MAX_POINTS]
    found["lines"], found["endless"] = found["lines"][:_MAX_LINES], found["endless"][:_MAX_LINES]
    found["contours"] = [_thinned(curve) for curve in _thinned(found["contours"])]
    for side in "xy":
        limits = [limit for axes in twins for limit in getattr(axes, f"get_{side}lim")()]
        found[f"{side}_view"] = [float(min(limits)), float(max(limits))]
        labelled = [*twins, *(other for axes in twins for other in _sharing(axes, side))]
        labels = [getattr(axes, f"get_{side}label")() for axes in labelled]
        found[f"{side}_label"] = _joined([*labels, getattr(figure, f"get_sup{side}label")()])
    found["title"] = _joined([*(axes.get_title() for axes in twins), figure.get_suptitle()])
    return found


def _joined(texts: list[str]) -> str:
    text = " ".join(dict.fromkeys(text.strip() for text in texts)).strip()
    return text[:_MAX_TEXT].encode(errors="replace").decode()


def _thinned(items: Any) -> Any:
    return items[:: -(-len(items) // _MAX_CONTOURS) or 1]


def _drawn(axes: Any) -> Iterator[tuple[str, Any]]:
    from matplotlib.collections import LineCollection, PathCollection
    from matplotlib.container import BarContainer
    from matplotlib.contour import ContourSet

    for line in filter(_visible, axes.lines):
        points, kind = line.get_xydata(), "lines"
        if (transform := line.get_transform()) is not axes.transData:
            # axline and axhline run from edge to edge of the view, which this settles.
            axes.get_xlim(), axes.get_ylim()
            points = axes.transData.inverted().transform(transform.transform(points))
            kind = "endless"
        if line.get_marker() not in _NOTHING and line.get_markersize():
            yield "marks", points
        if line.get_linestyle() not in _NOTHING and line.get_linewidth() and len(points) > 1:
            yield kind, points
    for collection in filter(_visible, axes.collections):
        if isinstance(collection, ContourSet):
            yield from (("contours", curve) for curve in _level_curves(collection))
        elif isinstance(collection, LineCollection):
            yield from (("lines", segment) for segment in collection.get_segments())
        elif isinstance(collection, PathCollection):
            yield "marks", collection.get_offsets()
    for bars in axes.containers:
        if isinstance(bars, BarContainer):
            yield "marks", [(b.get_center()[0], b.get_y() + b.get_height()) for b in bars]


def _visible(artist: Any) -> bool:
    return bool(artist.get_visible()) and not np.array_equal(artist.get_alpha(), 0)


def _level_curves(contours: Any) -> Iterator[np.ndarray]:
    """Each follows one level."""
    pieces = [
        piece
        for path in contours.get_paths()
        if path.codes is not None
        for piece in np.split(path.vertices, np.flatnonzero(path.codes == path.MOVETO)[1:])
        if len(piece)
    ]
    if not contours.filled or not pieces:
        yield from pieces
        return
    # A filled band's outline passes from one level to the next along the edge of the grid.
    corners = np.concatenate(pieces)
    low, high = corners.min(axis=0), corners.max(axis=0)
    margin = 1e-9 * (high - low)
    for piece in pieces:
        inside = ((piece > low + margin) & (piece < high - margin)).all(axis=1)
        cuts = np.flatnonzero(np.diff(inside)) + 1
        runs = zip(np.split(piece, cuts), np.split(inside, cuts), strict=True)
        yield from (run for run, kept in runs if kept[0])

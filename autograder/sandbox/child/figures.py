"""Describes what a function draws with matplotlib, as plain data. Nothing is ever rendered."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from autograder.sandbox.child import blanks

_MAX_PANELS = 8
_MAX_LINES = 1_000
_MAX_POINTS = 10_000
_MAX_CONTOURS = 100
_MAX_TEXT = 200
_NOTHING = ("None", "none", "", " ", None)

Panel = dict[str, Any]


class Gallery:
    """The plots of one call. Each counts as it was last shown or saved, or else as it ends up."""

    def __init__(self) -> None:
        self._open: list[Any] = []
        # By their Axes, so that wiping a figure and drawing anew loses nothing.
        self._panels: dict[Any, Panel] = {}

    def add(self, figure: Any) -> None:
        self._open.append(figure)

    def look_at(self, figure: Any) -> None:
        self._panels.update(describe(figure))

    def finish(self, figure: Any) -> None:
        """Nobody will see what is drawn on it from now on, unless it is saved or returned."""
        self.look_at(figure)
        self._open = [other for other in self._open if other is not figure]

    def panels(self, returned: Any = None) -> list[Panel]:
        items = returned if isinstance(returned, tuple | list) else [returned]
        handed_back = [getattr(item, "figure", None) for item in items[:_MAX_PANELS]]
        for figure in (*self._open, *(f for f in handed_back if hasattr(f, "savefig"))):
            self.look_at(figure)
        # A plot that is built up in front of the viewer is complete only at the end.
        return list(self._panels.values())[-_MAX_PANELS:]


# Student code keeps what it imports from pyplot, so the stand-ins must outlive any one call.
_galleries: list[Gallery] = []


def _show(*args: Any, block: bool | None = None, **options: Any) -> None:
    """As in a notebook or a window: whatever is drawn afterwards goes on a new figure."""
    from matplotlib import pyplot

    # After ion(), a window stays open to be drawn on.
    block = not pyplot.isinteractive() if block is None else block
    current = pyplot.gcf() if pyplot.get_fignums() else None
    for number in pyplot.get_fignums():
        for gallery in _galleries:
            (gallery.finish if block else gallery.look_at)(pyplot.figure(number))
    if block:
        pyplot.close("all")
    elif current:
        pyplot.figure(current)


def _publish(figure: Any, *args: Any, **options: Any) -> None:
    for gallery in _galleries:
        gallery.look_at(figure)


def _skip(*args: Any, **options: Any) -> None:
    """Stands in for what only takes time, or needs a screen."""


@contextmanager
def watching() -> Iterator[Gallery]:
    import matplotlib
    from matplotlib import pyplot
    from matplotlib.backend_bases import FigureCanvasBase
    from matplotlib.figure import Figure

    gallery, construct, new_manager = Gallery(), Figure.__init__, pyplot.new_figure_manager

    def noted(figure: Any, *args: Any, **options: Any) -> None:
        construct(figure, *args, **options)
        gallery.add(figure)

    with ExitStack() as undo:
        # `plt.xlabel = "age"` in one function must not break the next.
        own = {name: value for name, value in vars(pyplot).items() if not name.startswith("_")}
        undo.callback(vars(pyplot).update, own)
        undo.callback(matplotlib.interactive, matplotlib.is_interactive())
        for owner, name, stand_in in (
            (Figure, "__init__", noted),
            (Figure, "add_subplot", blanks.add_subplot(Figure.add_subplot)),
            (pyplot, "new_figure_manager", blanks.new_figure_manager(new_manager, gallery.add)),
            (Figure, "savefig", _publish),
            (Figure, "show", _publish),
            (Figure, "tight_layout", _skip),
            (Figure, "waitforbuttonpress", _skip),
            (FigureCanvasBase, "draw_idle", _skip),
            (matplotlib, "use", _skip),
            # Nothing is saved, so it needs no folder, and a confined child may not make one.
            (os, "mkdir", _skip),
            (pyplot, "pause", _skip),
            (pyplot, "show", _show),
        ):
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, stand_in)
        _galleries.append(gallery)
        undo.callback(_galleries.pop)
        yield gallery


def describe(figure: Any) -> dict[Any, Panel]:
    """A panel for each Axes that has something on it. Twins with the same scales count as one."""
    every = [inner for axes in figure.axes for inner in (axes, *axes.child_axes)]
    left = [a for a in every if a.get_visible() and a.get_label() != "<colorbar>"]
    panels = {}
    while left:
        twins = [axes for axes in left if _twins(left[0], axes)]
        left = [axes for axes in left if axes not in twins]
        if any(axes.has_data() or axes.collections for axes in twins):
            panels[twins[0]] = _panel(figure, twins)
    return panels


def _twins(first: Any, second: Any) -> bool:
    return first is second or (
        (second in _sharing(first, "x") or second in _sharing(first, "y"))
        and first.get_position(original=True).bounds == second.get_position(original=True).bounds
        and (first.get_xlim(), first.get_ylim()) == (second.get_xlim(), second.get_ylim())
    )


def _sharing(axes: Any, side: str) -> list[Any]:
    return list(getattr(axes, f"get_shared_{side}_axes")().get_siblings(axes))


def _panel(figure: Any, twins: list[Any]) -> Panel:
    found: Panel = {"marks": [np.zeros((0, 2))], "lines": [], "endless": [], "contours": []}
    flat = [axes for axes in twins if axes.name == "rectilinear"]
    found["levels"], found["levels_shown"] = _count_levels(flat)
    for axes in flat:
        for kind, points in _drawn(axes):
            if isinstance(points, np.ma.MaskedArray):
                points = np.ma.filled(points.astype(float), np.nan)
            points = np.asarray(points, float).reshape(-1, 2)
            if len(points := points[np.isfinite(points).all(axis=1)]):
                found[kind].append(_thinned(points, _MAX_POINTS))
    found["marks"] = np.concatenate(found["marks"])[:_MAX_POINTS]
    found["lines"], found["endless"] = found["lines"][:_MAX_LINES], found["endless"][:_MAX_LINES]
    curves = found["contours"][:: len(found["contours"]) // _MAX_CONTOURS + 1]
    found["contours"] = [_thinned(curve, _MAX_CONTOURS) for curve in curves]
    for side in "xy":
        limits = [limit for axes in twins for limit in getattr(axes, f"get_{side}lim")()]
        found[f"{side}_view"] = [float(min(limits)), float(max(limits))]
        labelled = [*twins, *(other for axes in twins for other in _sharing(axes, side))]
        labels = [getattr(axes, f"get_{side}label")() for axes in labelled]
        found[f"{side}_label"] = _joined([*labels, getattr(figure, f"get_sup{side}label")()])
    titles = [axes.get_title(place) for axes in twins for place in ("left", "center", "right")]
    found["title"] = _joined([*titles, figure.get_suptitle()])
    return found


def _joined(texts: list[str]) -> str:
    text = " ".join(dict.fromkeys(text.strip() for text in texts)).strip()
    return text[:_MAX_TEXT].encode(errors="replace").decode()


def _thinned(points: np.ndarray, most: int) -> np.ndarray:
    """Evenly, and keeping both ends."""
    if len(points) <= most:
        return points
    return np.take(points, np.linspace(0, len(points) - 1, most).round().astype(int), axis=0)


def _count_levels(every: list[Any]) -> tuple[int, int]:
    from matplotlib.contour import ContourSet

    drawn = [c for axes in every for c in filter(_visible, axes.collections)]
    sets: list[Any] = [c for c in drawn if isinstance(c, ContourSet)]
    levels = [(level, contours) for contours in sets for level in contours.levels]
    shown = {level for level, contours in levels if contours.zmin < level < contours.zmax}
    return len({level for level, _ in levels}), len(shown)


def _drawn(axes: Any) -> Iterator[tuple[str, Any]]:
    from matplotlib.collections import LineCollection, PathCollection
    from matplotlib.container import BarContainer
    from matplotlib.contour import ContourSet
    from matplotlib.patches import StepPatch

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
    for stairs in filter(_visible, axes.patches):
        if isinstance(stairs, StepPatch):
            heights, edges, _ = stairs.get_data()
            yield "lines", np.column_stack([edges[:-1], heights])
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

"""Blank figures, which a fork server makes once and each of its children inherits.

Making an Axes takes twice as long as all that a student then draws on it. A blank is handed out
only where matplotlib would have made the very same thing.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

_COUNT = 16
_DEFAULTS = {"dpi": None, "facecolor": None, "edgecolor": None, "frameon": True}

_figures: list[Any] = []
# For each blank figure, an Axes that belongs to it but is not yet on it.
_axes: dict[Any, Any] = {}
_settings: list[Any] = []


def make() -> None:
    """Also draws on a few figures, so that no child has to fill matplotlib's caches."""
    from matplotlib import pyplot, rcParams
    from matplotlib.figure import Figure

    for draw in (pyplot.contour, pyplot.contourf):
        pyplot.subplots()
        draw([[0, 1], [1, 2]])
        pyplot.scatter([0], [0], label="a")
        pyplot.plot([0, 1], "o-")
        pyplot.legend()
        pyplot.close("all")
    _settings[:] = dict.values(rcParams)
    for _ in range(_COUNT):
        _figures.append(figure := Figure())
        _axes[figure] = figure.add_subplot()
        figure.delaxes(_axes[figure])


def new_figure_manager(real: Callable[..., Any], noted: Callable[[Any], None]) -> Any:
    """Stands in for pyplot's. `noted` is given each blank that is taken."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    def stand_in(*args: Any, **options: Any) -> Any:
        size = options.get("figsize")
        usual = _DEFAULTS | {"FigureClass": Figure}
        same = options.keys() == {*usual, "figsize"} and all(options[k] is usual[k] for k in usual)
        if not (_figures and same and (size is None or _is_size(size)) and _same_settings()):
            return real(*args, **options)
        noted(figure := _figures.pop())
        if size:
            figure.set_size_inches(size, forward=False)
        return FigureCanvasAgg.new_manager(figure, *args)

    return stand_in


def add_subplot(real: Callable[..., Any]) -> Any:
    """Stands in for a figure's."""
    from matplotlib.gridspec import GridSpec, SubplotSpec

    def stand_in(figure: Any, *args: Any, **options: Any) -> Any:
        placed = len(args) == 1 and type(args[0]) is SubplotSpec
        plain = all(name in ("sharex", "sharey") and v is None for name, v in options.items())
        if not (figure in _axes and (placed or not args) and plain and _same_settings()):
            return real(figure, *args, **options)
        axes = _axes.pop(figure)
        axes.set_subplotspec(args[0] if args else GridSpec(1, 1, figure=figure)[0])
        return real(figure, axes)

    return stand_in


def _is_size(size: Any) -> bool:
    return (
        type(size) is tuple
        and len(size) == 2
        and all(type(side) in (int, float) and 0 < side < math.inf for side in size)
    )


def _same_settings() -> bool:
    """By identity, since a setting may be an array."""
    from matplotlib import rcParams

    return all(map(operator.is_, dict.values(rcParams), _settings))

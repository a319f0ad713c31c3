"""Lines on matplotlib's axes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as check
from ._errors import InputError
from ._line_arrays import LineArrays, Reason

try:
    from matplotlib.collections import LineCollection
except ImportError as error:
    raise ImportError("plot needs matplotlib: pip install matplotlib") from error


def _current_axes(dimensions: int) -> Any:
    from matplotlib import pyplot

    figure = pyplot.gcf()
    if dimensions == 2 or figure.axes:
        return figure.gca()
    return figure.add_subplot(projection="3d")


def _values(lines: LineArrays, color_by: str | ArrayLike) -> NDArray[Any]:
    if isinstance(color_by, str):
        if color_by not in lines.attributes:
            wanted = f"one of the attributes that were traced: {lines._names}"
            check.refuse("color_by", color_by, wanted)
        color_by = lines.attributes[color_by]
    values = check.floats("color_by", color_by)
    if values.ndim > 2 or values.shape[:1] != (len(lines.points),):
        raise InputError(
            f"color_by has the shape {values.shape}; give a row for each of the "
            f"{len(lines.points)} points, or an attribute's name"
        )
    return values if values.ndim == 1 else np.linalg.norm(values, axis=1)


def _middle_segments(lines: LineArrays) -> NDArray[np.intp]:
    """The first point of the segment half way along each line that has a length."""
    lengths = np.linalg.norm(np.diff(lines.points, axis=0), axis=1)
    distance = np.concatenate([[0], np.cumsum(lengths)])
    curves = np.flatnonzero(np.diff(lines.offsets) > 1)
    start, end = distance[lines.offsets[curves]], distance[lines.offsets[curves + 1] - 1]
    return np.asarray(np.searchsorted(distance, ((start + end) / 2)[end > start]) - 1)


def _add_arrows(ax: Any, lines: LineArrays, drawn: LineCollection, values: Any) -> None:
    places = _middle_segments(lines)
    if len(places) == 0:
        return
    tails, tips = lines.points[places], lines.points[places + 1]
    sense = -1 if lines.reason_forward[0] == Reason.not_traced else 1
    along = sense * (tips - tails) / np.linalg.norm(tips - tails, axis=1, keepdims=True)
    # In points. A head as long as the arrow leaves no shaft.
    size = 4 + 2 * float(np.ravel(drawn.get_linewidth())[0])
    shape = {"width": size / 72 / 5, "headwidth": 4, "headlength": 5, "headaxislength": 4}
    placing = {"angles": "xy", "pivot": "middle", "units": "inches", "scale": 72 / size}
    paint: dict[str, Any]
    if values is None:
        colors, paint = [], {"color": drawn.get_edgecolor()}
    else:
        colors, paint = [values[places]], {"cmap": drawn.get_cmap(), "norm": drawn.norm}
    arguments = [*((tails + tips) / 2).T, *along.T, *colors]
    ax.quiver(*arguments, **shape, **placing, **paint, zorder=drawn.zorder, alpha=drawn.get_alpha())


def plot(
    lines: LineArrays,
    ax: Any,
    color_by: str | ArrayLike | None,
    arrows: bool,
    style: dict[str, Any],
) -> LineCollection:
    points = lines.points
    dimensions = points.shape[1]
    values = None if color_by is None else _values(lines, color_by)
    color_limits = style.pop("vmin", None), style.pop("vmax", None)
    if ax is None:
        ax = _current_axes(dimensions)
    if (ax.name == "3d") != (dimensions == 3):
        wanted = "projection='3d'" if dimensions == 3 else "two dimensions"
        raise InputError(f"the lines have {dimensions} coordinates; give axes with {wanted}")

    if values is None:
        pieces: Any = [line for line in np.split(points, lines.offsets[1:-1]) if len(line) > 1]
    else:
        is_last = np.zeros(len(points), bool)
        is_last[lines.offsets[1:][np.diff(lines.offsets) > 0] - 1] = True
        starts = np.flatnonzero(~is_last)
        pieces = np.stack([points[starts], points[starts + 1]], axis=1)
        style = {"capstyle": "round", **style, "array": (values[starts] + values[starts + 1]) / 2}

    drawn: LineCollection
    if dimensions == 3:
        from mpl_toolkits.mplot3d.art3d import Line3DCollection

        had_data = ax.has_data()
        drawn = Line3DCollection(pieces, **style)
        ax.add_collection(drawn, autolim=False)
        ax.auto_scale_xyz(*points.T, had_data=had_data)
    else:
        drawn = LineCollection(pieces, **style)
        ax.add_collection(drawn)
        ax.autoscale_view()
    if values is not None:
        drawn.set_clim(*color_limits)
        drawn.autoscale_None()
        # So that pyplot.colorbar() finds it.
        ax._sci(drawn)
    if arrows and dimensions == 2:
        _add_arrows(ax, lines, drawn, values)
    return drawn

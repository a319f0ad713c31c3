"""Lines on matplotlib's axes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as check
from ._errors import refusal
from ._line_arrays import LineArrays, Reason

try:
    from matplotlib.collections import LineCollection
    from matplotlib.colors import to_rgba_array
except ImportError as error:
    raise ImportError("plot needs matplotlib: pip install matplotlib") from error

_NUMBER_STYLES = {"linewidth", "linewidths", "lw", "alpha", "array"}
_COLOR_STYLES = {"color", "colors", "edgecolor", "edgecolors", "ec"}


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
        raise refusal(
            "shape_mismatch",
            f"color_by has the shape {values.shape}; give a row for each of the "
            f"{len(lines.points)} points, or an attribute's name",
            "color_by",
        )
    return values if values.ndim == 1 else np.linalg.norm(values, axis=1)


def _middle_segments(lines: LineArrays) -> NDArray[np.intp]:
    """The first point of the segment half way along each line that has a length."""
    lengths = np.linalg.norm(np.diff(lines.points, axis=0), axis=1)
    distance = np.concatenate([[0], np.cumsum(lengths)])
    curves = np.flatnonzero(np.diff(lines.offsets) > 1)
    start, end = distance[lines.offsets[curves]], distance[lines.offsets[curves + 1] - 1]
    return np.asarray(np.searchsorted(distance, ((start + end) / 2)[end > start]) - 1)


def _varying(style: dict[str, Any]) -> dict[str, NDArray[Any]]:
    """The styles that have several values, with a row for each value."""
    rows: dict[str, NDArray[Any]] = {}
    for name, value in style.items():
        if name in _NUMBER_STYLES and np.ndim(value) > 0:
            rows[name] = check.floats(name, value)
            if rows[name].ndim > 1:
                check.refuse(name, value, "a number for each point or for each line")
        elif name in _COLOR_STYLES and value is not None and not isinstance(value, str):
            rows[name] = to_rgba_array(value)
    return {name: values for name, values in rows.items() if len(values) > 1}


class _Strokes:
    """What the collection draws in one style each: whole lines, or else single segments."""

    def __init__(self, lines: LineArrays, are_segments: bool) -> None:
        sizes = np.diff(lines.offsets)
        self._point_count, self._line_count = len(lines.points), len(sizes)
        self._are_segments = are_segments
        curves = np.flatnonzero(sizes > 1)
        self.vertices: Any
        if are_segments:
            self._lines = np.repeat(curves, sizes[curves] - 1)
            self.starts = np.delete(np.arange(self._point_count), lines.offsets[1:][sizes > 0] - 1)
            self.vertices = lines.points[np.column_stack([self.starts, self.starts + 1])]
        else:
            self._lines = curves
            self.starts = lines.offsets[curves]
            self.vertices = [lines.points[lines.offsets[i] : lines.offsets[i + 1]] for i in curves]

    def of_points(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.asarray((values[self.starts] + values[self.starts + 1]) / 2)

    def spread(self, name: str, values: NDArray[Any]) -> NDArray[Any]:
        """A value for each stroke, from one for each point or line. A few values repeat in turn."""
        if self._are_segments and len(values) == self._point_count:
            return self.of_points(values)
        if len(values) == self._line_count:
            return np.asarray(values[self._lines])
        if len(values) == len(self.starts):
            return values
        if len(values) > self._line_count and name in _NUMBER_STYLES:
            raise refusal(
                "shape_mismatch",
                f"{name} has {len(values)} values; give one for each of the {self._point_count} "
                f"points, or for each of the {self._line_count} lines",
                name,
            )
        return np.asarray(values[np.unique(self._lines, return_inverse=True)[1] % len(values)])


def _add_arrows(ax: Any, lines: LineArrays, drawn: LineCollection, strokes: _Strokes) -> None:
    places = _middle_segments(lines)
    if len(places) == 0:
        return

    def at_arrows(style: Any) -> Any:
        """The values of the strokes that the arrows lie on."""
        values = np.atleast_1d(style)
        return values[(np.searchsorted(strokes.starts, places, "right") - 1) % len(values)]

    tails, tips = lines.points[places], lines.points[places + 1]
    sense = -1 if lines.reason_forward[0] == Reason.not_traced else 1
    along = sense * (tips - tails) / np.linalg.norm(tips - tails, axis=1, keepdims=True)
    # Sizes are in points. The largest head is as long as its arrow, which leaves no shaft, and
    # quiver shrinks the heads of the shorter arrows to fit.
    sizes = 4 + 2 * np.nan_to_num(at_arrows(drawn.get_linewidth()))
    size = sizes.max()
    shape = {"width": size / 72 / 5, "headwidth": 4, "headlength": 5, "headaxislength": 4}
    placing = {"angles": "xy", "pivot": "middle", "units": "inches", "scale": 72 / size}
    paint: dict[str, Any]
    if drawn.get_array() is not None:
        colors = [at_arrows(drawn.get_array())]
        paint = {"cmap": drawn.get_cmap(), "norm": drawn.norm}
        if drawn.get_alpha() is not None:
            paint["alpha"] = at_arrows(drawn.get_alpha())
    elif len(drawn.get_edgecolor()) > 0:
        colors, paint = [], {"color": at_arrows(drawn.get_edgecolor())}
    else:
        return
    arguments = [*((tails + tips) / 2).T, *(along.T * sizes / size), *colors]
    ax.quiver(*arguments, **shape, **placing, **paint, minlength=0, zorder=drawn.zorder)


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
        raise refusal(
            "wrong_axes", f"the lines have {dimensions} coordinates; give axes with {wanted}", "ax"
        )

    varying = _varying(style)
    by_point = values is not None or any(len(each) == len(points) for each in varying.values())
    strokes = _Strokes(lines, are_segments=by_point)
    style |= {name: strokes.spread(name, each) for name, each in varying.items()}
    if by_point:
        style.setdefault("capstyle", "round")
    if values is not None:
        style["array"] = strokes.of_points(values)

    drawn: LineCollection
    if dimensions == 3:
        from mpl_toolkits.mplot3d.art3d import Line3DCollection

        had_data = ax.has_data()
        drawn = Line3DCollection(strokes.vertices, **style)
        ax.add_collection(drawn, autolim=False)
        ax.auto_scale_xyz(*points.T, had_data=had_data)
    else:
        drawn = LineCollection(strokes.vertices, **style)
        ax.add_collection(drawn)
        ax.autoscale_view()
    if drawn.get_array() is not None:
        drawn.set_clim(*color_limits)
        drawn.autoscale_None()
        # So that pyplot.colorbar() finds it.
        ax._sci(drawn)
    if arrows and dimensions == 2:
        _add_arrows(ax, lines, drawn, strokes)
    return drawn

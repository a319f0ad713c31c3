"""matplotlib's streamplot. matplotlib is imported when it is called."""

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arguments as check
from .._arguments import Floats
from .._devices import Device
from .._errors import refusal, warn
from .._line_arrays import Line
from .._tracer import Tracer
from .placing import Placing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.streamplot import StreamplotSet


def _axis(name: str, given: Any, index: int) -> NDArray[np.float64]:
    """Takes a list of coordinates, or a mesh in which they vary along `index`."""
    values = check.floats(name, given).astype(np.float64)
    line: Line = values
    if values.ndim == 2 and values.size > 0:
        line = values[0] if index == 1 else values[:, 0]
    if line.ndim != 1 or len(line) < 2 or not 0 < np.ptp(line) < np.inf:
        check.refuse(name, given, "two or more finite coordinates, or their mesh from np.meshgrid")
    strays = values - np.expand_dims(line, 1 - index) if values.ndim == 2 else 0
    if not np.abs(strays).max() <= 1e-5 * np.ptp(line) + 1e-7 * np.abs(line).max():
        text = f"the {['columns', 'rows'][index]} of {name} must be equal, as from np.meshgrid"
        raise refusal("invalid_coordinates", f"{text}; clabi.trace takes any grid", name)
    return line


def _on_grid(name: str, given: Any, shape: tuple[int, int]) -> Floats:
    if (values := check.floats(name, given)).shape == shape:
        return np.where(np.isfinite(values), values, np.nan)
    text = f"{name} has the shape {values.shape}; give it that of y and x, which is {shape}"
    raise refusal("shape_mismatch", text, name)


def _positive(name: str, value: Any) -> float:
    if not (number := check.number(name, value)) > 0:
        check.refuse(name, value, "above 0")
    return number


def _slot_counts(density: Any) -> NDArray[np.int64]:
    pair = check.listed("density", np.ravel(density), [1, 2])
    if not all(1 <= 30 * each < 30_000 for each in pair):
        check.refuse("density", density, "from 1/30 to 1000")
    return np.asarray(30 * np.resize(pair, 2), np.int64)


def _start_points(given: Any, corner: Line, size: Line) -> Line:
    points = check.floats("start_points", given)
    if points.size > 0 and (points.ndim != 2 or points.shape[1] != 2):
        check.refuse("start_points", given, "an array with a row of x and y for each point")
    seeds = (points.reshape(-1, 2) - corner) / size
    for point in points.reshape(-1, 2)[~(abs(seeds - 0.5) <= 0.5 + 1e-7).all(axis=1)]:
        text = f"start_points has {tuple(point.tolist())}, which is outside the data boundaries"
        raise refusal("invalid_seeds", f"{text}; move it or leave it out", "start_points")
    return np.asarray(seeds.clip(0, 1))


def _arrow_segments(line: Line, count: int) -> NDArray[np.intp]:
    """The segments that cut a line into equal lengths."""
    distance = np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))
    return np.asarray(np.searchsorted(distance, np.linspace(0, distance[-1], count + 2)[1:-1]))


def streamplot(
    x: ArrayLike,
    y: ArrayLike,
    u: ArrayLike,
    v: ArrayLike,
    density: ArrayLike = 1,
    linewidth: ArrayLike | None = None,
    color: Any = None,
    cmap: Any = None,
    norm: Any = None,
    arrowsize: float = 1,
    arrowstyle: Any = "-|>",
    minlength: float = 0.1,
    transform: Any = None,
    zorder: float | None = None,
    start_points: ArrayLike | None = None,
    maxlength: float = 4.0,
    integration_direction: Literal["forward", "backward", "both"] = "both",
    broken_streamlines: bool = True,
    *,
    integration_max_step_scale: float = 1.0,
    integration_max_error_scale: float = 1.0,
    num_arrows: int = 1,
    data: Any = None,
    ax: "Axes | None" = None,
    device: Device | str | int | None = None,
) -> "StreamplotSet":
    """Draws streamlines as `matplotlib.pyplot.streamplot` does, and takes its arguments.

        drawn = clabi.streamplot(x, y, u, v, density=2, color=np.hypot(u, v))
        plt.colorbar(drawn.lines)

    `u` and `v` are indexed [y, x], and lines end before values that are masked or NaN. Unlike
    matplotlib's, `x` and `y` may be uneven, and may fall. The result has `lines` and `arrows`.

    Keywords that matplotlib lacks:
        ax: The axes to draw on. By default the current ones.
        device: As for a `Tracer`.
    """
    try:
        from matplotlib import collections, patches, rcParams
        from matplotlib.streamplot import StreamplotSet
    except ImportError as error:
        raise ImportError("streamplot needs matplotlib: pip install matplotlib") from error

    if data is not None:
        named: Any = x, y, u, v, start_points
        x, y, u, v, start_points = (data[n] if isinstance(n, str) else n for n in named)
    axes = _axis("x", x, 1), _axis("y", y, 0)
    shape = len(axes[1]), len(axes[0])
    corner, size = np.array([(each.min(), np.ptp(each)) for each in axes]).T
    styles = {"color": color, "linewidth": linewidth}
    grids = {n: _on_grid(n, each, shape) for n, each in styles.items() if np.ndim(each) == 2}
    for name, value in ("cmap", cmap), ("norm", norm):
        if value is not None and "color" not in grids:
            warn("option_unheeded", f"{name} is not used unless color is an array", name, "color")
    # The device holds floats, in which a small range far from 0 would be lost.
    least = {name: float(np.nanmin(grid, initial=np.inf)) for name, grid in grids.items()}
    tracer = Tracer(
        (_on_grid("u", u, shape) / size[0], _on_grid("v", v, shape) / size[1]),
        x=(axes[0] - corner[0]) / size[0],
        y=(axes[1] - corner[1]) / size[1],
        indexing="xy",
        arrays={name: grid - least[name] for name, grid in grids.items()},
        device=device,
    )
    directions = {name: name for name in ("forward", "backward", "both")}
    placing = Placing(
        tracer,
        _slot_counts(density),
        check.choice("integration_direction", integration_direction, directions),
        check.number("minlength", minlength),
        _positive("maxlength", maxlength),
        check.flag("broken_streamlines", broken_streamlines),
        _positive("integration_max_step_scale", integration_max_step_scale),
        _positive("integration_max_error_scale", integration_max_error_scale),
    )
    arrow_count = check.whole("num_arrows", num_arrows)
    seeds = None if start_points is None else _start_points(start_points, corner, size)
    in_square = list(placing.lines(seeds))

    lines = [corner + size * line for line in in_square]
    pairs = [np.stack([line[:-1], line[1:]], axis=1) for line in lines]
    segments = np.concatenate([np.empty((0, 2, 2)), *pairs])
    middles = (segments.mean(axis=1) - corner) / size
    values = {name: tracer.sample(middles, name).astype(float) + least[name] for name in grids}

    on: Any = ax
    if on is None:
        from matplotlib import pyplot

        on = pyplot.gca()
    shared = {
        "transform": on.transData if transform is None else transform,
        "zorder": 2 if zorder is None else zorder,
    }
    width = rcParams["lines.linewidth"] if linewidth is None else linewidth
    widths: Any = np.nan_to_num(values["linewidth"]) if "linewidth" in values else width
    paint = {"color": on._get_lines.get_next_color() if color is None else color}
    if "color" in values:
        paint = {"array": np.ma.masked_invalid(values["color"]), "cmap": cmap, "norm": norm}
    strokes: Any = segments if grids else lines
    drawn = collections.LineCollection(strokes, linewidth=widths, **paint, **shared)
    if "color" in values and norm is None and least["color"] < np.inf:
        drawn.set_clim(least["color"], float(np.nanmax(grids["color"])))
    drawn.sticky_edges.x[:], drawn.sticky_edges.y[:] = np.array([corner, corner + size]).T.tolist()
    on.add_collection(drawn)

    colors = drawn.to_rgba(paint["array"]) if "color" in values else None
    arrows, first = [], 0
    for line in lines:
        for i in first + _arrow_segments(line, arrow_count):
            arrow = patches.FancyArrowPatch(
                tuple(segments[i, 0]),
                tuple(segments[i].mean(axis=0)),
                arrowstyle=arrowstyle,
                mutation_scale=10 * arrowsize,
                color=paint["color"] if colors is None else colors[i],
                linewidth=widths[i] if "linewidth" in values else width,
                **shared,
            )
            arrows.append(on.add_patch(arrow))
        first += len(line) - 1
    on.autoscale_view()
    # So that pyplot.colorbar() finds it.
    on._sci(drawn)
    return StreamplotSet(drawn, collections.PatchCollection(arrows))

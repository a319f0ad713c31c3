"""The result of a trace."""

import operator
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, SupportsIndex, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as check
from ._arguments import Path
from ._errors import refusal
from ._field import VectorField
from ._line_arrays import Line, LineArrays, Reason
from ._options import PictureOptions, for_drawing
from ._time.series import Series, head_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.collections import LineCollection


class Streamlines(LineArrays, Sequence[Line]):
    """Lines, where `lines[i]` holds the world points of the line from seed i.

    A line traced one way starts at its seed, and one traced both ways runs with the flow. In a
    plane across x, y or z, points have two coordinates. All arrays are read-only, and stay valid
    for as long as you hold them.
    """

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, index: SupportsIndex) -> Line: ...
    @overload
    def __getitem__(self, index: slice) -> list[Line]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Line | list[Line]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        if isinstance(index, str):
            raise TypeError(f"lines are indexed by seed; try lines.attributes[{index!r}]")
        i = operator.index(index)
        if not -len(self) <= i < len(self):
            raise IndexError(f"there is no line {i} among {len(self)} lines")
        i %= len(self)
        return self.points[self._offsets[i] : self._offsets[i + 1]]

    def _places_of(self, line: Any) -> Iterator[int]:
        return (i for i, own in enumerate(self) if np.array_equal(own, line))

    def __contains__(self, line: object) -> bool:
        return any(True for _ in self._places_of(line))

    def count(self, value: Any) -> int:
        """How many lines have just these points."""
        return sum(1 for _ in self._places_of(value))

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        """The first line that has just these points."""
        for i in self._places_of(value):
            if i in range(len(self))[start:stop]:
                return i
        raise ValueError("no line has these points")

    def __copy__(self) -> "Streamlines":
        return self

    def __deepcopy__(self, memo: object) -> "Streamlines":
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "Streamlines cannot be pickled; pass on list(lines), or its points, offsets and "
            "attributes, or write it to a file"
        )

    def __repr__(self) -> str:
        ends = np.bincount(np.concatenate([self.reason_forward, self.reason_backward]))
        told = [f"{n} {Reason(code).name}" for code, n in enumerate(ends) if code and n]
        return (
            f"<clabi.Streamlines: lines: {len(self)}; points: {self._offsets[-1]}; "
            f"ends: {', '.join(told) or 'none'}>"
        )

    def write(self, path: Path, *, attributes: str | Sequence[str] | None = None) -> None:
        """Writes .vtp, .vtk, .csv, .npz or CF trajectories in .nc, by default with all attributes.

        An old file stays whole until the new one is complete.
        """
        names = self._names if attributes is None else check.words("attributes", attributes)
        self._native.write(check.path(path), names, self._space.timed)

    def write_picture(
        self,
        path: Path,
        *,
        color_by: str | None = None,
        view: Sequence[float] | None = None,
        field: VectorField | Series | None = None,
        **options: Unpack[PictureOptions],
    ) -> None:
        """Draws a .png, .svg or .pdf without matplotlib, or an .html in which lines can be turned.

        Give the traced `field` or series to see its land and its walls. Only lines that were traced
        with no seeds keep their own.

        Keywords:
            color_by: One of the attributes. By default the speed, if the lines have it.
            background: "speed", "vorticity" or an array of `field`, behind a plane's lines.
            color_map, color_range: Such as "plasma", and the two ends of the colour bar.
            view: The eye's azimuth and elevation in degrees.
            title, picture_size: A text, and the width and the height in pixels.
        """
        drawing = for_drawing({"color_by": color_by, "view": view, **options})
        if not isinstance(field, VectorField | Series | None):
            check.refuse("field", field, "a VectorField or a Series")
        traced = self._field if field is None else head_of(field)
        if traced is None and "background" in drawing:
            raise refusal(
                "invalid_option", "background needs the traced field; give field", "field"
            )
        shown = self._space.still if traced is None else traced._native
        self._native.write_picture(check.path(path), shown, drawing | self._shape)

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        color_by: str | ArrayLike | None = None,
        arrows: bool = True,
        **style: Any,
    ) -> "LineCollection":
        """Draws the lines with matplotlib, by default on the current axes.

        `color_by` is one of the attributes or a value for each of `points`, where a vector counts
        by its magnitude. `arrows` puts a head along the flow on each line in a plane. `style` may
        have `vmin` and `vmax`, and goes to the `LineCollection`, which is returned for `colorbar`.
        Its `linewidth`, `color` and `alpha` may have a value for each point, or for each line.
        """
        from ._plot import plot

        return plot(self, ax, color_by, arrows, style)

    def to_xarray(self) -> Any:
        """The lines as an xarray Dataset of CF trajectories, indexed [trajectory, obs].

        It has the variables of a .nc file from `write`. Shorter lines are padded with NaN or NaT.
        It needs netCDF4 or SciPy.
        """
        from ._trajectories import to_xarray

        return to_xarray(self.write)

    def to_polydata(self) -> Any:
        """The lines as `pyvista.PolyData`, or as `vtkPolyData` if there is no PyVista.

        Its cells and arrays are those of a .vtp file from `write`.
        """
        from ._poly_data import to_poly_data

        try:
            import pyvista
        except ImportError:
            return to_poly_data(self)
        return pyvista.wrap(to_poly_data(self))

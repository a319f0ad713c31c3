"""The library's points have three coordinates. On a plane, Python's have two."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from . import _core
from ._errors import refusal, warn
from ._units import NO_UNIT, CommonUnit


class Plane(NamedTuple):
    point: list[float]
    normal: list[float]


def plane_of(value: Any, unit: CommonUnit) -> Plane:
    """From the keyword `slice`."""
    if isinstance(value, Mapping) and len(value) == 1 and set(value) < set("xyz"):
        [(name, place)] = value.items()
        normal = [float(axis == name) for axis in "xyz"]
        [at] = check.listed(f"slice[{name!r}]", [place], [1], unit)
        return Plane([at if each else 0 for each in normal], normal)
    if not isinstance(value, tuple | list | np.ndarray) or len(value) != 2:
        check.refuse("slice", value, "a plane such as {'z': 0.5}, or else (point, normal)")
    point, normal = value
    return Plane(check.listed("slice[0]", point, [3], unit), check.listed("slice[1]", normal, [3]))


def columns_of(points: Any) -> dict[str, Any]:
    """The columns of a table by their names. There are none if `points` has no names."""
    if check.is_xarray(points, "DataArray"):
        for dimension, labels in points.indexes.items():
            if all(isinstance(label, str) for label in labels) and len(labels) > 1:
                columns = {label: points.sel({dimension: label}) for label in labels}
                if any(axis is not None for axis in _core.coordinate_columns(list(columns))):
                    return columns
        return {}
    names: Any
    if check.is_xarray(points, "Dataset"):
        names = points.variables
    elif isinstance(points, Mapping) or hasattr(points, "keys"):
        names = points.keys()
    elif isinstance(points, np.ndarray):
        names = points.dtype.names or []
    else:
        names = getattr(points, "column_names", getattr(points, "columns", []))
    return {name: points[name] for name in names if isinstance(name, str)}


_POLAR = ("r", "theta", "phi", "z")


def _from_polar(columns: Mapping[str, NDArray[Any]]) -> NDArray[np.float64]:
    """With a colatitude `theta`, r is the distance from the origin, and otherwise from the axis."""
    r, phi, z = columns["r"], columns.get("phi", 0.0), columns.get("z", 0.0)
    if "theta" in columns:
        r, z = r * np.sin(columns["theta"]), r * np.cos(columns["theta"])
    return np.stack(np.broadcast_arrays(r * np.cos(phi), r * np.sin(phi), z), axis=-1)


class Space:
    """A field's geometry. It holds none of the field's values, since lines keep it alive."""

    def __init__(
        self,
        like: _core.Field | _core.Grid | _core.Mesh,
        unit: CommonUnit = NO_UNIT,
        plane: Plane | None = None,
    ) -> None:
        """A field lends its coordinates, its units and its times too."""
        field = like if isinstance(like, _core.Field) else _core.view_field(like, [None] * 3, False)
        self.support = support = field.support()
        self.unit = unit
        self.still = field.still()
        # Files of lines take their units from this, and a series' times.
        self.timed = self.still
        self.least, self.greatest = map(list, field.bounds())
        widths = np.subtract(self.greatest, self.least)
        # The points of a mesh or of a polar grid may stray from their plane by rounding.
        is_surface = isinstance(support, _core.Mesh) and support.dimension() == 2
        slack = 1e-6 * widths.max() if is_surface or self.is_polar else 0
        flat = [axis for axis in range(3) if widths[axis] <= slack]
        if plane is not None:
            self.still = self.still.slice(*plane)
            if np.count_nonzero(plane.normal) == 1:
                flat = [axis := int(np.flatnonzero(plane.normal)[0])]
                self.least[axis] = self.greatest[axis] = plane.point[axis]
        self.across = flat[-1] if flat else None
        self.axes = [axis for axis in range(3) if axis != self.across]

    @property
    def is_polar(self) -> bool:
        return self.still.coordinates().name in ("spherical", "cylindrical")

    def narrowed(self, points: NDArray[Any]) -> NDArray[Any]:
        """A view of the columns that Python's points have."""
        first, second = self.axes[:2]
        return points[:, first : self.axes[-1] + 1 : second - first]

    def _by_names(self, name: str, columns: Mapping[str, Any]) -> NDArray[Any] | None:
        """Points from the columns that a file's reader would take, or None if too few are named."""
        labels = list(columns)
        if self.is_polar and "r" in labels and "x" not in labels:
            return _from_polar(
                {c: check.floats(f"the column {c!r}", columns[c]) for c in labels if c in _POLAR}
            )
        places = _core.coordinate_columns(labels)
        named = {axis: labels[place] for axis, place in enumerate(places) if place is not None}
        wanted = " and ".join("xyz"[axis] for axis in self.axes)
        if len(named) < 2:
            text = f"the columns {labels} of {name} are taken for {wanted}; give them those names"
            warn("columns_guessed", text)
            return None
        if len(named) < len(self.axes):
            text = f"the columns {labels} of {name} lack one of {wanted}; add it"
            raise refusal("column_missing", text)
        if len(named) == 2 and list(named) != self.axes:
            text = f"the columns {list(named.values())} of {name} are taken for the grid's {wanted}"
            warn("columns_guessed", text)
        parts = [check.floats(f"the column {c!r}", columns[c], self.unit) for c in named.values()]
        if len({part.shape for part in parts} - {()}) > 1:
            raise refusal("shape_mismatch", f"the columns of {name} must have one length")
        return np.stack(np.broadcast_arrays(*parts), axis=-1)

    def widened(self, name: str, given: Any) -> NDArray[np.float64]:
        """Rows of three coordinates, from one point, an array of them, or a table."""
        return self.located(name, given).reshape(-1, 3)

    def located(self, name: str, given: Any) -> NDArray[np.float64]:
        """The same points, in the shape that they came in."""
        points = self._by_names(name, columns) if (columns := columns_of(given)) else None
        if points is None:
            points = check.floats(name, given, self.unit)
        if points.shape == (0,):
            return np.empty((0, 3))
        if points.ndim == 0 or points.shape[-1] not in (3, len(self.axes)):
            raise refusal(
                "invalid_seeds",
                f"{name} must have the shape (n, {len(self.axes)}), with a row for each point, but "
                f"the shape is {points.shape}",
            )
        if (across := self.across) is not None and points.shape[-1] == 2:
            points = np.insert(points.astype(np.float64), across, self.least[across], axis=-1)
        return np.require(points, np.float64, ["C", "A"])

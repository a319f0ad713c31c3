"""The coordinates and the values that a field gives back, as NumPy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from . import _core
from ._space import Space

Coordinates = NDArray[np.float64]
Values = NDArray[np.float32]


def _is_on_cells(field: _core.Field) -> bool:
    return field.on_cells() or field.is_staggered()


def _shape(field: _core.Field, on_cells: bool) -> list[int]:
    """The slowest index comes first, and one along which the grid has a single point is dropped."""
    sizes = zip(field.shape(on_cells), field.shape(False), strict=True)
    return [size for size, points in sizes if points > 1][::-1]


def _arranged(field: _core.Field, rows: NDArray[Any], on_cells: bool) -> NDArray[Any]:
    return rows.reshape(*_shape(field, on_cells), *rows.shape[1:])


def points_of(field: _core.Field) -> Coordinates:
    on_cells = _is_on_cells(field)
    return _arranged(field, Space(field).narrowed(field.positions(on_cells)), on_cells)


def coordinate_of(field: _core.Field, axis: int) -> Coordinates:
    """A list, if the grid's indices run along x, y and z."""
    grid, on_cells = field.support(), _is_on_cells(field)
    if (
        isinstance(grid, _core.Mesh)
        or Space(field).is_polar
        or not np.array_equal(grid.direction, np.identity(3))
    ):
        return _arranged(field, field.positions(on_cells)[:, axis].copy(), on_cells)
    even = grid.spacing[axis] * np.arange(grid.shape[axis])
    points: Coordinates = grid.origin[axis] + np.asarray(grid.coordinates[axis] or even)
    return (points[:-1] + points[1:]) / 2 if on_cells and len(points) > 1 else points


def vectors_of(field: _core.Field) -> Coordinates:
    return _arranged(field, Space(field).narrowed(field.vectors()), field.on_cells())


def arrays_of(field: _core.Field) -> dict[str, Values]:
    arrays = {}
    for name, width, on_cells in field.arrays():
        values = field.array(name)
        rows = values if width == 1 else values.reshape(-1, width)
        arrays[name] = _arranged(field, rows, on_cells)
    return arrays


def as_attribute(name: str, rows: Values, space: Space) -> Values:
    """On a plane, velocity has two components, and vorticity is the one across it."""
    if name == "velocity":
        return space.narrowed(rows)
    if name in ("vorticity", "Vorticity") and space.across is not None:
        return rows[:, space.across]
    return rows[:, 0] if rows.shape[1] == 1 else rows


def sample(
    tracer: _core.Tracer, space: Space, points: Any, name: str, options: dict[str, float]
) -> Values:
    """The result has the shape of `points`, with the components in place of the coordinates."""
    located = space.located("points", points)
    rows = located.reshape(-1, 3)
    # Without a point, the result would not tell its number of components.
    asked = rows if len(rows) > 0 else np.zeros((1, 3))
    values = tracer.sample(asked, check.word("name", name), options).reshape(len(asked), -1)
    values = as_attribute(name, values[: len(rows)], space)
    return values.reshape(located.shape[:-1] + values.shape[1:])

"""Grids and seeds from VTK's and PyVista's datasets. VTK is imported only when one is given."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any, Protocol, TypeGuard

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from . import _core
from ._arguments import Floats
from ._errors import InputError, refusal
from ._layout import Layout, find_layout, set_axes

_GHOSTS = "vtkGhostType"
_VALID = "vtkValidPointMask"
_HIDDEN_POINT = 2
_HIDDEN_CELL = 32


class Dataset(Protocol):
    """Any of VTK's or PyVista's."""

    def IsA(self, name: str, /) -> int: ...


def is_dataset(value: object) -> TypeGuard[Dataset]:
    return callable(is_a := getattr(type(value), "IsA", None)) and bool(
        is_a(value, "vtkDataObject")
    )


def _numbers(array: Any) -> NDArray[Any]:
    from vtkmodules.util.numpy_support import vtk_to_numpy

    return np.asarray(vtk_to_numpy(array))


def points_of(dataset: Any) -> NDArray[Any]:
    if not dataset.IsA("vtkDataSet"):
        raise refusal(
            "invalid_seeds",
            f"the seeds are a {dataset.GetClassName()}; give one dataset with points",
            "seeds",
        )
    count = dataset.GetNumberOfPoints()
    if count > 0 and dataset.IsA("vtkPointSet"):
        return _numbers(dataset.GetPoints().GetData())
    return np.reshape([dataset.GetPoint(i) for i in range(count)], (count, 3))


def _grid_of(dataset: Any) -> tuple[_core.Grid, tuple[int, ...], tuple[int, ...]]:
    """With the order and the shape of its point data."""
    if not any(map(dataset.IsA, ["vtkImageData", "vtkRectilinearGrid", "vtkStructuredGrid"])):
        raise refusal(
            "unstructured_grid",
            f"a {dataset.GetClassName()} is not a uniform or rectilinear grid; resample it onto "
            "one, as with pyvista.ImageData(...).sample(mesh)",
        )
    if dataset.GetNumberOfPoints() == 0:
        raise refusal(
            "no_points", "the dataset has no points; if it is a filter's output, update the filter"
        )
    first, last = np.reshape(dataset.GetExtent(), (3, 2)).T
    shape = tuple((last - first + 1).tolist()[::-1])
    if dataset.IsA("vtkStructuredGrid"):
        x, y, z = np.moveaxis(points_of(dataset).reshape(*shape, 3), -1, 0)
        layout, _ = find_layout((x, y, z), {"x": x, "y": y, "z": z})
        return layout.grid, layout.order, shape
    grid = _core.Grid()
    if dataset.IsA("vtkRectilinearGrid"):
        axes = dataset.GetXCoordinates(), dataset.GetYCoordinates(), dataset.GetZCoordinates()
        if [axis.GetNumberOfValues() for axis in axes] != list(shape[::-1]):
            raise refusal(
                "shape_mismatch",
                "the grid's coordinates do not match its dimensions; set them again",
            )
        set_axes(grid, [check.floats("the coordinates", _numbers(axis)) for axis in axes])
    else:
        matrix = dataset.GetDirectionMatrix()
        grid.shape = shape[::-1]
        grid.spacing = dataset.GetSpacing()
        grid.direction = [[matrix.GetElement(row, c) for c in range(3)] for row in range(3)]
        grid.origin = (dataset.GetOrigin() + grid.direction @ (first * grid.spacing)).tolist()
    return grid, (2, 1, 0), shape


def _corners(points: Sequence[int]) -> list[tuple[slice, ...]]:
    """For each corner of a cell, the slices of point data that line up with cell data."""
    ends = [[slice(-1), slice(1, None)] if n > 1 else [slice(None)] for n in points]
    return list(itertools.product(*ends))


def _cells_at(points: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return functools.reduce(np.logical_or, (points[corner] for corner in _corners(points.shape)))


def _points_at(cells: NDArray[np.bool_], shape: Sequence[int]) -> NDArray[np.bool_]:
    points = np.zeros(shape, bool)
    for corner in _corners(shape):
        points[corner] |= cells
    return points


class DatasetArrays:
    """The arrays of a grid, each as its components indexed [x, y, z]."""

    def __init__(self, dataset: Any) -> None:
        self.grid, order, points = _grid_of(dataset)
        cells = tuple(max(n - 1, 1) for n in points)
        self._layouts = [
            Layout(self.grid, order, points, False),
            Layout(self.grid, order, cells, True),
        ]
        self._data = [dataset.GetPointData(), dataset.GetCellData()]

    def _all(self) -> list[tuple[Any, bool]]:
        return [
            (array, bool(on_cells))
            for on_cells, data in enumerate(self._data)
            for array in map(data.GetArray, range(data.GetNumberOfArrays()))
            if array is not None
        ]

    def _refuse(self, code: str, cause: str, *options: str) -> InputError:
        held = [
            f"\n  {array.GetName()!r} (width {array.GetNumberOfComponents()}, on "
            f"{'cells' if on_cells else 'points'})"
            for array, on_cells in self._all()
        ]
        return refusal(
            code, f"{cause}. The dataset holds:{''.join(held) or ' no arrays'}", *options
        )

    def _named(self, name: str) -> tuple[Any, bool]:
        for array, on_cells in self._all():
            if array.GetName() == name:
                return array, on_cells
        raise self._refuse("no_such_array", f"there is no array {name!r}")

    def _values(self, array: Any, on_cells: bool) -> NDArray[Any]:
        layout = self._layouts[on_cells]
        if array.GetNumberOfTuples() != np.prod(layout.shape):
            raise refusal(
                "shape_mismatch",
                f"{array.GetName()!r} has {array.GetNumberOfTuples()} values, but the grid needs "
                f"{np.prod(layout.shape)}",
            )
        return _numbers(array).reshape(*layout.shape, -1)

    def _components(self, array: Any, on_cells: bool) -> list[Floats]:
        values = check.floats(array.GetName(), self._values(array, on_cells))
        return [self._layouts[on_cells].along_axes(each) for each in np.moveaxis(values, -1, 0)]

    def array(self, name: str) -> tuple[list[Floats], bool]:
        """With whether it is on cells."""
        array, on_cells = self._named(name)
        return self._components(array, on_cells), on_cells

    def _choose(self, names: Sequence[str]) -> list[tuple[Any, bool]]:
        if names:
            return [self._named(name) for name in names]
        for on_cells, data in enumerate(self._data):
            if data.GetVectors() is not None:
                return [(data.GetVectors(), bool(on_cells))]
        wide = [each for each in self._all() if each[0].GetNumberOfComponents() in (2, 3)]
        if len(wide) != 1:
            raise self._refuse(
                "no_vectors",
                "no vectors are active; give vectors=NAME or vectors=[U, V, W]",
                "vectors",
            )
        return wide

    def vectors_name(self, vectors: Sequence[str]) -> str | None:
        name: str | None = self._choose(vectors)[0][0].GetName()
        return name

    def scalars_name(self) -> str | None:
        scalars = self._data[0].GetScalars()
        return None if scalars is None else str(scalars.GetName())

    def carried_names(self, vectors: Sequence[str]) -> list[str]:
        """The arrays that vtkStreamTracer gives its lines: point data, and the vectors."""
        arrays = [each for each in self._all() if not each[1]] + self._choose(vectors)
        names = dict.fromkeys(array.GetName() for array, _ in arrays)
        return [name for name in names if name and not name.startswith("vtk")]

    def _marks(self, on_cells: bool) -> NDArray[np.bool_]:
        """The points or cells that are themselves flagged."""
        layout, data = self._layouts[on_cells], self._data[on_cells]
        marks = np.zeros(layout.shape, bool)
        if (ghosts := data.GetArray(_GHOSTS)) is not None:
            bit = _HIDDEN_CELL if on_cells else _HIDDEN_POINT
            marks |= self._values(ghosts, on_cells)[..., 0].astype(np.uint8) & bit != 0
        if (valid := data.GetArray(_VALID)) is not None:
            marks |= self._values(valid, on_cells)[..., 0] == 0
        return layout.along_axes(marks)

    def _hidden(self, on_cells: bool) -> NDArray[np.bool_]:
        points, cells = self._marks(False), self._marks(True)
        if on_cells:
            return cells | _cells_at(points)
        # A masked point closes every cell around it. So only the points within the hidden cells
        # are taken, and all the corners of a cell where they are too few to have any.
        within = ~_points_at(~cells, points.shape)
        return points | within | _points_at(cells & ~_cells_at(within), points.shape)

    def vectors(self, names: Sequence[str]) -> tuple[list[Floats], bool]:
        """With whether they are on cells. They are NaN where VTK would hide them."""
        chosen = self._choose(names)
        components = [component for each in chosen for component in self._components(*each)]
        on_cells = chosen[0][1]
        alike = all(each[1] == on_cells for each in chosen)
        if len(components) not in (2, 3) or len(chosen) not in (1, len(components)) or not alike:
            raise self._refuse(
                "not_vectors", "vectors have two or three components, all on points or on cells"
            )
        flagged = {_GHOSTS, _VALID} & {array.GetName() for array, _ in self._all()}
        if flagged and (hidden := self._hidden(on_cells)).any():
            components = [np.where(hidden, np.nan, component) for component in components]
        return components, on_cells

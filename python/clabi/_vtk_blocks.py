"""The geometry of VTK's datasets, as blocks of a mesh. VTK is imported only when one is given."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from . import _core
from ._block import (
    HEXAHEDRON,
    POLYGON,
    POLYHEDRON,
    QUAD,
    TRIANGLE,
    Block,
    Cells,
    Indices,
    joined,
    offsets_of,
    ranges,
)
from ._errors import refusal
from ._layout import set_axes

Marks = NDArray[np.bool_]

_GHOSTS = "vtkGhostType"
_VALID = "vtkValidPointMask"
# The bits of vtkGhostType.
HIDDEN_POINT = 2
DUPLICATE_CELL, REFINED_CELL, HIDDEN_CELL = 1, 8, 32


class Leaf(NamedTuple):
    """One dataset of a composite."""

    dataset: Any
    # Of overlapping AMR, where it is higher for finer cells. Otherwise 0.
    level: int = 0


def numbers(array: Any) -> NDArray[Any]:
    from vtkmodules.util.numpy_support import vtk_to_numpy

    return np.asarray(vtk_to_numpy(array))


def _as_cells(source: Any) -> Any:
    """A hyper tree grid, or a rare kind of dataset, as an unstructured grid."""
    if source.IsA("vtkHyperTreeGrid"):
        from vtkmodules.vtkFiltersHyperTree import vtkHyperTreeGridToUnstructuredGrid as Filter
    else:
        from vtkmodules.vtkFiltersCore import vtkAppendFilter as Filter
    converter = Filter()
    converter.SetInputData(source)
    converter.Update()
    return converter.GetOutputDataObject(0)


def leaves_of(source: Any) -> Iterator[Leaf]:
    """The datasets in a VTK object that have points."""
    if source.IsA("vtkCompositeDataSet"):
        if source.IsA("vtkOverlappingAMR"):
            for level in range(source.GetNumberOfLevels()):
                count = getattr(source, "GetNumberOfBlocks", None) or source.GetNumberOfDataSets
                patch = getattr(source, "GetDataSetAsCartesianGrid", None) or source.GetDataSet
                patches = [patch(level, i) for i in range(count(level))]
                yield from (Leaf(each, level) for each in patches if each is not None)
            return
        iterator = source.NewIterator()
        iterator.InitTraversal()
        while not iterator.IsDoneWithTraversal():
            yield from leaves_of(iterator.GetCurrentDataObject())
            iterator.GoToNextItem()
    elif source.IsA("vtkHyperTreeGrid"):
        yield from leaves_of(_as_cells(source))
    elif source.IsA("vtkDataSet") and source.GetNumberOfPoints() > 0:
        yield Leaf(source)


def points_of(dataset: Any) -> NDArray[Any]:
    if dataset.IsA("vtkPointSet"):
        return numbers(dataset.GetPoints().GetData())
    return np.array([dataset.GetPoint(i) for i in range(dataset.GetNumberOfPoints())])


def shape_of(dataset: Any) -> tuple[int, ...] | None:
    """The points along k, j and i, if the dataset is structured."""
    if not any(map(dataset.IsA, ["vtkImageData", "vtkRectilinearGrid", "vtkStructuredGrid"])):
        return None
    first, last = np.reshape(dataset.GetExtent(), (3, 2)).T
    shape = tuple((last - first + 1).tolist()[::-1])
    if np.prod(shape) != dataset.GetNumberOfPoints():
        text = "the grid's points do not match its dimensions; set them again"
        raise refusal("shape_mismatch", text)
    return shape


def cells_in(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(max(n - 1, 1) for n in shape)


def dimension_of(dataset: Any) -> int:
    """The highest among its cells."""
    if (shape := shape_of(dataset)) is not None:
        return sum(n > 1 for n in shape)
    if dataset.IsA("vtkPolyData"):
        return 2 if dataset.GetNumberOfPolys() + dataset.GetNumberOfStrips() > 0 else 1
    if not dataset.IsA("vtkUnstructuredGrid"):
        return 3 if dataset.GetNumberOfCells() > 0 else 0
    from vtkmodules.vtkCommonDataModel import vtkGenericCell

    cell, highest = vtkGenericCell(), 0
    for number in np.flatnonzero(np.bincount(_types_of(dataset))):
        cell.SetCellType(int(number))
        highest = max(highest, cell.GetCellDimension())
    return highest


def grid_of(dataset: Any) -> _core.Grid:
    """Of an image or a rectilinear grid."""
    first, last = np.reshape(dataset.GetExtent(), (3, 2)).T
    shape = (last - first + 1).tolist()
    grid = _core.Grid()
    if dataset.IsA("vtkRectilinearGrid"):
        axes = dataset.GetXCoordinates(), dataset.GetYCoordinates(), dataset.GetZCoordinates()
        if [axis.GetNumberOfValues() for axis in axes] != shape:
            raise refusal(
                "shape_mismatch",
                "the grid's coordinates do not match its dimensions; set them again",
            )
        set_axes(grid, [check.floats("the coordinates", numbers(axis)) for axis in axes])
    else:
        matrix = dataset.GetDirectionMatrix()
        grid.shape = shape
        grid.spacing = dataset.GetSpacing()
        grid.direction = [[matrix.GetElement(row, c) for c in range(3)] for row in range(3)]
        grid.origin = (dataset.GetOrigin() + grid.direction @ (first * grid.spacing)).tolist()
    return grid


def rows_of(dataset: Any, array: Any, on_cells: bool) -> NDArray[Any]:
    """The numbers of one of the dataset's arrays, with a row for each point or cell."""
    count = dataset.GetNumberOfCells() if on_cells else dataset.GetNumberOfPoints()
    if array.GetNumberOfTuples() != count:
        raise refusal(
            "shape_mismatch",
            f"{array.GetName()!r} has {array.GetNumberOfTuples()} values, but the dataset needs "
            f"{count}",
        )
    return numbers(array).reshape(count, array.GetNumberOfComponents())


def marks_of(dataset: Any, on_cells: bool, bits: int) -> Marks:
    """The points or cells that have one of the ghost bits, or that VTK's probe found invalid."""
    data = dataset.GetCellData() if on_cells else dataset.GetPointData()
    marks = np.zeros(dataset.GetNumberOfCells() if on_cells else dataset.GetNumberOfPoints(), bool)
    if (ghosts := data.GetArray(_GHOSTS)) is not None:
        marks |= rows_of(dataset, ghosts, on_cells)[:, 0].astype(np.uint8) & bits != 0
    if (valid := data.GetArray(_VALID)) is not None:
        marks |= rows_of(dataset, valid, on_cells)[:, 0] == 0
    return marks


def corners(points: Sequence[int]) -> list[tuple[slice, ...]]:
    """For each corner of a cell, the slices of point data that line up with cell data."""
    ends = [[slice(-1), slice(1, None)] if n > 1 else [slice(None)] for n in points]
    return list(itertools.product(*ends))


def cells_at(points: Marks) -> Marks:
    return functools.reduce(np.logical_or, (points[corner] for corner in corners(points.shape)))


def _lists(cell_array: Any) -> tuple[Indices, Indices]:
    """The offsets and the entries of a vtkCellArray."""
    offsets, entries = cell_array.GetOffsetsArray(), cell_array.GetConnectivityArray()
    return np.ascontiguousarray(numbers(offsets)), np.ascontiguousarray(numbers(entries))


def _types_of(grid: Any) -> Indices:
    if grid.GetNumberOfCells() == 0:
        return np.zeros(0, np.uint8)
    from vtkmodules.vtkCommonCore import vtkVersion

    # Before VTK 9.6, GetCellTypes was another method's name.
    is_new = (vtkVersion.GetVTKMajorVersion(), vtkVersion.GetVTKMinorVersion()) >= (9, 6)
    types = grid.GetCellTypes() if is_new else grid.GetCellTypesArray()
    return np.ascontiguousarray(numbers(types))


def _face_lists(grid: Any, polyhedra: Indices) -> tuple[Indices, Indices]:
    """The entries of the polyhedra as clabi::CellType has them, and how many each one has."""
    if not hasattr(grid, "GetPolyhedronFaces"):
        # Before VTK 9.4 they are stored in just that form.
        stream, starts = numbers(grid.GetFaces()), numbers(grid.GetFaceLocations())[polyhedra]
        order = np.sort(np.append(starts, len(stream)))
        sizes = order[np.searchsorted(order, starts, "right")] - starts
        return stream[ranges(starts, sizes)], sizes
    if grid.GetPolyhedronFaces() is None or grid.GetPolyhedronFaceLocations() is None:
        raise refusal("invalid_mesh", f"cell {polyhedra[0]} is a polyhedron, but it has no faces")
    face_offsets, face_points = _lists(grid.GetPolyhedronFaces())
    cell_offsets, cell_faces = _lists(grid.GetPolyhedronFaceLocations())
    counts = np.diff(cell_offsets)[polyhedra]
    faces = cell_faces[ranges(cell_offsets[polyhedra], counts)]
    sizes = np.diff(face_offsets)[faces]
    points = face_points[ranges(face_offsets[faces], sizes)]
    entries = np.insert(points, offsets_of(sizes)[:-1], sizes)
    bounds = offsets_of(sizes + 1)[offsets_of(counts)]
    return np.insert(entries, bounds[:-1], counts), np.diff(bounds) + 1


def _with_faces(grid: Any, cells: Cells) -> Cells:
    """VTK lists just the points of a polyhedron, and keeps its faces apart."""
    is_polyhedron = cells.types == POLYHEDRON
    if not is_polyhedron.any():
        return cells
    old_sizes: NDArray[Any] = np.diff(np.asarray(cells.offsets, np.int64))
    sizes = old_sizes.copy()
    faces, sizes[is_polyhedron] = _face_lists(grid, np.flatnonzero(is_polyhedron))
    is_face = np.repeat(is_polyhedron, sizes)
    entries = np.empty(len(is_face), cells.connectivity.dtype)
    entries[is_face] = faces
    entries[~is_face] = cells.connectivity[np.repeat(~is_polyhedron, old_sizes)]
    return Cells(cells.types, offsets_of(sizes), entries)


def _cells_of_poly_data(data: Any) -> Cells:
    poly_vertex, polyline, strip = 2, 4, 6
    kinds = [data.GetVerts(), data.GetLines(), data.GetPolys(), data.GetStrips()]
    parts = []
    for cell_array, number in zip(kinds, [poly_vertex, polyline, POLYGON, strip], strict=True):
        if cell_array.GetNumberOfCells() == 0:
            continue
        offsets, entries = _lists(cell_array)
        types = np.full(len(offsets) - 1, number, np.uint8)
        if number == POLYGON:
            sizes = np.diff(offsets)
            types[sizes == 3], types[sizes == 4] = TRIANGLE, QUAD
        parts.append(Cells(types, offsets, entries))
    return joined(parts)


def block_of(dataset: Any) -> Block:
    """It has a flag in `hidden` for every cell."""
    if dataset.GetNumberOfCells() == 0:
        raise refusal(
            "invalid_mesh",
            f"the {dataset.GetClassName()} has points but no cells; connect them, as PyVista's "
            "delaunay_2d and delaunay_3d do",
        )
    hidden = marks_of(dataset, True, DUPLICATE_CELL | REFINED_CELL | HIDDEN_CELL)
    hidden_points = marks_of(dataset, False, HIDDEN_POINT)
    layout: Cells | tuple[int, ...]
    if (shape := shape_of(dataset)) is not None:
        hidden |= cells_at(hidden_points.reshape(shape)).reshape(-1)
        if not dataset.IsA("vtkStructuredGrid"):
            return Block(grid_of(dataset), hidden=hidden.view(np.uint8))
        layout = shape[::-1]
    else:
        if dataset.IsA("vtkPolyData"):
            layout = _cells_of_poly_data(dataset)
        elif dataset.IsA("vtkExplicitStructuredGrid"):
            layout = Cells(np.array([HEXAHEDRON]), *_lists(dataset.GetCells()))
        else:
            dataset = dataset if dataset.IsA("vtkUnstructuredGrid") else _as_cells(dataset)
            layout = Cells(_types_of(dataset), *_lists(dataset.GetCells()))
        if hidden_points.any():
            before = offsets_of(hidden_points.take(layout.connectivity, mode="clip"))
            hidden |= np.diff(before.take(np.asarray(layout.offsets), mode="clip")) > 0
        layout = _with_faces(dataset, layout)
    points = check.floats("the points", points_of(dataset))
    return Block(layout, list(points.T), hidden.view(np.uint8))


def _faces_along(patch: Any) -> list[NDArray[Any]]:
    """Where the cells of a patch of AMR begin and end along x, y and z."""
    grid = grid_of(patch)
    return [
        grid.origin[axis] + np.asarray(grid.coordinates[axis] or np.arange(n) * grid.spacing[axis])
        for axis, n in enumerate(grid.shape)
    ]


def _own_box(patch: Any, faces: Sequence[NDArray[Any]]) -> list[tuple[float, float]]:
    """The least and the greatest x, y and z of a patch without its ghost cells."""
    cells = cells_in([len(each) for each in faces])
    is_own = ~marks_of(patch, True, DUPLICATE_CELL).reshape(cells[::-1]).T
    box = []
    for axis, along in enumerate(faces):
        own = np.flatnonzero(is_own.any(axis=tuple({0, 1, 2} - {axis})))
        if len(along) == 1 or len(own) == 0:
            box.append((-np.inf, np.inf) if len(own) else (np.inf, -np.inf))
        else:
            box.append((along[[own[0], own[-1] + 1]].min(), along[[own[0], own[-1] + 1]].max()))
    return box


def blocks_of(leaves: Sequence[Leaf]) -> list[Block]:
    """Cells that a finer level covers are hidden, whether or not VTK has flagged them."""
    blocks = [block_of(leaf.dataset) for leaf in leaves]
    levels = np.array([leaf.level for leaf in leaves])
    if not levels.any():
        return blocks
    faces = [_faces_along(leaf.dataset) for leaf in leaves]
    boxes = np.array([_own_box(leaf.dataset, f) for leaf, f in zip(leaves, faces, strict=True)])
    for block, level, along, box in zip(blocks, levels, faces, boxes, strict=True):
        centres = [(each[1:] + each[:-1]) / 2 if len(each) > 1 else each for each in along]
        hidden = np.asarray(block.hidden).reshape([len(each) for each in centres[::-1]]).T
        overlaps = ((boxes[..., 0] < box[:, 1]) & (boxes[..., 1] > box[:, 0])).all(axis=1)
        for finer in boxes[overlaps & (levels > level)]:
            inside = [(c > low) & (c < high) for c, (low, high) in zip(centres, finer, strict=True)]
            hidden[np.ix_(*inside)] = 1
    return blocks

"""Fields and seeds from VTK's and PyVista's datasets. VTK is imported only when one is given."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, TypeGuard

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from . import _core
from . import _vtk_blocks as vtk
from ._arguments import Floats
from ._block import Rows, columns
from ._errors import InputError, note, refusal, warn
from ._layout import Layout, find_layout, is_curvilinear
from ._units import NO_UNIT
from ._vtk_blocks import Leaf, Marks


class Dataset(Protocol):
    """Any of VTK's or PyVista's."""

    def IsA(self, name: str, /) -> int: ...


def is_dataset(value: object) -> TypeGuard[Dataset]:
    return callable(is_a := getattr(type(value), "IsA", None)) and bool(
        is_a(value, "vtkDataObject")
    )


def seeds_of(source: Any) -> NDArray[Any]:
    if not any(map(source.IsA, ["vtkDataSet", "vtkCompositeDataSet"])):
        text = f"the seeds are a {source.GetClassName()}; give a dataset with points"
        raise refusal("invalid_seeds", text, "seeds")
    parts = [vtk.points_of(leaf.dataset) for leaf in vtk.leaves_of(source)]
    return np.concatenate([np.empty((0, 3)), *parts])


def checked_leaves(source: Any) -> list[Leaf]:
    if leaves := list(vtk.leaves_of(source)):
        return leaves
    raise refusal(
        "no_points", "the dataset has no points; if it is a filter's output, update the filter"
    )


class Key(NamedTuple):
    """What makes the arrays of several blocks one array."""

    name: str
    width: int
    on_cells: bool


def _attribute_data(dataset: Any) -> list[tuple[Any, bool]]:
    return [(dataset.GetPointData(), False), (dataset.GetCellData(), True)]


def _key(array: Any, on_cells: bool) -> Key:
    return Key(array.GetName() or "", array.GetNumberOfComponents(), on_cells)


def arrays_of(dataset: Any) -> dict[Key, Any]:
    """Of several arrays without a name, the active vectors are the one that is kept."""
    return {
        _key(array, on_cells): array
        for data, on_cells in _attribute_data(dataset)
        for array in [*map(data.GetArray, range(data.GetNumberOfArrays())), data.GetVectors()]
        if array is not None
    }


class _Part(NamedTuple):
    leaf: Leaf
    dimension: int
    arrays: dict[Key, Any]


class DatasetArrays:
    """The arrays of a dataset, or of those blocks of a composite that are traced."""

    def __init__(self, source: Any, vectors: Sequence[str]) -> None:
        leaves = checked_leaves(source)
        self._all = [
            _Part(
                leaf,
                vtk.dimension_of(leaf.dataset) if len(leaves) > 1 else 0,
                arrays_of(leaf.dataset),
            )
            for leaf in leaves
        ]
        # The choice of vectors narrows these down.
        self._parts = sorted(self._all, key=lambda part: -part.dimension)
        self.chosen = [self._named(name) for name in vectors] or [self._default_vectors()]
        self.on_cells = self.chosen[0].on_cells
        width = sum(key.width for key in self.chosen)
        holders = [part for part in self._all if all(key in part.arrays for key in self.chosen)]
        alike = holders and all(key.on_cells == self.on_cells for key in self.chosen)
        if width not in (2, 3) or len(self.chosen) not in (1, width) or not alike:
            raise self._refuse(
                "not_vectors", "vectors have two or three components, all on points or on cells"
            )
        dimension = max(part.dimension for part in holders)
        self._parts = [part for part in holders if part.dimension == dimension]
        self.leaves = [part.leaf for part in self._parts]

    def _keys(self) -> list[Key]:
        return list(dict.fromkeys(key for part in self._parts for key in part.arrays))

    def _refuse(self, code: str, cause: str, *options: str) -> InputError:
        held = [
            f"\n  {key.name!r} (width {key.width}, on {'cells' if key.on_cells else 'points'})"
            for key in self._keys()
        ]
        return refusal(
            code, f"{cause}. The dataset holds:{''.join(held) or ' no arrays'}", *options
        )

    def _named(self, name: str) -> Key:
        """The one that most blocks of the highest dimension have, and else the one on points."""

        def merit(key: Key) -> tuple[list[int], bool]:
            return [part.dimension for part in self._parts if key in part.arrays], not key.on_cells

        if keys := [key for key in self._keys() if key.name == name]:
            return max(keys, key=merit)
        raise self._refuse("no_such_array", f"there is no array {name!r}")

    def _default_vectors(self) -> Key:
        highest = [part for part in self._parts if part.dimension == self._parts[0].dimension]
        active, unlikely = [], set()
        for part in highest:
            for data, on_cells in _attribute_data(part.leaf.dataset):
                if data.GetVectors() is not None:
                    active.append(_key(data.GetVectors(), on_cells))
                others = [data.GetNormals(), data.GetTCoords()]
                unlikely |= {each.GetName() for each in others if each is not None}
        wide = {key.name for part in highest for key in part.arrays if key.width in (2, 3)}
        if active and len(highest) == 1:
            return active[0]
        if active or len(wide - unlikely) == 1:
            return self._named(active[0].name if active else (wide - unlikely).pop())
        raise self._refuse(
            "no_vectors", "no vectors are active; give vectors=NAME or vectors=[U, V, W]", "vectors"
        )

    def tell_of_blocks_left_out(self) -> None:
        dimension = self._parts[0].dimension
        lower = sum(part.dimension < dimension for part in self._all)
        if lacking := len(self._all) - len(self._parts) - lower:
            text = f"{lacking} of {len(self._all)} blocks are left out"
            warn("blocks_left_out", f"{text} for lack of {self.chosen[0].name!r}")
        if lower:
            note("cells_passed_over", f"{lower} blocks of a lower dimension are passed over")

    def _components(self, key: Key) -> list[Floats]:
        """They are views if there is one block, and NaN in a block that lacks the array."""
        pieces = []
        for (dataset, _), _, arrays in self._parts:
            if key in arrays:
                rows = vtk.rows_of(dataset, arrays[key], key.on_cells)
                pieces.append(check.floats(key.name, rows))
            else:
                count = dataset.GetNumberOfCells() if key.on_cells else dataset.GetNumberOfPoints()
                pieces.append(np.full((count, key.width), np.nan, np.float32))
        return list((pieces[0] if len(pieces) == 1 else np.concatenate(pieces)).T)

    def array(self, name: str) -> tuple[list[Floats], bool]:
        """With whether it is on cells."""
        key = self._named(name)
        return self._components(key), key.on_cells

    def vectors(self) -> list[Floats]:
        return [component for key in self.chosen for component in self._components(key)]

    def scalars_name(self) -> str | None:
        scalars = self.leaves[0].dataset.GetPointData().GetScalars()
        return None if scalars is None else str(scalars.GetName())

    def carried_names(self) -> list[str]:
        """The arrays that vtkStreamTracer gives its lines: point data, and the vectors."""
        shared = [key for key in self._keys() if all(key in part.arrays for part in self._parts)]
        keys = [key for key in shared if not key.on_cells] + self.chosen
        names = dict.fromkeys(key.name for key in keys)
        return [name for name in names if name and not name.startswith("vtk")]


def _points_at(cells: Marks, shape: Sequence[int]) -> Marks:
    points = np.zeros(shape, bool)
    for corner in vtk.corners(shape):
        points[corner] |= cells
    return points


def _masked(dataset: Any, shape: Sequence[int], on_cells: bool) -> Marks:
    """The vectors of a grid that VTK would hide, in the dataset's order."""
    points = vtk.marks_of(dataset, False, vtk.HIDDEN_POINT).reshape(shape)
    cells = vtk.marks_of(dataset, True, vtk.HIDDEN_CELL).reshape(vtk.cells_in(shape))
    if on_cells:
        return (cells | vtk.cells_at(points)).reshape(-1)
    if not cells.any():
        return points.reshape(-1)
    # A masked point closes every cell around it. So only the points within the hidden cells
    # are taken, and all the corners of a cell where they are too few to have any.
    within = ~_points_at(~cells, shape)
    return (points | within | _points_at(cells & ~vtk.cells_at(within), shape)).reshape(-1)


def _aligned(dataset: Any) -> tuple[_core.Grid, tuple[int, ...]] | None:
    """The grid and the order of its indices, unless the dataset is a mesh."""
    if (shape := vtk.shape_of(dataset)) is None:
        return None
    if not dataset.IsA("vtkStructuredGrid"):
        return vtk.grid_of(dataset), (2, 1, 0)
    x, y, z = np.moveaxis(vtk.points_of(dataset).reshape(*shape, 3), -1, 0)
    try:
        if not is_curvilinear({"x": x, "y": y, "z": z}):
            layout, _ = find_layout((x, y, z), {"x": x, "y": y, "z": z})
            assert isinstance(layout.support, _core.Grid)
            return layout.support, layout.order
    except InputError:
        # A mesh may repeat a coordinate, or have none at a hidden point.
        pass
    return None


def _outline(leaves: Sequence[Leaf]) -> list[tuple[Any, ...]]:
    datasets = [leaf.dataset for leaf in leaves]
    return [(d.GetNumberOfPoints(), d.GetNumberOfCells(), d.GetBounds()) for d in datasets]


class DatasetLayout:
    """The grid or the mesh of a dataset, whose arrays have a row for each point or cell."""

    unit = NO_UNIT

    def __init__(self, leaves: Sequence[Leaf], on_cells: bool) -> None:
        self.on_cells = on_cells
        self._outline = _outline(leaves)
        self._grid_layouts: list[Layout] = []
        self._masked: Marks | None = None
        self.support: _core.Grid | _core.Mesh
        dataset = leaves[0].dataset
        if len(leaves) > 1 or (aligned := _aligned(dataset)) is None:
            self.support = _core.view_mesh(vtk.blocks_of(leaves))
            self._counts = Rows(self.support, on_cells).counts
            return
        self.support, order = aligned
        self._counts = dataset.GetNumberOfPoints(), dataset.GetNumberOfCells()
        shape = vtk.shape_of(dataset) or ()
        self._grid_layouts = [
            Layout(self.support, order, shape, False),
            Layout(self.support, order, vtk.cells_in(shape), True),
        ]
        if (masked := _masked(dataset, shape, on_cells)).any():
            self._masked = masked

    def serves(self, arrays: DatasetArrays) -> bool:
        """Whether another dataset has the same sizes and bounds, and so can lend its values."""
        return arrays.on_cells == self.on_cells and _outline(arrays.leaves) == self._outline

    def placed(self, components: list[Floats], on_cells: bool) -> tuple[list[Floats], bool]:
        """The components as the compiled module takes them."""
        if self._grid_layouts:
            layout = self._grid_layouts[on_cells]
            components = [layout.along_axes(each.reshape(layout.shape)) for each in components]
        return components, on_cells

    def fit(self, name: str, values: Any, widths: Sequence[int]) -> list[Floats]:
        """The components of vectors. On a grid they are NaN where VTK would hide them."""
        components, _ = columns(name, values, widths, self._counts, [self.on_cells])
        if self._masked is not None:
            components = [np.where(self._masked, np.nan, each) for each in components]
        return self.placed(components, self.on_cells)[0]

"""Vector fields from arrays, datasets and files."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, Unpack

from numpy.typing import ArrayLike

from . import _arguments as check
from . import _core
from ._arguments import Floats, Path
from ._dataset import Dataset, DatasetArrays, is_dataset
from ._errors import InputError, tell, warn
from ._layout import Layout, find_layout
from ._options import ArrayOptions, MemoryOptions, ReadOptions, for_reading, given, is_path
from ._space import Space

# The attributes that come from the vectors, with VTK's names for them.
DERIVED = {
    "time": "IntegrationTime",
    "arc_length": "arc_length",
    "speed": "speed",
    "velocity": "velocity",
    "vorticity": "Vorticity",
}
DERIVED_NAMES = {*DERIVED, *DERIVED.values()}
# Before the name of a dataset's array, this lets it be one of those.
OWN = "dataset:"

_WIDEST_TENSOR = 9


class VectorField:
    """Vectors on a uniform or rectilinear grid, from arrays or from a PyVista or VTK grid.

    The vectors are `u, v` or `u, v, w`, or one array with the components first or last. Each
    component has two or three indices. float32 and float64 are not copied, so call
    `Tracer.set_vectors` after changing them. Lines end before vectors that are masked or NaN.

    Keywords for arrays:
        x, y, z: The coordinates of each axis, or the whole meshes from `np.meshgrid`.
        origin, spacing: Instead, the first point and the step along x, y and z. By default 0 and 1.
        indexing: "xy" or "ij", as given to `np.meshgrid`.
        axis_order: Instead, "xyz" or "zyx". One of the two is needed unless the coordinates leave
            only one order of the indices.
        centering: "cells" if the coordinates are the faces around the values.
        arrays: A dict of more arrays on the grid, which lines can then have as attributes.

    Keywords for a dataset:
        vectors: The name of an array, or one for each component. By default the active vectors.
        arrays: The names of more arrays.
    """

    _native: _core.Field
    _space: Space
    # Of the arrays that it was made from, if it was.
    _layout: Layout | None = None
    _arrays: dict[str, tuple[list[Floats], bool]]

    def __init__(self, *values: ArrayLike | Dataset, **options: Unpack[MemoryOptions]) -> None:
        source = values[0] if len(values) == 1 else values
        if is_path(source):
            raise InputError("a VectorField is made from arrays; clabi.read_field reads a file")
        if is_dataset(source):
            check.check_keywords(options, ["vectors", "arrays"], "a dataset")
            self._view_dataset(DatasetArrays(source), given(options))
        else:
            check.check_keywords(options, [*ArrayOptions.__annotations__, "arrays"], "arrays")
            self._view_arrays(source, given(options))

    def _view_dataset(self, dataset: DatasetArrays, options: Mapping[str, Any]) -> None:
        components, on_cells = dataset.vectors(check.words("vectors", options.get("vectors", [])))
        names = check.words("arrays", options.get("arrays", []))
        self._arrays = {name: dataset.array(name.removeprefix(OWN)) for name in names}
        self._view(dataset.grid, components, on_cells)

    def _view_arrays(self, vectors: Any, options: Mapping[str, Any]) -> None:
        layout, components = find_layout(vectors, options)
        arrays = options.get("arrays", {})
        if not isinstance(arrays, Mapping):
            check.refuse("arrays", arrays, "a dict such as {'pressure': p}")
        widths = range(1, _WIDEST_TENSOR + 1)
        self._layout = layout
        self._arrays = {
            check.word("an array's name", name): (
                layout.fit(f"the array {name!r}", values, widths),
                layout.on_cells,
            )
            for name, values in arrays.items()
        }
        self._view(layout.grid, components, layout.on_cells)

    def _view(self, grid: _core.Grid, components: Sequence[Floats], on_cells: bool) -> None:
        self._space = Space(grid)
        in_plane = self._space.axes if len(components) == 2 else range(3)
        by_axis = dict(zip(in_plane, components, strict=False))
        self._native = _core.view_field(grid, [by_axis.get(axis) for axis in range(3)], on_cells)
        for name, array in self._arrays.items():
            if name in DERIVED_NAMES:
                raise InputError(f"{name!r} is derived from the vectors; rename the array")
            self._native = self._native.with_view(name, *array)

    def _with_vectors(self, vectors: Any) -> "VectorField":
        if (layout := self._layout) is None:
            raise InputError("the field was not made from arrays, so replace it with set_field")
        field = VectorField.__new__(VectorField)
        field._layout, field._arrays = layout, self._arrays
        field._view(layout.grid, layout.fit("the new vectors", vectors, [2, 3]), layout.on_cells)
        return field

    @property
    def shape(self) -> tuple[int, ...]:
        """The points along each of the grid's axes, x first. A plane in x, y or z has two."""
        shape = self._space.grid.shape
        across = max(range(3), key=lambda axis: (shape[axis] == 1, axis))
        is_plane = len(self._space.axes) == 2
        return tuple(n for axis, n in enumerate(shape) if not (is_plane and axis == across))

    @property
    def bounds(self) -> tuple[float, ...]:
        """(x0, x1, y0, y1, z0, z1), or the four of a plane."""
        space = self._space
        return tuple(end[axis] for axis in space.axes for end in (space.least, space.greatest))

    def __repr__(self) -> str:
        return f"<clabi.VectorField of {' x '.join(map(str, self.shape))} points in {self.bounds}>"


def read_field(path: Path, **options: Unpack[ReadOptions]) -> VectorField:
    """Reads VTK, NetCDF, HDF5, NumPy, NRRD or raw binary, or a table such as CSV.

    Keywords:
        vectors: The name of an array, or one for each component. By default the likeliest.
        arrays: The names of more arrays, which lines can then have as attributes.
        select: An index for each dimension that is not traced, as in {"time": 3}.
        axis_order: "xyz" or "zyx", the order of the indices where the file does not say.
        shape, dtype: Of raw binary, the points along x, y and z, and the type of its numbers.
        mask: The name of an array that is not 0 where lines may not enter, "zero" or "none".
        origin, spacing: These replace the file's own.
        vector_scale: Multiplies the vectors.
        memory_limit: Bytes. A larger field stays in its file, and is read block by block.
    """
    field = VectorField.__new__(VectorField)
    field._native, notes, warnings = _core.read_field(check.path(path), for_reading(options))
    field._space = Space(field._native.grid())
    tell(notes)
    for warning in warnings:
        warn(warning)
    return field


FieldLike: TypeAlias = VectorField | Path | ArrayLike | Dataset


def as_field(source: Any, options: Mapping[str, Any]) -> VectorField:
    """`memory_limit` may be among the options of any source."""
    if is_path(source):
        return read_field(source, **options)
    options = {name: value for name, value in options.items() if name != "memory_limit"}
    if not isinstance(source, VectorField):
        return VectorField(source, **options)
    if options:
        raise TypeError(f"give {', '.join(options)} where the VectorField is made or read")
    return source

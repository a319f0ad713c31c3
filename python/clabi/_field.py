"""Vector fields from arrays, datasets and files."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias, Unpack

from numpy.typing import ArrayLike

from . import _arguments as check
from . import _core
from ._arguments import Floats, Path
from ._dataset import Dataset, DatasetArrays, is_dataset
from ._errors import refusal
from ._labels import Labels, has_labels, warn_of_degrees
from ._layout import Layout, find_layout
from ._messages import tell
from ._options import (
    ArrayOptions,
    GridOptions,
    MemoryOptions,
    NameOptions,
    ReadOptions,
    SelectionOptions,
    for_reading,
    given,
    is_path,
)
from ._space import Space
from ._units import NO_UNIT
from ._variables import Variables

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


def _keywords(*kinds: type) -> list[str]:
    return [name for kind in kinds for name in kind.__annotations__]


def _more_arrays(options: Mapping[str, Any]) -> dict[str, Any]:
    arrays = options.get("arrays", {})
    if not isinstance(arrays, Mapping):
        check.refuse("arrays", arrays, "a dict such as {'pressure': p}")
    return {check.word("an array's name", name): values for name, values in arrays.items()}


def _refuse_derived_names(names: Iterable[str]) -> None:
    for name in DERIVED_NAMES.intersection(names):
        text = f"{name!r} is derived from the vectors; rename the array"
        raise refusal("name_taken", text, "arrays")


class VectorField:
    """Vectors on a uniform or rectilinear grid, from arrays, xarray, or a PyVista or VTK grid.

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

    DataArrays and an xarray Dataset are read as a NetCDF file is, by their dimensions, coordinates
    and attributes, with `read_field`'s keywords select, mask, fill_value and vector_scale. If
    keywords give the coordinates of DataArrays, only the names of their dimensions count.

    Keywords for a dataset:
        vectors: The name of an array, or one for each component. By default the active vectors.
        arrays: The names of more arrays.
    """

    _native: _core.Field
    _space: Space
    # Each of these is None unless the field was made from arrays, or from DataArrays.
    _layout: Layout | None = None
    _labels: Labels | None = None
    _arrays: dict[str, tuple[list[Floats], bool]]

    def __init__(self, *values: ArrayLike | Dataset, **options: Unpack[MemoryOptions]) -> None:
        source: Any = values[0] if len(values) == 1 else values
        if is_path(source):
            text = "a VectorField is made from arrays; clabi.read_field reads a file"
            raise refusal("not_vectors", text)
        if is_dataset(source):
            check.check_keywords(options, _keywords(NameOptions), "a dataset")
            self._view_dataset(DatasetArrays(source), given(options))
        elif check.is_xarray(source, "Dataset"):
            known = _keywords(NameOptions, SelectionOptions, GridOptions)
            check.check_keywords(options, known, "an xarray Dataset")
            variables = Variables(source.data_vars, source.coords)
            self._hold(variables.read("the Dataset", source.attrs, for_reading(options)))
        elif has_labels(source):
            known = [*_keywords(ArrayOptions, SelectionOptions), "arrays"]
            check.check_keywords(options, known, "DataArrays")
            self._take_data_arrays(Labels(source, given(options)))
        else:
            check.check_keywords(options, [*_keywords(ArrayOptions), "arrays"], "arrays")
            self._view_arrays(source, given(options))

    def _hold(self, native: _core.Field) -> None:
        self._native, self._space = native, Space(native.grid())

    def _take_data_arrays(self, labels: Labels) -> None:
        self._labels = labels
        arrays = _more_arrays(labels.options)
        if labels.is_read:
            _refuse_derived_names(arrays)
            self._hold(labels.read(arrays))
            return
        known = [*_keywords(ArrayOptions), "arrays"]
        check.check_keywords(labels.options, known, "DataArrays whose grid is given by keywords")
        options = labels.view_options()
        options["arrays"] = {n: labels.aligned(f"the array {n!r}", a) for n, a in arrays.items()}
        self._view_arrays(labels.components(labels.vectors), options, labels.named_axes)

    def _view_dataset(self, dataset: DatasetArrays, options: Mapping[str, Any]) -> None:
        components, on_cells = dataset.vectors(check.words("vectors", options.get("vectors", [])))
        names = check.words("arrays", options.get("arrays", []))
        self._arrays = {name: dataset.array(name.removeprefix(OWN)) for name in names}
        self._view(dataset.grid, components, on_cells)

    def _view_arrays(
        self, vectors: Any, options: Mapping[str, Any], named: Sequence[int | None] = ()
    ) -> None:
        layout, components = find_layout(vectors, options, named)
        widths = range(1, _WIDEST_TENSOR + 1)
        self._layout = layout
        self._arrays = {
            name: (layout.fit(f"the array {name!r}", values, widths), layout.on_cells)
            for name, values in _more_arrays(options).items()
        }
        self._view(layout.grid, components, layout.on_cells)
        warn_of_degrees(vectors, options)

    def _view(self, grid: _core.Grid, components: Sequence[Floats], on_cells: bool) -> None:
        _refuse_derived_names(self._arrays)
        self._space = Space(grid, self._layout.unit if self._layout else NO_UNIT)
        in_plane = self._space.axes if len(components) == 2 else range(3)
        by_axis = dict(zip(in_plane, components, strict=False))
        self._native = _core.view_field(grid, [by_axis.get(axis) for axis in range(3)], on_cells)
        for name, array in self._arrays.items():
            self._native = self._native.with_view(name, *array)

    def _with_vectors(self, vectors: Any) -> "VectorField":
        layout, labels = self._layout, self._labels
        if labels is not None and labels.is_read:
            return VectorField(labels.like(vectors), **labels.options)
        if layout is None:
            text = "the field was not made from arrays, so replace it with set_field"
            raise refusal("not_from_arrays", text)
        if labels is not None:
            vectors = labels.components(vectors)
        elif has_labels(vectors):
            vectors = Labels(vectors, {"centering": "points"}).components(vectors)
        field = VectorField.__new__(VectorField)
        field._layout, field._labels, field._arrays = layout, labels, self._arrays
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
        fill_value: A number that stands for no data, such as 1e30. Lines end before it.
        columns: A name for each column of a table, in place of its header.
        origin, spacing: These replace the file's own.
        vector_scale: Multiplies the vectors.
        memory_limit: Bytes. A larger field stays in its file, and is read block by block.
    """
    field = VectorField.__new__(VectorField)
    native, messages = _core.read_field(check.path(path), for_reading(options))
    field._hold(native)
    tell(messages)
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

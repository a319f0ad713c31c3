"""Vector fields from arrays, datasets and files."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, TypeAlias, Unpack

from numpy.typing import ArrayLike

from . import _arguments as check
from . import _core, _values
from ._arguments import Floats, Path
from ._block import Rows
from ._cells import find_rows
from ._dataset import Dataset, DatasetArrays, DatasetLayout, is_dataset
from ._devices import Device, choose, core_devices
from ._errors import refusal
from ._faces import cells_of, find_corners, staggered
from ._files import read_files
from ._labels import Labels, check_degrees, has_labels
from ._layout import Layout, find_layout
from ._options import (
    ArrayOptions,
    CellOptions,
    CoordinateOptions,
    GridOptions,
    MemoryOptions,
    NameOptions,
    ReadOptions,
    SelectionOptions,
    are_paths,
    for_reading,
    given,
    only,
)
from ._space import Plane, Space, plane_of
from ._variables import Flow, Reader, Variables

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

# The numbers of components, from a scalar to a tensor.
_WIDTHS = range(1, 10)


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


def read_dataset(dataset: Any, options: Mapping[str, Any], reader: Reader[Flow]) -> Flow:
    known = _keywords(NameOptions, SelectionOptions, GridOptions)
    check.check_keywords(options, known, "an xarray Dataset")
    variables = Variables(dataset.data_vars, dataset.coords)
    return variables.read("the Dataset", dataset.attrs, for_reading(options), reader)


def labels_of(vectors: Any, options: Mapping[str, Any]) -> Labels:
    known = [*_keywords(ArrayOptions, SelectionOptions), "arrays"]
    check.check_keywords(options, known, "DataArrays")
    return Labels(vectors, given(options))


def read_data_arrays(labels: Labels, reader: Reader[Flow]) -> Flow:
    arrays = _more_arrays(labels.options)
    _refuse_derived_names(arrays)
    return labels.read(arrays, reader)


class VectorField:
    """Vectors on a grid or a mesh, from arrays, xarray, or any dataset of PyVista or VTK.

    The vectors are `u, v` or `u, v, w`, or one array with the components first or last. Each
    component has two or three indices, or one with `points` and `cells`. float32 and float64 are
    not copied, so call `Tracer.set_vectors` after changing them, and leave a mesh's points and
    cells unchanged. Lines end before vectors that are masked or NaN.

    Keywords for arrays:
        x, y, z: The coordinates of each axis, or of every point. Those may be curvilinear.
        origin, spacing: Instead, the first point and the step along x, y and z. By default 0 and 1.
        indexing: "xy" or "ij", as given to `np.meshgrid`.
        axis_order: Instead, "xyz" or "zyx". One of the two is needed unless the coordinates leave
            only one order of the indices.
        centering: "cells" if the coordinates are the faces around the values. With "faces", each
            component is on the faces that it crosses, as in a C-grid, and NaN closes a face.
        arrays: A dict of more arrays on the grid, which lines can then have as attributes.

    Keywords for a mesh, besides centering and arrays:
        points: A row of two or three coordinates for each point.
        cells: A row of points for each cell, a list of (type, rows) such as meshio's, or a dict.
        cell_types: One for all cells or one for each, as meshio's names or VTK's numbers. It is
            needed where the number of a cell's points leaves the type open.
        offsets: With these, `cells` is one flat list, and cell i starts at offsets[i].

    DataArrays and an xarray Dataset are read as a NetCDF file is, by their dimensions, coordinates
    and attributes, with `read_field`'s keywords select, mask, fill_value and vector_scale. If
    keywords give the coordinates of DataArrays, only the names of their dimensions count.

    Keywords for a dataset:
        vectors: The name of an array, or one for each component. By default the active vectors.
        arrays: The names of more arrays.

    Keywords for all:
        coordinates: "lonlat" if x and y are degrees and the vectors m/s. "spherical" if x, y and z
            are r, theta and phi, and "cylindrical" if they are r, phi and z. The components follow
            those axes. xarray's objects say this themselves.
        radius: The planet's, in metres.
        slice: Traces the flow's part within a plane, given as {"z": 0.5} or (point, normal).
    """

    # The field before any slice, and the one that is traced.
    _whole: _core.Field
    _native: _core.Field
    _plane: Plane | None = None
    _space: Space
    # The keywords that put values from memory in other coordinates.
    _coordinates: Mapping[str, Any] = MappingProxyType({})
    _is_staggered = False
    # How new vectors lie. It is None for a grid that the library has read.
    _layout: Layout | Rows | DatasetLayout | None = None
    # These two are None unless the field was made from DataArrays, or from a dataset.
    _labels: Labels | None = None
    _dataset_options: Mapping[str, Any] | None = None

    def __init__(self, *values: ArrayLike | Dataset, **options: Unpack[MemoryOptions]) -> None:
        source: Any = values[0] if len(values) == 1 else values
        rest = {name: value for name, value in options.items() if name != "slice"}
        if are_paths(source):
            text = "a VectorField is made from arrays; clabi.read_field reads a file"
            raise refusal("not_vectors", text)
        if is_dataset(source):
            check.check_keywords(rest, _keywords(NameOptions, CoordinateOptions), "a dataset")
            self._view_dataset(source, given(rest))
        elif {*given(rest)} & {*_keywords(CellOptions)}:
            known = [*_keywords(CellOptions, CoordinateOptions), "centering", "arrays"]
            check.check_keywords(rest, known, "points with cells")
            self._view_arrays(*find_rows(source, given(rest)), given(rest))
        elif check.is_xarray(source, "Dataset"):
            self._hold(read_dataset(source, rest, _core.read_variables))
        elif has_labels(source):
            self._take_data_arrays(labels_of(source, rest))
        else:
            check.check_keywords(rest, [*_keywords(ArrayOptions), "arrays"], "arrays")
            self._view_on_grid(source, given(rest))
        self._slice(options.get("slice"))

    def _hold(self, native: _core.Field) -> None:
        """Takes a field that the library has read."""
        support = native.support()
        self._space = Space(native)
        # The vectors of a mesh on a globe have been turned and scaled, so new ones must be read.
        self._layout = None
        if isinstance(support, _core.Mesh) and native.coordinates().name == "cartesian":
            self._layout = Rows(support, native.on_cells())
        self._set(native)

    def _set(self, whole: _core.Field) -> None:
        self._whole = whole
        self._native = whole if self._plane is None else whole.slice(*self._plane)

    def _slice(self, plane: Any) -> None:
        if plane is not None:
            self._plane = plane_of(plane, self._space.unit)
            self._set(self._whole)
            self._space = Space(self._whole, self._space.unit, self._plane)

    def _take_data_arrays(self, labels: Labels) -> None:
        self._labels = labels
        if labels.is_read:
            self._hold(read_data_arrays(labels, _core.read_variables))
            return
        arrays = _more_arrays(labels.options)
        known = [*_keywords(ArrayOptions), "arrays"]
        check.check_keywords(labels.options, known, "DataArrays whose grid is given by keywords")
        options = labels.view_options()
        options["arrays"] = {n: labels.aligned(f"the array {n!r}", a) for n, a in arrays.items()}
        self._view_on_grid(labels.components(labels.vectors), options, labels.named_axes)

    def _view_dataset(self, source: Dataset, options: Mapping[str, Any]) -> None:
        """If the field has a dataset's layout already, the values go onto that."""
        dataset = DatasetArrays(source, check.words("vectors", options.get("vectors", [])))
        layout = self._layout
        if not isinstance(layout, DatasetLayout):
            dataset.tell_of_blocks_left_out()
            self._layout = layout = DatasetLayout(dataset.leaves, dataset.on_cells)
            self._space = Space(layout.support)
            self._coordinates = only(options, CoordinateOptions)
        elif not layout.serves(dataset):
            text = "the dataset has other points, cells or centering than the field; use set_field"
            raise refusal("shape_mismatch", text)
        self._dataset_options = options
        names = check.words("arrays", options.get("arrays", []))
        arrays = {name: layout.placed(*dataset.array(name.removeprefix(OWN))) for name in names}
        self._view(layout.fit("the vectors", dataset.vectors(), [2, 3]), layout.on_cells, arrays)

    def _view_on_grid(
        self, vectors: Any, options: Mapping[str, Any], named: Sequence[int | None] = ()
    ) -> None:
        self._is_staggered = options.get("centering") == "faces"
        components: Any = vectors
        if self._is_staggered:
            layout = cells_of(find_corners(vectors, options))
        else:
            layout, components = find_layout(vectors, options, named)
        self._view_arrays(layout, components, options)
        if "coordinates" not in options:
            check_degrees(vectors, options, is_curvilinear=isinstance(layout.support, _core.Mesh))

    def _view_arrays(
        self, layout: Layout | Rows, components: Sequence[Floats], options: Mapping[str, Any]
    ) -> None:
        self._layout, self._space = layout, Space(layout.support, layout.unit)
        self._coordinates = only(options, CoordinateOptions)
        arrays = {
            name: layout.array(f"the array {name!r}", values, _WIDTHS)
            for name, values in _more_arrays(options).items()
        }
        self._view(components, layout.on_cells, arrays)

    def _in_space(self, components: Sequence[Floats]) -> list[Floats | None]:
        """x, y and z. Two components lie in the grid's plane, whatever the slice."""
        assert self._layout is not None
        axes = Space(self._layout.support).axes if len(components) == 2 else range(3)
        by_axis = dict(zip(axes, components, strict=False))
        return [by_axis.get(axis) for axis in range(3)]

    def _view(
        self,
        components: Sequence[Floats],
        on_cells: bool,
        arrays: Mapping[str, tuple[list[Floats], bool]],
    ) -> None:
        _refuse_derived_names(arrays)
        native = self._native_of(components, on_cells)
        for name, array in arrays.items():
            native = native.with_view(name, *array)
        self._place(native)

    def _native_of(self, components: Sequence[Floats], on_cells: bool) -> _core.Field:
        assert self._layout is not None
        if self._is_staggered and isinstance(self._layout, Layout):
            return staggered(components, self._layout)
        return _core.view_field(self._layout.support, self._in_space(components), on_cells)

    def _place(self, native: _core.Field) -> None:
        """Takes a field from memory, and gives it the coordinates that were asked for."""
        if self._coordinates:
            asked = for_reading(self._coordinates)
            coordinates = asked.get("coordinates", _core.Coordinates.cartesian)
            if "radius" in asked and coordinates != _core.Coordinates.lonlat:
                text = "radius is for longitude and latitude; leave it out"
                raise refusal("option_unheeded", f"{text}, or add coordinates='lonlat'", "radius")
            native = native.in_coordinates(coordinates, asked.get("radius", _core.earth_radius))
            self._space = Space(native, self._space.unit, self._plane)
        self._set(native)

    def _with_vectors(self, vectors: Any) -> "VectorField":
        """The new field shares this one's mesh, with its neighbours and its locator."""
        field, layout, labels = copy.copy(self), self._layout, self._labels
        if labels is not None and labels.is_read:
            field = VectorField(labels.like(vectors), **labels.options)
            if layout is not None and field._labels is not None and labels.places(field._labels):
                field._hold(field._whole.on_mesh_of(self._whole))
            field._slice(self._plane)
            return field
        if layout is None or (is_dataset(vectors) and self._dataset_options is None):
            text = "the field was not made from such values, so replace it with set_field"
            raise refusal("not_from_arrays", text)
        if is_dataset(vectors):
            field._view_dataset(vectors, self._dataset_options or {})
            return field
        if labels is not None:
            vectors = labels.components(vectors)
        elif has_labels(vectors) and isinstance(layout, Layout):
            vectors = Labels(vectors, {"centering": "points"}).components(vectors)
        if not self._is_staggered:
            vectors = layout.fit("the new vectors", vectors, [2, 3])
        field._place(self._native_of(vectors, layout.on_cells).with_arrays_of(self._whole))
        return field

    @property
    def shape(self) -> tuple[int, ...]:
        """The points along each of the grid's axes, x first. A plane in x, y or z has two.

        A mesh has one number, that of its points, unless it is one curvilinear block.
        """
        support = self._space.support
        if isinstance(support, _core.Mesh):
            return tuple(n for n in support.shape() if n > 1)
        shape = support.shape
        across = max(range(3), key=lambda axis: (shape[axis] == 1, axis))
        is_plane = len(Space(support).axes) == 2
        return tuple(n for axis, n in enumerate(shape) if not (is_plane and axis == across))

    @property
    def bounds(self) -> tuple[float, ...]:
        """(x0, x1, y0, y1, z0, z1), or the four of a plane."""
        space = self._space
        return tuple(end[axis] for axis in space.axes for end in (space.least, space.greatest))

    @property
    def x(self) -> _values.Coordinates:
        """Where the `vectors` are along x.

        It is a list if the grid runs along x, y and z, and otherwise has a number for each vector.
        """
        return _values.coordinate_of(self._whole, 0)

    @property
    def y(self) -> _values.Coordinates:
        """As `x`."""
        return _values.coordinate_of(self._whole, 1)

    @property
    def z(self) -> _values.Coordinates:
        """As `x`."""
        return _values.coordinate_of(self._whole, 2)

    @property
    def points(self) -> _values.Coordinates:
        """The position of each of the `vectors`, in the same shape. They can serve as seeds."""
        return _values.points_of(self._whole)

    @property
    def vectors(self) -> _values.Coordinates:
        """A copy of the vectors, indexed [z, y, x, component], with NaN where they are masked.

        A plane has [y, x] and two components, and a mesh has a row for each point or cell. Those of
        a polar grid are turned to x, y and z. Those of a staggered grid are sampled at the cells'
        centres. A slice gives the vectors of the whole field.
        """
        if not self._whole.is_staggered():
            return _values.vectors_of(self._whole)
        whole = copy.copy(self)
        whole._hold(self._whole)
        whole._native = self._whole
        return whole.sample(self.points).astype(float)

    @property
    def arrays(self) -> dict[str, _values.Values]:
        """Copies of the arrays that the field was made or read with, indexed as `vectors` is."""
        return _values.arrays_of(self._whole)

    def sample(
        self, points: ArrayLike, name: str = "velocity", *, device: Device | str | int | None = None
    ) -> _values.Values:
        """The values that lines would have at `points`, or NaN outside and in masked cells.

        `points` is one point, a table, or an array of any shape whose last index is the coordinate.
        `name` is "velocity", "speed", "vorticity" or one of the field's arrays. Each call puts the
        field on the device, so use `Tracer.sample` for many calls.
        """
        tracer = _core.Tracer([core_devices()[choose(device)[0].index]], self._native, {})
        return _values.sample(tracer, self._space, points, name, {})

    def __repr__(self) -> str:
        return f"<clabi.VectorField of {' x '.join(map(str, self.shape))} points in {self.bounds}>"


def read_field(path: Path | Sequence[Path], **options: Unpack[ReadOptions]) -> VectorField:
    """Reads VTK, Tecplot, NetCDF, HDF5, NumPy, NRRD or raw binary, or a table such as CSV.

    With the package vtk, it also reads OpenFOAM, CGNS, Exodus, EnSight, PLOT3D, XDMF, Fluent and
    AMR. A list of paths has the parts of one field: its blocks, its components, or a grid and its
    solution.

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
        coordinates: "cartesian", "lonlat", "spherical" or "cylindrical", over what the file says.
        radius: The planet's, in metres.
        series: The files are snapshots, in the natural order of their names. `select` picks one.
        memory_limit: Bytes. A larger field stays in its file, and is read block by block.
        slice: Traces the flow's part within a plane, given as {"z": 0.5} or (point, normal).
    """
    paths: Any = path if isinstance(path, list | tuple) else [path]
    field = VectorField.__new__(VectorField)
    field._hold(read_files([check.path(each) for each in paths], for_reading(options)))
    field._slice(options.get("slice"))
    return field


FieldLike: TypeAlias = VectorField | Path | Sequence[Path] | ArrayLike | Dataset


def as_field(source: Any, options: Mapping[str, Any]) -> VectorField:
    """`memory_limit` and `slice` may be among the options of any source."""
    if are_paths(source):
        return read_field(source, **options)
    options = {name: value for name, value in options.items() if name != "memory_limit"}
    if not isinstance(source, VectorField):
        return VectorField(source, **options)
    if others := [name for name in options if name != "slice"]:
        raise TypeError(f"give {', '.join(others)} where the VectorField is made or read")
    if options.get("slice") is not None:
        sliced = copy.copy(source)
        sliced._slice(options["slice"])
        return sliced
    return source

"""Follows the names and the coordinates of xarray's DataArrays. xarray is never imported."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _arguments as check
from . import _core
from ._errors import refusal, warn
from ._layout import ORDER_KEYWORDS, follows_names, possible_orders
from ._messages import tell
from ._options import SelectionOptions, for_reading, only
from ._variables import NOT_TRACED, Flow, Reader, Variables, axis_of, has_numbers, texts_of

_PLACING_KEYWORDS = {"x", "y", "z", "origin", "spacing", "centering"}
# The library would take a name such as "u" or "0" for that of one axis's component.
_NEUTRAL_NAMES = ["first", "second", "third"]


def is_data_array(value: object) -> bool:
    return check.is_xarray(value, "DataArray")


def has_labels(vectors: Any) -> bool:
    return any(map(is_data_array, _parts(vectors)))


def _parts(vectors: Any) -> list[Any]:
    return list(vectors) if isinstance(vectors, tuple | list) else [vectors]


def _axes_of(array: Any, options: Mapping[str, Any]) -> dict[Any, int | None]:
    """The axis of each dimension, or None where nothing names one."""
    # i numbers rows in some codes, and columns in others.
    axes = {d: None if d in ("i", "j", "k") else axis_of(array, d)[0] for d in array.dims}
    for axis, keyword in enumerate("xyz"):
        given: Any = options.get(keyword)
        if is_data_array(given) and given.ndim == 1 and given.dims[0] in array.indexes:
            axes[given.dims[0]] = axis
    return axes


def _permutation(ours: Any, theirs: Any) -> Any:
    """The indices that put `theirs` in the order of `ours`, or None if the two differ otherwise."""
    if len(ours) != len(theirs) or not (has_numbers(ours) and has_numbers(theirs)):
        return None
    indices = np.argsort(theirs)[np.argsort(np.argsort(ours))]
    slack = 1e-3 * np.diff(np.sort(ours)).min() if len(ours) > 1 else 0
    return indices if np.allclose(theirs[indices], ours, rtol=2.0**-22, atol=slack) else None


class Labels:
    """The dimensions and coordinates of the first DataArray among a field's vectors.

    If `is_read`, the library reads the DataArrays as it would a NetCDF file. Otherwise keywords
    place the grid, and the arrays are viewed as NumPy's are, once their indices are in one order.
    """

    def __init__(self, vectors: Any, options: Mapping[str, Any]) -> None:
        self.vectors = vectors
        self._first = first = next(filter(is_data_array, _parts(vectors)))
        axes = _axes_of(first, options)
        is_named = len({*axes.values()} & {0, 1, 2}) > 1
        unnamed = [d for d, axis in axes.items() if axis is None and first.sizes[d] in (2, 3)]
        is_whole = is_data_array(vectors) and is_named and len(unnamed) == 1
        self._component_dimension = unnamed[0] if is_whole else None
        self._axes = {d: axis for d, axis in axes.items() if d != self._component_dimension}

        self.options = dict(options)
        traced = [axis for axis in self._axes.values() if axis != NOT_TRACED]
        stated = [keyword for keyword in ORDER_KEYWORDS if keyword in options]
        if stated and len(traced) in (2, 3):
            orders = possible_orders(len(traced), options)
            if not any(follows_names(order, traced) for order in orders):
                warn(
                    "order_contradicts_names",
                    f"{stated[0]}={self.options.pop(stated[0])!r} does not fit the dimensions "
                    f"{first.dims}, whose names are followed; leave it out",
                    stated[0],
                )

        self._has_coordinates = any(each.ndim > 0 for each in first.coords.values())
        has_choices = len(traced) < len(self._axes) or only(options, SelectionOptions)
        self.is_read = (
            bool(self._has_coordinates or has_choices)
            and not _PLACING_KEYWORDS & set(options)
            and (is_named or not stated)
        )

    @property
    def named_axes(self) -> list[int | None]:
        """For each index of a component, the axis that its name gives."""
        return [None if axis == NOT_TRACED else axis for axis in self._axes.values()]

    def _doubt(self, cause: str) -> None:
        if self.is_read:
            raise refusal("grids_differ", f"{cause}; interpolate all to the same places")
        warn("grids_differ", f"{cause}, but its values are taken to lie at the same places")

    def aligned(self, name: str, values: Any) -> Any:
        """Puts the dimensions and coordinates of any DataArrays in the order of the first one's."""
        if isinstance(values, tuple | list) and has_labels(values):
            return tuple(self.aligned(name, each) for each in values)
        if not is_data_array(values):
            return values
        for dimension in self._axes:
            ours, theirs = self._first.indexes.get(dimension), values.indexes.get(dimension)
            if ours is None or theirs is None or ours.equals(theirs):
                continue
            if (indices := _permutation(ours.to_numpy(), theirs.to_numpy())) is None:
                self._doubt(f"{name} has other coordinates in {dimension!r} than the first array")
            elif (np.diff(indices) != 1).any():
                values = values.isel({dimension: indices})
        shared = [d for d in self._axes if d in values.dims]
        if len(shared) in (len(self._axes), values.ndim):
            return values.transpose(*shared, ...)
        if not self.is_read:
            self._doubt(f"{name} has the dimensions {values.dims}, and not {tuple(self._axes)}")
        return values

    def components(self, vectors: Any) -> Any:
        """The vectors as `find_layout` takes them."""
        vectors = self.aligned("a component", vectors)
        dimension = self._component_dimension
        if not is_data_array(vectors) or dimension not in vectors.dims:
            return vectors
        labels = [label.lower()[-1:] for label in texts_of(vectors[dimension])]
        is_lettered = set(labels) <= set("xyz") or set(labels) <= set("uvw")
        order = np.argsort(labels) if is_lettered else range(len(labels))
        return tuple(vectors.isel({dimension: int(i)}) for i in order)

    def view_options(self) -> dict[str, Any]:
        """The keywords for `find_layout`. It warns of whatever the view cannot follow."""
        first, options = self._first, dict(self.options)
        for keyword in {"x", "y", "z"} & set(options):
            if is_data_array(given := options[keyword]) and set(given.dims) <= set(self._axes):
                options[keyword] = given = self.aligned(keyword, given)
                if 1 < given.ndim < len(self._axes):
                    options[keyword] = given.variable.set_dims(list(self._axes)).data
        if self._has_coordinates and not _PLACING_KEYWORDS & set(options):
            placed = [d for d in first.dims if d in first.indexes and has_numbers(first[d])]
            if len(placed) in (2, 3):
                order = possible_orders(len(placed), options)[0]
                options |= {"xyz"[a]: first[d] for a, d in zip(order, placed, strict=True)}
            else:
                text = f"the coordinates {list(first.coords)} are not followed; give x and y"
                warn("coordinates_ignored", text, "x", "y")
        for dimension, axis in self._axes.items():
            if axis == NOT_TRACED and first.sizes[dimension] > 1:
                text = f"{dimension!r} is taken for an axis in space; choose one index with isel"
                warn("time_as_axis", text)
        return options

    def _labelled(self, name: str, values: Any) -> Any:
        """A DataArray on the grid, from any values that have the first one's shape."""
        values = self.aligned(name, values)
        if is_data_array(values):
            return values
        numbers = check.floats(name, values)
        grid = list(self._axes)
        shape = tuple(self._first.sizes[d] for d in grid)
        ways = [
            (numbers.shape, grid),
            (numbers.shape[1:], ["component", *grid]),
            (numbers.shape[:-1], [*grid, "component"]),
        ]
        fitting = [dimensions for found, dimensions in ways if found == shape]
        if len(fitting) != 1:
            raise refusal(
                "shape_mismatch",
                f"{name} has the shape {numbers.shape}, and the grid {shape}; give it the grid's "
                "shape, or make it a DataArray",
            )
        return type(self._first)(numbers, dims=fitting[0])

    def like(self, new: Any) -> Any:
        """New vectors, with the names and attributes of the old ones where they have none."""
        old = self.vectors
        if has_labels(new):
            return self.aligned("a new component", new)
        values = check.floats("the new vectors", new)
        if is_data_array(old) and values.shape == old.shape:
            return old.copy(deep=False, data=values)
        labelled = self._labelled("the new vectors", values)
        if is_data_array(old) or labelled.sizes.get("component") != len(old):
            return labelled
        parts = [self._labelled("a component", each) for each in old]
        return [p.copy(deep=False, data=labelled.isel(component=i)) for i, p in enumerate(parts)]

    def places(self, other: "Labels") -> bool:
        """Whether the other's vectors lie at the same points, in the same order."""
        ours, theirs = self._first, other._first
        return list(self._axes) == list(other._axes) and all(
            name in theirs.coords and each.variable.equals(theirs.coords[name].variable)
            for name, each in ours.coords.items()
            if each.ndim > 0
        )

    def read(self, arrays: Mapping[str, Any], reader: Reader[Flow]) -> Flow:
        coordinates = self._first.coords
        variables = {name: self._labelled(f"the array {name!r}", arrays[name]) for name in arrays}
        if clashes := set(arrays) & set(coordinates):
            raise refusal("name_taken", f"{clashes.pop()!r} is a coordinate; rename the array")
        parts = [self._labelled("a component", each) for each in _parts(self.vectors)]
        if len(parts) > len(_NEUTRAL_NAMES):
            raise refusal("not_vectors", f"vectors have 2 or 3 components, and not {len(parts)}")
        names = [part.name for part in parts]
        if None in names or len(set(names) - set(variables) - set(coordinates)) < len(parts):
            names = _NEUTRAL_NAMES[: len(parts)]
        variables |= zip(names, parts, strict=True)
        options = {key: value for key, value in self.options.items() if key not in ORDER_KEYWORDS}
        options |= {"vectors": list(map(str, names)), "arrays": list(arrays)}
        described = Variables(variables, coordinates)
        return described.read("the DataArrays", {}, for_reading(options), reader)


def check_degrees(vectors: Any, options: Mapping[str, Any], *, is_curvilinear: bool) -> None:
    """Warns or refuses as the readers do, if x or y spans a DataArray's longitudes or latitudes."""

    def span(values: Any) -> tuple[float, float]:
        numbers = check.floats("the coordinates", values)
        return float(numbers.min()), float(numbers.max())

    given = [options[keyword] for keyword in "xy" if keyword in options]
    for array in filter(is_data_array, [*_parts(vectors), *given]):
        for name, degrees in array.coords.items():
            if (
                has_numbers(degrees)
                and axis_of(array, name)[1]
                and span(degrees) in map(span, given)
            ):
                if is_curvilinear and degrees.ndim > 1:
                    raise refusal(
                        "curvilinear_grid",
                        f"the grid is curvilinear in longitude and latitude, as {name!r} shows; "
                        "leave out x and y, or add coordinates='lonlat'",
                        "x",
                        "y",
                    )
                flat = _core.flat_globe()
                fix = "; coordinates='lonlat' traces them on the globe"
                tell([flat._replace(parts=[*flat.parts, fix])])
                return

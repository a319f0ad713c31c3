"""Hands xarray's objects to the library's reader of NetCDF, so both follow one set of rules."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from . import _core
from ._errors import InputError, warn
from ._messages import Message, tell
from ._units import unit_of

# What `_core.axis_of` gives for time, an ensemble's members and whatever else is not traced.
NOT_TRACED = 3

Attributes = dict[str, str | list[int] | list[float]]


class Variable(NamedTuple):
    """What the compiled module is told of an array of numbers."""

    name: str
    dimensions: list[str]
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    attributes: Attributes


class Described(NamedTuple):
    """What the compiled module is told of a set of arrays."""

    variables: list[Variable]
    # The texts along each dimension that has any.
    labels: dict[str, list[str]]
    attributes: Attributes
    read: Callable[[str, Sequence[int], Sequence[int]], NDArray[np.float64]]


# A field or a series.
Flow = TypeVar("Flow")
Reader = Callable[[str, Described, dict[str, Any], bool], tuple[Flow, list[Message]]]


def has_numbers(array: Any) -> bool:
    return bool(array.dtype.kind in "biuf")


def texts_of(coordinate: Any) -> list[str]:
    """Gives a coordinate's labels. NumPy's strings of any length reach `str` only as objects."""
    return list(coordinate.values.astype(object).astype(str).tolist())


def _has_times(array: Any) -> bool:
    """NumPy's dates and durations, or cftime's dates."""
    if array.dtype.kind == "O" and array.size > 0:
        return hasattr(array.values.flat[0], "calendar")
    return bool(array.dtype.kind in "mM")


def _first_time(array: Any) -> Any:
    """Dates count from the first, to the second, and durations from 0."""
    first = array.values.flat[0]
    if array.dtype.kind == "O":
        return first.replace(microsecond=0)
    return first.astype("datetime64[s]") if array.dtype.kind == "M" else np.timedelta64(0, "s")


def _seconds_of(array: Any) -> NDArray[np.float64]:
    durations = np.asarray(array.values - _first_time(array))
    if durations.dtype.kind == "O":
        durations = durations.astype("timedelta64[us]")
    return np.asarray(durations / np.timedelta64(1, "s"))


def _time_attributes(array: Any) -> Attributes:
    """Gives those of a file that holds `_seconds_of`."""
    kept = {key: str(array.attrs[key]) for key in ["standard_name"] if key in array.attrs}
    if array.size == 0 or array.dtype.kind == "m":
        return {"axis": "T", "units": "s", **kept}
    first = _first_time(array)
    calendar = getattr(first, "calendar", "proleptic_gregorian")
    return {"axis": "T", "units": f"seconds since {first}", "calendar": calendar, **kept}


def _plain(attributes: Mapping[Hashable, Any]) -> Attributes:
    """Only the texts and the numbers."""
    plain: Attributes = {}
    for key, value in attributes.items():
        if isinstance(value, str):
            plain[str(key)] = value
        elif isinstance(value, int | float | list | tuple | np.generic | np.ndarray):
            items = np.ravel(np.array(value, object)).tolist()
            if all(isinstance(item, int | float | np.integer | np.floating) for item in items):
                plain[str(key)] = np.array(items).tolist()
    return plain


def _attributes_of(array: Any) -> Attributes:
    if _has_times(array):
        return _time_attributes(array)
    attributes = _plain(array.attrs)
    if {"scale_factor", "add_offset"} & set(array.encoding):
        # A valid range is one of packed numbers, and xarray has unpacked them.
        attributes = {key: value for key, value in attributes.items() if key[:6] != "valid_"}
    if "grid_mapping" in array.encoding:
        attributes["grid_mapping"] = array.encoding["grid_mapping"]
    # `data` would load a variable from its file.
    if (unit := unit_of(getattr(array.variable, "_data", None))) is not None:
        attributes["units"] = str(unit)
    return attributes


def axis_of(array: Any, dimension: Hashable) -> tuple[int | None, bool]:
    """The axis that a dimension stands for, and whether it has longitudes or latitudes."""
    own = _attributes_of(array.coords[dimension]) if dimension in array.coords else {}
    return _core.axis_of(str(dimension), own)


class Variables:
    """DataArrays with their coordinates, as the variables of one file."""

    def __init__(self, arrays: Mapping[Any, Any], coordinates: Mapping[Any, Any]) -> None:
        self._arrays = {str(name): array for name, array in {**coordinates, **arrays}.items()}
        self._coordinates = set(map(str, coordinates))
        self._loaded: tuple[object, NDArray[Any]] = None, np.empty(0)

    def _described(self, name: str, array: Any) -> Variable:
        attributes = _attributes_of(array)
        auxiliary = [str(each) for each in array.coords if each not in array.dims]
        if auxiliary and name not in self._coordinates:
            attributes["coordinates"] = " ".join(auxiliary)
        dtype = array.dtype if has_numbers(array) else np.dtype(float)
        return Variable(name, list(map(str, array.dims)), array.shape, dtype, attributes)

    def _slab(self, name: str, start: Sequence[int], count: Sequence[int]) -> NDArray[np.float64]:
        """Loads only the time that is asked for, and keeps it for the slabs that follow."""
        array = self._arrays[name]
        box = [slice(first, first + n) for first, n in zip(start, count, strict=True)]
        if not has_numbers(array):
            return _seconds_of(array)[tuple(box)].flatten()
        is_traced = [axis_of(array, dimension)[0] != NOT_TRACED for dimension in array.dims]
        outer = tuple(slice(None) if t else part for t, part in zip(is_traced, box, strict=True))
        inner = tuple(part if t else slice(None) for t, part in zip(is_traced, box, strict=True))
        key, values = self._loaded
        if key != (name, outer):
            values = check.floats(name, array.variable[outer].data)
            self._loaded = (name, outer), values
        return np.array(values[inner], np.float64, order="C").reshape(-1)

    def read(
        self,
        title: str,
        attributes: Mapping[Hashable, Any],
        options: dict[str, Any],
        reader: Reader[Flow],
    ) -> Flow:
        """`title` stands in errors where a file's name would, and `attributes` are the file's."""
        variables, labels = [], {}
        for name, array in self._arrays.items():
            if has_numbers(array) or (name in self._coordinates and _has_times(array)):
                variables.append(self._described(name, array))
            elif array.dims == (name,):
                labels[name] = texts_of(array)
        arguments = title, Described(variables, labels, _plain(attributes), self._slab), options
        try:
            field, messages = reader(*arguments, True)
        except InputError as error:
            if error.code != "curvilinear_grid":
                raise
            # The rules for plain HDF5 take such a grid, unless it is of longitude and latitude.
            field, messages = reader(*arguments, False)
            if angles := [name for name in self._arrays if "angle" in name.lower()]:
                text = f"the components are taken along x and y, but {angles[0]!r} suggests that"
                warn("components_guessed", f"{text} they follow the grid; if so, turn them first")
        tell(messages)
        return field

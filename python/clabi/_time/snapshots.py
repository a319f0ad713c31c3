"""Finds snapshot i in whatever a Series is made from."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import _arguments as check
from .._dataset import is_dataset
from .._errors import refusal
from .._field import VectorField, as_field
from .._options import is_path


class Snapshot(NamedTuple):
    """What makes one field."""

    source: Any
    options: Mapping[str, Any]


def _is_array(value: Any) -> bool:
    """Arrays that stay in a file, as h5py's do, count too."""
    is_other = isinstance(value, VectorField) or is_dataset(value)
    return not is_other and len(getattr(value, "shape", ())) > 0


def _require_count(name: str, length: int, count: int) -> None:
    if length != count:
        text = f"there are {count} times, but {name} has {length} snapshots"
        raise refusal("invalid_times", f"{text}; give a time for each", "times")


def _along_time(name: str, values: Any, count: int, dimension: Any) -> Callable[[int], Any]:
    """Time is the first axis, except where xarray has it by name."""
    if isinstance(values, tuple | list):
        parts = [_along_time(name, each, count, dimension) for each in values]
        return lambda index: tuple(part(index) for part in parts)
    if dimension in getattr(values, "sizes", ()):
        _require_count(name, values.sizes[dimension], count)
        return lambda index: values.isel({dimension: index}, drop=True)
    if check.is_xarray(values, "Dataset"):
        text = f"the Dataset has no dimension {dimension!r}; give its coordinate of time as times"
        raise refusal("no_such_dimension", text, "times")
    if not _is_array(values):
        check.refuse(name, values, "an array whose first axis is time")
    _require_count(f"the first axis of {name}", values.shape[0], count)
    return lambda index: values[index]


def _are_components(items: Sequence[Any], count: int) -> bool:
    """Whether a list has the components through all times, and not a snapshot in each item."""
    if len(items) not in (2, 3) or not all(map(_is_array, items)):
        return False
    if len(items) != count:
        return True
    if any(each.shape[0] != count for each in items):
        return False
    raise refusal(
        "order_unclear",
        f"these {count} arrays could be snapshots or components; give components as separate "
        "arguments, or snapshots as one array from np.stack",
    )


def find_snapshots(
    values: Sequence[Any], times: Any, options: Mapping[str, Any]
) -> Callable[[int], Snapshot]:
    count = len(times)
    source = values[0] if len(values) == 1 else values
    if callable(source):
        return lambda index: Snapshot(source(index), options)
    if len(values) == 0 or is_path(source) or is_dataset(source) or isinstance(source, VectorField):
        text = "give a list of snapshots, a function of their index, or arrays whose first axis"
        raise refusal("not_vectors", f"{text} is time; clabi.read_series reads a file")
    is_list = len(values) == 1 and isinstance(source, tuple | list)
    if is_list and not _are_components(source, count):
        items = list(source)
        _require_count("the list", len(items), count)
        return lambda index: Snapshot(items[index], options)

    dimension = times.dims[0] if check.is_xarray(times, "DataArray") else "time"
    vectors = _along_time("the vectors", source, count, dimension)
    if not isinstance(given := options.get("arrays"), Mapping):
        return lambda index: Snapshot(vectors(index), options)
    arrays = {n: _along_time(f"the array {n!r}", a, count, dimension) for n, a in given.items()}
    return lambda index: Snapshot(
        vectors(index), {**options, "arrays": {name: at(index) for name, at in arrays.items()}}
    )


def later_field(snapshot: Snapshot, first: VectorField) -> VectorField:
    """Plain arrays share the first one's mesh, so that it need not be checked and compared."""
    source, options = snapshot
    parts = source if isinstance(source, tuple) else [source]
    is_plain = all(isinstance(each, np.ndarray) for each in parts)
    if is_plain and "cells" in options and not options.get("arrays"):
        return first._with_vectors(source)
    return as_field(source, options)

"""The keywords of tracing and reading: their types, and their conversion for the library."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import partial
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _arguments as check
from . import _core
from ._space import Space
from ._stops import Stop, section_of, stops_of
from ._time.clock import Clock, Duration, Time


class TraceOptions(TypedDict, total=False):
    evenly_spaced: float | None
    direction: Literal["forward", "backward", "both"]
    integrator: Literal["euler", "rk2", "rk4", "rk45"]
    tolerance: float | None
    min_step: float | None
    max_step: float | None
    step: float | None
    time_step: Duration | None
    max_length: float | str | None
    max_steps: int | None
    min_speed: float
    bounds: ArrayLike | None
    periodic: str | Mapping[str, Literal["no", "detect", "repeated", "distinct"]] | None
    stop_at_loops: bool
    attributes: str | Sequence[str] | None
    ends_only: bool
    on_progress: Callable[[float], object] | None
    is_cancelled: Callable[[], object] | None
    max_time: Duration | None
    start_time: Time | None
    end_time: Time | None
    release_times: ArrayLike | Sequence[Time] | None
    release_every: Duration | None
    record_every: Duration | None
    streaklines: bool
    stop_at: Stop | Sequence[Stop] | None
    section: Mapping[str, float] | None
    max_crossings: int | None


class CoordinateOptions(TypedDict, total=False):
    coordinates: Literal["cartesian", "lonlat", "spherical", "cylindrical"] | None
    radius: float | None


class GridOptions(CoordinateOptions, total=False):
    """Those that arrays and files share."""

    origin: ArrayLike | None
    spacing: ArrayLike | None
    axis_order: Literal["xyz", "zyx"] | None


class ArrayOptions(GridOptions, total=False):
    x: ArrayLike | None
    y: ArrayLike | None
    z: ArrayLike | None
    indexing: Literal["xy", "ij"] | None
    centering: Literal["points", "cells", "faces"]


class CellOptions(TypedDict, total=False):
    points: ArrayLike | None
    cells: ArrayLike | Sequence[Any] | Mapping[Any, Any] | None
    cell_types: ArrayLike | None
    offsets: ArrayLike | None


class SliceOptions(TypedDict, total=False):
    slice: Mapping[str, float] | tuple[ArrayLike, ArrayLike] | None


class NameOptions(TypedDict, total=False):
    """Those that all sources share, but arrays have no `vectors`."""

    vectors: str | Sequence[str] | None
    arrays: Mapping[str, ArrayLike] | Sequence[str] | None


class SelectionOptions(TypedDict, total=False):
    """Those that files and xarray's objects share."""

    select: Mapping[str, int] | None
    mask: str | None
    fill_value: float | None
    vector_scale: float


class ReadOptions(GridOptions, NameOptions, SelectionOptions, SliceOptions, total=False):
    shape: Sequence[int] | None
    dtype: DTypeLike | None
    memory_limit: int | None
    columns: Sequence[str] | None
    series: bool


class SeriesOptions(ReadOptions, total=False):
    times: Sequence[float] | None


class MemoryOptions(
    ArrayOptions, CellOptions, NameOptions, SelectionOptions, SliceOptions, total=False
):
    pass


class FieldOptions(ArrayOptions, CellOptions, ReadOptions, total=False):
    pass


class FlowOptions(FieldOptions, total=False):
    pathlines: bool


class AllOptions(FlowOptions, TraceOptions, total=False):
    pass


class PictureOptions(TypedDict, total=False):
    background: str | None
    title: str | None
    color_map: str | None
    color_range: Sequence[float] | None
    picture_size: Sequence[int] | None


Converter = Callable[[str, Any], Any]


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """None stands for the default."""
    return {name: value for name, value in options.items() if value is not None}


def only(options: Mapping[str, Any], kind: Any) -> dict[str, Any]:
    """Those that a TypedDict names."""
    return {name: value for name, value in options.items() if name in kind.__annotations__}


def _enum(kind: type[Enum]) -> Converter:
    return partial(check.choice, choices=kind.__members__)


def _periodic(name: str, value: Any) -> list[_core.Periodic]:
    forms = dict.fromkeys(value, "detect") if isinstance(value, str) else value
    if not isinstance(forms, Mapping) or not set(forms) <= set("xyz"):
        check.refuse(name, value, "axes such as 'xy', or their forms as in {'x': 'repeated'}")
    return [_enum(_core.Periodic)(f"{name}[{axis!r}]", forms.get(axis, "no")) for axis in "xyz"]


def _bounds(name: str, value: Any, space: Space) -> list[list[float]]:
    axes = space.axes
    ends = check.listed(f"{name}[x0, x1, y0, y1, ...]", value, [2 * len(axes), 6], space.unit)
    return [
        check.per_axis(name, ends[0::2], axes, -math.inf),
        check.per_axis(name, ends[1::2], axes, math.inf),
    ]


def _length(name: str, value: Any, space: Space) -> float:
    has_unit = isinstance(value, str) and value[:1].isdigit() and value[-1].isalpha()
    return space.still.parse_length(value) if has_unit else check.number(name, value)


def _select(name: str, value: Any) -> dict[str, int]:
    if not isinstance(value, Mapping):
        check.refuse(name, value, "a dict such as {'time': 3}")
    return {check.word(name, key): check.whole(f"{name}[{key!r}]", value[key]) for key in value}


def _dtype(name: str, value: Any) -> str:
    try:
        return value if isinstance(value, str) else np.dtype(value).str
    except TypeError:
        check.refuse(name, value, "a NumPy type")


def _release_times(name: str, value: Any, clock: Clock) -> list[float]:
    if (times := clock.times(name, value)).ndim != 1:
        check.refuse(name, value, "a list with a time for each seed")
    return list(times.tolist())


def _convert(options: Mapping[str, Any], converters: Mapping[str, Converter]) -> dict[str, Any]:
    return {
        name: converters.get(name, check.number)(name, value)
        for name, value in given(options).items()
    }


def for_tracing(options: Mapping[str, Any], space: Space, clock: Clock) -> dict[str, Any]:
    check.check_keywords(options, ["seeds", *TraceOptions.__annotations__], "tracing")
    converters: dict[str, Converter] = {
        "direction": _enum(_core.Direction),
        "integrator": _enum(_core.Integrator),
        "max_steps": partial(check.whole, bits=32),
        "bounds": partial(_bounds, space=space),
        "periodic": _periodic,
        "stop_at_loops": check.flag,
        "attributes": check.words,
        "ends_only": check.flag,
        "on_progress": check.function,
        "is_cancelled": check.function,
        "time_step": clock.duration,
        "max_time": clock.duration,
        "start_time": clock.time,
        "end_time": clock.time,
        "release_times": partial(_release_times, clock=clock),
        "release_every": clock.duration,
        "record_every": clock.duration,
        "streaklines": check.flag,
        "max_length": partial(_length, space=space),
        "stop_at": partial(stops_of, space=space),
        "section": section_of,
        "max_crossings": partial(check.whole, bits=32),
    }
    return _convert(options, converters)


def for_reading(options: Mapping[str, Any], kind: Any = ReadOptions) -> dict[str, Any]:
    check.check_keywords(options, kind.__annotations__, "a file")
    converters: dict[str, Converter] = {
        "vectors": check.words,
        "arrays": check.words,
        "columns": check.words,
        "select": _select,
        "axis_order": _enum(_core.AxisOrder),
        "shape": lambda name, value: [*check.counts(name, value, [2, 3]), 1][:3],
        "dtype": _dtype,
        "mask": check.word,
        "origin": partial(check.per_axis, axes=[0, 1], default=0),
        "spacing": partial(check.per_axis, axes=[0, 1], default=1),
        "memory_limit": check.whole,
        "coordinates": _enum(_core.Coordinates),
        "series": check.flag,
        "times": partial(check.listed, lengths=[2]),
    }
    return _convert({**options, "slice": None}, converters)


def for_drawing(options: Mapping[str, Any]) -> dict[str, Any]:
    check.check_keywords(
        options, ["color_by", "view", *PictureOptions.__annotations__], "a picture"
    )
    converters: dict[str, Converter] = {
        **dict.fromkeys(["color_by", "background", "title", "color_map"], check.word),
        **dict.fromkeys(["color_range", "view"], partial(check.listed, lengths=[2])),
        "picture_size": lambda name, value: check.counts(name, value, [2]),
    }
    return _convert(options, converters)


def is_path(value: object) -> bool:
    return isinstance(value, str | bytes | os.PathLike)


def are_paths(value: object) -> bool:
    """One path, or a list of them."""
    is_list = isinstance(value, list | tuple) and len(value) > 0 and all(map(is_path, value))
    return is_list or is_path(value)

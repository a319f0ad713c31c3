"""A flow that changes, from memory or from files."""

import copy
import operator
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike

from .. import _arguments as check
from .. import _core
from .._arguments import Path
from .._dataset import Dataset, is_dataset
from .._errors import InputError, quietly, refusal, warn
from .._field import FieldLike, VectorField, as_field, labels_of, read_data_arrays, read_dataset
from .._files import read_snapshots
from .._labels import has_labels
from .._options import FieldOptions, SeriesOptions, are_paths, for_reading, given
from .clock import Clock, Numbers, Time, clock_of_files, clock_of_times
from .snapshots import find_snapshots, later_field


class Series:
    """A flow that changes: snapshots on one grid or mesh, between which it is linear in time.

        Series(times, u, v, x=x, y=y)     # arrays whose first axis is time
        Series(times, [first, second])    # a VectorField for each time, or what makes one
        Series(times, load)               # load(i) gives the same for snapshot i
        Series(data.time, data)           # an xarray Dataset, or DataArrays

    The keywords are those of `VectorField` or `read_field`. Beside arrays with an axis of time,
    those in `arrays` have one too. `times` must rise, and are numbers in the vectors' unit of time,
    dates or durations.

    The first snapshot is taken now, and each other whenever a trace needs it. `load` then runs on
    another thread, one call at a time. What it returns is copied, so one buffer can serve for all.

    `len(series)` counts the snapshots, and `series[i]` is one of them as a `VectorField`.
    """

    _native: _core.Series
    _clock: Clock
    # The library traces a series as its first snapshot, which leads to the others.
    _head: VectorField

    def __init__(
        self, times: ArrayLike | Sequence[Time], *snapshots: Any, **options: Unpack[FieldOptions]
    ) -> None:
        check.check_keywords(options, FieldOptions.__annotations__, "a Series")
        listed: Any = times
        if np.ndim(listed) != 1 or len(listed) == 0:
            check.refuse("times", times, "a list with the time of each snapshot")
        snapshot = find_snapshots(snapshots, times, given(options))
        first = as_field(*snapshot(0))

        def load(index: int) -> _core.Field:
            if index == 0:
                return first._native
            found = snapshot(index)
            try:
                with quietly():
                    return later_field(found, first)._native
            except InputError as error:
                error.args = (f"snapshot {index}: {error}",)
                raise

        clock, numbers = clock_of_times("times", times, first._native)
        self._hold(_core.make_series(numbers.tolist(), clock.unit, load), clock, first)

    def _hold(self, native: _core.Series, clock: Clock, like: VectorField) -> None:
        self._native, self._clock = native, clock
        self._head = copy.copy(like)
        self._head._whole = self._head._native = native.head()
        # Lines take their dates from this.
        self._head._space = copy.copy(like._space)
        self._head._space.timed = native.head().still()

    def _sliced(self, plane: Any) -> "Series":
        if plane is None:
            return self
        sliced, like = copy.copy(self), self[0]
        like._slice(plane)
        assert like._plane is not None
        sliced._hold(self._native.slice(*like._plane), self._clock, like)
        return sliced

    @property
    def times(self) -> Numbers:
        """The time of each snapshot, in a file's own unit, and otherwise in the vectors' unit."""
        return np.array(self._native.times())

    @property
    def shape(self) -> tuple[int, ...]:
        """As for a `VectorField`."""
        return self._head.shape

    @property
    def bounds(self) -> tuple[float, ...]:
        """As for a `VectorField`."""
        return self._head.bounds

    def __len__(self) -> int:
        return len(self._native.times())

    def __getitem__(self, index: SupportsIndex) -> VectorField:
        i = operator.index(index)
        if not -len(self) <= i < len(self):
            raise IndexError(f"there is no snapshot {i} among {len(self)}")
        field = copy.copy(self._head)
        field._whole = field._native = self._native.snapshot(i % len(self))
        return field

    def __repr__(self) -> str:
        times, shape = self.times, " x ".join(map(str, self.shape))
        span = f"from {times[0]:g} to {times[-1]:g} {self._native.unit()}".strip()
        return f"<clabi.Series of {len(times)} snapshots of {shape} points, {span}>"


def _times_of_datasets(datasets: Sequence[Any], even: Any) -> Numbers:
    if even is None:
        arrays = [each.GetFieldData().GetArray("TimeValue") for each in datasets]
        if all(array is not None and array.GetNumberOfValues() == 1 for array in arrays):
            return np.array([array.GetTuple1(0) for array in arrays])
        text = "the datasets do not each have a TimeValue, so they are taken to be at 0, 1, 2 and"
        warn("times_guessed", f"{text} so on; times=(T0, DT) gives the first and the step", "times")
    first, step = (0, 1) if even is None else check.listed("times", even, [2])
    return first + step * np.arange(len(datasets), dtype=np.float64)


def _as_series(native: _core.Series) -> Series:
    """Takes a series that the library has read."""
    like = VectorField.__new__(VectorField)
    like._hold(native.snapshot(0))
    series = Series.__new__(Series)
    series._hold(native, clock_of_files(native), like)
    return series


def _read_xarray(source: Any, options: Mapping[str, Any]) -> _core.Series:
    if check.is_xarray(source, "Dataset"):
        return read_dataset(source, options, _core.read_variable_series)
    if (labels := labels_of(source, options)).is_read:
        return read_data_arrays(labels, _core.read_variable_series)
    text = "DataArrays whose grid is given by keywords need their times too; use clabi.Series"
    raise refusal("invalid_times", text)


def has_own_times(source: Any) -> bool:
    """Whether `read_series` can find the times of such a source."""
    return are_paths(source) or has_labels(source) or check.is_xarray(source, "Dataset")


def read_series(
    source: Path | Sequence[Path] | Sequence[Dataset] | ArrayLike, **options: Unpack[SeriesOptions]
) -> Series:
    """Opens all the times of a file, of files that are snapshots, or of a list of datasets.

    It takes an xarray Dataset or DataArrays too, as if they were a file.

    It reads the first snapshot now, and each other when a trace needs it. The formats and the
    keywords are those of `read_field`, with one more:

        times: (first, step), in the vectors' unit of time, in place of the snapshots' own times.
    """
    items: Any = source if isinstance(source, list | tuple) else [source]
    if len(items) > 0 and all(map(is_dataset, items)):
        rest: Any = {n: value for n, value in options.items() if n not in ("series", "times")}
        return Series(_times_of_datasets(items, options.get("times")), list(items), **rest)
    if not has_own_times(source):
        check.refuse(
            "source", source, "a path, a list of paths or of datasets, or an xarray object"
        )
    if not are_paths(items):
        rest = {n: value for n, value in options.items() if n not in ("slice", "memory_limit")}
        return _as_series(_read_xarray(source, rest))._sliced(options.get("slice"))
    native = read_snapshots([check.path(p) for p in items], for_reading(options, SeriesOptions))
    return _as_series(native)._sliced(options.get("slice"))


FlowLike: TypeAlias = Series | FieldLike


def as_flow(source: Any, options: Mapping[str, Any]) -> VectorField | Series:
    """As `as_field`, but a series stays one, and `pathlines` asks for one."""
    options = dict(options)
    wants_series = check.flag("pathlines", options.pop("pathlines", False))
    if wants_series and not isinstance(source, Series):
        if has_own_times(source):
            return read_series(source, **options)
        text = "pathlines need a file, an xarray object, or a clabi.Series with the times"
        raise refusal("invalid_times", text, "pathlines")
    if not isinstance(source, Series):
        return as_field(source, options)
    if others := [name for name in options if name not in ("slice", "memory_limit")]:
        raise TypeError(f"give {', '.join(others)} where the Series is made or read")
    return source._sliced(options.get("slice"))


def head_of(flow: VectorField | Series) -> VectorField:
    """The field that the library is given."""
    return flow._head if isinstance(flow, Series) else flow


def clock_of(flow: VectorField | Series) -> Clock:
    return flow._clock if isinstance(flow, Series) else Clock(flow._native.seconds())

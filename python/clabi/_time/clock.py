"""Turns dates and durations into the plain numbers that the library takes."""

import contextlib
import datetime
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _arguments as check
from .. import _core
from .._errors import refusal, warn
from .._units import unit_of

Duration: TypeAlias = float | str | datetime.timedelta | np.timedelta64
Time: TypeAlias = Duration | datetime.date | np.datetime64
Numbers: TypeAlias = NDArray[np.float64]

_SECOND = np.timedelta64(1, "s")
_WITH_UNIT = re.compile(r"\s*([-+]?[\d.]+(?:[eE][-+]?\d+)?)\s*([^\W\d]*)\s*")
_DURATION = "a duration, such as 2.5, '3d', '90min' or a timedelta"
_TIME = "a number, a date such as '2020-01-31T06:00', or a duration after the first snapshot"


def _from_text(text: str) -> Any:
    """Gives a number, a timedelta64 or a datetime. Any other text stays as it is."""
    with contextlib.suppress(ValueError, OverflowError):
        if not (match := _WITH_UNIT.fullmatch(text)):
            return datetime.datetime.fromisoformat(text.strip())
        if not match[2]:
            return float(match[1])
        if (each := _core.seconds_in(match[2])) is not None:
            seconds = float(match[1]) * each
            # Nanoseconds reach only 292 years.
            if abs(seconds) < 1e9:
                return np.timedelta64(round(seconds * 1e9), "ns")
            return np.timedelta64(round(seconds), "s")
    return text


def _typed(value: Any) -> Any:
    """Gives NumPy's own type for one date or duration."""
    if isinstance(value, str):
        value = _from_text(value)
    if isinstance(value, datetime.datetime) and value.tzinfo is not None:
        value = value.astimezone(datetime.UTC).replace(tzinfo=None)
    if isinstance(value, datetime.date):
        return np.datetime64(value)
    return np.timedelta64(value) if isinstance(value, datetime.timedelta) else value


def _classified(name: str, given: Any, wanted: str) -> tuple[str, NDArray[Any]]:
    """Gives "numbers", "seconds" or "dates", with an array of those."""
    unit = unit_of(given) or getattr(given, "attrs", {}).get("units")
    try:
        values = np.asarray(getattr(given, "magnitude", given))
    except ValueError:
        check.refuse(name, given, wanted)
    if values.dtype.kind in "OU":
        values = np.array([_typed(each) for each in values.ravel().tolist()]).reshape(values.shape)
    if values.dtype.kind == "M" and not np.isnat(values).any():
        return "dates", values
    # Months and years have no one length.
    if values.dtype.kind == "m" and np.datetime_data(values.dtype)[0] not in ("M", "Y", "generic"):
        return "seconds", np.asarray(values / _SECOND)
    if values.dtype.kind not in "iuf":
        check.refuse(name, given, wanted)
    if unit in (None, "", "1"):
        return "numbers", values.astype(np.float64)
    if (each := _core.seconds_in(str(unit))) is None:
        warn("time_unit_unknown", f"the unit of {name}, {unit}, is no known one of time", name)
        return "numbers", values.astype(np.float64)
    return "seconds", values.astype(np.float64) * each


@dataclass(frozen=True)
class Clock:
    """What is known of a flow's time."""

    # The vectors' unit of time has this many seconds.
    seconds: float | None
    # The time of the first snapshot.
    first: float = 0
    # One unit of a series' times lasts this long in the vectors' unit.
    scale: float = 1
    # It gives the time of a date, if the series has dates.
    time_of: Callable[[np.datetime64], float] | None = None
    # A file would give the times this unit, if they are dates.
    unit: str = ""

    def _in_vectors_unit(self, name: str, seconds: NDArray[Any]) -> Numbers:
        if self.seconds is None:
            text = f"{name} has a unit, but the vectors have none of speed; give plain numbers"
            raise refusal("invalid_time", text, name)
        return np.asarray(seconds / self.seconds)

    def duration(self, name: str, value: Any) -> float:
        kind, values = _classified(name, value, _DURATION)
        if kind == "dates" or values.ndim != 0:
            check.refuse(name, value, _DURATION)
        return float(values if kind == "numbers" else self._in_vectors_unit(name, values))

    def times(self, name: str, given: Any) -> Numbers:
        """A duration counts from the first snapshot."""
        kind, values = _classified(name, given, _TIME)
        if kind == "numbers" or values.size == 0:
            return values.astype(np.float64)
        start = self.first
        if kind == "dates":
            if self.time_of is None:
                text = f"{name} is a date, but the snapshots have none; give a number"
                raise refusal("invalid_time", text, name)
            start, values = self.time_of(values.flat[0]), (values - values.flat[0]) / _SECOND
        return start + self._in_vectors_unit(name, values) / self.scale

    def pushed(self, value: Any) -> float:
        """Gives the time of a snapshot, for which a duration counts from 0."""
        return replace(self, first=0).time("time", value)

    def time(self, name: str, value: Any) -> float:
        if (times := self.times(name, value)).ndim != 0:
            check.refuse(name, value, _TIME)
        return float(times)


def clock_of_files(series: _core.Series) -> Clock:
    unit, scale = series.unit(), series.scale()
    each = _core.seconds_in(unit)
    seconds = series.head().seconds() if each is None else each / scale

    def time_of(date: np.datetime64) -> float:
        return series.parse_time(str(np.datetime_as_string(date, "us")))

    return Clock(seconds, series.times()[0], scale, time_of if " since " in unit else None)


def clock_of_times(name: str, given: Any, first: _core.Field) -> tuple[Clock, Numbers]:
    """Gives the times in the vectors' unit too. Dates count from the first."""
    objects = np.asarray(getattr(given, "magnitude", given))
    if objects.size > 0 and hasattr(objects.flat[0], "calendar"):
        # NumPy lacks the calendars of cftime's dates.
        given = objects - objects.flat[0]
    kind, values = _classified(name, given, "numbers, dates or durations")
    seconds = first.seconds()
    if kind == "numbers":
        return Clock(seconds, float(values.flat[0])), values
    if seconds is None:
        text = "the snapshots' times have a unit, but the vectors have none of speed, so they are"
        warn("time_unit_guessed", f"{text} taken to be per second; else give plain numbers", name)
    unit = seconds or 1
    if kind == "seconds":
        return Clock(unit, float(values.flat[0]) / unit), values / unit
    origin = values.flat[0]
    since = (
        f"{'seconds' if unit == 1 else f'{unit:g} s'} since {np.datetime_as_string(origin, 'us')}"
    )
    clock = Clock(unit, time_of=lambda date: float((date - origin) / _SECOND / unit), unit=since)
    return clock, clock.times(name, values)

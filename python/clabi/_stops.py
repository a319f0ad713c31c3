"""The keywords `stop_at` and `section`."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import ArrayLike

from . import _arguments as check
from ._space import Space


class Sphere(NamedTuple):
    """A surface for `stop_at`. On a globe it is a circle, with its radius in degrees."""

    center: ArrayLike
    radius: float


Stop: TypeAlias = Sphere | str

_THRESHOLD = re.compile(r"\s*(.+?)\s*([<>])\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*")
_SECTION_AXES = ["x", "y", "z", "phi"]


def _each(value: Any) -> list[Any]:
    is_one = isinstance(value, Sphere) or not isinstance(value, list | tuple)
    return [] if value is None else [value] if is_one else list(value)


def arrays_in(stops: Any) -> list[str]:
    """Gives the names of the arrays that the thresholds watch."""
    texts = [stop for stop in _each(stops) if isinstance(stop, str)]
    return [match[1] for match in map(_THRESHOLD.fullmatch, texts) if match]


def _stop_of(name: str, stop: Any, space: Space) -> tuple[Any, ...]:
    if isinstance(stop, Sphere) and len(center := space.widened("center", stop.center)) == 1:
        return center[0].tolist(), check.number("radius", stop.radius)
    if isinstance(stop, str) and (match := _THRESHOLD.fullmatch(stop)):
        return match[1], match[2] == ">", float(match[3])
    check.refuse(name, stop, "a clabi.Sphere with one center, or a threshold such as 'depth < 5'")


def stops_of(name: str, value: Any, space: Space) -> list[tuple[Any, ...]]:
    return [_stop_of(name, stop, space) for stop in _each(value)]


def section_of(name: str, value: Any) -> tuple[int, float]:
    if not isinstance(value, Mapping) or len(value) != 1 or not set(value) < set(_SECTION_AXES):
        check.refuse(name, value, "one of x, y, z and phi with its value, such as {'phi': 0}")
    [(axis, at)] = value.items()
    return _SECTION_AXES.index(axis), check.number(f"{name}[{axis!r}]", at)

"""Checks and converts single arguments. Each function takes the name to complain about."""

import difflib
import math
import numbers
import os
import reprlib
import sys
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NoReturn, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._errors import refusal
from ._units import NO_UNIT, CommonUnit, unit_of

Path: TypeAlias = str | os.PathLike[str]
Floats: TypeAlias = NDArray[np.floating[Any]]
T = TypeVar("T")

_PLAIN_NUMBERS = {int, float, np.int64, np.float32, np.float64}

# What matplotlib and PyVista call the same thing.
_SYNONYMS = {
    "start_points": "seeds",
    "start_position": "seeds",
    "source": "seeds",
    "integration_direction": "direction",
    "integrator_type": "integrator",
    "terminal_speed": "min_speed",
    "max_error": "tolerance",
    "density": "evenly_spaced",
}


def _keyword_in(name: str) -> list[str]:
    """A name is a keyword, an entry such as "select['time']", or a phrase such as "the seeds"."""
    keyword = name.partition("[")[0]
    return [keyword] if keyword.isidentifier() else []


def refuse(name: str, value: object, wanted: str) -> NoReturn:
    text = f"{name} is {reprlib.repr(value)}; it must be {wanted}"
    raise refusal("invalid_option", text, *_keyword_in(name))


def check_keywords(given: Iterable[str], known: Collection[str], use: str) -> None:
    for name in given:
        if name in known:
            continue
        near = difflib.get_close_matches(_SYNONYMS.get(name, name), known, n=1, cutoff=0.7)
        hint = f"; did you mean '{near[0]}'?" if near else "."
        raise TypeError(f"'{name}' is not a keyword for {use}{hint} These are: {', '.join(known)}")


def number(name: str, value: Any) -> float:
    if np.ndim(value) != 0 or np.asarray(value).dtype.kind not in "iuf":
        refuse(name, value, "a number")
    return float(value)


def whole(name: str, value: Any, bits: int = 64) -> int:
    """1e6 is as good as 1000000."""
    exact = int(value) if isinstance(value, numbers.Integral) else number(name, value)
    if not (0 <= exact < 2**bits and exact == math.floor(exact)):
        refuse(name, value, f"a whole number from 0 to 2**{bits} - 1")
    return int(exact)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, int | np.bool_):
        refuse(name, value, "True or False")
    return bool(value)


def word(name: str, value: Any) -> str:
    if not isinstance(value, str):
        refuse(name, value, "a string")
    return value


def words(name: str, value: Any) -> list[str]:
    """One name, or several."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [word(name, value)]
    return [word(f"{name}[{i}]", each) for i, each in enumerate(value)]


def choice(name: str, value: Any, choices: Mapping[str, T]) -> T:
    if not isinstance(value, str) or value not in choices:
        refuse(name, value, "one of " + ", ".join(map(repr, choices)))
    return choices[value]


def function(name: str, value: Any) -> Any:
    if not callable(value):
        refuse(name, value, "a function")
    return value


def path(value: Any) -> str:
    name = os.fsdecode(value)
    if "\0" in name:
        refuse("the path", name, "free of null characters")
    return name


def is_xarray(value: object, kind: str) -> bool:
    xarray = sys.modules.get("xarray")
    return xarray is not None and isinstance(value, getattr(xarray, kind))


def _unwrapped(name: str, value: Any, unit: CommonUnit) -> Any:
    """Opens the wrappers in which NumPy would overlook a mask or a unit."""
    if isinstance(value, list | tuple):
        if set(map(type, value)) <= _PLAIN_NUMBERS:
            return value
        return [
            (_unwrapped if isinstance(each, list | tuple) else floats)(name, each, unit)
            for each in value
        ]
    if is_xarray(value, "DataArray"):
        value = value.data
    return value if unit_of(value) is None else unit.numbers_of(name, value)


def floats(name: str, value: Any, unit: CommonUnit | None = None) -> Floats:
    """Copies only what is masked, is converted to `unit`, or is not native float32 or float64.

    Masked numbers are NaN.
    """
    value = _unwrapped(name, value, unit or CommonUnit(is_open=True))
    try:
        array = np.asanyarray(value)
    except ValueError as error:
        text = f"{name} must be an array of one shape: {error}"
        raise refusal("shape_mismatch", text, *_keyword_in(name)) from None
    if array.dtype.kind not in "biuf":
        text = f"{name} must hold real numbers, but the type is {array.dtype}"
        raise refusal("not_real_numbers", text, *_keyword_in(name))
    dtype = np.float32 if np.can_cast(array.dtype, np.float32) else np.float64
    if np.ma.is_masked(array):
        return np.where(np.ma.getmaskarray(array), dtype(np.nan), np.asarray(array, dtype))
    return np.asarray(array, dtype)


def listed(
    name: str, value: Any, lengths: Collection[int], unit: CommonUnit = NO_UNIT
) -> list[float]:
    array = floats(name, value, unit)
    if array.ndim != 1 or len(array) not in lengths:
        refuse(name, value, " or ".join(map(str, sorted(set(lengths)))) + " numbers")
    return [float(each) for each in array]


def counts(name: str, value: Any, lengths: Collection[int]) -> list[int]:
    return [whole(f"{name}[{i}]", each) for i, each in enumerate(listed(name, value, lengths))]


def per_axis(name: str, value: Any, axes: Collection[int], default: float) -> list[float]:
    """Three numbers, from one for all axes, one for each of `axes`, or all three."""
    if np.ndim(value) == 0:
        return [number(name, value)] * 3
    given = listed(name, value, [len(axes), 3])
    by_axis = dict(zip(range(3) if len(given) == 3 else axes, given, strict=True))
    return [by_axis.get(axis, default) for axis in range(3)]

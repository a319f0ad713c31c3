"""The times at which the seeds of a table are released."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .. import _arguments as check
from .. import _core
from .._errors import refusal
from .._options import is_path
from .._space import columns_of


def _column_of_times(seeds: Any) -> Any:
    if is_path(seeds):
        return _core.read_release_times(check.path(seeds)) or None
    named = [c for name, c in columns_of(seeds).items() if name.lower() in ("t", "time", "times")]
    # A single time is a label that xarray has left behind.
    return next((column for column in named if np.ndim(column) == 1), None)


def for_pathlines(seeds: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    """Adds the defaults of a series: lines run forward, from the times in the seeds' column t."""
    all_options = {**options, "direction": options.get("direction") or "forward"}
    if options.get("release_times") is not None or (times := _column_of_times(seeds)) is None:
        return all_options
    for name in ["start_time", "release_every", "streaklines"]:
        if options.get(name) is not None and options[name] is not False:
            text = f"the seeds have a column of times, which does not go with {name}"
            raise refusal("invalid_option", f"{text}; leave one out", "seeds", name)
    return {**all_options, "release_times": times}

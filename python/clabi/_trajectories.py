"""Lines as an xarray Dataset. They pass through a file, so that both have the same variables."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np


def to_xarray(write: Callable[[Path], None]) -> Any:
    import xarray as xr

    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, "lines.nc"))
        ragged = xr.load_dataset(path, decode_cf=False)
    sizes = ragged["rowSize"].to_numpy()
    places = np.arange(sizes.max(initial=0))
    is_point = places < sizes[:, None]
    padded = ragged.drop_vars("rowSize").drop_dims("obs", errors="ignore")
    for name, variable in ragged.variables.items():
        if "obs" in variable.dims:
            values = np.full(is_point.shape + variable.shape[1:], np.nan, variable.dtype)
            values[is_point] = variable.to_numpy()
            padded[name] = ("trajectory", *variable.dims), values, variable.attrs
    return xr.decode_cf(padded, decode_timedelta=False)
